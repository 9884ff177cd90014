//! Which lava shape the pointer means, and where shapes appear.

use glam::{DVec2, DVec3, Vec2};

use super::Editor;
use crate::lava::{Placed, ShapeId};

/// An outline within this many points of the pointer is under it.
const OUTLINE_REACH: f32 = 7.0;

/// Points from the view's top left, with none where the line is off the land or behind the eye.
pub(super) type Line = Vec<Option<Vec2>>;

impl Editor {
    /// The topmost whose outline is under the pointer, or else the topmost that covers the ground there.
    pub(super) fn shape_under_pointer(&self, outlines: &[(ShapeId, Line)]) -> Option<ShapeId> {
        let (pointer, ray, seconds) = (self.pointer?, self.pointer_ray()?, self.timeline.seconds);
        let passes_here = |ends: &[Option<Vec2>]| {
            let &[Some(from), Some(to)] = ends else { return false };
            let share = (pointer - from).dot(to - from) / from.distance_squared(to);
            pointer.distance(from.lerp(to, share.clamp(0.0, 1.0))) < OUTLINE_REACH
        };
        let covers_here = |placed: &&Placed| {
            let Some(ground) = self.hover else { return false };
            let surface = placed.shape.level.and_then(|level| ray.at_height(level)).unwrap_or(ground);
            placed.covers(surface.truncate(), ground.z, seconds)
        };
        let outlined = outlines.iter().rfind(|(_, line)| line.windows(2).any(passes_here)).map(|&(id, _)| id);
        outlined.or_else(|| self.map.contents().lava.iter().rfind(covers_here).map(|placed| placed.id))
    }

    /// A point on the ground that is drawn; none where there is no such ground.
    pub(super) fn on_ground(&self, point: DVec2) -> Option<DVec3> {
        let land = self.map.shown();
        land.window
            .contains(point)
            .then(|| land.ground().height(point).ok())
            .flatten()
            .map(|height| point.extend(height))
    }

    /// Where a shape's lava would lie at a point: on the ground, or at its level if that is higher.
    pub(super) fn on_shape(&self, placed: &Placed, point: DVec2) -> Option<DVec3> {
        self.on_ground(point).map(|place| place.with_z(place.z.max(placed.shape.level.unwrap_or(place.z))))
    }

    pub(super) fn line_through(&self, places: impl Iterator<Item = Option<DVec3>>) -> Line {
        places.map(|place| self.camera().project(place?, self.view_size)).collect()
    }

    pub(super) fn outline_of(&self, placed: &Placed) -> Line {
        let points = || placed.outline_at(self.timeline.seconds);
        self.line_through(points().chain(points().take(1)).map(|point| self.on_shape(placed, point)))
    }

    /// In the shapes' order.
    pub(super) fn all_outlines(&self) -> Vec<(ShapeId, Line)> {
        self.map.contents().lava.iter().map(|placed| (placed.id, self.outline_of(placed))).collect()
    }
}
