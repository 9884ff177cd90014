//! The Paint brush. A patch is first made ready, by eviction and by its neighbours' fades, and then painted.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::stroke_applier::PATCHES_PER_JOB;
use super::stroke_buffer::{StrokeBuffers, ease_out_cubic};
use crate::edit::Transaction;
use crate::edit::kernels::sample_weights::{self, SampleWeights};
use crate::edit::kernels::simd;
use crate::edit::paint::eviction::{self, EvictedMaterial, Eviction};
use crate::error::Result;
use crate::world::{Contents, Ground, MATERIALS_PER_SAMPLE, MaterialKey, PatchCoord, SplatPatch};

const VISIBLE_OPACITY: f32 = eviction::VISIBLE_WEIGHT as f32 / 255.0;

pub(super) struct Painter {
    material: MaterialKey,
    evictions: BTreeMap<PatchCoord, Eviction>,
    /// Patches at or next to an eviction, as they are before this stroke's paint goes on.
    prepared_splats: BTreeMap<PatchCoord, Arc<SplatPatch>>,
}

impl Painter {
    pub fn new(material: MaterialKey) -> Self {
        Self { material, evictions: BTreeMap::new(), prepared_splats: BTreeMap::new() }
    }

    pub fn apply(
        &mut self,
        strength: f32,
        exposures: &StrokeBuffers,
        touched: &[PatchCoord],
        transaction: &mut Transaction,
    ) -> Result<()> {
        let (before, contents) = (transaction.ground_before(), &transaction.contents);
        let cover = |patch: &PatchCoord| {
            exposures.get(patch).map(|exposure| exposure.influence(strength, ease_out_cubic))
        };
        let shows = |patch: &PatchCoord| {
            cover(patch).is_some_and(|cover| cover.iter().any(|&c| c >= VISIBLE_OPACITY))
        };
        let (mut dirty, evicted) = self.evict_where_full(touched, shows, before, contents)?;
        dirty.extend(touched);
        let dirty: Vec<PatchCoord> = dirty.into_iter().collect();
        let painted = dirty.par_iter().with_min_len(PATCHES_PER_JOB).map(|patch| {
            let under = self.prepared_splats.get(patch).cloned().map_or_else(|| before.splat(*patch), Ok)?;
            let cover = cover(patch).filter(|_| self.has_room(&under, contents));
            Ok((
                *patch,
                cover.map_or_else(|| under.clone(), |cover| Arc::new(paint(&under, self.material, &cover))),
            ))
        });
        let painted: Vec<_> = painted.collect::<Result<_>>()?;
        transaction.evicted.extend(evicted);
        painted.into_iter().try_for_each(|(patch, splat)| transaction.set_splat(patch, splat))
    }

    fn has_room(&self, splat: &SplatPatch, contents: &Contents) -> bool {
        splat.contains(self.material) || splat.materials().len() < contents.header.material_limit
    }

    /// Evicts from the full patches where the paint shows. Returns the patches that this changes, and what went.
    fn evict_where_full(
        &mut self,
        touched: &[PatchCoord],
        shows: impl Fn(&PatchCoord) -> bool + Sync,
        before: Ground,
        contents: &Contents,
    ) -> Result<(BTreeSet<PatchCoord>, Vec<EvictedMaterial>)> {
        let mut full = Vec::new();
        for &patch in touched.iter().filter(|patch| !self.evictions.contains_key(patch)) {
            let splat = before.splat(patch)?;
            if !self.has_room(&splat, contents) && shows(&patch) {
                full.push(patch);
            }
        }
        let evict = |&patch: &PatchCoord| Ok((patch, Eviction::for_one_more(patch, before, contents)?));
        self.evictions.extend(full.par_iter().map(evict).collect::<Result<Vec<_>>>()?);
        let evicted = full
            .iter()
            .flat_map(|&patch| self.evictions[&patch].evicted_materials(patch, before.sheet))
            .collect();

        let around = full.iter().flat_map(|patch| patch.neighbourhood());
        let changed: BTreeSet<PatchCoord> = around.filter(|&patch| before.grid.stores_patch(patch)).collect();
        let ready = changed.par_iter().map(|&patch| {
            let splat = self
                .evictions
                .get(&patch)
                .map_or_else(|| before.splat(patch), |own| Ok(own.remaining_splat.clone()))?;
            Ok((
                patch,
                eviction::fade_towards_neighbours(
                    patch,
                    splat,
                    &self.evictions,
                    Some(self.material),
                    before,
                    contents,
                )?,
            ))
        });
        let ready: Vec<_> = ready.collect::<Result<_>>()?;
        self.prepared_splats.extend(ready);
        Ok((changed, evicted))
    }
}

/// Thins every other material by `cover`, and gives what they lose to `material`.
fn paint(under: &SplatPatch, material: MaterialKey, cover: &[f32]) -> SplatPatch {
    let (mut kept_256ths, mut painted) = (vec![0; cover.len()], vec![u8::MAX; cover.len()]);
    let mut planes = Vec::with_capacity(under.planes().len() + 1);
    planes.extend(under.planes().iter().filter(|plane| plane.0 != material).cloned());
    simd::with_simd(
        #[inline(always)]
        || {
            for (kept, cover) in kept_256ths.iter_mut().zip(cover) {
                *kept = round_to_u16(256.0 - 256.0 * cover);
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
    sample_weights::build_splat(cover.len(), Some(material), |index| SampleWeights::at(&splat, index))
}

/// Rounds a small positive number by pushing its fraction out of the mantissa; unlike a cast, this vectorises.
fn round_to_u16(value: f32) -> u16 {
    (value + 8_388_608.0).to_bits() as u16
}
