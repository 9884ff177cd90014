//! An edit in progress: a copy-on-write overlay of changed tiles on a map that is not modified until the commit.

pub(super) mod changed_tiles;
pub(super) mod create_land;
pub(super) mod spline_deltas;
pub(super) mod tile_view;
pub(super) mod undo_record;
pub(super) mod work_area;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::PourWatcher;
use super::stack::{HandWork, Restack};
use crate::error::{Error, Result};
use crate::lava::ShapeId;
use crate::progress::Progress;
use crate::store::{Document, TileCache};
use crate::world::{
    BASE_LAYER, Channel, Contents, Ground, HeightPatch, HolePatch, MaterialKey, PATCHES_PER_TILE, PatchCoord,
    Sheet, SplatPatch, Tile, TileCoord, TileSource, WorkArea, round_height,
};
use changed_tiles::{ChangedTiles, max_tiles_in_memory};
use spline_deltas::GroundWithoutSplines;
use tile_view::TileView;
use undo_record::UndoRecord;

/// A patch's paint depends on its neighbours' evictions, and those on the slopes of their neighbours.
const BLOCK_MARGIN: i32 = 2;

/// A material that a patch has lost.
pub(crate) type EvictedMaterial = (MaterialKey, Sheet, PatchCoord);

/// The uncommitted result of an edit. Dropping it rolls the edit back. A clone shares its tiles.
#[derive(Clone)]
pub(crate) struct Transaction {
    pub contents: Contents,
    pub progress: Progress,
    pub pour_watcher: Option<Arc<dyn PourWatcher>>,
    /// The area that the edit is confined to.
    pub work_area: Option<WorkArea>,
    /// Set if the edit is skipped because it would reach outside the work area.
    pub work_area_violation: Option<Error>,
    /// The layer that hand work and new objects go on.
    pub layer: ShapeId,
    /// The sheet whose heights and paint are read and written.
    pub(super) sheet: Sheet,
    pub(super) changed: ChangedTiles,
    pub(super) base: Arc<TileCache>,
    /// Replaces `base` while the edit works on the bedrock, or on one entry of the stack.
    pub(super) projection: Option<Arc<TileView>>,
    pub(super) hand_work: HandWork,
    pub(super) restack: Restack,
    pub(super) tiles_with_changed_props: BTreeSet<TileCoord>,
    /// Replaces `base` when computing what an edit would have done to land without roads and rivers.
    pub(super) base_without_splines: Option<Arc<GroundWithoutSplines>>,
    /// The materials evicted to keep patches within the limit. Some may have been painted back since.
    pub(super) evicted: Vec<EvictedMaterial>,
    /// The number of props removed because the land under them was removed.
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
            pour_watcher: None,
            work_area: None,
            work_area_violation: None,
            layer: BASE_LAYER,
            projection: None,
            tiles_with_changed_props: BTreeSet::new(),
            hand_work: HandWork::new(base),
            restack: Restack::new(base, contents),
            sheet: Sheet::Ground,
            changed: ChangedTiles::new(base),
            base: base.clone(),
            base_without_splines: None,
            evicted: Vec::new(),
            unsupported_props_removed: 0,
        }
    }

    /// The tiles as they were when the edit began.
    pub(super) fn start(&self) -> &dyn TileSource {
        match &self.projection {
            Some(projection) => &**projection,
            None => &*self.base,
        }
    }

    /// The ground as it was when the edit began.
    pub(super) fn ground_before(&self) -> Ground<'_> {
        let tiles: &dyn TileSource = match &self.base_without_splines {
            Some(without_splines) => &without_splines.tiles,
            None => self.start(),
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

    pub fn set_heights(&mut self, patch: PatchCoord, heights: HeightPatch) -> Result<()> {
        let sheet = self.sheet;
        let floor = self.contents.grid().floor.height();
        let stored = match sheet {
            Sheet::Ground => heights,
            Sheet::Underside => heights.iter().map(|height| round_height(height - floor)).collect(),
        };
        self.tile_mut(patch.tile())?.sheet_mut(sheet).heights[patch.index_in_tile()] = stored;
        self.finish_write(Channel::heights(sheet), patch)
    }

    pub(super) fn set_splat(&mut self, patch: PatchCoord, splat: Arc<SplatPatch>) -> Result<()> {
        let sheet = self.sheet;
        self.tile_mut(patch.tile())?.sheet_mut(sheet).splats[patch.index_in_tile()] = splat;
        self.finish_write(Channel::splats(sheet), patch)
    }

    pub(super) fn set_holes(&mut self, patch: PatchCoord, holes: HolePatch) -> Result<()> {
        self.tile_mut(patch.tile())?.holes[patch.index_in_tile()] = holes;
        self.finish_write(Channel::Holes, patch)
    }

    fn finish_write(&mut self, channel: Channel, patch: PatchCoord) -> Result<()> {
        self.hand_work.note(channel, patch);
        self.confine(channel, patch)
    }

    /// Runs `work` on the patches, all at once if they fit in memory. Otherwise it runs in a scratch transaction for
    /// each block of tiles plus [`BLOCK_MARGIN`] patches, and only the block's tiles are kept. So `work` must be the
    /// transaction's first change, and must read no further than the margin.
    pub(super) fn in_blocks(
        &mut self,
        patches: Vec<PatchCoord>,
        work: impl Fn(&[PatchCoord], &mut Self) -> Result<()>,
    ) -> Result<()> {
        let patches = self.filter_allowed(patches);
        let max_tiles = max_tiles_in_memory(self.base.step);
        if patches.len() <= max_tiles / 2 * PATCHES_PER_TILE {
            return work(&patches, self);
        }
        let side = max_tiles.isqrt() as i32 / 2;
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
            let mut scratch = Self {
                progress: self.progress.nth_subrange(number, blocks.len()),
                work_area: self.work_area,
                layer: self.layer,
                sheet: self.sheet,
                base_without_splines: self.base_without_splines.clone(),
                ..Self::new(&self.base, &self.contents)
            };
            work(patches, &mut scratch)?;
            self.evicted.append(&mut scratch.evicted);
            self.hand_work.adopt(scratch.hand_work, |coord| block_of(coord) == *block)?;
            self.tiles_with_changed_props.append(&mut scratch.tiles_with_changed_props);
            self.restack.adopt(scratch.restack, |coord| block_of(coord) == *block);
            for (coord, tile) in scratch.changed.tiles {
                if block_of(coord) == *block {
                    self.changed.insert(coord, tile)?;
                }
            }
        }
        Ok(())
    }

    /// Maps `work` over the patches in parallel, keeping their order. Reports progress within the range `part`.
    pub(super) fn par_map_patches<T: Send>(
        &self,
        patches: &[PatchCoord],
        part: Range<f32>,
        work: impl Fn(PatchCoord) -> Result<T> + Sync,
    ) -> Result<Vec<(PatchCoord, T)>> {
        let done = AtomicUsize::new(0);
        let progress = self.progress.subrange(part);
        let with_progress = |&patch: &PatchCoord| {
            progress.report(done.fetch_add(1, Ordering::Relaxed) as f32 / patches.len() as f32)?;
            Ok((patch, work(patch)?))
        };
        patches.par_iter().map(with_progress).collect()
    }

    pub(super) fn tile_mut(&mut self, coord: TileCoord) -> Result<&mut Tile> {
        let start: &dyn TileSource = match &self.projection {
            Some(projection) => &**projection,
            None => &*self.base,
        };
        let tile = self.changed.tile_mut(coord, || start.tile(coord))?;
        self.hand_work.has_met_a_stack |= tile.stack.is_some();
        Ok(tile)
    }

    /// Fails if the work area rejected the edit.
    pub fn accepted(self) -> Result<Self> {
        if let Some(refusal) = &self.work_area_violation {
            return Err(refusal.clone());
        }
        Ok(self)
    }

    /// What a commit writes: the edit's result, with the pours on it brought up to date.
    fn finished(self, document: &Document) -> Result<(Contents, ChangedTiles)> {
        let mut accepted = self.accepted()?;
        accepted.refresh_pours(&document.contents)?;
        Ok((accepted.contents, accepted.changed))
    }

    /// Changes the map and returns the undo record, or `None` if nothing changed.
    pub fn commit(self, document: &mut Document) -> Result<Option<UndoRecord>> {
        let (contents, changed) = self.finished(document)?;
        UndoRecord::commit(document, contents, changed, true)
    }

    /// Changes the map without keeping an undo record. Returns whether anything changed.
    pub fn commit_without_undo(self, document: &mut Document) -> Result<bool> {
        let (contents, changed) = self.finished(document)?;
        Ok(UndoRecord::commit(document, contents, changed, false)?.is_some())
    }
}

impl TileSource for Transaction {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>> {
        self.changed.get(coord).unwrap_or_else(|| self.start().tile(coord))
    }
}
