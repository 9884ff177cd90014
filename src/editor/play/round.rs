//! The simulation: the character, its health and the arena's clock, at a fixed timestep.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::body::{CharacterController, MoveInput, STEP_SECONDS};
use super::collision::{CollisionWorld, TerrainSide};
use crate::error::Result;
use crate::lava::{Ease, Kind, LavaShapes, Shape, ShapeId};
use crate::view::Ray;
use crate::world::{Contents, LavaQuery};

/// Fractions of full health per second.
const BURN_RATE: f64 = 0.45;
const HEAL_RATE: f64 = 0.15;
/// The character dies after falling for this many seconds with no ground under it.
const MAX_FALL_SECONDS: f64 = 2.5;
/// How far above its start the character appears, in metres.
const DROP_HEIGHT: f64 = 0.8;
/// Lava is dense, so nobody sinks further into a pool.
const WADING_DEPTH: f64 = 0.6;
pub(super) const SPELL_RADIUS: f64 = 5.0;
/// A spell's scale keyframes, as seconds, scale and easing: it spreads, lasts and shrinks.
const SPELL_KEYS: [(f32, f32, Ease); 4] =
    [(0.0, 0.0, Ease::Out), (0.6, 1.0, Ease::Linear), (13.0, 1.0, Ease::In), (15.0, 0.0, Ease::Linear)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum DeathCause {
    Burnt,
    Fell,
}

pub(super) struct Round {
    /// The map's contents, plus the spells that have been cast.
    pub contents: Contents,
    pub body: CharacterController,
    /// The time on the arena's timeline.
    pub seconds: f64,
    /// From 1 down to 0.
    pub health: f64,
    pub is_burning: bool,
    /// Where the character started, on the surface.
    start: DVec3,
    fallen_seconds: f64,
    spells: Vec<ShapeId>,
}

impl Round {
    pub fn new(contents: Contents, start: DVec3, seconds: f64) -> Self {
        Self {
            contents,
            body: CharacterController::at(start + DVec3::Z * DROP_HEIGHT),
            seconds,
            health: 1.0,
            is_burning: false,
            start,
            fallen_seconds: 0.0,
            spells: Vec::new(),
        }
    }

    /// Advances by one timestep. It fails, and changes nothing, while a tile that it needs is not loaded.
    pub fn step(&mut self, input: MoveInput, world: &CollisionWorld) -> Result<Option<DeathCause>> {
        let mut body = self.body.stepped(input, world)?;
        if let Some(level) = self.pool_over(body.feet, world)?
            && body.side != TerrainSide::Inside
        {
            body.float_at(level - WADING_DEPTH);
        }
        if let Some(crust) = self.poured_surface(body.feet, world)?
            && matches!(body.side, TerrainSide::Above(_))
            && !self.is_over_lava(body.feet, world)?
        {
            body.stand_on(crust, self.body.floor.is_some());
        }
        let is_on_ground = body.floor.is_some_and(|floor| floor.is_ground);
        self.is_burning = body.side != TerrainSide::Inside && self.burns(body.feet, is_on_ground, world)?;
        self.body = body;
        self.seconds += STEP_SECONDS;
        self.health =
            (self.health + STEP_SECONDS * if self.is_burning { -BURN_RATE } else { HEAL_RATE }).min(1.0);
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

    /// Where a game would find lava, feet burn if they touch the ground or lie under a pool's surface. So a jump or
    /// a bridge clears it.
    fn burns(&self, feet: DVec3, is_on_ground: bool, world: &CollisionWorld) -> Result<bool> {
        if is_on_ground { self.is_over_lava(feet, world) } else { Ok(self.pool_over(feet, world)?.is_some()) }
    }

    fn is_over_lava(&self, feet: DVec3, world: &CollisionWorld) -> Result<bool> {
        LavaQuery::new(world.ground, &self.contents).is_lava(feet.truncate(), self.seconds)
    }

    /// The height of poured lava under the feet, molten or set.
    fn poured_surface(&self, feet: DVec3, world: &CollisionWorld) -> Result<Option<f64>> {
        let poured = LavaQuery::new(world.ground, &self.contents).poured(feet.truncate(), self.seconds)?;
        let surface = || Ok(world.ground.height(feet.truncate())? + f64::from(poured.depth));
        poured.is_covered.then(surface).transpose()
    }

    /// The level of the highest pool or pour whose surface the feet are under.
    fn pool_over(&self, feet: DVec3, world: &CollisionWorld) -> Result<Option<f64>> {
        let shapes = &*self.contents.lava;
        let position = feet.truncate();
        if !self.is_over_lava(feet, world)? {
            return Ok(None);
        }
        let pools = shapes.iter().filter(|placed| {
            placed.shape.kind != Kind::Clearing && placed.covers(position, feet.z, self.seconds)
        });
        let poured = self.poured_surface(feet, world)?.filter(|&surface| feet.z < surface);
        Ok(pools.filter_map(|placed| placed.shape.pose(self.seconds).level).chain(poured).reduce(f64::max))
    }

    /// If lava has reached the start by now, the round restarts; if it is there even at time 0, the character goes to a
    /// spawn point. Returns whether the round restarted.
    pub fn respawn(&mut self, world: &CollisionWorld) -> bool {
        let is_burnt = |round: &Self, position: DVec3| {
            let is_on_ground =
                world.ground.height(position.truncate()).is_ok_and(|top| (top - position.z).abs() < 0.1);
            round.burns(position, is_on_ground, world).unwrap_or(false)
        };
        let restarts = is_burnt(self, self.start);
        if restarts {
            self.seconds = 0.0;
            self.remove_spells(|_| true);
            let spawns = self.contents.spawns.list().iter().filter_map(|spawn| surface_at(spawn.at, world));
            self.start = [self.start]
                .into_iter()
                .chain(spawns)
                .find(|&position| !is_burnt(self, position))
                .unwrap_or(self.start);
        }
        self.body = CharacterController::at(self.start + DVec3::Z * DROP_HEIGHT);
        self.health = 1.0;
        self.is_burning = false;
        self.fallen_seconds = 0.0;
        restarts
    }

    fn remove_spells(&mut self, should_remove: impl Fn(&Shape) -> bool) {
        let shapes: &mut LavaShapes = Arc::make_mut(&mut self.contents.lava);
        self.spells.retain(|&id| {
            !(shapes.get(id).is_some_and(|placed| should_remove(&placed.shape)) && shapes.remove(id).is_ok())
        });
    }

    pub fn cast(&mut self, kind: Kind, at: DVec2) -> Result<()> {
        let now = self.seconds;
        self.remove_spells(|shape| shape.ends.is_some_and(|end| f64::from(end) < now));
        let spell = Shape::new(kind, at.x, at.y, SPELL_RADIUS)
            .roughened(12, 0.2, now.to_bits())
            .ending_at(now as f32 + SPELL_KEYS[3].0);
        let spell = SPELL_KEYS.iter().fold(spell, |spell, &(after, factor, ease)| {
            spell.with_scale_key(now as f32 + after, factor, ease)
        });
        let id = Arc::make_mut(&mut self.contents.lava).add(spell)?;
        self.spells.push(id);
        Ok(())
    }
}

/// The point on the ground, or on a roof or a bridge over it. Returns `None` where there is nothing to stand on.
pub(super) fn surface_at(position: DVec2, world: &CollisionWorld) -> Option<DVec3> {
    const ABOVE: f64 = 60.0;
    let column = world.ground.column(position).ok()?;
    let ray = Ray { origin: position.extend(column.top + ABOVE), direction: DVec3::NEG_Z };
    let on_prop =
        world.hit(ray, if column.is_solid() { ABOVE } else { 2.0 * ABOVE }).map(|hit| ray.at(hit.distance));
    on_prop.or(column.is_solid().then_some(position.extend(column.top)))
}
