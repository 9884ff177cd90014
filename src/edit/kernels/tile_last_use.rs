//! When long work comes to each tile for the last time, so that it can forget what it will not need again.

use std::collections::HashMap;

use crate::lava::Area;
use crate::world::TileCoord;

pub(crate) struct TileLastUse(HashMap<TileCoord, usize>);

fn tiles(area: Area) -> impl Iterator<Item = TileCoord> {
    TileCoord::containing(area.min).range_to(TileCoord::containing(area.max))
}

impl TileLastUse {
    /// From what each step looks at, in order.
    pub fn from_steps(steps: impl Iterator<Item = (usize, Area)>) -> Self {
        Self(steps.flat_map(|(step, area)| tiles(area).map(move |tile| (tile, step))).collect())
    }

    /// Whether this step or a later one may look at any of an area.
    pub fn is_needed_from(&self, area: Area, step: usize) -> bool {
        tiles(area).any(|tile| self.0.get(&tile).is_some_and(|&last| last >= step))
    }
}
