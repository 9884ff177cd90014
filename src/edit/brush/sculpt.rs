//! The brushes that move the ground from where it was towards a shape of their own.

use glam::{DVec2, FloatExt};
use noise::{NoiseFn, SuperSimplex};

use super::mask::smoothstep;
use super::stroke_buffer::{StrokeBuffer, ease_out_cubic};
use crate::edit::kernels::box_blur::BoxBlur;
use crate::edit::kernels::gullies;
use crate::edit::{Brush, Stroke};
use crate::error::Result;
use crate::world::{Ground, HeightPatch, PatchCoord};

/// The height of Noise's bumps after a second at full strength, as a share of their size.
const NOISE_AMPLITUDE: f32 = 0.25;
/// The share of a terrace's height range over which it climbs to the next.
const TERRACE_RISER: f32 = 0.3;
/// How many times its difference from a blur Sharpen adds to the ground.
const SHARPENING: f32 = 1.5;
const MAX_NOISE_OCTAVES: usize = 6;

/// The heights of a patch that has had this exposure.
pub(crate) fn sculpt(stroke: &Stroke, before: &[f32], exposure: &StrokeBuffer) -> HeightPatch {
    let Stroke { radius, strength, .. } = *stroke;
    match stroke.brush {
        Brush::Raise => exposure.raise(before, strength, move |dose| dose * radius),
        Brush::Lower => exposure.raise(before, strength, move |dose| -dose * radius),
        Brush::Noise => exposure.raise(before, strength, |dose| dose),
        Brush::Stamp(metres) => exposure.raise(before, metres, |dose| dose),
        Brush::Ramp => exposure.raise(before, 1.0, |dose| dose),
        Brush::Flatten(target) => {
            exposure.move_heights(before, strength, ease_out_cubic, move |height, share| {
                height + share * (target - height)
            })
        }
        _ => exposure.raise(before, strength, ease_out_cubic),
    }
}

/// Metres for each sample of the patch; none for a brush without a pattern.
pub(super) fn height_pattern(stroke: &Stroke, patch: PatchCoord, ground: Ground) -> Result<Option<Vec<f32>>> {
    let (size, seed) = (stroke.feature_size(), stroke.seed());
    let change = |towards: &dyn Fn(usize, f32) -> f32| {
        Ok(Some(
            ground
                .heights(patch)?
                .iter()
                .enumerate()
                .map(|(i, &height)| towards(i, height) - height)
                .collect(),
        ))
    };
    match stroke.brush {
        Brush::Gullies => {
            gullies::gully_offsets(patch, ground, size, seed, &stroke.symmetry_sampler()).map(Some)
        }
        Brush::Noise => {
            let (noise, grid) = (SuperSimplex::new(seed as u32), ground.grid);
            let kaleidoscope = stroke.symmetry_sampler();
            let bumps = |sample| {
                kaleidoscope.sample(grid.position(sample), |place, _| {
                    simplex_fbm(&noise, place, size.into(), 3.0 * grid.step.metres())
                })
            };
            Ok(Some(
                grid.clamped_samples(patch).map(|sample| bumps(sample) * size * NOISE_AMPLITUDE).collect(),
            ))
        }
        Brush::Terrace(metres) => change(&|_, height| {
            let steps = height / metres;
            (steps.floor()
                + smoothstep(0.5 - TERRACE_RISER / 2.0, 0.5 + TERRACE_RISER / 2.0, steps - steps.floor()))
                * metres
        }),
        Brush::Sharpen | Brush::Smooth => {
            let (grid, gain) = (ground.grid, if stroke.brush == Brush::Smooth { 1.0 } else { -SHARPENING });
            let reach = (size / 3.0 / grid.step.metres() as f32).max(1.0) as i32;
            let blurred =
                BoxBlur::compute(patch.samples(grid.step), reach, grid, |patch| ground.heights(patch))?
                    .patch_values(patch);
            change(&|i, height| height + gain * (blurred[i] - height))
        }
        Brush::Ramp => {
            let (from, to, grid) = (stroke.path[0], stroke.path[1], ground.grid);
            let (start, end) = (ground.height(from)?, ground.height(to)?);
            let along = |sample| {
                ((grid.position(sample) - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)
            };
            let levels: Vec<f32> =
                grid.clamped_samples(patch).map(|sample| start.lerp(end, along(sample)) as f32).collect();
            change(&|i, _| levels[i])
        }
        _ => Ok(None),
    }
}

/// Octaves of noise, from about −1 to 1, with features from `largest` metres down to `smallest`.
pub(crate) fn simplex_fbm(noise: &SuperSimplex, place: DVec2, largest: f64, smallest: f64) -> f32 {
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
