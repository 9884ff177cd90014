//! The edits of the timeline's named phases.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::lava::ShapeId;
use crate::world::{Contents, MapObject, Phase, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Phase")]
pub(crate) struct NewPhase {
    pub name: String,
    pub start: f32,
    /// With one, it replaces any phase that has this id.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<ShapeId>,
}

impl NewPhase {
    pub(super) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let is_used = |id| contents.arena.phases.iter().any(|phase| phase.id == id);
        let bytes = [self.name.as_bytes(), &self.start.to_le_bytes()].concat();
        let id = self.id.unwrap_or_else(|| ShapeId::from_hash(&bytes, is_used));
        put(Phase { id, name: self.name.trim().into(), start: self.start }, contents)
    }
}

/// Changes the phase with this name or id. Only the fields that are set change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetPhase {
    pub phase: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Option<f32>,
}

impl SetPhase {
    pub(super) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let old = contents.arena.phase_named(&self.phase)?;
        let name = self.name.as_deref().map_or(old.name(), str::trim).into();
        put(Phase { id: old.id, name, start: self.start.unwrap_or(old.start) }, contents)
    }
}

fn put(phase: Phase, contents: &mut Contents) -> Result<()> {
    contents.set(&phase.item_id(), Some(phase.into_item()))
}

pub(super) fn remove(name: &str, contents: &mut Contents) -> Result<()> {
    let id = contents.arena.phase_named(name)?.item_id();
    contents.set(&id, None)
}
