//! Tools that make a landform of an outline.

use glam::DVec2;

use super::{landform_drag, polyline};
use crate::edit::Edit;
use crate::editor::commands::ToolAction;
use crate::editor::context::PolylineKind;
use crate::editor::tools::{Drag, Hint, Tool};
use crate::editor::viewport::Overlay;
use crate::editor::{Command, ToolContext, landforms};
use crate::world::Contents;

/// Implementing this makes a type a [`Tool`].
pub(crate) trait OutlineTool {
    fn edit(&self, outline: Vec<DVec2>, cx: &ToolContext) -> Edit;

    /// Adapts its settings to the outline so far.
    fn fit(&mut self, _outline: &[DVec2]) {}

    fn follow_map(&mut self, _contents: &Contents) {}
}

impl<T: OutlineTool> Tool for T {
    fn hints(&self, cx: &ToolContext) -> Vec<Hint> {
        landforms::handles::badge_hints(cx).unwrap_or_else(|| polyline::click_hints("apply", cx))
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        landform_drag::press_badge(cx).or_else(|| polyline::press(cx))
    }

    fn command(&self, command: Command, cx: &ToolContext) -> Option<ToolAction<Self>> {
        polyline::command(command, cx)
    }

    fn polyline(&self, _cx: &ToolContext) -> Option<PolylineKind> {
        Some(PolylineKind::Outline)
    }

    fn preview(&self, cx: &ToolContext) -> Option<Edit> {
        Some(self.edit(cx.draft.corners()?, cx))
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        landforms::handles::draw_badges(cx, overlay);
        polyline::draw(cx, overlay);
    }

    fn follow_map(&mut self, contents: &Contents) {
        OutlineTool::follow_map(self, contents);
    }

    fn refresh(&mut self, cx: &ToolContext) {
        self.fit(&cx.draft.complete().unwrap_or_default());
    }
}
