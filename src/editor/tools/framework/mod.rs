//! What a tool and a drag are.

mod info;
mod slot;

use glam::DVec3;
pub(crate) use info::{Lesson, ToolInfo, ToolMode};
pub(crate) use slot::{AnyToolSlot, ToolSlot};

use crate::edit::{Edit, Stroke};
use crate::editor::commands::ToolAction;
use crate::editor::context::{PointDraft, PolylineKind};
use crate::editor::viewport::Overlay;
use crate::editor::{Command, ToolContext};
use crate::view::PropInstance;
use crate::world::{Contents, MaterialKey, PatchCoord, Sheet};

/// A control, and what it does.
pub(crate) type Hint = (&'static str, String);

pub(crate) const CANCEL: (&str, &str) = ("Esc", "cancel");
pub(crate) const LOCKED: (&str, &str) = ("Locked", "unlock it in the outliner");

pub(crate) fn hints(pairs: &[(&'static str, &str)]) -> Vec<Hint> {
    pairs.iter().map(|&(control, action)| (control, action.to_owned())).collect()
}

/// What the bar that applies a draft shows.
pub(crate) struct DraftStatus {
    pub text: String,
    /// The name of the button that applies it.
    pub verb: &'static str,
}

impl DraftStatus {
    /// This is `None` while the draft has no points.
    pub fn of_points(draft: &PointDraft) -> Option<Self> {
        let text = match draft.corners() {
            Some(points) => format!("preview, {} points", points.len()),
            None if draft.points.is_empty() => return None,
            None => "click more points".into(),
        };
        Some(Self { text, verb: "Apply" })
    }
}

/// A tool's behaviour. Only its hints are required.
pub(crate) trait Tool {
    /// What the status bar says while no drag is under way.
    fn hints(&self, cx: &ToolContext) -> Vec<Hint>;

    /// Handles a press of the left button. It may act at once, and it may begin a drag.
    fn press(&mut self, _cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>>
    where
        Self: Sized,
    {
        None
    }

    /// What a command would do with this tool; none leaves it to the editor.
    fn command(&self, _command: Command, _cx: &ToolContext) -> Option<ToolAction<Self>>
    where
        Self: Sized,
    {
        None
    }

    /// Handles Ctrl with the wheel. Returns false to let it zoom.
    fn wheel(&mut self, _notches: f32, _cx: &mut ToolContext) -> bool {
        false
    }

    /// False for a tool with nothing to edit in the view, where a plain drag then orbits.
    fn uses_pointer(&self, _cx: &ToolContext) -> bool {
        true
    }

    /// The sheet that the pointer meets even where there is no land; none meets only what is drawn.
    fn target_sheet(&self, cx: &ToolContext) -> Option<Sheet> {
        cx.tool.info().mode.edits_terrain().then_some(Sheet::Ground)
    }

    /// What its clicks lay out in the context's draft.
    fn polyline(&self, _cx: &ToolContext) -> Option<PolylineKind> {
        None
    }

    /// An edit to show on the terrain without applying it.
    fn preview(&self, _cx: &ToolContext) -> Option<Edit> {
        None
    }

    /// The draft bar's contents, or `None` while there is no draft to apply.
    fn draft_status(&self, cx: &ToolContext) -> Option<DraftStatus> {
        DraftStatus::of_points(&cx.draft)
    }

    fn overlay(&self, _cx: &ToolContext, _overlay: &mut Overlay) {}

    /// A stroke whose mask is tinted on the terrain.
    fn mask(&self, _cx: &ToolContext) -> Option<Stroke> {
        None
    }

    /// The patches that would lose a material if it were used now, each with that material.
    fn evictions(&self, _cx: &ToolContext) -> Vec<(PatchCoord, MaterialKey)> {
        Vec::new()
    }

    /// A translucent prop at the pointer.
    fn ghost(&self, _cx: &ToolContext) -> Option<PropInstance> {
        None
    }

    /// The centre and radius that Focus frames.
    fn selection_bounds(&self, _cx: &ToolContext) -> Option<(DVec3, f64)> {
        None
    }

    /// Follows the pointer and the draft. It is called at least once a frame while the tool is chosen.
    fn refresh(&mut self, _cx: &ToolContext) {}

    /// Drops settings that name what the map no longer has. It is called each frame, chosen or not.
    fn follow_map(&mut self, _contents: &Contents) {}

    /// Another tool has been chosen.
    fn deactivate(&mut self) {}

    /// A map has been opened.
    fn reset(&mut self, _cx: &ToolContext) {
        self.deactivate();
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DragKind {
    Plain,
    /// Zooming would slide the ground away under it.
    LocksCamera,
    /// It locks the camera too, and works on while the pointer rests.
    Stroke,
}

/// What a press began. It ends in exactly one of [`finish`](Self::finish) and [`abort`](Self::abort).
pub(crate) trait Drag<T: Tool>: Send {
    /// The pointer has moved.
    fn update(&mut self, tool: &mut T, cx: &mut ToolContext);

    /// It is called once a frame.
    fn tick(&mut self, _tool: &mut T, _cx: &mut ToolContext) {}

    /// Keeps what it has done. By default that is the edit which it previews.
    fn finish(self: Box<Self>, _tool: &mut T, cx: &mut ToolContext) {
        cx.map.apply_preview();
    }

    /// Drops what it has done. The editor drops its preview.
    fn abort(self: Box<Self>, _tool: &mut T, _cx: &mut ToolContext) {}

    fn kind(&self) -> DragKind {
        DragKind::Plain
    }

    fn hints(&self, _tool: &T, _cx: &ToolContext) -> Vec<Hint> {
        hints(&[("Release", "finish"), CANCEL])
    }

    /// Takes the place of the tool's overlay.
    fn overlay(&self, tool: &T, cx: &ToolContext, overlay: &mut Overlay) {
        tool.overlay(cx, overlay);
    }
}
