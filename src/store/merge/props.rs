//! Merging a tile's props, by id.

use std::collections::BTreeMap;

use super::settled;
use crate::world::{Prop, PropId, Props};

/// One side may move a prop while the other scales it.
fn by_field(versions: [Prop; 3]) -> Option<Prop> {
    Some(Prop {
        id: versions[0].id,
        model: settled(versions.map(|prop| prop.model))?,
        at: settled(versions.map(|prop| prop.at))?,
        turn: settled(versions.map(|prop| prop.turn))?,
        scale: settled(versions.map(|prop| prop.scale))?,
        offset: settled(versions.map(|prop| prop.offset))?,
        stance: settled(versions.map(|prop| prop.stance))?,
    })
}

pub(super) fn merge(versions: [&Props; 3]) -> Props {
    let [base, ours, theirs] = versions;
    let by_id: [BTreeMap<PropId, Prop>; 3] =
        versions.map(|props| props.iter().map(|prop| (prop.id, *prop)).collect());
    let mut merged = ours.clone();
    merged.departed.extend(theirs.departed.difference(&base.departed));
    merged.rivals.retain(|id, _| theirs.rivals.contains_key(id) || !base.rivals.contains_key(id));
    merged.rivals.extend(theirs.rivals.iter().filter(|(id, rival)| base.rivals.get(id) != Some(rival)));

    // What is gone comes first, so that it makes room for the rest.
    let gone = by_id[0].keys().filter(|id| !by_id[2].contains_key(id));
    for &id in gone.chain(by_id[2].keys()) {
        let found @ [old, own, other] = by_id.each_ref().map(|props| props.get(&id).copied());
        let prop = settled(found).or_else(|| by_field([old?, own?, other?]).map(Some));
        // A tile that is full cannot take it either.
        if prop.is_none_or(|prop| prop != own && merged.set(id, prop).is_err()) {
            merged.rivals.insert(id, other);
        }
    }
    merged
}
