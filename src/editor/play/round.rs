//! The simulation: a body, its health and the arena's clock, in fixed steps.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::body::{CharacterController, MoveInput, STEP_SECONDS};
use super::collision::{CollisionWorld, TerrainSide};
use crate::error::Result;
use crate::lava::{Ease, Kind, LavaShapes, Shape, ShapeId};
use crate::view::Ray;
use crate::world::{Contents, LavaQuery};

/// Shares of its health each second.
const BURN: f64 = 0.45;
const HEAL: f64 = 0.15;
/// After falling this long with no ground under it, it is lost.
const LONGEST_FALL: f64 = 2.5;
const DROP: f64 = 0.8;
/// Lava is dense, so nobody sinks further into a pool.
const WADING_DEPTH: f64 = 0.6;
pub(super) const SPELL_RADIUS: f64 = 5.0;
/// In seconds: a spell spreads, lasts and shrinks.
const SPELL_KEYS: [(f32, f32, Ease); 4] =
    [(0.0, 0.0, Ease::Out), (0.6, 1.0, Ease::Linear), (13.0, 1.0, Ease::In), (15.0, 0.0, Ease::Linear)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum DeathCause {
    Burnt,
    Fell,
}

pub(super) struct Round {
    /// The map's, with the spells that have been cast.
    pub contents: Contents,
    pub body: CharacterController,
    /// On the arena's timeline.
    pub seconds: f64,
    /// From 1 down to 0.
    pub health: f64,
    pub is_burning: bool,
    /// On the surface that the character was put on.
    start: DVec3,
    fallen_seconds: f64,
    spells: Vec<ShapeId>,
}

impl Round {
    pub fn new(contents: Contents, start: DVec3, seconds: f64) -> Self {
        Self {
            contents,
            body: CharacterController::at(start + DVec3::Z * DROP),
            seconds,
            health: 1.0,
            is_burning: false,
            start,
            fallen_seconds: 0.0,
            spells: Vec::new(),
        }
    }

    /// Fails, and leaves all as it was, while a tile that it needs is not loaded.
    pub fn step(&mut self, intent: MoveInput, world: &CollisionWorld) -> Result<Option<DeathCause>> {
        let mut body = self.body.stepped(intent, world)?;
        if let Some(level) = self.pool_over(body.feet, world)?.filter(|_| body.side != TerrainSide::Inside) {
            body.float_at(level - WADING_DEPTH);
        }
        let is_on_ground = body.floor.is_some_and(|floor| floor.is_ground);
        self.is_burning = body.side != TerrainSide::Inside && self.burns(body.feet, is_on_ground, world)?;
        (self.body, self.seconds) = (body, self.seconds + STEP_SECONDS);
        self.health = (self.health + STEP_SECONDS * if self.is_burning { -BURN } else { HEAL }).min(1.0);
        let is_falling = body.floor.is_none() && !matches!(body.side, TerrainSide::Above(_));
        self.fallen_seconds = if is_falling { self.fallen_seconds + STEP_SECONDS } else { 0.0 };
        Ok((self.health <= 0.0)
            .then_some(DeathCause::Burnt)
            .or((self.fallen_seconds > LONGEST_FALL).then_some(DeathCause::Fell)))
    }

    /// Where a game would find lava, feet burn if they touch the ground or lie under a pool's surface. So a jump or
    /// a bridge clears it.
    fn burns(&self, feet: DVec3, is_on_ground: bool, world: &CollisionWorld) -> Result<bool> {
        if is_on_ground { self.is_over_lava(feet, world) } else { Ok(self.pool_over(feet, world)?.is_some()) }
    }

    fn is_over_lava(&self, feet: DVec3, world: &CollisionWorld) -> Result<bool> {
        LavaQuery { ground: world.ground, shapes: &self.contents.lava }.is_lava(feet.truncate(), self.seconds)
    }

    /// The level of the highest pool whose surface the feet are under.
    fn pool_over(&self, feet: DVec3, world: &CollisionWorld) -> Result<Option<f64>> {
        let (shapes, place) = (&*self.contents.lava, feet.truncate());
        if !self.is_over_lava(feet, world)? {
            return Ok(None);
        }
        let pools = shapes.iter().filter(|placed| {
            placed.shape.kind != Kind::Clearing && placed.covers(place, feet.z, self.seconds)
        });
        Ok(pools.filter_map(|placed| placed.shape.pose(self.seconds).level).reduce(f64::max))
    }

    /// If lava has reached the start by now, the round begins again; if it lies there from the first, the
    /// character goes to a spawn point. Returns whether the clock went back.
    pub fn respawn(&mut self, world: &CollisionWorld) -> bool {
        let is_lost = |round: &Self, place: DVec3| {
            let is_on_ground =
                world.ground.height(place.truncate()).is_ok_and(|top| (top - place.z).abs() < 0.1);
            round.burns(place, is_on_ground, world).unwrap_or(false)
        };
        let begins_again = is_lost(self, self.start);
        if begins_again {
            self.seconds = 0.0;
            self.dispel(|_| true);
            let spawns = self.contents.spawns.list().iter().filter_map(|spawn| surface_at(spawn.at, world));
            self.start = [self.start]
                .into_iter()
                .chain(spawns)
                .find(|&place| !is_lost(self, place))
                .unwrap_or(self.start);
        }
        (self.body, self.health, self.is_burning, self.fallen_seconds) =
            (CharacterController::at(self.start + DVec3::Z * DROP), 1.0, false, 0.0);
        begins_again
    }

    fn dispel(&mut self, goes: impl Fn(&Shape) -> bool) {
        let shapes: &mut LavaShapes = Arc::make_mut(&mut self.contents.lava);
        self.spells.retain(|&id| {
            !(shapes.get(id).is_some_and(|placed| goes(&placed.shape)) && shapes.remove(id).is_ok())
        });
    }

    pub fn cast(&mut self, kind: Kind, at: DVec2) -> Result<()> {
        let now = self.seconds;
        self.dispel(|shape| shape.ends.is_some_and(|end| f64::from(end) < now));
        let spell = Shape::new(kind, at.x, at.y, SPELL_RADIUS)
            .roughened(12, 0.2, now.to_bits())
            .ending_at(now as f32 + SPELL_KEYS[3].0);
        let spell = SPELL_KEYS.iter().fold(spell, |spell, &(after, factor, ease)| {
            spell.with_scale_key(now as f32 + after, factor, ease)
        });
        Arc::make_mut(&mut self.contents.lava).add(spell).map(|id| self.spells.push(id))
    }
}

/// On the ground, or on a roof or a bridge that lies over it. None where there is nothing to stand on.
pub(super) fn surface_at(place: DVec2, world: &CollisionWorld) -> Option<DVec3> {
    const ABOVE: f64 = 60.0;
    let column = world.ground.column(place).ok()?;
    let ray = Ray { origin: place.extend(column.top + ABOVE), direction: DVec3::NEG_Z };
    let on_prop =
        world.hit(ray, if column.is_solid() { ABOVE } else { 2.0 * ABOVE }).map(|hit| ray.at(hit.distance));
    on_prop.or(column.is_solid().then_some(place.extend(column.top)))
}
