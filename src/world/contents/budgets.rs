//! The limits that a studio sets for its map. Edits may exceed a budget; `check` then fails.

use serde::{Deserialize, Serialize};

use super::item::{Item, ItemId};
use super::part::{Part, Settings};
use crate::error::Result;
use crate::world::{MAX_HEIGHT, ValueRange};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Budgets {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub props_per_tile: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub materials_per_tile: Option<u32>,
    /// The limit on the size of a tile's file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kilobytes_per_tile: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lava_shapes: Option<u32>,
    /// The lowest and highest ground, in metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heights: Option<ValueRange>,
}

impl Budgets {
    pub fn check(&self) -> Result<()> {
        if let Some(range) = self.heights {
            range.check("heights", -MAX_HEIGHT..=MAX_HEIGHT)?;
        }
        Ok(())
    }
}

impl Part for Budgets {
    fn items(&self) -> Vec<Item> {
        vec![Item::Budgets(*self)]
    }

    fn set(&mut self, id: &ItemId, item: Option<Item>) -> Result<()> {
        let Some(Item::Budgets(new)) = item else { return Err(id.cannot_be_removed()) };
        *self = new;
        self.check()
    }
}

impl Settings for Budgets {
    fn validate(&self) -> Result<()> {
        self.check()
    }
}
