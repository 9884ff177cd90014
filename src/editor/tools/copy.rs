//! The Copy tool. It takes an outline, and then pastes the land inside it any number of times.

use glam::{DVec2, DVec3};
use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::shared::polyline;
use super::{CANCEL, DraftStatus, Drag, Hint, Tool, hints};
use crate::edit::{CopyLand, Edit, Polygon};
use crate::editor::commands::ToolAction;
use crate::editor::context::PolylineKind;
use crate::editor::viewport::{LineStyle, Overlay};
use crate::editor::{Command, ToolContext};

pub(super) const INFO: ToolInfo = ToolInfo {
    lesson: "Click points around the land, and Copy. Then drag it to its new position, and Paste.",
    ..ToolInfo::new("Copy", Icon::Copy, ToolMode::Landforms, "Copies, turns and pastes land.")
};

const DEGREES_PER_NOTCH: f32 = 15.0;

pub(crate) struct CopyTool {
    pub turn: f32,
    pub lift: f32,
    pub feather: f32,
    copied: Option<Vec<DVec2>>,
    destination: Option<DVec2>,
}

impl Default for CopyTool {
    fn default() -> Self {
        Self { turn: 0.0, lift: 0.0, feather: 12.0, copied: None, destination: None }
    }
}

impl CopyTool {
    pub fn is_pasting(&self) -> bool {
        self.copied.is_some()
    }

    fn paste_at(&self, to: DVec2) -> Option<CopyLand> {
        let Self { turn, lift, feather, .. } = *self;
        Some(CopyLand { outline: self.copied.clone()?, to, turn, lift, feather })
    }

    fn confirm(&mut self, cx: &mut ToolContext) {
        if let Some(paste) = self.preview(cx) {
            if polyline::apply(paste, cx) {
                self.destination = None;
            }
        } else if polyline::accept(
            Polygon::on_map(
                &cx.draft.complete().unwrap_or_default(),
                cx.map.contents_without_preview().grid(),
            )
            .map(drop),
            cx,
        ) {
            self.copied = cx.draft.complete();
            cx.draft.take();
        }
    }

    /// Drops the destination, or else what was copied.
    fn step_back(&mut self) {
        if self.destination.take().is_none() {
            self.copied = None;
        }
    }
}

impl Tool for CopyTool {
    fn hints(&self, cx: &ToolContext) -> Vec<Hint> {
        if self.is_pasting() {
            hints(&[("Drag", "place the copy"), ("Ctrl", "+ wheel: turn"), ("Enter", "apply"), CANCEL])
        } else {
            polyline::click_hints("copy", cx)
        }
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        if !self.is_pasting() {
            return polyline::press(cx);
        }
        self.destination = polyline::point_at_pointer(cx);
        Some(Box::new(PasteDrag))
    }

    fn command(&self, command: Command, cx: &ToolContext) -> Option<ToolAction<Self>> {
        Some(match command {
            Command::Confirm => ToolAction::<Self>::new(Self::confirm)
                .enabled_if(self.destination.is_some() || cx.draft.complete().is_some()),
            Command::Cancel if self.is_pasting() => ToolAction::<Self>::new(|tool, _| tool.step_back()),
            _ => return None,
        })
    }

    fn wheel(&mut self, notches: f32, _cx: &mut ToolContext) -> bool {
        if self.is_pasting() {
            self.turn = (self.turn + DEGREES_PER_NOTCH * notches + 180.0).rem_euclid(360.0) - 180.0;
        }
        self.is_pasting()
    }

    fn polyline(&self, _cx: &ToolContext) -> Option<PolylineKind> {
        (!self.is_pasting()).then_some(PolylineKind::Outline)
    }

    fn preview(&self, _cx: &ToolContext) -> Option<Edit> {
        self.paste_at(self.destination?).map(Edit::CopyLand)
    }

    fn draft_status(&self, cx: &ToolContext) -> Option<DraftStatus> {
        if self.is_pasting() {
            let text = if self.destination.is_some() { "preview" } else { "click where it goes" };
            return Some(DraftStatus { text: text.into(), verb: "Paste" });
        }
        match cx.draft.corners() {
            Some(points) => Some(DraftStatus { text: format!("{} points", points.len()), verb: "Copy" }),
            None => DraftStatus::of_points(&cx.draft),
        }
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        let Some(copied) = &self.copied else {
            polyline::draw(cx, overlay);
            return;
        };
        overlay.draw(LineStyle::Ghost, &cx.projector().polygon(copied));
        let hovered = if cx.view.is_idle { cx.view.hover.map(DVec3::truncate) } else { None };
        for (style, to) in [(LineStyle::SelectedOutline, self.destination), (LineStyle::Outline, hovered)] {
            if let Some(paste) = to.and_then(|to| self.paste_at(to)) {
                overlay.draw(style, &cx.projector().polygon(&paste.pasted_outline()));
            }
        }
    }

    fn reset(&mut self, _cx: &ToolContext) {
        self.copied = None;
        self.destination = None;
    }
}

struct PasteDrag;

impl Drag<CopyTool> for PasteDrag {
    fn update(&mut self, tool: &mut CopyTool, cx: &mut ToolContext) {
        tool.destination = polyline::point_at_pointer(cx).or(tool.destination);
    }

    fn abort(self: Box<Self>, tool: &mut CopyTool, _cx: &mut ToolContext) {
        tool.step_back();
    }
}
