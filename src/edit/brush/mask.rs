//! Limits on where a stroke or a rule acts. Each fades, so that none leaves a jagged edge.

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
/// A height limit fades over this much rise, plus that of the ground over [`HEIGHT_FADE_RUN`].
const HEIGHT_FADE: f32 = 0.5;
const HEIGHT_FADE_RUN: f32 = 4.0;
const CURVATURE_FADE: f32 = 0.12;
/// Curvature compares a sample with those this many metres away.
const CURVATURE_RADIUS: f64 = 4.0;

/// In metres: how far a feathered mask is blurred each way, and the narrowest and widest of its fades.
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
fn open_at_ends(ValueRange((low, high)): ValueRange, least: f32, most: f32) -> ValueRange {
    ValueRange((
        if low > least { low } else { least - 1000.0 },
        if high < most { high } else { most + 1000.0 },
    ))
}

fn patchy_noise(Patchy((size, cover)): Patchy, place: DVec2, seed: u64, softness: f32) -> f32 {
    let (mut at, mut noise) = (place / f64::from(size), 0.0);
    for (octave, weight) in (1..).zip([0.45, 0.27, 0.17, 0.11]) {
        at = at.rotate(DVec2::new(0.8, 0.6));
        noise += weight * value_noise(at, seed.wrapping_add(octave));
        at *= 2.3;
    }
    // The sum clusters round a half; this spreads it about evenly.
    let (rank, fade) = (smoothstep(0.2, 0.8, noise), 0.2 * softness);
    let threshold = (-fade).lerp(1.0 + fade, cover);
    1.0 - smoothstep(threshold - fade, threshold + fade, rank)
}

/// What limits ask of the land, at each sample of a patch.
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

    /// At some of a patch's samples.
    fn for_samples(samples: Vec<IVec2>, patch: PatchCoord, ground: Ground) -> Result<Self> {
        let grid = ground.grid;
        let reach = (CURVATURE_RADIUS / grid.step.metres()) as i32;
        let field = ground.heightfield(patch.samples(grid.step).expanded(reach))?;
        let outwards = if ground.sheet == Sheet::Ground { 1.0 } else { -1.0 };
        let curvature = |&sample: &IVec2| {
            let around: f32 = IVec2::AXES
                .iter()
                .map(|&axis| field.at(sample + axis * reach) + field.at(sample - axis * reach))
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

    /// Misjudges heights and slopes a little, so that no rule ends along a contour.
    pub fn add_noise(&mut self, seed: u64) {
        for ((&place, height), slope) in self.positions.iter().zip(&mut self.heights).zip(&mut self.slopes) {
            let error = value_noise(place.rotate(DVec2::new(0.8, 0.6)) / 19.0, seed) - 0.5;
            *height += error * (1.0 + 0.4 * *slope);
            *slope *= 1.0 + 0.25 * error;
        }
    }

    /// For each sample, how far the limits let something act, from 0 to 1.
    pub fn mask_weights(
        &self,
        limits: TerrainFilter,
        seed: u64,
        kaleidoscope: &SymmetricSampler,
    ) -> Vec<f32> {
        let (mut shares, softness) = (vec![1.0; self.positions.len()], limits.softness);
        let mut keep_to = |band: Option<ValueRange>, values: &[f32], fade: f32| {
            if let Some(band) = band {
                shares
                    .iter_mut()
                    .zip(values)
                    .for_each(|(share, &value)| *share *= band_weight(band, value, fade * softness));
            }
        };
        keep_to(limits.slope.map(|band| open_at_ends(band, 0.0, 90.0)), &self.slopes, SLOPE_FADE_DEGREES);
        keep_to(limits.curvature.map(|band| open_at_ends(band, -1.0, 1.0)), &self.curvatures, CURVATURE_FADE);
        if let Some(band) = limits.height {
            for ((share, &height), gradient) in shares.iter_mut().zip(&self.heights).zip(&self.gradients) {
                *share *= band_weight(band, height, (HEIGHT_FADE + HEIGHT_FADE_RUN * gradient) * softness);
            }
        }
        if let Some(patchy) = limits.patchy {
            for (share, &place) in shares.iter_mut().zip(&self.positions).filter(|(share, _)| **share > 0.0) {
                *share *= kaleidoscope.sample(place, |place, _| patchy_noise(patchy, place, seed, softness));
            }
        }
        shares
    }
}

/// The mean of the square that reaches so many samples each way.
fn box_blur_field(field: &HeightField, reach: i32) -> Vec<f32> {
    let along = |axis: IVec2, values: &[f32]| {
        let at = |sample: IVec2| values[field.rect.index_of(field.rect.closest_sample(sample))];
        let mean =
            |sample| (-reach..=reach).map(|by| at(sample + axis * by)).sum::<f32>() / (2 * reach + 1) as f32;
        Vec::from_iter(field.rect.samples().map(mean))
    };
    along(IVec2::Y, &along(IVec2::X, &field.heights))
}

/// A stroke's limits, ready to be read.
pub(crate) struct BrushMask {
    limits: TerrainFilter,
    /// Each material, and whether the stroke keeps to it or off it.
    materials: Vec<(MaterialKey, bool)>,
    seed: u64,
    kaleidoscope: SymmetricSampler,
}

impl BrushMask {
    /// None if the stroke has no limits.
    pub fn from_stroke(stroke: &Stroke, listed: &Materials) -> Result<Option<Self>> {
        let named = [(&stroke.on, true), (&stroke.not_on, false)].into_iter();
        let keys = named.filter_map(|(name, keeps_to)| {
            Some(listed.named(name.as_ref()?).map(|found| (found.key, keeps_to)))
        });
        let (limits, materials) = (stroke.limits(), keys.collect::<Result<Vec<_>>>()?);
        let is_needed = !limits.is_unrestricted() || !materials.is_empty();
        Ok(is_needed.then(|| Self {
            limits,
            materials,
            seed: stroke.seed(),
            kaleidoscope: stroke.symmetry_sampler(),
        }))
    }

    /// Whether it may flip from one sample to the next on rough ground.
    pub(super) fn is_high_frequency(&self) -> bool {
        self.limits.slope.is_some() || self.limits.curvature.is_some() || !self.materials.is_empty()
    }

    /// As [`Self::over`], for a brush that moves the ground by many metres. Limits may flip from one sample to the next,
    /// and each flip would leave a needle. So specks are blurred away, and the rest fades in over `width` metres.
    pub(super) fn feathered_weights(
        &self,
        patch: PatchCoord,
        width: f32,
        ground: Ground,
    ) -> Result<Vec<f32>> {
        let (grid, step) = (ground.grid, ground.grid.step.metres() as f32);
        let (speck, width) = ((DESPECKLE_METRES / step) as i32, width.clamp(FEATHER.0, FEATHER.1) / step);
        let rect = patch.samples(grid.step).expanded(width as i32 + 2 * speck);
        let mut field = HeightField::gather(grid, rect, |other| self.weights(other, 1, ground))?;
        // Only what is mostly inside the limits stays, so the blur does not spread the brush.
        field.heights = box_blur_field(&field, speck)
            .into_iter()
            .map(|share| smoothstep(0.5, 1.0, share).min(share))
            .collect();
        let samples = Vec::from_iter(field.rect.samples());
        for (way, order) in [(-1, Vec::from_iter(samples.iter())), (1, Vec::from_iter(samples.iter().rev()))]
        {
            for &sample in order {
                let offers = [(1, 0), (-1, 1), (0, 1), (1, 1)]
                    .map(IVec2::from)
                    .map(|offset| field.at(sample + offset * way) + offset.as_vec2().length() / width);
                field.heights[field.rect.index_of(sample)] =
                    offers.into_iter().fold(field.at(sample), f32::min);
            }
        }
        field.heights = box_blur_field(&field, speck);
        Ok(grid.clamped_samples(patch).map(|sample| smoothstep(0.0, 1.0, field.at(sample))).collect())
    }

    /// How far the stroke may act, from 0 to 1, at every `stride`th sample of a patch each way.
    pub fn weights(&self, patch: PatchCoord, stride: i32, ground: Ground) -> Result<Vec<f32>> {
        let (owned, map) = (patch.samples(ground.grid.step), ground.grid.samples());
        let samples: Vec<IVec2> = owned
            .samples()
            .filter(|sample| sample % stride == IVec2::ZERO)
            .map(|sample| map.closest_sample(sample))
            .collect();
        let mut shares = TerrainAttributes::for_samples(samples.clone(), patch, ground)?.mask_weights(
            self.limits,
            self.seed,
            &self.kaleidoscope,
        );
        for &(material, keeps_to) in &self.materials {
            let splat = ground.splat(patch)?;
            for (share, &sample) in shares.iter_mut().zip(&samples) {
                let weight = splat
                    .weights_at(owned.index_of(sample))
                    .find(|layer| layer.0 == material)
                    .map_or(0, |layer| layer.1);
                let fade = (0.3 * self.limits.softness).min(0.5);
                let is_there = smoothstep(0.5 - fade, 0.5 + fade, f32::from(weight) / 255.0);
                *share *= if keeps_to { is_there } else { 1.0 - is_there };
            }
        }
        Ok(shares)
    }
}
