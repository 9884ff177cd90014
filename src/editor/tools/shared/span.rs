//! A line between two positions, for the ramp, the ruler and a route. It is dragged, or clicked at each end.

use glam::DVec3;

use super::DragThreshold;
use crate::editor::commands::ToolAction;
use crate::editor::tools::{CANCEL, Drag, Hint, Tool, hints};
use crate::editor::viewport::{LineStyle, NOTE_SPACING, Overlay, OverlayIcon};
use crate::editor::{Command, ToolContext};

#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub ends: [DVec3; 2],
    /// Whether its second end follows the pointer.
    is_open: bool,
}

impl Span {
    pub fn length(self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    /// The horizontal distance.
    pub fn run(self) -> f64 {
        (self.ends[1] - self.ends[0]).truncate().length()
    }

    pub fn rise(self) -> f64 {
        self.ends[1].z - self.ends[0].z
    }

    pub fn slope_degrees(self) -> f64 {
        self.rise().abs().atan2(self.run()).to_degrees()
    }

    /// In degrees clockwise from north.
    pub fn bearing(self) -> f64 {
        let direction = self.ends[1] - self.ends[0];
        direction.x.atan2(direction.y).to_degrees().rem_euclid(360.0)
    }

    pub fn draw_ends(self, cx: &ToolContext, overlay: &mut Overlay) {
        for end in self.ends {
            overlay.icon(
                OverlayIcon::Point { is_hot: false, is_selected: false },
                cx.projector().to_screen(end),
            );
        }
    }

    /// A straight line, captioned with its length and slope.
    pub fn draw(self, cx: &ToolContext, overlay: &mut Overlay) {
        let projector = cx.projector();
        overlay.draw(LineStyle::SelectedOutline, &self.ends.map(|end| projector.to_screen(end)));
        self.draw_ends(cx, overlay);
        let caption =
            format!("{:.1} m, {:+.1} m up, {:.1}°", self.length(), self.rise(), self.slope_degrees());
        let middle = projector.to_screen(self.ends[0].midpoint(self.ends[1]));
        overlay.icon(OverlayIcon::Caption(caption), middle.map(|middle| middle - NOTE_SPACING));
    }
}

/// A tool that lays out a span.
pub(crate) trait SpanTool: Tool + Sized {
    fn span_mut(&mut self) -> &mut Option<Span>;

    /// Its second end has been placed.
    fn span_closed(&mut self, _cx: &mut ToolContext) {}
}

pub(crate) fn press<T: SpanTool>(tool: &mut T, cx: &mut ToolContext) -> Option<Box<dyn Drag<T>>> {
    if tool.span_mut().is_some_and(|span| span.is_open) {
        close(tool, cx);
        return None;
    }
    *tool.span_mut() = Some(Span { ends: [cx.view.hover?; 2], is_open: true });
    Some(Box::new(SpanDrag(DragThreshold::new(cx))))
}

pub(crate) fn follow_pointer(span: &mut Option<Span>, cx: &ToolContext) {
    if let (Some(Span { ends, is_open: true }), Some(hover)) = (span, cx.view.hover) {
        ends[1] = hover;
    }
}

fn close<T: SpanTool>(tool: &mut T, cx: &mut ToolContext) {
    follow_pointer(tool.span_mut(), cx);
    if let Some(span) = tool.span_mut() {
        span.is_open = false;
    }
    tool.span_closed(cx);
}

/// Cancel drops the span.
pub(crate) fn command<T: SpanTool>(span: Option<Span>, command: Command) -> Option<ToolAction<T>> {
    (command == Command::Cancel && span.is_some())
        .then(|| ToolAction::<T>::new(|tool, _| *tool.span_mut() = None))
}

/// `first` is the hint before a span has been begun.
pub(crate) fn span_hints(span: Option<Span>, first: (&'static str, &str)) -> Vec<Hint> {
    if span.is_some_and(|span| span.is_open) {
        hints(&[("Click", "place the end"), CANCEL])
    } else {
        hints(&[first])
    }
}

struct SpanDrag(DragThreshold);

impl<T: SpanTool> Drag<T> for SpanDrag {
    fn update(&mut self, _tool: &mut T, cx: &mut ToolContext) {
        self.0.update(cx);
    }

    /// After a click, the span stays open for a second one.
    fn finish(self: Box<Self>, tool: &mut T, cx: &mut ToolContext) {
        if self.0.is_passed {
            close(tool, cx);
        }
    }

    fn abort(self: Box<Self>, tool: &mut T, _cx: &mut ToolContext) {
        *tool.span_mut() = None;
    }
}
