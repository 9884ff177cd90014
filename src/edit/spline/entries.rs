//! Roads and rivers that lie in the stack, over landforms or on a layer. Each has an entry where one in the bedrock has
//! a delta.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::bed::{self, SplineBed};
use super::manual_edits::SplineChange;
use crate::edit::Transaction;
use crate::edit::stack::EntryPatch;
use crate::edit::transaction::spline_deltas::{add_heights, is_nonzero};
use crate::error::Result;
use crate::world::{
    EntryKey, Grid, Ground, HeightBlend, HeightPatch, PatchCoord, PatchData, SplatPatch, Spline,
    StackPosition, Tile, TileCoord, TileSource, coat, round_height, sample_spline,
};

/// The patches that a spline's bed may change.
pub(in crate::edit) fn footprint(spline: &Spline, grid: Grid) -> BTreeSet<PatchCoord> {
    bed::footprint(&sample_spline(&spline.points), grid).into_keys().collect()
}

/// The tiles that may hold a spline's entry. Smoothing spreads that beyond the bed.
pub(in crate::edit) fn tiles_of(spline: &Spline, grid: Grid) -> BTreeSet<TileCoord> {
    let around =
        |patch: PatchCoord| [(-2, -2), (2, -2), (-2, 2), (2, 2)].map(|(x, y)| patch.offset(x, y).tile());
    footprint(spline, grid).into_iter().flat_map(around).filter(|&coord| grid.stores_tile(coord)).collect()
}

/// The height offsets and the coat that a bed gives a patch of `ground`.
fn output(bed: &SplineBed, patch: PatchCoord, ground: Ground) -> Result<(HeightPatch, Arc<SplatPatch>)> {
    if !bed.footprint.contains_key(&patch) {
        let blank = &Tile::transparent(ground.grid.step).ground;
        return Ok((blank.heights[0].clone(), blank.splats[0].clone()));
    }
    let (heights, paint) = bed.apply_to_patch(patch, ground)?;
    Ok((
        add_heights(&heights, &ground.heights(patch)?, -1.0),
        Arc::new(coat::storable(Arc::unwrap_or_clone(paint.quantise()), |_| false)),
    ))
}

/// How much of an entry's paint shows at each sample of a patch, under the hand work between it and the key `top`.
fn showing_paint(tile: &Tile, key: EntryKey, top: EntryKey, index: usize) -> Vec<f32> {
    let mut showing = coat::opacity(&tile.land_of(key).ground.splats[index]);
    for (_, over) in tile
        .entries()
        .filter(|&(other, _)| other.layer == key.layer && !other.is_generated() && key < other && other < top)
    {
        for (showing, opacity) in showing.iter_mut().zip(coat::opacity(&over.land.ground.splats[index])) {
            *showing *= 1.0 - opacity;
        }
    }
    showing
}

/// Generates a spline's entries if it, or the land under it, has changed since `applied`. Where its bed has not moved,
/// what brushes have done to it stays.
pub(in crate::edit) fn update_entries(
    spline: &Spline,
    applied: &Transaction,
    transaction: &mut Transaction,
) -> Result<()> {
    let grid = transaction.contents.grid();
    let key = spline.key();
    let before = applied.contents.splines.get(spline.id);
    let is_forced = transaction.restack.forced.contains(&spline.id);
    if !is_forced && before.is_some_and(|before| before.has_same_bed(spline) && before.key() == key) {
        let moved = transaction
            .restack
            .moved_below(StackPosition::of(key, &transaction.contents.layers), spline.rough_bounds());
        if moved.is_empty() || moved.is_disjoint(&footprint(spline, grid)) {
            return Ok(());
        }
    }
    let land = transaction.land_below(key);
    let below = Ground::new(grid, &land);
    let bed = SplineBed::among(spline, &transaction.contents, below)?;
    let tiles = before.into_iter().chain([spline]).flat_map(|spline| tiles_of(spline, grid)).collect();
    let mut patches = transaction.entry_footprint(key, &tiles)?;
    patches.extend(bed.footprint.keys());

    let before = before.filter(|_| !is_forced);
    // The old bed is compared with the land as it was, or a change under it would pass for hand work.
    let old_land =
        before.map(|before| applied.land_below(if before.has_same_bed(spline) { before.key() } else { key }));
    let old_below = old_land.as_ref().map_or(below, |land| Ground::new(applied.contents.grid(), land));
    let old_bed = before.map(|before| SplineBed::among(before, &applied.contents, old_below)).transpose()?;
    let change = SplineChange::between([before, Some(spline)], None, below)?;
    let current = transaction.clone();
    transaction.write_entry(key, HeightBlend::Add, patches, 0.0..1.0, |patch| {
        let index = patch.index_in_tile();
        let (mut heights, mut paint) = output(&bed, patch, below)?;
        let own = current.tile(patch.tile())?.land_of(key).ground.heights[index].clone();
        if let Some((before, old_bed)) =
            before.zip(old_bed.as_ref()).filter(|_| old_below.grid.stores_patch(patch))
        {
            let kept = change.kept_weights(patch, below)?;
            let (old_heights, old_paint) = output(old_bed, patch, old_below)?;
            let old_tile = applied.tile(patch.tile())?;
            let carved = old_tile.spline_deltas.get(&spline.id).map(|delta| &delta.change.heights[index]);
            let actual = carved.unwrap_or(&own);
            heights = (0..kept.len())
                .map(|i| round_height(heights[i] + kept[i] * (actual[i] - old_heights[i])))
                .collect();
            if before.rank > 0 {
                let showing = showing_paint(&old_tile, before.key(), key, index);
                let covered = |((old, showing), kept): ((f32, f32), &f32)| {
                    if old > showing { kept * (1.0 - showing / old) } else { 0.0 }
                };
                let covered = Vec::from_iter(
                    coat::opacity(&old_paint).into_iter().zip(showing).zip(&kept).map(covered),
                );
                if is_nonzero(&covered) {
                    paint = Arc::new(coat::erased(&paint, &covered));
                }
            }
        }
        if let Some(falloff) = current.border_falloff(patch) {
            heights = own.blend(&heights, &falloff);
        }
        Ok(EntryPatch { heights: [Some(heights), None], weights: None, coats: [Some(paint), None] })
    })
}
