//! The Walk tool, which shows the walkable ground and a route across it.

use glam::{DVec2, DVec3};
use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::shared::span::{self, Span, SpanTool};
use super::{Drag, Hint, Tool};
use crate::assets::props::model::Model;
use crate::editor::commands::ToolAction;
use crate::editor::viewport::{LineStyle, NOTE_SPACING, Overlay, OverlayIcon, ScreenLine, subdivided};
use crate::editor::{Command, NavPreviewJob, RouteResult, ToolContext};
use crate::nav::Route;
use crate::view::Ray;
use crate::world::PropAlignment;

pub(super) const INFO: ToolInfo = ToolInfo {
    search_words: "navigation navmesh path",
    lesson: "Blue ground can be walked on. Click two points for the route between them.",
    ..ToolInfo::new("Walk", Icon::Footprints, ToolMode::World, "Shows walkable ground, and routes.")
};

#[derive(Default)]
pub(crate) struct WalkTool {
    pub span: Option<Span>,
    /// The latest that was found from the span's start.
    pub route: Option<RouteResult>,
}

impl WalkTool {
    pub fn route_ends(&self) -> Option<[DVec2; 2]> {
        self.span.filter(|span| span.run() > 0.0).map(|span| span.ends.map(DVec3::truncate))
    }

    pub fn take_route(&mut self, job: &NavPreviewJob) {
        self.route = self.span.and_then(|span| job.route_from(span.ends[0].truncate())).cloned();
    }
}

impl SpanTool for WalkTool {
    fn span_mut(&mut self) -> &mut Option<Span> {
        &mut self.span
    }
}

impl Tool for WalkTool {
    fn hints(&self, _cx: &ToolContext) -> Vec<Hint> {
        span::span_hints(self.span, ("Click", "start a route"))
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        span::press(self, cx)
    }

    fn command(&self, command: Command, _cx: &ToolContext) -> Option<ToolAction<Self>> {
        span::command(self.span, command)
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        let Some(span) = self.span else { return };
        let ends = span.ends.map(|end| cx.projector().to_screen(end));
        let above_goal = ends[1].map(|goal| goal - NOTE_SPACING);
        span.draw_ends(cx, overlay);
        match &self.route {
            Some(RouteResult::Found(route)) => {
                overlay.draw(LineStyle::Route, &route_line(route, cx));
                overlay.icon(OverlayIcon::Caption(format!("{:.1} m", route.length())), above_goal);
            }
            Some(RouteResult::Blocked(_)) => {
                overlay.draw(LineStyle::Ghost, &ends);
                overlay.icon(OverlayIcon::Warning("no route".into()), above_goal);
            }
            None => {}
        }
    }

    fn refresh(&mut self, cx: &ToolContext) {
        span::follow_pointer(&mut self.span, cx);
    }

    fn deactivate(&mut self) {
        *self = Self::default();
    }
}

fn route_line(route: &Route, cx: &ToolContext) -> ScreenLine {
    let mut line = Vec::new();
    for leg in route.points().windows(2) {
        let [from, to] = [leg[0], leg[1]].map(DVec3::from);
        let run = (to - from).truncate().length().max(1e-9);
        for point in subdivided(&[from.truncate(), to.truncate()]) {
            let height = from.lerp(to, point.distance(from.truncate()) / run).z;
            line.push(cx.projector().to_screen(point.extend(walking_height(point, height, cx))));
        }
    }
    line
}

/// The height of the topmost bridge or ground at a point. Under a bridge the ground is far below, or missing.
fn walking_height(point: DVec2, fallback: f64, cx: &ToolContext) -> f64 {
    const SEARCH_METRES: f64 = 6.0;
    let column = cx.map.committed().ground().column(point).ok();
    let ground = column.filter(|column| column.is_solid()).map(|column| column.top);
    let top = ground.unwrap_or(fallback).max(fallback) + SEARCH_METRES;
    let down = Ray { origin: point.extend(top), direction: DVec3::NEG_Z };
    let hit = cx.view.props.pick(down, 2.0 * SEARCH_METRES, Model::collider);
    let bridge = hit.filter(|hit| matches!(hit.0.stance, PropAlignment::Spanning(_))).map(|hit| top - hit.1);
    bridge.into_iter().chain(ground).reduce(f64::max).unwrap_or(fallback)
}
