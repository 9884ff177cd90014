//! What a simulation leaves: for each square metre, when the lava arrives, how deep it gets and how it moves.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2, Vec2};

use crate::lava::Area;

/// The cells along a block's side. A cell is a square metre, centred on whole coordinates.
pub(crate) const BLOCK_SIDE: i32 = 16;
pub(crate) const BLOCK_CELLS: usize = (BLOCK_SIDE * BLOCK_SIDE) as usize;

/// A block's cells, in rows from the south.
pub(crate) fn cells_of_block(block: IVec2) -> impl Iterator<Item = IVec2> {
    (0..BLOCK_CELLS as i32)
        .map(move |index| block * BLOCK_SIDE + IVec2::new(index % BLOCK_SIDE, index / BLOCK_SIDE))
}

/// Times are in [`FlowField::tick`]s after the vent opens.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FlowCell {
    /// The share of the cell that lava covers in the end, in 255ths. It grows from `arrives` until `filled`.
    pub cover: u8,
    pub arrives: u16,
    pub filled: u16,
    /// When lava stops passing through.
    pub stops: u16,
    /// Its typical velocity, scaled to the square root of its speed.
    pub velocity: [i8; 2],
}

impl FlowCell {
    const STEPS_PER_ROOT_SPEED: f32 = 48.0;

    pub fn pack_velocity(velocity: Vec2) -> [i8; 2] {
        let root = velocity.normalize_or_zero() * velocity.length().sqrt() * Self::STEPS_PER_ROOT_SPEED;
        root.clamp_length_max(127.0).round().to_array().map(|steps| steps as i8)
    }

    /// In m/s.
    pub fn velocity(self) -> Vec2 {
        let root = Vec2::from(self.velocity.map(f32::from)) / Self::STEPS_PER_ROOT_SPEED;
        root * root.length()
    }

    /// The share of the cell that lava covers at a time.
    pub fn cover_at(self, tick: f32) -> f32 {
        let filling = f32::from(self.filled.saturating_sub(self.arrives).max(1));
        f32::from(self.cover) / 255.0 * ((tick - f32::from(self.arrives)) / filling).clamp(0.0, 1.0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FlowBlock {
    pub cells: Box<[FlowCell; BLOCK_CELLS]>,
    /// The depths at the field's last snapshots. The block was dry at the earlier ones.
    pub depths: Vec<[u16; BLOCK_CELLS]>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FlowField {
    /// The unit of the cells' times, in seconds.
    pub tick: f32,
    /// The times of the depth snapshots, in ticks, ascending. After the last, nothing moves.
    pub snapshots: Vec<u16>,
    /// By their coordinates in blocks.
    pub blocks: BTreeMap<[i32; 2], FlowBlock>,
}

impl FlowField {
    pub const DEPTH_STEPS_PER_METRE: f32 = 128.0;

    /// The seconds after which nothing moves.
    pub fn duration(&self) -> f32 {
        f32::from(self.snapshots.last().copied().unwrap_or(0)) * self.tick
    }

    /// The cells that lava reaches, each with its block and its index there.
    pub fn wet_cells(&self) -> impl Iterator<Item = (IVec2, &FlowBlock, usize)> {
        self.blocks.iter().flat_map(|(&at, block)| {
            let cells = cells_of_block(at.into()).zip(0..);
            cells
                .filter(|&(_, index)| block.cells[index].cover > 0)
                .map(move |(cell, index)| (cell, block, index))
        })
    }

    /// The bounds of all that it covers at any time.
    pub fn area(&self) -> Option<Area> {
        let cells = self.wet_cells().map(|(cell, ..)| Area::from_points([cell.as_dvec2()]));
        cells.reduce(Area::union).map(|area| area.expanded(1.0))
    }

    pub fn locate(&self, cell: IVec2) -> Option<(&FlowBlock, usize)> {
        let side = IVec2::splat(BLOCK_SIDE);
        let within = cell.rem_euclid(side);
        Some((
            self.blocks.get(&cell.div_euclid(side).to_array())?,
            (within.y * BLOCK_SIDE + within.x) as usize,
        ))
    }

    /// The 3×3 cells round a position, with the weights of a quadratic B-spline. It rounds the grid's corners off, and
    /// leaves each cell's own centre on its side of the outline.
    pub fn weighted_cells(&self, position: DVec2) -> impl Iterator<Item = (&FlowBlock, usize, f32)> {
        let nearest = position.round();
        let offset = (position - nearest).as_vec2();
        let weights = |t: f32| [0.5 * (0.5 - t) * (0.5 - t), 0.75 - t * t, 0.5 * (0.5 + t) * (0.5 + t)];
        let [east, north] = offset.to_array().map(weights);
        (0..9).filter_map(move |tap: usize| {
            let (block, index) =
                self.locate(nearest.as_ivec2() + IVec2::new(tap as i32 % 3, tap as i32 / 3) - 1)?;
            Some((block, index, east[tap % 3] * north[tap / 3]))
        })
    }

    /// The depth at a position. It is interpolated over the terrain's triangles, so that a pond is level on any bed.
    pub fn depth_at(&self, position: DVec2, tick: f32) -> f32 {
        let (corner, fraction) = (position.floor().as_ivec2(), (position - position.floor()).as_vec2());
        let side = if fraction.x > fraction.y { IVec2::X } else { IVec2::Y };
        let (low, high) = (fraction.min_element(), fraction.max_element());
        let depth = |cell| self.locate(cell).map_or(0.0, |(block, index)| self.depth(block, index, tick));
        depth(corner) * (1.0 - high) + depth(corner + side) * (high - low) + depth(corner + 1) * low
    }

    /// A cell's depth in metres, interpolated between snapshots.
    pub fn depth(&self, block: &FlowBlock, index: usize, tick: f32) -> f32 {
        let arrives = f32::from(block.cells[index].arrives);
        let skipped = self.snapshots.len() - block.depths.len();
        let snapshot = |number: usize| {
            let steps = number.checked_sub(skipped).map_or(0, |own| block.depths[own][index]);
            (f32::from(self.snapshots[number]), f32::from(steps) / Self::DEPTH_STEPS_PER_METRE)
        };
        let next = self.snapshots.partition_point(|&time| f32::from(time) <= tick);
        let before = next.checked_sub(1).map_or((0.0, 0.0), snapshot);
        if tick <= arrives {
            return 0.0;
        }
        if next == self.snapshots.len() {
            return before.1;
        }
        let after = snapshot(next);
        if before.0 <= arrives {
            // A front is steep, so the depth rises quickly at first.
            return after.1 * ((tick - arrives) / (after.0 - arrives)).sqrt();
        }
        before.1 + (after.1 - before.1) * (tick - before.0) / (after.0 - before.0)
    }
}
