//! The land as one entry of the stack sees it.

use std::sync::Arc;

use super::Restack;
use crate::edit::Transaction;
use crate::edit::transaction::spline_deltas::{add_heights, spline_heights};
use crate::edit::transaction::tile_view::TileView;
use crate::error::Result;
use crate::world::{
    BASE_LAYER, Channel, Compositor, EntryKey, EntrySource, Layers, MAX_PATCH_MATERIALS, PATCHES_PER_TILE,
    Sheet, StackPosition, Tile, TileDirtyMask, TileSource,
};

impl Transaction {
    /// The heights that `compositor` gives each tile as it is now, under transparent paint. What is painted on such a
    /// view is a coat. `is_left_out` picks the splines to take out of the bedrock.
    fn heights_view(
        &self,
        is_left_out: impl Fn(EntrySource) -> bool + Send + Sync + 'static,
        compositor: impl for<'a> Fn(&'a Tile, &Layers) -> Compositor<'a> + Send + Sync + 'static,
    ) -> TileView {
        let snapshot = self.clone();
        TileView::new(move |coord| {
            let tile = snapshot.tile(coord)?;
            let compositor = compositor(&tile, &snapshot.contents.layers);
            let mut view = Tile::clone(Tile::transparent(tile.step()));
            for index in 0..PATCHES_PER_TILE {
                for sheet in Sheet::BOTH {
                    view.sheet_mut(sheet).heights[index] = compositor.heights(sheet, index);
                }
                for (_, own) in spline_heights(&tile, BASE_LAYER, index)
                    .filter(|(key, _)| key.rank == 0 && is_left_out(key.source))
                {
                    view.ground.heights[index] = add_heights(&view.ground.heights[index], own, -1.0);
                }
            }
            Ok(Arc::new(view))
        })
    }

    /// The land that an entry lies on.
    pub(in crate::edit) fn land_below(&self, key: EntryKey) -> TileView {
        let position = StackPosition::of(key, &self.contents.layers);
        self.heights_view(
            move |source| source == key.source,
            move |tile, layers| Compositor::below(position, false, tile, layers),
        )
    }

    /// The land that an entry lies on, with the entry.
    pub(in crate::edit) fn land_through(&self, key: EntryKey) -> TileView {
        let position = StackPosition::of(key, &self.contents.layers);
        self.heights_view(
            move |source| source == key.source,
            move |tile, layers| Compositor::below(position, true, tile, layers),
        )
    }

    /// The land without any road or river.
    pub(in crate::edit) fn land_without_splines(&self) -> TileView {
        self.heights_view(
            |_| true,
            |tile, layers| {
                Compositor::without_entries(|key| matches!(key.source, EntrySource::Spline(_)), tile, layers)
            },
        )
    }

    /// Runs work that knows nothing of layers on the bedrock or on one entry, as if that were the whole map. Only the
    /// tiles that it changes are kept, and not its contents.
    pub(in crate::edit) fn on_projection(
        &mut self,
        key: EntryKey,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let snapshot = self.clone();
        let projection = Arc::new(TileView::new(move |coord| {
            let tile = snapshot.tile(coord)?;
            Ok(if key == EntryKey::BEDROCK && tile.stack.is_none() {
                tile
            } else {
                Arc::new(tile.projected(key))
            })
        }));
        let mut scratch = Self {
            progress: self.progress.clone(),
            work_area: self.work_area,
            projection: Some(projection.clone()),
            ..Self::new(&self.base, &self.contents)
        };
        if key != EntryKey::BEDROCK {
            scratch.contents.header.material_limit = MAX_PATCH_MATERIALS;
        }
        let outcome = work(&mut scratch);
        self.work_area_violation = self.work_area_violation.take().or(scratch.work_area_violation.take());
        outcome?;
        self.evicted.append(&mut scratch.evicted);
        let position = StackPosition::of(key, &self.contents.layers);
        for (&coord, handle) in &scratch.changed.tiles {
            let new = scratch.tile(coord)?;
            let changed = TileDirtyMask::between(&*projection.tile(coord)?, &new);
            let is_plain = key == EntryKey::BEDROCK && self.tile(coord)?.stack.is_none();
            if is_plain {
                self.changed.insert(coord, handle.clone())?;
            } else {
                self.tile_mut(coord)?.unproject(key, &new);
                self.restack.touch(coord);
            }
            for channel in Channel::all() {
                let mark = if is_plain { Restack::mark_moved } else { Restack::mark };
                mark(&mut self.restack, coord, channel, changed.patches(channel), position);
            }
        }
        Ok(())
    }
}
