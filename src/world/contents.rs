//! Everything in a map but its tiles.

use std::sync::Arc;

use super::{Grid, LAYERS_PER_SAMPLE, Materials, Outlook, Rules, Splines};
use crate::lava::{Look, Shapes, Spawns};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Header {
    pub grid: Grid,
    /// How many materials one patch may hold.
    pub material_limit: usize,
}

impl Header {
    pub fn new(grid: Grid) -> Self {
        Self { grid, material_limit: LAYERS_PER_SAMPLE }
    }
}

/// Cheap to clone: an edit copies only the part that it changes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Contents {
    pub header: Header,
    pub materials: Arc<Materials>,
    pub lava: Arc<Shapes>,
    pub spawns: Arc<Spawns>,
    pub look: Arc<Look>,
    pub splines: Arc<Splines>,
    pub rules: Arc<Rules>,
    pub outlook: Arc<Outlook>,
}

impl Contents {
    pub fn grid(&self) -> Grid {
        self.header.grid
    }
}
