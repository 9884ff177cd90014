//! Settling conflicts in everything but tiles.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::beds::remove_bed_from_conflicts;
use crate::edit::Transaction;
use crate::edit::spline::{self, SplineReapply};
use crate::error::{Error, Result, ensure};
use crate::lava::ShapeId;
use crate::world::{Contents, Item, ItemConflict, ItemId, MergeStrategy, Spline};

/// Without a `winner` the item stays as it is. With one, it also gets the fields that only the loser changed.
pub(super) fn resolve_item_conflict(
    rival: &ItemConflict,
    winner: Option<MergeStrategy>,
    contents: &mut Contents,
) -> Result<()> {
    let Some(place) = contents.conflicts.iter().position(|other| other == rival) else { return Ok(()) };
    Arc::make_mut(&mut contents.conflicts).remove(place);
    let (Some(winner), ItemConflict { id, theirs, base }) = (winner, rival) else { return Ok(()) };
    let own = contents.item(id);
    let versions = [base.as_ref(), own.as_ref(), theirs.as_ref()];
    let blended = versions.iter().all(Option::is_some).then(|| winner.merge_item(versions)).flatten();
    let mut set = |item: Option<Item>| {
        let item = item.map(|item| item.with_unique_name(contents));
        contents.set(id, item)
    };
    if blended.is_none_or(|item| set(item).is_err()) {
        match winner {
            MergeStrategy::Fail => return Err(Error::new("both sides changed one field")),
            MergeStrategy::Ours => {}
            MergeStrategy::Theirs => set(theirs.clone())?,
        }
    }
    let splines = [own, theirs.clone()].into_iter().filter_map(as_spline);
    match Vec::from_iter(splines)[..] {
        [] => Ok(()),
        ref splines => rebuild_river_lava(splines, winner, contents),
    }
}

fn as_spline(item: Option<Item>) -> Option<Spline> {
    if let Some(Item::Spline(spline)) = item { Some(spline) } else { None }
}

/// Puts the lava of the river that was kept in the place of both `versions`' lava.
fn rebuild_river_lava(versions: &[Spline], winner: MergeStrategy, contents: &mut Contents) -> Result<()> {
    let mut shapes: Vec<ShapeId> = Vec::new();
    for &id in versions.iter().flat_map(|spline| &spline.shapes) {
        if !shapes.contains(&id) {
            shapes.push(id);
        }
    }
    for rival in Vec::clone(&contents.conflicts) {
        if !matches!(rival.id, ItemId::Shape(id) if shapes.contains(&id)) {
            continue;
        }
        let versions = [rival.base.clone(), contents.item(&rival.id), rival.theirs.clone()];
        let [ours, theirs] = [MergeStrategy::Ours, MergeStrategy::Theirs]
            .map(|side| side.merge_item(versions.each_ref().map(Option::as_ref)));
        // Their outlines are about to be made anew, so only their keys can need a choice.
        if let (Some(Some(Item::Shape(ours))), Some(Some(Item::Shape(theirs))), MergeStrategy::Fail) =
            (ours, theirs, winner)
        {
            ensure!(
                ours.shape.with_outline_of(&theirs.shape) == theirs.shape,
                "both sides changed the river's keys"
            );
        }
        resolve_item_conflict(
            &rival,
            Some(if winner == MergeStrategy::Fail { MergeStrategy::Ours } else { winner }),
            contents,
        )?;
    }
    match contents.splines.get(versions[0].id).cloned() {
        Some(kept) => spline::put_with_lava(Spline { shapes, ..kept }, contents),
        None => spline::remove_river_lava(&Spline { shapes, ..versions[0].clone() }, contents),
    }
}

/// The merged land has the beds of both sides' splines. It gets those of the ones that were kept.
pub(super) fn reapply_resolved_splines(
    rivals: &[ItemConflict],
    before: &Contents,
    transaction: &mut Transaction,
) -> Result<()> {
    let redo = |rival: &ItemConflict| match rival.id {
        ItemId::Spline(id) => Some(SplineReapply { id, theirs: as_spline(rival.theirs.clone()) }),
        _ => None,
    };
    let redo = Vec::from_iter(rivals.iter().filter_map(redo));
    spline::reapply_splines(&before.splines, &redo, transaction)?;
    for coord in BTreeSet::from_iter(transaction.changed.tiles.keys().copied()) {
        redo.iter().try_for_each(|redo| remove_bed_from_conflicts(redo.id, coord, transaction))?;
    }
    Ok(())
}
