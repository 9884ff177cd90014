//! Recording a stroke from the pointer.

use std::mem;

use glam::{DVec2, DVec3};

use super::BrushTool;
use crate::edit::{MAX_LENGTH, MAX_POINTS, MAX_SECONDS, Stroke};
use crate::editor::tools::{Drag, DragKind, Tool};
use crate::editor::viewport::{Overlay, to_millimetres};
use crate::editor::{OpenMap, Request, ToolContext};

/// A click is too quick to leave a mark, so it counts as this long.
const MIN_SECONDS: f64 = 0.1;
/// Past the land's edge the pointer meets a level plane, as long as that is within this many metres.
const MAX_JUMP: f64 = 256.0;

pub(super) struct LiveStroke {
    /// All but the path and its times.
    settings: Stroke,
    path: Vec<DVec2>,
    times: Vec<f64>,
    began: f64,
    length: f64,
    /// The height at which the pointer last met the ground.
    height: f64,
}

impl LiveStroke {
    pub fn new(settings: Stroke, position: DVec3, now: f64) -> Self {
        let path = vec![position.truncate().map(to_millimetres)];
        Self { settings, path, times: vec![0.0], began: now, length: 0.0, height: position.z }
    }

    fn position(&self) -> DVec3 {
        self.path[self.path.len() - 1].extend(self.height)
    }

    fn seconds(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    /// Returns false, and records nothing, if the stroke would pass a limit.
    fn extend(&mut self, point: DVec2, now: f64) -> bool {
        let point = point.map(to_millimetres);
        let seconds = to_millimetres(now - self.began).max(self.seconds());
        let length = self.length + point.distance(self.position().truncate());
        if length > MAX_LENGTH || seconds > MAX_SECONDS || self.path.len() >= MAX_POINTS - 1 {
            return false;
        }
        // A brush held still needs only the first and last moments of its stay.
        if self.path.ends_with(&[point, point]) {
            self.path.pop();
            self.times.pop();
        }
        self.path.push(point);
        self.times.push(seconds);
        self.length = length;
        true
    }

    fn so_far(&self) -> Stroke {
        Stroke { path: self.path.clone(), times: Some(self.times.clone()), ..self.settings.clone() }
    }

    fn send(mut self, map: &mut OpenMap) {
        if self.seconds() < MIN_SECONDS {
            self.extend(self.position().truncate(), self.began + MIN_SECONDS);
        }
        map.send(Request::FinishStroke(self.so_far(), map.layer_id()));
    }
}

impl Drag<BrushTool> for LiveStroke {
    fn update(&mut self, _tool: &mut BrushTool, cx: &mut ToolContext) {
        let last = self.position();
        let past_the_edge = || {
            let position = cx.view.pointer_ray()?.intersect_height(self.height)?;
            (position.truncate().distance(last.truncate()) < MAX_JUMP).then_some(position)
        };
        let position = cx.view.hover.or_else(past_the_edge).unwrap_or(last);
        self.height = position.z;
        // The cursor and the readout follow the stroke past the edge.
        cx.view.hover = Some(position);
        if !self.extend(position.truncate(), cx.now) {
            let next = Self::new(self.settings.clone(), self.position(), cx.now);
            mem::replace(self, next).send(&mut cx.map);
        }
    }

    fn tick(&mut self, tool: &mut BrushTool, cx: &mut ToolContext) {
        self.update(tool, cx);
        cx.map.send(Request::StrokeSoFar(self.so_far(), cx.map.layer_id()));
    }

    fn finish(self: Box<Self>, _tool: &mut BrushTool, cx: &mut ToolContext) {
        self.send(&mut cx.map);
    }

    fn abort(self: Box<Self>, _tool: &mut BrushTool, cx: &mut ToolContext) {
        cx.map.send(Request::DropStroke);
    }

    fn kind(&self) -> DragKind {
        DragKind::Stroke
    }

    fn overlay(&self, tool: &BrushTool, cx: &ToolContext, overlay: &mut Overlay) {
        tool.overlay(cx, overlay);
        tool.draw_cursor(cx, overlay);
    }
}
