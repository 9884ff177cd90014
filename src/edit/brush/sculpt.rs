//! The sculpting brushes, which move the heights from before the stroke towards a target shape.

use glam::FloatExt;
use noise::SuperSimplex;

use super::stroke_buffer::{StrokeBuffer, ease_out_cubic};
use crate::edit::kernels::box_blur::BoxBlur;
use crate::edit::kernels::fractal_noise::simplex_fbm;
use crate::edit::kernels::gullies;
use crate::edit::{Brush, Stroke};
use crate::error::Result;
use crate::math::interpolate::smoothstep;
use crate::world::{Ground, HeightPatch, PatchCoord};

/// The height of the Noise brush's bumps after a second at full strength, as a fraction of their size.
const NOISE_AMPLITUDE: f32 = 0.25;
/// The fraction of a terrace's height range over which it climbs to the next.
const TERRACE_RISER: f32 = 0.3;
/// The gain of Sharpen's unsharp mask: it adds this multiple of the ground's difference from its blur.
const SHARPENING: f32 = 1.5;

/// Returns a patch's heights after the brush time in `buffer`.
pub(crate) fn sculpt(stroke: &Stroke, before: &[f32], buffer: &StrokeBuffer) -> HeightPatch {
    let Stroke { radius, strength, .. } = *stroke;
    match stroke.brush {
        Brush::Raise => buffer.raise(before, strength, move |dose| dose * radius),
        Brush::Lower => buffer.raise(before, strength, move |dose| -dose * radius),
        Brush::Noise => buffer.raise(before, strength, |dose| dose),
        Brush::Stamp(metres) => buffer.raise(before, metres, |dose| dose),
        Brush::Ramp => buffer.raise(before, 1.0, |dose| dose),
        Brush::Flatten(target) => {
            buffer.move_heights(before, strength, ease_out_cubic, move |height, influence| {
                height + influence * (target - height)
            })
        }
        // These approach their pattern.
        Brush::Smooth
        | Brush::Gullies
        | Brush::Terrace(_)
        | Brush::Sharpen
        | Brush::Erode
        | Brush::Thermal(_) => buffer.raise(before, strength, ease_out_cubic),
        Brush::Paint(_) | Brush::AutoPaint | Brush::Replace(..) | Brush::Erase(_) => before.into(),
        Brush::CutHole | Brush::FillHole | Brush::Tint(_) | Brush::EraseTint | Brush::EraseLayer => {
            before.into()
        }
    }
}

/// Returns the brush's full height offset at each sample of a patch, in metres, or `None` if it has no pattern.
pub(super) fn height_pattern(stroke: &Stroke, patch: PatchCoord, ground: Ground) -> Result<Option<Vec<f32>>> {
    let size = stroke.feature_size();
    let seed = stroke.seed();
    let offsets_to = |target: &dyn Fn(usize, f32) -> f32| {
        Ok(Some(
            ground
                .heights(patch)?
                .iter()
                .enumerate()
                .map(|(i, &height)| target(i, height) - height)
                .collect(),
        ))
    };
    match stroke.brush {
        Brush::Gullies => {
            gullies::gully_offsets(patch, ground, size, seed, &stroke.symmetry_sampler()).map(Some)
        }
        Brush::Noise => {
            let noise = SuperSimplex::new(seed as u32);
            let grid = ground.grid;
            let symmetry = stroke.symmetry_sampler();
            let bumps = |sample| {
                symmetry.sample(grid.position(sample), |position, _| {
                    simplex_fbm(&noise, position, size.into(), 3.0 * grid.step.metres())
                })
            };
            Ok(Some(
                grid.clamped_samples(patch).map(|sample| bumps(sample) * size * NOISE_AMPLITUDE).collect(),
            ))
        }
        Brush::Terrace(metres) => offsets_to(&|_, height| {
            let steps = height / metres;
            (steps.floor()
                + smoothstep(0.5 - TERRACE_RISER / 2.0, 0.5 + TERRACE_RISER / 2.0, steps - steps.floor()))
                * metres
        }),
        Brush::Sharpen | Brush::Smooth => {
            let grid = ground.grid;
            let gain = if stroke.brush == Brush::Smooth { 1.0 } else { -SHARPENING };
            let radius = (size / 3.0 / grid.step.metres() as f32).max(1.0) as i32;
            let blurred =
                BoxBlur::compute(patch.samples(grid.step), radius, grid, |patch| ground.heights(patch))?
                    .patch_values(patch);
            offsets_to(&|i, height| height + gain * (blurred[i] - height))
        }
        Brush::Ramp => {
            let from = stroke.path[0];
            let to = stroke.path[1];
            let grid = ground.grid;
            let (start, end) = (ground.height(from)?, ground.height(to)?);
            let along = |sample| {
                ((grid.position(sample) - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)
            };
            let levels: Vec<f32> =
                grid.clamped_samples(patch).map(|sample| start.lerp(end, along(sample)) as f32).collect();
            offsets_to(&|i, _| levels[i])
        }
        Brush::Raise | Brush::Lower | Brush::Flatten(_) | Brush::Stamp(_) => Ok(None),
        // Erosion's pattern comes from its simulation.
        Brush::Erode | Brush::Thermal(_) => Ok(None),
        Brush::Paint(_) | Brush::AutoPaint | Brush::Replace(..) | Brush::Erase(_) => Ok(None),
        Brush::CutHole | Brush::FillHole | Brush::Tint(_) | Brush::EraseTint | Brush::EraseLayer => Ok(None),
    }
}
