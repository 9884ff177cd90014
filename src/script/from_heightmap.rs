//! A new map made from a heightmap.

use glam::DVec2;

use crate::assets;
use crate::edit::{Edit, ImportLand};
use crate::error::{Error, Result, ensure};
use crate::formats::heightmap::ScaledHeightmap;
use crate::progress::Progress;
use crate::store::Document;
use crate::world::{
    AutoPaintRule, AutoPaintRules, Grid, MAX_HEIGHT, MapFloor, SampleStep, TerrainFilter, TileCoord,
    ValueRange,
};

/// The finer step only for a source that has the detail for it.
pub(crate) fn step_for(import: &ImportLand) -> Result<SampleStep> {
    let is_fine = import.relief(1.0)?.cell_size.max_element() <= 0.5;
    SampleStep::try_from(if is_fine { 0.5 } else { 1.0 })
}

/// The smallest that holds it.
pub(crate) fn grid_for(relief: &ScaledHeightmap, step: SampleStep) -> Result<Grid> {
    let (extent, tiles) = (relief.extent(), relief.tiles());
    let largest_cell = relief.cell_size.max_element() * f64::from(Grid::MAX_TILES) / tiles.max_element();
    ensure!(
        tiles.max_element() <= Grid::MAX_TILES.into(),
        Error::naming_flags(|flag| format!(
            "at {:.1}×{:.1} km it needs {}×{} tiles, and a map has at most {} a side. Give it a cell of {} m or less{}, \
             or import part of it into an existing map{}",
            extent.x / 1000.0,
            extent.y / 1000.0,
            tiles.x,
            tiles.y,
            Grid::MAX_TILES,
            (largest_cell * 100.0).floor() / 100.0,
            flag("--cell M"),
            flag("--at X,Y")
        ))
    );
    let grid = Grid::new(TileCoord::default(), tiles.as_ivec2(), step)?;
    Ok(Grid { floor: MapFloor::under(relief.range().0 as f32), ..grid })
}

/// The rules with their rock and snow lines moved up to this land. Low country gets neither.
fn fit_rules_to_heights(rules: &AutoPaintRules, (lowest, highest): (f64, f64)) -> AutoPaintRules {
    /// The peak that the usual rules are made for.
    const PEAK: f32 = 170.0;
    const LEAST_RELIEF: f32 = 500.0;
    let relief = ((highest - lowest) as f32).max(LEAST_RELIEF);
    let fit = |line: f32| (lowest as f32 + line / PEAK * relief).round().clamp(-MAX_HEIGHT, MAX_HEIGHT);
    let rule = |rule: &AutoPaintRule| {
        let height =
            rule.limits().height.map(|ValueRange((low, high))| ValueRange((fit(low), fit(high).max(high))));
        AutoPaintRule::new(&rule.material, TerrainFilter { height, ..rule.limits() })
    };
    AutoPaintRules(rules.0.iter().map(rule).collect())
}

pub(crate) fn make(import: &ImportLand, step: SampleStep, monitor: &Progress) -> Result<Document> {
    let relief = import.relief(step.metres())?;
    let mut contents = assets::new_contents(grid_for(&relief, step)?);
    contents.rules = fit_rules_to_heights(&contents.rules, relief.range()).into();
    let mut document = Document::untitled(contents);
    let edit = Edit::ImportLand(ImportLand { at: DVec2::ZERO, whole_map: true, ..import.clone() });
    edit.prepare_with_progress(&document, monitor.clone())?.commit_without_undo(&mut document)?;
    Ok(document)
}
