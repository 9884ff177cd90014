//! One tile's navigation data.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::file::LazySection;
use super::regions::{CellRun, UnionFind, push_run};
use super::{CELLS, NavAgent};
use crate::error::Result;
use crate::world::TileCoord;

/// The ways to a tile's neighbours, in the order of its links: south, north, west and east.
pub(super) const SIDES: [(i32, i32); 4] = [(0, -1), (0, 1), (-1, 0), (1, 0)];

/// The cells in which an agent's centre may be, in rows from the south.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WalkableRows(pub Vec<Vec<CellRun>>);

impl WalkableRows {
    /// With the number of regions.
    fn of(is_open: &[bool]) -> (Self, u32) {
        let (mut rows, mut count) = (Vec::new(), 0);
        for cells in is_open.chunks(CELLS as usize) {
            let (mut row, mut start) = (Vec::new(), 0);
            for alike in cells.chunk_by(bool::eq) {
                let end = start + alike.len() as i32;
                row.extend(alike[0].then_some(CellRun { start, end, region: count }));
                (start, count) = (end, count + u32::from(alike[0]));
            }
            rows.push(row);
        }
        let mut sets = UnionFind::new(count);
        rows.windows(2).for_each(|pair| sets.union_adjacent((&pair[0], 0), (&pair[1], 0)));
        let (regions, count) = sets.into_labels();
        rows.iter_mut().flatten().for_each(|run| run.region = regions[run.region as usize]);
        (Self(rows), count)
    }

    fn edge_runs(&self) -> [Vec<CellRun>; 4] {
        let along = |outermost: fn(&[CellRun]) -> Option<&CellRun>| {
            let mut links = Vec::new();
            for (start, run) in (0..).zip(&self.0).filter_map(|(y, row)| Some((y, outermost(row)?))) {
                push_run(&mut links, CellRun { start, end: start + 1, region: run.region });
            }
            links
        };
        [
            self.0[0].clone(),
            self.0[CELLS as usize - 1].clone(),
            along(|row| row.first().filter(|run| run.start == 0)),
            along(|row| row.last().filter(|run| run.end == CELLS)),
        ]
    }
}

/// What an agent stands on.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct NavHeights {
    /// The ground at the map's samples, both edges included, in rows from the south.
    pub ground: Vec<i32>,
    /// By their index, the cells in which it stands on a prop instead.
    pub prop_heights: BTreeMap<u32, i32>,
}

impl NavHeights {
    pub const STEPS_PER_METRE: f32 = 64.0;

    /// In metres, at a place that counts in cells from the tile's corner.
    pub fn height(&self, cell: IVec2, place: DVec2) -> f64 {
        let side = self.ground.len().isqrt() as i32;
        let on_ground = || {
            let at = place * f64::from(side - 1) / f64::from(CELLS);
            let corner = at.as_ivec2().min(IVec2::splat(side - 2));
            let (within, height) =
                (at - corner.as_dvec2(), |at: IVec2| f64::from(self.ground[(at.y * side + at.x) as usize]));
            let (low, high) = (within.min_element(), within.max_element());
            let between = corner + if within.x > within.y { IVec2::X } else { IVec2::Y };
            height(corner) * (1.0 - high) + height(between) * (high - low) + height(corner + 1) * low
        };
        let deck = self.prop_heights.get(&((cell.y * CELLS + cell.x) as u32));
        deck.map_or_else(on_ground, |&steps| steps.into()) / f64::from(Self::STEPS_PER_METRE)
    }
}

/// When lava that moves first comes within the agent's radius of each cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct BurnTimes {
    /// In order.
    pub seconds: Vec<f32>,
    /// Each cell's place in `seconds`, or [`Self::NEVER`]. Empty if no cell burns.
    pub cells: Vec<u16>,
}

impl BurnTimes {
    pub const NEVER: u16 = u16::MAX;

    pub fn at(&self, cell: usize) -> Option<f64> {
        self.seconds.get(usize::from(*self.cells.get(cell)?)).copied().map(f64::from)
    }
}

#[derive(Clone)]
pub(crate) struct NavTile {
    pub coord: TileCoord,
    pub agent: NavAgent,
    pub(super) region_count: u32,
    /// The open cells along each of its [`SIDES`].
    pub(super) edge_runs: [Vec<CellRun>; 4],
    pub(super) rows: LazySection<WalkableRows>,
    pub(super) heights: LazySection<NavHeights>,
    pub(super) burn_times: Option<LazySection<BurnTimes>>,
}

impl NavTile {
    pub fn new(
        coord: TileCoord,
        agent: NavAgent,
        is_open: &[bool],
        footing: NavHeights,
        burns: BurnTimes,
    ) -> Self {
        let (rows, regions) = WalkableRows::of(is_open);
        let burns = (!burns.cells.is_empty()).then(|| LazySection::Loaded(Arc::new(burns)));
        let (links, footing) = (rows.edge_runs(), LazySection::Loaded(Arc::new(footing)));
        Self {
            coord,
            agent,
            region_count: regions,
            edge_runs: links,
            rows: LazySection::Loaded(Arc::new(rows)),
            heights: footing,
            burn_times: burns,
        }
    }

    /// Without the cells that have burnt by then.
    pub(super) fn at_time(&self, seconds: f64) -> Result<Self> {
        let Some(burns) = self.burn_times.as_ref().map(LazySection::get).transpose()? else {
            return Ok(self.clone());
        };
        let burnt = burns.seconds.partition_point(|&first| f64::from(first) <= seconds);
        let mut is_open = vec![false; burns.cells.len()];
        for (first, row) in (0..).step_by(CELLS as usize).zip(&self.rows.get()?.0) {
            for cell in row.iter().flat_map(|run| first + run.start as usize..first + run.end as usize) {
                is_open[cell] = usize::from(burns.cells[cell]) >= burnt;
            }
        }
        let (rows, regions) = WalkableRows::of(&is_open);
        Ok(Self {
            region_count: regions,
            edge_runs: rows.edge_runs(),
            rows: LazySection::Loaded(Arc::new(rows)),
            ..self.clone()
        })
    }

    /// For a question about regions alone.
    pub fn without_heights(self) -> Self {
        Self { heights: LazySection::Loaded(Arc::default()), ..self }
    }
}
