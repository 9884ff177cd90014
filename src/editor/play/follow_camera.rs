//! The cameras that follow the character. Each rises over ground that is in the way, and then comes closer.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3, Vec2};

use super::collision::{CollisionWorld, TerrainSide};
use crate::assets::props::Model;
use crate::error::Result;
use crate::view::{Camera, CameraProjection, Ray};

const RADIANS_PER_POINT: f64 = 0.006;
const EYE_HEIGHT: f64 = 1.65;
/// Wider than the near plane.
const CLEARANCE: f64 = 0.3;
const STRIDE: f64 = 0.2;
const TOP_DOWN_PITCH: f64 = -1.2;
/// Metres a second at which the camera backs away again, and more for a long boom.
const RECOVERY: f64 = 9.0;

pub(super) struct FollowCamera {
    pub camera: Camera,
    pub is_top_down: bool,
    pitch: f64,
    /// From behind, and from above.
    distances: [f64; 2],
    /// How far the eye is from the head now.
    pub boom: f64,
}

impl FollowCamera {
    pub const LONGEST_BOOM: f64 = 16.0;

    pub fn new(yaw: f64, is_top_down: bool) -> Self {
        let camera = Camera { eye: DVec3::ZERO, yaw, pitch: 0.0, projection: CameraProjection::Perspective };
        Self { camera, is_top_down, pitch: -0.2, distances: [6.0, 42.0], boom: f64::MAX }
    }

    pub fn turn(&mut self, drag: Vec2) {
        let angles = drag.as_dvec2() * RADIANS_PER_POINT;
        self.camera.yaw += angles.x;
        self.pitch = if self.is_top_down { self.pitch } else { (self.pitch - angles.y).clamp(-1.4, 0.6) };
    }

    pub fn zoom(&mut self, notches: f32) {
        let (least, most) = if self.is_top_down { (12.0, 220.0) } else { (2.0, Self::LONGEST_BOOM) };
        let distance = &mut self.distances[usize::from(self.is_top_down)];
        *distance = (*distance * 0.88_f64.powf(notches.into())).clamp(least, most);
    }

    /// Under the ground there is no view from above, so both cameras follow from behind.
    pub fn follow(
        &mut self,
        feet: DVec3,
        side: TerrainSide,
        world: &CollisionWorld,
        seconds: f64,
    ) -> Result<()> {
        let (head, is_inside) = (feet + DVec3::Z * EYE_HEIGHT, side.leads_inside());
        let is_above = self.is_top_down && !is_inside;
        let (distance, pitch) =
            (self.distances[usize::from(is_above)], if is_above { TOP_DOWN_PITCH } else { self.pitch });
        let mut camera = Camera { pitch, ..self.camera };
        if let TerrainSide::Above(_) = side {
            camera.pitch =
                pitch.min(-skyline(head, DVec2::from_angle(-FRAC_PI_2 - camera.yaw), distance, world)?);
        }
        let ray = Ray { origin: head, direction: -camera.forward() };
        // Trunks would make it jump in and out, all the way through a wood.
        let walls = world.props.iter().filter(|posed| !is_above && !posed.model.has_alpha_test());
        let nearest_wall = walls
            .filter_map(|posed| posed.raycast(ray, distance + CLEARANCE, Model::collider))
            .map(|hit| hit.distance - CLEARANCE);
        let reach =
            nearest_wall.fold(distance, f64::min).min(self.boom + RECOVERY.max(2.0 * distance) * seconds);
        self.boom = clear_length(ray, reach.max(0.0), is_inside, world)?;
        self.camera = Camera { eye: ray.at(self.boom), ..camera };
        Ok(())
    }
}

/// The angle above the horizon at which a boom clears the ground that lies `backwards`, up to any hole.
fn skyline(head: DVec3, backwards: DVec2, distance: f64, world: &CollisionWorld) -> Result<f64> {
    let mut angle = -FRAC_PI_2;
    for out in (2..).map(|strides| 2.0 * STRIDE * f64::from(strides)).take_while(|&out| out < distance) {
        let column = world.ground.column(head.truncate() + backwards * out)?;
        if column.is_hole {
            break;
        }
        if column.is_land {
            // Ground past the boom's end is not in its way.
            angle =
                angle.max((column.top + 2.5 * CLEARANCE - head.z).atan2(out).min((out / distance).acos()));
        }
    }
    Ok(angle)
}

/// How far along a ray the eye keeps its clearance from the land.
fn clear_length(ray: Ray, reach: f64, starts_inside: bool, world: &CollisionWorld) -> Result<f64> {
    let (mut clear, mut is_inside) = (0.0, starts_inside);
    while clear < reach {
        let next = (clear + STRIDE).min(reach);
        let side = |aside: DVec3| world.side(ray.at(next) + aside * CLEARANCE, 0.0, 0.0);
        is_inside &= side(DVec3::ZERO)?.leads_inside();
        for aside in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).filter(|_| !is_inside) {
            if side(aside)? == TerrainSide::Inside && next > 2.0 * STRIDE
                || side(DVec3::ZERO)? == TerrainSide::Inside
            {
                return Ok(clear);
            }
        }
        clear = next;
    }
    Ok(clear)
}
