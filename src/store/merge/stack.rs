//! Merging tiles that have stacks. The bedrock and each entry are merged on their own, and the finished land is
//! composited from the result. So work on different layers never conflicts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::conflict_mask::ConflictMask;
use super::repaints;
use super::terrain::{NewConflicts, merge_land, unknown_in_base};
use crate::lava::ShapeId;
use crate::world::{
    Channel, CropMark, Entry, EntryKey, LayerBlend, Layers, MAX_PATCH_MATERIALS, MergeStrategy,
    PATCHES_PER_TILE, Tile, TileCoord, trivial_merge,
};

/// Each conflict keeps both sides whole, so conflicts on more layers than this are kept as one.
const MAX_SEPARATE_CONFLICTS: usize = 2;

/// Merges into a copy of ours. `cropped` holds the samples that one side changed and the other cropped away.
pub(super) fn merge(
    coord: TileCoord,
    originals: [&Tile; 3],
    cropped: &ConflictMask,
    limit: usize,
) -> (Tile, NewConflicts) {
    let [ours, theirs] = &repaints::without_overlaps(originals);
    let versions @ [base, ..] = [originals[0], ours, theirs];
    let mut merged = ours.clone();
    let keys = BTreeSet::from_iter(
        versions.iter().flat_map(|tile| tile.entries().map(|(key, _)| key)).chain([EntryKey::BEDROCK]),
    );
    let layers = BTreeSet::from_iter(keys.iter().map(|key| key.layer));
    let mut conflicts = NewConflicts::new();
    for &layer in &layers {
        let (generated, by_hand): (Vec<EntryKey>, _) =
            keys.iter().filter(|key| key.layer == layer).partition(|key| key.is_generated());
        if let Some(keeper) = sole_keeper(layer, versions).filter(|_| cropped.is_empty()) {
            let stack = merged.stack_mut();
            stack.entries.retain(|key, _| key.layer != layer);
            stack.entries.extend(
                originals[keeper]
                    .entries()
                    .filter(|(key, _)| key.layer == layer)
                    .map(|(key, entry)| (key, entry.clone())),
            );
            continue;
        }
        let mut mask = cropped.clone();
        mark_work_at_different_ranks(&by_hand, versions, &mut mask);
        let known = mask.clone();
        for key in by_hand {
            let lands = versions.map(|tile| tile.projected(key));
            // The map's limit applies to the finished land alone.
            let (land, found) = merge_land(
                lands.each_ref(),
                unknown_in_base(versions, layer),
                known.clone(),
                MAX_PATCH_MATERIALS,
            );
            merged.unproject(key, &land);
            mask.include(&found);
        }
        for key in generated {
            match merge_generated(versions.map(|tile| tile.entry(key))) {
                Some(entry) => merged.stack_mut().entries.insert(key, entry),
                None => merged.stack_mut().entries.remove(&key),
            };
        }
        if !mask.is_empty() {
            conflicts.push(([layer].into(), mask));
        }
    }
    if !cropped.is_empty() || conflicts.len() > MAX_SEPARATE_CONFLICTS {
        conflicts =
            Vec::from_iter(conflicts.into_iter().reduce(|(mut layers, mut mask), (more_layers, more)| {
                layers.extend(more_layers);
                mask.include(&more);
                (layers, mask)
            }));
    }
    repaints::merge_origins(originals, &mut merged);
    merged.stack_mut().layers =
        layers.iter().filter_map(|&id| Some((id, merge_blend(id, versions)?))).collect();
    if let Some(mark) = CropMark::new_since_base(versions.map(|tile| tile.cropped))[0] {
        merged = merged.cropped_to(coord, mark.kept_samples(merged.step()));
    }
    let [_, ours, theirs] = originals;
    let changed_first = if ours.has_same_samples(base) { [theirs, ours] } else { [ours, theirs] };
    merged.composite_alone(coord, &Layers::default(), limit, &changed_first);
    (merged, conflicts)
}

fn entries_of(layer: ShapeId, tile: &Tile) -> BTreeMap<EntryKey, &Arc<Entry>> {
    tile.entries().filter(|(key, _)| key.layer == layer).collect()
}

/// The version that has work on a layer, if the other took the layer out of the tile. The work is kept whole, for the
/// designer who resolves the layer's conflict.
fn sole_keeper(layer: ShapeId, versions: [&Tile; 3]) -> Option<usize> {
    let keeper = match versions.map(|tile| tile.has_layer(layer)) {
        [true, true, false] => 1,
        [true, false, true] => 2,
        _ => return None,
    };
    // Resolving a conflict on it is work too.
    let has_worked = entries_of(layer, versions[keeper]) != entries_of(layer, versions[0])
        || !unknown_in_base(versions, layer).is_empty();
    has_worked.then_some(keeper)
}

/// Whether one side took a layer out of the tile while the other worked on it there.
pub(super) fn has_work_on_removed_layer(versions: [&Tile; 3]) -> bool {
    let mut layers = versions[0].stack.iter().flat_map(|stack| stack.layers.keys());
    let [ours, theirs] = &repaints::without_overlaps(versions);
    layers.any(|&layer| sole_keeper(layer, [versions[0], ours, theirs]).is_some())
}

/// Two sides' work on one layer overlaps even if a landform has put it into different entries.
fn mark_work_at_different_ranks(
    keys: &[EntryKey],
    [base, ours, theirs]: [&Tile; 3],
    mask: &mut ConflictMask,
) {
    for (channel, patch) in
        Channel::all().flat_map(|channel| (0..PATCHES_PER_TILE).map(move |patch| (channel, patch)))
    {
        let changes = |side: &Tile, other: &Tile| {
            let change = |&key: &EntryKey| {
                let [old, new, others] = [base, side, other].map(|tile| tile.land_of(key).channel(channel));
                let is_own = old.differs_in(new, patch) && new.differs_in(others, patch);
                is_own.then(|| (key, old.differing_samples(new, patch), new.differing_samples(others, patch)))
            };
            Vec::from_iter(keys.iter().filter_map(change))
        };
        let their_changes = changes(theirs, ours);
        for (our_key, we_changed, ours_differs) in changes(ours, theirs) {
            for (_, they_changed, theirs_differs) in their_changes.iter().filter(|(key, ..)| *key != our_key)
            {
                let overlaps =
                    |i: usize| we_changed[i] && ours_differs[i] && they_changed[i] && theirs_differs[i];
                mask.mark(patch, channel.conflict_bit(), (0..we_changed.len()).map(overlaps));
            }
        }
    }
}

/// A landform's or a spline's output never conflicts. If both sides changed its settings, that is a conflict in its
/// list, and resolving it makes the output again. Otherwise each side changed only the land under it.
fn merge_generated(versions: [Option<&Arc<Entry>>; 3]) -> Option<Arc<Entry>> {
    if let Some(entry) = trivial_merge(versions) {
        return entry.cloned();
    }
    let [base, ours, theirs] = versions;
    let (Some(base), Some(ours), Some(theirs)) = (base, ours, theirs) else {
        return if base.is_some() { None } else { ours.cloned() };
    };
    let mut merged = Entry::clone(ours);
    let is_changed = |side: &Entry, patch: usize| {
        let weights = |entry: &Entry| entry.mask.as_ref().map(|mask| mask.weights[patch].clone());
        weights(side) != weights(base)
            || Channel::all()
                .any(|channel| side.land.channel(channel).differs_in(base.land.channel(channel), patch))
    };
    for patch in (0..PATCHES_PER_TILE).filter(|&patch| !is_changed(ours, patch)) {
        merged.copy_patch(theirs, patch);
    }
    Some(Arc::new(merged))
}

fn merge_blend(layer: ShapeId, versions: [&Tile; 3]) -> Option<LayerBlend> {
    match versions.map(|tile| tile.stack.as_ref()?.layers.get(&layer).copied()) {
        [Some(base), Some(ours), Some(theirs)] => Some(LayerBlend {
            order: MergeStrategy::Ours.pick([base.order, ours.order, theirs.order])?,
            opacity: MergeStrategy::Ours.pick([base.opacity, ours.opacity, theirs.opacity])?,
        }),
        [_, ours, theirs] => ours.or(theirs),
    }
}
