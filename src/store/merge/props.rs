//! Merging a tile's props, by id. One that a side has moved to another tile is left as a conflict, since its other
//! version is in another file; settling that merges the two.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use crate::world::{CropMark, Destination, Prop, PropId, PropRival, Props, Step, Winner, settled};

pub(super) fn merge(versions: [&Props; 3]) -> Props {
    let [base, ours, theirs] = versions;
    let by_id: [BTreeMap<PropId, Prop>; 3] =
        versions.map(|props| props.iter().map(|prop| (prop.id, *prop)).collect());
    let mut merged = ours.clone();
    merged.cropped = Winner::Ours.pick(versions.map(|props| props.cropped)).flatten();
    merged.rivals.retain(|id, _| theirs.rivals.contains_key(id) || !base.rivals.contains_key(id));
    merged.rivals.extend(theirs.rivals.iter().filter(|(id, rival)| base.rivals.get(id) != Some(rival)));
    for (&id, &destination) in &theirs.departed {
        if base.departed.get(&id) != Some(&destination) && ours.departed.get(&id) == base.departed.get(&id) {
            merged.departed.insert(id, destination);
        }
    }
    let crops = CropMark::since(versions.map(|props| props.cropped));
    let is_cropped_by = |side: usize, prop: Option<Prop>| {
        crops[side].zip(prop).is_some_and(|(mark, prop)| !keeps(mark, prop.at))
    };
    // What is gone comes first, so that it makes room for the rest.
    let (gone, others): (BTreeSet<PropId>, BTreeSet<PropId>) = by_id
        .iter()
        .flat_map(BTreeMap::keys)
        .chain(base.rivals.keys())
        .partition(|id| !by_id[2].contains_key(id));
    for id in gone.into_iter().chain(others) {
        let found @ [old, own, other] = by_id.each_ref().map(|props| props.get(&id).copied());
        let is_settled_twice =
            base.rivals.contains_key(&id) && [ours, theirs].iter().all(|side| !side.rivals.contains_key(&id));
        let has_left = |destination: &Destination| {
            old.is_some() || is_settled_twice || base.departed.get(&id) != Some(destination)
        };
        let moved = [(ours, own), (theirs, other)]
            .map(|(side, prop)| side.departed.get(&id).copied().filter(|to| prop.is_none() && has_left(to)));

        let is_contested = is_settled_twice && own != other
            || settled([(old, None), (own, moved[0]), (other, moved[1])]).is_none() && moved != [None; 2]
            || other != old && is_cropped_by(0, other)
            || own != old && is_cropped_by(1, own);
        let prop = if is_contested { None } else { Winner::Neither.prop(found) };
        // A tile that is full cannot take it either.
        if prop.is_none_or(|prop| prop != own && merged.set(id, prop).is_err()) {
            merged
                .rivals
                .insert(id, PropRival { theirs: other, base: old.filter(|_| !is_settled_twice), moved });
        }
        if merged.get(id).is_some() {
            merged.departed.remove(&id);
        }
    }
    merged
}

fn keeps(mark: CropMark, place: DVec2) -> bool {
    let kept = mark.kept(Step::Metre);
    place.cmpge(kept.min.as_dvec2()).all() && place.cmple(kept.max.as_dvec2()).all()
}
