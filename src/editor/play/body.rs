//! A kinematic character controller, with collide-and-slide at a fixed timestep. Its feet are a point, which lies
//! exactly on the surface; only above the step height is it a capsule, which props push away.

use glam::{DVec2, DVec3};

use super::collision::{CollisionWorld, TerrainSide};
use crate::error::Result;
use crate::view::Ray;

pub(super) const STEP_SECONDS: f64 = 1.0 / 60.0;
const HEIGHT: f64 = 1.8;
/// The capsule's radius. It exceeds one timestep's horizontal travel, so the character cannot tunnel through a wall.
const RADIUS: f64 = 0.35;
const STEP_UP: f64 = 0.45;
const GRAVITY: f64 = 20.0;
const MAX_FALL_SPEED: f64 = 45.0;
const MAX_SLIDE_SPEED: f64 = 12.0;
/// Accelerations, in metres per second squared.
const GROUND_ACCELERATION: f64 = 45.0;
const AIR_ACCELERATION: f64 = 12.0;
const SLIDE_ACCELERATION: f64 = 14.0;
const THROWN_DECELERATION: f64 = 16.0;
/// Any faster, and it could tunnel through a wall.
const MAX_THROWN_SPEED: f64 = 20.0;

#[derive(Clone, Copy, Default)]
pub(super) struct MoveInput {
    /// The desired velocity, in metres per second.
    pub velocity: DVec2,
    /// The height of a jump that begins now, in metres.
    pub jump: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Support {
    pub normal: DVec3,
    /// Whether the support is the terrain, and not a prop.
    pub is_ground: bool,
    pub is_steep: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CharacterController {
    pub feet: DVec3,
    pub velocity: DVec3,
    pub floor: Option<Support>,
    pub side: TerrainSide,
    /// While a push carries it along, it slows down at this rate and cannot steer.
    thrown: Option<f64>,
}

impl CharacterController {
    pub fn at(feet: DVec3) -> Self {
        Self { feet, velocity: DVec3::ZERO, floor: None, side: TerrainSide::Hole, thrown: None }
    }

    /// The state one timestep later. It fails while a tile that it needs is not loaded.
    pub fn stepped(mut self, input: MoveInput, world: &CollisionWorld) -> Result<Self> {
        self.steer(input);
        self.travel(world)?;
        self.fall(world)?;
        self.depenetrate_props(world)?;
        self.side = world.side(self.feet, STEP_UP, HEIGHT)?;
        Ok(self)
    }

    /// Sends it sliding, so that over level ground it comes to rest at this offset.
    pub fn throw(&mut self, offset: DVec2) {
        let Some(direction) = offset.try_normalize() else { return };
        let speed = (2.0 * THROWN_DECELERATION * offset.length()).sqrt().min(MAX_THROWN_SPEED);
        self.thrown = Some(speed * speed / (2.0 * offset.length()));
        self.velocity = (direction * speed).extend(self.velocity.z);
    }

    pub fn is_thrown(&self) -> bool {
        self.thrown.is_some()
    }

    /// Lifts the character to a height if it has sunk below that, and lets it walk there.
    pub fn float_at(&mut self, height: f64) {
        if self.feet.z < height {
            let floor = Support { normal: DVec3::Z, is_ground: false, is_steep: false };
            self.feet.z = height;
            self.velocity.z = 0.0;
            self.floor = Some(floor);
        }
    }

    /// Stands on a crust of lava at this height. A walker follows it downhill, instead of falling at every step.
    pub fn stand_on(&mut self, height: f64, was_standing: bool) {
        const STEP_DOWN: f64 = 0.3;
        if was_standing && self.velocity.z <= 0.0 && self.floor.is_none() && self.feet.z < height + STEP_DOWN
        {
            self.feet.z = height - f64::EPSILON.sqrt();
        }
        self.float_at(height);
    }

    fn steer(&mut self, input: MoveInput) {
        let horizontal = self.velocity.truncate();
        let towards =
            |acceleration: f64| horizontal.move_towards(input.velocity, acceleration * STEP_SECONDS);
        self.thrown.take_if(|_| horizontal.length() < 1.0);
        if let Some(deceleration) = self.thrown {
            self.velocity =
                horizontal.move_towards(DVec2::ZERO, deceleration * STEP_SECONDS).extend(self.velocity.z);
            return;
        }
        let steered = match self.floor {
            None => towards(AIR_ACCELERATION),
            Some(Support { is_steep: false, .. }) => towards(GROUND_ACCELERATION),
            Some(Support { normal, .. }) => {
                let downhill = normal.truncate().normalize_or_zero();
                let sideways = towards(AIR_ACCELERATION).reject_from_normalized(downhill);
                sideways
                    + downhill
                        * (horizontal.dot(downhill).max(0.0) + SLIDE_ACCELERATION * STEP_SECONDS)
                            .min(MAX_SLIDE_SPEED)
            }
        };
        // Wedged between two steep sides, a jump is the only way out.
        if let Some(height) = input.jump
            && self.floor.is_some_and(|floor| !floor.is_steep || horizontal == DVec2::ZERO)
        {
            self.velocity.z = (2.0 * GRAVITY * height).sqrt() + GRAVITY * STEP_SECONDS / 2.0;
            self.floor = None;
        }
        self.velocity = steered.extend(self.velocity.z);
    }

    /// The horizontal normal of the terrain that blocks a move to `to`, if any does.
    fn wall(&self, to: DVec3, world: &CollisionWorld) -> Result<Option<DVec2>> {
        let normal = world.normal(to)?;
        Ok(match (self.side, world.side(to, STEP_UP, HEIGHT)?) {
            (TerrainSide::Open, TerrainSide::Inside) => Some(self.feet.truncate() - to.truncate()),
            (TerrainSide::Above(_), TerrainSide::Inside) => Some(normal.truncate()),
            (_, TerrainSide::Above(top)) if top > to.z + 1e-9 && normal.z < world.min_normal_z => {
                Some(normal.truncate())
            }
            _ => None,
        }
        .map(DVec2::normalize_or_zero))
    }

    fn travel(&mut self, world: &CollisionWorld) -> Result<()> {
        for _ in 0..3 {
            let to = self.feet + self.velocity.with_z(0.0) * STEP_SECONDS;
            let Some(wall) = self.wall(to, world)? else {
                self.feet = to;
                return Ok(());
            };
            self.slide_along(wall.extend(0.0));
        }
        self.velocity = DVec3::Z * self.velocity.z;
        Ok(())
    }

    fn slide_along(&mut self, normal: DVec3) {
        self.velocity -= normal * self.velocity.dot(normal).min(0.0);
    }

    /// The highest surface from a step above the feet down to `lowest`.
    fn support(&self, lowest: f64, world: &CollisionWorld) -> Result<Option<(f64, Support)>> {
        let floor =
            |normal: DVec3, is_ground| Support { normal, is_ground, is_steep: normal.z < world.min_normal_z };
        let ray = Ray { origin: self.feet + DVec3::Z * STEP_UP, direction: DVec3::NEG_Z };
        let on_prop = world
            .hit(ray, ray.origin.z - lowest)
            .map(|hit| (ray.origin.z - hit.distance, floor(hit.normal, false)));
        let on_ground = match world.side(self.feet, STEP_UP, HEIGHT)? {
            TerrainSide::Above(top) if top >= lowest => Some((top, floor(world.normal(self.feet)?, true))),
            _ => None,
        };
        Ok(on_prop.into_iter().chain(on_ground).max_by(|a, b| a.0.total_cmp(&b.0)))
    }

    fn fall(&mut self, world: &CollisionWorld) -> Result<()> {
        self.velocity.z = (self.velocity.z - GRAVITY * STEP_SECONDS).max(-MAX_FALL_SPEED);
        let to = self.feet.with_z(self.feet.z + self.velocity.z * STEP_SECONDS);
        // Snapping to the floor keeps the character from hopping downhill.
        match self.support(if self.floor.is_some() { to.z - STEP_UP } else { to.z }, world)? {
            Some((height, _)) if self.velocity.z > 0.0 => self.feet.z = height,
            Some((height, floor)) => {
                self.feet.z = height;
                self.velocity.z = 0.0;
                self.floor = Some(floor);
            }
            None if self.side == TerrainSide::Open
                && world.side(to, STEP_UP, HEIGHT)? == TerrainSide::Inside =>
            {
                self.velocity.z = 0.0
            }
            None => {
                self.feet = to;
                self.floor = None;
            }
        }
        Ok(())
    }

    fn depenetrate_props(&mut self, world: &CollisionWorld) -> Result<()> {
        for _ in 0..4 {
            let ends = [STEP_UP + RADIUS, HEIGHT - RADIUS].map(|height| self.feet + DVec3::Z * height);
            let Some((normal, depth)) = world.overlap(ends, RADIUS) else { break };
            let direction =
                if self.floor.is_some() { normal.with_z(0.0).normalize_or_zero() } else { normal };
            let to = self.feet + direction * (depth / direction.dot(normal).max(0.3));
            if self.wall(to, world)?.is_some() {
                break;
            }
            self.feet = to;
            self.slide_along(direction);
            // The push may have moved the character up or down a slope.
            let lowest = if self.floor.is_some() { to.z - STEP_UP } else { to.z };
            self.feet.z = self.support(lowest, world)?.map_or(to.z, |(height, _)| height);
        }
        Ok(())
    }
}
