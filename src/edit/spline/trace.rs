//! Laying splines so that they can be lifted again. Each tile keeps a trace of what each did to it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::bed::{self, Bed};
use crate::edit::Transaction;
use crate::edit::kernels::sample_weights::{self, Mix};
use crate::edit::paint::eviction::{self, Wishes};
use crate::error::Result;
use crate::lava::ShapeId;
use crate::world::{
    Grid, HeightPatch, PATCHES_PER_TILE, PatchCoord, Spline, TileCoord, Tiles, Trace, course, round_height,
};

/// The patches whose heights or paint a spline may change: an eviction fades into the next patch.
pub(super) fn reach(spline: &Spline, grid: Grid) -> BTreeSet<PatchCoord> {
    let footprint = bed::footprint(&course(&spline.points), grid).into_keys();
    footprint.flat_map(PatchCoord::neighbourhood).filter(|&patch| grid.stores(patch)).collect()
}

pub(super) fn combined(one: &[f32], other: &[f32], sign: f32) -> HeightPatch {
    one.iter().zip(other).map(|(one, other)| round_height(one + sign * other)).collect()
}

pub(super) fn lay(spline: &Spline, part: std::ops::Range<f32>, transaction: &mut Transaction) -> Result<()> {
    let (ground, step) = (transaction.now(), transaction.contents.grid().step);
    let bed = Bed::over(spline, ground)?;
    let laid = transaction.for_patches(&Vec::from_iter(bed.footprint.keys().copied()), part, |patch| {
        bed.laid_on(patch, ground).map(|(heights, shares)| (heights, shares.rounded()))
    })?;
    let wishes: Wishes = laid.iter().map(|(patch, (_, splat))| (*patch, splat.clone())).collect();
    let materials: Vec<_> = spline.points.iter().map(|point| point.material).collect();
    let (paint, evicted) = eviction::within_limit(&wishes, &materials, ground, &transaction.contents)?;
    transaction.evicted.extend(evicted);
    let blank = || Arc::new(Trace::blank(step));
    for (patch, (heights, _)) in laid {
        let heights = transaction.eased_heights(patch, heights)?;
        if heights != transaction.now().heights(patch)? {
            let (tile, index) = (transaction.tile_mut(patch.tile())?, patch.index_in_tile());
            let trace = Arc::make_mut(tile.traces.entry(spline.id).or_insert_with(blank));
            trace.change.heights[index] = combined(&heights, &tile.ground.heights[index], -1.0);
            tile.ground.heights[index] = heights;
        }
    }
    for (patch, splat) in paint {
        if splat != transaction.now().splat(patch)? {
            let (tile, index) = (transaction.tile_mut(patch.tile())?, patch.index_in_tile());
            let trace = Arc::make_mut(tile.traces.entry(spline.id).or_insert_with(blank));
            trace.laid[index] = splat.clone();
            trace.change.splats[index] = std::mem::replace(&mut tile.ground.splats[index], splat);
        }
    }
    Ok(())
}

/// Takes a spline off these tiles, and off those that its trace has spread to from them.
pub(super) fn lift(id: ShapeId, tiles: BTreeSet<TileCoord>, transaction: &mut Transaction) -> Result<()> {
    let (grid, mut next, mut seen) =
        (transaction.contents.grid(), Vec::from_iter(tiles.iter().copied()), tiles);
    let (mut wishes, mut painted_since) = (Wishes::new(), Vec::new());
    while let Some(coord) = next.pop() {
        let Some(trace) = transaction.tile(coord)?.traces.get(&id).cloned() else { continue };
        let traced = coord
            .patches()
            .filter(|patch| trace.change.heights[patch.index_in_tile()].iter().any(|&change| change != 0.0));
        let around = traced.flat_map(PatchCoord::neighbourhood).filter(|&patch| grid.stores(patch));
        next.extend(around.map(PatchCoord::tile).filter(|&tile| seen.insert(tile)));
        let tile = transaction.tile_mut(coord)?;
        tile.traces.remove(&id);
        for index in 0..PATCHES_PER_TILE {
            if trace.change.heights[index].iter().any(|&change| change != 0.0) {
                tile.ground.heights[index] =
                    combined(&tile.ground.heights[index], &trace.change.heights[index], -1.0);
            }
            let (replaced, laid, now) =
                (&trace.change.splats[index], &trace.laid[index], &tile.ground.splats[index]);
            if replaced != laid && grid.stores(coord.patch(index)) {
                let restored =
                    |i: usize| without_spline([replaced, laid, now].map(|splat| Mix::at(splat, i)));
                painted_since.extend(now.materials().filter(|&material| !laid.holds(material)));
                let splat = if now == laid {
                    replaced.clone()
                } else {
                    Arc::new(sample_weights::splat_of(grid.step.patch_samples(), None, restored))
                };
                wishes.insert(coord.patch(index), splat);
            }
        }
    }
    eviction::lay_paint(&wishes, &painted_since, transaction)
}

/// Whatever is left of the paint that a spline brought gives way to what that covered. Later paint stays.
fn without_spline([replaced, laid, mut now]: [Mix; 3]) -> Mix {
    let covered =
        Mix::of(replaced.layers().map(|(material, weight)| (material, weight - laid.weight_of(material))));
    for (material, weight) in laid.layers() {
        let left = now.weight_of(material) * (1.0 - replaced.weight_of(material) / weight).max(0.0);
        now.add(material, -left);
        now.pour(&covered, left);
    }
    Mix::of(now.layers())
}
