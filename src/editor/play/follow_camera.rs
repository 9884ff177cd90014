//! The play-test's cameras. Those behind and above the character are on a spring arm (the boom), which pitches up over
//! ground that is in the way, and only then shortens.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3, Vec2};

use super::collision::{CollisionWorld, TerrainSide};
use crate::assets::props::Model;
use crate::error::Result;
use crate::view::{Camera, CameraProjection, Ray};

const RADIANS_PER_POINT: f64 = 0.006;
const EYE_HEIGHT: f64 = 1.65;
/// The distance that the eye keeps from surfaces, in metres. It is wider than the near plane.
const CLEARANCE: f64 = 0.3;
/// The step of the march along the boom, in metres.
const MARCH_STEP: f64 = 0.2;
const TOP_DOWN_PITCH: f64 = -1.2;
const MAX_BOOM_PITCH: f64 = 0.6;
/// The speed at which the boom extends again, in metres per second. A long boom is faster.
const RECOVERY_SPEED: f64 = 9.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlayCamera {
    ThirdPerson,
    /// North is up.
    TopDown,
    FirstPerson,
}

pub(super) struct FollowCamera {
    pub camera: Camera,
    pub mode: PlayCamera,
    pub yaw: f64,
    pitch: f64,
    /// The boom's full length in third person, and top-down.
    distances: [f64; 2],
    /// The current distance from the head to the eye.
    pub boom: f64,
}

impl FollowCamera {
    pub const MAX_BOOM: f64 = 16.0;

    pub fn new(yaw: f64, mode: PlayCamera) -> Self {
        let camera = Camera { eye: DVec3::ZERO, yaw, pitch: 0.0, projection: CameraProjection::Perspective };
        Self { camera, mode, yaw, pitch: -0.2, distances: [6.0, 42.0], boom: f64::MAX }
    }

    pub fn turn(&mut self, drag: Vec2) {
        let angles = drag.as_dvec2() * RADIANS_PER_POINT;
        // In a cave, the top-down camera follows from behind.
        if self.mode != PlayCamera::TopDown || self.camera.pitch > TOP_DOWN_PITCH {
            self.yaw += angles.x;
            self.pitch = (self.pitch - angles.y)
                .clamp(-1.4, if self.mode == PlayCamera::FirstPerson { 1.4 } else { MAX_BOOM_PITCH });
        }
    }

    /// Switches to a mode, or from it back to third person.
    pub fn toggle(&mut self, mode: PlayCamera) {
        self.mode = if self.mode == mode { PlayCamera::ThirdPerson } else { mode };
        self.pitch = self.pitch.min(MAX_BOOM_PITCH);
        self.boom = f64::MAX;
    }

    pub fn zoom(&mut self, notches: f32) {
        let is_top_down = self.mode == PlayCamera::TopDown;
        let (min, max) = if is_top_down { (12.0, 220.0) } else { (2.0, Self::MAX_BOOM) };
        let distance = &mut self.distances[usize::from(is_top_down)];
        *distance = (*distance * 0.88_f64.powf(notches.into())).clamp(min, max);
    }

    /// Under the ground there is no view from above, so both cameras follow from behind.
    pub fn follow(
        &mut self,
        feet: DVec3,
        side: TerrainSide,
        world: &CollisionWorld,
        seconds: f64,
    ) -> Result<()> {
        let head = feet + DVec3::Z * EYE_HEIGHT;
        if self.mode == PlayCamera::FirstPerson {
            self.boom = 0.0;
            self.camera = Camera { eye: head, yaw: self.yaw, pitch: self.pitch, ..self.camera };
            return Ok(());
        }
        let is_inside = side.leads_inside();
        let is_above = self.mode == PlayCamera::TopDown && !is_inside;
        let distance = self.distances[usize::from(is_above)];
        let pitch = if is_above { TOP_DOWN_PITCH } else { self.pitch };
        let mut camera = Camera { pitch, yaw: if is_above { 0.0 } else { self.yaw }, ..self.camera };
        if let TerrainSide::Above(_) = side {
            camera.pitch =
                pitch.min(-horizon_angle(head, DVec2::from_angle(-FRAC_PI_2 - camera.yaw), distance, world)?);
        }
        let ray = Ray { origin: head, direction: -camera.forward() };
        // Foliage is ignored, because trunks would make the camera jump in and out all the way through a wood.
        let walls = world.props.iter().filter(|prop| !is_above && !prop.model.has_alpha_test());
        let nearest_wall = walls
            .filter_map(|prop| prop.raycast(ray, distance + CLEARANCE, Model::collider))
            .map(|hit| hit.distance - CLEARANCE);
        let max_length = nearest_wall
            .fold(distance, f64::min)
            .min(self.boom + RECOVERY_SPEED.max(2.0 * distance) * seconds);
        self.boom = clear_length(ray, max_length.max(0.0), is_inside, world)?;
        self.camera = Camera { eye: ray.at(self.boom), ..camera };
        Ok(())
    }
}

/// The angle above the horizon at which a boom clears the ground that lies `backwards`, up to any hole.
fn horizon_angle(head: DVec3, backwards: DVec2, distance: f64, world: &CollisionWorld) -> Result<f64> {
    let mut angle = -FRAC_PI_2;
    for out in (2..).map(|steps| 2.0 * MARCH_STEP * f64::from(steps)).take_while(|&out| out < distance) {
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

/// How far along a ray the eye keeps its clearance from the terrain.
fn clear_length(ray: Ray, max_length: f64, starts_inside: bool, world: &CollisionWorld) -> Result<f64> {
    let mut clear = 0.0;
    let mut is_inside = starts_inside;
    while clear < max_length {
        let next = (clear + MARCH_STEP).min(max_length);
        let side = |offset: DVec3| world.side(ray.at(next) + offset * CLEARANCE, 0.0, 0.0);
        is_inside &= side(DVec3::ZERO)?.leads_inside();
        if !is_inside {
            for offset in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                if side(offset)? == TerrainSide::Inside && next > 2.0 * MARCH_STEP
                    || side(DVec3::ZERO)? == TerrainSide::Inside
                {
                    return Ok(clear);
                }
            }
        }
        clear = next;
    }
    Ok(clear)
}
