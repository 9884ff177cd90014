//! The Spawn tool.

use glam::DVec3;
use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::shared::DragThreshold;
use super::shared::spawns::{self, SpawnDrag};
use super::{Drag, Hint, Tool, hints};
use crate::edit::Edit;
use crate::editor::commands::ToolAction;
use crate::editor::context::Selection;
use crate::editor::viewport::{Overlay, to_millimetres};
use crate::editor::{Command, ToolContext, shapes};

pub(super) const INFO: ToolInfo = ToolInfo {
    keys: &["N"],
    search_words: "player start",
    lesson: "Click where each player starts. With Radial symmetry, one click places them all.",
    edits_shapes: true,
    ..ToolInfo::new("Spawn", Icon::MapPin, ToolMode::Objects, "Places the players' spawn points.")
};

#[derive(Default)]
pub(crate) struct SpawnTool;

/// Adds a spawn point with its symmetry copies, and selects it.
fn add(position: DVec3, cx: &mut ToolContext) {
    let at = cx.symmetry.snap(position, false, cx.projector()).truncate();
    let positions = cx.symmetry.get().map_or(vec![at], |symmetry| symmetry.copy_positions(at));
    let count = cx.map.contents().spawns.list().len();
    cx.map.apply_if_some(Edit::together(
        positions.into_iter().map(|at| Edit::Spawn { at: at.map(to_millimetres) }),
    ));
    let added = cx.map.contents().spawns.list().get(count);
    cx.selection = added.map_or(Selection::Nothing, |spawn| Selection::Spawn(spawn.id));
}

impl Tool for SpawnTool {
    fn hints(&self, cx: &ToolContext) -> Vec<Hint> {
        let action = if spawns::under_pointer(cx).is_some() {
            ("Drag", "move the spawn point")
        } else {
            ("Click", "place a spawn point")
        };
        hints(&[action, ("Ctrl", "remove")])
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        let hovered = spawns::under_pointer(cx);
        if cx.view.modifiers.ctrl {
            cx.selection = Selection::Spawn(hovered?);
            spawns::delete_selected(cx);
            return None;
        }
        match hovered {
            Some(id) => cx.selection = Selection::Spawn(id),
            None => add(cx.view.hover?, cx),
        }
        Some(Box::new(SpawnDrag(DragThreshold::new(cx))))
    }

    fn command(&self, command: Command, cx: &ToolContext) -> Option<ToolAction<Self>> {
        spawns::or_shape_command(command, cx)
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        shapes::draw(cx, false, None, overlay);
        spawns::draw(cx, overlay);
    }

    fn selection_bounds(&self, cx: &ToolContext) -> Option<(DVec3, f64)> {
        shapes::bounds(cx)
    }
}
