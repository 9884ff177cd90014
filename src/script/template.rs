//! What a new map starts as.

use std::sync::Arc;

use glam::{DVec2, IVec2};
use rayon::prelude::*;

use super::Progress;
use crate::assets;
use crate::edit::{self, Band, Brush, Edit, FEATURE_SIZE, Patchy, RADIUS};
use crate::error::Result;
use crate::store::{Document, text};
use crate::world::{Grid, Step, TILE_METRES, TileCoord};

const ARENA_SCRIPT: &str = include_str!("../../maps/arena.ron");
const ARENA_TILES: i32 = 4;
/// Enough to keep every core busy, and few enough to hold in memory.
const TILES_AT_ONCE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Template {
    /// Grass at height 0
    Flat,
    /// Rolling painted ground
    Hills,
    /// A volcanic arena in a lake of lava
    Arena,
}

impl Template {
    /// The map that `maps/arena` holds.
    pub fn sample_arena(progress: Progress) -> Result<Document> {
        Self::Arena.make(
            Grid::new(TileCoord::default(), IVec2::splat(ARENA_TILES), Step::Metre)?,
            0,
            progress,
        )
    }

    pub fn make(self, grid: Grid, seed: u64, progress: Progress) -> Result<Document> {
        let mut document = Document::untitled(assets::new_contents(grid)?);
        match self {
            Self::Flat => {}
            Self::Hills => {
                let coords: Vec<TileCoord> = grid.stored_tiles().collect();
                for (done, batch) in coords.chunks(TILES_AT_ONCE).enumerate() {
                    progress((done * TILES_AT_ONCE) as f32 / coords.len() as f32)?;
                    let tiles =
                        batch.par_iter().map(|&coord| (coord, Arc::new(edit::hills(grid, coord, seed))));
                    document.tiles.replace(tiles.collect());
                }
            }
            Self::Arena => {
                let mut edits: Vec<Edit> = text::from_ron(ARENA_SCRIPT)?;
                edits.iter_mut().for_each(|edit| fit_arena(edit, grid, seed));
                super::run(&edits, &mut document, progress)?;
            }
        }
        Ok(document)
    }
}

/// Centres an edit of the arena's script on the map, and shrinks it if the map is small.
fn fit_arena(edit: &mut Edit, grid: Grid, seed: u64) {
    let scale = grid.size.min_element().min(ARENA_TILES) as f32 / ARENA_TILES as f32;
    let place = |point: DVec2| {
        (point - f64::from(ARENA_TILES) * TILE_METRES / 2.0) * f64::from(scale) + grid.centre()
    };
    let feature = |size: f32| (size * scale).max(*FEATURE_SIZE.start());
    match edit {
        Edit::Stroke(stroke) => {
            stroke.path.iter_mut().for_each(|point| *point = place(*point));
            stroke.radius = (stroke.radius * scale).max(*RADIUS.start());
            stroke.size = stroke.size.map(feature);
            stroke.seed = Some(stroke.seed.unwrap_or(0).wrapping_add(seed));
            stroke.height = stroke.height.map(|Band((low, high))| Band((low * scale, high * scale)));
            stroke.patchy = stroke.patchy.map(|Patchy((size, cover))| Patchy((feature(size), cover)));
            if let Brush::Flatten(height) = &mut stroke.brush {
                *height *= scale;
            }
        }
        Edit::Lava(lava) => {
            lava.centre = place(lava.centre);
            lava.seed = lava.seed.wrapping_add(seed);
            let lengths = [Some(&mut lava.radius), lava.level.as_mut(), lava.reach.as_mut()];
            lengths.into_iter().flatten().for_each(|metres| *metres *= f64::from(scale));
        }
        _ => {}
    }
}
