//! The beds of roads and rivers, in the two sides of a conflict of the land.

use std::sync::Arc;

use crate::edit::Transaction;
use crate::edit::kernels::sample_weights::{self, SampleWeights};
use crate::error::Result;
use crate::lava::ShapeId;
use crate::world::{
    PATCHES_PER_TILE, Sheet, SplatPatch, SplineDelta, Tile, TileConflict, TileCoord, TileSource,
};

/// The ground of one patch of a tile as it is without a spline's bed.
fn without_bed(id: ShapeId, tile: &Tile, patch: usize) -> (Vec<f32>, SplatPatch) {
    let (heights, own) = (&tile.ground.heights[patch], &tile.ground.splats[patch]);
    let Some(trace) = tile.spline_deltas.get(&id) else { return (heights.to_vec(), SplatPatch::clone(own)) };
    let shows = |i: usize| {
        trace.has_painted(patch, i) && trace.applied_splats[patch].weights_at(i).eq(own.weights_at(i))
    };
    let paint = |i: usize| SampleWeights::at(if shows(i) { &trace.change.splats[patch] } else { own }, i);
    let bare = heights.iter().zip(trace.change.heights[patch].iter()).map(|(height, change)| height - change);
    (bare.collect(), sample_weights::build_splat(heights.len(), None, paint))
}

/// Gives a side of a conflict the bed that the `merged` tile has, in place of its own.
fn replace_bed(id: ShapeId, merged: &Tile, limit: usize, side: &mut Tile) {
    let mut trace = merged
        .spline_deltas
        .get(&id)
        .map_or_else(|| SplineDelta::blank(merged.step()), |trace| SplineDelta::clone(trace));
    for patch in 0..PATCHES_PER_TILE {
        let ((bare, paint), bed) = (without_bed(id, side, patch), &merged.ground.heights[patch]);
        let height = |i: usize| {
            (bare[i] + trace.change.heights[patch][i]).clamp(bare[i].min(bed[i]), bare[i].max(bed[i]))
        };
        side.ground.heights[patch] = (0..bare.len()).map(height).collect();
        trace.change.heights[patch] =
            side.ground.heights[patch].iter().zip(&bare).map(|(height, bare)| height - bare).collect();
        let laid = |i: usize| {
            SampleWeights::at(
                if trace.has_painted(patch, i) { &merged.ground.splats[patch] } else { &paint },
                i,
            )
        };
        let laid = Some(sample_weights::build_splat(bare.len(), None, laid))
            .filter(|laid| laid.materials().len() <= limit);
        side.ground.splats[patch] = laid.map_or_else(|| merged.ground.splats[patch].clone(), Arc::new);
    }
    side.spline_deltas.insert(id, Arc::new(trace));
    side.drop_blank_spline_deltas();
}

/// Takes a spline that is settled out of a tile's conflicts, so that taking a side of the land cannot bring the other
/// course back.
pub(super) fn remove_bed_from_conflicts(
    id: ShapeId,
    coord: TileCoord,
    transaction: &mut Transaction,
) -> Result<()> {
    let (merged, limit) = (transaction.tile(coord)?, transaction.contents.header.material_limit);
    if merged.conflicts.is_empty() {
        return Ok(());
    }
    let disputes = &mut transaction.tile_mut(coord)?.conflicts;
    for TileConflict { mask: contested, sides } in disputes.iter_mut().map(Arc::make_mut) {
        for (&patch, bits) in contested.iter_mut() {
            let [ours, theirs] = sides.each_ref().map(|side| without_bed(id, side, patch));
            let left = |(i, &bits): (usize, &u8)| {
                let heights = u8::from(ours.0[i] == theirs.0[i]) * TileConflict::heights_bit(Sheet::Ground);
                let paint = u8::from(ours.1.weights_at(i).eq(theirs.1.weights_at(i)))
                    * TileConflict::paint_bit(Sheet::Ground);
                bits & !heights & !paint
            };
            *bits = bits.iter().enumerate().map(left).collect();
        }
        contested.retain(|_, bits| bits.iter().any(|&bits| bits != 0));
        if !contested.is_empty() {
            sides.iter_mut().for_each(|side| replace_bed(id, &merged, limit, side));
        }
    }
    disputes.retain(|dispute| !dispute.mask.is_empty());
    Ok(())
}
