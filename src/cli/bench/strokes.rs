//! Benchmarks a stroke's first tick, including its undo record.

use std::hint::black_box;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::{Measurement, median_of_runs, timed};
use crate::edit::{self, BRUSH_RADIUS_RANGE, Brush, Edit, History, Stroke};
use crate::error::Result;
use crate::progress::Progress;
use crate::script::{self, Template};
use crate::store::Document;
use crate::world::{Grid, SampleStep, TileCoord};

pub(super) const TICK: f64 = 1.0 / 60.0;

pub(super) fn square_grid(tiles: i32) -> Result<Grid> {
    Grid::new(TileCoord::default(), IVec2::splat(tiles), SampleStep::Metre)
}

/// Returns the median milliseconds, and a note of the bytes kept for undo.
fn first_tick(
    brush: Brush,
    radius: f32,
    centre: DVec2,
    runs: usize,
    document: &mut Document,
) -> Result<(f64, String)> {
    let edit = Edit::Stroke(Stroke {
        strength: 1.0,
        seconds: Some(TICK),
        ..Stroke::new(brush, radius, vec![centre])
    });
    let mut undo_bytes = 0;
    let milliseconds = median_of_runs(runs, || {
        let mut history = History::default();
        let ((), milliseconds) = timed(|| history.commit(edit.clone(), edit.prepare(document)?, document))?;
        undo_bytes = history.bytes_in_memory();
        history.undo(document)?;
        Ok(milliseconds)
    })?;
    Ok((milliseconds, format!("{} KiB for undo", undo_bytes / 1024)))
}

/// Hills as large as the largest brush.
pub(super) fn painted_hills() -> Result<Document> {
    let grid = square_grid(4)?;
    let radius = *BRUSH_RADIUS_RANGE.end();
    let mut document = Template::Hills.make(grid, 1, &Progress::default())?;
    // Paint lightly three times, so that every sample under the brush holds three materials.
    let light_paint = |name: &str| Stroke {
        strength: 0.1,
        hardness: 1.0,
        ..Stroke::new(Brush::Paint(name.into()), radius, vec![grid.centre()])
    };
    script::run(
        &["grass", "dirt", "rock"].map(light_paint).map(Edit::Stroke),
        &mut document,
        &Progress::default(),
    )?;

    Ok(document)
}

pub(super) fn largest_brush() -> Result<Vec<Measurement>> {
    let mut document = painted_hills()?;
    let (grid, radius) = (document.contents.grid(), *BRUSH_RADIUS_RANGE.end());
    let source = vec![1.5_f32; 1024 * 1024];
    let mut copy = vec![0.0_f32; 1024 * 1024];
    let mut copy_once = || {
        black_box(&mut copy).copy_from_slice(black_box(&source));
        Ok(())
    };
    let baseline = ("a warm copy of 1024² f32", median_of_runs(101, || Ok(timed(&mut copy_once)?.1))?);
    let brushes =
        [Brush::Raise, Brush::Lower, Brush::Flatten(10.0), Brush::Smooth, Brush::Paint("snow".into())];
    let measure = |brush: Brush| {
        let name = format!("{} at {radius} m", brush.label());
        let (milliseconds, note) = first_tick(brush, radius, grid.centre(), 101, &mut document)?;
        Ok(Measurement::new(name, milliseconds, baseline, note))
    };
    brushes.into_iter().map(measure).collect()
}

pub(super) fn small_dab() -> Result<Vec<Measurement>> {
    let dab_on = |tiles: i32| {
        let grid = square_grid(tiles)?;
        let mut document = Template::Flat.make(grid, 0, &Progress::default())?;
        // Enough hills to fill the cache, where the map has room for them.
        let coords = TileCoord::default().range_to(TileCoord::new(tiles.min(16) - 1, tiles.min(16) - 1));
        let hills = Arc::new(edit::generate_hills_tile(grid, TileCoord::default(), 1));
        document.tiles.replace(coords.map(|coord| (coord, hills.clone().into())).collect())?;
        first_tick(Brush::Raise, 8.0, DVec2::splat(128.0), 501, &mut document)
    };
    let smallest = dab_on(1)?.0;
    let (largest, note) = dab_on(Grid::MAX_TILES)?;
    Ok(vec![Measurement::new("8 m dab, 256×256 tiles", largest, ("the same on one tile", smallest), note)])
}
