//! Bringing the land into line with a changed list of splines.
//!
//! The splines that changed, and those that lie on them, are lifted and laid again twice: as they were, and as they
//! are. Whatever the real land has beyond the first is work done since, which goes onto the second.

use std::collections::{BTreeMap, BTreeSet};

use super::manual_edits::{self, SplineChange};
use super::trace::{affected_patches, apply_spline, unapply_spline};
use crate::edit::Transaction;
use crate::error::{InFile, Result};
use crate::lava::ShapeId;
use crate::store::{TileFileKind, require_readable_tile};
use crate::world::{PatchCoord, Spline, Splines, TileCoord, TileSource};

/// A spline to lay again, even if it has not changed.
pub(in crate::edit) struct SplineReapply {
    pub id: ShapeId,
    /// The other side's version, whose bed a merge has mixed with ours. Without one, all of it is laid afresh.
    pub theirs: Option<Spline>,
}

/// Makes the land that had the `old` splines on it have the transaction's.
pub(in crate::edit) fn reapply_splines(
    old: &Splines,
    redo: &[SplineReapply],
    transaction: &mut Transaction,
) -> Result<()> {
    let (new, grid) = (transaction.contents.splines.clone(), transaction.contents.grid());
    let lies_alike = |spline: &Spline, others: &Splines| {
        let is_same = |other: &Spline| (other.way, &other.points) == (spline.way, &spline.points);
        redo.iter().all(|redo| redo.id != spline.id) && others.get(spline.id).is_some_and(is_same)
    };
    let mut all = Vec::from_iter(old.list().iter().map(|spline| (spline, lies_alike(spline, &new))));
    let changed = new.list().iter().filter(|spline| !lies_alike(spline, old));
    all.extend(changed.chain(redo.iter().flat_map(|redo| &redo.theirs)).map(|spline| (spline, false)));
    all.sort_by(|(a, _), (b, _)| a.order.total_cmp(&b.order).then(a.id.cmp(&b.id)));

    // A spline that lies on a changed one has to come off first, and go on again after it.
    let (mut disturbed, mut moved) = (BTreeSet::new(), BTreeMap::<ShapeId, BTreeSet<TileCoord>>::new());
    for &(spline, is_unchanged) in all.iter().skip_while(|(_, is_unchanged)| *is_unchanged) {
        let reach = affected_patches(spline, grid);
        if !is_unchanged || !reach.is_disjoint(&disturbed) {
            moved.entry(spline.id).or_default().extend(reach.iter().copied().map(PatchCoord::tile));
            disturbed.extend(reach);
        }
    }
    if moved.is_empty() {
        return Ok(());
    }

    let (real, mut unlifted) = (transaction.clone(), moved.clone());
    for (id, tiles) in all.iter().rev().filter_map(|(spline, _)| unlifted.remove_entry(&spline.id)) {
        unapply_spline(id, tiles, transaction)?;
    }
    let (bare, monitor) = (transaction.clone(), transaction.progress.clone());
    let lay_all = |splines: &Splines, part: std::ops::Range<f32>, transaction: &mut Transaction| {
        let splines = splines.list().iter().filter(|spline| moved.contains_key(&spline.id));
        transaction.progress = monitor.part(part);
        let share = |laid: usize| laid as f32 / moved.len() as f32;
        splines
            .enumerate()
            .try_for_each(|(i, spline)| apply_spline(spline, share(i)..share(i + 1), transaction))
    };
    let stays = moved.keys().any(|&id| old.get(id).is_some() && new.get(id).is_some());
    lay_all(&new, 0.0..if stays { 0.5 } else { 1.0 }, transaction)?;
    if stays {
        let mut unworked = bare.clone();
        unworked.contents.splines = old.clone().into();
        lay_all(old, 0.5..1.0, &mut unworked)?;
        let course = |&id: &ShapeId| {
            let redo = redo.iter().find(|redo| redo.id == id);
            Ok((id, SplineChange::between([old.get(id), new.get(id)], redo, bare.ground_now())?))
        };
        let courses = moved.keys().map(course).collect::<Result<Vec<_>>>()?;
        manual_edits::carry_over_manual_edits(&courses, [&real, &bare, &unworked], transaction)?;
    }
    transaction.progress = monitor;
    for coord in BTreeSet::from_iter(moved.into_values().flatten()) {
        let name = TileFileKind::Land.name(coord);
        require_readable_tile(&*transaction.tile(coord)?).in_file(&name)?;
    }
    Ok(())
}
