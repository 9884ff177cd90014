//! The camera, and conversions between world positions and pixels.

use std::f64::consts::FRAC_PI_2;

use glam::camera::rh::proj::directx;
use glam::camera::rh::view;
use glam::{DQuat, DVec2, DVec3, Mat4, Vec2, Vec3};

use super::ActiveRegion;
use crate::world::{Ground, MAX_HEIGHT};

const FIELD_OF_VIEW_DEGREES: f64 = 50.0;
/// The eye's offset from the centre of the active region, in widths of the region.
const OVERVIEW_OFFSET: DVec3 = DVec3::new(-0.04, -0.31, 0.115);
const NEAR_PLANE: f64 = 0.1;
const TOP_DOWN_EYE_HEIGHT: f32 = MAX_HEIGHT + 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CameraProjection {
    Perspective,
    /// An orthographic view straight down, of an area this size in metres.
    TopDown(DVec2),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub eye: DVec3,
    /// Radians clockwise from north.
    pub yaw: f64,
    /// Radians above the horizon.
    pub pitch: f64,
    pub projection: CameraProjection,
}

#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub origin: DVec3,
    /// A unit vector.
    pub direction: DVec3,
}

impl Ray {
    pub fn at(self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// Where the ray hits the horizontal plane at `height`, if that is ahead of its origin.
    pub fn intersect_height(self, height: f64) -> Option<DVec3> {
        let distance = (height - self.origin.z) / self.direction.z;
        (distance.is_finite() && distance > 0.0).then(|| self.at(distance))
    }
}

impl Camera {
    /// When looking straight up or down, north is at the top.
    pub fn look_at(eye: DVec3, target: DVec3) -> Self {
        let ahead = target - eye;
        Self {
            eye,
            yaw: ahead.x.atan2(ahead.y),
            pitch: ahead.z.atan2(ahead.truncate().length()),
            projection: CameraProjection::Perspective,
        }
    }

    /// A view of exactly this rectangle, with north up.
    pub fn top_down(south_west: DVec2, north_east: DVec2) -> Self {
        let eye = south_west.midpoint(north_east).extend(TOP_DOWN_EYE_HEIGHT.into());
        Self {
            eye,
            yaw: 0.0,
            pitch: -FRAC_PI_2,
            projection: CameraProjection::TopDown(north_east - south_west),
        }
    }

    /// Looks at the middle of the map from the south, from clear of the ground.
    pub fn overview(ground: Ground) -> Self {
        Self::overview_at(ground.grid.centre(), ground)
    }

    /// Like [`Self::overview`], but frames the active region around a position.
    pub fn overview_at(position: DVec2, ground: Ground) -> Self {
        // A damaged tile is drawn at height 0.
        let height = |position| ground.height(position).unwrap_or(0.0);
        let region = ActiveRegion::around(position, ground.grid);
        let target = position.extend(height(position));
        let span = region.area().size().max_element();
        let eye = target + OVERVIEW_OFFSET * span;
        Self::look_at(eye.with_z(eye.z.max(height(eye.truncate()) + 0.1 * span)), target)
    }

    pub fn forward(&self) -> DVec3 {
        (DVec2::from_angle(FRAC_PI_2 - self.yaw) * self.pitch.cos()).extend(self.pitch.sin())
    }

    /// The ray through the centre of the viewport.
    pub fn forward_ray(&self) -> Ray {
        Ray { origin: self.eye, direction: self.forward() }
    }

    pub fn right(&self) -> DVec3 {
        DVec2::from_angle(-self.yaw).extend(0.0)
    }

    pub fn up(&self) -> DVec3 {
        self.right().cross(self.forward())
    }

    /// The focal length in pixels: the depth at which a metre covers one pixel of a viewport this high.
    pub fn focal_length(viewport_height: f32) -> f64 {
        f64::from(viewport_height) / 2.0 / (FIELD_OF_VIEW_DEGREES / 2.0).to_radians().tan()
    }

    /// The metres that a pixel spans at a position, in a viewport so many pixels high.
    pub fn pixel_metres(&self, position: DVec3, rows: u32) -> f64 {
        match self.projection {
            CameraProjection::TopDown(size) => size.y / f64::from(rows),
            CameraProjection::Perspective => position.distance(self.eye) / Self::focal_length(rows as f32),
        }
    }

    /// The view-projection matrix for camera-relative positions. It uses reverse Z: depth runs from 1, near, to 0,
    /// where `f32` is most precise.
    pub fn clip_from_relative(&self, aspect: f32) -> Mat4 {
        let projection = match self.projection {
            CameraProjection::Perspective => directx::perspective_infinite_reverse(
                FIELD_OF_VIEW_DEGREES.to_radians() as f32,
                aspect,
                NEAR_PLANE as f32,
            ),
            CameraProjection::TopDown(size) => {
                let half = size.as_vec2() / 2.0;
                directx::orthographic(-half.x, half.x, -half.y, half.y, 2.0 * TOP_DOWN_EYE_HEIGHT, 0.0)
            }
        };
        projection * view::look_to_mat4(Vec3::ZERO, self.forward().as_vec3(), self.up().as_vec3())
    }

    /// The ray through a pixel of a perspective viewport, measured from its top left.
    pub fn screen_ray(&self, point: Vec2, viewport: Vec2) -> Ray {
        let offset = (point - viewport / 2.0).as_dvec2();
        let through =
            self.forward() * Self::focal_length(viewport.y) + self.right() * offset.x - self.up() * offset.y;
        Ray { origin: self.eye, direction: through.normalize() }
    }

    /// The inverse of [`Self::screen_ray`]. Returns `None` behind the near plane.
    pub fn project(&self, position: DVec3, viewport: Vec2) -> Option<Vec2> {
        let relative = position - self.eye;
        let depth = relative.dot(self.forward());
        let across = DVec2::new(relative.dot(self.right()), -relative.dot(self.up()));
        (depth > NEAR_PLANE)
            .then(|| viewport / 2.0 + (across * Self::focal_length(viewport.y) / depth).as_vec2())
    }

    /// Turns right and up by these angles in radians, carrying the eye around `pivot`.
    pub fn orbit(&mut self, pivot: DVec3, right: f64, up: f64) {
        let up = (self.pitch + up).clamp(-FRAC_PI_2, FRAC_PI_2) - self.pitch;
        let turn = DQuat::from_rotation_z(-right) * DQuat::from_axis_angle(self.right(), up);
        self.eye = pivot + turn * (self.eye - pivot);
        self.yaw += right;
        self.pitch += up;
    }
}
