//! The edits of pours. Each changes the list of pours; the transaction then simulates those that need it.

pub(super) mod bed;
mod block;
mod recorder;
pub(super) mod refresh;
pub(super) mod simulation;
pub(super) mod solidify;

use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};
use crate::lava::{Pour, ShapeId, Vent};
use crate::world::{Contents, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Pour")]
pub(crate) struct NewPour {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub at: DVec2,
    #[serde(default = "defaults::rate")]
    pub rate: f32,
    #[serde(default = "defaults::seconds")]
    pub seconds: f32,
    #[serde(default = "defaults::viscosity")]
    pub viscosity: f32,
    #[serde(default = "defaults::yield_strength")]
    pub yield_strength: f32,
    #[serde(default = "defaults::runs_on")]
    pub runs_on: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub roughness: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cools: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub look: String,
}

mod defaults {
    pub fn rate() -> f32 {
        20.0
    }

    pub fn seconds() -> f32 {
        60.0
    }

    pub fn viscosity() -> f32 {
        1000.0
    }

    pub fn yield_strength() -> f32 {
        1000.0
    }

    pub fn runs_on() -> f32 {
        3600.0
    }
}

impl NewPour {
    pub(super) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let Self {
            ref name,
            at,
            rate,
            seconds,
            viscosity,
            yield_strength,
            runs_on,
            roughness,
            start,
            cools,
            ref look,
        } = *self;
        let vent = Vent { at, rate, seconds, viscosity, yield_strength, runs_on, roughness };
        let bytes = [&vent.key().to_le_bytes(), name.as_bytes()].concat();
        let id = ShapeId::from_hash(&bytes, |id| contents.pours.get(id).is_some());
        let look = contents.looks.id_of(look)?;
        put(
            Pour {
                id,
                name: name.trim().into(),
                vent,
                start,
                cools,
                look,
                hidden: false,
                locked: false,
                flow: None,
            },
            contents,
        )
    }
}

/// Changes the fields that are set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetPour {
    pub pour: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<DVec2>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rate: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub viscosity: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub yield_strength: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs_on: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roughness: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cools: Option<f32>,
    /// Clears `cools`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stays_molten: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub look: Option<String>,
}

impl SetPour {
    /// Whether the lava must be simulated again.
    pub(super) fn changes_vent(&self) -> bool {
        let Self { rate, seconds, viscosity, yield_strength, runs_on, roughness, .. } = *self;
        self.at.is_some()
            || [rate, seconds, viscosity, yield_strength, runs_on, roughness].iter().any(Option::is_some)
    }

    pub(super) fn apply(&self, contents: &mut Contents) -> Result<()> {
        ensure!(!(self.stays_molten && self.cools.is_some()), "a pour that `stays_molten` has no `cools`");
        let old = contents.pours.named(&self.pour)?;
        let vent = Vent {
            at: self.at.unwrap_or(old.vent.at),
            rate: self.rate.unwrap_or(old.vent.rate),
            seconds: self.seconds.unwrap_or(old.vent.seconds),
            viscosity: self.viscosity.unwrap_or(old.vent.viscosity),
            yield_strength: self.yield_strength.unwrap_or(old.vent.yield_strength),
            runs_on: self.runs_on.unwrap_or(old.vent.runs_on),
            roughness: self.roughness.unwrap_or(old.vent.roughness),
        };
        let pour = Pour {
            name: self.name.as_ref().unwrap_or(&old.name).trim().into(),
            vent,
            start: self.start.unwrap_or(old.start),
            cools: self.cools.or(old.cools).filter(|_| !self.stays_molten),
            look: self.look.as_ref().map_or(Ok(old.look), |name| contents.looks.id_of(name))?,
            ..old.clone()
        };
        put(pour, contents)
    }
}

fn put(pour: Pour, contents: &mut Contents) -> Result<()> {
    let old = contents.pours.get(pour.id);
    let is_taken = contents.pours.named(&pour.name).is_ok_and(|other| other.id != pour.id);
    ensure!(
        !is_taken || old.is_some_and(|old| old.name == pour.name),
        "there is a pour {:?} already",
        pour.name
    );
    pour.vent.check()?;
    let at = pour.vent.at;
    let is_moved = old.is_none_or(|old| old.vent.at != at);
    ensure!(!is_moved || contents.grid().contains(at), "the vent at {},{} lies off the map", at.x, at.y);
    Arc::make_mut(&mut contents.pours).put(pour)
}

pub(super) fn remove(name: &str, contents: &mut Contents) -> Result<()> {
    let id = contents.pours.named(name)?.id;
    Arc::make_mut(&mut contents.pours).remove(id);
    Ok(())
}
