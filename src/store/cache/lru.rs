//! The tiles in memory, with least-recently-used eviction under a byte budget.

use std::collections::HashMap;
use std::sync::Arc;

use crate::error::Result;
use crate::world::{Tile, TileCoord};

const BUDGET_BYTES: usize = 64 << 20;
/// This many tiles are kept whatever their size: the active region, the ring around it, and some to spare.
const MIN_TILES: usize = 48;
/// The minimum cost of an entry. It bounds the number of entries, which keeps the search for the oldest short.
const MIN_ENTRY_BYTES: usize = 64 << 10;

struct TileLruEntry {
    /// The tile, or the error from reading it.
    tile: Result<Arc<Tile>>,
    last_used: u64,
    bytes: usize,
}

#[derive(Default)]
pub(crate) struct TileLru {
    entries: HashMap<TileCoord, TileLruEntry>,
    clock: u64,
    bytes: usize,
    /// A fixed number of tiles to keep, in place of the byte budget.
    #[cfg(test)]
    pub capacity: Option<usize>,
}

impl TileLru {
    pub fn get(&mut self, coord: TileCoord) -> Option<Result<Arc<Tile>>> {
        let entry = self.entries.get_mut(&coord)?;
        self.clock += 1;
        entry.last_used = self.clock;
        Some(entry.tile.clone())
    }

    pub fn set(&mut self, coord: TileCoord, tile: Option<Result<Arc<Tile>>>, bytes: usize) {
        self.bytes -= self.entries.remove(&coord).map_or(0, |old| old.bytes);
        if let Some(tile) = tile {
            let bytes = bytes.max(MIN_ENTRY_BYTES);
            self.clock += 1;
            self.bytes += bytes;
            self.entries.insert(coord, TileLruEntry { tile, last_used: self.clock, bytes });
        }
    }

    pub fn coords(&self) -> Vec<TileCoord> {
        self.entries.keys().copied().collect()
    }

    pub fn remove_failed(&mut self) {
        self.bytes -= self
            .entries
            .extract_if(|_, entry| entry.tile.is_err())
            .map(|(_, entry)| entry.bytes)
            .sum::<usize>();
    }

    /// The least recently used tile, if the cache is over budget.
    pub fn eviction_candidate(&self) -> Option<TileCoord> {
        let is_full = self.bytes > BUDGET_BYTES && self.entries.len() > MIN_TILES;
        #[cfg(test)]
        let is_full = self.capacity.map_or(is_full, |capacity| self.entries.len() > capacity);
        if !is_full {
            return None;
        }
        self.entries.iter().min_by_key(|(_, entry)| entry.last_used).map(|(coord, _)| *coord)
    }
}
