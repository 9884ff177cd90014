//! Keeping what has been sculpted and painted on a road or river, wherever laying it again leaves it in its place.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Redo;
use super::bed::Bed;
use super::trace::combined;
use crate::edit::Transaction;
use crate::edit::brush::mask::smoothstep;
use crate::edit::kernels::sample_weights::{self, Mix};
use crate::edit::paint::eviction::{self, Wishes};
use crate::error::Result;
use crate::lava::ShapeId;
use crate::world::{Ground, HeightPatch, PatchCoord, SplatPatch, Spline, Tile, Tiles, Trace, round_height};

/// A stretch keeps all that was done to it if it shifts by the first of these, in metres, and none by the second.
const SHIFTS: (f32, f32) = (1.0, 3.0);

/// What has become of a spline's course.
pub(super) enum Course<'a> {
    /// It only lies on one that has changed.
    Unchanged,
    /// From the first to the second.
    Moved(Box<[Bed<'a>; 2]>),
    /// Ours and theirs are merged into the third.
    Merged(Box<[Bed<'a>; 3]>),
    /// It is added, removed, or laid afresh.
    Renewed,
}

impl<'a> Course<'a> {
    /// Of its old version and its new one, on the `bare` ground.
    pub fn between(versions: [Option<&'a Spline>; 2], redo: Option<&'a Redo>, bare: Ground) -> Result<Self> {
        let bed = |spline| Bed::over(spline, bare);
        Ok(match (versions, redo) {
            ([Some(old), Some(new)], None) if (old.way, &old.points) == (new.way, &new.points) => {
                Self::Unchanged
            }
            ([Some(old), Some(new)], None) => Self::Moved(Box::new([bed(old)?, bed(new)?])),
            ([Some(old), Some(new)], Some(Redo { theirs: Some(theirs), .. })) => {
                Self::Merged(Box::new([bed(old)?, bed(theirs)?, bed(new)?]))
            }
            _ => Self::Renewed,
        })
    }

    /// For each sample of a patch, the share of later work on this spline that stays.
    fn kept(&self, patch: PatchCoord, bare: Ground) -> Result<Vec<f32>> {
        let samples = bare.grid.step.patch_samples();
        Ok(match self {
            Self::Unchanged => vec![1.0; samples],
            Self::Renewed => vec![0.0; samples],
            Self::Moved(beds) => match beds.each_ref().map(|bed| bed.distances(patch, bare.grid)) {
                [Some(old), Some(new)] => old
                    .iter()
                    .zip(new)
                    .map(|(old, new)| smoothstep(SHIFTS.1, SHIFTS.0, (old - new).abs()))
                    .collect(),
                [None, None] => vec![1.0; samples],
                _ => vec![0.0; samples],
            },
            Self::Merged(beds) => {
                let laid = |bed: &Bed| match bed.footprint.contains_key(&patch) {
                    true => bed.laid_on(patch, bare).map(|(heights, shares)| (heights, shares.rounded())),
                    false => Ok((bare.heights(patch)?, bare.splat(patch)?)),
                };
                let [ours, theirs, merged] = [laid(&beds[0])?, laid(&beds[1])?, laid(&beds[2])?];
                let is_alike = |i: usize| {
                    [&ours, &theirs]
                        .iter()
                        .all(|side| side.0[i] == merged.0[i] && side.1.layers(i).eq(merged.1.layers(i)))
                };
                (0..samples).map(|i| f32::from(is_alike(i))).collect()
            }
        })
    }
}

/// One patch of the land as it really is, as the old splines alone would leave it, and as the new ones do.
struct Versions<'a> {
    tiles: [Arc<Tile>; 3],
    index: usize,
    blank: &'a Trace,
}

impl Versions<'_> {
    fn traces(&self, id: ShapeId) -> [&Trace; 3] {
        self.tiles.each_ref().map(|tile| tile.traces.get(&id).map_or(self.blank, Arc::as_ref))
    }

    fn splats(&self) -> [&Arc<SplatPatch>; 3] {
        self.tiles.each_ref().map(|tile| &tile.ground.splats[self.index])
    }

    /// The metres by which the ground on a spline is not as laying it would leave it; none if it is.
    fn sculpted(&self, id: ShapeId) -> Option<HeightPatch> {
        let [real, unworked, _] = self.traces(id).map(|trace| &trace.change.heights[self.index]);
        (real != unworked).then(|| combined(real, unworked, -1.0))
    }

    /// With the `kept` share of the later paint.
    fn painted(&self, kept: &[f32]) -> SplatPatch {
        sample_weights::splat_of(kept.len(), None, |i| {
            let [real, old, new] = self.splats().map(|splat| Mix::at(splat, i));
            let lost: f32 =
                old.layers().map(|(material, weight)| (weight - real.weight_of(material)).max(0.0)).sum();
            // The change of course shows as far as it has not been painted over.
            let (showing, mut mix) = (1.0 - lost / 255.0, Mix::default());
            for (source, share) in
                [(&real, kept[i]), (&new, 1.0 - kept[i] + kept[i] * showing), (&old, -kept[i] * showing)]
            {
                source.layers().for_each(|(material, weight)| mix.add(material, share * weight));
            }
            Mix::of(mix.layers().filter(|&(_, weight)| weight >= 0.5))
        })
    }
}

/// Gives `transaction`, which has the new splines, the work that the `real` land has beyond the `unworked`.
pub(super) fn carry_over(
    courses: &[(ShapeId, Course)],
    [real, bare, unworked]: [&Transaction; 3],
    transaction: &mut Transaction,
) -> Result<()> {
    let (grid, mut wishes) = (transaction.contents.grid(), Wishes::new());
    let blank = Trace::blank(grid.step);
    for coord in
        BTreeSet::from_iter(unworked.changed.tiles.keys().chain(transaction.changed.tiles.keys()).copied())
    {
        transaction.monitor.proceed()?;
        let tiles = [real.tile(coord)?, unworked.tile(coord)?, transaction.tile(coord)?];
        let is_here = |(id, _): &&(ShapeId, Course)| tiles.iter().any(|tile| tile.traces.contains_key(id));
        let courses = Vec::from_iter(courses.iter().filter(is_here));
        let tile = transaction.tile_mut(coord)?;
        for patch in coord.patches().filter(|&patch| grid.stores(patch)) {
            let (index, samples) = (patch.index_in_tile(), grid.step.patch_samples());
            let versions = Versions { tiles: tiles.clone(), index, blank: &blank };
            let [real_paint, old_paint, new_paint] = versions.splats();
            let mut kept_paint = vec![1.0_f32; samples];
            for (id, course) in &courses {
                // After a merge the real trace has the other side's bed too.
                let (sculpted, traces) = (versions.sculpted(*id), versions.traces(*id));
                let is_repainted = real_paint != old_paint
                    && traces.iter().any(|trace| trace.laid[index] != trace.change.splats[index]);
                if sculpted.is_none() && !is_repainted {
                    continue;
                }
                let kept = course.kept(patch, bare.now())?;
                if let Some(sculpted) = sculpted {
                    let added = Vec::from_iter(
                        sculpted.iter().zip(&kept).map(|(metres, kept)| round_height(metres * kept)),
                    );
                    let trace =
                        Arc::make_mut(tile.traces.entry(*id).or_insert_with(|| Arc::new(blank.clone())));
                    trace.change.heights[index] = combined(&trace.change.heights[index], &added, 1.0);
                    tile.ground.heights[index] = combined(&tile.ground.heights[index], &added, 1.0);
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
                    let trace =
                        Arc::make_mut(tile.traces.entry(*id).or_insert_with(|| Arc::new(blank.clone())));
                    (trace.change.splats[index], trace.laid[index]) =
                        (real.change.splats[index].clone(), real.laid[index].clone());
                }
            } else if real_paint != old_paint {
                wishes.insert(patch, Arc::new(versions.painted(&kept_paint)));
            }
        }
        for (id, _) in courses.iter().filter(|(id, _)| bare.contents.splines.get(*id).is_none()) {
            tile.traces.remove(id);
        }
        tile.drop_blank_traces();
    }
    eviction::lay_paint(&wishes, &[], transaction)
}
