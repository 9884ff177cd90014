//! The Ruler tool.

use glam::DVec3;
use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::shared::span::{self, Span, SpanTool};
use super::{Drag, Hint, Tool, ToolId};
use crate::editor::commands::ToolAction;
use crate::editor::viewport::{LineStyle, Overlay};
use crate::editor::{Command, ToolContext};
use crate::world::Ground;

pub(super) const INFO: ToolInfo = ToolInfo {
    lesson_of: Some(ToolId::Ramp),
    ..ToolInfo::new("Ruler", Icon::Ruler, ToolMode::World, "Measures between two points.")
};

#[derive(Default)]
pub(crate) struct RulerTool {
    pub span: Option<Span>,
}

impl RulerTool {
    /// The distance over the ground between the ends; none across a gap.
    pub fn ground_distance(&self, ground: Ground) -> Option<f64> {
        let span = self.span?;
        let steps = span.run().ceil().max(1.0);
        let position = |step: u32| {
            let point = span.ends[0].lerp(span.ends[1], f64::from(step) / steps).truncate();
            let column = ground.column(point).ok()?;
            column.is_solid().then_some(point.extend(column.top))
        };
        let positions: Vec<DVec3> = (0..=steps as u32).map(position).collect::<Option<_>>()?;
        Some(positions.windows(2).map(|pair| pair[0].distance(pair[1])).sum())
    }
}

impl SpanTool for RulerTool {
    fn span_mut(&mut self) -> &mut Option<Span> {
        &mut self.span
    }
}

impl Tool for RulerTool {
    fn hints(&self, _cx: &ToolContext) -> Vec<Hint> {
        span::span_hints(self.span, ("Drag", "measure"))
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        span::press(self, cx)
    }

    fn command(&self, command: Command, _cx: &ToolContext) -> Option<ToolAction<Self>> {
        span::command(self.span, command)
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        if let Some(span) = self.span {
            overlay.draw(LineStyle::Ghost, &cx.projector().polyline(&span.ends.map(DVec3::truncate)));
            span.draw(cx, overlay);
        }
    }

    fn refresh(&mut self, cx: &ToolContext) {
        span::follow_pointer(&mut self.span, cx);
    }

    fn deactivate(&mut self) {
        self.span = None;
    }
}
