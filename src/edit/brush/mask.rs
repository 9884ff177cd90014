//! Masks that restrict a stroke or an auto-paint rule by slope, height, curvature, noise or material. Each fades out,
//! so that none leaves a jagged edge.

use glam::{DVec2, FloatExt, IVec2};

use crate::edit::Stroke;
use crate::error::Result;
use crate::lava::SymmetricSampler;
use crate::math::hash::value_noise;
use crate::world::{
    Ground, HeightField, MaterialKey, Materials, PatchCoord, Patchy, Sheet, TerrainFilter, ValueRange,
    slope_degrees,
};

const SLOPE_FADE_DEGREES: f32 = 5.0;
/// A height mask fades over this many metres, plus the ground's rise over [`HEIGHT_FADE_RUN`] metres.
const HEIGHT_FADE: f32 = 0.5;
const HEIGHT_FADE_RUN: f32 = 4.0;
const CURVATURE_FADE: f32 = 0.12;
/// Curvature compares a sample with those this many metres away.
const CURVATURE_RADIUS: f64 = 4.0;

/// A feathered mask's blur radius, and the minimum and maximum width of its fade, in metres.
const DESPECKLE_METRES: f32 = 2.0;
const FEATHER: (f32, f32) = (4.0, 28.0);

/// Unlike glam's, it may run downhill.
pub(crate) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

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
pub(super) struct TerrainAttributes {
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
    fn for_samples(samples: Vec<IVec2>, patch: PatchCoord, ground: Ground) -> Result<Self> {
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

/// A separable box blur that extends `radius` samples in each direction.
fn box_blur_field(field: &HeightField, radius: i32) -> Vec<f32> {
    let along = |axis: IVec2, values: &[f32]| {
        let value_at = |sample: IVec2| values[field.rect.index_of(field.rect.closest_sample(sample))];
        let mean = |sample| {
            (-radius..=radius).map(|offset| value_at(sample + axis * offset)).sum::<f32>()
                / (2 * radius + 1) as f32
        };
        Vec::from_iter(field.rect.samples().map(mean))
    };
    along(IVec2::Y, &along(IVec2::X, &field.heights))
}

/// A stroke's mask, with its material names resolved.
pub(crate) struct BrushMask {
    filter: TerrainFilter,
    /// Each material, with `true` if the stroke acts only on it and `false` if the stroke avoids it.
    materials: Vec<(MaterialKey, bool)>,
    seed: u64,
    symmetry: SymmetricSampler,
}

impl BrushMask {
    /// Returns `None` if the stroke has no mask.
    pub fn from_stroke(stroke: &Stroke, material_list: &Materials) -> Result<Option<Self>> {
        let named = [(&stroke.on, true), (&stroke.not_on, false)].into_iter();
        let keys = named.filter_map(|(name, is_required)| {
            Some(material_list.named(name.as_ref()?).map(|found| (found.key, is_required)))
        });
        let filter = stroke.limits();
        let materials = keys.collect::<Result<Vec<_>>>()?;
        if filter.is_unrestricted() && materials.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self { filter, materials, seed: stroke.seed(), symmetry: stroke.symmetry_sampler() }))
    }

    /// Whether the mask may flip from one sample to the next on rough ground.
    pub(super) fn is_high_frequency(&self) -> bool {
        self.filter.slope.is_some() || self.filter.curvature.is_some() || !self.materials.is_empty()
    }

    /// Like [`Self::weights`], for a brush that moves the ground by many metres. The mask may flip from one sample to
    /// the next, and each flip would leave a spike, so specks are blurred away and the rest fades in over `width`
    /// metres.
    pub(super) fn feathered_weights(
        &self,
        patch: PatchCoord,
        width: f32,
        ground: Ground,
    ) -> Result<Vec<f32>> {
        let grid = ground.grid;
        let step = grid.step.metres() as f32;
        let blur_radius = (DESPECKLE_METRES / step) as i32;
        let width = width.clamp(FEATHER.0, FEATHER.1) / step;
        let rect = patch.samples(grid.step).expanded(width as i32 + 2 * blur_radius);
        let mut field = HeightField::gather(grid, rect, |other| self.weights(other, 1, ground))?;
        // Keep only samples that are mostly inside the mask, so that the blur does not spread the brush.
        field.heights = box_blur_field(&field, blur_radius)
            .into_iter()
            .map(|weight| smoothstep(0.5, 1.0, weight).min(weight))
            .collect();
        let samples = Vec::from_iter(field.rect.samples());
        // Forward and backward chamfer sweeps limit the mask's slope to `1 / width`.
        for (direction, order) in
            [(-1, Vec::from_iter(samples.iter())), (1, Vec::from_iter(samples.iter().rev()))]
        {
            for &sample in order {
                let candidates = [(1, 0), (-1, 1), (0, 1), (1, 1)]
                    .map(IVec2::from)
                    .map(|offset| field.at(sample + offset * direction) + offset.as_vec2().length() / width);
                field.heights[field.rect.index_of(sample)] =
                    candidates.into_iter().fold(field.at(sample), f32::min);
            }
        }
        field.heights = box_blur_field(&field, blur_radius);
        Ok(grid.clamped_samples(patch).map(|sample| smoothstep(0.0, 1.0, field.at(sample))).collect())
    }

    /// Returns the mask's weight, from 0 to 1, at every `stride`th sample of a patch along each axis.
    pub fn weights(&self, patch: PatchCoord, stride: i32, ground: Ground) -> Result<Vec<f32>> {
        let owned = patch.samples(ground.grid.step);
        let map = ground.grid.samples();
        let samples: Vec<IVec2> = owned
            .samples()
            .filter(|sample| sample % stride == IVec2::ZERO)
            .map(|sample| map.closest_sample(sample))
            .collect();
        let mut weights = TerrainAttributes::for_samples(samples.clone(), patch, ground)?.mask_weights(
            self.filter,
            self.seed,
            &self.symmetry,
        );
        for &(material, is_required) in &self.materials {
            let splat = ground.splat(patch)?;
            for (weight, &sample) in weights.iter_mut().zip(&samples) {
                let splat_weight = splat
                    .weights_at(owned.index_of(sample))
                    .find(|entry| entry.0 == material)
                    .map_or(0, |entry| entry.1);
                let fade = (0.3 * self.filter.softness).min(0.5);
                let presence = smoothstep(0.5 - fade, 0.5 + fade, f32::from(splat_weight) / 255.0);
                *weight *= if is_required { presence } else { 1.0 - presence };
            }
        }
        Ok(weights)
    }
}
