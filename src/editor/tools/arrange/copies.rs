//! Changing props together with their symmetry copies. A copy is whichever prop of the same model stands where one would.

use std::collections::HashSet;

use crate::edit::{Edit, NewProp, SetProp};
use crate::editor::ToolContext;
use crate::lava::{POSITION_TOLERANCE, SymmetryCopy};
use crate::math::point_grid::PointGrid;
use crate::world::{PlacedProp, PropDetails};

/// A prop that leads, and its copies in the active region, each with the transform that leads to it.
pub(crate) struct PropFamily {
    pub leader: PlacedProp,
    pub copies: Vec<(SymmetryCopy, PlacedProp)>,
}

/// Of props that are copies of one another, the first leads.
pub(crate) fn families(props: &[PlacedProp], cx: &ToolContext) -> Vec<PropFamily> {
    let transforms = cx.symmetry_copies();
    let wanted =
        props.iter().flat_map(|prop| transforms[1..].iter().map(|copy| (copy.transform_point(prop.at), ())));
    let wanted = PointGrid::new(wanted, POSITION_TOLERANCE);
    let candidates = cx.map.committed().props().take(if transforms.len() > 1 { usize::MAX } else { 0 });
    let candidates = candidates.filter(|prop| wanted.at(prop.at).next().is_some());
    let grid = PointGrid::new(candidates.map(|prop| (prop.at, prop)), POSITION_TOLERANCE);
    let mut taken = HashSet::new();
    let mut families = Vec::new();
    for leader in props {
        if taken.insert(leader.id) {
            let find = |&transform: &SymmetryCopy| {
                let copy = grid
                    .at(transform.transform_point(leader.at))
                    .find(|other| other.model == leader.model && taken.insert(other.id))?;
                Some((transform, PlacedProp::clone(copy)))
            };
            families.push(PropFamily {
                leader: leader.clone(),
                copies: transforms[1..].iter().filter_map(find).collect(),
            });
        }
    }
    families
}

/// `own`, unless its leader's value has changed from `old` to `new`.
pub(crate) fn own_unless_changed<T: PartialEq + Clone>(own: &T, old: &T, new: &T) -> T {
    if old == new { own } else { new }.clone()
}

/// A prop with each setting that differs between `old` and `new`, other than its place and its turn.
pub(crate) fn with_changes(prop: &PlacedProp, old: &PlacedProp, new: &PlacedProp) -> PlacedProp {
    let [own, before, after] = [prop, old, new].map(PlacedProp::details);
    let details = PropDetails {
        name: own_unless_changed(&own.name, &before.name, &after.name),
        size: own.size.and(own_unless_changed(&own.size, &before.size, &after.size)),
        properties: own_unless_changed(&own.properties, &before.properties, &after.properties),
    };
    PlacedProp {
        model: own_unless_changed(&prop.model, &old.model, &new.model),
        layer: own_unless_changed(&prop.layer, &old.layer, &new.layer),
        scale: own_unless_changed(&prop.scale, &old.scale, &new.scale),
        offset: own_unless_changed(&prop.offset, &old.offset, &new.offset),
        stance: own_unless_changed(&prop.stance, &old.stance, &new.stance),
        ..prop.clone()
    }
    .with_details(details)
}

/// One step of the history that changes each leader, and its copies with it. None is moved off the map.
pub(crate) fn edit(
    families: &[PropFamily],
    cx: &ToolContext,
    change: impl Fn(PlacedProp) -> PlacedProp,
) -> Option<Edit> {
    let contents = cx.map.contents_without_preview();
    let set = |old: &PlacedProp, mut new: PlacedProp| {
        new.at = contents.grid().nearest_point(new.at);
        new.scale = new.scale.clamp(*PlacedProp::SCALE.start(), *PlacedProp::SCALE.end());
        new.offset = new.offset.clamp(*PlacedProp::OFFSET.start(), *PlacedProp::OFFSET.end());
        Edit::SetProp(SetProp::between(old, &new, contents))
    };
    let mut edits = Vec::new();
    for PropFamily { leader, copies } in families {
        let new = change(leader.clone());
        edits.push(set(leader, new.clone()));
        for (transform, copy) in copies {
            let at = if new.at == leader.at { copy.at } else { transform.transform_point(new.at) };
            let turn =
                copy.turn + (transform.transform_facing(new.turn) - transform.transform_facing(leader.turn));
            edits.push(set(copy, PlacedProp { at, turn, ..with_changes(copy, leader, &new) }));
        }
    }
    Edit::together(edits)
}

/// Makes one edit of each of these props, and of each of their copies.
pub(crate) fn apply_to_each(props: &[PlacedProp], cx: &mut ToolContext, edit: fn(&PlacedProp) -> Edit) {
    let families = families(props, cx);
    let all =
        families.iter().flat_map(|family| family.copies.iter().map(|copy| &copy.1).chain([&family.leader]));
    cx.map.apply_if_some(Edit::together(all.map(edit)));
}

pub(crate) fn delete(props: &[PlacedProp], cx: &mut ToolContext) {
    apply_to_each(props, cx, |prop| Edit::RemoveProp { id: prop.id, near: Some(prop.at) });
}

/// The edits that add those symmetry copies of the props that the map lacks.
pub(super) fn missing(props: &[PlacedProp], cx: &ToolContext) -> Vec<Edit> {
    let contents = cx.map.contents_without_preview();
    let mut edits = Vec::new();
    for PropFamily { leader, copies } in families(props, cx) {
        let mut known = Vec::from_iter(copies.into_iter().map(|copy| copy.1).chain([leader.clone()]));
        for copy in cx.symmetry_copies().into_iter().map(|transform| leader.transformed(transform)) {
            // A copy beyond the active region may be there already.
            if cx.map.committed().region.contains(copy.at)
                && !known.iter().any(|other| other.coincides_with(&copy))
            {
                edits.push(Edit::Prop(NewProp::from_prop(&copy, contents)));
                known.push(copy);
            }
        }
    }
    edits
}
