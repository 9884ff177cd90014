//! An edit in progress: the tiles that it has changed, laid over a map that it has not touched yet.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::FloatExt;
use rayon::prelude::*;

use super::Monitor;
use super::change::Change;
use crate::error::Result;
use crate::store::{Document, TileCache};
use crate::world::{
    Contents, Ground, HeightPatch, HolePatch, PatchCoord, Sheet, SplatPatch, Tile, TileCoord, Tiles,
    round_height,
};

/// Dropping it is the rollback.
pub(crate) struct Transaction {
    pub contents: Contents,
    pub monitor: Monitor,
    /// The one whose heights and paint are read and set.
    pub(super) sheet: Sheet,
    base: Arc<TileCache>,
    changed: BTreeMap<TileCoord, Arc<Tile>>,
}

impl Transaction {
    pub fn begin(document: &Document) -> Self {
        Self {
            contents: document.contents.clone(),
            monitor: Monitor::default(),
            sheet: Sheet::Ground,
            base: document.tiles.clone(),
            changed: BTreeMap::new(),
        }
    }

    /// The ground as it was when the edit began.
    pub(super) fn before(&self) -> Ground<'_> {
        Ground::new(self.contents.grid(), &*self.base).on(self.sheet)
    }

    /// The ground with the edit's work so far.
    pub(super) fn now(&self) -> Ground<'_> {
        Ground::new(self.contents.grid(), self).on(self.sheet)
    }

    /// The tiles to draw in place of the map's own.
    pub fn preview(&self) -> &BTreeMap<TileCoord, Arc<Tile>> {
        &self.changed
    }

    pub(super) fn set_heights(&mut self, patch: PatchCoord, heights: HeightPatch) -> Result<()> {
        let (sheet, floor) = (self.sheet, self.contents.grid().floor.height());
        self.tile_mut(patch.tile())?.sheet_mut(sheet).heights[patch.index_in_tile()] = match sheet {
            Sheet::Ground => heights,
            Sheet::Underside => heights.iter().map(|height| round_height(height - floor)).collect(),
        };
        Ok(())
    }

    pub(super) fn set_splat(&mut self, patch: PatchCoord, splat: Arc<SplatPatch>) -> Result<()> {
        let sheet = self.sheet;
        self.tile_mut(patch.tile())?.sheet_mut(sheet).splats[patch.index_in_tile()] = splat;
        Ok(())
    }

    pub(super) fn set_holes(&mut self, patch: PatchCoord, holes: HolePatch) -> Result<()> {
        self.tile_mut(patch.tile())?.holes[patch.index_in_tile()] = holes;
        Ok(())
    }

    /// What `work` makes of each patch, on all threads and in order. It counts as this `part` of the progress.
    pub(super) fn for_patches<T: Send>(
        &self,
        patches: &[PatchCoord],
        part: Range<f32>,
        work: impl Fn(PatchCoord) -> Result<T> + Sync,
    ) -> Result<Vec<(PatchCoord, T)>> {
        let done = AtomicUsize::new(0);
        let watched = |&patch: &PatchCoord| {
            let share = done.fetch_add(1, Ordering::Relaxed) as f32 / patches.len() as f32;
            self.monitor.report(part.start.lerp(part.end, share))?;
            Ok((patch, work(patch)?))
        };
        patches.par_iter().map(watched).collect()
    }

    pub(super) fn tile_mut(&mut self, coord: TileCoord) -> Result<&mut Tile> {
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

impl Tiles for Transaction {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>> {
        self.changed.get(&coord).cloned().map_or_else(|| self.base.tile(coord), Ok)
    }
}
