//! Creating land where there is none, by pulling the ground and the underside apart.

use std::sync::Arc;

use crate::edit::Transaction;
use crate::error::Result;
use crate::math::interpolate::smoothstep;
use crate::world::{HeightPatch, MapFloor, PatchCoord, Sheet, Tile, round_height};

/// Beyond the land's edge, the ground lies many metres below the underside. A rise of this many metres closes that gap.
const CLOSING_RISE: f32 = 1.0;
/// New land is at least this thick, so that its edge lies between samples and not along them.
const MIN_THICKNESS: f32 = 0.25;

/// The offset to the underside that makes land of a column which is `thickness` thick, when a sheet moves outwards by
/// `rise`.
pub(crate) fn closing_offset(thickness: f32, rise: f32) -> f32 {
    if thickness > 0.0 || rise <= 0.0 {
        return 0.0;
    }
    let lip = (2.0 * rise).min(MIN_THICKNESS) * smoothstep(CLOSING_RISE, MIN_THICKNESS, rise);
    thickness * smoothstep(0.0, CLOSING_RISE, rise) + lip
}

/// Sets the heights of the transaction's sheet, and creates land where the sheet moves outwards and there was none.
pub(crate) fn set_heights_creating_land(
    patch: PatchCoord,
    heights: HeightPatch,
    transaction: &mut Transaction,
) -> Result<()> {
    let before = transaction.ground_before();
    let sheet = transaction.sheet;
    let tile = before.tiles.tile(patch.tile())?;
    let index = patch.index_in_tile();
    let floor = before.grid.floor;
    let (tops, offsets) = (&tile.ground.heights[index], &tile.underside.heights[index]);
    let is_untouched = Arc::ptr_eq(offsets, &Tile::blank(before.grid.step).underside.heights[0]);
    if (is_untouched && floor != MapFloor::Sky)
        || tops.iter().zip(&**offsets).all(|(&top, &offset)| floor.thickness(top, offset) > 0.0)
    {
        return transaction.set_heights(patch, heights);
    }
    let bottom = |((&top, &offset), &new): ((&f32, &f32), &f32)| {
        let old = floor.height() + offset;
        let (moved, rise) = if sheet == Sheet::Ground { (old, new - top) } else { (new, old - new) };
        round_height(moved + closing_offset(floor.thickness(top, offset), rise))
    };
    let bottoms = tops.iter().zip(&**offsets).zip(&*heights).map(bottom).collect();
    transaction.set_heights(patch, heights)?;
    transaction.sheet = Sheet::Underside;
    transaction.set_heights(patch, bottoms)?;
    transaction.sheet = sheet;
    Ok(())
}
