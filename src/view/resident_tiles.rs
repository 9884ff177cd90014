//! The tiles that one frame may use. Asking for them never loads anything.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::ActiveRegion;
use crate::edit::ChangedTiles;
use crate::error::{Error, Result};
use crate::store::TileCache;
use crate::world::{Grid, Ground, MapFloor, PlacedProp, Tile, TileCoord, TileSource};

#[derive(Clone)]
pub(crate) struct ResidentTiles {
    pub grid: Grid,
    pub region: ActiveRegion,
    tiles: BTreeMap<TileCoord, Result<Arc<Tile>>>,
}

impl ResidentTiles {
    pub fn empty(grid: Grid, region: ActiveRegion) -> Self {
        Self { grid, region, tiles: BTreeMap::new() }
    }

    /// Waits for every tile, and fails if one is damaged.
    pub fn load(ground: Ground, region: ActiveRegion) -> Result<Self> {
        let tiles =
            region.tiles_with_border(ground.grid).map(|coord| Ok((coord, Ok(ground.tiles.tile(coord)?))));
        Ok(Self { grid: ground.grid, region, tiles: tiles.collect::<Result<_>>()? })
    }

    /// Call this when the map has grown or shrunk.
    pub fn set_grid(&mut self, grid: Grid) {
        self.grid = grid;
        self.region = ActiveRegion::around(self.region.centre(), grid);
    }

    pub fn is_fully_loaded(&self) -> bool {
        self.region.tiles_with_border(self.grid).all(|coord| self.tiles.contains_key(&coord))
    }

    /// Takes the tiles that the cache has in memory. Returns the missing ones, nearest first.
    pub fn refresh(&mut self, region: ActiveRegion, cache: &TileCache) -> Vec<TileCoord> {
        let mut before = std::mem::take(&mut self.tiles);
        let mut missing = Vec::new();
        for coord in region.tiles_with_border(self.grid) {
            // A large edit can evict a tile from the cache. Keep drawing the old one until it is back.
            let tile = cache.peek(coord).or_else(|| {
                missing.push(coord);
                before.remove(&coord)
            });
            if let Some(tile) = tile {
                self.tiles.insert(coord, tile);
            }
        }
        self.region = region;
        missing.sort_by_key(|coord| coord.centre().distance(region.centre()) as u32);
        missing
    }

    /// A copy in which an unfinished edit's tiles replace the map's, where they are in memory.
    pub fn with_preview(&self, preview: &ChangedTiles) -> Self {
        let shown = |(coord, tile): (&TileCoord, &Result<Arc<Tile>>)| {
            (*coord, preview.peek(*coord).map_or_else(|| tile.clone(), Ok))
        };
        Self { tiles: self.tiles.iter().map(shown).collect(), ..*self }
    }

    pub fn tiles(&self) -> impl Iterator<Item = (TileCoord, &Arc<Tile>)> {
        self.tiles.iter().filter_map(|(coord, tile)| Some((*coord, tile.as_ref().ok()?)))
    }

    pub fn ground(&self) -> Ground<'_> {
        Ground::new(self.grid, self)
    }

    /// Returns false if no resident tile can have a visible underside.
    pub fn has_underside(&self) -> bool {
        let blank = &Tile::blank(self.grid.step).underside.heights[0];
        let mut patches = self.tiles.values().flatten().flat_map(|tile| &tile.underside.heights);
        self.grid.floor == MapFloor::Sky || patches.any(|patch| !Arc::ptr_eq(patch, blank))
    }

    /// A damaged tile reads as blank, so that the terrain around it can be drawn.
    pub fn get(&self, coord: TileCoord) -> Option<&Arc<Tile>> {
        self.tiles.get(&coord).map(|tile| tile.as_ref().unwrap_or(Tile::blank(self.grid.step)))
    }

    pub fn tile_error(&self, coord: TileCoord) -> Option<&Error> {
        self.tiles.get(&coord)?.as_ref().err()
    }

    pub fn tile_errors(&self) -> impl Iterator<Item = &Error> {
        self.tiles.values().filter_map(|tile| tile.as_ref().err())
    }

    pub fn props(&self) -> impl Iterator<Item = &PlacedProp> {
        self.tiles.values().flatten().flat_map(|tile| &tile.props).flat_map(|props| props.iter())
    }

    /// The errors of tiles whose props cannot be read.
    pub fn prop_errors(&self) -> impl Iterator<Item = &Error> {
        self.tiles.values().flatten().filter_map(|tile| tile.props.as_ref().err())
    }

    /// Whether both hold the same tiles, compared by `Arc` identity.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let addresses = |resident: &Self| -> Vec<_> {
            resident.tiles.iter().map(|(coord, tile)| (*coord, tile.as_ref().ok().map(Arc::as_ptr))).collect()
        };
        (self.grid, self.region) == (other.grid, other.region) && addresses(self) == addresses(other)
    }
}

impl TileSource for ResidentTiles {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>> {
        self.get(coord).cloned().ok_or_else(|| Error::new("the tile is not loaded yet"))
    }
}
