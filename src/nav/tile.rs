//! One tile's navigation data.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::regions::{CellRun, UnionFind, push_run};
use super::section::LazySection;
use super::{CELLS, NavAgent};
use crate::error::Result;
use crate::world::TileCoord;

/// The offsets to a tile's neighbours, in the order of its edge runs: south, north, west and east.
pub(super) const SIDES: [(i32, i32); 4] = [(0, -1), (0, 1), (-1, 0), (1, 0)];

/// The cells in which an agent's centre may be, in rows from the south.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WalkableRows(pub Vec<Vec<CellRun>>);

impl WalkableRows {
    /// Run-length encodes the cells and labels their connected regions. Also returns the number of regions.
    fn of(is_walkable: &[bool]) -> (Self, u32) {
        let mut rows: Vec<Vec<CellRun>> = Vec::new();
        let mut count = 0;
        for cells in is_walkable.chunks(CELLS as usize) {
            let mut row = Vec::new();
            let mut start = 0;
            for span in cells.chunk_by(bool::eq) {
                let end = start + span.len() as i32;
                if span[0] {
                    row.push(CellRun { start, end, region: count });
                    count += 1;
                }
                start = end;
            }
            rows.push(row);
        }
        let mut sets = UnionFind::new(count);
        for pair in rows.windows(2) {
            sets.union_adjacent((&pair[0], 0), (&pair[1], 0));
        }
        let (regions, count) = sets.into_labels();
        for run in rows.iter_mut().flatten() {
            run.region = regions[run.region as usize];
        }
        (Self(rows), count)
    }

    fn edge_runs(&self) -> [Vec<CellRun>; 4] {
        let along = |outermost: fn(&[CellRun]) -> Option<&CellRun>| {
            let mut runs = Vec::new();
            for (start, run) in (0..).zip(&self.0).filter_map(|(y, row)| Some((y, outermost(row)?))) {
                push_run(&mut runs, CellRun { start, end: start + 1, region: run.region });
            }
            runs
        };
        [
            self.0[0].clone(),
            self.0[CELLS as usize - 1].clone(),
            along(|row| row.first().filter(|run| run.start == 0)),
            along(|row| row.last().filter(|run| run.end == CELLS)),
        ]
    }
}

/// The heights of the surfaces that an agent stands on.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct NavHeights {
    /// The ground at the map's samples, both edges included, in rows from the south.
    pub ground: Vec<i32>,
    /// The heights of the cells where the agent stands on a prop instead, by cell index.
    pub prop_heights: BTreeMap<u32, i32>,
}

impl NavHeights {
    pub const STEPS_PER_METRE: f32 = 64.0;

    /// The height in metres at a position given in cells from the tile's corner.
    pub fn height(&self, cell: IVec2, position: DVec2) -> f64 {
        let side = self.ground.len().isqrt() as i32;
        let on_ground = || {
            let at = position * f64::from(side - 1) / f64::from(CELLS);
            let corner = at.as_ivec2().min(IVec2::splat(side - 2));
            let fraction = at - corner.as_dvec2();
            let height = |at: IVec2| f64::from(self.ground[(at.y * side + at.x) as usize]);
            let (low, high) = (fraction.min_element(), fraction.max_element());
            let between = corner + if fraction.x > fraction.y { IVec2::X } else { IVec2::Y };
            height(corner) * (1.0 - high) + height(between) * (high - low) + height(corner + 1) * low
        };
        let prop_height = self.prop_heights.get(&((cell.y * CELLS + cell.x) as u32));
        prop_height.map_or_else(on_ground, |&steps| steps.into()) / f64::from(Self::STEPS_PER_METRE)
    }
}

/// The time at which animated lava first comes within the agent's radius of each cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct BurnTimes {
    /// The burn times, in ascending order.
    pub seconds: Vec<f32>,
    /// Each cell's index into `seconds`, or [`Self::NEVER`]. Empty if no cell burns.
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
    /// The walkable runs along each of its [`SIDES`].
    pub(super) edge_runs: [Vec<CellRun>; 4],
    pub(super) rows: LazySection<WalkableRows>,
    pub(super) heights: LazySection<NavHeights>,
    pub(super) burn_times: Option<LazySection<BurnTimes>>,
}

impl NavTile {
    pub fn new(
        coord: TileCoord,
        agent: NavAgent,
        is_walkable: &[bool],
        heights: NavHeights,
        burn_times: BurnTimes,
    ) -> Self {
        let (rows, region_count) = WalkableRows::of(is_walkable);
        Self {
            coord,
            agent,
            region_count,
            edge_runs: rows.edge_runs(),
            rows: LazySection::Loaded(Arc::new(rows)),
            heights: LazySection::Loaded(Arc::new(heights)),
            burn_times: (!burn_times.cells.is_empty()).then(|| LazySection::Loaded(Arc::new(burn_times))),
        }
    }

    /// Returns a copy without the cells that have burnt by this time.
    pub(super) fn at_time(&self, seconds: f64) -> Result<Self> {
        let Some(burn_times) = self.burn_times.as_ref().map(LazySection::get).transpose()? else {
            return Ok(self.clone());
        };
        let burnt = burn_times.seconds.partition_point(|&first| f64::from(first) <= seconds);
        let mut is_walkable = vec![false; burn_times.cells.len()];
        for (first, row) in (0..).step_by(CELLS as usize).zip(&self.rows.get()?.0) {
            for cell in row.iter().flat_map(|run| first + run.start as usize..first + run.end as usize) {
                is_walkable[cell] = usize::from(burn_times.cells[cell]) >= burnt;
            }
        }
        let (rows, region_count) = WalkableRows::of(&is_walkable);
        Ok(Self {
            region_count,
            edge_runs: rows.edge_runs(),
            rows: LazySection::Loaded(Arc::new(rows)),
            ..self.clone()
        })
    }

    /// Drops the heights, for callers that need only connectivity.
    pub fn without_heights(self) -> Self {
        Self { heights: LazySection::Loaded(Arc::default()), ..self }
    }
}
