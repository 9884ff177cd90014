//! Watches one block during a simulation, and keeps what the map stores of it.

use std::array;

use glam::Vec2;

use super::block::{Block, Cells, FILM, Padded, ROW, padded_index};
use crate::lava::{BLOCK_CELLS, FlowBlock, FlowCell, FlowField};

/// A cell is covered once it is half as deep as its deepest neighbour, or this deep, in metres.
const COVERING_DEPTH: f32 = 0.25;
/// Lava has stopped passing through a cell once its flux is under this share of the highest so far.
const STOPPED_SHARE: f32 = 0.1;
/// A dry cell is a bank if it is this much higher than its neighbour, in metres.
const BANK_RISE: f32 = 0.5;

/// The share of a cell that lava covers. At a bank, the shore lies where a level surface meets the ground, which may be
/// on either side of the cells' border.
fn cover_of(ground: &Padded, depths: &Padded, i: usize) -> f32 {
    let around = [i - 1, i + 1, i - ROW, i + ROW];
    let way_up = |low: usize, high: usize| {
        let rise = ground[high] - ground[low];
        (rise > BANK_RISE && depths[low] > FILM && depths[high] <= FILM)
            .then(|| (depths[low] / rise).min(1.0))
    };
    if depths[i] <= FILM {
        return around.into_iter().filter_map(|low| way_up(low, i)).fold(0.5, f32::max) - 0.5;
    }
    let deepest = around.into_iter().map(|other| depths[other]).fold(0.0, f32::max);
    let cover = depths[i] / (0.5 * deepest).clamp(FILM, COVERING_DEPTH);
    around.into_iter().filter_map(|high| way_up(i, high)).fold(cover, |cover, way| cover.min(0.5 + way))
}

#[derive(Clone, Copy, Default)]
struct CellHistory {
    cover: f32,
    /// In seconds.
    arrives: f32,
    filled: f32,
    stops: f32,
    peak_flux: f32,
    /// The velocity's sum, weighted by the volume that passed, and that volume.
    velocity_sum: Vec2,
    passed: f32,
}

pub(super) struct Recorder {
    cells: [CellHistory; BLOCK_CELLS],
    depths: Vec<[u16; BLOCK_CELLS]>,
}

impl Default for Recorder {
    fn default() -> Self {
        Self { cells: [CellHistory::default(); BLOCK_CELLS], depths: Vec::new() }
    }
}

impl Recorder {
    /// Takes in the block's state at the time `now`. It was last seen at `before`.
    pub fn observe(&mut self, block: &Block, depths: &Padded, [before, now]: [f32; 2]) {
        let (east, north) = (&block.east.flux, &block.north.flux);
        for (index, cell) in self.cells.iter_mut().enumerate() {
            let i = padded_index(index);
            let flux = 0.5 * Vec2::new(east[i - 1] + east[i], north[i - ROW] + north[i]);
            let is_land = block.holds[index] > 0.0;
            let deepest = depths[i - 1].max(depths[i + 1]).max(depths[i - ROW]).max(depths[i + ROW]);
            if depths[i].max(deepest) <= FILM || !is_land && flux == Vec2::ZERO {
                continue;
            }
            if cell.cover < 1.0 {
                // Past a rim the cell counts as covered, so that the lava reaches right up to the edge of the land.
                let cover = if is_land { cover_of(&block.ground, depths, i) } else { 1.0 };
                if cell.cover == 0.0 {
                    cell.arrives = before;
                }
                if cover > cell.cover + 0.02 || cover >= 1.0 {
                    cell.cover = cover.min(1.0);
                    cell.filled = now;
                    cell.stops = now;
                }
            }
            let amount = flux.length();
            cell.peak_flux = cell.peak_flux.max(amount);
            if amount > STOPPED_SHARE * cell.peak_flux {
                cell.stops = now;
            }
            let passed = amount * (now - before);
            cell.velocity_sum += flux / depths[i].max(0.5 * deepest).max(FILM) * passed;
            cell.passed += passed;
        }
    }

    /// The stored depth is measured from the ground, so it includes a prop that the lava has buried.
    pub fn stored_depths(block: &Block, depths: &Cells) -> [u16; BLOCK_CELLS] {
        let above_ground =
            |cell: usize| depths[cell] + if depths[cell] > FILM { block.obstacles[cell] } else { 0.0 };
        array::from_fn(|cell| (above_ground(cell) * FlowField::DEPTH_STEPS_PER_METRE).round() as u16)
    }

    pub fn take_snapshot(&mut self, block: &Block, depths: &Cells) {
        self.depths.push(Self::stored_depths(block, depths));
    }

    /// Returns `None` if the block has stayed dry.
    pub fn to_block(&self, tick: f32) -> Option<FlowBlock> {
        let ticks = |seconds: f32| (seconds / tick).round() as u16;
        let cells = self.cells.map(|cell| FlowCell {
            cover: (cell.cover * 255.0).round() as u8,
            arrives: ticks(cell.arrives),
            filled: ticks(cell.filled),
            stops: ticks(cell.stops),
            velocity: FlowCell::pack_velocity(cell.velocity_sum / cell.passed.max(1e-12)),
        });
        let is_wet = cells.iter().any(|cell| cell.cover > 0);
        is_wet.then(|| FlowBlock { cells: Box::new(cells), depths: self.depths.clone() })
    }

    pub fn snapshot_bytes(&self) -> usize {
        self.depths.capacity() * size_of::<[u16; BLOCK_CELLS]>()
    }

    pub fn wet_cells(&self) -> usize {
        self.cells.iter().filter(|cell| cell.cover > 0.5).count()
    }
}
