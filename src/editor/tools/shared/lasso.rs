//! Drawing an outline freehand. It ends as a smooth curve through a few points, which can then be moved.

use glam::{DVec2, Vec2};

use super::DragThreshold;
use super::polyline::point_at_pointer;
use crate::editor::tools::{CANCEL, Drag, Hint, Tool, hints};
use crate::editor::{LineStyle, Overlay, ToolContext};
use crate::lava::{Area, nearest_on_segment};
use crate::math::polygon;

/// The line takes a point each time the pointer has moved this many points.
const POINT_SPACING: f32 = 3.0;
const MAX_POINTS: usize = 2000;
/// The finished outline strays from the line by up to about this fraction of its size.
const TOLERANCE: f64 = 0.012;

pub(super) struct Lasso {
    line: Vec<DVec2>,
    last_pointer: Vec2,
    threshold: DragThreshold,
}

impl Lasso {
    pub fn new(cx: &ToolContext) -> Self {
        Self {
            line: cx.draft.points.clone(),
            last_pointer: cx.view.pointer.unwrap_or_default(),
            threshold: DragThreshold::new(cx),
        }
    }
}

/// The largest loop of a line, which leaves out the tails where a hand has gone past its start.
fn largest_loop(line: &[DVec2]) -> &[DVec2] {
    let segments = Vec::from_iter(line.windows(2).map(|pair| [pair[0], pair[1]]));
    let crossings = (0..segments.len()).filter_map(|first| {
        let last = (first + segments.len() / 2..segments.len())
            .rfind(|&last| polygon::segments_intersect(segments[first], segments[last]))?;
        Some(first + 1..last + 1)
    });
    crossings.max_by_key(ExactSizeIterator::len).map_or(line, |range| &line[range])
}

/// Ramer–Douglas–Peucker simplification. The result lacks the line's last point.
fn simplified(line: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    let [first, last] = [line[0], line[line.len() - 1]];
    let distances = line.iter().map(|&point| nearest_on_segment(point, first, last).distance(point));
    match distances.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((index, distance)) if distance > tolerance => {
            [simplified(&line[..=index], tolerance), simplified(&line[index..], tolerance)].concat()
        }
        _ => vec![first],
    }
}

impl<T: Tool> Drag<T> for Lasso {
    fn update(&mut self, _tool: &mut T, cx: &mut ToolContext) {
        let Some(pointer) = cx.view.pointer.filter(|_| self.threshold.update(cx)) else { return };
        if pointer.distance(self.last_pointer) >= POINT_SPACING && self.line.len() < MAX_POINTS {
            self.line.extend(point_at_pointer(cx));
            self.last_pointer = pointer;
        }
    }

    /// A click, or a line that encloses nothing, leaves one point.
    fn finish(self: Box<Self>, _tool: &mut T, cx: &mut ToolContext) {
        let mut line = largest_loop(&self.line).to_vec();
        line.push(line[0]);
        let corners = simplified(&line, TOLERANCE * Area::from_points(line.iter().copied()).size().length());
        if corners.len() >= 3 {
            cx.draft.set_smooth_once(true);
            cx.draft.points = corners;
        } else {
            cx.draft.points = Vec::from_iter(self.line.last().copied());
        }
    }

    fn abort(self: Box<Self>, _tool: &mut T, cx: &mut ToolContext) {
        cx.draft.points.clear();
    }

    fn hints(&self, _tool: &T, _cx: &ToolContext) -> Vec<Hint> {
        hints(&[("Drag", "draw the outline"), CANCEL])
    }

    fn overlay(&self, _tool: &T, cx: &ToolContext, overlay: &mut Overlay) {
        overlay.draw(LineStyle::SelectedOutline, &cx.projector().polyline(&self.line));
        overlay.draw(
            LineStyle::Ghost,
            &cx.projector().polyline(&[self.line[self.line.len() - 1], self.line[0]]),
        );
    }
}
