//! Applying splines reversibly. Each tile keeps a [`SplineDelta`] of what each spline did to it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::bed::{self, SplineBed};
use crate::edit::Transaction;
use crate::edit::paint::eviction::{self, PendingSplats};
use crate::edit::transaction::spline_deltas::add_heights;
use crate::error::Result;
use crate::lava::ShapeId;
use crate::world::sample_weights::{self, SampleWeights};
use crate::world::{
    Grid, PATCHES_PER_TILE, PatchCoord, Spline, SplineDelta, TileCoord, TileSource, sample_spline,
};

/// The patches whose heights or paint a spline may change. This includes the footprint's neighbours, because an
/// eviction fades into the next patch.
pub(super) fn affected_patches(spline: &Spline, grid: Grid) -> BTreeSet<PatchCoord> {
    let footprint = bed::footprint(&sample_spline(&spline.points), grid).into_keys();
    footprint.flat_map(PatchCoord::neighbourhood).filter(|&patch| grid.stores_patch(patch)).collect()
}

pub(super) fn apply_spline(
    spline: &Spline,
    part: std::ops::Range<f32>,
    transaction: &mut Transaction,
) -> Result<()> {
    let ground = transaction.ground_now();
    let step = transaction.contents.grid().step;
    let bed = SplineBed::among(spline, &transaction.contents, ground)?;
    let applied =
        transaction.par_map_patches(&Vec::from_iter(bed.footprint.keys().copied()), part, |patch| {
            bed.apply_to_patch(patch, ground).map(|(heights, planes)| (heights, planes.quantise()))
        })?;
    let pending: PendingSplats = applied.iter().map(|(patch, (_, splat))| (*patch, splat.clone())).collect();
    let materials: Vec<_> = spline.points.iter().map(|point| point.material).collect();
    let (paint, evicted) =
        eviction::fit_to_material_limit(&pending, &materials, ground, &transaction.contents)?;
    transaction.evicted.extend(evicted);
    let blank = || Arc::new(SplineDelta::blank(step));
    for (patch, (heights, _)) in applied {
        let old = transaction.ground_now().heights(patch)?;
        transaction.set_heights(patch, heights)?;
        let new = transaction.ground_now().heights(patch)?;
        if new != old {
            let tile = transaction.tile_mut(patch.tile())?;
            let delta = Arc::make_mut(tile.spline_deltas.entry(spline.id).or_insert_with(blank));
            delta.change.heights[patch.index_in_tile()] = add_heights(&new, &old, -1.0);
        }
    }
    for (patch, splat) in paint {
        if splat != transaction.ground_now().splat(patch)? {
            let tile = transaction.tile_mut(patch.tile())?;
            let index = patch.index_in_tile();
            let delta = Arc::make_mut(tile.spline_deltas.entry(spline.id).or_insert_with(blank));
            delta.applied_splats[index] = splat.clone();
            delta.change.splats[index] = std::mem::replace(&mut tile.ground.splats[index], splat);
        }
    }
    Ok(())
}

/// Unapplies a spline from these tiles, and from any that its delta has spread to from them.
pub(super) fn unapply_spline(
    id: ShapeId,
    tiles: BTreeSet<TileCoord>,
    transaction: &mut Transaction,
) -> Result<()> {
    let grid = transaction.contents.grid();
    let mut next = Vec::from_iter(tiles.iter().copied());
    let mut seen = tiles;
    let mut pending = PendingSplats::new();
    let mut painted_since = Vec::new();
    while let Some(coord) = next.pop() {
        let Some(delta) = transaction.tile(coord)?.spline_deltas.get(&id).cloned() else { continue };
        let changed = coord
            .patches()
            .filter(|patch| delta.change.heights[patch.index_in_tile()].iter().any(|&change| change != 0.0));
        let around = changed.flat_map(PatchCoord::neighbourhood).filter(|&patch| grid.stores_patch(patch));
        next.extend(around.map(PatchCoord::tile).filter(|&tile| seen.insert(tile)));
        let tile = transaction.tile_mut(coord)?;
        tile.spline_deltas.remove(&id);
        for index in 0..PATCHES_PER_TILE {
            if delta.change.heights[index].iter().any(|&change| change != 0.0) {
                tile.ground.heights[index] =
                    add_heights(&tile.ground.heights[index], &delta.change.heights[index], -1.0);
            }
            let replaced = &delta.change.splats[index];
            let applied = &delta.applied_splats[index];
            let now = &tile.ground.splats[index];
            if replaced != applied && grid.stores_patch(coord.patch(index)) {
                let restored = |i: usize| {
                    without_spline([replaced, applied, now].map(|splat| SampleWeights::at(splat, i)))
                };
                painted_since.extend(now.materials().filter(|&material| !applied.contains(material)));
                let splat = if now == applied {
                    replaced.clone()
                } else {
                    Arc::new(sample_weights::build_splat(grid.step.patch_samples(), None, restored))
                };
                pending.insert(coord.patch(index), splat);
            }
        }
    }
    eviction::apply_splats(&pending, &painted_since, transaction)
}

/// Replaces what remains of a spline's paint with the paint that it covered. Later paint stays.
fn without_spline([replaced, applied, mut now]: [SampleWeights; 3]) -> SampleWeights {
    let covered = SampleWeights::from_weights(
        replaced.iter().map(|(material, weight)| (material, weight - applied.weight_of(material))),
    );
    for (material, weight) in applied.iter() {
        let remaining = now.weight_of(material) * (1.0 - replaced.weight_of(material) / weight).max(0.0);
        now.add(material, -remaining);
        now.add_scaled(&covered, remaining);
    }
    SampleWeights::from_weights(now.iter())
}
