//! The props that a wood or a road makes, and what becomes of those that were changed by hand.

use std::collections::{BTreeMap, BTreeSet};

use crate::edit::Transaction;
use crate::error::Result;
use crate::lava::ShapeId;
use crate::world::{Ownership, PatchSet, PlacedProp, PropAlignment, PropDetails, PropId, TileCoord};

/// A prop that was changed by hand where it stood, now that its owner wants `made` in its place.
fn restyled_as(old: &PlacedProp, made: PlacedProp) -> PlacedProp {
    let mut prop = PlacedProp { ownership: Ownership::Generated, layer: made.layer, ..old.clone() };
    // A bridge follows its road.
    if prop.at != made.at || matches!(made.stance, PropAlignment::Spanning(_)) && prop.stance != made.stance {
        let size = made.details().size.filter(|_| prop.model == made.model);
        let details = PropDetails { size, ..prop.details().clone() };
        let scale = if size.is_some() { made.scale } else { prop.scale };
        prop = PlacedProp { at: made.at, turn: made.turn, scale, stance: made.stance, ..prop }
            .with_details(details);
    }
    let is_as_made = PlacedProp { cleared_by: None, ..prop.clone() } == made;
    if is_as_made { prop } else { PlacedProp { ownership: Ownership::Restyled, ..prop } }
}

impl Transaction {
    /// Makes an owner's props in some patches of a tile the `wanted` ones, apart from those that were moved, changed or
    /// removed by hand. Returns the patches that changed.
    pub(in crate::edit) fn set_owned_props(
        &mut self,
        owner: ShapeId,
        coord: TileCoord,
        patches: PatchSet,
        wanted: Vec<PlacedProp>,
    ) -> Result<PatchSet> {
        let patches = PatchSet::from_fn(|index| patches.contains(index) && self.allows(coord.patch(index)));
        let props = self.props(coord)?;
        let is_there = |prop: &PlacedProp| patches.contains(prop.patch().index_in_tile());
        let is_owned = |prop: &PlacedProp| {
            prop.owner == Some(owner)
                && prop.ownership != Ownership::Pinned
                && is_there(prop)
                && !props.conflicts.contains_key(&prop.id)
        };
        let old = BTreeMap::from_iter(
            props.all().filter(|prop| is_owned(prop)).map(|prop| (prop.id, prop.clone())),
        );
        let pinned = BTreeSet::from_iter(
            props.all().filter(|prop| prop.ownership == Ownership::Pinned).map(|prop| prop.id),
        );
        let is_free = |id: &PropId| {
            let is_elsewhere = props.moved_out.contains_key(id)
                || props.tombstones.contains(id)
                || props.conflicts.contains_key(id);
            !is_elsewhere && !pinned.contains(id) && !props.felled.contains(id)
        };
        let has_owner =
            self.contents.woods.get(owner).is_some() || self.contents.splines.get(owner).is_some();
        let waiting = old.values().filter(|prop| has_owner && !prop.is_generated());
        let mut new = BTreeMap::from_iter(
            waiting.map(|prop| (prop.id, PlacedProp { ownership: Ownership::Dormant, ..prop.clone() })),
        );
        for made in wanted.into_iter().filter(|prop| is_there(prop) && is_free(&prop.id)) {
            let id = made.id;
            let prop = match old.get(&id) {
                Some(old) if old.ownership == Ownership::Generated => {
                    PlacedProp { cleared_by: old.cleared_by, ..made }
                }
                Some(old) => restyled_as(old, made),
                None => made,
            };
            new.insert(id, prop);
        }
        let differing =
            old.values().chain(new.values()).filter(|prop| old.get(&prop.id) != new.get(&prop.id));
        let changed =
            differing.map(|prop| PatchSet::of(prop.patch())).fold(PatchSet::default(), PatchSet::union);
        if !changed.is_empty() {
            let is_changed = |prop: &PlacedProp| changed.contains(prop.patch().index_in_tile());
            let props = self.props_mut(coord)?;
            props.remove_all(|prop| is_changed(prop) && old.contains_key(&prop.id));
            new.into_values().filter(is_changed).try_for_each(|prop| props.put(prop))?;
        }
        Ok(changed)
    }
}
