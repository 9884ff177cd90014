//! An edit in progress: the tiles that it has changed, laid over a map that it has not touched yet.

pub(super) mod changed_tiles;
pub(super) mod create_land;
pub(super) mod history;
mod undo_record;
pub(super) mod work_area;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::paint::eviction::EvictedMaterial;
use super::spline::GroundWithoutSplines;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::store::{Document, TileCache};
use crate::world::{
    Contents, Ground, HeightPatch, HolePatch, PATCHES_PER_TILE, PatchCoord, Sheet, SplatPatch, Tile,
    TileCoord, TileSource, WorkArea, round_height,
};
use changed_tiles::{ChangedTiles, max_tiles_in_memory};
use undo_record::UndoRecord;

/// A patch's paint depends on its neighbours' evictions, and those on the slopes of their neighbours.
const BLOCK_MARGIN: i32 = 2;

/// Dropping it is the rollback. A clone shares its tiles.
#[derive(Clone)]
pub(crate) struct Transaction {
    pub contents: Contents,
    pub progress: Progress,
    /// Nothing outside it changes.
    pub work_area: Option<WorkArea>,
    /// Why the edit is left out: it would reach outside the area.
    pub refusal: Option<Error>,
    /// The one whose heights and paint are read and set.
    pub(super) sheet: Sheet,
    pub(super) changed: ChangedTiles,
    pub(super) base: Arc<TileCache>,
    /// Stands in for `base`, to work out what an edit would have done to land without roads and rivers.
    pub(super) base_without_splines: Option<Arc<GroundWithoutSplines>>,
    /// What has had to make room. Some of it may have come back since.
    pub(super) evicted: Vec<EvictedMaterial>,
    /// How many went with the land under them.
    pub unsupported_props_removed: usize,
}

impl Transaction {
    pub fn begin(document: &Document) -> Self {
        Self::new(&document.tiles, &document.contents)
    }

    pub(super) fn new(base: &Arc<TileCache>, contents: &Contents) -> Self {
        Self {
            contents: contents.clone(),
            progress: Progress::default(),
            work_area: None,
            refusal: None,
            sheet: Sheet::Ground,
            changed: ChangedTiles::new(base),
            base: base.clone(),
            base_without_splines: None,
            evicted: Vec::new(),
            unsupported_props_removed: 0,
        }
    }

    /// The ground as it was when the edit began.
    pub(super) fn ground_before(&self) -> Ground<'_> {
        let tiles: &dyn TileSource = match &self.base_without_splines {
            Some(bare) => &**bare,
            None => &*self.base,
        };
        Ground::new(self.contents.grid(), tiles).with_sheet(self.sheet)
    }

    /// The ground with the edit's work so far.
    pub(super) fn ground_now(&self) -> Ground<'_> {
        Ground::new(self.contents.grid(), self).with_sheet(self.sheet)
    }

    /// The tiles to draw in place of the map's own.
    pub fn preview(&self) -> &ChangedTiles {
        &self.changed
    }

    pub(super) fn set_heights(&mut self, patch: PatchCoord, heights: HeightPatch) -> Result<()> {
        let (sheet, floor) = (self.sheet, self.contents.grid().floor.height());
        let stored = match sheet {
            Sheet::Ground => heights,
            Sheet::Underside => heights.iter().map(|height| round_height(height - floor)).collect(),
        };
        self.tile_mut(patch.tile())?.sheet_mut(sheet).heights[patch.index_in_tile()] =
            self.confine_heights(patch, stored)?;
        Ok(())
    }

    pub(super) fn set_splat(&mut self, patch: PatchCoord, splat: Arc<SplatPatch>) -> Result<()> {
        let sheet = self.sheet;
        self.tile_mut(patch.tile())?.sheet_mut(sheet).splats[patch.index_in_tile()] =
            self.confine_splat(patch, splat)?;
        Ok(())
    }

    pub(super) fn set_holes(&mut self, patch: PatchCoord, holes: HolePatch) -> Result<()> {
        self.tile_mut(patch.tile())?.holes[patch.index_in_tile()] = self.confine_holes(patch, holes)?;
        Ok(())
    }

    /// Does `work` on patches, all at once if they fit in memory. Otherwise it is done afresh for each block of
    /// tiles with a margin, and only the block is kept; so it must come first, and look no further than that.
    pub(super) fn in_blocks(
        &mut self,
        patches: Vec<PatchCoord>,
        work: impl Fn(&[PatchCoord], &mut Self) -> Result<()>,
    ) -> Result<()> {
        let (patches, most_tiles) = (self.filter_allowed(patches), max_tiles_in_memory(self.base.step));
        if patches.len() <= most_tiles / 2 * PATCHES_PER_TILE {
            return work(&patches, self);
        }
        let side = most_tiles.isqrt() as i32 / 2;
        let block_of = |tile: TileCoord| (tile.y.div_euclid(side), tile.x.div_euclid(side));
        let mut blocks: BTreeMap<_, Vec<PatchCoord>> = BTreeMap::new();
        for patch in patches {
            let corners = [(-1, -1), (1, -1), (-1, 1), (1, 1)]
                .map(|(x, y)| patch.offset(x * BLOCK_MARGIN, y * BLOCK_MARGIN));
            for block in BTreeSet::from(corners.map(|corner| block_of(corner.tile()))) {
                blocks.entry(block).or_default().push(patch);
            }
        }
        for (number, (block, patches)) in blocks.iter().enumerate() {
            let monitor = self.progress.nth_subrange(number, blocks.len());
            let mut trial = Self {
                progress: monitor,
                work_area: self.work_area,
                sheet: self.sheet,
                base_without_splines: self.base_without_splines.clone(),
                ..Self::new(&self.base, &self.contents)
            };
            work(patches, &mut trial)?;
            self.evicted.append(&mut trial.evicted);
            let mut own = trial.changed.tiles.into_iter().filter(|(coord, _)| block_of(*coord) == *block);
            own.try_for_each(|(coord, tile)| self.changed.insert(coord, tile))?;
        }
        Ok(())
    }

    /// What `work` makes of each patch, on all threads and in order. It counts as this `part` of the progress.
    pub(super) fn par_map_patches<T: Send>(
        &self,
        patches: &[PatchCoord],
        part: Range<f32>,
        work: impl Fn(PatchCoord) -> Result<T> + Sync,
    ) -> Result<Vec<(PatchCoord, T)>> {
        let (done, monitor) = (AtomicUsize::new(0), self.progress.part(part));
        let watched = |&patch: &PatchCoord| {
            monitor.report(done.fetch_add(1, Ordering::Relaxed) as f32 / patches.len() as f32)?;
            Ok((patch, work(patch)?))
        };
        patches.par_iter().map(watched).collect()
    }

    pub(super) fn tile_mut(&mut self, coord: TileCoord) -> Result<&mut Tile> {
        self.changed.tile_mut(coord, &self.base)
    }

    /// Fails if the edit is left out.
    pub fn accepted(self) -> Result<Self> {
        self.refusal.clone().map_or(Ok(self), Err)
    }

    /// Changes the map, and returns what would undo that; nothing if the map is as it was.
    pub fn commit(self, document: &mut Document) -> Result<Option<UndoRecord>> {
        let Self { contents, changed, .. } = self.accepted()?;
        UndoRecord::commit(document, contents, changed, true)
    }

    /// Changes the map beyond undoing. Returns whether it is any different.
    pub fn commit_without_undo(self, document: &mut Document) -> Result<bool> {
        let Self { contents, changed, .. } = self.accepted()?;
        Ok(UndoRecord::commit(document, contents, changed, false)?.is_some())
    }
}

impl TileSource for Transaction {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>> {
        self.changed.get(coord).unwrap_or_else(|| self.base.tile(coord))
    }
}
