//! The play-test: a character in a copy of the map, with its own camera and clock. It leaves the editor unchanged.

mod body;
mod collision;
mod controls;
mod follow_camera;
mod gait;
mod round;

use body::{MoveInput, RUN_SPEED, STEP_SECONDS, WALK_SPEED};
use collision::CollisionWorld;
use follow_camera::FollowCamera;
use gait::Gait;
use glam::{DVec2, DVec3};
use round::{DeathCause, Round};

use crate::lava::Kind;
use crate::render::Character;
use crate::view::{ActiveRegion, Camera, PropInstances, Ray, ResidentTiles};
use crate::world::Contents;

/// The active region is kept around where the character will be this much later.
const LOOKAHEAD_SECONDS: f64 = 8.0;
const MESSAGE_SECONDS: f64 = 3.5;
/// On a shorter boom the character is hidden, because the camera would be inside its hat.
const MIN_BOOM_TO_SHOW: f64 = 0.7;
/// A goal counts as reached within this many metres.
const ARRIVAL_DISTANCE: f64 = 0.4;
/// The character gives up its goal after being stuck for this long.
const STUCK_TIMEOUT_SECONDS: f64 = 1.0;

pub(crate) struct PlayTest {
    /// The spell that the next click casts.
    pub armed: Option<Kind>,
    round: Round,
    camera_rig: FollowCamera,
    gait: Gait,
    character: Character,
    /// Where a click has sent the character.
    goal: Option<DVec2>,
    stuck_seconds: f64,
    wants_jump: bool,
    /// The feet one timestep ago, to interpolate from.
    previous: DVec3,
    /// The fixed timestep's accumulator: the time since the last step.
    accumulator: f64,
    is_moving: bool,
    message: Option<(String, f64)>,
    /// The editor's active region, which is restored afterwards.
    editor_region: ActiveRegion,
}

fn collision_world<'a>(
    position: DVec3,
    radius: f64,
    terrain: &'a ResidentTiles,
    props: &'a PropInstances,
    contents: &Contents,
) -> CollisionWorld<'a> {
    let least_level = f64::from(contents.header.slope_limit).to_radians().cos() - 1e-9;
    CollisionWorld {
        ground: terrain.ground(),
        props: props.near(position, radius).collect(),
        min_normal_z: least_level,
    }
}

impl PlayTest {
    fn new(round: Round, camera_rig: FollowCamera, editor_region: ActiveRegion) -> Self {
        let feet = round.body.feet;
        let gait = Gait::facing(camera_rig.camera.yaw);
        Self {
            armed: None,
            character: Character { feet, limbs: gait.limbs(feet), sky_visibility: 1.0 },
            round,
            camera_rig,
            gait,
            goal: None,
            stuck_seconds: 0.0,
            wants_jump: false,
            previous: feet,
            accumulator: 0.0,
            is_moving: true,
            message: None,
            editor_region,
        }
    }

    pub fn feet(&self) -> DVec3 {
        self.round.body.feet
    }

    pub fn is_on_ground(&self) -> bool {
        self.round.body.floor.is_some_and(|floor| floor.is_ground)
    }

    pub fn seconds(&self) -> f64 {
        self.round.seconds
    }

    /// From 1 down to 0.
    pub fn health(&self) -> f64 {
        self.round.health
    }

    pub fn is_burning(&self) -> bool {
        self.round.is_burning
    }

    pub fn is_top_down(&self) -> bool {
        self.camera_rig.is_top_down
    }

    /// What has just happened to the character.
    pub fn message(&self) -> Option<&str> {
        self.message.as_ref().map(|(text, _)| text.as_str())
    }

    pub(super) fn is_moving(&self) -> bool {
        self.is_moving
    }

    fn camera(&self) -> &Camera {
        &self.camera_rig.camera
    }

    pub(super) fn contents(&self) -> &Contents {
        &self.round.contents
    }

    pub(super) fn character(&self) -> Option<&Character> {
        (self.camera_rig.boom > MIN_BOOM_TO_SHOW).then_some(&self.character)
    }

    pub(super) fn focus(&self) -> DVec2 {
        (self.feet() + self.round.body.velocity * LOOKAHEAD_SECONDS).truncate()
    }

    /// `keys` is right and forwards, relative to the camera. Any key cancels a clicked goal.
    fn move_input(&mut self, keys: DVec2, runs: bool) -> MoveInput {
        let body = &self.round.body;
        let jumps = std::mem::take(&mut self.wants_jump);
        self.stuck_seconds = if self.goal.is_some() && body.velocity.length() < 0.5 {
            self.stuck_seconds + STEP_SECONDS
        } else {
            0.0
        };
        self.goal.take_if(|goal| {
            keys != DVec2::ZERO
                || goal.distance(body.feet.truncate()) < ARRIVAL_DISTANCE
                || self.stuck_seconds > STUCK_TIMEOUT_SECONDS
        });
        let velocity = match self.goal {
            Some(goal) => (4.0 * (goal - body.feet.truncate())).clamp_length_max(RUN_SPEED),
            None => {
                self.camera().right().truncate().rotate(keys.normalize_or_zero())
                    * if runs { RUN_SPEED } else { WALK_SPEED }
            }
        };
        MoveInput { velocity, jumps }
    }

    fn respawn(&mut self, cause: Option<DeathCause>, terrain: &ResidentTiles, props: &PropInstances) {
        let when = super::format_time(self.seconds().floor());
        let world = collision_world(self.feet(), f64::MAX, terrain, props, self.contents());
        let again = if self.round.respawn(&world) { " The round begins again." } else { "" };
        let text = cause.map(|cause| {
            if cause == DeathCause::Burnt {
                format!("Burnt at {when}.{again}")
            } else {
                format!("Fell off the land.{again}")
            }
        });
        self.previous = self.feet();
        self.goal = None;
        self.message = text.map(|text| (text, MESSAGE_SECONDS));
    }

    /// Runs as many timesteps as fit in `elapsed`. The simulation pauses while a tile that it needs is not loaded.
    fn advance(
        &mut self,
        elapsed: f64,
        keys: DVec2,
        runs: bool,
        terrain: &ResidentTiles,
        props: &PropInstances,
    ) {
        let before = (self.character.clone(), self.camera_rig.camera);
        self.accumulator += elapsed;
        while self.accumulator >= STEP_SECONDS {
            let input = self.move_input(keys, runs);
            let world = collision_world(self.feet(), 3.0, terrain, props, self.contents());
            self.previous = self.feet();
            self.accumulator -= STEP_SECONDS;
            if let Ok(Some(cause)) = self.round.step(input, &world) {
                self.respawn(Some(cause), terrain, props);
            }
            self.gait.step(&self.round.body);
        }
        self.message =
            self.message.take().map(|(text, left)| (text, left - elapsed)).filter(|(_, left)| *left > 0.0);
        let feet = self.previous + (self.feet() - self.previous) * (self.accumulator / STEP_SECONDS);
        let world = collision_world(feet, FollowCamera::MAX_BOOM + 3.0, terrain, props, self.contents());
        // The camera also waits for missing tiles.
        let _ = self.camera_rig.follow(feet, self.round.body.side, &world, elapsed);
        let is_roofed = self.round.body.side.leads_inside()
            && world.hit(Ray { origin: feet + DVec3::Z, direction: DVec3::Z }, 12.0).is_some();
        let change = (if is_roofed { 0.75 } else { 1.0 } - self.character.sky_visibility)
            .clamp(-elapsed as f32, elapsed as f32);
        self.character = Character {
            feet,
            limbs: self.gait.limbs(feet),
            sky_visibility: self.character.sky_visibility + change,
        };
        self.is_moving = before != (self.character.clone(), self.camera_rig.camera);
    }
}

#[cfg(test)]
mod tests;
