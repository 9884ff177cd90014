//! The ways to repaint a patch: by auto-paint rules, or by filling, replacing or erasing a material.

use super::terrain_attributes::TerrainAttributes;
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::error::Result;
use crate::lava::SymmetricSampler;
use crate::world::{AutoPaintRules, Ground, MaterialKey, Materials, PatchCoord, TerrainFilter};

pub(crate) enum PaintOperation {
    Rules { rules: Vec<(MaterialKey, TerrainFilter)>, seed: u64 },
    Fill(MaterialKey),
    Replace { old: MaterialKey, new: MaterialKey },
    Erase { material: MaterialKey, beneath: MaterialKey },
}

impl PaintOperation {
    pub fn from_rules(rules: &AutoPaintRules, seed: u64, materials: &Materials) -> Result<Self> {
        let rules =
            rules.0.iter().map(|rule| Ok((materials.named(&rule.material)?.key, rule.terrain_filter())));
        Ok(Self::Rules { rules: rules.collect::<Result<_>>()?, seed })
    }

    pub fn added_materials(&self) -> Vec<MaterialKey> {
        match *self {
            Self::Rules { ref rules, .. } => rules.iter().map(|rule| rule.0).collect(),
            Self::Fill(new) | Self::Replace { new, .. } => vec![new],
            Self::Erase { .. } => Vec::new(),
        }
    }

    pub fn apply(&self, patch: PatchCoord, opacity: &[f32], ground: Ground) -> Result<WeightPlanes> {
        let mut weights = WeightPlanes::from_splat(&*ground.splat(patch)?);
        match *self {
            Self::Rules { ref rules, seed } => {
                let mut attributes = TerrainAttributes::for_patch(patch, ground)?;
                let mut painted = weights.clone();
                attributes.add_noise(seed);
                for (number, &(material, filter)) in (0..).zip(rules) {
                    let seed = seed.wrapping_add(8 * number);
                    let mask = attributes.mask_weights(filter, seed, &SymmetricSampler::new(None));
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
