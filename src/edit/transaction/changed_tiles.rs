//! The tiles that an edit has changed so far. Those that do not fit in memory are parked.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use crate::error::Result;
use crate::store::{SpillFile, TileCache, TileHandle, locked};
use crate::world::{SampleStep, Tile, TileCoord, TileSource};

/// Enough for the window and the ring round it.
const READ_CACHE_TILES: usize = 40;

/// As many tiles as take about 32 MB.
pub(super) fn max_tiles_in_memory(step: SampleStep) -> usize {
    (32 << 20) / (8 * step.tile_side().pow(2))
}

/// With its serial.
type CachedSpilledTile = (u64, Arc<Tile>);

#[derive(Clone)]
pub(crate) struct ChangedTiles {
    pub tiles: BTreeMap<TileCoord, TileHandle>,
    spill: Arc<SpillFile>,
    step: SampleStep,
    /// The parked ones that were read last. Clones share them.
    read_cache: Arc<Mutex<VecDeque<CachedSpilledTile>>>,
}

impl ChangedTiles {
    pub(crate) fn new(base: &TileCache) -> Self {
        Self { tiles: BTreeMap::new(), spill: base.new_spill(), step: base.step, read_cache: Arc::default() }
    }

    /// It never waits for the disk.
    pub fn peek(&self, coord: TileCoord) -> Option<Arc<Tile>> {
        let held = self.tiles.get(&coord)?;
        let fetched = || {
            locked(&self.read_cache).iter().find(|found| found.0 == held.serial).map(|found| found.1.clone())
        };
        held.in_memory().cloned().or_else(fetched)
    }

    /// None for a tile that is not changed.
    pub fn get(&self, coord: TileCoord) -> Option<Result<Arc<Tile>>> {
        let held = self.tiles.get(&coord)?;
        let keep = |tile: &Arc<Tile>| {
            let mut fetched = locked(&self.read_cache);
            fetched.retain(|found| found.0 != held.serial);
            fetched.push_front((held.serial, tile.clone()));
            fetched.truncate(READ_CACHE_TILES);
        };
        Some(self.peek(coord).map_or_else(|| held.load().inspect(keep), Ok))
    }

    pub(crate) fn insert(&mut self, coord: TileCoord, tile: TileHandle) -> Result<()> {
        self.spill_if_full().map(|()| drop(self.tiles.insert(coord, tile)))
    }

    pub(crate) fn tile_mut(&mut self, coord: TileCoord, base: &TileCache) -> Result<&mut Tile> {
        if self.tiles.get(&coord).is_none_or(|held| held.in_memory().is_none()) {
            self.insert(coord, self.get(coord).unwrap_or_else(|| base.tile(coord))?.into())?;
        }
        self.tiles.get_mut(&coord).expect("it has just been put there").make_mut()
    }

    /// When memory is full, parks the half that was changed longest ago.
    fn spill_if_full(&mut self) -> Result<()> {
        let mut held = Vec::from_iter(self.tiles.iter_mut().filter(|(_, held)| held.in_memory().is_some()));
        if held.len() < max_tiles_in_memory(self.step) {
            return Ok(());
        }
        held.sort_by_key(|(_, held)| held.serial);
        held.truncate(held.len() / 2);
        held.into_par_iter().try_for_each(|(&coord, held)| held.spill(coord, &self.spill))
    }
}
