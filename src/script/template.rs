//! What a new map starts as.

use std::sync::Arc;

use glam::{DVec2, IVec2};
use rayon::prelude::*;

use crate::assets;
use crate::edit::{self, BRUSH_RADIUS_RANGE, Brush, Edit, Stroke};
use crate::error::Result;
use crate::lava::Symmetry;
use crate::progress::Progress;
use crate::store::{Document, text};
use crate::world::{
    Contents, FEATURE_SIZE, Grid, MapFloor, Patchy, SampleStep, TILE_METRES, TileCoord, ValueRange,
};

const ARENA_SCRIPT: &str = include_str!("../../maps/arena.ron");
const ARENA_TILES: i32 = 4;
/// Enough to keep every core busy, and few enough to hold in memory.
const TILES_PER_BATCH: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Template {
    /// Grass at height 0
    Flat,
    /// Rolling painted ground
    Hills,
    /// A four-player arena that closes in, in a lake of lava
    Arena,
    /// No land until an island is drawn
    Sky,
}

impl Template {
    pub fn at_sample_size(self, monitor: &Progress) -> Result<Document> {
        self.make(Grid::new(TileCoord::default(), IVec2::splat(ARENA_TILES), SampleStep::Metre)?, 0, monitor)
    }

    pub fn make(self, grid: Grid, seed: u64, monitor: &Progress) -> Result<Document> {
        let mut document = Document::untitled(assets::new_contents(grid));
        match self {
            Self::Flat => {}
            Self::Sky => document.contents.header.grid.floor = MapFloor::Sky,
            Self::Hills => {
                let (coords, mut lowest): (Vec<TileCoord>, f32) = (grid.stored_tiles().collect(), f32::MAX);
                for (done, batch) in coords.chunks(TILES_PER_BATCH).enumerate() {
                    monitor.report((done * TILES_PER_BATCH) as f32 / coords.len() as f32)?;
                    let tiles: Vec<_> = batch
                        .par_iter()
                        .map(|&coord| (coord, Arc::new(edit::generate_hills_tile(grid, coord, seed))))
                        .collect();
                    let heights = tiles
                        .iter()
                        .flat_map(|(_, tile)| &tile.ground.heights)
                        .flat_map(|patch| patch.iter());
                    lowest = heights.copied().fold(lowest, f32::min);
                    document
                        .tiles
                        .replace(tiles.into_iter().map(|(coord, tile)| (coord, tile.into())).collect())?;
                }
                document.contents.header.grid.floor = MapFloor::under(lowest);
            }
            Self::Arena => {
                let mut edits: Vec<Edit> = text::from_ron(ARENA_SCRIPT)?;
                let fit = ArenaTransform::for_grid(grid);
                for edit in &mut edits {
                    if let Edit::Stroke(stroke) = edit {
                        fit.transform_stroke(stroke, seed);
                    }
                }
                super::run(&edits, &mut document, monitor)?;
                // Later edits name shapes by ids that depend on their places, so these are fitted last.
                fit.transform_lava_and_spawns(&mut document.contents)?;
            }
        }
        Ok(document)
    }
}

/// Centres the sample arena on a map, and shrinks it if the map is small.
struct ArenaTransform {
    centre: DVec2,
    scale: f32,
}

impl ArenaTransform {
    fn for_grid(grid: Grid) -> Self {
        Self {
            centre: grid.centre(),
            scale: grid.size.min_element().min(ARENA_TILES) as f32 / ARENA_TILES as f32,
        }
    }

    fn transform_point(&self, point: DVec2) -> DVec2 {
        (point - f64::from(ARENA_TILES) * TILE_METRES / 2.0) * f64::from(self.scale) + self.centre
    }

    fn transform_stroke(&self, stroke: &mut Stroke, seed: u64) {
        let scale = self.scale;
        let feature = |size: f32| (size * scale).max(*FEATURE_SIZE.start());
        stroke.path.iter_mut().for_each(|point| *point = self.transform_point(*point));
        stroke.radius = (stroke.radius * scale).max(*BRUSH_RADIUS_RANGE.start());
        stroke.size = stroke.size.map(feature);
        stroke.seed = Some(stroke.seed.unwrap_or(0).wrapping_add(seed));
        stroke.height = stroke.height.map(|ValueRange((low, high))| ValueRange((low * scale, high * scale)));
        stroke.patchy = stroke.patchy.map(|Patchy((size, cover))| Patchy((feature(size), cover)));
        if let Some(Symmetry::Mirror { centre, .. } | Symmetry::Fold { centre, .. }) = &mut stroke.symmetry {
            *centre = self.transform_point(*centre);
        }
        if let Brush::Flatten(height) = &mut stroke.brush {
            *height *= scale;
        }
    }

    fn transform_lava_and_spawns(&self, contents: &mut Contents) -> Result<()> {
        for spawn in contents.spawns.clone().list() {
            Arc::make_mut(&mut contents.spawns).move_to(spawn.id, self.transform_point(spawn.at))?;
        }
        contents.lava.clone().iter().try_for_each(|placed| {
            Arc::make_mut(&mut contents.lava).change(placed.id, |shape| {
                shape.centre = self.transform_point(shape.centre);
                let lengths = [Some(&mut shape.size), shape.level.as_mut(), shape.reach.as_mut()];
                lengths.into_iter().flatten().for_each(|metres| *metres *= f64::from(self.scale));
                shape.shift.0.iter_mut().for_each(|key| key.1 *= self.scale);
                shape.rise.0.iter_mut().for_each(|key| key.1 *= self.scale);
            })
        })
    }
}
