//! The character's procedural walk cycle. The stride follows the distance covered, so the feet do not slide.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DQuat, DVec3, FloatExt};

use super::body::{CharacterController, STEP_SECONDS};
use crate::assets::props::CharacterPart;
use crate::lava::Colour;
use crate::view::PropInstance;
use crate::world::PropTransform;

/// The speed at which the stride is longest, and the one under which it does not turn, in metres a second.
const RUN_SPEED: f64 = 8.0;
const MIN_TURNING_SPEED: f64 = 0.3;
const LEG: f64 = 0.85;
const HIP: DVec3 = DVec3::new(0.1, 0.0, 0.0);
const SHOULDER: DVec3 = DVec3::new(0.24, 0.0, 0.41);
const TURN_PER_SECOND: f64 = 14.0;
const BLEND_PER_SECOND: f64 = 7.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Gait {
    /// Radians anticlockwise from facing north.
    heading: f64,
    phase: f64,
    /// From 0 at rest to 1 at a run.
    pace: f64,
    /// From 0 to 1, as it leaves the ground or loses its footing.
    flight: f64,
}

impl Gait {
    pub fn facing(yaw: f64) -> Self {
        Self { heading: -yaw, phase: 0.0, pace: 0.0, flight: 0.0 }
    }

    /// The pose comes exactly to rest, so that progressive refinement of the frame can begin.
    pub fn step(&mut self, body: &CharacterController) {
        let velocity = body.velocity.truncate();
        let is_grounded = body.floor.is_some_and(|floor| !floor.is_steep) && !body.is_thrown();
        let towards = |value: f64, goal: f64, rate: f64| {
            value + (goal - value).clamp(-rate * STEP_SECONDS, rate * STEP_SECONDS)
        };
        if velocity.length() > MIN_TURNING_SPEED && !body.is_thrown() {
            let turn = (velocity.to_angle() - FRAC_PI_2 - self.heading + PI).rem_euclid(TAU) - PI;
            self.heading = towards(self.heading, self.heading + turn, TURN_PER_SECOND);
        }
        self.pace = towards(self.pace, (velocity.length() / RUN_SPEED).min(1.0), BLEND_PER_SECOND);
        self.flight = towards(self.flight, f64::from(!is_grounded), BLEND_PER_SECOND);
        self.phase = (self.phase + TAU * velocity.length() * STEP_SECONDS / (1.2 + 2.4 * self.pace)) % TAU;
    }

    pub fn limbs(&self, feet: DVec3, team: Option<Colour>) -> Vec<PropInstance> {
        let swing = self.phase.sin() * 0.95 * self.pace.sqrt();
        let facing = DQuat::from_rotation_z(self.heading);
        let bounce = 0.45 * (swing.cos() - 1.0) * (1.0 - self.flight);
        let lean = DQuat::from_rotation_x(-0.25 * self.pace) * DQuat::from_rotation_z(-0.14 * swing);
        let torso = PropTransform {
            position: feet + DVec3::Z * LEG * (1.0 + bounce),
            rotation: facing * lean,
            scale: 1.0,
        };
        let joint = |limb: CharacterPart, offset: DVec3, forwards: f64, outwards: f64| {
            let rotation = facing
                * DQuat::from_rotation_x(forwards)
                * DQuat::from_rotation_y(-outwards * offset.x.signum());
            PropInstance::new(
                limb.model(team),
                PropTransform { position: torso.local_to_world(offset), rotation, scale: 1.0 },
            )
        };
        let left = DVec3::new(-1.0, 1.0, 1.0);
        let spread = 0.16.lerp(1.1, self.flight);
        vec![
            PropInstance::new(CharacterPart::Body.model(team), torso),
            joint(CharacterPart::Leg, HIP, swing.lerp(0.7, self.flight), 0.03),
            joint(CharacterPart::Leg, HIP * left, (-swing).lerp(-0.5, self.flight), 0.03),
            joint(CharacterPart::Arm, SHOULDER * left, swing * (1.0 - self.flight), spread),
            joint(
                CharacterPart::ArmWithStaff,
                SHOULDER,
                -0.4 * swing * (1.0 - self.flight) - 0.3 * self.pace,
                0.5 * spread,
            ),
        ]
    }
}
