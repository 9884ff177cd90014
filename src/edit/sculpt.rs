//! The brushes that move the ground from where it was towards a shape of their own.

use glam::DVec2;
use noise::{NoiseFn, SuperSimplex};

use super::brushwork::{Exposure, saturating};
use super::{Brush, Stroke, gullies};
use crate::error::Result;
use crate::world::{Ground, HeightPatch, PatchCoord, round_height};

/// The height of Noise's bumps after a second at full strength, as a share of their size.
const NOISE_RELIEF: f32 = 0.25;
const MAX_NOISE_OCTAVES: usize = 6;

/// The heights of a patch that has had this exposure.
pub(super) fn sculpt(stroke: &Stroke, before: &[f32], exposure: &Exposure) -> HeightPatch {
    let Stroke { radius, strength, .. } = *stroke;
    let rise = match stroke.brush {
        Brush::Raise => exposure.effect(strength, |dose| dose * radius),
        Brush::Lower => exposure.effect(strength, |dose| -dose * radius),
        Brush::Noise => exposure.effect(strength, |dose| dose),
        _ => exposure.effect(strength, saturating),
    };
    let samples = before.iter().zip(&rise);
    match (&stroke.brush, &exposure.pattern) {
        (Brush::Flatten(target), _) => {
            samples.map(|(height, share)| round_height(height + share * (target - height))).collect()
        }
        (_, Some(pattern)) => samples
            .zip(pattern)
            .map(|((height, share), metres)| round_height(height + share * metres))
            .collect(),
        (_, None) => samples.map(|(height, rise)| round_height(height + rise)).collect(),
    }
}

/// Metres for each sample of the patch; none for a brush without a pattern.
pub(super) fn pattern(stroke: &Stroke, patch: PatchCoord, ground: Ground) -> Result<Option<Vec<f32>>> {
    let (size, seed) = (stroke.feature_size(), stroke.seed.unwrap_or(0));
    match stroke.brush {
        Brush::Gullies => gullies::cut(patch, ground, size, seed, &stroke.kaleidoscope()).map(Some),
        Brush::Noise => {
            let (noise, grid) = (SuperSimplex::new(seed as u32), ground.grid);
            let kaleidoscope = stroke.kaleidoscope();
            let bumps = |sample| {
                kaleidoscope.read(grid.position(sample), |place, _| {
                    fractal(&noise, place, size.into(), 3.0 * grid.step.metres())
                })
            };
            Ok(Some(grid.samples_of(patch).map(|sample| bumps(sample) * size * NOISE_RELIEF).collect()))
        }
        _ => Ok(None),
    }
}

/// Octaves of noise, from about −1 to 1, with features from `largest` metres down to `smallest`.
pub(super) fn fractal(noise: &SuperSimplex, place: DVec2, largest: f64, smallest: f64) -> f32 {
    let (mut at, mut size, mut weight, mut sum) = (place / largest, largest, 0.7, 0.0);
    for _ in 0..MAX_NOISE_OCTAVES {
        sum += weight * noise.get(at.to_array());
        // Turning and shifting each octave keeps their lattices from lining up.
        at = at.rotate(DVec2::new(1.68, 1.26)) + 17.3;
        (size, weight) = (size / 2.1, weight * 0.42);
        if size < smallest {
            break;
        }
    }
    sum as f32
}
