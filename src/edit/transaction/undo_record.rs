//! The previous state of the patches that one edit touched. Undo and redo are the same swap.

use std::mem;
use std::sync::Arc;

use rayon::prelude::*;

use super::changed_tiles::{ChangedTiles, max_tiles_in_memory};
use crate::error::Result;
use crate::store::{Document, ReloadReport, SpillFile, TileHandle, merge};
use crate::world::{Channel, Contents, SplineDelta, Tile, TileCoord, TileDirtyMask};

pub(crate) struct UndoRecord {
    contents: Option<Contents>,
    tiles: Vec<TileUndoRecord>,
}

struct TileUndoRecord {
    coord: TileCoord,
    touched: TileDirtyMask,
    /// A tile that is blank except for the touched patches.
    handle: TileHandle,
}

/// Maps `work` over the tiles, giving it a function that wraps a tile in a handle. A large change runs in parallel and
/// spills each tile to disk as it goes. A small one is not worth waking the threads for.
fn map_tiles_spilling<T: Send, R: Send>(
    tiles: Vec<T>,
    document: &Document,
    work: impl Fn(T, &dyn Fn(TileCoord, Tile) -> Result<TileHandle>) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    if tiles.len() <= max_tiles_in_memory(document.tiles.step) {
        return tiles.into_iter().map(|tile| work(tile, &|_, tile| Ok(Arc::new(tile).into()))).collect();
    }
    let spill = document.tiles.new_spill();
    let spill_tile = |coord, tile| -> Result<TileHandle> {
        let mut handle = TileHandle::from(Arc::new(tile));
        handle.spill(coord, &spill)?;
        Ok(handle)
    };
    tiles.into_par_iter().map(|tile| work(tile, &spill_tile)).collect()
}

impl TileUndoRecord {
    fn bytes_in_memory(&self) -> usize {
        let (Some(tile), touched) = (self.handle.in_memory(), &self.touched) else { return 0 };
        let channel_bytes = |channel: Channel| {
            touched.patches(channel).indices().map(|patch| tile.channel(channel).bytes_in_memory(patch)).sum()
        };
        // A delta has heights and two splats where its spline passes, and shares the blank patches elsewhere.
        let delta_bytes = |delta: &Arc<SplineDelta>| {
            let recorded = delta.change.heights.iter().filter(|heights| Arc::strong_count(heights) == 1);
            recorded.map(|heights| 2 * size_of_val(&**heights)).sum::<usize>()
        };
        let props = tile.props.iter().map(|props| props.unshared_bytes());
        let sides =
            tile.conflicts.iter().flat_map(|conflict| &conflict.sides).map(|side| side.bytes(side.step()));
        let stack = tile.stack.iter().map(|stack| stack.unshared_bytes());
        let parts = Channel::all().map(channel_bytes).chain(tile.spline_deltas.values().map(delta_bytes));
        parts.chain(stack).chain(props).chain(sides).sum()
    }
}

impl UndoRecord {
    /// Writes these contents and tiles to the map and returns the record that undoes that, or `None` if nothing
    /// changed. Unless `keeps_undo` is set, the record holds no tile data and only signals a change.
    pub(crate) fn commit(
        document: &mut Document,
        contents: Contents,
        changed: ChangedTiles,
        keeps_undo: bool,
    ) -> Result<Option<Self>> {
        let blank = Tile::blank(document.tiles.step);
        let tiles = Vec::from_iter(changed.tiles);
        let committed = map_tiles_spilling(tiles, document, |(coord, mut new), to_handle| {
            let current = document.tiles.load_uncached(coord)?;
            let touched = TileDirtyMask::between(&current, &*new.load()?);
            if touched.is_empty() {
                return Ok(None);
            }
            if new.in_memory().is_some() {
                touched.share_unchanged(new.make_mut()?, &current);
            }
            let handle =
                if keeps_undo { to_handle(coord, touched.extract(&current))? } else { blank.clone().into() };
            Ok(Some((TileUndoRecord { coord, touched, handle }, (coord, new))))
        })?;
        let (tiles, new): (Vec<_>, _) = committed.into_iter().flatten().unzip();
        let mut record = Self { contents: (contents != document.contents).then_some(contents), tiles };
        record.write_to_document(new, document)?;
        Ok((record.contents.is_some() || !record.tiles.is_empty()).then_some(record))
    }

    fn write_to_document(
        &mut self,
        tiles: Vec<(TileCoord, TileHandle)>,
        document: &mut Document,
    ) -> Result<()> {
        document.tiles.replace_with(tiles, self.contents.as_ref())?;
        if let Some(contents) = &mut self.contents {
            mem::swap(contents, &mut document.contents);
            if contents.pours != document.contents.pours {
                contents.pours = Arc::new(contents.pours.compressed_unless_in(&document.contents.pours));
            }
        }
        Ok(())
    }

    pub fn swap(&mut self, document: &mut Document) -> Result<()> {
        // Everything that can fail comes before anything changes.
        let swapped = map_tiles_spilling(
            self.tiles.iter().collect(),
            document,
            |&TileUndoRecord { coord, ref touched, ref handle }, to_handle| {
                let [mut recorded, mut current] =
                    [handle.load()?, document.tiles.load_uncached(coord)?].map(Arc::unwrap_or_clone);
                touched.swap(&mut recorded, &mut current);
                Ok((to_handle(coord, recorded)?, (coord, to_handle(coord, current)?)))
            },
        )?;
        let (handles, new): (Vec<TileHandle>, _) = swapped.into_iter().unzip();
        self.write_to_document(new, document)?;
        for (record, handle) in self.tiles.iter_mut().zip(handles) {
            record.handle = handle;
        }
        Ok(())
    }

    /// Rebases the record so that a swap keeps a reload's changes. Returns false if the two overlap.
    pub fn rebase(&mut self, reloaded: &ReloadReport, now: &Contents) -> bool {
        let overlaps = |record: &TileUndoRecord| {
            reloaded.tiles.get(&record.coord).is_some_and(|theirs| theirs.overlaps(&record.touched))
        };
        !self.tiles.iter().any(overlaps)
            && self.contents.as_mut().is_none_or(|recorded| {
                let before = mem::replace(recorded, merge::contents([&reloaded.before, recorded, now]));
                recorded
                    .conflicts
                    .iter()
                    .all(|conflict| before.conflicts.contains(conflict) || now.conflicts.contains(conflict))
            })
    }

    pub fn bytes_in_memory(&self) -> usize {
        self.tiles.iter().map(TileUndoRecord::bytes_in_memory).sum()
    }

    pub fn spill_to_disk(&mut self, spill: &Arc<SpillFile>) -> Result<()> {
        self.tiles.iter_mut().try_for_each(|record| record.handle.spill(record.coord, spill))
    }
}
