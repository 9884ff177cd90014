//! The spells: lava and clearings that last a while, and a bolt that pushes whoever it hits.

use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3};

use super::body::STEP_SECONDS;
use super::collision::{CollisionWorld, TerrainSide};
use super::fighter::Fighter;
use crate::assets::props::CharacterPart;
use crate::error::Result;
use crate::lava::{Ease, Kind, Shape, ShapeId};
use crate::view::{PropInstance, Ray};
use crate::world::{Contents, PropTransform};

pub(super) const LAVA_SPELL_RADIUS: f64 = 5.0;
/// A lava spell's scale keyframes, as seconds, scale and easing: it spreads, lasts and shrinks.
const LAVA_SPELL_KEYS: [(f32, f32, Ease); 4] =
    [(0.0, 0.0, Ease::Out), (0.6, 1.0, Ease::Linear), (13.0, 1.0, Ease::In), (15.0, 0.0, Ease::Linear)];
pub(super) const BOLT_SPEED: f64 = 26.0;
pub(super) const BOLT_RANGE: f64 = 40.0;
/// A bolt hits a chest that it passes within this many metres.
const BOLT_RADIUS: f64 = 1.1;
const BOLT_COOLDOWN_SECONDS: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spell {
    Lava(Kind),
    Push,
}

/// The shapes that spells have added to a round's copy of the map.
#[derive(Default)]
pub(super) struct LavaSpells(Vec<ShapeId>);

impl LavaSpells {
    pub fn remove(&mut self, contents: &mut Contents, should_remove: impl Fn(&Shape) -> bool) {
        self.0.retain(|&id| {
            let is_due = contents.lava.get(id).is_some_and(|placed| should_remove(&placed.shape));
            !(is_due && Arc::make_mut(&mut contents.lava).remove(id).is_ok())
        });
    }

    pub fn cast(&mut self, kind: Kind, at: DVec2, now: f64, contents: &mut Contents) -> Result<()> {
        self.remove(contents, |shape| shape.ends.is_some_and(|end| f64::from(end) < now));
        let spell = Shape::new(kind, at.x, at.y, LAVA_SPELL_RADIUS)
            .roughened(12, 0.2, now.to_bits())
            .ending_at(now as f32 + LAVA_SPELL_KEYS[3].0);
        let spell = LAVA_SPELL_KEYS.iter().fold(spell, |spell, &(after, factor, ease)| {
            spell.with_scale_key(now as f32 + after, factor, ease)
        });
        self.0.push(Arc::make_mut(&mut contents.lava).add(spell)?);
        Ok(())
    }
}

/// It flies straight, and props and hills stop it, so cover counts.
pub(super) struct Bolt {
    pub ray: Ray,
    flown: f64,
    team: String,
}

impl Bolt {
    /// Returns `None` while the caster's last one is too recent.
    pub fn cast(caster: &mut Fighter, target: DVec3) -> Option<Self> {
        let direction = (target - caster.chest()).try_normalize().filter(|_| caster.cooldown == 0.0)?;
        caster.cooldown = BOLT_COOLDOWN_SECONDS;
        Some(Self { ray: Ray { origin: caster.chest(), direction }, flown: 0.0, team: caster.team.clone() })
    }

    /// Advances by one timestep. Returns whether it flies on.
    pub fn step<'a>(
        &mut self,
        world: &CollisionWorld,
        fighters: impl Iterator<Item = &'a mut Fighter>,
        metres: f64,
    ) -> bool {
        let step = BOLT_SPEED * STEP_SECONDS;
        let is_in_ground =
            !world.side(self.ray.origin, 0.0, 0.0).is_ok_and(|side| side != TerrainSide::Inside);
        if is_in_ground || world.hit(self.ray, step).is_some() {
            return false;
        }
        self.ray.origin = self.ray.at(step);
        self.flown += step;
        for fighter in fighters {
            // Its caster is behind it.
            let offset = fighter.chest() - self.ray.origin;
            if offset.length() < BOLT_RADIUS
                && offset.dot(self.ray.direction) > 0.0
                && fighter.is_against(&self.team)
            {
                fighter.body.throw(self.ray.direction.truncate().normalize_or_zero() * metres);
                return false;
            }
        }
        self.flown < BOLT_RANGE
    }

    pub fn instance(&self) -> PropInstance {
        let rotation = DQuat::from_rotation_arc(DVec3::Y, self.ray.direction);
        PropInstance::new(
            CharacterPart::Bolt.model(None),
            PropTransform { position: self.ray.origin, rotation, scale: 1.0 },
        )
    }
}
