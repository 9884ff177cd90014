//! What an edit does when one of the map's RON files is damaged.

use std::sync::Arc;

use super::Edit;
use crate::error::Result;
use crate::world::Contents;

impl Edit {
    /// Validates the edit and applies the part of it that needs no tiles, which is quick.
    pub fn apply_to_contents(&self, contents: &mut Contents) -> Result<()> {
        if contents.damaged.is_empty() || matches!(self, Self::Together(_) | Self::Within(_)) {
            return self.apply_ignoring_damage(contents);
        }
        let info = self.info();
        contents.require(info.requires)?;
        let mut changed = contents.clone();
        self.apply_ignoring_damage(&mut changed)?;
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
