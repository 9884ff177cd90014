//! Selecting and picking lava shapes.

use std::collections::{HashMap, HashSet};

use glam::{DVec3, Vec2};

use crate::editor::ToolContext;
use crate::editor::context::{Selection, ShapeSelection};
use crate::editor::tools::ToolId;
use crate::lava::{LavaShapes, PlacedShape, ShapeId};
use crate::math::area::Area;

/// An outline within this many points of the pointer is under it.
const OUTLINE_PICK_RADIUS: f32 = 7.0;

/// The selected shapes, from the bottom up. There are none while the chosen tool hides the outlines.
pub(crate) fn selected(cx: &ToolContext) -> Vec<&PlacedShape> {
    if !cx.tool.info().edits_shapes {
        return Vec::new();
    }
    cx.map.contents().lava.iter().filter(|placed| cx.selection.has_shape(placed.id)).collect()
}

pub(crate) fn rows(cx: &ToolContext) -> Vec<Vec<&PlacedShape>> {
    rows_of(&cx.map.contents().lava)
}

/// The shapes, topmost first. Each row is one shape, or a whole group from the bottom up.
pub(crate) fn rows_of(shapes: &LavaShapes) -> Vec<Vec<&PlacedShape>> {
    let mut rows: Vec<Vec<&PlacedShape>> = Vec::new();
    let mut row_of_group = HashMap::new();
    for placed in shapes.iter().rev() {
        let row = match placed.label.group {
            Some(group) => *row_of_group.entry(group).or_insert(rows.len()),
            None => rows.len(),
        };
        match rows.get_mut(row) {
            Some(members) => members.insert(0, placed),
            None => rows.push(vec![placed]),
        }
    }
    rows
}

/// The selected rows, from the bottom up.
pub(crate) fn selected_rows(cx: &ToolContext) -> Vec<Vec<&PlacedShape>> {
    if !cx.tool.info().edits_shapes || cx.selection.shapes().is_none() {
        return Vec::new();
    }
    rows(cx).into_iter().filter(|row| cx.selection.has_shape(row[0].id)).rev().collect()
}

/// The shapes, with the rest of their groups.
fn with_groups(cx: &ToolContext, ids: &[ShapeId]) -> HashSet<ShapeId> {
    let ids: HashSet<&ShapeId> = ids.iter().collect();
    let rows = rows(cx).into_iter().filter(|row| row.iter().any(|placed| ids.contains(&placed.id)));
    rows.flatten().map(|placed| placed.id).collect()
}

/// Selects shapes, and switches to the Select tool unless the chosen one edits shapes too.
pub(crate) fn select(cx: &mut ToolContext, ids: &[ShapeId]) {
    cx.selection =
        Selection::Shapes(ShapeSelection { ids: with_groups(cx, ids), ..ShapeSelection::default() });
    if !cx.tool.info().edits_shapes {
        cx.tool = ToolId::Select;
    }
}

fn selection_ids(cx: &ToolContext) -> impl Iterator<Item = ShapeId> {
    cx.selection.shapes().into_iter().flat_map(|shapes| shapes.ids.iter().copied())
}

/// Adds a shape to the selection, or takes it out.
pub(crate) fn toggle(cx: &mut ToolContext, id: ShapeId) {
    let mut ids = Vec::from_iter(selection_ids(cx));
    if ids.contains(&id) {
        let members = with_groups(cx, &[id]);
        ids.retain(|other| !members.contains(other));
    } else {
        ids.push(id);
    }
    select(cx, &ids);
}

/// Makes a shape the active one of the selection, or all of it if it was not selected.
pub(crate) fn activate(cx: &mut ToolContext, id: ShapeId) {
    if !cx.selection.has_shape(id) {
        select(cx, &[id]);
    }
    let active = with_groups(cx, &[id]);
    if let Selection::Shapes(shapes) = &mut cx.selection {
        shapes.active = active;
    }
}

fn pickable(cx: &ToolContext) -> impl DoubleEndedIterator<Item = &PlacedShape> {
    let is_pickable = |placed: &&PlacedShape| {
        !placed.label.hidden
            && !placed.label.locked
            && (placed.shape.exists_at(cx.timeline.seconds) || placed.shape.repeat.is_some())
    };
    cx.map.contents().lava.iter().filter(is_pickable)
}

fn visible_bounds(placed: &PlacedShape, seconds: f64) -> Area {
    let pose = placed.shape.visible_pose(seconds);
    Area::from_points([pose.centre]).expanded(placed.outline(seconds).outer_radius * pose.scale)
}

pub(crate) fn select_all(cx: &mut ToolContext) {
    let ids = Vec::from_iter(pickable(cx).map(|placed| placed.id));
    select(cx, &ids);
}

/// Adds the shapes whose outlines lie wholly inside a box on the screen.
pub(crate) fn select_in_box(frame: Area, cx: &mut ToolContext) {
    let is_inside = |placed: &&PlacedShape| {
        let outline = cx.projector().shape_outline(placed, cx.timeline.seconds);
        outline.into_iter().all(|point| point.is_some_and(|point| frame.contains(point.as_dvec2())))
    };
    let ids = Vec::from_iter(pickable(cx).filter(is_inside).map(|placed| placed.id).chain(selection_ids(cx)));
    select(cx, &ids);
}

/// The topmost shape whose outline is under the pointer, or else the topmost that covers the ground there.
pub(crate) fn under_pointer(cx: &ToolContext) -> Option<ShapeId> {
    let ray = cx.view.pointer_ray()?;
    let seconds = cx.timeline.seconds;
    let projector = cx.projector();
    let is_hovered = |ends: &[Option<Vec2>]| matches!(*ends, [Some(from), Some(to)] if projector.distance_to_segment(from, to) < OUTLINE_PICK_RADIUS);
    let has_outline_here = |placed: &&PlacedShape| {
        // Only shapes near the ray are worth projecting.
        let bounds = visible_bounds(placed, seconds);
        let off_ray =
            ray.direction.truncate().normalize_or_zero().perp_dot(bounds.centre() - ray.origin.truncate());
        let centre = bounds.centre().extend(cx.view.hover.map_or(0.0, |ground| ground.z));
        let margin = f64::from(OUTLINE_PICK_RADIUS) * projector.metres_per_point(centre);
        off_ray.abs() < bounds.size().length() + margin
            && projector.shape_outline(placed, seconds).windows(2).any(is_hovered)
    };
    let covers_here = |placed: &&PlacedShape| {
        let Some(ground) = cx.view.hover else { return false };
        let level = placed.shape.pose(seconds).level;
        let surface = level.and_then(|level| ray.intersect_height(level)).unwrap_or(ground);
        let is_in_vent = || visible_bounds(placed, seconds).contains(surface.truncate());
        placed.covers(surface.truncate(), ground.z, seconds)
            || (placed.shape.is_dormant(seconds) && is_in_vent())
    };
    pickable(cx).rfind(has_outline_here).or_else(|| pickable(cx).rfind(covers_here)).map(|placed| placed.id)
}

/// The centre and radius of the selected shapes.
pub(crate) fn bounds(cx: &ToolContext) -> Option<(DVec3, f64)> {
    let seconds = cx.timeline.seconds;
    let area = selected(cx).iter().map(|placed| visible_bounds(placed, seconds)).reduce(Area::union)?;
    Some(cx.projector().bounding_sphere(area))
}
