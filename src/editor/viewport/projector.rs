//! Where things on the map appear in the view, and which of them the pointer is on.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec2};

use super::{ScreenLine, Viewport};
use crate::assets::props::model::Model;
use crate::editor::OpenMap;
use crate::lava::{PlacedShape, nearest_on_segment};
use crate::math::area::Area;
use crate::view::{Camera, pick};
use crate::world::{PatchCoord, PlacedProp, Sheet, TerrainColumn};

/// A point or a line within this many points of the pointer is under it.
pub(crate) const PICK_RADIUS: f32 = 9.0;
/// How far a drawn outline may stray from the true one, in points.
const OUTLINE_TOLERANCE: f64 = 0.1;
const CIRCLE_POINTS: usize = 96;
/// A straight line is draped over the ground in segments of about this length.
const SEGMENT_METRES: f64 = 4.0;

#[derive(Clone, Copy)]
pub(crate) struct Projector<'a> {
    pub view: &'a Viewport,
    pub map: &'a OpenMap,
}

impl Projector<'_> {
    /// A point on the ground that is drawn; none outside the active region.
    pub fn on_ground(self, point: DVec2) -> Option<DVec3> {
        let terrain = self.map.shown();
        if !terrain.region.contains(point) {
            return None;
        }
        Some(point.extend(terrain.ground().height(point).ok()?))
    }

    /// Where lava would lie at a point: on the ground, or at its level if that is higher.
    pub fn on_surface(self, point: DVec2, level: Option<f64>) -> Option<DVec3> {
        let ground = self.on_ground(point)?;
        Some(ground.with_z(ground.z.max(level.unwrap_or(ground.z))))
    }

    pub fn to_screen(self, position: DVec3) -> Option<Vec2> {
        self.view.camera().project(position, self.view.size)
    }

    pub fn ground_to_screen(self, point: DVec2) -> Option<Vec2> {
        self.to_screen(self.on_ground(point)?)
    }

    pub fn metres_per_point(self, position: DVec3) -> f64 {
        position.distance(self.view.camera().eye) / Camera::focal_length(self.view.size.y)
    }

    /// Drapes points over the ground, or over a pool's `level`.
    pub fn line(self, points: impl IntoIterator<Item = DVec2>, level: Option<f64>) -> ScreenLine {
        points.into_iter().map(|point| self.to_screen(self.on_surface(point, level)?)).collect()
    }

    /// Where there is no land, the underside's line follows the ground.
    pub fn line_on_sheet(self, points: impl IntoIterator<Item = DVec2>, sheet: Sheet) -> ScreenLine {
        let ground = self.map.shown().ground().with_sheet(sheet);
        let project = |point| {
            let top = self.on_ground(point)?;
            self.to_screen(top.with_z(top.z.min(ground.height(point).ok()?)))
        };
        points.into_iter().map(project).collect()
    }

    pub fn ring(self, centre: DVec2, radius: f32) -> ScreenLine {
        self.line(circle(centre, radius.into()), None)
    }

    pub fn patch_border(self, patch: PatchCoord, sheet: Sheet) -> ScreenLine {
        let corners = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)].map(|(x, y)| patch.offset(x, y).south_west());
        self.line_on_sheet(subdivided(&corners), sheet)
    }

    /// Projects a control point. It lies on the ground without any preview, which is where the pointer aims.
    pub fn control_point(self, point: DVec2) -> Option<Vec2> {
        self.to_screen(point.extend(self.height_anywhere(point)))
    }

    /// Drapes the straight lines between control points.
    pub fn polyline(self, corners: &[DVec2]) -> ScreenLine {
        subdivided(corners).map(|point| self.control_point(point)).collect()
    }

    pub fn polygon(self, corners: &[DVec2]) -> ScreenLine {
        self.polyline(&[corners, &corners[..1]].concat())
    }

    /// Outside the active region it is the far terrain's height, and until that is built, the region's nearest edge's.
    pub fn height_anywhere(self, point: DVec2) -> f64 {
        let terrain = self.map.committed();
        let point = terrain.grid.nearest_point(point);
        let region = terrain.region.area();
        if region.contains(point)
            && let Ok(height) = terrain.ground().height(point)
        {
            return height;
        }
        let at_edge = || terrain.ground().height(region.closest_point(point)).ok();
        self.view.far.height(point).or_else(at_edge).unwrap_or(0.0)
    }

    /// Where the pointer meets [`Self::height_anywhere`], by ray marching and then bisection.
    pub fn pointer_anywhere(self) -> Option<DVec3> {
        const MAX_DISTANCE: f64 = 100_000.0;
        const GROWTH: f64 = 1.03;
        const BISECTIONS: u32 = 16;
        let ray = self.view.pointer_ray()?;
        let is_under = |distance: f64| ray.at(distance).z < self.height_anywhere(ray.at(distance).truncate());
        let distances = std::iter::successors(Some(1.0), |distance| Some(distance * GROWTH));
        let mut far = distances
            .take_while(|&distance| distance < MAX_DISTANCE)
            .skip_while(|&distance| is_under(distance))
            .find(|&distance| is_under(distance))?;
        let mut near = far / GROWTH;
        for _ in 0..BISECTIONS {
            let middle = near.midpoint(far);
            if is_under(middle) {
                far = middle;
            } else {
                near = middle;
            }
        }
        Some(ray.at(far))
    }

    pub fn shape_outline(self, placed: &PlacedShape, seconds: f64) -> ScreenLine {
        let pose = placed.shape.visible_pose(seconds);
        let outline = placed.outline(seconds);
        let centre = self.on_surface(pose.centre, pose.level).unwrap_or(self.view.camera().eye);
        let points = outline.simplified(OUTLINE_TOLERANCE * self.metres_per_point(centre) / pose.scale);
        self.line(points.clone().chain(points.take(1)).map(|point| pose.to_world(point)), pose.level)
    }

    /// An area's centre on the ground, and its radius.
    pub fn bounding_sphere(self, area: Area) -> (DVec3, f64) {
        let ahead = || area.centre().extend(self.view.controller.pivot_ahead(self.map.committed()).z);
        (self.on_ground(area.centre()).unwrap_or_else(ahead), area.size().max_element() / 2.0)
    }

    /// The sheet that a position is nearer to.
    pub fn nearest_sheet(self, position: DVec3) -> Sheet {
        match self.map.committed().ground().column(position.truncate()) {
            Ok(TerrainColumn { is_land: true, top, bottom: Some(bottom), .. })
                if (position.z - bottom).abs() < (position.z - top).abs() =>
            {
                Sheet::Underside
            }
            _ => Sheet::Ground,
        }
    }

    pub fn patch_at(self, point: DVec2) -> PatchCoord {
        let ground = self.map.committed().ground();
        ground.grid.step.locate(ground.nearest_sample(point)).0
    }

    /// The index of the nearest control point that is under the pointer.
    pub fn pick_point(self, points: impl IntoIterator<Item = DVec2>) -> Option<usize> {
        let pointer = self.view.pointer?;
        let distances = points
            .into_iter()
            .enumerate()
            .filter_map(|(index, point)| Some((index, self.control_point(point)?.distance(pointer))));
        let nearest = distances.filter(|found| found.1 < PICK_RADIUS).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(nearest.0)
    }

    /// Whether the pointer is on the straight line between two control points.
    pub fn is_on_segment(self, from: DVec2, to: DVec2) -> bool {
        let ends = self.control_point(from).zip(self.control_point(to));
        ends.is_some_and(|(from, to)| self.distance_to_segment(from, to) < 0.7 * PICK_RADIUS)
    }

    /// From the pointer to a line on the screen, in points.
    pub fn distance_to_segment(self, from: Vec2, to: Vec2) -> f32 {
        let Some(pointer) = self.view.pointer else { return f32::INFINITY };
        nearest_on_segment(pointer.as_dvec2(), from.as_dvec2(), to.as_dvec2()).as_vec2().distance(pointer)
    }

    pub fn pick_prop(self) -> Option<PlacedProp> {
        let ray = self.view.pointer_ray()?;
        let range = pick(ray, self.map.shown()).map_or(f64::MAX, |ground| ground.distance(ray.origin));
        self.view.props.pick(ray, range, Model::picking_mesh).map(|(prop, _)| prop.clone())
    }
}

pub(crate) fn circle(centre: DVec2, radius: f64) -> impl Iterator<Item = DVec2> {
    (0..=CIRCLE_POINTS)
        .map(move |index| centre + DVec2::from_angle(TAU * index as f64 / CIRCLE_POINTS as f64) * radius)
}

/// Points along a polyline, close enough to follow the ground.
pub(crate) fn subdivided(corners: &[DVec2]) -> impl Iterator<Item = DVec2> {
    let side = |pair: &[DVec2]| {
        let (from, to) = (pair[0], pair[1]);
        let count = (from.distance(to) / SEGMENT_METRES).ceil().clamp(1.0, 200.0);
        (0..count as u32).map(move |step| from.lerp(to, f64::from(step) / count))
    };
    corners.windows(2).flat_map(side).chain(corners.last().copied())
}
