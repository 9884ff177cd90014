//! What an edit does when one of the map's RON files is damaged.

use std::sync::Arc;

use super::Edit;
use super::info::EditScope;
use crate::error::Result;
use crate::lava::ShapeId;
use crate::world::{BASE_LAYER, Contents, MapPart};

impl Edit {
    /// Validates the edit and applies the part of it that needs no tiles, which is quick.
    pub fn apply_to_contents(&self, contents: &mut Contents) -> Result<()> {
        self.apply_on_layer(BASE_LAYER, contents)
    }

    pub(super) fn apply_on_layer(&self, layer: ShapeId, contents: &mut Contents) -> Result<()> {
        if contents.damaged.is_empty()
            || matches!(self, Self::Together(_) | Self::Within(_) | Self::OnLayer(_))
        {
            return self.apply_ignoring_damage(layer, contents);
        }
        let info = self.info();
        contents.require(info.requires)?;
        if info.scope != EditScope::Contents {
            contents.require(&MapPart::STACK)?;
        }
        let mut changed = contents.clone();
        self.apply_ignoring_damage(layer, &mut changed)?;
        for &part in contents.damaged.keys() {
            if info.target == Some(part) {
                Arc::make_mut(&mut changed.damaged).remove(&part);
            } else if changed.differs_in(part, contents) {
                contents.require(&[part])?;
            }
        }
        *contents = changed;
        Ok(())
    }
}
