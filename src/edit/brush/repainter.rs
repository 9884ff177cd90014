//! The brushes that may bring several materials at once: auto-paint, Replace, Erase, and erosion's sediment.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::mask::TerrainAttributes;
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::edit::paint::eviction::{self, PendingSplats};
use crate::edit::{Brush, Stroke, Transaction};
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
        let rules = rules.0.iter().map(|rule| Ok((materials.named(&rule.material)?.key, rule.limits())));
        Ok(Self::Rules { rules: rules.collect::<Result<_>>()?, seed })
    }

    pub fn added_materials(&self) -> Vec<MaterialKey> {
        match *self {
            Self::Rules { ref rules, .. } => rules.iter().map(|rule| rule.0).collect(),
            Self::Fill(new) | Self::Replace { new, .. } => vec![new],
            Self::Erase { .. } => Vec::new(),
        }
    }

    pub fn apply(&self, patch: PatchCoord, cover: &[f32], ground: Ground) -> Result<WeightPlanes> {
        let mut shares = WeightPlanes::from_splat(&*ground.splat(patch)?);
        match *self {
            Self::Rules { ref rules, seed } => {
                let (mut lie, mut ruled) = (TerrainAttributes::for_patch(patch, ground)?, shares.clone());
                lie.add_noise(seed);
                for (number, &(material, limits)) in (0..).zip(rules) {
                    ruled.paint(
                        material,
                        &lie.mask_weights(
                            limits,
                            seed.wrapping_add(8 * number),
                            &SymmetricSampler::new(None),
                        ),
                    );
                }
                shares.blend(&ruled, cover);
            }
            Self::Fill(material) => shares.paint(material, cover),
            Self::Replace { old, new } => shares.replace(old, new, cover),
            Self::Erase { material, beneath } => shares.erase(material, beneath, cover),
        }
        Ok(shares)
    }
}

/// What an erased material uncovers: the commonest other one round the stroke's start. One for the whole stroke
/// leaves no seam between patches.
fn material_beneath(
    erased: MaterialKey,
    stroke: &Stroke,
    ground: Ground,
    materials: &Materials,
) -> Result<MaterialKey> {
    let start = stroke.path.iter().chain(stroke.outline.iter().flatten()).next().copied();
    let (home, _) = ground.grid.step.locate(ground.nearest_sample(start.unwrap_or(ground.grid.centre())));
    let mut totals: BTreeMap<MaterialKey, u32> = BTreeMap::new();
    for patch in home.neighbourhood().filter(|&patch| ground.grid.stores_patch(patch)) {
        for (material, weights) in ground.splat(patch)?.planes() {
            *totals.entry(*material).or_default() += weights.iter().copied().map(u32::from).sum::<u32>();
        }
    }
    totals.remove(&erased);
    let commonest = totals.into_iter().max_by_key(|&(_, total)| total).map(|(material, _)| material);
    let mut others = materials.list().iter().map(|material| material.key).filter(|&key| key != erased);
    Ok(commonest.or(others.next()).unwrap_or(erased))
}

pub(super) struct Repainter {
    operation: PaintOperation,
    pending: PendingSplats,
    /// The patches that the transaction has paint for.
    written_patches: BTreeSet<PatchCoord>,
}

impl Repainter {
    /// None for a stroke that needs none.
    pub fn from_stroke(stroke: &Stroke, transaction: &Transaction) -> Result<Option<Self>> {
        let materials = &transaction.contents.materials;
        let key = |name: &str| materials.named(name).map(|material| material.key);
        let recolour = match (&stroke.brush, &stroke.sediment) {
            (Brush::AutoPaint, _) => {
                PaintOperation::from_rules(&transaction.contents.rules, stroke.seed(), materials)?
            }
            (Brush::Replace(old, new), _) => PaintOperation::Replace { old: key(old)?, new: key(new)? },
            (Brush::Erase(name), _) => PaintOperation::Erase {
                material: key(name)?,
                beneath: material_beneath(key(name)?, stroke, transaction.ground_before(), materials)?,
            },
            (_, Some(sediment)) => PaintOperation::Fill(key(sediment)?),
            _ => return Ok(None),
        };
        Ok(Some(Self {
            operation: recolour,
            pending: PendingSplats::new(),
            written_patches: BTreeSet::new(),
        }))
    }

    pub fn paint(
        &mut self,
        patches: &[PatchCoord],
        cover: impl Fn(PatchCoord) -> Vec<f32> + Sync,
        before: Ground,
    ) -> Result<()> {
        let wish =
            |&patch: &PatchCoord| Ok((patch, self.operation.apply(patch, &cover(patch), before)?.quantise()));
        let wishes: Vec<_> = patches.par_iter().map(wish).collect::<Result<_>>()?;
        self.pending.extend(wishes);
        Ok(())
    }

    /// Evictions are worked out afresh each time, so the result does not depend on how often this is called.
    pub fn flush(&mut self, transaction: &mut Transaction) -> Result<()> {
        let (mut settled, evicted) = eviction::fit_to_material_limit(
            &self.pending,
            &self.operation.added_materials(),
            transaction.ground_before(),
            &transaction.contents,
        )?;
        transaction.evicted = evicted;
        for &patch in &self.written_patches {
            settled.entry(patch).or_insert(transaction.ground_before().splat(patch)?);
        }
        self.written_patches.extend(settled.keys());
        settled.into_iter().try_for_each(|(patch, splat)| transaction.set_splat(patch, splat))
    }
}
