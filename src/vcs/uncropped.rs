//! Recovering a tile as it was before a crop. A merge keeps only the work that conflicts with the crop, and applies the
//! rest of the crop like any other change, so the rest of the tile has to come from version control.

use crate::error::Result;
use crate::store::{TileCache, TileFileKind, decode_props, decode_tile};
use crate::world::{CropMark, Grid, PlacedProp, Tile, TileCoord, TileProps};

/// A tile's terrain and props before a crop. Each is empty outside a working copy, or if its file was not cropped.
#[derive(Default)]
pub(crate) struct UncroppedTile {
    pub land: Option<Tile>,
    /// The props that the crop removed.
    pub props: Vec<PlacedProp>,
}

impl UncroppedTile {
    /// Recovers one of the merged `tiles`, for a map that grows from the `old` grid to the `new`.
    pub fn from_history(coord: TileCoord, [old, new]: [Grid; 2], tiles: &TileCache) -> Result<Self> {
        let Some(system) = tiles.root().and_then(|root| super::detect_vcs(&root).ok()) else {
            return Ok(Self::default());
        };
        let merged = tiles.load_uncached(coord)?;
        let wanted = new.samples().intersection(coord.samples(new.step));
        let is_uncropped = |mark: Option<CropMark>| {
            mark.zip(wanted)
                .is_none_or(|(mark, wanted)| mark.kept_samples(new.step).intersection(wanted) == Some(wanted))
        };
        let land = |bytes: &[u8]| {
            if bytes.is_empty() { Ok(Tile::blank(new.step).as_ref().clone()) } else { decode_tile(bytes) }
        };
        let props = |bytes: &[u8]| {
            if bytes.is_empty() {
                Ok(TileProps::clone(TileProps::empty()))
            } else {
                decode_props(bytes, coord)
            }
        };
        let mut found = Self::default();
        if !is_uncropped(merged.cropped) {
            let is_wanted = |bytes: &[u8]| land(bytes).is_ok_and(|tile| is_uncropped(tile.cropped));
            let bytes = system.nearest_version(&TileFileKind::Land.name(coord), &is_wanted)?;
            found.land = Some(land(&bytes)?);
        }
        let merged_props = merged.props.clone()?;
        if !is_uncropped(merged_props.cropped) {
            let is_wanted = |bytes: &[u8]| props(bytes).is_ok_and(|props| is_uncropped(props.cropped));
            let bytes = system.nearest_version(&TileFileKind::Props.name(coord), &is_wanted)?;
            let is_cropped = |prop: &&PlacedProp| {
                !old.contains(prop.at) && new.contains(prop.at) && !merged_props.removed.contains(&prop.id)
            };
            found.props = Vec::from_iter(props(&bytes)?.all().filter(is_cropped).cloned());
        }
        Ok(found)
    }
}
