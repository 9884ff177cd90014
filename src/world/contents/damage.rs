//! Parts of a map whose files could not be read. One that is damaged stops only what needs it.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::world::{Contents, MapPart};

/// A file that could not be read. The contents hold what was salvaged from it, and a save leaves it as it is.
#[derive(Clone, Debug)]
pub(crate) struct DamagedFile {
    pub cause: Error,
    pub bytes: Arc<[u8]>,
}

/// The cause names a path, which differs between copies of one map.
impl PartialEq for DamagedFile {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Contents {
    /// Fails with the cause if one of these parts is damaged.
    pub fn require(&self, parts: &[MapPart]) -> Result<()> {
        match parts.iter().find_map(|part| self.damaged.get(part)) {
            Some(damage) => Err(damage.cause.clone()),
            None => Ok(()),
        }
    }

    /// Requires the parts needed to render lava: the shapes and pours, and the looks that they use.
    pub fn require_visible_lava(&self) -> Result<()> {
        self.require(&MapPart::LAVA)?;
        if self.has_lava() {
            self.require(&[MapPart::Look])?;
        }
        if self.look_uses().next().is_some() {
            self.require(&[MapPart::Looks])?;
        }
        Ok(())
    }
}
