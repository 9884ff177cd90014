//! Merging everything in a map but its tiles, by id.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::merge_sets;
use crate::lava::ShapeRecord;
use crate::world::{
    Contents, Item, ItemChange, ItemConflict, ItemId, MapPart, MergeStrategy, Spline, trivial_merge,
};

/// Merges one item, or returns `None` for a conflict. A spline, landform or wood whose fields merge is still a
/// conflict if it would have to be applied to the terrain again.
fn merged(versions: [Option<&Item>; 3]) -> Option<Option<Item>> {
    if let (None, [Some(Item::Spline(a)), Some(Item::Spline(b)), Some(Item::Spline(c))]) =
        (trivial_merge(versions), versions)
        && !Spline::changes_are_independent([a, b, c])
    {
        return None;
    }
    // The tiles hold neither side's output for settings that both have changed.
    let needs_regenerating = match versions {
        [Some(Item::Landform(a)), Some(Item::Landform(b)), Some(Item::Landform(c))] => {
            ![(a, b), (a, c), (b, c)].iter().any(|(one, other)| one.has_same_land(other))
        }
        [Some(Item::Wood(a)), Some(Item::Wood(b)), Some(Item::Wood(c))] => {
            ![(a, b), (a, c), (b, c)].iter().any(|(one, other)| one.has_same_props(other))
        }
        _ => false,
    };
    if needs_regenerating { None } else { MergeStrategy::Fail.merge_item(versions) }
}

fn by_id(items: &[Item]) -> HashMap<ItemId, &Item> {
    items.iter().map(|item| (item.id(), item)).collect()
}

/// Applies to `ours` what they changed since `base`. `conflicts` holds the existing conflicts of the base, ours and
/// theirs.
pub(super) fn apply_their_changes(
    base: &[Item],
    theirs: &[Item],
    conflicts: [&[ItemConflict]; 3],
    ours: &mut Contents,
) {
    let own_items = ours.items();
    let own = by_id(&own_items);
    let others = by_id(theirs);
    let mut remaining = Vec::from_iter(merge_sets(conflicts));
    let is_resolved_by_both =
        |conflict: &&ItemConflict| !conflicts[1].contains(conflict) && !conflicts[2].contains(conflict);
    let without_base =
        Vec::from_iter(conflicts[0].iter().filter(is_resolved_by_both).map(|conflict| &conflict.id));
    let mut add = |conflict: ItemConflict| {
        if !remaining.contains(&conflict) {
            remaining.push(conflict);
        }
    };
    for &id in without_base.iter().filter(|id| own.get(id) != others.get(id)) {
        add(ItemConflict { id: id.clone(), theirs: others.get(id).copied().cloned(), base: None });
    }
    for ItemChange { id, old, new } in ItemChange::between_lists(base, theirs) {
        let own = own.get(&id).copied();
        let mut try_apply = |item: Option<Item>| {
            let item = item.map(|item| item.with_unique_name(ours));
            item.as_ref() == own || ours.set(&id, item).is_ok()
        };
        if !without_base.contains(&&id)
            && !merged([old.as_ref(), own, new.as_ref()]).is_some_and(&mut try_apply)
        {
            add(ItemConflict { id, theirs: new, base: old });
        }
    }
    retime_added_shapes(base, [&own, &others], ours);
    // Keep the order in which the files list them.
    remaining.sort_by_key(|conflict| MapPart::containing(&conflict.id));
    ours.conflicts = Arc::new(remaining);
}

/// Moving a river adds puddles to its group, each with the keyframes of an existing puddle. If the other side changed
/// that puddle's keyframes, this applies the same change to the added ones.
fn retime_added_shapes(base: &[Item], sides: [&HashMap<ItemId, &Item>; 2], merged: &mut Contents) {
    fn record(item: &Item) -> Option<&ShapeRecord> {
        if let Item::Shape(record) = item { Some(record) } else { None }
    }
    let old = BTreeMap::from_iter(base.iter().filter_map(record).map(|record| (record.id, record)));
    for (adder, other) in [(sides[0], sides[1]), (sides[1], sides[0])] {
        let is_added =
            |new: &&ShapeRecord| !old.contains_key(&new.id) && !other.contains_key(&ItemId::Shape(new.id));
        for new in adder.values().filter_map(|item| record(item)).filter(is_added) {
            let distance = |old: &&&ShapeRecord| old.shape.centre.distance(new.shape.centre);
            let is_source = |old: &&&ShapeRecord| {
                new.label.group.is_some()
                    && old.label.group == new.label.group
                    && old.shape.with_outline_of(&new.shape) == new.shape
            };
            let source = old.values().filter(is_source).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let changed = source.and_then(|old| record(other.get(&ItemId::Shape(old.id))?));
            let id = ItemId::Shape(new.id);
            if let (Some(changed), Some(_)) = (changed, merged.item(&id)) {
                let shape = changed.shape.with_outline_of(&new.shape);
                // If the change is rejected, the shape stays as it was added.
                let _ = merged.set(&id, Some(Item::Shape(ShapeRecord { shape, ..new.clone() })));
            }
        }
    }
}

pub(crate) fn contents(versions: [&Contents; 3]) -> Contents {
    let [base, ours, theirs] = versions;
    if theirs == base {
        return ours.clone();
    }
    let mut merged = ours.clone();
    for part in MapPart::all() {
        // A list that only they changed keeps their order.
        let has_conflicts = base.conflicts.iter().any(|conflict| MapPart::containing(&conflict.id) == part);
        if !has_conflicts && !ours.differs_in(part, base) && theirs.differs_in(part, base) {
            merged.copy_part(part, theirs);
        }
        match trivial_merge(versions.map(|contents| contents.damaged.get(&part))).flatten() {
            Some(damage) => Arc::make_mut(&mut merged.damaged).insert(part, damage.clone()),
            None => Arc::make_mut(&mut merged.damaged).remove(&part),
        };
    }
    apply_their_changes(
        &base.items(),
        &theirs.items(),
        versions.map(|contents| &contents.conflicts[..]),
        &mut merged,
    );
    merged
}
