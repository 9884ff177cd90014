//! Updating the beds of roads and rivers in both sides of a tile conflict.

use std::sync::Arc;

use crate::edit::Transaction;
use crate::error::Result;
use crate::lava::ShapeId;
use crate::world::sample_weights::{self, SampleWeights};
use crate::world::{
    BASE_LAYER, Channel, EntryKey, MAX_PATCH_MATERIALS, PATCHES_PER_TILE, SplatPatch, SplineDelta, Tile,
    TileConflict, TileCoord, TileSource,
};

/// The heights and paint of one patch of a tile, without a spline's bed.
fn without_bed(id: ShapeId, tile: &Tile, patch: usize) -> (Vec<f32>, SplatPatch) {
    let heights = &tile.ground.heights[patch];
    let splat = &tile.ground.splats[patch];
    let Some(delta) = tile.spline_deltas.get(&id) else {
        return (heights.to_vec(), SplatPatch::clone(splat));
    };
    let is_bed_visible = |i: usize| {
        delta.has_painted(patch, i) && delta.applied_splats[patch].weights_at(i).eq(splat.weights_at(i))
    };
    let paint =
        |i: usize| SampleWeights::at(if is_bed_visible(i) { &delta.change.splats[patch] } else { splat }, i);
    let bare = heights.iter().zip(delta.change.heights[patch].iter()).map(|(height, change)| height - change);
    (bare.collect(), sample_weights::build_splat(heights.len(), None, paint))
}

/// Replaces a spline's bed in one side of a conflict with the bed in the `merged` tile.
fn replace_bed(id: ShapeId, merged: &Tile, limit: usize, side: &mut Tile) {
    let mut delta = merged
        .spline_deltas
        .get(&id)
        .map_or_else(|| SplineDelta::blank(merged.step()), |delta| SplineDelta::clone(delta));
    for patch in 0..PATCHES_PER_TILE {
        let (bare, paint) = without_bed(id, side, patch);
        let bed = &merged.ground.heights[patch];
        let height = |i: usize| {
            (bare[i] + delta.change.heights[patch][i]).clamp(bare[i].min(bed[i]), bare[i].max(bed[i]))
        };
        side.ground.heights[patch] = (0..bare.len()).map(height).collect();
        delta.change.heights[patch] =
            side.ground.heights[patch].iter().zip(&bare).map(|(height, bare)| height - bare).collect();
        let with_bed = |i: usize| {
            SampleWeights::at(
                if delta.has_painted(patch, i) { &merged.ground.splats[patch] } else { &paint },
                i,
            )
        };
        let splat = sample_weights::build_splat(bare.len(), None, with_bed);
        side.ground.splats[patch] = if splat.materials().len() <= limit {
            Arc::new(splat)
        } else {
            merged.ground.splats[patch].clone()
        };
    }
    side.spline_deltas.insert(id, Arc::new(delta));
    side.drop_blank_spline_deltas();
}

/// Removes a resolved spline from a tile's conflicts, so that taking a side of the land cannot bring back the rejected
/// version's bed.
pub(super) fn remove_bed_from_conflicts(
    id: ShapeId,
    coord: TileCoord,
    transaction: &mut Transaction,
) -> Result<()> {
    let merged = transaction.tile(coord)?;
    let limit = transaction.contents.header.material_limit;
    if merged.conflicts.is_empty() {
        return Ok(());
    }
    let conflicts = &mut transaction.tile_mut(coord)?.conflicts;
    for TileConflict { mask, sides, layers } in conflicts.iter_mut().map(Arc::make_mut) {
        // A bed in the stack is in no conflict, and one in the bedrock is in no other layer's.
        if !layers.contains(&BASE_LAYER) {
            continue;
        }
        let above_bedrock = sides.iter().flat_map(|side| side.hand_keys().skip(1));
        let above_bedrock = Vec::from_iter(above_bedrock.filter(|key| layers.contains(&key.layer)));
        for (&patch, bits) in mask.iter_mut() {
            // Where the hand work over a landform differs too, the conflict may be that work's.
            let differs = |&key: &EntryKey| {
                let [ours, theirs] = sides.each_ref().map(|side| side.land_of(key));
                Channel::all().any(|channel| ours.channel(channel).differs_in(theirs.channel(channel), patch))
            };
            if above_bedrock.iter().any(differs) {
                continue;
            }
            let [ours, theirs] =
                sides.each_ref().map(|side| without_bed(id, &side.projected(EntryKey::BEDROCK), patch));
            let remaining = |(i, &bits): (usize, &u8)| {
                let heights = u8::from(ours.0[i] == theirs.0[i]) * Channel::Ground.conflict_bit();
                let paint =
                    u8::from(ours.1.weights_at(i).eq(theirs.1.weights_at(i))) * Channel::Paint.conflict_bit();
                bits & !heights & !paint
            };
            *bits = bits.iter().enumerate().map(remaining).collect();
        }
        mask.retain(|_, bits| bits.iter().any(|&bits| bits != 0));
        if !mask.is_empty() {
            for side in sides.iter_mut() {
                if side.stack.is_none() && merged.stack.is_none() {
                    replace_bed(id, &merged, limit, side);
                } else {
                    let mut bedrock = side.projected(EntryKey::BEDROCK);
                    replace_bed(id, &merged.projected(EntryKey::BEDROCK), MAX_PATCH_MATERIALS, &mut bedrock);
                    side.unproject(EntryKey::BEDROCK, &bedrock);
                }
            }
        }
    }
    conflicts.retain(|conflict| !conflict.mask.is_empty());
    Ok(())
}
