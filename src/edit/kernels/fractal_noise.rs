//! Fractional Brownian motion (fBm) and Worley noise, identical on every platform. Features are about one unit across.

use glam::{DVec2, IVec2, Vec2};
use noise::{NoiseFn, SuperSimplex};

use crate::math::hash::{self, value_noise};

/// The rotation and scale between octaves. Rotating keeps their grids from lining up.
const NEXT_OCTAVE: DVec2 = DVec2::new(1.68, 1.26);
const MAX_NOISE_OCTAVES: usize = 6;

fn fbm_with(mut position: DVec2, seed: u64, octaves: u64, shape: impl Fn(f32) -> f32) -> f32 {
    let mut sum = 0.0;
    let mut total = 0.0;
    let mut weight: f32 = 1.0;
    for octave in 0..octaves {
        position = position.rotate(if octave == 0 { NEXT_OCTAVE / 2.1 } else { NEXT_OCTAVE }) + 3.7;
        sum += weight * shape(value_noise(position, seed.wrapping_add(octave)));
        total += weight;
        weight /= 2.0;
    }
    sum / total
}

/// Value-noise fBm, from −1 to 1.
pub(crate) fn signed_fbm(position: DVec2, seed: u64, octaves: u64) -> f32 {
    fbm_with(position, seed, octaves, |noise| 2.0 * noise - 1.0)
}

/// Ridged fBm, from 0 in its troughs to 1 on its sharp crests.
pub(crate) fn ridged_fbm(position: DVec2, seed: u64, octaves: u64) -> f32 {
    fbm_with(position, seed, octaves, |noise| (1.0 - (2.0 * noise - 1.0).abs()).powi(2))
}

/// The distance to the nearest feature point (F1), with one point in each cell.
pub(crate) fn worley_noise(position: DVec2, seed: u64) -> f32 {
    let cell = position.floor().as_ivec2();
    let fraction = (position - position.floor()).as_vec2();
    let distance_squared = |offset: IVec2| {
        let random = hash::of_cell(cell + offset, seed);
        (offset.as_vec2() + Vec2::new(hash::unit_float(random, 0), hash::unit_float(random, 1)))
            .distance_squared(fraction)
    };
    (-1..=1)
        .flat_map(|y| (-1..=1).map(move |x| IVec2::new(x, y)))
        .map(distance_squared)
        .fold(f32::MAX, f32::min)
        .sqrt()
}

/// Simplex fBm, from about −1 to 1, with features from `max_size` metres down to `min_size`.
pub(crate) fn simplex_fbm(noise: &SuperSimplex, position: DVec2, max_size: f64, min_size: f64) -> f32 {
    let mut point = position / max_size;
    let mut size = max_size;
    let mut weight: f64 = 0.7;
    let mut sum = 0.0;
    for _ in 0..MAX_NOISE_OCTAVES {
        sum += weight * noise.get(point.to_array());
        // Rotating and shifting each octave keeps their grids from lining up.
        point = point.rotate(DVec2::new(1.68, 1.26)) + 17.3;
        size /= 2.1;
        weight *= 0.42;
        if size < min_size {
            break;
        }
    }
    sum as f32
}
