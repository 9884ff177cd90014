//! Branching gullies as noise whose stripes run downhill, after Johansen's erosion filter.
//! Each octave follows the slope that the larger ones left, which makes the branches.

use glam::{DVec2, IVec2, Vec2, Vec3A};

use crate::error::Result;
use crate::lava::SymmetricSampler;
use crate::math::hash;
use crate::math::interpolate::smoothstep;
use crate::world::{Ground, PatchCoord};

const MAX_OCTAVES: u64 = 5;
/// Half a gully's depth, as a fraction of the distance between gullies.
const AMPLITUDE: f32 = 0.11;
/// The gradient at which gullies reach their full depth.
const FULL_GRADIENT: f32 = 0.6;

/// Returns the height offset of each sample of a patch, for gullies `size` metres apart.
pub(crate) fn gully_offsets(
    patch: PatchCoord,
    ground: Ground,
    size: f32,
    seed: u64,
    symmetry: &SymmetricSampler,
) -> Result<Vec<f32>> {
    let grid = ground.grid;
    let step = grid.step.metres() as f32;
    let radius = (size / step / 4.0).clamp(1.0, 24.0) as i32;
    let field = ground.heightfield(patch.samples(grid.step).expanded(2 * radius))?;
    let broad_gradient = |sample: IVec2| {
        let corners = [IVec2::ONE, IVec2::NEG_ONE, IVec2::new(1, -1), IVec2::new(-1, 1)];
        corners.iter().map(|corner| field.gradient(sample + corner * (radius / 2), radius)).sum::<Vec2>()
            / 4.0
    };
    let offset = |sample| {
        let gradient = broad_gradient(sample).as_dvec2();
        symmetry.sample(grid.position(sample), |position, copy| {
            gully_noise(position, copy.transform_vector(gradient).as_vec2(), size, 4.0 * step, seed)
        })
    };
    Ok(grid.clamped_samples(patch).map(offset).collect())
}

/// Returns the height offset at `position`, for gullies from `size` metres apart down to `min_size`.
pub(crate) fn gully_noise(
    position: DVec2,
    mut gradient: Vec2,
    mut size: f32,
    min_size: f32,
    seed: u64,
) -> f32 {
    let mut strength = smoothstep(0.02, FULL_GRADIENT, gradient.length());
    let mut change = 0.0;
    for octave in 0..MAX_OCTAVES {
        if strength <= 0.0 {
            break;
        }
        let across = gradient.perp().normalize_or_zero();
        let wave = stripe_noise(position / f64::from(size), across, seed.wrapping_add(octave));
        let coherence = smoothstep(0.0, 0.5, wave.length());
        let (cos, sin) = wave.normalize_or_zero().into();
        // Nearly a triangle wave: sharp crests and sharp beds.
        let profile = (0.505 + 0.5 * cos).sqrt() - (0.505 - 0.5 * cos).sqrt();
        change += strength * coherence * AMPLITUDE * size * profile;
        gradient -= across * (strength * coherence * AMPLITUDE * 5.0 * (2.0 * sin).clamp(-1.0, 1.0));
        // Smaller gullies avoid the crests and beds of larger ones, which keeps those unbroken.
        strength *= 0.9 * (1.0 - coherence * 0.6 * (1.0 - smoothstep(0.0, 0.6, sin.abs())));
        size /= 2.0;
        if size < min_size {
            break;
        }
    }
    change
}

/// Returns the cosine and sine of stripes one unit apart, blended between cells that each have a random phase.
fn stripe_noise(position: DVec2, across: Vec2, seed: u64) -> Vec2 {
    const KERNEL_RADIUS: f32 = 1.25;
    let floor = position.floor();
    let cell = floor.as_ivec2();
    let fraction = (position - floor).as_vec2();
    let mut sum = Vec2::ZERO;
    let mut total = 0.0;
    // Three cells of a row at once.
    for y in -1..=1 {
        let randoms = [-1, 0, 1].map(|x| hash::of_cell(cell + IVec2::new(x, y), seed));
        let shift = |which| 0.5 * Vec3A::from(randoms.map(|random| hash::unit_float(random, which)));
        let east = fraction.x - (Vec3A::new(-0.75, 0.25, 1.25) + shift(0));
        let north = fraction.y - (y as f32 + 0.25 + shift(1));
        let falloff =
            (1.0 - (east * east + north * north) / (KERNEL_RADIUS * KERNEL_RADIUS)).max(Vec3A::ZERO);
        let weights = falloff * falloff * falloff;
        let turns = east * across.x + north * across.y;
        let (cosines, sines) = (weights * sine_of_turns(turns + 0.25), weights * sine_of_turns(turns));
        for lane in 0..3 {
            sum += Vec2::new(cosines[lane], sines[lane]);
            total += weights[lane];
        }
    }
    sum / total
}

/// Approximates `sin(2π · turns)` with two parabolas: within 0.1%, fast, and identical on every platform.
fn sine_of_turns(turns: Vec3A) -> Vec3A {
    let phase = 2.0 * (turns + 8.5).fract() - 1.0;
    let rough = 4.0 * phase * (1.0 - phase.abs());
    rough * (0.775 + 0.225 * rough.abs())
}
