//! Merging everything in a map but its tiles, by id.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::merge_sets;
use crate::lava::ShapeRecord;
use crate::world::{
    Contents, Item, ItemChange, ItemConflict, ItemId, MapPart, MergeStrategy, Spline, trivial_merge,
};

/// None for a conflict. That includes a road or river whose fields merge, but whose bed has to be laid again.
fn merged(versions: [Option<&Item>; 3]) -> Option<Option<Item>> {
    if let (None, [Some(Item::Spline(a)), Some(Item::Spline(b)), Some(Item::Spline(c))]) =
        (trivial_merge(versions), versions)
        && !Spline::changes_are_independent([a, b, c])
    {
        return None;
    }
    MergeStrategy::Fail.merge_item(versions)
}

fn by_id(items: &[Item]) -> HashMap<ItemId, &Item> {
    items.iter().map(|item| (item.id(), item)).collect()
}

/// Brings into `ours` what they changed since `base`. `rivals` are those of the base, ours and theirs.
pub(super) fn apply_their_changes(
    base: &[Item],
    theirs: &[Item],
    rivals: [&[ItemConflict]; 3],
    ours: &mut Contents,
) {
    let own_items = ours.items();
    let (own, others) = (by_id(&own_items), by_id(theirs));
    let mut left = Vec::from_iter(merge_sets(rivals));
    let is_settled_twice = |rival: &&ItemConflict| !rivals[1].contains(rival) && !rivals[2].contains(rival);
    let unknown = Vec::from_iter(rivals[0].iter().filter(is_settled_twice).map(|rival| &rival.id));
    let mut add = |rival: ItemConflict| {
        if !left.contains(&rival) {
            left.push(rival);
        }
    };
    for &id in unknown.iter().filter(|id| own.get(id) != others.get(id)) {
        add(ItemConflict { id: id.clone(), theirs: others.get(id).copied().cloned(), base: None });
    }
    for ItemChange { id, old, new } in ItemChange::between_lists(base, theirs) {
        let own = own.get(&id).copied();
        let mut takes = |item: Option<Item>| {
            let item = item.map(|item| item.with_unique_name(ours));
            item.as_ref() == own || ours.set(&id, item).is_ok()
        };
        if !unknown.contains(&&id) && !merged([old.as_ref(), own, new.as_ref()]).is_some_and(&mut takes) {
            add(ItemConflict { id, theirs: new, base: old });
        }
    }
    retime_added_shapes(base, [&own, &others], ours);
    // As their files list them.
    left.sort_by_key(|rival| MapPart::containing(&rival.id));
    ours.conflicts = Arc::new(left);
}

/// Moving a river adds puddles to its group, each with the keys of an old one. If the other side has changed that one's
/// keys, they get the change too.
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
            let is_forebear = |old: &&&ShapeRecord| {
                new.label.group.is_some()
                    && old.label.group == new.label.group
                    && old.shape.with_outline_of(&new.shape) == new.shape
            };
            let forebear =
                old.values().filter(is_forebear).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let changed = forebear.and_then(|old| record(other.get(&ItemId::Shape(old.id))?));
            let id = ItemId::Shape(new.id);
            if let (Some(changed), Some(_)) = (changed, merged.item(&id)) {
                let shape = changed.shape.with_outline_of(&new.shape);
                // If that is refused, it stays as it was added.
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
    for part in MapPart::ALL {
        // A list that only they changed keeps their order too.
        let has_conflicts = base.conflicts.iter().any(|rival| MapPart::containing(&rival.id) == part);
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
