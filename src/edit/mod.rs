//! Every change to a map, as data, and the means to apply, undo and redo it. Knows nothing of files or the clock.

mod blur;
mod brushwork;
mod change;
mod dabs;
mod eviction;
mod gullies;
mod hills;
mod history;
mod lava;
mod mask;
mod mix;
mod new_lava;
mod paint;
mod sculpt;
mod smooth;
mod stroke;
mod transaction;

use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

pub(crate) use brushwork::Brushwork;
pub(crate) use hills::hills;
pub(crate) use history::History;
pub(crate) use lava::{AddLava, LabelLava};
pub(crate) use mask::{Band, Patchy};
pub(crate) use new_lava::{DEFAULT_ROUGHNESS, NewLava};
pub(crate) use stroke::{Brush, FEATURE_SIZE, MAX_LENGTH, MAX_POINTS, MAX_SECONDS, RADIUS, Stroke};
pub(crate) use transaction::Transaction;

use crate::error::{Result, ensure, within};
use crate::lava::{Look, Ramp, Shape, ShapeId};
use crate::store::Document;
use crate::world::Contents;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Edit {
    Stroke(Stroke),
    Lava(NewLava),
    MoveLava {
        id: ShapeId,
        to: DVec2,
    },
    ResizeLava {
        id: ShapeId,
        radius: f64,
    },
    RerollLava {
        id: ShapeId,
        seed: u64,
        #[serde(default = "new_lava::default_roughness")]
        roughness: f32,
    },
    LevelLava {
        id: ShapeId,
        #[serde(default)]
        level: Option<f64>,
    },
    RemoveLava(ShapeId),
    AddLava(AddLava),
    SetLava {
        id: ShapeId,
        shape: Shape,
    },
    LabelLava(LabelLava),
    GroupLava(Vec<ShapeId>),
    UngroupLava(Vec<ShapeId>),
    OrderLava {
        ids: Vec<ShapeId>,
        #[serde(default)]
        over: Option<ShapeId>,
    },
    Spawn {
        at: DVec2,
    },
    MoveSpawn {
        id: ShapeId,
        to: DVec2,
    },
    RemoveSpawn(ShapeId),
    Ramp(Ramp),
    Look(Look),
    /// One step of the history.
    Together(Vec<Edit>),
    Protect {
        material: String,
        protected: bool,
    },
}

impl Edit {
    /// None for no edits.
    pub fn together(edits: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut edits = Vec::from_iter(edits);
        if edits.len() > 1 { Some(Self::Together(edits)) } else { edits.pop() }
    }

    /// What the Undo menu calls it.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Stroke(stroke) => stroke.brush.label(),
            Self::Lava(_) | Self::AddLava(_) => "Add Lava",
            Self::MoveLava { .. } => "Move Lava",
            Self::ResizeLava { .. } => "Resize Lava",
            Self::RerollLava { .. } => "Reroll Lava",
            Self::LevelLava { .. } => "Lava Level",
            Self::RemoveLava(_) => "Delete Lava",
            Self::SetLava { .. } => "Change Lava",
            Self::LabelLava(LabelLava { hidden: Some(_), .. }) => "Hide or Show",
            Self::LabelLava(LabelLava { locked: Some(_), .. }) => "Lock or Unlock",
            Self::LabelLava(_) => "Rename",
            Self::GroupLava(_) => "Group",
            Self::UngroupLava(_) => "Ungroup",
            Self::OrderLava { .. } => "Reorder Lava",
            Self::Spawn { .. } => "Add Spawn Point",
            Self::MoveSpawn { .. } => "Move Spawn Point",
            Self::RemoveSpawn(_) => "Delete Spawn Point",
            Self::Together(edits) => edits.first().map_or("Nothing", Self::label),
            Self::Look(_) => "Look",
            Self::Ramp(_) => "Ramp",
            Self::Protect { .. } => "Protect Material",
        }
    }

    /// Checks the edit and does the part of it that needs no tiles, which is quick.
    pub fn apply_to_contents(&self, contents: &mut Contents) -> Result<()> {
        match *self {
            Self::Stroke(ref stroke) => stroke.check(&contents.materials),
            Self::Lava(ref lava) => Arc::make_mut(&mut contents.lava).add(lava.shape()?).map(drop),
            Self::MoveLava { id, to } => {
                Arc::make_mut(&mut contents.lava).change(id, |shape| shape.centre = to)
            }
            Self::ResizeLava { id, radius } => {
                within("radius", radius, new_lava::RADIUS)?;
                Arc::make_mut(&mut contents.lava).change(id, |shape| shape.set_mean_radius(radius))
            }
            Self::RerollLava { id, seed, roughness } => {
                within("roughness", roughness, 0.0..=1.0)?;
                Arc::make_mut(&mut contents.lava).change(id, |shape| shape.reroll(roughness, seed))
            }
            Self::LevelLava { id, level } => {
                Arc::make_mut(&mut contents.lava).change(id, |shape| shape.set_level(level))
            }
            Self::RemoveLava(id) => Arc::make_mut(&mut contents.lava).remove(id),
            Self::AddLava(ref added) => added.apply(Arc::make_mut(&mut contents.lava)),
            Self::SetLava { id, ref shape } => {
                Arc::make_mut(&mut contents.lava).change(id, |old| old.clone_from(shape))
            }
            Self::LabelLava(ref labels) => labels.apply(Arc::make_mut(&mut contents.lava)),
            Self::GroupLava(ref ids) => Arc::make_mut(&mut contents.lava).group(ids),
            Self::UngroupLava(ref ids) => {
                ids.iter().try_for_each(|&id| Arc::make_mut(&mut contents.lava).group(&[id]))
            }
            Self::OrderLava { ref ids, over } => lava::stack(Arc::make_mut(&mut contents.lava), ids, over),
            Self::Spawn { at } => Arc::make_mut(&mut contents.spawns).add(at),
            Self::MoveSpawn { id, to } => Arc::make_mut(&mut contents.spawns).move_to(id, to),
            Self::RemoveSpawn(id) => Arc::make_mut(&mut contents.spawns).remove(id),
            Self::Together(ref edits) => edits.iter().try_for_each(|edit| {
                ensure!(!matches!(edit, Self::Stroke(_)), "a Stroke cannot be part of Together");
                edit.apply_to_contents(contents)
            }),
            Self::Look(ref look) => {
                contents.look = Arc::new(look.clone());
                Ok(())
            }
            Self::Ramp(ref ramp) => {
                Arc::make_mut(&mut contents.look).ramp = ramp.clone();
                Ok(())
            }
            Self::Protect { ref material, protected } => {
                Arc::make_mut(&mut contents.materials).protect(material, protected)
            }
        }
    }

    /// Works the edit out, leaving the map as it is until the transaction is committed.
    pub fn prepare(&self, document: &Document) -> Result<Transaction> {
        let mut transaction = Transaction::begin(document);
        self.apply_to_contents(&mut transaction.contents)?;
        if let Self::Stroke(stroke) = self {
            Brushwork::new(stroke, &transaction.contents)?.finish(stroke, &mut transaction)?;
        }
        Ok(transaction)
    }
}

#[cfg(test)]
mod tests;
