//! The Paint brush. Each patch is first prepared, by evicting materials and fading out its neighbours' evictions, and
//! then painted.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::PATCHES_PER_JOB;
use super::stroke_buffer::{StrokeBuffers, ease_out_cubic};
use crate::edit::Transaction;
use crate::edit::kernels::simd;
use crate::edit::paint::eviction;
use crate::edit::transaction::EvictedMaterial;
use crate::error::Result;
use crate::world::sample_weights::{self, SampleWeights};
use crate::world::{
    Contents, Eviction, Ground, HandPaint, MATERIALS_PER_SAMPLE, MaterialKey, PatchCoord, SplatPatch,
    VISIBLE_WEIGHT, coat,
};

const VISIBLE_OPACITY: f32 = VISIBLE_WEIGHT as f32 / 255.0;

/// Paint that is at least this strong counts as hand paint, which Auto-paint can be told to leave.
const HAND_PAINT_OPACITY: f32 = 0.25;

pub(super) struct Painter {
    material: MaterialKey,
    evictions: BTreeMap<PatchCoord, Eviction>,
    /// The splats of patches at or next to an eviction, before this stroke's paint is applied.
    prepared_splats: BTreeMap<PatchCoord, Arc<SplatPatch>>,
}

impl Painter {
    pub fn new(material: MaterialKey) -> Self {
        Self { material, evictions: BTreeMap::new(), prepared_splats: BTreeMap::new() }
    }

    pub fn apply(
        &mut self,
        strength: f32,
        buffers: &StrokeBuffers,
        touched: &[PatchCoord],
        transaction: &mut Transaction,
    ) -> Result<()> {
        let before = transaction.ground_before();
        let contents = &transaction.contents;
        let opacity_of =
            |patch: &PatchCoord| buffers.get(patch).map(|buffer| buffer.influence(strength, ease_out_cubic));
        let is_visible = |patch: &PatchCoord| {
            opacity_of(patch).is_some_and(|opacity| opacity.iter().any(|&value| value >= VISIBLE_OPACITY))
        };
        let (mut dirty, evicted) = self.evict_where_full(touched, is_visible, before, contents)?;
        dirty.extend(touched);
        let dirty: Vec<PatchCoord> = dirty.into_iter().collect();
        let painted = dirty.par_iter().with_min_len(PATCHES_PER_JOB).map(|patch| {
            let base = self.prepared_splats.get(patch).cloned().map_or_else(|| before.splat(*patch), Ok)?;
            let Some(opacity) = opacity_of(patch) else { return Ok((*patch, base, None, 0)) };
            let coat = transaction.needs_coats().then(|| coat::of_material(self.material, &opacity));
            let splat = if self.has_room(&base, contents) {
                Arc::new(paint(&base, self.material, &opacity))
            } else {
                base
            };
            Ok((*patch, splat, coat, HandPaint::cells_above(HAND_PAINT_OPACITY, &opacity, before.grid.step)))
        });
        let painted: Vec<_> = painted.collect::<Result<_>>()?;
        transaction.evicted.extend(evicted);
        for (patch, splat, coat, cells) in painted {
            transaction.set_splat(patch, splat)?;
            transaction.mark_hand_paint(patch, cells, true)?;
            if let Some(coat) = coat {
                transaction.record_coat(patch, coat)?;
            }
        }
        Ok(())
    }

    fn has_room(&self, splat: &SplatPatch, contents: &Contents) -> bool {
        splat.contains(self.material) || splat.materials().len() < contents.header.material_limit
    }

    /// Evicts from the full patches where the paint is visible. Returns the changed patches and the evicted materials.
    fn evict_where_full(
        &mut self,
        touched: &[PatchCoord],
        is_visible: impl Fn(&PatchCoord) -> bool + Sync,
        before: Ground,
        contents: &Contents,
    ) -> Result<(BTreeSet<PatchCoord>, Vec<EvictedMaterial>)> {
        let mut full = Vec::new();
        for &patch in touched.iter().filter(|patch| !self.evictions.contains_key(patch)) {
            let splat = before.splat(patch)?;
            if !self.has_room(&splat, contents) && is_visible(&patch) {
                full.push(patch);
            }
        }
        let evict = |&patch: &PatchCoord| Ok((patch, eviction::make_room(patch, before, contents)?));
        self.evictions.extend(full.par_iter().map(evict).collect::<Result<Vec<_>>>()?);
        let evicted = full
            .iter()
            .flat_map(|&patch| eviction::evicted_materials(&self.evictions[&patch], patch, before.sheet))
            .collect();

        let neighbours = full.iter().flat_map(|patch| patch.neighbourhood());
        let changed: BTreeSet<PatchCoord> =
            neighbours.filter(|&patch| before.grid.stores_patch(patch)).collect();
        let prepared = changed.par_iter().map(|&patch| {
            let splat = match self.evictions.get(&patch) {
                Some(own) => own.remaining_splat.clone(),
                None => before.splat(patch)?,
            };
            let faded = eviction::fade_towards_neighbours(
                patch,
                splat,
                &self.evictions,
                Some(self.material),
                before,
                contents,
            )?;
            Ok((patch, faded))
        });
        let prepared: Vec<_> = prepared.collect::<Result<_>>()?;
        self.prepared_splats.extend(prepared);
        Ok((changed, evicted))
    }
}

/// Scales every other material's weight by `1 - opacity`, and gives what they lose to `material`.
fn paint(base: &SplatPatch, material: MaterialKey, opacity: &[f32]) -> SplatPatch {
    let mut kept_256ths = vec![0; opacity.len()];
    let mut painted = vec![u8::MAX; opacity.len()];
    let mut planes = Vec::with_capacity(base.planes().len() + 1);
    planes.extend(base.planes().iter().filter(|plane| plane.0 != material).cloned());
    simd::with_simd(
        #[inline(always)]
        || {
            for (kept, opacity) in kept_256ths.iter_mut().zip(opacity) {
                *kept = round_to_u16(256.0 - 256.0 * opacity);
            }
            for (_, weights) in &mut planes {
                for ((weight, painted), kept) in weights.iter_mut().zip(&mut painted).zip(&kept_256ths) {
                    *weight = ((u16::from(*weight) * kept + 128) >> 8) as u8;
                    *painted -= *weight;
                }
            }
        },
    );
    planes.push((material, painted));
    let splat = SplatPatch::from_planes(planes);
    if splat.materials().len() <= MATERIALS_PER_SAMPLE {
        return splat;
    }
    sample_weights::build_splat(opacity.len(), Some(material), |index| SampleWeights::at(&splat, index))
}

/// Rounds a small positive number by pushing its fraction out of the mantissa; unlike a cast, this vectorises.
fn round_to_u16(value: f32) -> u16 {
    (value + 8_388_608.0).to_bits() as u16
}
