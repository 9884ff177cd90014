//! The height deltas that roads and rivers leave in tiles: fading them, and reading the ground without them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use super::Transaction;
use crate::error::Result;
use crate::store::{TileCache, locked};
use crate::world::{HeightPatch, PatchCoord, Sheet, SplineDelta, Tile, TileCoord, TileSource, round_height};

const MAX_CACHED_TILES: usize = 40;

pub(in crate::edit) fn add_heights(one: &[f32], other: &[f32], sign: f32) -> HeightPatch {
    one.iter().zip(other).map(|(one, other)| round_height(one + sign * other)).collect()
}

pub(in crate::edit) fn has_height_change(delta: &SplineDelta, index: usize) -> bool {
    delta.change.heights[index].iter().any(|&change| change != 0.0)
}

impl Transaction {
    /// Fades a patch's spline deltas after an edit that replaces the fraction `weights` of its ground in `source`.
    pub(in crate::edit) fn fade_spline_deltas(
        &mut self,
        source: &Tile,
        patch: PatchCoord,
        weights: impl Fn() -> Vec<f32>,
    ) -> Result<()> {
        let index = patch.index_in_tile();
        if self.sheet != Sheet::Ground {
            return Ok(());
        }
        for (id, old) in source.spline_deltas.iter().filter(|(_, delta)| has_height_change(delta, index)) {
            let weights = weights();
            let falloff = self.border_falloff(patch);
            let remaining = |i: usize| {
                let weight = weights[i].min(1.0) * falloff.as_ref().map_or(1.0, |falloff| falloff[i]);
                round_height(old.change.heights[index][i] * (1.0 - weight))
            };
            let tile = self.tile_mut(patch.tile())?;
            let delta = Arc::make_mut(
                tile.spline_deltas.entry(*id).or_insert_with(|| Arc::new(SplineDelta::blank(source.step()))),
            );
            delta.change.heights[index] = (0..weights.len()).map(remaining).collect();
            if !has_height_change(delta, index) {
                tile.drop_blank_spline_deltas();
            }
        }
        Ok(())
    }
}

/// A map's ground without its roads and rivers.
pub(in crate::edit) struct GroundWithoutSplines {
    pub base: Arc<TileCache>,
    /// The patches that a delta covers, or may spread to.
    pub patches: BTreeSet<PatchCoord>,
    pub cache: Mutex<BTreeMap<TileCoord, Arc<Tile>>>,
}

impl GroundWithoutSplines {
    pub fn is_near_spline(&self, patch: PatchCoord) -> bool {
        self.patches.contains(&patch)
    }
}

impl TileSource for GroundWithoutSplines {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>> {
        if let Some(tile) = locked(&self.cache).get(&coord) {
            return Ok(tile.clone());
        }
        let mut tile = self.base.tile(coord)?;
        for delta in tile.spline_deltas.clone().values() {
            for index in (0..delta.applied_splats.len()).filter(|&index| has_height_change(delta, index)) {
                let heights = &mut Arc::make_mut(&mut tile).ground.heights[index];
                *heights = add_heights(heights, &delta.change.heights[index], -1.0);
            }
        }
        let mut cache = locked(&self.cache);
        if cache.len() >= MAX_CACHED_TILES {
            cache.clear();
        }
        cache.insert(coord, tile.clone());
        Ok(tile)
    }
}
