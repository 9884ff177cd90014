//! The heights that roads and rivers add to tiles: fading them, and reading the ground without them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::tile_view::TileView;
use crate::edit::Transaction;
use crate::edit::kernels::simd;
use crate::error::Result;
use crate::lava::ShapeId;
use crate::store::TileCache;
use crate::world::{
    Channel, EntryKey, EntrySource, HeightPatch, PATCHES_PER_TILE, PatchCoord, Sheet, SplineDelta, Tile,
    TileSource, round_height,
};

pub(in crate::edit) fn add_heights(one: &[f32], other: &[f32], sign: f32) -> HeightPatch {
    simd::map_heights(one, other, |one, other| one + sign * other)
}

pub(in crate::edit) fn is_nonzero(heights: &[f32]) -> bool {
    heights.iter().any(|&change| change != 0.0)
}

/// The heights that each road and river of a layer adds to a patch, whether it is in the bedrock or in the stack.
pub(in crate::edit) fn spline_heights(
    tile: &Tile,
    layer: ShapeId,
    patch: usize,
) -> impl Iterator<Item = (EntryKey, &HeightPatch)> {
    let key = |id| EntryKey { source: EntrySource::Spline(id), ..EntryKey::BEDROCK };
    let carved = tile.spline_deltas.iter().map(move |(&id, delta)| (key(id), &delta.change.heights[patch]));
    let entries = tile.entries().filter(|(key, _)| matches!(key.source, EntrySource::Spline(_)));
    let stacked = entries.map(move |(key, entry)| (key, &entry.land.ground.heights[patch]));
    carved.chain(stacked).filter(move |(key, heights)| key.layer == layer && is_nonzero(heights))
}

impl Transaction {
    /// Changes the heights that a spline is recorded to have added, but not the ground.
    pub(in crate::edit) fn set_spline_heights(
        &mut self,
        key: EntryKey,
        patch: PatchCoord,
        change: impl FnOnce(&HeightPatch) -> HeightPatch,
    ) -> Result<()> {
        let index = patch.index_in_tile();
        self.hand_work.note(Channel::Ground, patch);
        if let (0, EntrySource::Spline(id)) = (key.rank, key.source) {
            let tile = self.tile_mut(patch.tile())?;
            let step = tile.step();
            let delta = tile.spline_deltas.entry(id).or_insert_with(|| Arc::new(SplineDelta::blank(step)));
            let heights = &mut Arc::make_mut(delta).change.heights[index];
            *heights = change(heights);
            if !is_nonzero(heights) {
                tile.drop_blank_spline_deltas();
            }
        } else {
            let entry = self.stack_under_hand_work(patch.tile())?.entry_mut(key);
            entry.land.ground.heights[index] = change(&entry.land.ground.heights[index]);
            entry.share_if_blank(Channel::Ground, index);
        }
        Ok(())
    }

    /// Fades the heights of a patch's splines after an edit that replaces the fraction `weights` of its ground in
    /// `source`. Those of other layers stay, since they must come back whole when this one is hidden.
    pub(in crate::edit) fn fade_spline_deltas(
        &mut self,
        source: &Tile,
        patch: PatchCoord,
        weights: impl Fn() -> Vec<f32>,
    ) -> Result<()> {
        if self.sheet != Sheet::Ground {
            return Ok(());
        }
        for (key, old) in spline_heights(source, self.layer, patch.index_in_tile()) {
            let weights = weights();
            let falloff = self.border_falloff(patch);
            let remaining = |i: usize| {
                let weight = weights[i].min(1.0) * falloff.as_ref().map_or(1.0, |falloff| falloff[i]);
                round_height(old[i] * (1.0 - weight))
            };
            self.set_spline_heights(key, patch, |_| (0..weights.len()).map(remaining).collect())?;
        }
        Ok(())
    }
}

/// A map's ground without the roads and rivers of one layer.
pub(in crate::edit) struct GroundWithoutSplines {
    pub tiles: TileView,
    /// The patches that a delta covers, or may spread to.
    pub patches: BTreeSet<PatchCoord>,
}

impl GroundWithoutSplines {
    pub fn new(base: Arc<TileCache>, layer: ShapeId, patches: BTreeSet<PatchCoord>) -> Self {
        let tiles = TileView::new(move |coord| {
            let source = base.tile(coord)?;
            let mut tile = source.clone();
            for index in 0..PATCHES_PER_TILE {
                for (_, added) in spline_heights(&source, layer, index) {
                    let heights = &mut Arc::make_mut(&mut tile).ground.heights[index];
                    *heights = add_heights(heights, added, -1.0);
                }
            }
            Ok(tile)
        });
        Self { tiles, patches }
    }

    pub fn is_near_spline(&self, patch: PatchCoord) -> bool {
        self.patches.contains(&patch)
    }
}
