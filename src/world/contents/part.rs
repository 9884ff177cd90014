//! The parts of a map's contents. Each has a RON file, and one that is damaged stops only what needs it.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::world::{Contents, ItemId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Header,
    Materials,
    Models,
    Lava,
    Spawns,
    Look,
    Splines,
    Rules,
    Outlook,
    Budgets,
}

/// A file that could not be read. The contents hold what was salvaged from it, and a save leaves it as it is.
#[derive(Clone, Debug)]
pub(crate) struct Damage {
    pub cause: Error,
    pub bytes: Arc<[u8]>,
}

/// The cause names a path, which differs between copies of one map.
impl PartialEq for Damage {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Part {
    /// The header comes first: it says which others there must be.
    pub const ALL: [Self; 10] = {
        use Part::*;
        [Header, Materials, Models, Lava, Spawns, Look, Splines, Rules, Outlook, Budgets]
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::Header => "map.ron",
            Self::Materials => "materials.ron",
            Self::Models => "models.ron",
            Self::Lava => "lava.ron",
            Self::Spawns => "spawns.ron",
            Self::Look => "look.ron",
            Self::Splines => "splines.ron",
            Self::Rules => "rules.ron",
            Self::Outlook => "outlook.ron",
            Self::Budgets => "budgets.ron",
        }
    }

    /// Whether tiles cannot be understood without it.
    pub fn is_essential(self) -> bool {
        matches!(self, Self::Header | Self::Materials | Self::Models)
    }

    pub fn holding(id: &ItemId) -> Self {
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
            ItemId::Daylight | ItemId::Bookmark(_) => Self::Outlook,
            ItemId::Budgets => Self::Budgets,
        }
    }
}

impl Contents {
    /// Fails with the cause if one of these parts is damaged.
    pub fn require(&self, parts: &[Part]) -> Result<()> {
        match parts.iter().find_map(|part| self.damaged.get(part)) {
            Some(damage) => Err(damage.cause.clone()),
            None => Ok(()),
        }
    }

    /// For what draws lava: the shapes, and their look if there are any.
    pub fn require_visible_lava(&self) -> Result<()> {
        self.require(if self.lava.iter().len() > 0 { &[Part::Lava, Part::Look] } else { &[Part::Lava] })
    }

    /// Takes one part of `other`, without its conflicts or its damage.
    pub fn copy_part(&mut self, part: Part, other: &Self) {
        match part {
            Part::Header => self.header = other.header,
            Part::Materials => self.materials = other.materials.clone(),
            Part::Models => self.models = other.models.clone(),
            Part::Lava => self.lava = other.lava.clone(),
            Part::Spawns => self.spawns = other.spawns.clone(),
            Part::Look => self.look = other.look.clone(),
            Part::Splines => self.splines = other.splines.clone(),
            Part::Rules => self.rules = other.rules.clone(),
            Part::Outlook => self.outlook = other.outlook.clone(),
            Part::Budgets => self.budgets = other.budgets,
        }
    }

    pub fn differs_in(&self, part: Part, other: &Self) -> bool {
        let mut changed = self.clone();
        changed.copy_part(part, other);
        changed != *self
    }
}
