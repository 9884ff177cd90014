//! The edits of the list of lava shapes, and of the looks.

pub(super) mod looks;
pub(super) mod new_lava;

use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};
use crate::lava::{LavaShapes, Shape, ShapeId};

/// Adds one shape, or several as a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "AddLava")]
pub(crate) struct AddLava {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub shapes: Vec<Shape>,
}

impl AddLava {
    pub fn apply(&self, shapes: &mut LavaShapes) -> Result<()> {
        ensure!(!self.shapes.is_empty(), "`shapes` is empty");
        let ids: Vec<ShapeId> =
            self.shapes.iter().map(|shape| shapes.add(shape.clone())).collect::<Result<_>>()?;
        for &id in &ids {
            shapes.relabel(id, |label| label.name.clone_from(&self.name))?;
        }
        shapes.group(&ids)
    }
}

/// Renames, hides or locks shapes. Only the fields that are set change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "LabelLava")]
pub(crate) struct LabelLava {
    pub ids: Vec<ShapeId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hidden: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locked: Option<bool>,
}

impl LabelLava {
    pub(super) fn apply(&self, shapes: &mut LavaShapes) -> Result<()> {
        for &id in &self.ids {
            shapes.relabel(id, |label| {
                label.name = self.name.as_ref().unwrap_or(&label.name).clone();
                label.hidden = self.hidden.unwrap_or(label.hidden);
                label.locked = self.locked.unwrap_or(label.locked);
            })?;
        }
        Ok(())
    }
}

/// Moves shapes, lowest first, to just above `over` in the stack, or to the bottom if that is `None`.
pub(super) fn reorder_above(shapes: &mut LavaShapes, ids: &[ShapeId], over: Option<ShapeId>) -> Result<()> {
    let mut below = over;
    for &id in ids {
        shapes.reorder(id, below)?;
        below = Some(id);
    }
    Ok(())
}
