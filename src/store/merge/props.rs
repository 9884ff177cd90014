//! Merging a tile's props, by id. Every version of a prop is in the file of the tile that owns it. If the versions are
//! in different tiles, other files must change too, so the prop is left as a conflict that resolves automatically.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use crate::world::{
    CropMark, MergeStrategy, PlacedProp, PropConflict, PropId, SampleStep, TileCoord, TileProps,
    trivial_merge,
};

pub(super) fn merge(tile: TileCoord, versions: [&TileProps; 3]) -> TileProps {
    let [base, ours, theirs] = versions;
    let by_id: [BTreeMap<PropId, &PlacedProp>; 3] = versions.map(|props| {
        let moved = props.moved_out.values().map(|moved| &moved.prop);
        props.all().chain(moved).map(|prop| (prop.id, prop)).collect()
    });
    let mut merged = ours.clone();
    merged.cropped = MergeStrategy::Ours.pick(versions.map(|props| props.cropped)).flatten();
    merged.tombstones.retain(|id| theirs.tombstones.contains(id) || !base.tombstones.contains(id));
    merged.tombstones.extend(theirs.tombstones.difference(&base.tombstones));
    merged.felled.retain(|id| theirs.felled.contains(id) || !base.felled.contains(id));
    merged.felled.extend(theirs.felled.difference(&base.felled));
    merged.removed.extend(theirs.removed.difference(&base.removed));
    merged.conflicts.retain(|id, _| theirs.conflicts.contains_key(id) || !base.conflicts.contains_key(id));
    let added = theirs.conflicts.iter().filter(|(id, conflict)| base.conflicts.get(id) != Some(conflict));
    merged.conflicts.extend(added.map(|(&id, conflict)| (id, conflict.clone())));
    let crops = CropMark::new_since_base(versions.map(|props| props.cropped));
    let is_cropped_by = |side: usize, prop: Option<&PlacedProp>| {
        crops[side].zip(prop).is_some_and(|(mark, prop)| prop.tile() == tile && !survives_crop(mark, prop.at))
    };
    // Removals come first, to make room for additions.
    let (removed, others): (BTreeSet<PropId>, BTreeSet<PropId>) =
        by_id.iter().flat_map(BTreeMap::keys).partition(|id| !by_id[2].contains_key(id));
    for id in removed.into_iter().chain(others) {
        let found @ [old, own, other] = by_id.each_ref().map(|props| props.get(&id).copied());
        let is_unresolved = merged.conflicts.contains_key(&id);
        if let Some(conflict) = base.conflicts.get(&id)
            && !is_unresolved
            && own != other
        {
            // Both sides resolved the base's conflict. If it resolves automatically, that result is the true base.
            let base = conflict.base.as_ref().and_then(|_| {
                MergeStrategy::Fail
                    .merge_prop([conflict.base.as_ref(), old, conflict.theirs.as_ref()])
                    .flatten()
            });
            merged.conflicts.insert(id, PropConflict { theirs: other.cloned(), base });
            continue;
        }
        if own.or(other).is_none() && is_cropped_by(0, old) != is_cropped_by(1, old) {
            merged.removed.insert(id);
        }
        let tiles = found.map(|prop| prop.map(|prop| prop.tile()));
        // A crop removes only the props still in the cropped area, and not those that the other side moved out.
        let has_escaped = |cropper: usize| {
            is_cropped_by(cropper, old) && tiles[1 + cropper].is_none() && tiles[2 - cropper] != tiles[0]
        };
        let stays_with_owner = found.iter().flatten().all(|prop| prop.owner.is_some() && prop.tile() == tile)
            && old.is_none_or(PlacedProp::is_generated);
        let is_removed_and_erased =
            own.xor(other).zip(old).is_some_and(|(new, old)| new.differs_only_in_erasure(old));
        let is_conflict = trivial_merge(found).is_none()
            && tiles != [tiles[0]; 3]
            && !stays_with_owner
            && !is_removed_and_erased
            || other != old && is_cropped_by(0, other)
            || own != old && is_cropped_by(1, own);
        let prop = match (has_escaped(0), has_escaped(1)) {
            (true, _) if !is_cropped_by(0, other) => Some(other.cloned()),
            (_, true) if !is_cropped_by(1, own) => Some(own.cloned()),
            _ if is_conflict => None,
            _ => MergeStrategy::Fail.merge_prop(found),
        };
        // It is also a conflict if the tile is too full to take the prop.
        if prop.clone().is_none_or(|prop| prop.as_ref() != own && merged.set(tile, id, prop).is_err()) {
            let base = if is_unresolved { None } else { old };
            merged.conflicts.insert(id, PropConflict { theirs: other.cloned(), base: base.cloned() });
        } else if prop.flatten().is_some() {
            merged.tombstones.remove(&id);
        }
        if let Some(moved) = merged.moved_out.get_mut(&id) {
            let mut sides = [ours, theirs].into_iter().filter_map(|side| side.moved_out.get(&id));
            moved.was_at =
                sides.find(|side| side.prop.tile() == moved.prop.tile()).and_then(|side| side.was_at);
        }
    }
    merged
}

fn survives_crop(mark: CropMark, position: DVec2) -> bool {
    let kept = mark.kept_samples(SampleStep::Metre);
    position.cmpge(kept.min.as_dvec2()).all() && position.cmple(kept.max.as_dvec2()).all()
}
