//! Everything in a map but its tiles.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Grid, LAYERS_PER_SAMPLE, Materials, Models, Outlook, Rules, Splines};
use crate::lava::{Look, Shapes, Spawns};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Header {
    pub grid: Grid,
    /// How many materials one patch may hold.
    pub material_limit: usize,
    /// The steepest ground that a character can stand on, in degrees.
    pub slope_limit: f32,
}

impl Header {
    pub const SLOPE_LIMIT: RangeInclusive<f32> = 5.0..=85.0;

    pub fn usual_slope_limit() -> f32 {
        45.0
    }

    pub fn new(grid: Grid) -> Self {
        Self { grid, material_limit: LAYERS_PER_SAMPLE, slope_limit: Self::usual_slope_limit() }
    }
}

/// Cheap to clone: an edit copies only the part that it changes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Contents {
    pub header: Header,
    pub materials: Arc<Materials>,
    pub models: Arc<Models>,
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
