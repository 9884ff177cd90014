//! The parts of a map's contents. Each has a RON file, and one that is damaged stops only what needs it.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::world::{Contents, ItemId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MapPart {
    Header,
    Materials,
    Models,
    Lava,
    Spawns,
    Look,
    Splines,
    Rules,
    Environment,
    Budgets,
}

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

impl MapPart {
    /// The header comes first, since it determines which other files must exist.
    pub const ALL: [Self; 10] = {
        use MapPart::*;
        [Header, Materials, Models, Lava, Spawns, Look, Splines, Rules, Environment, Budgets]
    };

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Header => "map.ron",
            Self::Materials => "materials.ron",
            Self::Models => "models.ron",
            Self::Lava => "lava.ron",
            Self::Spawns => "spawns.ron",
            Self::Look => "look.ron",
            Self::Splines => "splines.ron",
            Self::Rules => "rules.ron",
            Self::Environment => "outlook.ron",
            Self::Budgets => "budgets.ron",
        }
    }

    /// Whether tiles cannot be understood without it.
    pub fn is_essential(self) -> bool {
        matches!(self, Self::Header | Self::Materials | Self::Models)
    }

    pub fn containing(id: &ItemId) -> Self {
        match id {
            ItemId::Bounds | ItemId::Step | ItemId::Floor | ItemId::MaterialLimit | ItemId::SlopeLimit => {
                Self::Header
            }
            ItemId::Material(_) => Self::Materials,
            ItemId::Model(_) => Self::Models,
            ItemId::Shape(_) => Self::Lava,
            ItemId::Spawn(_) => Self::Spawns,
            ItemId::Spline(_) => Self::Splines,
            ItemId::Look => Self::Look,
            ItemId::Rules => Self::Rules,
            ItemId::Daylight | ItemId::Bookmark(_) => Self::Environment,
            ItemId::Budgets => Self::Budgets,
        }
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

    /// Requires the parts needed to render lava: the shapes, and the look if there are any shapes.
    pub fn require_visible_lava(&self) -> Result<()> {
        self.require(if self.lava.iter().len() > 0 {
            &[MapPart::Lava, MapPart::Look]
        } else {
            &[MapPart::Lava]
        })
    }

    /// Copies one part from `other`, but not its conflicts or its record of damaged files.
    pub fn copy_part(&mut self, part: MapPart, other: &Self) {
        match part {
            MapPart::Header => self.header = other.header,
            MapPart::Materials => self.materials = other.materials.clone(),
            MapPart::Models => self.models = other.models.clone(),
            MapPart::Lava => self.lava = other.lava.clone(),
            MapPart::Spawns => self.spawns = other.spawns.clone(),
            MapPart::Look => self.look = other.look.clone(),
            MapPart::Splines => self.splines = other.splines.clone(),
            MapPart::Rules => self.rules = other.rules.clone(),
            MapPart::Environment => self.environment = other.environment.clone(),
            MapPart::Budgets => self.budgets = other.budgets,
        }
    }

    pub fn differs_in(&self, part: MapPart, other: &Self) -> bool {
        let mut changed = self.clone();
        changed.copy_part(part, other);
        changed != *self
    }
}
