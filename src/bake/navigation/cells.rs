//! The coordinates of navigation cells.

use glam::{DVec2, IVec2};

use crate::nav::{CELL_METRES, CELLS};
use crate::world::{SampleRect, TileCoord};

pub(super) fn cells_of(tile: TileCoord) -> SampleRect {
    let min = IVec2::new(tile.x, tile.y) * CELLS;
    SampleRect { min, max: min + CELLS - 1 }
}

pub(super) fn centre_of(cell: IVec2) -> DVec2 {
    (cell.as_dvec2() + 0.5) * CELL_METRES
}
