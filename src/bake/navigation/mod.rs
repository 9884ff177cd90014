//! A tile's navigation data: where an agent can stand, less its radius.

mod burn_times;
mod lazy;
mod prop_spans;
mod terrain;

use glam::{DVec2, IVec2};

pub(crate) use lazy::{LazyNavBaker, NavDetail};

use super::lava_raster::{self, LavaRasteriser};
use super::{BakeKey, MapSource, SampleGrid, TerrainSamples};
use crate::error::Result;
use crate::lava::PlacedShape;
use crate::nav::{BurnTimes, CELL_METRES, CELLS, NavAgent, NavHeights, NavTile};
use crate::world::{SampleRect, TileCoord};

/// All that a tile's navigation data depends on.
pub(crate) struct NavInputs<'a> {
    tile: TileCoord,
    agent: NavAgent,
    terrain: TerrainSamples,
    /// The tile's cells, and those near enough to matter.
    cells: SampleRect,
    /// The cells that props take: each with the height of the deck there, or NaN if they block it.
    prop_cells: Vec<(IVec2, f32)>,
    shapes: Vec<&'a PlacedShape>,
}

fn cells_of(tile: TileCoord) -> SampleRect {
    let min = IVec2::new(tile.x, tile.y) * CELLS;
    SampleRect { min, max: min + CELLS - 1 }
}

fn centre_of(cell: IVec2) -> DVec2 {
    (cell.as_dvec2() + 0.5) * CELL_METRES
}

/// Each cell of `own` gets the least of the cells that come nearer to it than `radius` metres, and its own.
fn eroded<T: Copy + Ord>(plane: &SampleGrid<T>, own: SampleRect, radius: f64) -> SampleGrid<T> {
    let reach = (radius / CELL_METRES).ceil() as i32;
    let gap = |offset: IVec2| (offset - 1).max(IVec2::ZERO).as_dvec2().length() * CELL_METRES;
    let lessen = |row: &mut [T], others: &[T]| {
        row.iter_mut().zip(others).for_each(|(own, &other)| *own = other.min(*own))
    };
    let cut = |rect: SampleRect| {
        let rows = (rect.min.y..=rect.max.y).map(|y| plane.row(rect.min.with_y(y), rect.size().x as usize));
        SampleGrid { rect, values: Vec::from_iter(rows).concat() }
    };
    // From the disc's top row to its middle, the stretch that each row is lessened over only grows.
    let (mut least, width, mut half) = (cut(own), own.size().x as usize, 0);
    let mut widened = cut(SampleRect { min: own.min - IVec2::Y * reach, max: own.max + IVec2::Y * reach });
    for across in (0..=reach).rev() {
        while gap(IVec2::new(half + 1, across)) < radius {
            half += 1;
            for (y, row) in (own.min.y - reach..).zip(widened.values.chunks_mut(width)) {
                [-half, half]
                    .into_iter()
                    .for_each(|shift| lessen(row, plane.row(IVec2::new(own.min.x + shift, y), width)));
            }
        }
        for (y, row) in (own.min.y..).zip(least.values.chunks_mut(width)) {
            [-across, across]
                .into_iter()
                .for_each(|shift| lessen(row, widened.row(own.min.with_y(y + shift), width)));
        }
    }
    least
}

impl<'a> NavInputs<'a> {
    pub fn of(tile: TileCoord, source: MapSource<'a>, agent: NavAgent) -> Result<Self> {
        let margin = f64::from(agent.radius) + 2.0 * CELL_METRES;
        let slab = TerrainSamples::around(tile, margin + terrain::MAX_STEP_LENGTH + 2.0, source.ground())?;
        let (cells, area) = (
            cells_of(tile).expanded((margin / CELL_METRES).ceil() as i32),
            tile.area().expanded(margin + 1.0),
        );
        let taken =
            prop_spans::occupied_cells(&source.props_near(tile, area)?, cells, agent, source.ground())?;
        Ok(Self {
            tile,
            agent,
            terrain: slab,
            cells,
            prop_cells: taken,
            shapes: lava_raster::shapes_overlapping(&source.contents.lava, area, f64::MAX),
        })
    }

    pub fn key(&self) -> BakeKey {
        let (NavAgent { radius, height, slope_limit, step_height }, mut key) = (self.agent, BakeKey::new());
        self.terrain.hash_into(&mut key);
        key.add(&[radius, height, slope_limit, step_height]);
        key.add(&Vec::from_iter(
            self.prop_cells.iter().map(|(cell, deck)| cell.extend(deck.to_bits() as i32)),
        ));
        self.shapes.iter().for_each(|placed| key.add(serde_json::json!(placed.shape).to_string().as_bytes()));
        key
    }

    pub fn bake(&self) -> NavTile {
        self.bake_with(burn_times::first_burn_times)
    }

    /// Without the times at which lava comes later, which take longest to find.
    pub fn bake_without_burn_times(&self) -> NavTile {
        self.bake_with(|_, _| None)
    }

    fn bake_with(&self, later: burn_times::BurnTimesFn) -> NavTile {
        let (own, radius, mut burns) =
            (cells_of(self.tile), f64::from(self.agent.radius), BurnTimes::default());
        let mut is_free = terrain::walkable_cells(&self.terrain, self.cells, self.agent);
        for &(cell, deck) in &self.prop_cells {
            is_free.get_mut(cell).into_iter().for_each(|is_free| *is_free = !deck.is_nan());
        }
        let mut is_open = eroded(&is_free, own, radius);
        if !self.shapes.is_empty() {
            let (bed, clearance) = (self.lava_rasteriser(), radius + CELL_METRES);
            // Lava is tested at the cells' centres, and may reach almost to the next.
            let is_cool = eroded(&bed.rasterise(&self.shapes, 0.0).map(|burns| !burns), own, clearance);
            is_open.values.iter_mut().zip(is_cool.values).for_each(|(is_open, is_cool)| *is_open &= is_cool);
            if let Some((seconds, firsts)) =
                is_open.values.contains(&true).then(|| later(&bed, &self.shapes)).flatten()
            {
                let firsts = eroded(&firsts, own, clearance).values.into_iter().zip(&is_open.values);
                let cells = Vec::from_iter(
                    firsts.map(|(first, &is_open)| if is_open { first } else { BurnTimes::NEVER }),
                );
                burns = if cells.iter().all(|&first| first == BurnTimes::NEVER) {
                    burns
                } else {
                    BurnTimes { seconds, cells }
                };
            }
        }
        NavTile::new(self.tile, self.agent, &is_open.values, self.footing(&is_open), burns)
    }

    fn lava_rasteriser(&self) -> LavaRasteriser {
        let mut bed = LavaRasteriser::new(self.cells, centre_of(IVec2::ZERO), CELL_METRES, |place| {
            self.terrain.surface_height(place)
        });
        for &(cell, deck) in self.prop_cells.iter().filter(|taken| !taken.1.is_nan()) {
            if let Some((footing, is_ground)) =
                bed.surface_heights.get_mut(cell).zip(bed.is_ground.get_mut(cell))
            {
                (*footing, *is_ground) = (deck, false);
            }
        }
        bed
    }

    fn footing(&self, is_open: &SampleGrid<bool>) -> NavHeights {
        let (steps, own) =
            (|metres: f32| (metres * NavHeights::STEPS_PER_METRE).round() as i32, is_open.rect);
        let decks =
            self.prop_cells.iter().filter(|&&(cell, _)| own.closest_sample(cell) == cell && is_open.at(cell));
        NavHeights {
            ground: SampleGrid::from_fn(self.terrain.tile_rect, |sample| steps(self.terrain.tops.at(sample)))
                .values,
            prop_heights: decks.map(|&(cell, deck)| (own.index_of(cell) as u32, steps(deck))).collect(),
        }
    }
}
