//! The patches that one edit touched. Doing and undoing are the same swap.

use std::mem;
use std::sync::Arc;

use rayon::prelude::*;

use super::changed_tiles::{ChangedTiles, max_tiles_in_memory};
use crate::error::Result;
use crate::store::{Document, ReloadReport, SpillFile, TileHandle, merge};
use crate::world::{Contents, Sheet, SplineDelta, Tile, TileCoord, TileDirtyMask};

pub(crate) struct UndoRecord {
    contents: Option<Contents>,
    tiles: Vec<TileUndoRecord>,
}

struct TileUndoRecord {
    coord: TileCoord,
    touched: TileDirtyMask,
    /// Blank but for the touched patches.
    handle: TileHandle,
}

/// A large change parks each tile as it goes, on all threads. A small one is not worth waking them for.
fn map_tiles_spilling<T: Send, R: Send>(
    tiles: Vec<T>,
    document: &Document,
    work: impl Fn(T, &dyn Fn(TileCoord, Tile) -> Result<TileHandle>) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    if tiles.len() <= max_tiles_in_memory(document.tiles.step) {
        return tiles.into_iter().map(|tile| work(tile, &|_, tile| Ok(Arc::new(tile).into()))).collect();
    }
    let spill = document.tiles.new_spill();
    let park = |coord, tile| {
        let mut held = TileHandle::from(Arc::new(tile));
        held.spill(coord, &spill).map(|()| held)
    };
    tiles.into_par_iter().map(|tile| work(tile, &park)).collect()
}

impl TileUndoRecord {
    fn bytes_in_memory(&self) -> usize {
        let (Some(tile), touched) = (self.handle.in_memory(), &self.touched) else { return 0 };
        let of_sheet = |sheet: Sheet| {
            let (surface, index) = (tile.sheet(sheet), sheet as usize);
            let heights = touched.heights[index].indices().map(|i| size_of_val(&*surface.heights[i]));
            heights.chain(touched.splats[index].indices().map(|i| surface.splats[i].bytes())).sum()
        };
        // A trace has heights and two splats where its spline passes, and shares the blank patches elsewhere.
        let of_trace = |trace: &Arc<SplineDelta>| {
            let own = trace.change.heights.iter().filter(|heights| Arc::strong_count(heights) == 1);
            own.map(|heights| 2 * size_of_val(&**heights)).sum::<usize>()
        };
        let holes = touched.holes.indices().map(|i| tile.holes[i].len());
        let props = tile.props.iter().map(|props| props.unshared_bytes());
        let sides =
            tile.conflicts.iter().flat_map(|dispute| &dispute.sides).map(|side| side.bytes(side.step()));
        let parts = Sheet::BOTH
            .into_iter()
            .map(of_sheet)
            .chain(holes)
            .chain(tile.spline_deltas.values().map(of_trace));
        parts.chain(props).chain(sides).sum()
    }
}

impl UndoRecord {
    /// Gives the map these contents and tiles, and returns what would take them back; nothing if it had them.
    /// Without `keeps_undo`, that only says that something changed.
    pub(crate) fn commit(
        document: &mut Document,
        contents: Contents,
        changed: ChangedTiles,
        keeps_undo: bool,
    ) -> Result<Option<Self>> {
        let (blank, tiles) = (Tile::blank(document.tiles.step), Vec::from_iter(changed.tiles));
        let made = map_tiles_spilling(tiles, document, |(coord, mut new), hold| {
            let current = document.tiles.load_uncached(coord)?;
            let touched = TileDirtyMask::between(&current, &*new.load()?);
            if touched.is_empty() {
                return Ok(None);
            }
            if new.in_memory().is_some() {
                touched.share_unchanged(new.make_mut()?, &current);
            }
            let held =
                if keeps_undo { hold(coord, touched.extract(&current))? } else { blank.clone().into() };
            Ok(Some((TileUndoRecord { coord, touched, handle: held }, (coord, new))))
        })?;
        let (tiles, new): (Vec<_>, _) = made.into_iter().flatten().unzip();
        let mut change = Self { contents: (contents != document.contents).then_some(contents), tiles };
        change.write_to_document(new, document)?;
        Ok((change.contents.is_some() || !change.tiles.is_empty()).then_some(change))
    }

    fn write_to_document(
        &mut self,
        tiles: Vec<(TileCoord, TileHandle)>,
        document: &mut Document,
    ) -> Result<()> {
        document.tiles.replace(tiles)?;
        if let Some(contents) = &mut self.contents {
            mem::swap(contents, &mut document.contents);
        }
        Ok(())
    }

    pub(super) fn swap(&mut self, document: &mut Document) -> Result<()> {
        // Everything that can fail comes before anything changes.
        let swapped = map_tiles_spilling(
            self.tiles.iter().collect(),
            document,
            |&TileUndoRecord { coord, ref touched, handle: ref held }, hold| {
                let [mut held, mut current] =
                    [held.load()?, document.tiles.load_uncached(coord)?].map(Arc::unwrap_or_clone);
                touched.swap(&mut held, &mut current);
                Ok((hold(coord, held)?, (coord, hold(coord, current)?)))
            },
        )?;
        let (held, new): (Vec<_>, _) = swapped.into_iter().unzip();
        self.write_to_document(new, document)?;
        self.tiles.iter_mut().zip(held).for_each(|(change, held)| change.handle = held);
        Ok(())
    }

    /// Makes a swap keep what a reload has brought. Returns false if it cannot, because the two overlap.
    pub(super) fn rebase(&mut self, reloaded: &ReloadReport, now: &Contents) -> bool {
        let overlaps = |change: &TileUndoRecord| {
            reloaded.tiles.get(&change.coord).is_some_and(|theirs| theirs.overlaps(&change.touched))
        };
        !self.tiles.iter().any(overlaps)
            && self.contents.as_mut().is_none_or(|own| {
                let before = mem::replace(own, merge::contents([&reloaded.before, own, now]));
                own.conflicts
                    .iter()
                    .all(|rival| before.conflicts.contains(rival) || now.conflicts.contains(rival))
            })
    }

    pub fn bytes_in_memory(&self) -> usize {
        self.tiles.iter().map(TileUndoRecord::bytes_in_memory).sum()
    }

    pub(super) fn spill_to_disk(&mut self, spill: &Arc<SpillFile>) -> Result<()> {
        self.tiles.iter_mut().try_for_each(|change| change.handle.spill(change.coord, spill))
    }
}
