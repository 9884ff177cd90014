//! Merging the auto-paint that followed an object. It gives way to the other side's changes, and so never conflicts.

use std::collections::BTreeSet;

use crate::world::{Channel, EntryKey, MAX_PATCH_MATERIALS, Tile, trivial_merge};

/// The patches of entries that any version has repainted.
fn repainted(versions: [&Tile; 3]) -> BTreeSet<(EntryKey, usize)> {
    let entries = versions.into_iter().flat_map(Tile::entries);
    entries.flat_map(|(key, entry)| entry.repaints.keys().map(move |&patch| (key, patch))).collect()
}

/// Ours and theirs, without their repaints of the samples that the other has changed. Of two repaints, ours stays.
pub(super) fn without_overlaps(versions @ [base, ours, theirs]: [&Tile; 3]) -> [Tile; 2] {
    let [mut ours, mut theirs] = [ours.clone(), theirs.clone()];
    for (key, patch) in repainted(versions) {
        give_way(key, patch, &mut theirs, [base, &ours]);
        give_way(key, patch, &mut ours, [base, &theirs]);
    }
    [ours, theirs]
}

fn give_way(key: EntryKey, patch: usize, side: &mut Tile, [base, other]: [&Tile; 2]) {
    let old = base.entry_or_empty(key);
    if side.entry(key).is_none_or(|entry| entry.paint_origin(patch) != old.paint_origin(patch)) {
        return;
    }
    let materials = [&*side, other].map(|tile| tile.land_of(key).ground.splats[patch].materials());
    let is_crowded = BTreeSet::from_iter(materials.into_iter().flatten()).len() > MAX_PATCH_MATERIALS;
    let is_removed = base.has_layer(key.layer) && !other.has_layer(key.layer);
    let mut is_taken = vec![is_crowded || is_removed; base.step().patch_samples()];
    for key in base.hand_keys().chain(other.hand_keys()).filter(|other| other.layer == key.layer) {
        let [old, new] = [base, other].map(|tile| tile.land_of(key).channel(Channel::Paint));
        for (is_taken, is_changed) in is_taken.iter_mut().zip(old.differing_samples(new, patch)) {
            *is_taken |= is_changed;
        }
    }
    let entry = side.stack_mut().entry_mut(key);
    entry.land.channel_mut(Channel::Paint).take_samples(old.land.channel(Channel::Paint), patch, &is_taken);
    entry.share_if_blank(Channel::Paint, patch);
    entry.repaints.remove(&patch);
    entry.repaints.extend(old.repaints.get_key_value(&patch));
}

/// Gives each repainted patch the origin of the side that worked on it, for later merges.
pub(super) fn merge_origins(versions: [&Tile; 3], merged: &mut Tile) {
    for (key, patch) in repainted(versions) {
        let origin = trivial_merge(versions.map(|tile| tile.entry_or_empty(key).paint_origin(patch)));
        if merged.entry(key).is_some() {
            let entry = merged.stack_mut().entry_mut(key);
            entry.repaints.remove(&patch);
            if let Some(origin) = origin {
                entry.set_paint_origin(patch, origin);
            }
        }
    }
}
