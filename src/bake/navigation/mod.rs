//! Bakes a tile's navigation data: the cells where an agent can stand, eroded by its radius.

mod burn_times;
mod cells;
mod lazy;
mod prop_spans;
mod terrain;

use cells::{cells_of, centre_of};
use glam::IVec2;
pub(crate) use lazy::{LazyNavBaker, NavDetail};

use super::lava_raster::LavaRasteriser;
use super::{BakeKey, SampleGrid, TerrainSamples};
use crate::error::Result;
use crate::lava::{Kind, LavaShapes, Message, PlacedShape, Pour};
use crate::nav::{BurnTimes, CELL_METRES, NavAgent, NavHeights, NavTile, split_hazards};
use crate::store::MapSource;
use crate::world::{SampleRect, TileCoord};

/// All that a tile's navigation data depends on.
pub(crate) struct NavInputs<'a> {
    tile: TileCoord,
    agent: NavAgent,
    terrain: TerrainSamples,
    /// The tile's cells, and those near enough to matter.
    cells: SampleRect,
    /// The cells that props occupy, each with the height of the deck there, or NaN if it is blocked.
    prop_cells: Vec<(IVec2, f32)>,
    /// The shapes that burn a cell for good.
    lasting: LavaShapes,
    /// The shapes that repeat, with those that they overlap.
    hazards: LavaShapes,
    pours: Vec<&'a Pour>,
}

/// Morphological erosion by a disc: each cell of `tile_rect` gets the minimum of itself and the cells less than
/// `radius` metres from it.
fn eroded<T: Copy + Ord>(plane: &SampleGrid<T>, tile_rect: SampleRect, radius: f64) -> SampleGrid<T> {
    let radius_cells = (radius / CELL_METRES).ceil() as i32;
    let gap = |offset: IVec2| (offset - 1).max(IVec2::ZERO).as_dvec2().length() * CELL_METRES;
    let min_into = |row: &mut [T], others: &[T]| {
        row.iter_mut().zip(others).for_each(|(value, &other)| *value = other.min(*value))
    };
    let crop = |rect: SampleRect| {
        let rows = (rect.min.y..=rect.max.y).map(|y| plane.row(rect.min.with_y(y), rect.size().x as usize));
        SampleGrid { rect, values: Vec::from_iter(rows).concat() }
    };
    // From the disc's top row to its middle the width only grows, so each row's minimum builds on the last.
    let mut result = crop(tile_rect);
    let width = tile_rect.size().x as usize;
    let mut half_width = 0;
    let mut widened = crop(SampleRect {
        min: tile_rect.min - IVec2::Y * radius_cells,
        max: tile_rect.max + IVec2::Y * radius_cells,
    });
    for dy in (0..=radius_cells).rev() {
        while gap(IVec2::new(half_width + 1, dy)) < radius {
            half_width += 1;
            for (y, row) in (tile_rect.min.y - radius_cells..).zip(widened.values.chunks_mut(width)) {
                for shift in [-half_width, half_width] {
                    min_into(row, plane.row(IVec2::new(tile_rect.min.x + shift, y), width));
                }
            }
        }
        for (y, row) in (tile_rect.min.y..).zip(result.values.chunks_mut(width)) {
            for shift in [-dy, dy] {
                min_into(row, widened.row(tile_rect.min.with_y(y + shift), width));
            }
        }
    }
    result
}

impl<'a> NavInputs<'a> {
    pub fn of(tile: TileCoord, source: MapSource<'a>, agent: NavAgent) -> Result<Self> {
        let margin = f64::from(agent.radius) + 2.0 * CELL_METRES;
        let samples = TerrainSamples::around(tile, margin + terrain::MAX_STEP_LENGTH + 2.0, source.ground())?;
        let cells = cells_of(tile).expanded((margin / CELL_METRES).ceil() as i32);
        let area = tile.area().expanded(margin + 1.0);
        let prop_cells =
            prop_spans::occupied_cells(&source.props_near(tile, area)?, cells, agent, source.ground())?;
        let (lasting, hazards) = split_hazards(&source.contents.lava, area)?;
        Ok(Self {
            tile,
            agent,
            terrain: samples,
            cells,
            prop_cells,
            lasting,
            hazards,
            pours: source.contents.pours.overlapping(area).collect(),
        })
    }

    pub fn key(&self) -> BakeKey {
        let NavAgent { radius, height, slope_limit, step_height } = self.agent;
        let mut key = BakeKey::new();
        self.terrain.hash_into(&mut key);
        key.add(&[radius, height, slope_limit, step_height]);
        key.add(&Vec::from_iter(
            self.prop_cells.iter().map(|(cell, deck)| cell.extend(deck.to_bits() as i32)),
        ));
        // A tile's file holds the hazards' messages, with their ids.
        for placed in self.hazards.iter() {
            key.add(&Message::adding(placed).encode());
        }
        for placed in self.lasting_shapes() {
            key.add(serde_json::json!(placed.shape).to_string().as_bytes());
        }
        for pour in &self.pours {
            key.add(&pour.flow.as_ref().map_or([0; 3], |flow| flow.key()));
            key.add(&[pour.start, pour.cools.unwrap_or(0.0)]);
        }
        key
    }

    /// A clearing with nothing under it does nothing.
    fn lasting_shapes(&self) -> Vec<&PlacedShape> {
        self.lasting.iter().skip_while(|placed| placed.shape.kind == Kind::Clearing).collect()
    }

    pub fn bake(&self) -> Result<NavTile> {
        self.with_hazards(self.bake_with(burn_times::first_burn_times))
    }

    pub fn with_hazards(&self, tile: NavTile) -> Result<NavTile> {
        if self.hazards.any_repeats() { tile.with_hazards(self.hazards.clone()) } else { Ok(tile) }
    }

    /// Skips the times at which lava reaches each cell, which are the slowest part, and the hazards.
    pub fn bake_without_burn_times(&self) -> NavTile {
        self.bake_with(|_, _, _| None)
    }

    fn bake_with(&self, find_burn_times: burn_times::BurnTimesFn) -> NavTile {
        let tile_rect = cells_of(self.tile);
        let radius = f64::from(self.agent.radius);
        let mut burns = BurnTimes::default();
        let mut is_free = terrain::walkable_cells(&self.terrain, self.cells, self.agent);
        for &(cell, deck) in &self.prop_cells {
            if let Some(is_free) = is_free.get_mut(cell) {
                *is_free = !deck.is_nan();
            }
        }
        let mut is_open = eroded(&is_free, tile_rect, radius);
        let shapes = self.lasting_shapes();
        if !shapes.is_empty() || !self.pours.is_empty() {
            let rasteriser = self.lava_rasteriser();
            let clearance = radius + CELL_METRES;
            // Lava is tested at the cells' centres, and may reach almost to the next.
            let is_safe = eroded(
                &rasteriser.rasterise_start(&shapes, &self.pours).map(|burns| !burns),
                tile_rect,
                clearance,
            );
            is_open.values.iter_mut().zip(is_safe.values).for_each(|(is_open, is_safe)| *is_open &= is_safe);
            if is_open.values.contains(&true)
                && let Some((seconds, indices)) = find_burn_times(&rasteriser, &shapes, &self.pours)
            {
                let indices = eroded(&indices, tile_rect, clearance).values.into_iter().zip(&is_open.values);
                let cells = Vec::from_iter(
                    indices.map(|(index, &is_open)| if is_open { index } else { BurnTimes::NEVER }),
                );
                if cells.iter().any(|&index| index != BurnTimes::NEVER) {
                    burns = BurnTimes { seconds, cells };
                }
            }
        }
        NavTile::new(self.tile, self.agent, &is_open.values, self.nav_heights(&is_open), burns)
    }

    fn lava_rasteriser(&self) -> LavaRasteriser {
        let mut rasteriser =
            LavaRasteriser::new(self.cells, centre_of(IVec2::ZERO), CELL_METRES, |position| {
                self.terrain.surface_height(position)
            });
        for &(cell, deck) in self.prop_cells.iter().filter(|(_, deck)| !deck.is_nan()) {
            if let Some((height, is_ground)) =
                rasteriser.surface_heights.get_mut(cell).zip(rasteriser.is_ground.get_mut(cell))
            {
                *height = deck;
                *is_ground = false;
            }
        }
        rasteriser
    }

    fn nav_heights(&self, is_open: &SampleGrid<bool>) -> NavHeights {
        let quantise = |metres: f32| (metres * NavHeights::STEPS_PER_METRE).round() as i32;
        let tile_rect = is_open.rect;
        let decks = self
            .prop_cells
            .iter()
            .filter(|&&(cell, _)| tile_rect.closest_sample(cell) == cell && is_open.at(cell));
        let crust_depth = |sample: IVec2| {
            let samples = self.pours.iter().map(|pour| pour.sample(self.terrain.grid.position(sample), 0.0));
            samples.filter(|poured| !poured.burns).map(|poured| poured.depth).fold(0.0, f32::max)
        };
        NavHeights {
            ground: SampleGrid::from_fn(self.terrain.tile_rect, |sample| {
                quantise(self.terrain.tops.at(sample) + crust_depth(sample))
            })
            .values,
            prop_heights: decks
                .map(|&(cell, deck)| (tile_rect.index_of(cell) as u32, quantise(deck)))
                .collect(),
        }
    }
}
