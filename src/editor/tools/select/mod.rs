//! The Select tool, which picks lava shapes and markers and changes them by their handles.

mod handle_drag;
pub(crate) mod handles;

use glam::DVec3;
use handle_drag::HandleDrag;
use handles::ShapeHandle;
use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::shared::box_select::BoxSelect;
use super::shared::marker_drag;
use super::{Drag, Hint, Tool, hints};
use crate::editor::commands::ToolAction;
use crate::editor::context::Selection;
use crate::editor::viewport::Overlay;
use crate::editor::{Command, ToolContext, markers, shapes};

pub(super) const INFO: ToolInfo = ToolInfo {
    keys: &["9"],
    lesson: "Click a shape, and drag its handles. With Auto key on, a drag makes a keyframe at the playhead.",
    edits_shapes: true,
    ..ToolInfo::new("Select", Icon::MousePointer2, ToolMode::Lava, "Picks lava shapes and markers.")
};

#[derive(Default)]
pub(crate) struct SelectTool;

fn box_select(cx: &ToolContext) -> Option<Box<dyn Drag<SelectTool>>> {
    let on_click = |cx: &mut ToolContext| {
        if let Some(id) = shapes::under_pointer(cx) {
            shapes::toggle(cx, id);
        }
    };
    Some(Box::new(BoxSelect { from: cx.view.pointer?, on_box: shapes::select_in_box, on_click }))
}

fn draw(hot: Option<ShapeHandle>, cx: &ToolContext, overlay: &mut Overlay) {
    let hovered = if cx.view.is_idle && hot.is_none() && markers::handles::under_pointer(cx).is_none() {
        shapes::under_pointer(cx)
    } else {
        None
    };
    shapes::draw(cx, true, hovered, overlay);
    markers::handles::draw(cx, overlay);
    handles::draw(hot, cx, overlay);
}

impl Tool for SelectTool {
    fn hints(&self, cx: &ToolContext) -> Vec<Hint> {
        if let (None, Some((_, handle))) = (handles::under_pointer(cx), markers::handles::under_pointer(cx)) {
            return hints(&[("Drag", handle.action()), ("Del", "delete")]);
        }
        let handle = handles::under_pointer(cx).map_or(ShapeHandle::Move, |placed| placed.handle);
        let action = match handle {
            ShapeHandle::Move => "move",
            ShapeHandle::Scale => "scale, larger to the right",
            ShapeHandle::Turn => "turn",
            ShapeHandle::Level => "raise or lower the pool",
            ShapeHandle::Pivot => "move the pivot",
            ShapeHandle::Point(_) => "pull the point",
        };
        let keyed = if cx.timeline.auto_key && handle != ShapeHandle::Pivot { ", as a key" } else { "" };
        hints(&[
            ("Drag", &format!("{action}{keyed}")),
            ("Shift", "select more"),
            ("R", "reroll"),
            ("Del", "delete"),
        ])
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        if let Some(placed) = handles::under_pointer(cx) {
            return Some(Box::new(HandleDrag::new(placed.handle, placed.position, cx)));
        }
        if cx.view.modifiers.shift || cx.view.modifiers.ctrl {
            return box_select(cx);
        }
        if let Some((id, handle)) = markers::handles::under_pointer(cx) {
            return marker_drag::press(id, handle, cx);
        }
        let Some(id) = shapes::under_pointer(cx) else {
            cx.selection = Selection::Nothing;
            return box_select(cx);
        };
        shapes::activate(cx, id);
        let level = cx.map.contents().lava.get(id)?.shape.pose(cx.timeline.seconds).level;
        let position =
            level.and_then(|level| cx.view.pointer_ray()?.intersect_height(level)).or(cx.view.hover)?;
        Some(Box::new(HandleDrag::new(ShapeHandle::Move, position, cx)))
    }

    fn command(&self, command: Command, cx: &ToolContext) -> Option<ToolAction<Self>> {
        markers::or_shape_command(command, cx)
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        draw(handles::under_pointer(cx).map(|placed| placed.handle), cx, overlay);
    }

    fn selection_bounds(&self, cx: &ToolContext) -> Option<(DVec3, f64)> {
        markers::bounds(cx).or_else(|| shapes::bounds(cx))
    }
}
