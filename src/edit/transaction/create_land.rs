//! Bringing land into being where there is none.

use std::sync::Arc;

use crate::edit::Transaction;
use crate::edit::brush::mask::smoothstep;
use crate::error::Result;
use crate::world::{HeightPatch, MapFloor, PatchCoord, Sheet, Tile, round_height};

/// Beside a rim the sheets have crossed, by many metres. A rise of this much has closed that gap.
const CLOSING_RISE: f32 = 1.0;
/// New land is at least this thick, so that its rim lies between samples and not along them.
const MIN_THICKNESS: f32 = 0.25;

/// Sets the transaction's sheet. Where that moves outwards and there was no land, it makes some.
pub(crate) fn set_heights_creating_land(
    patch: PatchCoord,
    heights: HeightPatch,
    transaction: &mut Transaction,
) -> Result<()> {
    let (before, sheet) = (transaction.ground_before(), transaction.sheet);
    let (tile, index, floor) = (before.tiles.tile(patch.tile())?, patch.index_in_tile(), before.grid.floor);
    let (tops, offsets) = (&tile.ground.heights[index], &tile.underside.heights[index]);
    let is_untouched = Arc::ptr_eq(offsets, &Tile::blank(before.grid.step).underside.heights[0]);
    if (is_untouched && floor != MapFloor::Sky)
        || tops.iter().zip(&**offsets).all(|(&top, &offset)| floor.thickness(top, offset) > 0.0)
    {
        return transaction.set_heights(patch, heights);
    }
    let bottom = |((&top, &offset), &new): ((&f32, &f32), &f32)| {
        let (old, thickness) = (floor.height() + offset, floor.thickness(top, offset));
        let (moved, rise) = if sheet == Sheet::Ground { (old, new - top) } else { (new, old - new) };
        if thickness > 0.0 || rise <= 0.0 {
            return moved;
        }
        let lip = (2.0 * rise).min(MIN_THICKNESS) * smoothstep(CLOSING_RISE, MIN_THICKNESS, rise);
        round_height(moved + thickness * smoothstep(0.0, CLOSING_RISE, rise) + lip)
    };
    let bottoms = tops.iter().zip(&**offsets).zip(&*heights).map(bottom).collect();
    transaction.set_heights(patch, heights)?;
    transaction.sheet = Sheet::Underside;
    transaction.set_heights(patch, bottoms).map(|()| transaction.sheet = sheet)
}
