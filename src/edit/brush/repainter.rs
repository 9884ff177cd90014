//! The brushes that may bring several materials at once: auto-paint, Replace, Erase, and erosion's sediment.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::mask::Lie;
use crate::edit::kernels::weight_planes::Shares;
use crate::edit::paint::eviction::{self, Wishes};
use crate::edit::{Brush, Stroke, Transaction};
use crate::error::Result;
use crate::lava::Kaleidoscope;
use crate::world::{Ground, Limits, MaterialKey, Materials, PatchCoord, Rules};

pub(crate) enum Recolour {
    Rules { rules: Vec<(MaterialKey, Limits)>, seed: u64 },
    With(MaterialKey),
    Replace { old: MaterialKey, new: MaterialKey },
    Erase { material: MaterialKey, beneath: MaterialKey },
}

impl Recolour {
    pub fn by(rules: &Rules, seed: u64, materials: &Materials) -> Result<Self> {
        let rules = rules.0.iter().map(|rule| Ok((materials.named(&rule.material)?.key, rule.limits())));
        Ok(Self::Rules { rules: rules.collect::<Result<_>>()?, seed })
    }

    pub fn brings(&self) -> Vec<MaterialKey> {
        match *self {
            Self::Rules { ref rules, .. } => rules.iter().map(|rule| rule.0).collect(),
            Self::With(new) | Self::Replace { new, .. } => vec![new],
            Self::Erase { .. } => Vec::new(),
        }
    }

    pub fn over(&self, patch: PatchCoord, cover: &[f32], ground: Ground) -> Result<Shares> {
        let mut shares = Shares::of(&*ground.splat(patch)?);
        match *self {
            Self::Rules { ref rules, seed } => {
                let (mut lie, mut ruled) = (Lie::of(patch, ground)?, shares.clone());
                lie.roughen(seed);
                for (number, &(material, limits)) in (0..).zip(rules) {
                    ruled.paint(
                        material,
                        &lie.shares(limits, seed.wrapping_add(8 * number), &Kaleidoscope::new(None)),
                    );
                }
                shares.blend(&ruled, cover);
            }
            Self::With(material) => shares.paint(material, cover),
            Self::Replace { old, new } => shares.replace(old, new, cover),
            Self::Erase { material, beneath } => shares.erase(material, beneath, cover),
        }
        Ok(shares)
    }
}

/// What an erased material uncovers: the commonest other one round the stroke's start. One for the whole stroke
/// leaves no seam between patches.
fn beneath(
    erased: MaterialKey,
    stroke: &Stroke,
    ground: Ground,
    materials: &Materials,
) -> Result<MaterialKey> {
    let start = stroke.path.iter().chain(stroke.outline.iter().flatten()).next().copied();
    let (home, _) = ground.grid.step.locate(ground.nearest_sample(start.unwrap_or(ground.grid.centre())));
    let mut totals: BTreeMap<MaterialKey, u32> = BTreeMap::new();
    for patch in home.neighbourhood().filter(|&patch| ground.grid.stores(patch)) {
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
    recolour: Recolour,
    wishes: Wishes,
    /// The patches that the transaction has paint for.
    laid: BTreeSet<PatchCoord>,
}

impl Repainter {
    /// None for a stroke that needs none.
    pub fn of(stroke: &Stroke, transaction: &Transaction) -> Result<Option<Self>> {
        let materials = &transaction.contents.materials;
        let key = |name: &str| materials.named(name).map(|material| material.key);
        let recolour = match (&stroke.brush, &stroke.sediment) {
            (Brush::AutoPaint, _) => Recolour::by(&transaction.contents.rules, stroke.seed(), materials)?,
            (Brush::Replace(old, new), _) => Recolour::Replace { old: key(old)?, new: key(new)? },
            (Brush::Erase(name), _) => Recolour::Erase {
                material: key(name)?,
                beneath: beneath(key(name)?, stroke, transaction.before(), materials)?,
            },
            (_, Some(sediment)) => Recolour::With(key(sediment)?),
            _ => return Ok(None),
        };
        Ok(Some(Self { recolour, wishes: Wishes::new(), laid: BTreeSet::new() }))
    }

    pub fn paint(
        &mut self,
        patches: &[PatchCoord],
        cover: impl Fn(PatchCoord) -> Vec<f32> + Sync,
        before: Ground,
    ) -> Result<()> {
        let wish =
            |&patch: &PatchCoord| Ok((patch, self.recolour.over(patch, &cover(patch), before)?.rounded()));
        let wishes: Vec<_> = patches.par_iter().map(wish).collect::<Result<_>>()?;
        self.wishes.extend(wishes);
        Ok(())
    }

    /// Evictions are worked out afresh each time, so the result does not depend on how often this is called.
    pub fn settle(&mut self, transaction: &mut Transaction) -> Result<()> {
        let (mut settled, evicted) = eviction::within_limit(
            &self.wishes,
            &self.recolour.brings(),
            transaction.before(),
            &transaction.contents,
        )?;
        transaction.evicted = evicted;
        for &patch in &self.laid {
            settled.entry(patch).or_insert(transaction.before().splat(patch)?);
        }
        self.laid.extend(settled.keys());
        settled.into_iter().try_for_each(|(patch, splat)| transaction.set_splat(patch, splat))
    }
}
