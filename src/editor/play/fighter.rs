//! One character in a round, player or bot: its body, its health, and what lava does to them.

use glam::{DVec2, DVec3};

use super::body::{CharacterController, MoveInput, STEP_SECONDS};
use super::collision::{CollisionWorld, TerrainSide};
use super::gait::Gait;
use crate::error::Result;
use crate::lava::{Colour, Kind};
use crate::view::PropInstance;
use crate::world::{Contents, LavaQuery};

/// A character dies after falling for this many seconds with no ground under it.
const MAX_FALL_SECONDS: f64 = 2.5;
/// How far above its start a character appears, in metres.
const DROP_HEIGHT: f64 = 0.8;
/// Lava is dense, so nobody sinks further into a pool.
const WADING_DEPTH: f64 = 0.6;
const CHEST_HEIGHT: f64 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum DeathCause {
    Burnt,
    Fell,
}

/// The arena at one moment, round one character.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub world: &'a CollisionWorld<'a>,
    pub contents: &'a Contents,
    pub seconds: f64,
}

impl Surroundings<'_> {
    /// Where a game would find lava, feet burn if they touch the ground or lie under a pool's surface. So a jump or
    /// a bridge clears it.
    pub fn burns(&self, feet: DVec3, is_on_ground: bool) -> Result<bool> {
        if is_on_ground { self.is_over_lava(feet) } else { Ok(self.pool_over(feet)?.is_some()) }
    }

    fn is_over_lava(&self, feet: DVec3) -> Result<bool> {
        LavaQuery::new(self.world.ground, self.contents).is_lava(feet.truncate(), self.seconds)
    }

    /// The height of poured lava under the feet, molten or set.
    fn poured_surface(&self, feet: DVec3) -> Result<Option<f64>> {
        let poured =
            LavaQuery::new(self.world.ground, self.contents).poured(feet.truncate(), self.seconds)?;
        let surface = || Ok(self.world.ground.height(feet.truncate())? + f64::from(poured.depth));
        poured.is_covered.then(surface).transpose()
    }

    /// The level of the highest pool or pour whose surface the feet are under.
    fn pool_over(&self, feet: DVec3) -> Result<Option<f64>> {
        let shapes = &*self.contents.lava;
        let position = feet.truncate();
        if !self.is_over_lava(feet)? {
            return Ok(None);
        }
        let pools = shapes.iter().filter(|placed| {
            placed.shape.kind != Kind::Clearing && placed.covers(position, feet.z, self.seconds)
        });
        let poured = self.poured_surface(feet)?.filter(|&surface| feet.z < surface);
        Ok(pools.filter_map(|placed| placed.shape.pose(self.seconds).level).chain(poured).reduce(f64::max))
    }

    /// Whether there is gentle land at a position, which does not burn this many seconds from now.
    pub fn is_safe(&self, position: DVec2, later: f64) -> bool {
        let is_safe = || -> Result<bool> {
            let column = self.world.ground.column(position)?;
            Ok(column.is_solid()
                && self.world.ground.grid.contains(position)
                && !LavaQuery::new(self.world.ground, self.contents).burns(
                    position,
                    column.top,
                    self.seconds + later,
                )
                && self.world.normal(position.extend(column.top))?.z >= self.world.min_normal_z)
        };
        is_safe().unwrap_or(false)
    }
}

pub(super) struct Fighter {
    pub body: CharacterController,
    /// From 1 down to 0.
    pub health: f64,
    pub is_burning: bool,
    /// Those of one team do not push each other. One with no team is against all.
    pub team: String,
    pub colour: Option<Colour>,
    /// The seconds until it can push again.
    pub cooldown: f64,
    gait: Gait,
    /// The feet one timestep ago, to interpolate from.
    previous: DVec3,
    fallen_seconds: f64,
}

impl Fighter {
    /// `start` is on the surface.
    pub fn new(start: DVec3, yaw: f64, team: String, colour: Option<Colour>) -> Self {
        let body = CharacterController::at(start + DVec3::Z * DROP_HEIGHT);
        let gait = Gait::facing(yaw);
        Self {
            body,
            health: 1.0,
            is_burning: false,
            team,
            colour,
            cooldown: 0.0,
            gait,
            previous: body.feet,
            fallen_seconds: 0.0,
        }
    }

    pub fn chest(&self) -> DVec3 {
        self.body.feet + DVec3::Z * CHEST_HEIGHT
    }

    pub fn is_against(&self, team: &str) -> bool {
        team.is_empty() || team != self.team
    }

    /// Where its feet are drawn, a fraction of the way through a timestep.
    pub fn feet_at(&self, fraction: f64) -> DVec3 {
        self.previous + (self.body.feet - self.previous) * fraction
    }

    pub fn limbs(&self, fraction: f64) -> Vec<PropInstance> {
        self.gait.limbs(self.feet_at(fraction), self.colour)
    }

    /// Advances by one timestep. It fails, and stays where it is, while a tile that it needs is not loaded.
    pub fn step(&mut self, input: MoveInput, around: Surroundings) -> Result<Option<DeathCause>> {
        self.previous = self.body.feet;
        let mut body = self.body.stepped(input, around.world)?;
        if let Some(level) = around.pool_over(body.feet)?
            && body.side != TerrainSide::Inside
        {
            body.float_at(level - WADING_DEPTH);
        }
        if let Some(crust) = around.poured_surface(body.feet)?
            && matches!(body.side, TerrainSide::Above(_))
            && !around.is_over_lava(body.feet)?
        {
            body.stand_on(crust, self.body.floor.is_some());
        }
        let is_on_ground = body.floor.is_some_and(|floor| floor.is_ground);
        self.is_burning = body.side != TerrainSide::Inside && around.burns(body.feet, is_on_ground)?;
        self.body = body;
        self.gait.step(&body);
        self.cooldown = (self.cooldown - STEP_SECONDS).max(0.0);
        let settings = around.contents.arena.play;
        let points = if self.is_burning { -settings.lava_damage } else { settings.healing };
        self.health = (self.health + STEP_SECONDS * f64::from(points / settings.health)).min(1.0);
        let is_falling = body.floor.is_none() && !matches!(body.side, TerrainSide::Above(_));
        self.fallen_seconds = if is_falling { self.fallen_seconds + STEP_SECONDS } else { 0.0 };
        if self.health <= 0.0 {
            Ok(Some(DeathCause::Burnt))
        } else if self.fallen_seconds > MAX_FALL_SECONDS {
            Ok(Some(DeathCause::Fell))
        } else {
            Ok(None)
        }
    }
}
