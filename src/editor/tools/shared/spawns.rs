//! Picking, dragging and drawing spawn points. Each one's symmetry copies move with it.

use glam::DVec2;

use super::DragThreshold;
use crate::edit::Edit;
use crate::editor::commands::ToolAction;
use crate::editor::tools::{Drag, Tool};
use crate::editor::viewport::{Overlay, OverlayIcon, to_millimetres};
use crate::editor::{Command, ToolContext, shapes};
use crate::lava::{ShapeId, Spawn, Symmetry, SymmetryCopy};
use crate::world::LavaQuery;

/// In points.
const ICON_RADIUS: f32 = 14.0;
/// A spawn point this near to where a symmetry copy would be, in metres, is that copy.
const COPY_TOLERANCE: f64 = 0.1;

pub(crate) fn under_pointer(cx: &ToolContext) -> Option<ShapeId> {
    let pointer = cx.view.pointer?;
    let is_hovered = |spawn: &&Spawn| {
        cx.projector().ground_to_screen(spawn.at).is_some_and(|icon| icon.distance(pointer) < ICON_RADIUS)
    };
    cx.map.contents().spawns.list().iter().rfind(is_hovered).map(|spawn| spawn.id)
}

/// The selected spawn point and its symmetry copies, each with the transform that leads to it.
fn selected_with_copies(cx: &ToolContext) -> Vec<(ShapeId, SymmetryCopy)> {
    let spawns = cx.map.contents_without_preview().spawns.list();
    let Some(selected) = spawns.iter().find(|spawn| Some(spawn.id) == cx.selection.spawn()) else {
        return Vec::new();
    };
    let copies = cx.symmetry.get().map_or(Vec::new(), Symmetry::copies);
    let mut found = Vec::new();
    for other in spawns.iter().filter(|other| other.id != selected.id) {
        let leads_there =
            |copy: &&SymmetryCopy| copy.transform_point(selected.at).distance(other.at) < COPY_TOLERANCE;
        if let Some(&copy) = copies.iter().find(leads_there) {
            found.push((other.id, copy));
        }
    }
    found.push((selected.id, SymmetryCopy::from_rotation(DVec2::ZERO, 0.0)));
    found
}

pub(crate) fn delete_selected(cx: &mut ToolContext) {
    let edits = selected_with_copies(cx).into_iter().map(|(id, _)| Edit::RemoveSpawn(id));
    cx.map.apply_if_some(Edit::together(edits));
}

/// The commands of the tools that show both spawn points and lava shapes.
pub(crate) fn or_shape_command<T>(command: Command, cx: &ToolContext) -> Option<ToolAction<T>> {
    if command == Command::Delete && cx.selection.spawn().is_some() {
        return Some(ToolAction::<T>::new(|_, cx| delete_selected(cx)));
    }
    shapes::command(command, cx)
}

/// Moves the selected spawn point.
pub(crate) struct SpawnDrag(pub DragThreshold);

impl<T: Tool> Drag<T> for SpawnDrag {
    fn update(&mut self, _tool: &mut T, cx: &mut ToolContext) {
        if self.0.update(cx)
            && let Some(to) = cx.view.hover
        {
            let moved = |(id, copy): (ShapeId, SymmetryCopy)| Edit::MoveSpawn {
                id,
                to: copy.transform_point(to.truncate()).map(to_millimetres),
            };
            cx.map.preview(Edit::together(selected_with_copies(cx).into_iter().map(moved)));
        }
    }
}

pub(crate) fn draw(cx: &ToolContext, overlay: &mut Overlay) {
    let contents = cx.map.contents();
    for (number, spawn) in (1..).zip(contents.spawns.list()) {
        let Some(position) = cx.projector().on_ground(spawn.at) else { continue };
        let burns = LavaQuery::new(cx.map.shown().ground(), contents).burns(
            spawn.at,
            position.z,
            cx.timeline.seconds,
        );
        let is_selected = cx.selection.spawn() == Some(spawn.id);
        overlay.icon(OverlayIcon::Spawn { number, is_selected, burns }, cx.projector().to_screen(position));
    }
}
