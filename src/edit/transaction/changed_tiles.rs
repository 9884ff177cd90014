//! The tiles that an edit has changed so far. Those that do not fit in memory are spilled to disk.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use crate::error::Result;
use crate::store::{SpillFile, TileCache, TileHandle, locked};
use crate::world::{SampleStep, Tile, TileCoord};

/// Enough for the active region and the ring of tiles around it.
const READ_CACHE_TILES: usize = 40;

/// The number of tiles that fit in about 32 MB.
pub(super) fn max_tiles_in_memory(step: SampleStep) -> usize {
    (32 << 20) / (8 * step.tile_side().pow(2))
}

/// A tile read back from disk, keyed by its handle's serial number.
type CachedSpilledTile = (u64, Arc<Tile>);

#[derive(Clone)]
pub(crate) struct ChangedTiles {
    pub tiles: BTreeMap<TileCoord, TileHandle>,
    spill: Arc<SpillFile>,
    step: SampleStep,
    /// The spilled tiles that were read most recently. Clones share the cache.
    read_cache: Arc<Mutex<VecDeque<CachedSpilledTile>>>,
}

impl ChangedTiles {
    pub(crate) fn new(base: &TileCache) -> Self {
        Self { tiles: BTreeMap::new(), spill: base.new_spill(), step: base.step, read_cache: Arc::default() }
    }

    /// Returns a changed tile if it is in memory. Never waits for the disk.
    pub fn peek(&self, coord: TileCoord) -> Option<Arc<Tile>> {
        let handle = self.tiles.get(&coord)?;
        if let Some(tile) = handle.in_memory() {
            return Some(tile.clone());
        }
        locked(&self.read_cache).iter().find(|entry| entry.0 == handle.serial).map(|entry| entry.1.clone())
    }

    /// Returns a changed tile, reading it from disk if need be, or `None` if the tile is unchanged.
    pub fn get(&self, coord: TileCoord) -> Option<Result<Arc<Tile>>> {
        let handle = self.tiles.get(&coord)?;
        let add_to_cache = |tile: &Arc<Tile>| {
            let mut cache = locked(&self.read_cache);
            cache.retain(|entry| entry.0 != handle.serial);
            cache.push_front((handle.serial, tile.clone()));
            cache.truncate(READ_CACHE_TILES);
        };
        Some(self.peek(coord).map_or_else(|| handle.load().inspect(add_to_cache), Ok))
    }

    pub(crate) fn insert(&mut self, coord: TileCoord, tile: TileHandle) -> Result<()> {
        self.spill_if_full()?;
        self.tiles.insert(coord, tile);
        Ok(())
    }

    pub(crate) fn tile_mut(
        &mut self,
        coord: TileCoord,
        unchanged: impl FnOnce() -> Result<Arc<Tile>>,
    ) -> Result<&mut Tile> {
        if self.tiles.get(&coord).is_none_or(|handle| handle.in_memory().is_none()) {
            self.insert(coord, self.get(coord).unwrap_or_else(unchanged)?.into())?;
        }
        self.tiles.get_mut(&coord).expect("it has just been put there").make_mut()
    }

    /// When memory is full, spills the half of the tiles that were changed longest ago.
    fn spill_if_full(&mut self) -> Result<()> {
        let mut resident =
            Vec::from_iter(self.tiles.iter_mut().filter(|(_, handle)| handle.in_memory().is_some()));
        if resident.len() < max_tiles_in_memory(self.step) {
            return Ok(());
        }
        resident.sort_by_key(|(_, handle)| handle.serial);
        resident.truncate(resident.len() / 2);
        resident.into_par_iter().try_for_each(|(&coord, handle)| handle.spill(coord, &self.spill))
    }
}
