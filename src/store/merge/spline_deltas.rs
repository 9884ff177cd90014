//! Merging what roads and rivers did to a tile. A trace follows the land that it describes: where that stays ours, so
//! does the trace.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::terrain::{Contested, mixed};
use crate::lava::ShapeId;
use crate::world::{Dispute, MAX_PATCH_MATERIALS, PATCHES_PER_TILE, Sheet, Tile, Trace, settled};

/// Each spline's trace in the base, ours and theirs.
fn all<'a>(versions: [&'a Tile; 3], blank: &'a Trace) -> impl Iterator<Item = (ShapeId, [&'a Trace; 3])> {
    let ids = BTreeSet::from_iter(versions.iter().flat_map(|tile| tile.traces.keys().copied()));
    ids.into_iter().map(move |id| (id, versions.map(|tile| tile.traces.get(&id).map_or(blank, Arc::as_ref))))
}

/// Flattening a road's bed may change only its trace. That is still a change, which giving the ground back overlaps.
pub(super) fn contest(versions: [&Tile; 3], contested: &mut Contested) {
    let blank = Trace::blank(versions[0].step());
    for (_, traces) in all(versions, &blank) {
        for patch in 0..PATCHES_PER_TILE {
            let [base, ours, theirs] = traces.map(|trace| &trace.change.heights[patch]);
            if ours == base && theirs == base {
                continue;
            }
            let heights = versions.map(|tile| &tile.ground.heights[patch]);
            let is_contested = |i: usize| {
                let samples =
                    [(heights[0][i], base[i]), (heights[1][i], ours[i]), (heights[2][i], theirs[i])];
                settled(samples).is_none() && heights[1][i] != heights[2][i]
            };
            contested.mark(patch, Dispute::heights_bit(Sheet::Ground), (0..base.len()).map(is_contested));
        }
    }
}

pub(super) fn merge(versions: [&Tile; 3], contested: &Contested) -> BTreeMap<ShapeId, Arc<Trace>> {
    let blank = Trace::blank(versions[0].step());
    let merged = all(versions, &blank).map(|(id, traces)| (id, Arc::new(trace(traces, contested))));
    merged.filter(|(_, trace)| **trace != blank).collect()
}

fn trace(versions: [&Trace; 3], contested: &Contested) -> Trace {
    let [base, ours, theirs] = versions;
    let (mut merged, samples) = (ours.clone(), ours.change.heights[0].len());
    for patch in 0..PATCHES_PER_TILE {
        let heights = versions.map(|trace| &trace.change.heights[patch]);
        if heights[2] != heights[0] {
            let height = |i: usize| match settled(heights.map(|heights| heights[i])) {
                Some(height) if !contested.has(patch, i, Dispute::heights_bit(Sheet::Ground)) => height,
                _ => heights[1][i],
            };
            merged.change.heights[patch] = (0..samples).map(height).collect();
        }
        let paint = versions.map(|trace| [&trace.change.splats[patch], &trace.laid[patch]]);
        if paint[2] == paint[0] || paint[2] == paint[1] {
            continue;
        }
        let is_theirs = |i: usize| {
            let entry = |trace: &Trace| {
                let layers = [&trace.change.splats[patch], &trace.laid[patch]]
                    .map(|splat| Vec::from_iter(splat.layers(i)));
                trace.has_painted(patch, i).then_some(layers)
            };
            !contested.has(patch, i, Dispute::paint_bit(Sheet::Ground))
                && (paint[1] == paint[0] || entry(ours) == entry(base) && entry(theirs) != entry(base))
        };
        let is_theirs = Vec::from_iter((0..samples).map(is_theirs));
        let both = [0, 1].map(|which| mixed([paint[1][which], paint[2][which]], |i| is_theirs[i]));
        if both.iter().all(|splat| splat.materials().len() <= MAX_PATCH_MATERIALS) {
            [merged.change.splats[patch], merged.laid[patch]] = both.map(Arc::new);
        }
    }
    merged
}
