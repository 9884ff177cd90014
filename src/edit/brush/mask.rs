//! Masks that restrict a stroke by slope, height, curvature, noise or material. Each fades out, so that none leaves a
//! jagged edge.

use glam::IVec2;

use crate::edit::Stroke;
use crate::edit::paint::terrain_attributes::TerrainAttributes;
use crate::error::Result;
use crate::lava::SymmetricSampler;
use crate::math::interpolate::smoothstep;
use crate::world::{Ground, HeightField, MaterialKey, Materials, PatchCoord, TerrainFilter};

/// A feathered mask's blur radius, and the minimum and maximum width of its fade, in metres.
const DESPECKLE_METRES: f32 = 2.0;
const FEATHER: (f32, f32) = (4.0, 28.0);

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
        Ok(Self::new(
            stroke.terrain_filter(),
            keys.collect::<Result<_>>()?,
            stroke.seed(),
            stroke.symmetry_sampler(),
        ))
    }

    /// Returns `None` if nothing is restricted.
    pub fn new(
        filter: TerrainFilter,
        materials: Vec<(MaterialKey, bool)>,
        seed: u64,
        symmetry: SymmetricSampler,
    ) -> Option<Self> {
        (!filter.is_unrestricted() || !materials.is_empty()).then_some(Self {
            filter,
            materials,
            seed,
            symmetry,
        })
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
