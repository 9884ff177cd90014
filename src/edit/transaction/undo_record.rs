//! The patches that one edit touched. Doing and undoing are the same swap.

use std::mem;
use std::sync::Arc;

use rayon::prelude::*;

use super::changed_tiles::{Changed, tiles_in_memory};
use crate::error::Result;
use crate::store::{Document, Held, Reloaded, Spill, merge};
use crate::world::{Contents, Sheet, Tile, TileCoord, Touched, Trace};

pub(crate) struct Change {
    contents: Option<Contents>,
    tiles: Vec<TileChange>,
}

struct TileChange {
    coord: TileCoord,
    touched: Touched,
    /// Blank but for the touched patches.
    held: Held,
}

/// A large change parks each tile as it goes, on all threads. A small one is not worth waking them for.
fn for_tiles<T: Send, R: Send>(
    tiles: Vec<T>,
    document: &Document,
    work: impl Fn(T, &dyn Fn(TileCoord, Tile) -> Result<Held>) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    if tiles.len() <= tiles_in_memory(document.tiles.step) {
        return tiles.into_iter().map(|tile| work(tile, &|_, tile| Ok(Arc::new(tile).into()))).collect();
    }
    let spill = document.tiles.new_spill();
    let park = |coord, tile| {
        let mut held = Held::from(Arc::new(tile));
        held.park(coord, &spill).map(|()| held)
    };
    tiles.into_par_iter().map(|tile| work(tile, &park)).collect()
}

impl TileChange {
    fn bytes_in_memory(&self) -> usize {
        let (Some(tile), touched) = (self.held.in_memory(), &self.touched) else { return 0 };
        let of_sheet = |sheet: Sheet| {
            let (surface, index) = (tile.sheet(sheet), sheet as usize);
            let heights = touched.heights[index].indices().map(|i| size_of_val(&*surface.heights[i]));
            heights.chain(touched.splats[index].indices().map(|i| surface.splats[i].bytes())).sum()
        };
        // A trace has heights and two splats where its spline passes, and shares the blank patches elsewhere.
        let of_trace = |trace: &Arc<Trace>| {
            let own = trace.change.heights.iter().filter(|heights| Arc::strong_count(heights) == 1);
            own.map(|heights| 2 * size_of_val(&**heights)).sum::<usize>()
        };
        let holes = touched.holes.indices().map(|i| tile.holes[i].len());
        let props = tile.props.iter().map(|props| props.own_bytes());
        let sides =
            tile.disputes.iter().flat_map(|dispute| &dispute.sides).map(|side| side.bytes(side.step()));
        let parts =
            Sheet::BOTH.into_iter().map(of_sheet).chain(holes).chain(tile.traces.values().map(of_trace));
        parts.chain(props).chain(sides).sum()
    }
}

impl Change {
    /// Gives the map these contents and tiles, and returns what would take them back; nothing if it had them.
    /// Without `keeps_undo`, that only says that something changed.
    pub(crate) fn make(
        document: &mut Document,
        contents: Contents,
        changed: Changed,
        keeps_undo: bool,
    ) -> Result<Option<Self>> {
        let (blank, tiles) = (Tile::blank(document.tiles.step), Vec::from_iter(changed.tiles));
        let made = for_tiles(tiles, document, |(coord, mut new), hold| {
            let current = document.tiles.glance(coord)?;
            let touched = Touched::between(&current, &*new.fetch()?);
            if touched.is_nothing() {
                return Ok(None);
            }
            if new.in_memory().is_some() {
                touched.share_the_rest(new.make_mut()?, &current);
            }
            let held =
                if keeps_undo { hold(coord, touched.parts_of(&current))? } else { blank.clone().into() };
            Ok(Some((TileChange { coord, touched, held }, (coord, new))))
        })?;
        let (tiles, new): (Vec<_>, _) = made.into_iter().flatten().unzip();
        let mut change = Self { contents: (contents != document.contents).then_some(contents), tiles };
        change.put(new, document)?;
        Ok((change.contents.is_some() || !change.tiles.is_empty()).then_some(change))
    }

    fn put(&mut self, tiles: Vec<(TileCoord, Held)>, document: &mut Document) -> Result<()> {
        document.tiles.replace(tiles)?;
        if let Some(contents) = &mut self.contents {
            mem::swap(contents, &mut document.contents);
        }
        Ok(())
    }

    pub(super) fn swap(&mut self, document: &mut Document) -> Result<()> {
        // Everything that can fail comes before anything changes.
        let swapped = for_tiles(
            self.tiles.iter().collect(),
            document,
            |&TileChange { coord, ref touched, ref held }, hold| {
                let [mut held, mut current] =
                    [held.fetch()?, document.tiles.glance(coord)?].map(Arc::unwrap_or_clone);
                touched.swap(&mut held, &mut current);
                Ok((hold(coord, held)?, (coord, hold(coord, current)?)))
            },
        )?;
        let (held, new): (Vec<_>, _) = swapped.into_iter().unzip();
        self.put(new, document)?;
        self.tiles.iter_mut().zip(held).for_each(|(change, held)| change.held = held);
        Ok(())
    }

    /// Makes a swap keep what a reload has brought. Returns false if it cannot, because the two overlap.
    pub(super) fn rebase(&mut self, reloaded: &Reloaded, now: &Contents) -> bool {
        let overlaps = |change: &TileChange| {
            reloaded.tiles.get(&change.coord).is_some_and(|theirs| theirs.overlaps(&change.touched))
        };
        !self.tiles.iter().any(overlaps)
            && self.contents.as_mut().is_none_or(|own| {
                let before = mem::replace(own, merge::contents([&reloaded.before, own, now]));
                own.rivals.iter().all(|rival| before.rivals.contains(rival) || now.rivals.contains(rival))
            })
    }

    pub fn bytes_in_memory(&self) -> usize {
        self.tiles.iter().map(TileChange::bytes_in_memory).sum()
    }

    pub(super) fn park(&mut self, spill: &Arc<Spill>) -> Result<()> {
        self.tiles.iter_mut().try_for_each(|change| change.held.park(change.coord, spill))
    }
}
