//! A map's header: its grid and its limits.

use std::ops::RangeInclusive;

use glam::IVec2;

use crate::error::{Result, within};
use crate::world::{
    Grid, Item, ItemId, MATERIALS_PER_SAMPLE, MAX_HEIGHT, MAX_PATCH_MATERIALS, MapFloor, Part, TileCoord,
};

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
    pub const DEFAULT_SLOPE_LIMIT: f32 = 45.0;

    pub fn new(grid: Grid) -> Self {
        Self { grid, material_limit: MATERIALS_PER_SAMPLE, slope_limit: Self::DEFAULT_SLOPE_LIMIT }
    }

    pub fn check(&self) -> Result<()> {
        within("material_limit", self.material_limit, MATERIALS_PER_SAMPLE..=MAX_PATCH_MATERIALS)?;
        within("slope_limit", self.slope_limit, Self::SLOPE_LIMIT)?;
        within("floor", self.grid.floor.height(), MapFloor::under(-MAX_HEIGHT).height()..=MAX_HEIGHT)
    }
}

impl Part for MapHeader {
    fn items(&self) -> Vec<Item> {
        let Self { grid, material_limit, slope_limit } = *self;
        let Grid { origin: _, size: _, step, floor } = grid;
        let [west, south, east, north] = grid.bounds();
        vec![
            Item::Bounds { west, south, east, north },
            Item::Step(step),
            Item::Floor(floor),
            Item::MaterialLimit(material_limit),
            Item::SlopeLimit(slope_limit),
        ]
    }

    fn set(&mut self, id: &ItemId, item: Option<Item>) -> Result<()> {
        match item {
            Some(Item::Bounds { west, south, east, north }) => {
                let size = IVec2::new(east, north).saturating_sub(IVec2::new(west, south));
                let resized = Grid::new(TileCoord::new(west, south), size, self.grid.step)?;
                self.grid = Grid { floor: self.grid.floor, ..resized };
            }
            Some(Item::Step(step)) => self.grid.step = step,
            Some(Item::Floor(floor)) => self.grid.floor = floor,
            Some(Item::MaterialLimit(limit)) => self.material_limit = limit,
            Some(Item::SlopeLimit(degrees)) => self.slope_limit = degrees,
            _ => return Err(id.cannot_be_removed()),
        }
        self.check()
    }
}
