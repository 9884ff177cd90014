//! Everything in a map but its tiles.

pub(super) mod auto_paint_rules;
pub(super) mod budgets;
pub(super) mod environment;
pub(super) mod item;
pub(super) mod part;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{
    Budgets, Grid, LAYERS_PER_SAMPLE, MAX_HEIGHT, MAX_PATCH_MATERIALS, Materials, Models, Outlook, Rival,
    Rules, Splines,
};
use super::{Damage, Floor, Part};
use crate::error::{Result, within};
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

    pub fn check(&self) -> Result<()> {
        within("material_limit", self.material_limit, LAYERS_PER_SAMPLE..=MAX_PATCH_MATERIALS)?;
        within("slope_limit", self.slope_limit, Self::SLOPE_LIMIT)?;
        within("floor", self.grid.floor.height(), Floor::under(-MAX_HEIGHT).height()..=MAX_HEIGHT)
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
    pub budgets: Budgets,
    /// The other side's version of each item that a merge could not settle.
    pub rivals: Arc<Vec<Rival>>,
    pub damaged: Arc<BTreeMap<Part, Damage>>,
}

impl Contents {
    pub fn new(grid: Grid, materials: Materials, look: Look) -> Self {
        Self {
            header: Header::new(grid),
            materials: Arc::new(materials),
            look: Arc::new(look),
            models: Arc::default(),
            lava: Arc::default(),
            spawns: Arc::default(),
            splines: Arc::default(),
            rules: Arc::default(),
            outlook: Arc::default(),
            budgets: Budgets::default(),
            rivals: Arc::default(),
            damaged: Arc::default(),
        }
    }

    pub fn grid(&self) -> Grid {
        self.header.grid
    }
}
