//! The badges of the landforms and woods in view, and the handles of the selected one.

use glam::Vec2;

use super::{Outlined, pickable, selected_id};
use crate::editor::tools::{Hint, hints};
use crate::editor::viewport::NOTE_SPACING;
use crate::editor::{HandleIcon, LineStyle, Overlay, OverlayIcon, ToolContext, ToolId};
use crate::lava::ShapeId;
use crate::world::Form;

/// From the move handle to the others, in points.
pub(crate) const ARM_LENGTH: f32 = 64.0;
const HANDLE_RADIUS: f32 = 13.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OutlineHandle {
    Move,
    Scale,
    Turn,
    Height,
    Corner(usize),
    /// The middle of the side that follows this corner, where a drag adds one.
    Side(usize),
}

fn badges(cx: &ToolContext) -> impl Iterator<Item = (Outlined<'_>, Vec2)> {
    let unselected = pickable(cx).filter(|object| Some(object.id()) != selected_id(cx));
    unselected.filter_map(|object| Some((object, cx.projector().control_point(object.centre())?)))
}

fn nearest<T>(things: impl Iterator<Item = (T, Vec2)>, cx: &ToolContext) -> Option<T> {
    let pointer = cx.view.pointer?;
    let near = things.filter(|(_, at)| at.distance(pointer) < HANDLE_RADIUS);
    near.min_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer))).map(|(thing, _)| thing)
}

pub(crate) fn badge_under_pointer(cx: &ToolContext) -> Option<ShapeId> {
    nearest(badges(cx), cx).map(Outlined::id)
}

pub(crate) fn badge_hints(cx: &ToolContext) -> Option<Vec<Hint>> {
    badge_under_pointer(cx).map(|_| hints(&[("Click", "select"), ("Drag", "move")]))
}

fn draw_outline(style: LineStyle, object: Outlined, cx: &ToolContext, overlay: &mut Overlay) {
    let outline = object.outline();
    if !outline.is_empty() {
        overlay.draw(style, &cx.projector().polygon(&outline));
    }
    if let Outlined::Wood(wood) = object {
        for stroke in &wood.strokes {
            match stroke.path[..] {
                [only] => overlay.draw(style, &cx.projector().ring(only, stroke.radius)),
                _ => overlay.draw(style, &cx.projector().polyline(&stroke.path)),
            }
        }
    }
}

pub(crate) fn draw_badges(cx: &ToolContext, overlay: &mut Overlay) {
    let hovered = if cx.tool == ToolId::Reshape { super::under_pointer(cx) } else { badge_under_pointer(cx) };
    let hovered = hovered.filter(|_| cx.view.is_idle && under_pointer(cx).is_none());
    for (object, at) in badges(cx) {
        let is_hot = Some(object.id()) == hovered;
        overlay.icon(OverlayIcon::Badge { tool: object.maker(), is_hot }, Some(at));
        if is_hot {
            draw_outline(LineStyle::HoveredOutline, object, cx, overlay);
            overlay.icon(OverlayIcon::Caption(object.name().into()), Some(at - 1.3 * NOTE_SPACING));
        }
    }
}

/// The selected object's handles, with the move handle first.
pub(crate) fn all(cx: &ToolContext) -> Vec<(OutlineHandle, Vec2)> {
    let contents = cx.map.contents();
    let projector = cx.projector();
    let Some(object) = selected_id(cx)
        .and_then(|id| Outlined::find(id, contents))
        .filter(|object| object.is_pickable(contents))
    else {
        return Vec::new();
    };
    let mut handles = Vec::new();
    if let Some(middle) = projector.control_point(object.centre()) {
        handles.push((OutlineHandle::Move, middle));
        if let Outlined::Landform(landform) = object {
            handles.extend([
                (OutlineHandle::Scale, middle + Vec2::X * ARM_LENGTH),
                (OutlineHandle::Turn, middle - Vec2::X * ARM_LENGTH),
            ]);
            handles.extend(
                (landform.form != Form::Chasm)
                    .then_some((OutlineHandle::Height, middle - Vec2::Y * ARM_LENGTH)),
            );
        }
    }
    let (corners, outline) = (object.corners(), object.outline());
    let per_side = outline.len() / corners.len().max(1);
    for (index, &corner) in corners.iter().enumerate() {
        let next = corners[(index + 1) % corners.len()];
        let side =
            if per_side > 1 { outline[index * per_side + per_side / 2] } else { corner.midpoint(next) };
        let Some(at) = projector.control_point(corner) else { continue };
        handles.push((OutlineHandle::Corner(index), at));
        let side = projector.control_point(side).filter(|side| side.distance(at) > 2.0 * HANDLE_RADIUS);
        handles.extend(side.map(|side| (OutlineHandle::Side(index), side)));
    }
    handles
}

pub(crate) fn under_pointer(cx: &ToolContext) -> Option<OutlineHandle> {
    nearest(all(cx).into_iter(), cx)
}

pub(crate) fn handle_hints(cx: &ToolContext) -> Option<Vec<Hint>> {
    Some(match under_pointer(cx)? {
        OutlineHandle::Move => hints(&[("Drag", "move"), ("Del", "delete")]),
        OutlineHandle::Scale => hints(&[("Drag", "scale, larger to the right")]),
        OutlineHandle::Turn => hints(&[("Drag", "turn")]),
        OutlineHandle::Height => hints(&[("Drag", "raise or lower")]),
        OutlineHandle::Corner(_) => hints(&[("Drag", "move the point"), ("Ctrl", "remove it")]),
        OutlineHandle::Side(_) => hints(&[("Drag", "add a point")]),
    })
}

/// Draws the selected object's outline and handles.
pub(crate) fn draw(hot: Option<OutlineHandle>, cx: &ToolContext, overlay: &mut Overlay) {
    let Some(object) = selected_id(cx).and_then(|id| Outlined::find(id, cx.map.contents())) else { return };
    draw_outline(LineStyle::SelectedOutline, object, cx, overlay);
    let handles = all(cx);
    for &(handle, at) in handles.iter().rev() {
        let is_hot = Some(handle) == hot;
        let icon = match handle {
            OutlineHandle::Move => HandleIcon::Move,
            OutlineHandle::Scale => HandleIcon::Scale,
            OutlineHandle::Turn => HandleIcon::Turn,
            OutlineHandle::Height => HandleIcon::Level,
            OutlineHandle::Side(_) if !is_hot => {
                overlay.icons.push((OverlayIcon::Dot, at));
                continue;
            }
            OutlineHandle::Corner(_) | OutlineHandle::Side(_) => HandleIcon::Point,
        };
        if matches!(icon, HandleIcon::Scale | HandleIcon::Turn | HandleIcon::Level) {
            overlay.lines.push((LineStyle::HandleArm, vec![handles[0].1, at]));
        }
        overlay.icons.push((OverlayIcon::Handle { handle: icon, is_hot }, at));
    }
}
