//! The points of an outline or a path that is being clicked out.

use std::mem;

use glam::DVec2;

use crate::math::polygon;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PolylineKind {
    Outline,
    Path,
}

/// Tools that draw the same kind share the points, so an outline can be tried as a mountain and then as an island.
#[derive(Default)]
pub(crate) struct PointDraft {
    pub points: Vec<DVec2>,
    /// The outline that was last applied, or dropped by a change of tool.
    pub last_outline: Vec<DVec2>,
    pub was_smooth: bool,
    /// Whether an outline is a curve through its points.
    pub is_smooth: bool,
    /// Whether it is smooth only because it was drawn freehand, which the next outline need not be.
    is_freehand: bool,
    /// What the chosen tool draws, if anything.
    kind: Option<PolylineKind>,
}

impl PointDraft {
    pub fn is_outline(&self) -> bool {
        self.kind == Some(PolylineKind::Outline)
    }

    /// Makes this outline smooth, and leaves the setting for later ones.
    pub fn set_smooth_once(&mut self, is_smooth: bool) {
        self.is_freehand |= is_smooth && !self.is_smooth;
        self.is_smooth |= is_smooth;
    }

    pub fn set_kind(&mut self, kind: Option<PolylineKind>) {
        if kind != self.kind {
            self.take();
            self.kind = kind;
        }
    }

    /// The path, or the outline with its curve, once there are enough points.
    pub fn complete(&self) -> Option<Vec<DVec2>> {
        self.corners().map(|corners| polygon::outline(&corners, self.is_smooth && self.is_outline()))
    }

    /// The points, once there are enough.
    pub fn corners(&self) -> Option<Vec<DVec2>> {
        let needed = if self.is_outline() { 3 } else { 2 };
        (self.points.len() >= needed).then(|| self.points.clone())
    }

    /// Empties the draft, and remembers an outline.
    pub fn take(&mut self) -> Vec<DVec2> {
        if self.is_outline()
            && let Some(outline) = self.corners()
        {
            self.last_outline = outline;
            self.was_smooth = self.is_smooth;
        }
        let points = mem::take(&mut self.points);
        self.clear();
        points
    }

    pub fn clear(&mut self) {
        self.is_smooth &= !mem::take(&mut self.is_freehand);
        self.points.clear();
    }
}
