//! Evaluates a terrain filter's slope, height, curvature and noise bands, for brush masks and auto-paint rules.

use glam::{DVec2, FloatExt, IVec2};

use crate::error::Result;
use crate::lava::SymmetricSampler;
use crate::math::hash::value_noise;
use crate::math::interpolate::smoothstep;
use crate::world::{Ground, PatchCoord, Patchy, Sheet, TerrainFilter, ValueRange, slope_degrees};

const SLOPE_FADE_DEGREES: f32 = 5.0;
/// A height mask fades over this many metres, plus the ground's rise over [`HEIGHT_FADE_RUN`] metres.
const HEIGHT_FADE: f32 = 0.5;
const HEIGHT_FADE_RUN: f32 = 4.0;
const CURVATURE_FADE: f32 = 0.12;
/// Curvature compares a sample with those this many metres away.
const CURVATURE_RADIUS: f64 = 4.0;

fn band_weight(ValueRange((low, high)): ValueRange, value: f32, fade: f32) -> f32 {
    smoothstep(low - fade, low + fade, value) * (1.0 - smoothstep(high - fade, high + fade, value))
}

/// A band that reaches an end of the scale does not fade there.
fn open_at_ends(ValueRange((low, high)): ValueRange, min: f32, max: f32) -> ValueRange {
    ValueRange((if low > min { low } else { min - 1000.0 }, if high < max { high } else { max + 1000.0 }))
}

fn patchy_noise(Patchy((size, coverage)): Patchy, position: DVec2, seed: u64, softness: f32) -> f32 {
    let mut point = position / f64::from(size);
    let mut noise = 0.0;
    for (octave, weight) in (1..).zip([0.45, 0.27, 0.17, 0.11]) {
        point = point.rotate(DVec2::new(0.8, 0.6));
        noise += weight * value_noise(point, seed.wrapping_add(octave));
        point *= 2.3;
    }
    // The sum clusters around 0.5; this spreads it about evenly.
    let rank = smoothstep(0.2, 0.8, noise);
    let fade = 0.2 * softness;
    let threshold = (-fade).lerp(1.0 + fade, coverage);
    1.0 - smoothstep(threshold - fade, threshold + fade, rank)
}

/// The terrain attributes that masks test, at each sample of a patch.
pub(crate) struct TerrainAttributes {
    positions: Vec<DVec2>,
    heights: Vec<f32>,
    gradients: Vec<f32>,
    slopes: Vec<f32>,
    curvatures: Vec<f32>,
}

impl TerrainAttributes {
    pub fn for_patch(patch: PatchCoord, ground: Ground) -> Result<Self> {
        Self::for_samples(ground.grid.clamped_samples(patch).collect(), patch, ground)
    }

    /// Computes the attributes of only some of a patch's samples.
    pub fn for_samples(samples: Vec<IVec2>, patch: PatchCoord, ground: Ground) -> Result<Self> {
        let grid = ground.grid;
        let radius = (CURVATURE_RADIUS / grid.step.metres()) as i32;
        let field = ground.heightfield(patch.samples(grid.step).expanded(radius))?;
        let outwards = if ground.sheet == Sheet::Ground { 1.0 } else { -1.0 };
        let curvature = |&sample: &IVec2| {
            let around: f32 = IVec2::AXES
                .iter()
                .map(|&axis| field.at(sample + axis * radius) + field.at(sample - axis * radius))
                .sum();
            let bend = outwards * (around - 4.0 * field.at(sample)) / CURVATURE_RADIUS as f32;
            bend / (1.0 + bend.abs())
        };
        let gradients: Vec<_> = samples.iter().map(|&sample| field.gradient(sample, 1)).collect();
        Ok(Self {
            positions: samples.iter().map(|&sample| grid.position(sample)).collect(),
            heights: samples.iter().map(|&sample| field.at(sample)).collect(),
            slopes: gradients.iter().copied().map(slope_degrees).collect(),
            gradients: gradients.iter().map(|gradient| gradient.length()).collect(),
            curvatures: samples.iter().map(curvature).collect(),
        })
    }

    /// Anchors the noise to these positions, in place of those on the map.
    pub fn with_noise_at(self, positions: Vec<DVec2>) -> Self {
        Self { positions, ..self }
    }

    /// Perturbs the heights and slopes slightly, so that no rule ends along a contour line.
    pub fn add_noise(&mut self, seed: u64) {
        for ((&position, height), slope) in self.positions.iter().zip(&mut self.heights).zip(&mut self.slopes)
        {
            let error = value_noise(position.rotate(DVec2::new(0.8, 0.6)) / 19.0, seed) - 0.5;
            *height += error * (1.0 + 0.4 * *slope);
            *slope *= 1.0 + 0.25 * error;
        }
    }

    /// Returns the filter's weight at each sample, from 0 to 1.
    pub fn mask_weights(&self, filter: TerrainFilter, seed: u64, symmetry: &SymmetricSampler) -> Vec<f32> {
        let mut weights = vec![1.0; self.positions.len()];
        let softness = filter.softness;
        let mut apply_band = |band: Option<ValueRange>, values: &[f32], fade: f32| {
            if let Some(band) = band {
                for (weight, &value) in weights.iter_mut().zip(values) {
                    *weight *= band_weight(band, value, fade * softness);
                }
            }
        };
        apply_band(filter.slope.map(|band| open_at_ends(band, 0.0, 90.0)), &self.slopes, SLOPE_FADE_DEGREES);
        apply_band(
            filter.curvature.map(|band| open_at_ends(band, -1.0, 1.0)),
            &self.curvatures,
            CURVATURE_FADE,
        );
        if let Some(band) = filter.height {
            for ((weight, &height), gradient) in weights.iter_mut().zip(&self.heights).zip(&self.gradients) {
                *weight *= band_weight(band, height, (HEIGHT_FADE + HEIGHT_FADE_RUN * gradient) * softness);
            }
        }
        if let Some(patchy) = filter.patchy {
            for (weight, &position) in
                weights.iter_mut().zip(&self.positions).filter(|(weight, _)| **weight > 0.0)
            {
                *weight *=
                    symmetry.sample(position, |position, _| patchy_noise(patchy, position, seed, softness));
            }
        }
        weights
    }
}
