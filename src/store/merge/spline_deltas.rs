//! Merging spline deltas: the changes that roads and rivers made to a tile. A delta follows the terrain that it
//! describes, so wherever the merge keeps our terrain, it keeps our delta.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::conflict_mask::ConflictMask;
use crate::lava::ShapeId;
use crate::world::{
    Channel, MAX_PATCH_MATERIALS, PATCHES_PER_TILE, PatchData, SplineDelta, Tile, trivial_merge,
};

/// Each spline's delta in the base, ours and theirs.
fn delta_versions<'a>(
    versions: [&'a Tile; 3],
    blank: &'a SplineDelta,
) -> impl Iterator<Item = (ShapeId, [&'a SplineDelta; 3])> {
    let ids = BTreeSet::from_iter(versions.iter().flat_map(|tile| tile.spline_deltas.keys().copied()));
    ids.into_iter()
        .map(move |id| (id, versions.map(|tile| tile.spline_deltas.get(&id).map_or(blank, Arc::as_ref))))
}

/// Marks the samples where the deltas conflict. Flattening the ground under a road may change only its delta, but that
/// still conflicts with the other side removing the road and restoring the ground.
pub(super) fn mark_conflicts(
    versions: [&Tile; 3],
    unknown_in_base: &ConflictMask,
    conflict_mask: &mut ConflictMask,
) {
    let bit = Channel::Ground.conflict_bit();
    let blank = SplineDelta::blank(versions[0].step());
    for (_, deltas) in delta_versions(versions, &blank) {
        for patch in 0..PATCHES_PER_TILE {
            let [base, ours, theirs] = deltas.map(|delta| &delta.change.heights[patch]);
            if ours == base && theirs == base {
                continue;
            }
            let heights = versions.map(|tile| &tile.ground.heights[patch]);
            let is_conflict = |i: usize| {
                let samples =
                    [(heights[0][i], base[i]), (heights[1][i], ours[i]), (heights[2][i], theirs[i])];
                let both_changed = trivial_merge(samples).is_none() || unknown_in_base.has(patch, i, bit);
                both_changed && heights[1][i] != heights[2][i]
            };
            conflict_mask.mark(patch, bit, (0..base.len()).map(is_conflict));
        }
    }
}

pub(super) fn merge(
    versions: [&Tile; 3],
    conflict_mask: &ConflictMask,
) -> BTreeMap<ShapeId, Arc<SplineDelta>> {
    let blank = SplineDelta::blank(versions[0].step());
    let merged = delta_versions(versions, &blank)
        .map(|(id, deltas)| (id, Arc::new(merge_delta(deltas, conflict_mask))));
    merged.filter(|(_, delta)| **delta != blank).collect()
}

fn merge_delta(versions: [&SplineDelta; 3], conflict_mask: &ConflictMask) -> SplineDelta {
    let [base, ours, theirs] = versions;
    let mut merged = ours.clone();
    let samples = ours.change.heights[0].len();
    for patch in 0..PATCHES_PER_TILE {
        let heights = versions.map(|delta| &delta.change.heights[patch]);
        if heights[2] != heights[0] {
            let height = |i: usize| match trivial_merge(heights.map(|heights| heights[i])) {
                Some(height) if !conflict_mask.has(patch, i, Channel::Ground.conflict_bit()) => height,
                _ => heights[1][i],
            };
            merged.change.heights[patch] = (0..samples).map(height).collect();
        }
        let paint = versions.map(|delta| [&delta.change.splats[patch], &delta.applied_splats[patch]]);
        if paint[2] == paint[0] || paint[2] == paint[1] {
            continue;
        }
        let is_theirs = |i: usize| {
            let entry = |delta: &SplineDelta| {
                let weights = [&delta.change.splats[patch], &delta.applied_splats[patch]]
                    .map(|splat| Vec::from_iter(splat.weights_at(i)));
                delta.has_painted(patch, i).then_some(weights)
            };
            !conflict_mask.has(patch, i, Channel::Paint.conflict_bit())
                && (paint[1] == paint[0] || entry(ours) == entry(base) && entry(theirs) != entry(base))
        };
        let is_theirs = Vec::from_iter((0..samples).map(is_theirs));
        let both = [0, 1].map(|which| paint[1][which].select(paint[2][which], &is_theirs));
        if both.iter().all(|splat| splat.materials().len() <= MAX_PATCH_MATERIALS) {
            [merged.change.splats[patch], merged.applied_splats[patch]] = both;
        }
    }
    merged
}
