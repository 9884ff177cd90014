//! Keeping manual sculpting and paint on a road or river when it is reapplied, wherever its bed has not moved.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::bed::SplineBed;
use crate::edit::Transaction;
use crate::edit::paint::eviction::{self, PendingSplats};
use crate::edit::transaction::spline_deltas::add_heights;
use crate::error::Result;
use crate::lava::ShapeId;
use crate::math::interpolate::smoothstep;
use crate::world::sample_weights::{self, SampleWeights};
use crate::world::{
    Ground, HeightPatch, PatchCoord, SplatPatch, Spline, SplineDelta, Tile, TileSource, round_height,
};

/// A spline to reapply even if it has not changed.
pub(in crate::edit) struct SplineReapply {
    pub id: ShapeId,
    /// The other side's version, whose bed a merge has mixed with ours. If `None`, the spline is reapplied from
    /// scratch.
    pub theirs: Option<Spline>,
}

/// A section of a spline keeps all of its manual edits if it shifts by up to the first distance, and none past the
/// second.
const SHIFT_FADE_METRES: (f32, f32) = (1.0, 3.0);

/// How a spline has changed.
pub(super) enum SplineChange {
    /// It is reapplied only because it overlaps a spline that changed.
    Unchanged,
    /// The old bed and the new one.
    Moved(Box<[SplineBed; 2]>),
    /// Our bed, theirs, and the merged one.
    Merged(Box<[SplineBed; 3]>),
    /// It is added, removed, or reapplied from scratch.
    Replaced,
}

impl SplineChange {
    /// Compares the old and new versions of a spline. `bare` is the ground with the splines unapplied.
    pub fn between(
        versions: [Option<&Spline>; 2],
        reapply: Option<&SplineReapply>,
        bare: Ground,
    ) -> Result<Self> {
        let bed = |spline| SplineBed::new(spline, bare);
        Ok(match (versions, reapply) {
            ([Some(old), Some(new)], None) if old.has_same_bed(new) => Self::Unchanged,
            ([Some(old), Some(new)], None) => Self::Moved(Box::new([bed(old)?, bed(new)?])),
            ([Some(old), Some(new)], Some(SplineReapply { theirs: Some(theirs), .. })) => {
                Self::Merged(Box::new([bed(old)?, bed(theirs)?, bed(new)?]))
            }
            _ => Self::Replaced,
        })
    }

    /// For each sample of a patch, the fraction of the manual edits on this spline to keep.
    pub fn kept_weights(&self, patch: PatchCoord, bare: Ground) -> Result<Vec<f32>> {
        let samples = bare.grid.step.patch_samples();
        Ok(match self {
            Self::Unchanged => vec![1.0; samples],
            Self::Replaced => vec![0.0; samples],
            Self::Moved(beds) => match beds.each_ref().map(|bed| bed.distances(patch, bare.grid)) {
                [Some(old), Some(new)] => old
                    .iter()
                    .zip(new)
                    .map(|(old, new)| smoothstep(SHIFT_FADE_METRES.1, SHIFT_FADE_METRES.0, (old - new).abs()))
                    .collect(),
                [None, None] => vec![1.0; samples],
                _ => vec![0.0; samples],
            },
            Self::Merged(beds) => {
                let applied = |bed: &SplineBed| {
                    if bed.footprint.contains_key(&patch) {
                        bed.apply_to_patch(patch, bare).map(|(heights, planes)| (heights, planes.quantise()))
                    } else {
                        Ok((bare.heights(patch)?, bare.splat(patch)?))
                    }
                };
                let [ours, theirs, merged] = [applied(&beds[0])?, applied(&beds[1])?, applied(&beds[2])?];
                let is_alike = |i: usize| {
                    [&ours, &theirs].iter().all(|side| {
                        side.0[i] == merged.0[i] && side.1.weights_at(i).eq(merged.1.weights_at(i))
                    })
                };
                (0..samples).map(|i| f32::from(is_alike(i))).collect()
            }
        })
    }
}

/// Three versions of a patch: the actual one, one with only the old splines applied, and one with only the new.
struct PatchVersions<'a> {
    tiles: [Arc<Tile>; 3],
    index: usize,
    blank: &'a SplineDelta,
}

impl PatchVersions<'_> {
    fn deltas(&self, id: ShapeId) -> [&SplineDelta; 3] {
        self.tiles.each_ref().map(|tile| tile.spline_deltas.get(&id).map_or(self.blank, Arc::as_ref))
    }

    fn splats(&self) -> [&Arc<SplatPatch>; 3] {
        self.tiles.each_ref().map(|tile| &tile.ground.splats[self.index])
    }

    /// The metres by which manual edits have moved the ground on a spline, or `None` if they have not.
    fn manual_height_delta(&self, id: ShapeId) -> Option<HeightPatch> {
        let [actual, unedited, _] = self.deltas(id).map(|delta| &delta.change.heights[self.index]);
        (actual != unedited).then(|| add_heights(actual, unedited, -1.0))
    }

    /// The new splines' paint, plus the fraction `kept` of the manual paint at each sample.
    fn with_manual_paint(&self, kept: &[f32]) -> SplatPatch {
        sample_weights::build_splat(kept.len(), None, |i| {
            let [actual, old, new] = self.splats().map(|splat| SampleWeights::at(splat, i));
            let painted_over: f32 =
                old.iter().map(|(material, weight)| (weight - actual.weight_of(material)).max(0.0)).sum();
            // The spline's change shows only to the extent that it has not been painted over.
            let showing = 1.0 - painted_over / 255.0;
            let mut weights = SampleWeights::default();
            for (source, factor) in
                [(&actual, kept[i]), (&new, 1.0 - kept[i] + kept[i] * showing), (&old, -kept[i] * showing)]
            {
                for (material, weight) in source.iter() {
                    weights.add(material, factor * weight);
                }
            }
            SampleWeights::from_weights(weights.iter().filter(|&(_, weight)| weight >= 0.5))
        })
    }
}

/// Adds the manual edits, which are the difference between `actual` and `unedited`, to `transaction`, which has the new
/// splines applied. `bare` has the splines unapplied.
pub(super) fn carry_over_manual_edits(
    changes: &[(ShapeId, SplineChange)],
    [actual, bare, unedited]: [&Transaction; 3],
    transaction: &mut Transaction,
) -> Result<()> {
    let grid = transaction.contents.grid();
    let mut pending = PendingSplats::new();
    let blank = SplineDelta::blank(grid.step);
    for coord in
        BTreeSet::from_iter(unedited.changed.tiles.keys().chain(transaction.changed.tiles.keys()).copied())
    {
        transaction.progress.check_cancelled()?;
        let tiles = [actual.tile(coord)?, unedited.tile(coord)?, transaction.tile(coord)?];
        let is_here =
            |(id, _): &&(ShapeId, SplineChange)| tiles.iter().any(|tile| tile.spline_deltas.contains_key(id));
        let changes = Vec::from_iter(changes.iter().filter(is_here));
        let tile = transaction.tile_mut(coord)?;
        for patch in coord.patches().filter(|&patch| grid.stores_patch(patch)) {
            let index = patch.index_in_tile();
            let samples = grid.step.patch_samples();
            let versions = PatchVersions { tiles: tiles.clone(), index, blank: &blank };
            let [actual_paint, old_paint, new_paint] = versions.splats();
            let mut kept_paint = vec![1.0_f32; samples];
            for (id, change) in &changes {
                // After a merge, the actual delta includes the other side's bed too.
                let sculpted = versions.manual_height_delta(*id);
                let deltas = versions.deltas(*id);
                let is_repainted = actual_paint != old_paint
                    && deltas.iter().any(|delta| delta.applied_splats[index] != delta.change.splats[index]);
                if sculpted.is_none() && !is_repainted {
                    continue;
                }
                let kept = change.kept_weights(patch, bare.ground_now())?;
                if let Some(sculpted) = sculpted {
                    let added = Vec::from_iter(
                        sculpted.iter().zip(&kept).map(|(metres, kept)| round_height(metres * kept)),
                    );
                    let delta = Arc::make_mut(
                        tile.spline_deltas.entry(*id).or_insert_with(|| Arc::new(blank.clone())),
                    );
                    delta.change.heights[index] = add_heights(&delta.change.heights[index], &added, 1.0);
                    tile.ground.heights[index] = add_heights(&tile.ground.heights[index], &added, 1.0);
                }
                if is_repainted {
                    for i in 0..samples {
                        if deltas.iter().any(|delta| delta.has_painted(index, i)) {
                            kept_paint[i] = kept_paint[i].min(kept[i]);
                        }
                    }
                }
            }
            if old_paint == new_paint && kept_paint.iter().all(|&kept| kept == 1.0) {
                tile.ground.splats[index] = actual_paint.clone();
                for (id, _) in &changes {
                    let actual = versions.deltas(*id)[0];
                    let delta = Arc::make_mut(
                        tile.spline_deltas.entry(*id).or_insert_with(|| Arc::new(blank.clone())),
                    );
                    delta.change.splats[index] = actual.change.splats[index].clone();
                    delta.applied_splats[index] = actual.applied_splats[index].clone();
                }
            } else if actual_paint != old_paint {
                pending.insert(patch, Arc::new(versions.with_manual_paint(&kept_paint)));
            }
        }
        for (id, _) in changes.iter().filter(|(id, _)| bare.contents.splines.get(*id).is_none()) {
            tile.spline_deltas.remove(id);
        }
        tile.drop_blank_spline_deltas();
    }
    eviction::apply_splats(&pending, &[], transaction)
}
