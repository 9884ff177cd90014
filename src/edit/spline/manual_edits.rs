//! Keeping what has been sculpted and painted on a road or river, wherever laying it again leaves it in its place.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::SplineReapply;
use super::bed::SplineBed;
use super::trace::add_heights;
use crate::edit::Transaction;
use crate::edit::brush::mask::smoothstep;
use crate::edit::kernels::sample_weights::{self, SampleWeights};
use crate::edit::paint::eviction::{self, PendingSplats};
use crate::error::Result;
use crate::lava::ShapeId;
use crate::world::{
    Ground, HeightPatch, PatchCoord, SplatPatch, Spline, SplineDelta, Tile, TileSource, round_height,
};

/// A stretch keeps all that was done to it if it shifts by the first of these, in metres, and none by the second.
const SHIFT_FADE_METRES: (f32, f32) = (1.0, 3.0);

/// What has become of a spline's course.
pub(super) enum SplineChange<'a> {
    /// It only lies on one that has changed.
    Unchanged,
    /// From the first to the second.
    Moved(Box<[SplineBed<'a>; 2]>),
    /// Ours and theirs are merged into the third.
    Merged(Box<[SplineBed<'a>; 3]>),
    /// It is added, removed, or laid afresh.
    Replaced,
}

impl<'a> SplineChange<'a> {
    /// Of its old version and its new one, on the `bare` ground.
    pub fn between(
        versions: [Option<&'a Spline>; 2],
        redo: Option<&'a SplineReapply>,
        bare: Ground,
    ) -> Result<Self> {
        let bed = |spline| SplineBed::new(spline, bare);
        Ok(match (versions, redo) {
            ([Some(old), Some(new)], None) if (old.way, &old.points) == (new.way, &new.points) => {
                Self::Unchanged
            }
            ([Some(old), Some(new)], None) => Self::Moved(Box::new([bed(old)?, bed(new)?])),
            ([Some(old), Some(new)], Some(SplineReapply { theirs: Some(theirs), .. })) => {
                Self::Merged(Box::new([bed(old)?, bed(theirs)?, bed(new)?]))
            }
            _ => Self::Replaced,
        })
    }

    /// For each sample of a patch, the share of later work on this spline that stays.
    fn kept_weights(&self, patch: PatchCoord, bare: Ground) -> Result<Vec<f32>> {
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
                let laid = |bed: &SplineBed| match bed.footprint.contains_key(&patch) {
                    true => {
                        bed.apply_to_patch(patch, bare).map(|(heights, shares)| (heights, shares.quantise()))
                    }
                    false => Ok((bare.heights(patch)?, bare.splat(patch)?)),
                };
                let [ours, theirs, merged] = [laid(&beds[0])?, laid(&beds[1])?, laid(&beds[2])?];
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

/// One patch of the land as it really is, as the old splines alone would leave it, and as the new ones do.
struct PatchVersions<'a> {
    tiles: [Arc<Tile>; 3],
    index: usize,
    blank: &'a SplineDelta,
}

impl PatchVersions<'_> {
    fn traces(&self, id: ShapeId) -> [&SplineDelta; 3] {
        self.tiles.each_ref().map(|tile| tile.spline_deltas.get(&id).map_or(self.blank, Arc::as_ref))
    }

    fn splats(&self) -> [&Arc<SplatPatch>; 3] {
        self.tiles.each_ref().map(|tile| &tile.ground.splats[self.index])
    }

    /// The metres by which the ground on a spline is not as laying it would leave it; none if it is.
    fn manual_height_delta(&self, id: ShapeId) -> Option<HeightPatch> {
        let [real, unworked, _] = self.traces(id).map(|trace| &trace.change.heights[self.index]);
        (real != unworked).then(|| add_heights(real, unworked, -1.0))
    }

    /// With the `kept` share of the later paint.
    fn with_manual_paint(&self, kept: &[f32]) -> SplatPatch {
        sample_weights::build_splat(kept.len(), None, |i| {
            let [real, old, new] = self.splats().map(|splat| SampleWeights::at(splat, i));
            let lost: f32 =
                old.iter().map(|(material, weight)| (weight - real.weight_of(material)).max(0.0)).sum();
            // The change of course shows as far as it has not been painted over.
            let (showing, mut mix) = (1.0 - lost / 255.0, SampleWeights::default());
            for (source, share) in
                [(&real, kept[i]), (&new, 1.0 - kept[i] + kept[i] * showing), (&old, -kept[i] * showing)]
            {
                source.iter().for_each(|(material, weight)| mix.add(material, share * weight));
            }
            SampleWeights::from_weights(mix.iter().filter(|&(_, weight)| weight >= 0.5))
        })
    }
}

/// Gives `transaction`, which has the new splines, the work that the `real` land has beyond the `unworked`.
pub(super) fn carry_over_manual_edits(
    courses: &[(ShapeId, SplineChange)],
    [real, bare, unworked]: [&Transaction; 3],
    transaction: &mut Transaction,
) -> Result<()> {
    let (grid, mut wishes) = (transaction.contents.grid(), PendingSplats::new());
    let blank = SplineDelta::blank(grid.step);
    for coord in
        BTreeSet::from_iter(unworked.changed.tiles.keys().chain(transaction.changed.tiles.keys()).copied())
    {
        transaction.progress.check_cancelled()?;
        let tiles = [real.tile(coord)?, unworked.tile(coord)?, transaction.tile(coord)?];
        let is_here =
            |(id, _): &&(ShapeId, SplineChange)| tiles.iter().any(|tile| tile.spline_deltas.contains_key(id));
        let courses = Vec::from_iter(courses.iter().filter(is_here));
        let tile = transaction.tile_mut(coord)?;
        for patch in coord.patches().filter(|&patch| grid.stores_patch(patch)) {
            let (index, samples) = (patch.index_in_tile(), grid.step.patch_samples());
            let versions = PatchVersions { tiles: tiles.clone(), index, blank: &blank };
            let [real_paint, old_paint, new_paint] = versions.splats();
            let mut kept_paint = vec![1.0_f32; samples];
            for (id, course) in &courses {
                // After a merge the real trace has the other side's bed too.
                let (sculpted, traces) = (versions.manual_height_delta(*id), versions.traces(*id));
                let is_repainted = real_paint != old_paint
                    && traces.iter().any(|trace| trace.applied_splats[index] != trace.change.splats[index]);
                if sculpted.is_none() && !is_repainted {
                    continue;
                }
                let kept = course.kept_weights(patch, bare.ground_now())?;
                if let Some(sculpted) = sculpted {
                    let added = Vec::from_iter(
                        sculpted.iter().zip(&kept).map(|(metres, kept)| round_height(metres * kept)),
                    );
                    let trace = Arc::make_mut(
                        tile.spline_deltas.entry(*id).or_insert_with(|| Arc::new(blank.clone())),
                    );
                    trace.change.heights[index] = add_heights(&trace.change.heights[index], &added, 1.0);
                    tile.ground.heights[index] = add_heights(&tile.ground.heights[index], &added, 1.0);
                }
                for i in (0..samples)
                    .filter(|&i| is_repainted && traces.iter().any(|trace| trace.has_painted(index, i)))
                {
                    kept_paint[i] = kept_paint[i].min(kept[i]);
                }
            }
            if old_paint == new_paint && kept_paint.iter().all(|&kept| kept == 1.0) {
                tile.ground.splats[index] = real_paint.clone();
                for (id, _) in &courses {
                    let real = versions.traces(*id)[0];
                    let trace = Arc::make_mut(
                        tile.spline_deltas.entry(*id).or_insert_with(|| Arc::new(blank.clone())),
                    );
                    (trace.change.splats[index], trace.applied_splats[index]) =
                        (real.change.splats[index].clone(), real.applied_splats[index].clone());
                }
            } else if real_paint != old_paint {
                wishes.insert(patch, Arc::new(versions.with_manual_paint(&kept_paint)));
            }
        }
        for (id, _) in courses.iter().filter(|(id, _)| bare.contents.splines.get(*id).is_none()) {
            tile.spline_deltas.remove(id);
        }
        tile.drop_blank_spline_deltas();
    }
    eviction::apply_splats(&wishes, &[], transaction)
}
