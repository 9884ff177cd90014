//! Rough patterns for rock, the same on every platform. Each has features about one unit across.

use glam::{DVec2, IVec2, Vec2};

use crate::math::hash::{self, value_noise};

/// Turning each octave keeps their lattices from lining up.
const NEXT_OCTAVE: DVec2 = DVec2::new(1.68, 1.26);

fn fbm_with(mut at: DVec2, seed: u64, count: u64, shape: impl Fn(f32) -> f32) -> f32 {
    let (mut sum, mut total, mut weight) = (0.0, 0.0, 1.0);
    for octave in 0..count {
        at = at.rotate(if octave == 0 { NEXT_OCTAVE / 2.1 } else { NEXT_OCTAVE }) + 3.7;
        sum += weight * shape(value_noise(at, seed.wrapping_add(octave)));
        (total, weight) = (total + weight, weight / 2.0);
    }
    sum / total
}

/// From −1 to 1.
pub(crate) fn signed_fbm(at: DVec2, seed: u64, count: u64) -> f32 {
    fbm_with(at, seed, count, |noise| 2.0 * noise - 1.0)
}

/// From 0 to 1 on its sharp crests.
pub(crate) fn ridged_fbm(at: DVec2, seed: u64, count: u64) -> f32 {
    fbm_with(at, seed, count, |noise| (1.0 - (2.0 * noise - 1.0).abs()).powi(2))
}

/// The distance to the nearest of some scattered points (Worley).
pub(crate) fn worley_noise(at: DVec2, seed: u64) -> f32 {
    let (cell, within) = (at.floor().as_ivec2(), (at - at.floor()).as_vec2());
    let squared = |offset: IVec2| {
        let random = hash::of_cell(cell + offset, seed);
        (offset.as_vec2() + Vec2::new(hash::unit_float(random, 0), hash::unit_float(random, 1)))
            .distance_squared(within)
    };
    (-1..=1)
        .flat_map(|y| (-1..=1).map(move |x| IVec2::new(x, y)))
        .map(squared)
        .fold(f32::MAX, f32::min)
        .sqrt()
}
