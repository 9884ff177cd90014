//! Writing the entries that landforms and splines generate.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::TILES_PER_BATCH;
use crate::edit::Transaction;
use crate::edit::kernels::simd;
use crate::error::Result;
use crate::world::{
    Channel, Entry, EntryKey, EntrySource, HeightBlend, HeightMask, HeightPatch, PATCHES_PER_TILE,
    PatchCoord, PatchSet, Sheet, SplatPatch, StackPosition, Tile, TileCoord, TileDirtyMask, TileSource, coat,
};

/// What a generator gives one patch. Each array has the ground and then the underside, and `None` is no change.
#[derive(Clone, Default)]
pub(in crate::edit) struct EntryPatch {
    /// Offsets, or for the ground absolute heights if there are `weights`.
    pub heights: [Option<HeightPatch>; 2],
    pub weights: Option<HeightPatch>,
    pub coats: [Option<Arc<SplatPatch>>; 2],
}

impl EntryPatch {
    /// Scales its effect by a weight from 0 to 1 at each sample.
    pub fn fade(&mut self, falloff: &[f32]) {
        let [ground, underside] = &mut self.heights;
        for values in self.weights.as_mut().or(ground.as_mut()).into_iter().chain(underside) {
            *values = simd::map_heights(values, falloff, |value, falloff| value * falloff);
        }
        let erased = Vec::from_iter(falloff.iter().map(|falloff| 1.0 - falloff));
        for paint in self.coats.iter_mut().flatten() {
            *paint = Arc::new(coat::erased(paint, &erased));
        }
    }
}

impl Transaction {
    /// Notes that an entry has come, gone or moved, at `position`.
    pub(in crate::edit) fn mark_entry(&mut self, coord: TileCoord, entry: &Entry, position: StackPosition) {
        self.restack.touch(coord);
        for channel in Channel::all() {
            self.restack.mark(coord, channel, entry.patches(channel), position);
        }
    }

    /// Moves an object's entries in these tiles to a new place in the stack, or removes them. After a merge, a tile may
    /// have them at any place.
    pub(in crate::edit) fn move_entries(
        &mut self,
        source: EntrySource,
        to: Option<EntryKey>,
        tiles: BTreeSet<TileCoord>,
    ) -> Result<()> {
        for coord in tiles {
            let tile = self.tile(coord)?;
            for (key, entry) in tile.entries().filter(|&(key, _)| key.source == source && Some(key) != to) {
                let mut outside = Entry::clone(entry);
                for index in (0..PATCHES_PER_TILE).filter(|&index| self.allows(coord.patch(index))) {
                    outside.copy_patch(&Entry::empty(tile.step()), index);
                }
                let entries = &mut self.tile_mut(coord)?.stack_mut().entries;
                entries.remove(&key);
                match to {
                    Some(to) => entries.insert(to, entry.clone()),
                    None => entries.insert(key, Arc::new(outside)),
                };
                for key in [key].into_iter().chain(to) {
                    self.mark_entry(coord, entry, StackPosition::of(key, &self.contents.layers));
                }
            }
        }
        Ok(())
    }

    /// The patches that an entry changes in these tiles.
    pub(in crate::edit) fn entry_footprint(
        &self,
        key: EntryKey,
        tiles: &BTreeSet<TileCoord>,
    ) -> Result<BTreeSet<PatchCoord>> {
        let mut patches = BTreeSet::new();
        for &coord in tiles {
            if let Some(entry) = self.tile(coord)?.entry(key) {
                patches.extend(entry.footprint().indices().map(|index| coord.patch(index)));
            }
        }
        Ok(patches)
    }

    /// Replaces patches of an entry with what `generate` gives, as far as the work area allows.
    pub(in crate::edit) fn write_entry(
        &mut self,
        key: EntryKey,
        blend: HeightBlend,
        patches: impl IntoIterator<Item = PatchCoord>,
        part: Range<f32>,
        generate: impl Fn(PatchCoord) -> Result<EntryPatch> + Sync,
    ) -> Result<()> {
        let mut patches = self.filter_allowed(Vec::from_iter(patches));
        patches.sort_by_key(|patch| patch.tile());
        let batches = patches.chunks(TILES_PER_BATCH * PATCHES_PER_TILE);
        let count = batches.len();
        let progress = self.progress.clone();
        for (number, batch) in batches.enumerate() {
            self.progress = progress.subrange(part.clone()).nth_subrange(number, count);
            let generated = self.par_map_patches(batch, 0.0..1.0, &generate)?;
            for of_tile in generated.chunk_by(|a, b| a.0.tile() == b.0.tile()) {
                self.write_entry_tile(key, blend, of_tile)?;
            }
        }
        self.progress = progress;
        Ok(())
    }

    fn write_entry_tile(
        &mut self,
        key: EntryKey,
        blend: HeightBlend,
        patches: &[(PatchCoord, EntryPatch)],
    ) -> Result<()> {
        let coord = patches[0].0.tile();
        let step = self.base.step;
        let blank = Tile::transparent(step);
        let old = self.tile(coord)?.entry_or_empty(key);
        let mut entry = Entry::clone(&old);
        let mask = entry.mask.take().unwrap_or_else(|| HeightMask::blank(blend, step));
        entry.mask = (blend != HeightBlend::Add).then_some(HeightMask { blend, ..mask });
        let mut changed = TileDirtyMask::default();
        for (patch, EntryPatch { heights, weights, coats }) in patches {
            let index = patch.index_in_tile();
            let zeros = &blank.ground.heights[index];
            for sheet in Sheet::BOTH {
                let land = entry.land.sheet_mut(sheet);
                land.heights[index] = heights[sheet as usize].as_ref().unwrap_or(zeros).clone();
                land.splats[index] =
                    coats[sheet as usize].as_ref().unwrap_or(&blank.ground.splats[index]).clone();
            }
            if let Some(mask) = &mut entry.mask {
                mask.weights[index] = weights.as_ref().unwrap_or(zeros).clone();
            }
            let [old_mask, new_mask] = [&old.mask, &entry.mask]
                .map(|mask| mask.as_ref().map(|mask| (mask.blend, &mask.weights[index])));
            let is_mask_changed = old_mask != new_mask;
            for channel in Channel::all() {
                entry.share_if_blank(channel, index);
                if entry.land.channel(channel).differs_in(old.land.channel(channel), index)
                    || is_mask_changed && channel == Channel::Ground
                {
                    changed.add(channel, PatchSet::of(*patch));
                }
            }
        }
        if !changed.is_empty() {
            self.tile_mut(coord)?.stack_mut().entries.insert(key, Arc::new(entry));
            for channel in Channel::all() {
                self.restack.mark(
                    coord,
                    channel,
                    changed.patches(channel),
                    StackPosition::of(key, &self.contents.layers),
                );
            }
        }
        Ok(())
    }
}
