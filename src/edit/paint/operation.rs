//! The ways to repaint a patch: by auto-paint rules, or by filling, replacing or erasing a material.

use std::mem;

use super::terrain_attributes::TerrainAttributes;
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::error::Result;
use crate::lava::SymmetricSampler;
use crate::world::{
    AutoPaintRules, Ground, MaterialKey, Materials, PaintRule, PatchCoord, SplatPatch, TerrainFilter, coat,
    plane_or_insert,
};

pub(crate) enum PaintOperation {
    Rules { rules: Vec<(MaterialKey, TerrainFilter)>, seed: u64 },
    Fill(MaterialKey),
    Replace { old: MaterialKey, new: MaterialKey },
    Erase { material: MaterialKey, beneath: MaterialKey },
}

impl PaintOperation {
    pub fn from_rules(rules: &AutoPaintRules, seed: u64, materials: &Materials) -> Result<Self> {
        Ok(Self::Rules { rules: rules.keyed(materials)?, seed })
    }

    pub fn added_materials(&self) -> Vec<MaterialKey> {
        match *self {
            Self::Rules { ref rules, .. } => rules.iter().map(|rule| rule.0).collect(),
            Self::Fill(new) | Self::Replace { new, .. } => vec![new],
            Self::Erase { .. } => Vec::new(),
        }
    }

    /// The paint that it lays, unless that depends on the paint below.
    pub fn coat(&self, patch: PatchCoord, opacity: &[f32], ground: Ground) -> Result<Option<SplatPatch>> {
        Ok(match *self {
            Self::Rules { ref rules, seed } => {
                Some(coat_by_rules(rules, seed, TerrainAttributes::for_patch(patch, ground)?, opacity))
            }
            Self::Fill(material) => Some(coat::of_material(material, opacity)),
            Self::Replace { .. } | Self::Erase { .. } => None,
        })
    }

    pub fn apply(&self, patch: PatchCoord, opacity: &[f32], ground: Ground) -> Result<WeightPlanes> {
        let mut weights = WeightPlanes::from_splat(&*ground.splat(patch)?);
        match *self {
            Self::Rules { ref rules, seed } => {
                let mut painted = weights.clone();
                for (material, mask) in rule_masks(rules, seed, TerrainAttributes::for_patch(patch, ground)?)
                {
                    painted.paint(material, &mask);
                }
                weights.blend(&painted, opacity);
            }
            Self::Fill(material) => weights.paint(material, opacity),
            Self::Replace { old, new } => weights.replace(old, new, opacity),
            Self::Erase { material, beneath } => weights.erase(material, beneath, opacity),
        }
        Ok(weights)
    }
}

/// Each rule's material, with its opacity at each sample.
fn rule_masks(
    rules: &[PaintRule],
    seed: u64,
    mut attributes: TerrainAttributes,
) -> impl DoubleEndedIterator<Item = (MaterialKey, Vec<f32>)> {
    attributes.add_noise(seed);
    rules.iter().enumerate().map(move |(number, &(material, filter))| {
        (
            material,
            attributes.mask_weights(
                filter,
                seed.wrapping_add(8 * number as u64),
                &SymmetricSampler::new(None),
            ),
        )
    })
}

/// The coat that auto-paint rules lay.
pub(crate) fn coat_by_rules(
    rules: &[PaintRule],
    seed: u64,
    attributes: TerrainAttributes,
    opacity: &[f32],
) -> SplatPatch {
    let mut planes = Vec::new();
    let mut covered = vec![0.0_f32; opacity.len()];
    let mut assigned = vec![0_u8; opacity.len()];
    // From the top rule down. Rounding the running total, not each weight, makes the sum exact.
    for (material, mask) in rule_masks(rules, seed, attributes).rev() {
        let samples = plane_or_insert(&mut planes, material, opacity.len()).iter_mut().zip(&mut assigned);
        for (((weight, assigned), covered), (mask, opacity)) in
            samples.zip(&mut covered).zip(mask.iter().zip(opacity))
        {
            *covered += (1.0 - *covered) * mask;
            let total = (255.0 * *covered * opacity + 0.5) as u8;
            *weight += total - mem::replace(assigned, total);
        }
    }
    planes.push((MaterialKey::BELOW, assigned.iter().map(|assigned| u8::MAX - assigned).collect()));
    coat::storable(SplatPatch::from_planes(planes), |_| false)
}
