//! The last step of a long edit that reads each tile, so that the edit can free data it no longer needs.

use std::collections::HashMap;

use crate::lava::Area;
use crate::world::TileCoord;

pub(crate) struct TileLastUse(HashMap<TileCoord, usize>);

fn tiles(area: Area) -> impl Iterator<Item = TileCoord> {
    TileCoord::containing(area.min).range_to(TileCoord::containing(area.max))
}

impl TileLastUse {
    /// Takes the area that each step reads, in step order.
    pub fn from_steps(steps: impl Iterator<Item = (usize, Area)>) -> Self {
        Self(steps.flat_map(|(step, area)| tiles(area).map(move |tile| (tile, step))).collect())
    }

    /// Whether `step` or a later one may read any part of `area`.
    pub fn is_needed_from(&self, area: Area, step: usize) -> bool {
        tiles(area).any(|tile| self.0.get(&tile).is_some_and(|&last| last >= step))
    }
}
