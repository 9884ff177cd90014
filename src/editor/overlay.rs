//! The lines that are drawn over the land: the brush's rings and the shapes' outlines.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};

use super::gesture::Gesture;
use super::selection::Line;
use super::{Editor, Tool};

const RING_POINTS: usize = 96;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    BrushEdge,
    BrushCore,
    Outline,
    HoveredOutline,
    SelectedOutline,
}

impl Editor {
    /// Unbroken runs of points, from the view's top left.
    pub fn overlay(&self) -> Vec<(Mark, Vec<Vec2>)> {
        let lines = if self.tool.is_brush() { self.brush_rings() } else { self.shape_outlines() };
        let runs = |(mark, points): (Mark, Line)| {
            let runs = points.split(Option::is_none).filter(|run| run.len() > 1);
            runs.map(|run| (mark, run.iter().flatten().copied().collect())).collect::<Vec<_>>()
        };
        lines.into_iter().flat_map(runs).collect()
    }

    fn brush_rings(&self) -> Vec<(Mark, Line)> {
        let centre = match (&self.gesture, self.hover) {
            (Gesture::Brushing(live), _) => live.place(),
            (Gesture::Idle, Some(place)) => place.truncate(),
            _ => return Vec::new(),
        };
        let ring = |radius: f32| {
            let point = |index: usize| {
                centre + DVec2::from_angle(TAU * index as f64 / RING_POINTS as f64) * f64::from(radius)
            };
            self.line_through((0..=RING_POINTS).map(|index| self.on_ground(point(index))))
        };
        vec![
            (Mark::BrushCore, ring(self.brush.radius * self.brush.hardness)),
            (Mark::BrushEdge, ring(self.brush.radius)),
        ]
    }

    fn shape_outlines(&self) -> Vec<(Mark, Line)> {
        if self.tool == Tool::Lava {
            let is_drawing = matches!(self.gesture, Gesture::Drawing { pressed_at: None, .. });
            let shown =
                if is_drawing { self.map.contents().lava.iter().next_back() } else { self.selection() };
            return Vec::from_iter(shown.map(|placed| (Mark::SelectedOutline, self.outline_of(placed))));
        }
        let outlines = self.all_outlines();
        let hovered = self.shape_under_pointer(&outlines).filter(|_| !self.is_dragging());
        let mark = |id| match Some(id) {
            id if id == self.selected => Mark::SelectedOutline,
            id if id == hovered => Mark::HoveredOutline,
            _ => Mark::Outline,
        };
        outlines.into_iter().map(|(id, line)| (mark(id), line)).collect()
    }
}
