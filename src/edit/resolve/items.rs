//! Resolving conflicts in the map's contents, which is everything but tiles.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::beds::remove_bed_from_conflicts;
use super::regenerate;
use crate::edit::spline::{self, SplineReapply};
use crate::edit::{Transaction, layers};
use crate::error::{Error, Result, ensure};
use crate::lava::ShapeId;
use crate::world::{Contents, Item, ItemConflict, ItemId, MergeStrategy, Spline};

/// Without a `winner` the item stays as it is. With one, it takes the winner's version plus the fields that only the
/// loser changed.
pub(super) fn resolve_item_conflict(
    conflict: &ItemConflict,
    winner: Option<MergeStrategy>,
    contents: &mut Contents,
) -> Result<()> {
    let Some(index) = contents.conflicts.iter().position(|other| other == conflict) else { return Ok(()) };
    Arc::make_mut(&mut contents.conflicts).remove(index);
    let (Some(winner), ItemConflict { id, theirs, base }) = (winner, conflict) else { return Ok(()) };
    let current = contents.item(id);
    let versions = [base.as_ref(), current.as_ref(), theirs.as_ref()];
    let blended = match versions {
        [Some(_), Some(_), Some(_)] => winner.merge_item(versions),
        // A road that only gained or lost a bridge need not hold up its removal.
        [Some(Item::Spline(old)), Some(Item::Spline(new)), None]
        | [Some(Item::Spline(old)), None, Some(Item::Spline(new))]
            if winner == MergeStrategy::Fail =>
        {
            (Spline { spans: old.spans.clone(), auto_paint: old.auto_paint.clone(), ..new.clone() } == *old)
                .then_some(None)
        }
        _ => None,
    };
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
    if let ItemId::Layer(layer) = *id
        && contents.layers.get(layer).is_none()
    {
        layers::remove_objects(layer, contents)?;
    }
    let splines = [current, theirs.clone()].into_iter().filter_map(as_spline);
    match Vec::from_iter(splines)[..] {
        [] => Ok(()),
        ref splines => rebuild_river_lava(splines, winner, contents),
    }
}

fn as_spline(item: Option<Item>) -> Option<Spline> {
    if let Some(Item::Spline(spline)) = item { Some(spline) } else { None }
}

/// Replaces the lava of both `versions` of a river with that of the version that was kept.
fn rebuild_river_lava(versions: &[Spline], winner: MergeStrategy, contents: &mut Contents) -> Result<()> {
    let mut shapes: Vec<ShapeId> = Vec::new();
    for &id in versions.iter().flat_map(|spline| &spline.shapes) {
        if !shapes.contains(&id) {
            shapes.push(id);
        }
    }
    for conflict in Vec::clone(&contents.conflicts) {
        if !matches!(conflict.id, ItemId::Shape(id) if shapes.contains(&id)) {
            continue;
        }
        let versions = [conflict.base.clone(), contents.item(&conflict.id), conflict.theirs.clone()];
        let [ours, theirs] = [MergeStrategy::Ours, MergeStrategy::Theirs]
            .map(|side| side.merge_item(versions.each_ref().map(Option::as_ref)));
        // The outlines are about to be rebuilt, so only the keyframes can need a choice.
        if let (Some(Some(Item::Shape(ours))), Some(Some(Item::Shape(theirs))), MergeStrategy::Fail) =
            (ours, theirs, winner)
        {
            ensure!(
                ours.shape.with_outline_of(&theirs.shape) == theirs.shape,
                "both sides changed the river's keyframes"
            );
        }
        resolve_item_conflict(
            &conflict,
            Some(if winner == MergeStrategy::Fail { MergeStrategy::Ours } else { winner }),
            contents,
        )?;
    }
    match contents.splines.get(versions[0].id).cloned() {
        Some(kept) => spline::put_with_lava(Spline { shapes, ..kept }, contents),
        None => spline::remove_river_lava(&Spline { shapes, ..versions[0].clone() }, contents),
    }
}

/// The merged land has what both sides' splines and landforms made. This replaces that with what the versions that were
/// kept make.
pub(super) fn reapply_resolved_items(
    conflicts: &[ItemConflict],
    before: &Contents,
    transaction: &mut Transaction,
) -> Result<()> {
    let to_reapply = |conflict: &ItemConflict| match conflict.id {
        ItemId::Spline(id) => Some(SplineReapply { id, theirs: as_spline(conflict.theirs.clone()) }),
        _ => None,
    };
    let splines = Vec::from_iter(conflicts.iter().filter_map(to_reapply));
    for conflict in conflicts {
        regenerate::after_resolving(conflict, before, transaction)?;
    }
    transaction.follow_objects(&splines)?;
    for coord in BTreeSet::from_iter(transaction.changed.tiles.keys().copied()) {
        for resolved in &splines {
            remove_bed_from_conflicts(resolved.id, coord, transaction)?;
        }
    }
    Ok(())
}
