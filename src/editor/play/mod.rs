//! The play-test: a round in a copy of the map, with its own camera and clock. It leaves the editor unchanged.

mod autorun;
mod body;
mod bot;
mod collision;
mod controls;
mod fighter;
mod follow_camera;
mod gait;
mod round;
mod safe_ground;
mod spells;

use std::sync::Arc;

use autorun::Autorun;
use body::{MoveInput, STEP_SECONDS};
use collision::Level;
use fighter::DeathCause;
use follow_camera::FollowCamera;
pub(crate) use follow_camera::PlayCamera;
use glam::{DVec2, DVec3};
use round::Round;
use spells::{Bolt, Spell};

use super::format_time;
use super::waker::Waker;
use crate::lava::ShapeId;
use crate::render::Character;
use crate::view::{ActiveRegion, Camera, Ray};
use crate::world::{Contents, Phase, PlacedMarker, PlaySettings};

/// The active region is kept around where the character will be this much later.
const LOOKAHEAD_SECONDS: f64 = 8.0;
const MESSAGE_SECONDS: f64 = 3.5;
/// On a shorter boom the character is hidden, because the camera would be inside its hat.
const MIN_BOOM_TO_SHOW: f64 = 0.7;

pub(crate) struct PlayTest {
    /// The spell that the next click casts.
    pub armed: Option<Spell>,
    round: Round,
    camera_rig: FollowCamera,
    character: Character,
    autorun: Autorun,
    wants_jump: bool,
    /// The fixed timestep's accumulator: the time since the last step.
    accumulator: f64,
    is_moving: bool,
    message: Option<(String, f64)>,
    /// The phase that was last announced.
    announced: Option<ShapeId>,
    /// The seconds for which the round has been won.
    won_seconds: f64,
    /// The editor's active region, which is restored afterwards.
    editor_region: ActiveRegion,
}

impl PlayTest {
    fn new(round: Round, camera_rig: FollowCamera, editor_region: ActiveRegion, wake: Waker) -> Self {
        Self {
            armed: None,
            character: Character { feet: round.player.body.feet, limbs: Vec::new(), sky_visibility: 1.0 },
            round,
            camera_rig,
            autorun: Autorun::new(wake),
            wants_jump: false,
            accumulator: 0.0,
            is_moving: true,
            message: None,
            announced: None,
            won_seconds: 0.0,
            editor_region,
        }
    }

    pub fn feet(&self) -> DVec3 {
        self.round.player.body.feet
    }

    pub fn is_on_ground(&self) -> bool {
        self.round.player.body.floor.is_some_and(|floor| floor.is_ground)
    }

    pub fn seconds(&self) -> f64 {
        self.round.seconds
    }

    /// From 1 down to 0.
    pub fn health(&self) -> f64 {
        self.round.player.health
    }

    pub fn is_burning(&self) -> bool {
        self.round.player.is_burning
    }

    pub fn camera_mode(&self) -> PlayCamera {
        self.camera_rig.mode
    }

    pub fn settings(&self) -> PlaySettings {
        self.contents().arena.play
    }

    pub fn phase(&self) -> Option<&Phase> {
        self.contents().arena.phase_at(self.seconds())
    }

    /// The zones that the player stands in.
    pub fn zones(&self) -> impl Iterator<Item = &PlacedMarker> {
        self.contents().zones_at(self.feet().truncate())
    }

    /// How many bots are still against the player, in a round that has any.
    pub fn opponents(&self) -> Option<usize> {
        self.round.has_opponents.then(|| self.round.opponents())
    }

    /// What has just happened.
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

    pub(super) fn character(&self) -> &Character {
        &self.character
    }

    pub(super) fn focus(&self) -> DVec2 {
        (self.feet() + self.round.player.body.velocity * LOOKAHEAD_SECONDS).truncate()
    }

    /// `keys` is right and forwards, relative to the camera. Any key cancels a clicked goal.
    fn move_input(&mut self, keys: DVec2, runs: bool) -> MoveInput {
        let PlaySettings { walk_speed, run_speed, jump_height, .. } = self.settings();
        if keys != DVec2::ZERO {
            self.autorun.stop();
        }
        let speed = f64::from(if runs { run_speed } else { walk_speed });
        let steered = self.camera().right().truncate().rotate(keys.normalize_or_zero()) * speed;
        MoveInput {
            velocity: self.autorun.velocity(&self.round.player.body, run_speed.into()).unwrap_or(steered),
            jump: std::mem::take(&mut self.wants_jump).then_some(jump_height.into()),
        }
    }

    fn say(&mut self, text: String) {
        self.message = Some((text, MESSAGE_SECONDS));
    }

    /// The map's settings can be tuned while it is played.
    fn follow_settings(&mut self, settings: PlaySettings, level: Level) {
        let old = self.settings();
        if settings != old {
            Arc::make_mut(&mut self.round.contents.arena).play = settings;
        }
        if settings.bots != old.bots {
            self.round.place_bots(level);
        }
    }

    /// A round with opponents begins again. Without any the clock runs on, while there is safe ground.
    fn respawn(&mut self, cause: Option<DeathCause>, level: Level) {
        let when = format_time(self.seconds().floor());
        let restarts = self.round.has_opponents || !self.round.respawn(level);
        if restarts {
            self.round.restart(level);
            self.announced = self.phase().map(|phase| phase.id);
        }
        let again = if restarts { " The round begins again." } else { "" };
        match cause {
            Some(DeathCause::Burnt) => self.say(format!("Burnt at {when}.{again}")),
            Some(DeathCause::Fell) => self.say(format!("Fell off the land.{again}")),
            None => self.message = None,
        }
        self.autorun.stop();
    }

    fn announce(&mut self, level: Level) {
        let phase = self.phase().map(|phase| (phase.id, phase.name.clone()));
        if std::mem::replace(&mut self.announced, phase.as_ref().map(|phase| phase.0)) != self.announced
            && let Some((_, name)) = phase
        {
            self.say(name);
        }
        let is_won = self.opponents() == Some(0);
        if is_won && self.won_seconds == 0.0 {
            self.say(format!("You win, at {}.", format_time(self.seconds().floor())));
        }
        self.won_seconds = if is_won { self.won_seconds + STEP_SECONDS } else { 0.0 };
        if self.won_seconds > MESSAGE_SECONDS {
            self.respawn(None, level);
        }
    }

    /// How far the frame lies between the last timestep and the next.
    fn step_fraction(&self) -> f64 {
        self.accumulator / STEP_SECONDS
    }

    /// Runs as many timesteps as fit in `elapsed`. The simulation pauses while a tile that it needs is not loaded.
    fn advance(&mut self, elapsed: f64, keys: DVec2, runs: bool, level: Level) {
        let before = (self.character.clone(), self.camera_rig.camera);
        self.accumulator += elapsed;
        while self.accumulator >= STEP_SECONDS {
            let input = self.move_input(keys, runs);
            self.accumulator -= STEP_SECONDS;
            if let Ok(Some(cause)) = self.round.step(input, level) {
                self.respawn(Some(cause), level);
            }
            self.announce(level);
        }
        self.message =
            self.message.take().map(|(text, left)| (text, left - elapsed)).filter(|(_, left)| *left > 0.0);
        let fraction = self.step_fraction();
        let Round { player, bots, bolts, .. } = &self.round;
        let feet = player.feet_at(fraction);
        let world = level.near(feet, FollowCamera::MAX_BOOM + 3.0);
        // The camera also waits for missing tiles.
        let _ = self.camera_rig.follow(feet, player.body.side, &world, elapsed);
        let is_roofed = player.body.side.leads_inside()
            && world.hit(Ray { origin: feet + DVec3::Z, direction: DVec3::Z }, 12.0).is_some();
        let change = (if is_roofed { 0.75 } else { 1.0 } - self.character.sky_visibility)
            .clamp(-elapsed as f32, elapsed as f32);
        let shown = (self.camera_rig.boom > MIN_BOOM_TO_SHOW)
            .then_some(player)
            .into_iter()
            .chain(bots.iter().map(|bot| &bot.fighter));
        self.character = Character {
            feet,
            limbs: shown
                .flat_map(|fighter| fighter.limbs(fraction))
                .chain(bolts.iter().map(Bolt::instance))
                .collect(),
            sky_visibility: self.character.sky_visibility + change,
        };
        self.is_moving = before != (self.character.clone(), self.camera_rig.camera);
    }
}

#[cfg(test)]
mod tests;
