//! One tile's navigation data.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::hazards::{HazardQuery, Hazards};
use super::regions::{CellRun, UnionFind, push_run};
use super::section::LazySection;
use super::{CELL_METRES, CELLS, NavAgent};
use crate::error::Result;
use crate::lava::LavaShapes;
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

    fn to_cells(&self) -> Vec<bool> {
        let mut is_walkable = vec![false; (CELLS * CELLS) as usize];
        for (cells, row) in is_walkable.chunks_mut(CELLS as usize).zip(&self.0) {
            for run in row {
                cells[run.start as usize..run.end as usize].fill(true);
            }
        }
        is_walkable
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

    pub fn is_on_prop(&self, cell: IVec2) -> bool {
        (0..CELLS).contains(&cell.x) && self.prop_heights.contains_key(&((cell.y * CELLS + cell.x) as u32))
    }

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
    pub(super) hazards: Option<LazySection<Hazards>>,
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
            hazards: None,
        }
    }

    /// Adds lava that repeats, and closes the cells that it burns at time 0.
    pub fn with_hazards(self, shapes: LavaShapes) -> Result<Self> {
        let hazards = Hazards { rows: WalkableRows::clone(&*self.rows.get()?), shapes };
        Self { hazards: Some(LazySection::Loaded(Arc::new(hazards))), ..self }.at_time(0.0)
    }

    fn with_cells(&self, is_walkable: &[bool]) -> Self {
        let (rows, region_count) = WalkableRows::of(is_walkable);
        Self {
            region_count,
            edge_runs: rows.edge_runs(),
            rows: LazySection::Loaded(Arc::new(rows)),
            ..self.clone()
        }
    }

    /// Returns a copy without the cells that have burnt by this time, or that a hazard burns at it.
    pub(super) fn at_time(&self, seconds: f64) -> Result<Self> {
        let burn_times = self.burn_times.as_ref().map(LazySection::get).transpose()?;
        let hazards = self.hazards.as_ref().map(LazySection::get).transpose()?;
        let mut is_walkable = match &hazards {
            Some(hazards) => hazards.rows.to_cells(),
            None if burn_times.is_some() => self.rows.get()?.to_cells(),
            None => return Ok(self.clone()),
        };
        if let Some(burn_times) = burn_times {
            let burnt = burn_times.seconds.partition_point(|&first| f64::from(first) <= seconds);
            for (is_walkable, &index) in is_walkable.iter_mut().zip(&burn_times.cells) {
                *is_walkable &= usize::from(index) >= burnt;
            }
        }
        if let Some(hazards) = hazards {
            HazardQuery { tile: self, shapes: &hazards.shapes, heights: &*self.heights.get()? }
                .block(&mut is_walkable, seconds);
        }
        Ok(self.with_cells(&is_walkable))
    }

    /// When lava that repeats first reaches a cell of the tile.
    pub(super) fn first_hazard_burn(&self, cell: IVec2) -> Result<Option<f64>> {
        let Some(hazards) = self.hazards.as_ref().map(LazySection::get).transpose()? else { return Ok(None) };
        Ok(HazardQuery { tile: self, shapes: &hazards.shapes, heights: &*self.heights.get()? }
            .first_burn(cell))
    }

    /// Returns a copy with only the cells that `keep` accepts, given a position, its height and whether that is a
    /// prop's. It is asked once for each square of `stride` cells.
    pub(super) fn filtered(&self, stride: usize, keep: &impl Fn(DVec2, f64, bool) -> bool) -> Result<Self> {
        let heights = self.heights.get()?;
        let mut is_walkable = self.rows.get()?.to_cells();
        let side = CELLS as usize;
        for (y, band) in (0..).step_by(stride).zip(is_walkable.chunks_mut(stride * side)) {
            for x in (0..side).step_by(stride) {
                let cell = (IVec2::new(x as i32, y) + stride as i32 / 2).min(IVec2::splat(CELLS - 1));
                let centre = cell.as_dvec2() + 0.5;
                let position = self.coord.south_west() + centre * CELL_METRES;
                if !keep(position, heights.height(cell, centre), heights.is_on_prop(cell)) {
                    band.chunks_mut(side).for_each(|row| row[x..(x + stride).min(side)].fill(false));
                }
            }
        }
        Ok(self.with_cells(&is_walkable))
    }

    /// Drops the heights, for callers that need only connectivity.
    pub fn without_heights(self) -> Self {
        Self { heights: LazySection::Loaded(Arc::default()), ..self }
    }
}
