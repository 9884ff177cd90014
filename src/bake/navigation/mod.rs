//! A tile's navigation data: where an agent can stand, less its radius.

mod burn_times;
mod lazy;
mod prop_spans;
mod terrain;

use glam::{DVec2, IVec2};

pub(crate) use lazy::{Depth, Explorer};

use super::lava_raster::{self, Bed};
use super::{Key, Plane, Slab, Source};
use crate::error::Result;
use crate::lava::Placed;
use crate::nav::{Agent, Burns, CELL_METRES, CELLS, Footing, NavTile};
use crate::world::{SampleRect, TileCoord};

/// All that a tile's navigation data depends on.
pub(crate) struct Site<'a> {
    tile: TileCoord,
    agent: Agent,
    slab: Slab,
    /// The tile's cells, and those near enough to matter.
    cells: SampleRect,
    /// The cells that props take: each with the height of the deck there, or NaN if they block it.
    taken: Vec<(IVec2, f32)>,
    shapes: Vec<&'a Placed>,
}

fn cells_of(tile: TileCoord) -> SampleRect {
    let min = IVec2::new(tile.x, tile.y) * CELLS;
    SampleRect { min, max: min + CELLS - 1 }
}

fn centre_of(cell: IVec2) -> DVec2 {
    (cell.as_dvec2() + 0.5) * CELL_METRES
}

/// Each cell of `own` gets the least of the cells that come nearer to it than `radius` metres, and its own.
fn eroded<T: Copy + Ord>(plane: &Plane<T>, own: SampleRect, radius: f64) -> Plane<T> {
    let reach = (radius / CELL_METRES).ceil() as i32;
    let gap = |offset: IVec2| (offset - 1).max(IVec2::ZERO).as_dvec2().length() * CELL_METRES;
    let lessen = |row: &mut [T], others: &[T]| {
        row.iter_mut().zip(others).for_each(|(own, &other)| *own = other.min(*own))
    };
    let cut = |rect: SampleRect| {
        let rows = (rect.min.y..=rect.max.y).map(|y| plane.row(rect.min.with_y(y), rect.size().x as usize));
        Plane { rect, values: Vec::from_iter(rows).concat() }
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

impl<'a> Site<'a> {
    pub fn of(tile: TileCoord, source: Source<'a>, agent: Agent) -> Result<Self> {
        let margin = f64::from(agent.radius) + 2.0 * CELL_METRES;
        let slab = Slab::round(tile, margin + terrain::LONGEST_STEP + 2.0, source.ground())?;
        let (cells, area) =
            (cells_of(tile).grown((margin / CELL_METRES).ceil() as i32), tile.area().grown(margin + 1.0));
        let taken = prop_spans::taken(&source.fixtures(tile, area)?, cells, agent, source.ground())?;
        Ok(Self {
            tile,
            agent,
            slab,
            cells,
            taken,
            shapes: lava_raster::reaching(&source.contents.lava, area, f64::MAX),
        })
    }

    pub fn key(&self) -> Key {
        let (Agent { radius, height, slope_limit, step_height }, mut key) = (self.agent, Key::new());
        self.slab.add_to(&mut key);
        key.add(&[radius, height, slope_limit, step_height]);
        key.add(&Vec::from_iter(self.taken.iter().map(|(cell, deck)| cell.extend(deck.to_bits() as i32))));
        self.shapes.iter().for_each(|placed| key.add(serde_json::json!(placed.shape).to_string().as_bytes()));
        key
    }

    pub fn bake(&self) -> NavTile {
        self.bake_with(burn_times::first_burns)
    }

    /// Without the times at which lava comes later, which take longest to find.
    pub fn bake_start(&self) -> NavTile {
        self.bake_with(|_, _| None)
    }

    fn bake_with(&self, later: burn_times::Finder) -> NavTile {
        let (own, radius, mut burns) = (cells_of(self.tile), f64::from(self.agent.radius), Burns::default());
        let mut is_free = terrain::passable(&self.slab, self.cells, self.agent);
        for &(cell, deck) in &self.taken {
            is_free.get_mut(cell).into_iter().for_each(|is_free| *is_free = !deck.is_nan());
        }
        let mut is_open = eroded(&is_free, own, radius);
        if !self.shapes.is_empty() {
            let (bed, clearance) = (self.bed(), radius + CELL_METRES);
            // Lava is tested at the cells' centres, and may reach almost to the next.
            let is_cool = eroded(&bed.burning(&self.shapes, 0.0).map(|burns| !burns), own, clearance);
            is_open.values.iter_mut().zip(is_cool.values).for_each(|(is_open, is_cool)| *is_open &= is_cool);
            if let Some((seconds, firsts)) =
                is_open.values.contains(&true).then(|| later(&bed, &self.shapes)).flatten()
            {
                let firsts = eroded(&firsts, own, clearance).values.into_iter().zip(&is_open.values);
                let cells = Vec::from_iter(
                    firsts.map(|(first, &is_open)| if is_open { first } else { Burns::NEVER }),
                );
                burns = if cells.iter().all(|&first| first == Burns::NEVER) {
                    burns
                } else {
                    Burns { seconds, cells }
                };
            }
        }
        NavTile::new(self.tile, self.agent, &is_open.values, self.footing(&is_open), burns)
    }

    fn bed(&self) -> Bed {
        let mut bed =
            Bed::new(self.cells, centre_of(IVec2::ZERO), CELL_METRES, |place| self.slab.footing(place));
        for &(cell, deck) in self.taken.iter().filter(|taken| !taken.1.is_nan()) {
            if let Some((footing, is_ground)) = bed.footings.get_mut(cell).zip(bed.is_ground.get_mut(cell)) {
                (*footing, *is_ground) = (deck, false);
            }
        }
        bed
    }

    fn footing(&self, is_open: &Plane<bool>) -> Footing {
        let (steps, own) = (|metres: f32| (metres * Footing::STEPS_PER_METRE).round() as i32, is_open.rect);
        let decks = self.taken.iter().filter(|&&(cell, _)| own.nearest(cell) == cell && is_open.at(cell));
        Footing {
            ground: Plane::of(self.slab.own, |sample| steps(self.slab.tops.at(sample))).values,
            decks: decks.map(|&(cell, deck)| (own.index_of(cell) as u32, steps(deck))).collect(),
        }
    }
}
