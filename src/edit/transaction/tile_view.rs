//! Tiles that are derived from others when they are asked for.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use crate::error::Result;
use crate::store::locked;
use crate::world::{Tile, TileCoord, TileSource};

const MAX_CACHED_TILES: usize = 40;

pub(in crate::edit) struct TileView {
    derive: Box<dyn Fn(TileCoord) -> Result<Arc<Tile>> + Send + Sync>,
    cache: Mutex<BTreeMap<TileCoord, Arc<Tile>>>,
}

impl TileView {
    pub fn new(derive: impl Fn(TileCoord) -> Result<Arc<Tile>> + Send + Sync + 'static) -> Self {
        Self { derive: Box::new(derive), cache: Mutex::default() }
    }
}

impl TileSource for TileView {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>> {
        if let Some(tile) = locked(&self.cache).get(&coord) {
            return Ok(tile.clone());
        }
        let tile = (self.derive)(coord)?;
        let mut cache = locked(&self.cache);
        if cache.len() >= MAX_CACHED_TILES {
            cache.clear();
        }
        cache.insert(coord, tile.clone());
        Ok(tile)
    }
}
