//! One pour at one moment, as a grid of square metres.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2, Vec4};

use crate::lava::{Area, BLOCK_SIDE, FlowBlock, FlowField, Pour, cells_of_block};
use crate::world::Ground;

/// The pattern on molten lava never moves more slowly, in m/s.
const MIN_SPEED: f32 = 0.4;
const FAR: IVec2 = IVec2::splat(BLOCK_SIDE);

pub(crate) struct PourGrid {
    /// The south-west cell.
    pub corner: IVec2,
    pub size: IVec2,
    /// In rows from the south. `shaders/lava/pour_grid.wgsl` names the channels.
    pub layers: [Vec<Vec4>; 3],
    /// The south-west cells of the blocks with lava and of those beside them.
    pub blocks: Vec<IVec2>,
}

/// For each cell, the offset to the nearest that `is_target` picks, by two sweeps that pass offsets on (Danielsson).
fn offsets_to_nearest(size: IVec2, is_target: impl Fn(usize) -> bool) -> Vec<IVec2> {
    let count = size.element_product() as usize;
    let mut offsets =
        Vec::from_iter((0..count).map(|index| if is_target(index) { IVec2::ZERO } else { FAR }));
    let mut relax = |x: i32, y: i32, sign: i32| {
        let index = y * size.x + x;
        for step in [IVec2::new(-1, 0), IVec2::new(-1, -1), IVec2::new(0, -1), IVec2::new(1, -1)]
            .map(|step| step * sign)
        {
            let other = offsets[(index + step.y * size.x + step.x) as usize];
            if other != FAR && (other + step).length_squared() < offsets[index as usize].length_squared() {
                offsets[index as usize] = other + step;
            }
        }
    };
    let inner = || (1..size.y - 1).flat_map(|y| (1..size.x - 1).map(move |x| (x, y)));
    inner().for_each(|(x, y)| relax(x, y, 1));
    inner().rev().for_each(|(x, y)| relax(x, y, -1));
    offsets
}

/// The metres inside the edge of the cells that `is_inside` picks, and the offsets to those cells.
fn signed_distances(size: IVec2, is_inside: impl Fn(usize) -> bool) -> (Vec<f32>, Vec<IVec2>) {
    let [inwards, outwards] =
        [true, false].map(|side| offsets_to_nearest(size, |index| is_inside(index) == side));
    let metres = |offset: &IVec2| (offset.as_vec2().length() - 0.5).clamp(0.0, BLOCK_SIDE as f32);
    (outwards.iter().zip(&inwards).map(|(out, back)| metres(out) - metres(back)).collect(), inwards)
}

impl PourGrid {
    /// Lava slows, and a front dims, over this many seconds.
    pub const SETTLING_SECONDS: f64 = 4.0;

    /// Returns `None` if no lava lies in the area at that time.
    pub fn of(pour: &Pour, seconds: f64, area: Area, ground: Ground) -> Option<Self> {
        let field = pour.flow.as_ref()?.field();
        let tick = pour.tick(field, seconds);
        let is_wet = |(at, block): &(IVec2, &FlowBlock)| {
            area.expanded(BLOCK_SIDE.into()).contains((at * BLOCK_SIDE + BLOCK_SIDE / 2).as_dvec2())
                && block.cells.iter().any(|cell| cell.cover_at(tick) > 0.0)
        };
        let wet = Vec::from_iter(field.blocks.iter().map(|(&at, block)| (at.into(), block)).filter(is_wet));
        let around = |&(at, _): &(IVec2, _)| {
            (0..9).map(move |slot| (at + IVec2::new(slot % 3, slot / 3) - 1).to_array())
        };
        let blocks = BTreeSet::from_iter(wet.iter().flat_map(around));
        let blocks = Vec::from_iter(blocks.into_iter().map(|at| IVec2::from(at) * BLOCK_SIDE));
        let corner = blocks.iter().copied().reduce(IVec2::min)? - 1;
        let size = blocks.iter().copied().reduce(IVec2::max)? + BLOCK_SIDE + 2 - corner;
        let blank = |value| vec![value; size.element_product() as usize];
        let mut grid = Self { corner, size, layers: [Vec4::ZERO, Vec4::ZERO, Vec4::Y].map(blank), blocks };
        for (at, block) in wet {
            grid.fill_block(at, block, pour, field, tick, ground);
        }
        grid.add_distances(pour.cools.is_some());
        Some(grid)
    }

    fn index_of(&self, cell: IVec2) -> usize {
        ((cell.y - self.corner.y) * self.size.x + cell.x - self.corner.x) as usize
    }

    fn fill_block(
        &mut self,
        at: IVec2,
        block: &FlowBlock,
        pour: &Pour,
        field: &FlowField,
        tick: f32,
        ground: Ground,
    ) {
        for (index, (position, &cell)) in cells_of_block(at).zip(block.cells.iter()).enumerate() {
            let cover = cell.cover_at(tick);
            if cover <= 0.0 {
                continue;
            }
            let settled = |since: u16| {
                ((tick - f32::from(since)) * field.tick / Self::SETTLING_SECONDS as f32).clamp(0.0, 1.0)
            };
            let cooled = pour.cooled(field, cell, tick);
            let speed = cell.velocity().length();
            let from_vent = (position.as_dvec2() - pour.vent.at).as_vec2().normalize_or(Vec2::X);
            let velocity = cell.velocity().normalize_or(from_vent)
                * (speed * (1.0 - settled(cell.stops))).max(MIN_SPEED);
            let is_land = ground.grid.contains(position.as_dvec2())
                && ground.column(position.as_dvec2()).is_ok_and(|column| column.is_solid());
            let target = self.index_of(position);
            self.layers[0][target] = Vec4::new(cover, cover * Pour::molten(cooled), 0.0, 0.0);
            self.layers[1][target] =
                velocity.extend(cooled).extend((0.3 + speed) * (1.0 - settled(cell.filled)));
            self.layers[2][target] = Vec4::new(field.depth(block, index, tick), is_land.into(), 0.0, 0.0);
        }
    }

    /// Also gives dry cells the motion of the nearest lava, so that filtering does not dilute it at the edge.
    fn add_distances(&mut self, cools: bool) {
        let [shares, motions, _] = &mut self.layers;
        let (covered, to_lava) = signed_distances(self.size, |index| shares[index].x > 0.5);
        let molten = cools.then(|| signed_distances(self.size, |index| shares[index].y > 0.5).0);
        for (index, offset) in to_lava.into_iter().enumerate() {
            shares[index].z = covered[index];
            shares[index].w = molten.as_ref().unwrap_or(&covered)[index];
            if offset != FAR {
                motions[index] =
                    motions[index.wrapping_add_signed((offset.y * self.size.x + offset.x) as isize)];
            }
        }
    }

    /// Whether lava lies in the block with this south-west cell, or on its border.
    pub fn has_surface(&self, block: IVec2) -> bool {
        let row = |y| &self.layers[0][self.index_of(block + IVec2::Y * y)..][..=BLOCK_SIDE as usize];
        (0..=BLOCK_SIDE).flat_map(row).any(|cell| cell.x > 0.0)
    }
}
