//! The lines that are drawn over the land: the brush's rings and the shapes' outlines.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec2};

use super::gesture::Gesture;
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
        let runs = |(mark, places): (Mark, Vec<Option<DVec3>>)| {
            let points: Vec<_> =
                places.into_iter().map(|place| self.camera().project(place?, self.view_size)).collect();
            let runs = points.split(Option::is_none).filter(|run| run.len() > 1);
            runs.map(|run| (mark, run.iter().flatten().copied().collect())).collect::<Vec<_>>()
        };
        lines.into_iter().flat_map(runs).collect()
    }

    fn brush_rings(&self) -> Vec<(Mark, Vec<Option<DVec3>>)> {
        let centre = match (&self.gesture, self.hover) {
            (Gesture::Brushing(live), _) => live.place(),
            (Gesture::Idle, Some(place)) => place.truncate(),
            _ => return Vec::new(),
        };
        let ring = |radius: f32| {
            let point = |index: usize| {
                centre + DVec2::from_angle(TAU * index as f64 / RING_POINTS as f64) * f64::from(radius)
            };
            (0..=RING_POINTS).map(|index| self.on_ground(point(index))).collect()
        };
        vec![
            (Mark::BrushCore, ring(self.brush.radius * self.brush.hardness)),
            (Mark::BrushEdge, ring(self.brush.radius)),
        ]
    }

    fn shape_outlines(&self) -> Vec<(Mark, Vec<Option<DVec3>>)> {
        let shapes = &self.map.contents().lava;
        let (selected, hovered) = match self.gesture {
            Gesture::Drawing { pressed_at: None, .. } => {
                (shapes.iter().next_back().map(|placed| placed.id), None)
            }
            Gesture::Idle if self.tool == Tool::Select => (self.selected, self.shape_under_pointer()),
            _ => (self.selected, None),
        };
        let mark = |id| match Some(id) {
            id if id == selected => Some(Mark::SelectedOutline),
            id if id == hovered => Some(Mark::HoveredOutline),
            _ => (self.tool == Tool::Select).then_some(Mark::Outline),
        };
        shapes
            .iter()
            .filter_map(|placed| Some((mark(placed.id)?, self.outline_of(placed).collect())))
            .collect()
    }
}
