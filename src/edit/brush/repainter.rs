//! The brushes that may change several materials at once: Auto-paint, Replace, Erase, and erosion's sediment.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::edit::paint::eviction::{self, PendingSplats};
use crate::edit::paint::operation::PaintOperation;
use crate::edit::{Brush, Stroke, Transaction};
use crate::error::Result;
use crate::world::{Ground, HandPaint, MaterialKey, Materials, PatchCoord};

/// Picks the material that erasing uncovers: the most common other one around the stroke's start. Using one for the
/// whole stroke avoids seams between patches.
fn material_beneath(
    erased: MaterialKey,
    stroke: &Stroke,
    ground: Ground,
    materials: &Materials,
) -> Result<MaterialKey> {
    let start = stroke.path.iter().chain(stroke.outline.iter().flatten()).next().copied();
    let (start_patch, _) =
        ground.grid.step.locate(ground.nearest_sample(start.unwrap_or(ground.grid.centre())));
    let mut totals: BTreeMap<MaterialKey, u32> = BTreeMap::new();
    for patch in start_patch.neighbourhood().filter(|&patch| ground.grid.stores_patch(patch)) {
        for (material, weights) in ground.splat(patch)?.planes() {
            *totals.entry(*material).or_default() += weights.iter().copied().map(u32::from).sum::<u32>();
        }
    }
    totals.remove(&erased);
    let most_common = totals.into_iter().max_by_key(|&(_, total)| total).map(|(material, _)| material);
    let mut others = materials.list().iter().map(|material| material.key).filter(|&key| key != erased);
    Ok(most_common.or(others.next()).unwrap_or(erased))
}

pub(super) struct Repainter {
    operation: PaintOperation,
    pending: PendingSplats,
    /// The patches whose splats have been written to the transaction.
    written_patches: BTreeSet<PatchCoord>,
}

impl Repainter {
    /// Returns `None` if the stroke needs no repainter.
    pub fn from_stroke(stroke: &Stroke, transaction: &Transaction) -> Result<Option<Self>> {
        let materials = &transaction.contents.materials;
        let key = |name: &str| materials.named(name).map(|material| material.key);
        let operation = match (&stroke.brush, &stroke.sediment) {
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
        Ok(Some(Self { operation, pending: PendingSplats::new(), written_patches: BTreeSet::new() }))
    }

    pub fn paint(
        &mut self,
        patches: &[PatchCoord],
        opacity: impl Fn(PatchCoord) -> Vec<f32> + Sync,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let before = transaction.ground_before();
        let repaint = |&patch: &PatchCoord| {
            let opacity = opacity(patch);
            let coat =
                if transaction.needs_coats() { self.operation.coat(patch, &opacity, before)? } else { None };
            let cells = HandPaint::cells_above(0.5, &opacity, before.grid.step);
            Ok((patch, self.operation.apply(patch, &opacity, before)?.quantise(), coat, cells))
        };
        for (patch, splat, coat, cells) in patches.par_iter().map(repaint).collect::<Result<Vec<_>>>()? {
            self.pending.insert(patch, splat);
            if let Some(coat) = coat {
                transaction.record_coat(patch, coat)?;
            }
            match self.operation {
                PaintOperation::Rules { .. } => transaction.mark_hand_paint(patch, cells, false)?,
                PaintOperation::Replace { .. } | PaintOperation::Erase { .. } => {
                    transaction.mark_hand_paint(patch, cells, true)?
                }
                PaintOperation::Fill(_) => {}
            }
        }
        Ok(())
    }

    /// Writes the pending splats to the transaction. Evictions are recomputed each time, so the result does not depend
    /// on how often this is called.
    pub fn flush(&mut self, transaction: &mut Transaction) -> Result<()> {
        let (mut fitted, evicted) = eviction::fit_to_material_limit(
            &self.pending,
            &self.operation.added_materials(),
            transaction.ground_before(),
            &transaction.contents,
        )?;
        transaction.evicted = evicted;
        for &patch in &self.written_patches {
            fitted.entry(patch).or_insert(transaction.ground_before().splat(patch)?);
        }
        self.written_patches.extend(fitted.keys());
        for (patch, splat) in fitted {
            transaction.set_splat(patch, splat)?;
        }
        Ok(())
    }
}
