//! An edit in progress: the tiles that it has changed, laid over a map that it has not touched yet.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use super::change::Change;
use crate::error::Result;
use crate::store::{Document, TileCache};
use crate::world::{Contents, Ground, HeightPatch, PatchCoord, SplatPatch, Tile, TileCoord, Tiles};

/// Dropping it is the rollback.
pub(crate) struct Transaction {
    pub contents: Contents,
    base: Arc<TileCache>,
    changed: BTreeMap<TileCoord, Arc<Tile>>,
}

impl Transaction {
    pub fn begin(document: &Document) -> Self {
        Self { contents: document.contents.clone(), base: document.tiles.clone(), changed: BTreeMap::new() }
    }

    /// The ground as it was when the edit began.
    pub(super) fn before(&self) -> Ground<'_> {
        Ground { grid: self.contents.grid(), tiles: &*self.base }
    }

    /// The tiles to draw in place of the map's own.
    pub fn preview(&self) -> &BTreeMap<TileCoord, Arc<Tile>> {
        &self.changed
    }

    pub(super) fn set_heights(&mut self, patch: PatchCoord, heights: HeightPatch) -> Result<()> {
        self.tile_mut(patch.tile())?.heights[patch.index_in_tile()] = heights;
        Ok(())
    }

    pub(super) fn set_splat(&mut self, patch: PatchCoord, splat: Arc<SplatPatch>) -> Result<()> {
        self.tile_mut(patch.tile())?.splats[patch.index_in_tile()] = splat;
        Ok(())
    }

    fn tile_mut(&mut self, coord: TileCoord) -> Result<&mut Tile> {
        Ok(Arc::make_mut(match self.changed.entry(coord) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(self.base.tile(coord)?),
        }))
    }

    /// Changes the map, and returns what would undo that; nothing if the map is as it was.
    pub fn commit(self, document: &mut Document) -> Result<Option<Change>> {
        let mut change = Change::between(document, self.contents, self.changed)?;
        if change.is_empty() {
            return Ok(None);
        }
        change.swap(document)?;
        Ok(Some(change))
    }
}
