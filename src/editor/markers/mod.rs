//! Editing markers, which several tools share. While symmetry is on, a marker's copies change with it, in all but their
//! teams. As with shapes, a copy is whichever marker lies where one would.

mod drawing;
pub(crate) mod handles;

pub(crate) use drawing::{draw, draw_in_play};
use glam::DVec3;

use super::commands::ToolAction;
use super::{Command, Selection, ToolContext, ToolId, outliner, shapes};
use crate::edit::{Edit, NewMarker, SetMarker};
use crate::lava::{ShapeId, Symmetry, SymmetryCopy};
use crate::world::{NAMED_COLOURS, PlacedMarker};

/// Whether the chosen tool picks markers.
pub(crate) fn are_pickable(cx: &ToolContext) -> bool {
    matches!(cx.tool, ToolId::Select | ToolId::Spawn | ToolId::Marker)
}

/// The selected marker as it is shown.
pub(crate) fn selected(cx: &ToolContext) -> Option<&PlacedMarker> {
    cx.map.contents().marker(cx.selection.marker().filter(|_| are_pickable(cx))?)
}

/// The selected marker without any preview, unless it is locked.
pub(crate) fn editable(cx: &ToolContext) -> Option<&PlacedMarker> {
    cx.map.contents_without_preview().marker(selected(cx)?.id).filter(|marker| !marker.locked)
}

/// Selects a marker, and chooses its tool unless that is Select.
pub(crate) fn select(cx: &mut ToolContext, id: ShapeId) {
    cx.selection = Selection::Marker(id);
    if cx.tool != ToolId::Select {
        cx.tool = if cx.map.contents().spawns.get(id).is_some() { ToolId::Spawn } else { ToolId::Marker };
    }
}

/// The marker and then its symmetry copies, in order round the centre, each with the transform that leads to it.
pub(crate) fn with_copies<'a>(
    marker: &'a PlacedMarker,
    cx: &'a ToolContext,
) -> Vec<(SymmetryCopy, &'a PlacedMarker)> {
    let transforms = cx.symmetry_copies();
    let mut found = vec![(transforms[0], marker)];
    for &transform in &transforms[1..] {
        let wanted = marker.transformed(transform);
        let is_copy = |other: &&PlacedMarker| {
            other.coincides_with(&wanted) && !other.locked && found.iter().all(|known| known.1.id != other.id)
        };
        let copy = cx.map.contents_without_preview().all_markers().find(is_copy);
        found.extend(copy.map(|copy| (transform, copy)));
    }
    found
}

/// The edit that applies `change` to the selected marker and its copies.
pub(crate) fn edit(cx: &ToolContext, change: impl FnOnce(&mut PlacedMarker)) -> Option<Edit> {
    let old = editable(cx)?;
    let mut new = old.clone();
    change(&mut new);
    let follow = |(transform, copy): (SymmetryCopy, &PlacedMarker)| {
        let mut changed = PlacedMarker { id: copy.id, ..new.transformed(transform) };
        if copy.id != old.id {
            changed.team.clone_from(&copy.team);
        }
        // What was not changed stays as each copy has it.
        if new.name == old.name {
            changed.name.clone_from(&copy.name);
        }
        if new.properties == old.properties {
            changed.properties.clone_from(&copy.properties);
        }
        if new.turn == old.turn {
            changed.turn = copy.turn;
        }
        if (new.at, &new.outline) == (old.at, &old.outline) {
            (changed.at, changed.outline) = (copy.at, copy.outline.clone());
        }
        SetMarker::between(copy, &changed).map(Edit::SetMarker)
    };
    Edit::together(with_copies(old, cx).into_iter().filter_map(follow))
}

/// Shares the selected marker's copies among teams: neighbours together, or else in turn.
pub(crate) fn deal_teams(cx: &mut ToolContext, teams: usize, are_together: bool) {
    let copies = editable(cx).map_or(Vec::new(), |marker| with_copies(marker, cx));
    let dealt = copies.iter().enumerate().filter_map(|(index, (_, marker))| {
        let team = if are_together { index * teams / copies.len() } else { index % teams };
        let team = NAMED_COLOURS[team % NAMED_COLOURS.len()].0.into();
        SetMarker::between(marker, &PlacedMarker { team, ..(*marker).clone() }).map(Edit::SetMarker)
    });
    cx.map.apply_if_some(Edit::together(dealt));
}

/// An outline round the centre is there for everybody, and its copies would only overlap it.
fn symmetry_for(marker: &PlacedMarker, cx: &ToolContext) -> Option<Symmetry> {
    cx.symmetry()
        .filter(|symmetry| marker.outline.is_empty() || !marker.holds(symmetry.fixed_point(marker.at)))
}

/// The edit that adds a marker with its symmetry copies. They share a name, which is numbered if it is taken.
pub(crate) fn adding(marker: &PlacedMarker, cx: &ToolContext) -> NewMarker {
    let name = outliner::fresh_name(
        marker.name(),
        cx.map.contents_without_preview().all_markers().map(PlacedMarker::name),
    );
    let name = if name == marker.kind { String::new() } else { name };
    NewMarker { name, symmetry: symmetry_for(marker, cx), ..NewMarker::like(marker) }
}

pub(crate) fn add_and_select(marker: &PlacedMarker, cx: &mut ToolContext) {
    let new = adding(marker, cx);
    let ids = new.apply(&mut cx.map.contents_without_preview().clone()).unwrap_or_default();
    cx.map.preview(None);
    cx.map.apply(Edit::Marker(new));
    cx.selection = ids.first().map_or(Selection::Nothing, |&id| Selection::Marker(id));
}

/// The copies that the selected marker lacks. With none selected, the Spawn tool looks at every spawn point, so a place
/// may come up more than once.
fn missing_copies(cx: &ToolContext) -> impl Iterator<Item = PlacedMarker> {
    let contents = cx.map.contents_without_preview();
    let spawns = contents.spawns.list();
    let sources = editable(cx).into_iter().chain(spawns.iter().filter(|_| is_about_all_spawns(cx)));
    let copies = sources.flat_map(|marker| {
        let transforms = symmetry_for(marker, cx).into_iter().flat_map(Symmetry::copies);
        transforms.map(|transform| marker.transformed(transform))
    });
    copies.filter(|copy| {
        // Spawn points come first.
        let candidates = if copy.is_spawn() { spawns.len() } else { usize::MAX };
        !contents.all_markers().take(candidates).any(|other| other.coincides_with(copy))
    })
}

/// A new copy joins the smallest team among its copies, and of those the nearest, so that teams stay even.
fn team_for<'a>(new: &PlacedMarker, all: impl Iterator<Item = &'a PlacedMarker>, cx: &ToolContext) -> String {
    let places = Vec::from_iter(cx.symmetry_copies().iter().map(|&transform| new.transformed(transform)));
    let copies = Vec::from_iter(all.filter(|other| places.iter().any(|place| place.coincides_with(other))));
    let size = |team: &str| copies.iter().filter(|copy| copy.team == team).count();
    let best = copies.iter().min_by(|a, b| {
        size(&a.team).cmp(&size(&b.team)).then(a.at.distance(new.at).total_cmp(&b.at.distance(new.at)))
    });
    best.map_or(&new.team, |copy| &copy.team).clone()
}

fn is_about_all_spawns(cx: &ToolContext) -> bool {
    cx.tool == ToolId::Spawn && selected(cx).is_none()
}

fn add_missing_copies(cx: &mut ToolContext) {
    let mut added = Vec::<PlacedMarker>::new();
    for mut copy in missing_copies(cx) {
        if !added.iter().any(|other| other.coincides_with(&copy)) {
            copy.team = team_for(&copy, cx.map.contents_without_preview().all_markers().chain(&added), cx);
            added.push(copy);
        }
    }
    cx.map.apply_if_some(Edit::together(added.iter().map(|copy| Edit::Marker(NewMarker::like(copy)))));
}

/// The copy lies to the right, so that it can be seen.
fn duplicate(cx: &mut ToolContext) {
    let Some(mut copy) = selected(cx).cloned() else { return };
    let beside = copy.at + cx.view.camera().right().truncate() * (copy.bounds().size().max_element() + 3.0);
    copy.move_to(cx.map.contents().grid().nearest_point(cx.snap.position(beside)));
    add_and_select(&copy, cx);
}

pub(crate) fn delete(cx: &mut ToolContext) {
    let copies = editable(cx).map_or(Vec::new(), |marker| with_copies(marker, cx));
    cx.map.apply_if_some(Edit::together(
        copies.iter().map(|(_, marker)| Edit::RemoveMarker(marker.id.to_string())),
    ));
}

/// The commands that act on the selected marker, or else on the selected shapes.
pub(crate) fn or_shape_command<T>(command: Command, cx: &ToolContext) -> Option<ToolAction<T>> {
    let action = |run: fn(&mut ToolContext)| ToolAction::<T>::new(move |_, cx| run(cx));
    Some(match command {
        Command::MakeCopies if is_about_all_spawns(cx) || selected(cx).is_some() => {
            action(add_missing_copies).enabled_if(missing_copies(cx).next().is_some())
        }
        _ if selected(cx).is_none() => return shapes::command(command, cx),
        Command::Delete => action(delete).enabled_if(editable(cx).is_some()),
        Command::Duplicate => action(duplicate),
        _ => return None,
    })
}

/// The centre and radius of the selected marker.
pub(crate) fn bounds(cx: &ToolContext) -> Option<(DVec3, f64)> {
    let area = selected(cx)?.bounds().expanded(4.0);
    Some((
        area.centre().extend(cx.projector().height_anywhere(area.centre())),
        area.size().max_element() / 2.0,
    ))
}
