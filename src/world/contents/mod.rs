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
    AutoPaintRules, Budgets, Environment, Grid, ItemConflict, MATERIALS_PER_SAMPLE, MAX_HEIGHT,
    MAX_PATCH_MATERIALS, Materials, Models, Splines,
};
use super::{DamagedFile, MapFloor, MapPart};
use crate::error::{Result, within};
use crate::lava::{LavaShapes, Look, Spawns};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MapHeader {
    pub grid: Grid,
    /// How many materials one patch may hold.
    pub material_limit: usize,
    /// The steepest ground that a character can stand on, in degrees.
    pub slope_limit: f32,
}

impl MapHeader {
    pub const SLOPE_LIMIT: RangeInclusive<f32> = 5.0..=85.0;

    pub fn default_slope_limit() -> f32 {
        45.0
    }

    pub fn new(grid: Grid) -> Self {
        Self { grid, material_limit: MATERIALS_PER_SAMPLE, slope_limit: Self::default_slope_limit() }
    }

    pub fn check(&self) -> Result<()> {
        within("material_limit", self.material_limit, MATERIALS_PER_SAMPLE..=MAX_PATCH_MATERIALS)?;
        within("slope_limit", self.slope_limit, Self::SLOPE_LIMIT)?;
        within("floor", self.grid.floor.height(), MapFloor::under(-MAX_HEIGHT).height()..=MAX_HEIGHT)
    }
}

/// Cheap to clone: an edit copies only the part that it changes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Contents {
    pub header: MapHeader,
    pub materials: Arc<Materials>,
    pub models: Arc<Models>,
    pub lava: Arc<LavaShapes>,
    pub spawns: Arc<Spawns>,
    pub look: Arc<Look>,
    pub splines: Arc<Splines>,
    pub rules: Arc<AutoPaintRules>,
    pub environment: Arc<Environment>,
    pub budgets: Budgets,
    /// The other side's version of each item with an unresolved merge conflict.
    pub conflicts: Arc<Vec<ItemConflict>>,
    pub damaged: Arc<BTreeMap<MapPart, DamagedFile>>,
}

impl Contents {
    pub fn new(grid: Grid, materials: Materials, look: Look) -> Self {
        Self {
            header: MapHeader::new(grid),
            materials: Arc::new(materials),
            look: Arc::new(look),
            models: Arc::default(),
            lava: Arc::default(),
            spawns: Arc::default(),
            splines: Arc::default(),
            rules: Arc::default(),
            environment: Arc::default(),
            budgets: Budgets::default(),
            conflicts: Arc::default(),
            damaged: Arc::default(),
        }
    }

    pub fn grid(&self) -> Grid {
        self.header.grid
    }
}
