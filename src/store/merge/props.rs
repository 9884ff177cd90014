//! Merging a tile's props, by id. Every version of a prop is in the file of its home tile. If those stand in several
//! tiles, other files have to change too, so it is left as a conflict that needs no choice.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use crate::world::{
    CropMark, MergeStrategy, PlacedProp, PropConflict, PropId, SampleStep, TileCoord, TileProps,
    trivial_merge,
};

pub(super) fn merge(tile: TileCoord, versions: [&TileProps; 3]) -> TileProps {
    let [base, ours, theirs] = versions;
    let by_id: [BTreeMap<PropId, PlacedProp>; 3] = versions.map(|props| {
        let away = props.moved_out.values().map(|away| &away.prop);
        props.iter().chain(away).map(|prop| (prop.id, *prop)).collect()
    });
    let mut merged = ours.clone();
    merged.cropped = MergeStrategy::Ours.pick(versions.map(|props| props.cropped)).flatten();
    merged.departed.retain(|id| theirs.departed.contains(id) || !base.departed.contains(id));
    merged.departed.extend(theirs.departed.difference(&base.departed));
    merged.removed.extend(theirs.removed.difference(&base.removed));
    merged.conflicts.retain(|id, _| theirs.conflicts.contains_key(id) || !base.conflicts.contains_key(id));
    merged
        .conflicts
        .extend(theirs.conflicts.iter().filter(|(id, rival)| base.conflicts.get(id) != Some(rival)));
    let crops = CropMark::new_since_base(versions.map(|props| props.cropped));
    let is_cropped_by = |side: usize, prop: Option<PlacedProp>| {
        crops[side].zip(prop).is_some_and(|(mark, prop)| prop.tile() == tile && !keeps(mark, prop.at))
    };
    // What is gone comes first, so that it makes room for the rest.
    let (gone, others): (BTreeSet<PropId>, BTreeSet<PropId>) =
        by_id.iter().flat_map(BTreeMap::keys).partition(|id| !by_id[2].contains_key(id));
    for id in gone.into_iter().chain(others) {
        let found @ [old, own, other] = by_id.each_ref().map(|props| props.get(&id).copied());
        let is_open = merged.conflicts.contains_key(&id);
        if let (Some(rival), false, true) = (base.conflicts.get(&id), is_open, own != other) {
            // Both sides have settled the base's conflict. If that needed no choice, its result is the true base.
            let base = rival
                .base
                .and_then(|_| MergeStrategy::Fail.merge_prop([rival.base, old, rival.theirs]).flatten());
            merged.conflicts.insert(id, PropConflict { theirs: other, base });
            continue;
        }
        if own.or(other).is_none() && is_cropped_by(0, old) != is_cropped_by(1, old) {
            merged.removed.insert(id);
        }
        let tiles = found.map(|prop| prop.map(|prop| prop.tile()));
        // A crop takes only what is still there, and not what the other side has moved out.
        let has_escaped = |cropper: usize| {
            is_cropped_by(cropper, old) && tiles[1 + cropper].is_none() && tiles[2 - cropper] != tiles[0]
        };
        let is_contested = trivial_merge(found).is_none() && tiles != [tiles[0]; 3]
            || other != old && is_cropped_by(0, other)
            || own != old && is_cropped_by(1, own);
        let prop = match (has_escaped(0), has_escaped(1)) {
            (true, _) if !is_cropped_by(0, other) => Some(other),
            (_, true) if !is_cropped_by(1, own) => Some(own),
            _ => MergeStrategy::Fail.merge_prop(found).filter(|_| !is_contested),
        };
        // A tile that is full cannot take it either.
        if prop.is_none_or(|prop| prop != own && merged.set(tile, id, prop).is_err()) {
            merged.conflicts.insert(id, PropConflict { theirs: other, base: old.filter(|_| !is_open) });
        } else if prop.flatten().is_some() {
            merged.departed.remove(&id);
        }
        if let Some(away) = merged.moved_out.get_mut(&id) {
            let mut sides = [ours, theirs].into_iter().filter_map(|side| side.moved_out.get(&id));
            away.was_at =
                sides.find(|side| side.prop.tile() == away.prop.tile()).and_then(|side| side.was_at);
        }
    }
    merged
}

fn keeps(mark: CropMark, place: DVec2) -> bool {
    let kept = mark.kept_samples(SampleStep::Metre);
    place.cmpge(kept.min.as_dvec2()).all() && place.cmple(kept.max.as_dvec2()).all()
}
