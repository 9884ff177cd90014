//! Hydraulic erosion: drops of rain run downhill, take up ground where they speed up, and leave it where they slow.

use glam::{IVec2, Vec2, Vec4};

use crate::edit::lattice::Lattice;
use crate::hash;

/// Each drop takes up to this many steps of one node.
const STEPS: u32 = 36;
/// Rain falls in so many showers, each on a share of the nodes, so that no part of the land is worn first.
const SHOWERS: u64 = 6;
const SHOWERS_PER_DROP: u64 = 8;
const INERTIA: f32 = 0.25;
/// What a drop can carry down a slope of 1 at the end of its run. It gathers water as it goes, so streams cut
/// deeper than the slopes that feed them.
const CAPACITY: f32 = 0.9;
const CUTTING: f32 = 0.12;
const SETTLING: f32 = 0.18;
/// Steeper ground is bare rock, and wears no faster.
const STEEPEST: f32 = 0.9;

/// Heights are in nodes.
pub(super) fn rain(land: &mut Lattice, seed: u64) {
    let rect = land.rect;
    for shower in 0..SHOWERS {
        for node in rect.samples() {
            let random = hash::of_cell(node, seed);
            if (random >> 48) % SHOWERS_PER_DROP == shower {
                let within = Vec2::new(hash::fraction(random, 0), hash::fraction(random, 1));
                run(&mut land.values, rect.size(), (node - rect.min).as_vec2() + within);
            }
        }
    }
}

fn run(heights: &mut [f32], size: IVec2, mut at: Vec2) {
    let (width, end) = (size.x as usize, (size - 1).as_vec2());
    let (mut heading, mut load) = (Vec2::ZERO, 0.0);
    for step in 1..=STEPS {
        if at.cmplt(Vec2::ZERO).any() || at.cmpge(end).any() {
            return;
        }
        let cell = at.as_uvec2();
        let (first, Vec2 { x, y }) = (cell.y as usize * width + cell.x as usize, at - cell.as_vec2());
        let corners = [first, first + 1, first + width, first + width + 1];
        let [south_west, south_east, north_west, north_east] = corners.map(|corner| heights[corner]);
        let downhill = Vec2::new(
            (south_west - south_east) * (1.0 - y) + (north_west - north_east) * y,
            (south_west - north_west) * (1.0 - x) + (south_east - north_east) * x,
        );
        heading =
            (heading * INERTIA * (0.3 + downhill.length()) + downhill * (1.0 - INERTIA)).normalize_or_zero();
        if heading == Vec2::ZERO {
            return;
        }
        let fall = downhill.dot(heading).clamp(0.0, STEEPEST);
        let spare = CAPACITY * fall * step as f32 / STEPS as f32 - load;
        let taken = if spare > 0.0 { (spare * CUTTING).min(0.5 * fall) } else { spare * SETTLING };
        let shares = Vec4::new((1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y) * taken;
        corners.into_iter().zip(shares.to_array()).for_each(|(corner, share)| heights[corner] -= share);
        (load, at) = (load + taken, at + heading);
    }
}
