//! One pour at one moment, as a grid of square metres.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2, Vec4, Vec4Swizzles};

use crate::lava::{Area, BLOCK_SIDE, FlowBlock, FlowField, Pour, cells_of_block};
use crate::world::Ground;

/// The pattern on molten lava never moves more slowly, in m/s.
const MIN_SPEED: f32 = 0.4;
/// A box blur over twice this many cells and one more, done twice, smooths the velocities. Crust tears where the
/// current changes, so without it a plate would be torn to shreds.
const BLUR_RADIUS: usize = 3;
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

/// Blurs the lines of cells that start at `firsts`, and go on by `stride` for `count` cells.
fn box_blur(cells: &mut [Vec2], firsts: impl Iterator<Item = usize>, stride: usize, count: usize) {
    let mut sums = vec![Vec2::ZERO; count + 1];
    for first in firsts {
        for step in 0..count {
            sums[step + 1] = sums[step] + cells[first + step * stride];
        }
        for step in 0..count {
            let (from, to) = (step.saturating_sub(BLUR_RADIUS), (step + BLUR_RADIUS + 1).min(count));
            cells[first + step * stride] = (sums[to] - sums[from]) / (to - from) as f32;
        }
    }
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
        let mut grid = Self { corner, size, layers: [Vec4::ZERO; 3].map(blank), blocks };
        for (at, block) in wet {
            grid.fill_block(at, block, pour, field, tick);
        }
        let to_lava = grid.add_distances(pour.cools.is_some());
        grid.extend_past_edge(&to_lava, ground);
        grid.smooth_velocities(pour, seconds);
        Some(grid)
    }

    fn index_of(&self, cell: IVec2) -> usize {
        ((cell.y - self.corner.y) * self.size.x + cell.x - self.corner.x) as usize
    }

    fn fill_block(&mut self, at: IVec2, block: &FlowBlock, pour: &Pour, field: &FlowField, tick: f32) {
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
            let velocity =
                cell.velocity().clamp_length_max((speed * (1.0 - settled(cell.stops))).max(MIN_SPEED));
            let target = self.index_of(position);
            self.layers[0][target] = Vec4::new(cover, cover * Pour::molten(cooled), 0.0, 0.0);
            self.layers[1][target] =
                velocity.extend(cooled).extend((0.3 + speed) * (1.0 - settled(cell.filled)));
            self.layers[2][target] = Vec4::X * field.depth(block, index, tick);
        }
    }

    fn cell_at(&self, index: usize) -> IVec2 {
        self.corner + IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    /// Returns each cell's offset to the nearest lava.
    fn add_distances(&mut self, cools: bool) -> Vec<IVec2> {
        let shares = &mut self.layers[0];
        let (covered, to_lava) = signed_distances(self.size, |index| shares[index].x > 0.5);
        let molten = cools.then(|| signed_distances(self.size, |index| shares[index].y > 0.5).0);
        for (index, share) in shares.iter_mut().enumerate() {
            share.z = covered[index];
            share.w = molten.as_ref().unwrap_or(&covered)[index];
        }
        to_lava
    }

    /// Gives dry cells the motion of the nearest lava, and gives a bank its surface, as a negative depth. So filtering
    /// neither dilutes the lava at its edge nor drags it up the bank.
    fn extend_past_edge(&mut self, to_lava: &[IVec2], ground: Ground) {
        let height_of = |cell: IVec2| {
            let column =
                ground.column(cell.as_dvec2()).ok().filter(|_| ground.grid.contains(cell.as_dvec2()));
            column.filter(|column| column.is_solid()).map(|column| column.top as f32)
        };
        for (index, &offset) in to_lava.iter().enumerate().filter(|&(_, &offset)| offset != FAR) {
            let cell = self.cell_at(index);
            let nearest = self.index_of(cell + offset);
            self.layers[1][index] = self.layers[1][nearest];
            if let Some(height) = (offset.length_squared() < 9).then(|| height_of(cell)).flatten() {
                self.layers[2][index].y = 1.0;
                if offset != IVec2::ZERO && self.layers[2][index].x == 0.0 {
                    let surface = height_of(cell + offset).unwrap_or(height) + self.layers[2][nearest].x;
                    self.layers[2][index].x = (surface - height).min(0.0);
                }
            }
        }
    }

    /// Lava that has all but stopped moves away from the vent, and an open vent wells up.
    fn smooth_velocities(&mut self, pour: &Pour, seconds: f64) {
        let [width, height] = self.size.to_array().map(|cells| cells as usize);
        let mut velocities = Vec::from_iter(self.layers[1].iter().map(|motion| motion.xy()));
        for _ in 0..2 {
            box_blur(&mut velocities, (0..height).map(|row| row * width), 1, width);
            box_blur(&mut velocities, 0..width, width, height);
        }
        let (radius, eruption) = (pour.vent.radius() as f32, pour.eruption(seconds) as f32);
        for (index, velocity) in velocities.into_iter().enumerate() {
            let from_vent = (self.cell_at(index).as_dvec2() - pour.vent.at).as_vec2();
            let welling = 2.5 * eruption * (1.0 - from_vent.length() / (3.0 * radius)).max(0.0);
            let heading = (velocity + from_vent.normalize_or_zero() * 0.06).normalize_or(Vec2::X);
            let velocity = heading * velocity.length().max(MIN_SPEED).max(welling);
            self.layers[1][index] = self.layers[1][index].with_x(velocity.x).with_y(velocity.y);
        }
    }

    /// Whether lava lies in the block with this south-west cell, or on its border.
    pub fn has_surface(&self, block: IVec2) -> bool {
        let row = |y| &self.layers[0][self.index_of(block + IVec2::Y * y)..][..=BLOCK_SIDE as usize];
        (0..=BLOCK_SIDE).flat_map(row).any(|cell| cell.x > 0.0)
    }
}
