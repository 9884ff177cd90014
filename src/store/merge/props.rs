//! Merging a tile's props, by id. Every version of a prop is in the file of its home tile. If those stand in several
//! tiles, other files have to change too, so it is left as a conflict that needs no choice.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use crate::world::{CropMark, Prop, PropId, PropRival, Props, Step, TileCoord, Winner, settled};

pub(super) fn merge(tile: TileCoord, versions: [&Props; 3]) -> Props {
    let [base, ours, theirs] = versions;
    let by_id: [BTreeMap<PropId, Prop>; 3] =
        versions.map(|props| props.iter().chain(props.away.values()).map(|prop| (prop.id, *prop)).collect());
    let mut merged = ours.clone();
    merged.cropped = Winner::Ours.pick(versions.map(|props| props.cropped)).flatten();
    merged.departed.extend(&theirs.departed);
    merged.rivals.retain(|id, _| theirs.rivals.contains_key(id) || !base.rivals.contains_key(id));
    merged.rivals.extend(theirs.rivals.iter().filter(|(id, rival)| base.rivals.get(id) != Some(rival)));
    let crops = CropMark::since(versions.map(|props| props.cropped));
    let is_cropped_by = |side: usize, prop: Option<Prop>| {
        crops[side].zip(prop).is_some_and(|(mark, prop)| prop.tile() == tile && !keeps(mark, prop.at))
    };
    // What is gone comes first, so that it makes room for the rest.
    let (gone, others): (BTreeSet<PropId>, BTreeSet<PropId>) =
        by_id.iter().flat_map(BTreeMap::keys).partition(|id| !by_id[2].contains_key(id));
    for id in gone.into_iter().chain(others) {
        let found @ [old, own, other] = by_id.each_ref().map(|props| props.get(&id).copied());
        let is_open = merged.rivals.contains_key(&id);
        if let (Some(rival), false, true) = (base.rivals.get(&id), is_open, own != other) {
            // Both sides have settled the base's conflict. If that needed no choice, its result is the true base.
            let base =
                rival.base.and_then(|_| Winner::Neither.prop([rival.base, old, rival.theirs]).flatten());
            merged.rivals.insert(id, PropRival { theirs: other, base });
            continue;
        }
        let tiles = found.map(|prop| prop.map(|prop| prop.tile()));
        let is_contested = settled(found).is_none() && tiles != [tiles[0]; 3]
            || other != old && is_cropped_by(0, other)
            || own != old && is_cropped_by(1, own);
        let prop = if is_contested { None } else { Winner::Neither.prop(found) };
        // A tile that is full cannot take it either.
        if prop.is_none_or(|prop| prop != own && merged.set(tile, id, prop).is_err()) {
            merged.rivals.insert(id, PropRival { theirs: other, base: old.filter(|_| !is_open) });
        }
    }
    merged
}

fn keeps(mark: CropMark, place: DVec2) -> bool {
    let kept = mark.kept(Step::Metre);
    place.cmpge(kept.min.as_dvec2()).all() && place.cmple(kept.max.as_dvec2()).all()
}
