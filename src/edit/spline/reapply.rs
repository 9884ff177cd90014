//! Updating the terrain to match a changed list of splines.
//!
//! The splines that changed, and those that overlap them, are unapplied and then applied twice: in their old versions
//! and in their new ones. The difference between the actual terrain and the first result is the manual edits, which are
//! carried over onto the second.

use std::collections::{BTreeMap, BTreeSet};

use super::SplineReapply;
use super::deltas::{affected_patches, apply_spline, unapply_spline};
use super::manual_edits::{self, SplineChange};
use crate::edit::Transaction;
use crate::error::{InFile, Result};
use crate::lava::ShapeId;
use crate::store::{TileFileKind, require_readable_tile};
use crate::world::{PatchCoord, Spline, Splines, TileCoord, TileSource};

/// Updates terrain that has the `old` splines applied so that it has the transaction's.
pub(in crate::edit) fn reapply_splines(
    old: &Splines,
    forced: &[SplineReapply],
    transaction: &mut Transaction,
) -> Result<()> {
    let new = transaction.contents.splines.clone();
    let grid = transaction.contents.grid();
    let is_unchanged_in = |spline: &Spline, others: &Splines| {
        let is_same = |other: &Spline| other.has_same_bed(spline);
        forced.iter().all(|forced| forced.id != spline.id) && others.get(spline.id).is_some_and(is_same)
    };
    let mut all = Vec::from_iter(old.list().iter().map(|spline| (spline, is_unchanged_in(spline, &new))));
    let changed = new.list().iter().filter(|spline| !is_unchanged_in(spline, old));
    all.extend(
        changed
            .chain(forced.iter().flat_map(|forced| &forced.theirs).filter(|theirs| theirs.rank == 0))
            .map(|spline| (spline, false)),
    );
    all.sort_by(|(a, _), (b, _)| a.order.total_cmp(&b.order).then(a.id.cmp(&b.id)));

    // A spline that overlaps a changed one must be unapplied before it, and applied again after it.
    let mut disturbed = BTreeSet::new();
    let mut moved = BTreeMap::<ShapeId, BTreeSet<TileCoord>>::new();
    for &(spline, is_unchanged) in all.iter().skip_while(|(_, is_unchanged)| *is_unchanged) {
        let affected = affected_patches(spline, grid);
        if !is_unchanged || !affected.is_disjoint(&disturbed) {
            moved.entry(spline.id).or_default().extend(affected.iter().copied().map(PatchCoord::tile));
            disturbed.extend(affected);
        }
    }
    if moved.is_empty() {
        return Ok(());
    }

    let actual = transaction.clone();
    let mut still_applied = moved.clone();
    for (id, tiles) in all.iter().rev().filter_map(|(spline, _)| still_applied.remove_entry(&spline.id)) {
        unapply_spline(id, tiles, transaction)?;
    }
    let bare = transaction.clone();
    let progress = transaction.progress.clone();
    let apply_all =
        |splines: &Splines, part: std::ops::Range<f32>, transaction: &mut Transaction| -> Result<()> {
            let splines = splines.list().iter().filter(|spline| moved.contains_key(&spline.id));
            transaction.progress = progress.subrange(part);
            let fraction = |done: usize| done as f32 / moved.len() as f32;
            for (i, spline) in splines.enumerate() {
                apply_spline(spline, fraction(i)..fraction(i + 1), transaction)?;
            }
            Ok(())
        };
    let any_survives = moved.keys().any(|&id| old.get(id).is_some() && new.get(id).is_some());
    apply_all(&new, 0.0..if any_survives { 0.5 } else { 1.0 }, transaction)?;
    if any_survives {
        let mut unedited = bare.clone();
        unedited.contents.splines = old.clone().into();
        apply_all(old, 0.5..1.0, &mut unedited)?;
        let change = |&id: &ShapeId| {
            let forced = forced.iter().find(|forced| forced.id == id);
            Ok((id, SplineChange::between([old.get(id), new.get(id)], forced, bare.ground_now())?))
        };
        let changes = moved.keys().map(change).collect::<Result<Vec<_>>>()?;
        manual_edits::carry_over_manual_edits(&changes, [&actual, &bare, &unedited], transaction)?;
    }
    transaction.progress = progress;
    for coord in BTreeSet::from_iter(moved.into_values().flatten()) {
        let name = TileFileKind::Land.name(coord);
        require_readable_tile(&*transaction.tile(coord)?).in_file(&name)?;
    }
    Ok(())
}
