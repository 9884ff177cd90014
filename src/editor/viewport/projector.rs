//! Where things on the map appear in the view.

use glam::{DVec2, DVec3, Vec2};

use crate::editor::Editor;
use crate::lava::PlacedShape;
use crate::view::Camera;
use crate::world::Sheet;

/// How far a drawn outline may stray from the true one, in points.
const STRAY: f64 = 0.1;

/// Points from the view's top left, with none where the line is off the land or behind the eye.
pub(crate) type ScreenLine = Vec<Option<Vec2>>;

impl Editor {
    /// A point on the ground that is drawn; none where there is no such ground.
    pub(crate) fn on_ground(&self, point: DVec2) -> Option<DVec3> {
        let land = self.map.shown();
        land.region
            .contains(point)
            .then(|| land.ground().height(point).ok())
            .flatten()
            .map(|height| point.extend(height))
    }

    /// Where lava would lie at a point: on the ground, or at its level if that is higher.
    pub(crate) fn on_surface(&self, point: DVec2, level: Option<f64>) -> Option<DVec3> {
        self.on_ground(point).map(|place| place.with_z(place.z.max(level.unwrap_or(place.z))))
    }

    pub(crate) fn in_view(&self, place: DVec3) -> Option<Vec2> {
        self.camera().project(place, self.view_size)
    }

    pub(crate) fn metres_per_point(&self, place: DVec3) -> f64 {
        place.distance(self.camera().eye) / Camera::focal_length(self.view_size.y)
    }

    pub(crate) fn line_on(&self, points: impl IntoIterator<Item = DVec2>, level: Option<f64>) -> ScreenLine {
        points.into_iter().map(|point| self.in_view(self.on_surface(point, level)?)).collect()
    }

    /// Where there is no land, the underside's line follows the ground.
    pub(crate) fn line_on_sheet(&self, points: impl IntoIterator<Item = DVec2>, sheet: Sheet) -> ScreenLine {
        let place = |point| {
            let (top, ground) = (self.on_ground(point)?, self.map.shown().ground().with_sheet(sheet));
            self.in_view(top.with_z(top.z.min(ground.height(point).ok()?)))
        };
        points.into_iter().map(place).collect()
    }

    /// On the ground without any preview, which is where the pointer aims; off the map, level with its edge.
    pub(crate) fn pinned(&self, point: DVec2) -> Option<Vec2> {
        self.in_view(point.extend(self.height_anywhere(point)))
    }

    /// Beyond the window it is that of the far land, and until that is built, of the window's nearest edge.
    pub(crate) fn height_anywhere(&self, point: DVec2) -> f64 {
        let land = self.map.committed();
        let (point, near) = (land.grid.nearest_point(point), |point| land.ground().height(point).ok());
        let far = || self.horizon.terrain.far.height(point);
        near(point)
            .filter(|_| land.region.area().contains(point))
            .or_else(far)
            .or_else(|| near(land.region.area().closest_point(point)))
            .unwrap_or(0.0)
    }

    /// Where the pointer meets the ground that [`Self::pinned`] goes by.
    pub(crate) fn pointed_anywhere(&self) -> Option<DVec3> {
        const FURTHEST: f64 = 100_000.0;
        const BISECTIONS: u32 = 16;
        let ray = self.pointer_ray()?;
        let is_under = |distance: f64| ray.at(distance).z < self.height_anywhere(ray.at(distance).truncate());
        let distances = std::iter::successors(Some(1.0), |&distance| {
            Some(distance * 1.03).filter(|&next| next < FURTHEST)
        });
        let mut far =
            distances.skip_while(|&distance| is_under(distance)).find(|&distance| is_under(distance))?;
        let mut near = far / 1.03;
        for _ in 0..BISECTIONS {
            let middle = near.midpoint(far);
            *(if is_under(middle) { &mut far } else { &mut near }) = middle;
        }
        Some(ray.at(far))
    }

    pub(crate) fn outline_of(&self, placed: &PlacedShape, seconds: f64) -> ScreenLine {
        let (pose, outline) = (placed.shape.pose(seconds), placed.outline(seconds));
        let centre = self.on_surface(pose.centre, pose.level).unwrap_or(self.camera().eye);
        let points = outline.simplified(STRAY * self.metres_per_point(centre) / pose.scale);
        self.line_on(
            points.clone().chain(points.take(1)).map(|point| pose.centre + point * pose.scale),
            pose.level,
        )
    }
}
