//! A line between two places, for the ramp, the ruler and a route: dragged, or clicked at each end.

use glam::DVec3;

use super::gesture::Gesture;
use super::{Editor, ToolId};
use crate::edit::Edit;

#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub ends: [DVec3; 2],
    tool: ToolId,
    /// Whether its second end follows the pointer.
    pub(super) is_open: bool,
}

impl Span {
    pub fn length(self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    pub fn run(self) -> f64 {
        (self.ends[1] - self.ends[0]).truncate().length()
    }

    pub fn rise(self) -> f64 {
        self.ends[1].z - self.ends[0].z
    }

    pub fn degrees(self) -> f64 {
        self.rise().abs().atan2(self.run()).to_degrees()
    }

    /// In degrees clockwise from north.
    pub fn bearing(self) -> f64 {
        let way = self.ends[1] - self.ends[0];
        way.x.atan2(way.y).to_degrees().rem_euclid(360.0)
    }
}

impl Editor {
    pub fn span(&self) -> Option<Span> {
        self.draft.span.filter(|span| span.tool == self.tool)
    }

    /// The distance over the ground between the span's ends.
    pub fn walked(&self) -> Option<f64> {
        let (span, ground) = (self.span()?, self.map.committed().ground());
        let steps = span.run().ceil().max(1.0);
        let place = |step: u32| {
            let point = span.ends[0].lerp(span.ends[1], f64::from(step) / steps).truncate();
            ground
                .column(point)
                .ok()
                .filter(|column| column.is_solid())
                .map(|column| point.extend(column.top))
        };
        let places: Vec<DVec3> = (0..=steps as u32).map(place).collect::<Option<_>>()?;
        Some(places.windows(2).map(|pair| pair[0].distance(pair[1])).sum())
    }

    pub(super) fn begin_spanning(&mut self) -> Option<Gesture> {
        if self.span().is_some_and(|span| span.is_open) {
            self.close_span();
            return None;
        }
        self.draft.span = Some(Span { ends: [self.hover?; 2], tool: self.tool, is_open: true });
        Some(Gesture::Spanning { pressed_at: self.pointer })
    }

    pub(super) fn stretch_span(&mut self) {
        self.draft.span = self.span().map(|span| match self.hover.filter(|_| span.is_open) {
            Some(end) => Span { ends: [span.ends[0], end], ..span },
            None => span,
        });
    }

    pub(super) fn close_span(&mut self) {
        self.stretch_span();
        self.map.apply_if_some(self.ramp());
        self.draft.span =
            self.span().filter(|_| self.tool != ToolId::Ramp).map(|span| Span { is_open: false, ..span });
    }

    pub(super) fn ramp(&self) -> Option<Edit> {
        let span = self.span().filter(|span| span.tool == ToolId::Ramp && span.run() > 0.5)?;
        self.pressed_along(&span.ends.map(DVec3::truncate)).map(Edit::Stroke)
    }
}
