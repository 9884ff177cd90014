//! Cascades for the shadow maps and the lava map: bounding spheres around what the camera looks at, snapped to texels
//! as in stable cascaded shadow maps.

use std::array;

use glam::camera::rh::proj::directx;
use glam::camera::rh::view;
use glam::{DVec3, Mat4, Vec3, Vec4};

use crate::view::{Bounds, Camera, CameraProjection};

pub(super) const CASCADES: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct CascadeSphere {
    centre: DVec3,
    radius: f64,
}

impl CascadeSphere {
    pub fn around(bounds: Bounds) -> Self {
        Self { centre: bounds.centre(), radius: 1.02 * bounds.centre().distance(bounds.min) }
    }

    /// The smallest cascade comes first. The last holds all the terrain.
    pub fn fit_cascades(camera: &Camera, terrain_distance: f64, terrain: Bounds) -> [Self; CASCADES] {
        let whole = Self::around(terrain);
        let nearest = match camera.projection {
            CameraProjection::Perspective => 26.0 + 1.1 * terrain_distance,
            CameraProjection::TopDown(size) => 0.55 * size.length(),
        };
        array::from_fn(|cascade| {
            let fraction = cascade as f64 / (CASCADES - 1) as f64;
            // Sizes change in steps, so that edges do not crawl while the camera moves.
            let radius =
                ((2.0 * (nearest.log2() * (1.0 - fraction) + whole.radius.log2() * fraction)).ceil() / 2.0)
                    .exp2();
            let centre = match camera.projection {
                CameraProjection::Perspective => {
                    let ahead = camera.forward_ray();
                    let distance = terrain_distance + 0.7 * radius;
                    // Nothing lies under the lowest terrain, so a sphere there would be wasted.
                    let floor =
                        if ahead.direction.z < 0.0 { ahead.intersect_height(terrain.min.z) } else { None };
                    ahead.at(floor.map_or(distance, |floor| distance.min(floor.distance(camera.eye))))
                }
                CameraProjection::TopDown(_) => camera.eye.with_z(whole.centre.z),
            };
            if radius < whole.radius { Self { centre, radius } } else { whole }
        })
    }

    pub fn texel_metres(self, map_size: u32) -> f64 {
        2.0 * self.radius / f64::from(map_size)
    }

    /// The matrix from camera-relative positions to a shadow map, deep enough for all the terrain to cast into it.
    pub fn shadow_from_relative(self, sun: Vec3, eye: DVec3, terrain: Bounds, map_size: u32) -> Mat4 {
        let light_view = view::look_to_mat4(Vec3::ZERO, -sun, Vec3::Z);
        let whole = Self::around(terrain);
        let texel = self.texel_metres(map_size);
        let to_light = |position: DVec3| light_view.as_dmat4().transform_point3(position);
        let centre = ((to_light(self.centre) / texel).round() * texel - to_light(eye)).as_vec3();
        let half = self.radius as f32;
        let middle = -to_light(whole.centre - eye).z as f32;
        let half_depth = whole.radius as f32;
        directx::orthographic(
            centre.x - half,
            centre.x + half,
            centre.y - half,
            centre.y + half,
            middle + half_depth,
            middle - half_depth,
        ) * light_view
    }

    /// An entry of `lava_squares` in `shaders/common/frame.wgsl`.
    pub fn lava_map_square(self, eye: DVec3, terrain: Bounds, map_size: u32) -> Vec4 {
        let widest = 0.52 * (terrain.max - terrain.min).truncate().max_element();
        // It moves in long steps, so that a moving camera seldom needs it redrawn.
        let stride = self.radius / 8.0;
        let square = if self.radius < widest {
            Self { centre: (self.centre / stride).round() * stride, ..self }
        } else {
            Self { centre: terrain.centre(), radius: widest }
        };
        let texel = square.texel_metres(map_size);
        ((square.centre / texel).round() * texel - eye).with_z(1.0 / square.radius).as_vec3().extend(0.0)
    }
}
