//! Which lava shape the pointer means, and where shapes appear.

use glam::{DVec2, DVec3};

use super::Editor;
use crate::lava::{Placed, ShapeId};

/// An outline within this many points of the pointer is under it.
const OUTLINE_REACH: f32 = 7.0;

impl Editor {
    /// The topmost whose outline is under the pointer, or else the topmost that covers the ground there.
    pub(super) fn shape_under_pointer(&self) -> Option<ShapeId> {
        let (pointer, ray, seconds) = (self.pointer?, self.pointer_ray()?, self.timeline.seconds);
        let shapes = || self.map.contents().lava.iter().rev();
        let is_outlined_here = |placed: &&Placed| {
            let on_screen: Vec<_> = self
                .outline_of(placed)
                .filter_map(|place| self.camera().project(place?, self.view_size))
                .collect();
            on_screen.windows(2).any(|ends| {
                let (along, to_pointer) = (ends[1] - ends[0], pointer - ends[0]);
                to_pointer.distance(along * (to_pointer.dot(along) / along.length_squared()).clamp(0.0, 1.0))
                    < OUTLINE_REACH
            })
        };
        let covers_here = |placed: &&Placed| {
            let Some(ground) = self.hover else { return false };
            let surface = placed.shape.level.and_then(|level| ray.at_height(level)).unwrap_or(ground);
            placed.covers(surface.truncate(), ground.z, seconds)
        };
        shapes().find(is_outlined_here).or_else(|| shapes().find(covers_here)).map(|placed| placed.id)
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

    /// The first point is repeated at the end.
    pub(super) fn outline_of<'a>(&'a self, placed: &'a Placed) -> impl Iterator<Item = Option<DVec3>> {
        let points = || placed.outline_at(self.timeline.seconds);
        points().chain(points().take(1)).map(|point| self.on_shape(placed, point))
    }
}
