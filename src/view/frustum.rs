//! Axis-aligned bounding boxes and frustum culling.

use glam::{DVec3, Mat4, Vec3, Vec4};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub fn from_sphere(centre: DVec3, radius: f64) -> Self {
        Self { min: centre - radius, max: centre + radius }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn centre(self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// The vector from a point to the nearest point of the box.
    pub fn offset_from(self, point: DVec3) -> DVec3 {
        point.clamp(self.min, self.max) - point
    }
}

/// The four side planes of a projection (Gribb and Hartmann).
pub(crate) struct Frustum {
    eye: DVec3,
    planes: [Vec4; 4],
}

impl Frustum {
    pub fn new(eye: DVec3, clip_from_relative: Mat4) -> Self {
        Self::band(eye, clip_from_relative, 0.0, 1.0)
    }

    /// The frustum of a horizontal strip of the frame. `from` and `to` are fractions of its height, from the top.
    pub fn band(eye: DVec3, clip_from_relative: Mat4, from: f32, to: f32) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_relative.row(row));
        Self { eye, planes: [w + x, w - x, w * (1.0 - 2.0 * from) - y, y - w * (1.0 - 2.0 * to)] }
    }

    /// Whether a sphere lies entirely inside the side planes.
    pub fn contains_sphere(&self, centre: DVec3, radius: f64) -> bool {
        let centre = (centre - self.eye).as_vec3().extend(1.0);
        self.planes.iter().all(|plane| plane.dot(centre) > radius as f32 * plane.truncate().length())
    }

    /// A conservative test: it may accept a box just outside, but never rejects one inside.
    pub fn intersects(&self, bounds: Bounds) -> bool {
        let [min, max] = [bounds.min, bounds.max].map(|corner| (corner - self.eye).as_vec3());
        self.planes.iter().all(|plane| {
            plane.dot(Vec3::select(plane.truncate().cmpgt(Vec3::ZERO), max, min).extend(1.0)) >= 0.0
        })
    }
}
