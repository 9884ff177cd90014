//! Every change to a map, as data, and the means to apply, undo and redo it. Knows nothing of files or the clock.

mod blur;
mod brushwork;
mod change;
mod dabs;
mod eviction;
mod gullies;
mod hills;
mod history;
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
pub(crate) use mask::{Band, Patchy};
pub(crate) use new_lava::{DEFAULT_POINTS, DEFAULT_ROUGHNESS, NewLava};
pub(crate) use stroke::{Brush, FEATURE_SIZE, MAX_LENGTH, MAX_POINTS, MAX_SECONDS, RADIUS, Stroke};
pub(crate) use transaction::Transaction;

use crate::error::{Result, within};
use crate::lava::{Ramp, ShapeId};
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
    Ramp(Ramp),
    Protect {
        material: String,
        protected: bool,
    },
}

impl Edit {
    /// What the Undo menu calls it.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Stroke(stroke) => stroke.brush.label(),
            Self::Lava(_) => "Add Lava",
            Self::MoveLava { .. } => "Move Lava",
            Self::ResizeLava { .. } => "Resize Lava",
            Self::RerollLava { .. } => "Reroll Lava",
            Self::LevelLava { .. } => "Lava Level",
            Self::RemoveLava(_) => "Delete Lava",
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
                Arc::make_mut(&mut contents.lava).change(id, |shape| shape.level = level)
            }
            Self::RemoveLava(id) => Arc::make_mut(&mut contents.lava).remove(id),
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
