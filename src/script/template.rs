//! The templates that a new map starts from.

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
    Contents, FEATURE_SIZE, Grid, MapFloor, Patchy, PlacedMarker, SampleStep, TILE_METRES, TileCoord,
    ValueRange,
};

const ARENA_SCRIPT: &str = include_str!("../../maps/arena.ron");
const DUEL_SCRIPT: &str = include_str!("../../maps/duel.ron");
/// The duel's script is written for one tile.
const DUEL_CENTRE: DVec2 = DVec2::splat(TILE_METRES / 2.0);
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
    /// An arena 60 m across for two players, to build on
    Duel,
    /// No land until an island is drawn
    Sky,
}

impl Template {
    pub fn at_sample_size(self, progress: &Progress) -> Result<Document> {
        self.make(Grid::new(TileCoord::default(), IVec2::splat(ARENA_TILES), SampleStep::Metre)?, 0, progress)
    }

    pub fn make(self, grid: Grid, seed: u64, progress: &Progress) -> Result<Document> {
        let mut document = Document::untitled(assets::new_contents(grid));
        match self {
            Self::Flat => {}
            Self::Sky => document.contents.header.grid.floor = MapFloor::Sky,
            Self::Hills => {
                let coords: Vec<TileCoord> = grid.stored_tiles().collect();
                let mut lowest = f32::MAX;
                for (done, batch) in coords.chunks(TILES_PER_BATCH).enumerate() {
                    progress.report((done * TILES_PER_BATCH) as f32 / coords.len() as f32)?;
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
            Self::Arena | Self::Duel => {
                let (script, transform) = match self {
                    Self::Duel => {
                        (DUEL_SCRIPT, ArenaTransform { from: DUEL_CENTRE, centre: grid.centre(), scale: 1.0 })
                    }
                    _ => (ARENA_SCRIPT, ArenaTransform::for_grid(grid)),
                };
                let mut edits: Vec<Edit> = text::from_ron(script)?;
                for edit in &mut edits {
                    if let Edit::Stroke(stroke) = edit {
                        transform.transform_stroke(stroke, seed);
                    }
                }
                super::run(&edits, &mut document, progress)?;
                // Edits refer to shapes by ids that depend on their positions, so the shapes are moved last.
                transform.transform_lava_and_spawns(&mut document.contents)?;
            }
        }
        Ok(document)
    }
}

/// Centres an arena's script on a map, and may shrink it.
struct ArenaTransform {
    /// The arena's centre in its script.
    from: DVec2,
    centre: DVec2,
    scale: f32,
}

impl ArenaTransform {
    /// For the sample arena, which shrinks to fit a small map.
    fn for_grid(grid: Grid) -> Self {
        Self {
            from: DVec2::splat(f64::from(ARENA_TILES) * TILE_METRES / 2.0),
            centre: grid.centre(),
            scale: grid.size.min_element().min(ARENA_TILES) as f32 / ARENA_TILES as f32,
        }
    }

    fn transform_point(&self, point: DVec2) -> DVec2 {
        (point - self.from) * f64::from(self.scale) + self.centre
    }

    fn transform_symmetry(&self, symmetry: Symmetry) -> Symmetry {
        symmetry.with_centre(self.transform_point(symmetry.centre()))
    }

    fn transform_stroke(&self, stroke: &mut Stroke, seed: u64) {
        let scale = self.scale;
        let feature = |size: f32| (size * scale).max(*FEATURE_SIZE.start());
        for point in &mut stroke.path {
            *point = self.transform_point(*point);
        }
        stroke.radius = (stroke.radius * scale).max(*BRUSH_RADIUS_RANGE.start());
        stroke.size = stroke.size.map(feature);
        stroke.seed = Some(stroke.seed.unwrap_or(0).wrapping_add(seed));
        stroke.height = stroke.height.map(|ValueRange((low, high))| ValueRange((low * scale, high * scale)));
        stroke.patchy = stroke.patchy.map(|Patchy((size, coverage))| Patchy((feature(size), coverage)));
        stroke.symmetry = stroke.symmetry.map(|symmetry| self.transform_symmetry(symmetry));
        if let Brush::Flatten(height) = &mut stroke.brush {
            *height *= scale;
        }
    }

    fn transform_lava_and_spawns(&self, contents: &mut Contents) -> Result<()> {
        for spawn in contents.spawns.clone().list() {
            contents.replace_marker(PlacedMarker { at: self.transform_point(spawn.at), ..spawn.clone() })?;
        }
        if let Some(saved) = &mut Arc::make_mut(&mut contents.arena).symmetry {
            saved.layout = self.transform_symmetry(saved.layout);
        }
        for placed in contents.lava.clone().iter() {
            Arc::make_mut(&mut contents.lava).change(placed.id, |shape| {
                shape.centre = self.transform_point(shape.centre);
                let lengths = [Some(&mut shape.size), shape.level.as_mut(), shape.reach.as_mut()];
                for metres in lengths.into_iter().flatten() {
                    *metres *= f64::from(self.scale);
                }
                for keyframe in &mut shape.shift.0 {
                    keyframe.1 *= self.scale;
                }
                for keyframe in &mut shape.rise.0 {
                    keyframe.1 *= self.scale;
                }
            })?;
        }
        Ok(())
    }
}
