//! Merging a tile's terrain, sample by sample.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::conflict_mask::ConflictMask;
use super::{merge_sets, spline_deltas, stack};
use crate::error::{Error, Result, ensure};
use crate::lava::ShapeId;
use crate::world::{
    BASE_LAYER, Channel, ChannelKind, CropMark, HandPaint, MergeStrategy, PATCHES_PER_TILE, Tile,
    TileConflict, TileCoord, TilePart, TileProps, trivial_merge,
};

/// Marks as conflicts the samples beyond the new edge that were changed by the side which did not crop.
fn mark_crop_conflicts(mark: CropMark, [base, edited]: [&Tile; 2], conflict_mask: &mut ConflictMask) {
    let step = base.step();
    let kept = mark.kept_samples(step);
    let keys = BTreeSet::from_iter(base.hand_keys().chain(edited.hand_keys()));
    for (index, patch) in mark.tile.patches().enumerate() {
        let is_cut = Vec::from_iter(patch.samples(step).samples().map(|sample| !kept.contains(sample)));
        for [old, new] in
            keys.iter().map(|&key| [base.land_of(key), edited.land_of(key)]).chain([[base, edited]])
        {
            for channel in
                Channel::all().filter(|&channel| old.channel(channel).differs_in(new.channel(channel), index))
            {
                let is_changed = old.channel(channel).differing_samples(new.channel(channel), index);
                // A change to a channel that cannot conflict is still lost with the ground that was cropped away.
                let bit = channel.info().conflict_bit.unwrap_or(Channel::Ground.conflict_bit());
                conflict_mask.mark(index, bit, (0..is_cut.len()).map(|i| is_cut[i] && is_changed[i]));
            }
        }
    }
}

pub(super) fn merge(coord: TileCoord, versions: [&Tile; 3], limit: usize) -> Result<Tile> {
    let [base, ours, theirs] = versions;
    let mut cropped = ConflictMask::default();
    match CropMark::new_since_base(versions.map(|tile| tile.cropped)) {
        [Some(own), Some(other)] => {
            let cut = |tile: &Tile| {
                [own, other].iter().fold(tile.clone(), |tile, mark| {
                    tile.cropped_to(mark.tile, mark.kept_samples(tile.step()))
                })
            };
            return merge_tile(coord, versions.map(cut).each_ref(), cropped, limit);
        }
        [Some(mark), None] => mark_crop_conflicts(mark, [base, theirs], &mut cropped),
        [None, Some(mark)] => mark_crop_conflicts(mark, [base, ours], &mut cropped),
        [None, None] => {}
    }
    merge_tile(coord, versions, cropped, limit)
}

/// The samples in conflict, with the layers whose work they are.
pub(super) type NewConflicts = Vec<(BTreeSet<ShapeId>, ConflictMask)>;

/// Merges every channel and part. `cropped` holds the samples that one side changed and the other cropped away.
fn merge_tile(coord: TileCoord, versions: [&Tile; 3], cropped: ConflictMask, limit: usize) -> Result<Tile> {
    let (mut merged, conflicts) = if versions.iter().all(|tile| tile.stack.is_none()) {
        let (merged, mask) = merge_land(versions, unknown_in_base(versions, BASE_LAYER), cropped, limit);
        (merged, vec![([BASE_LAYER].into(), mask)])
    } else {
        stack::merge(coord, versions, &cropped, limit)
    };
    for part in TilePart::all() {
        match part {
            // These were merged with the samples that they describe.
            TilePart::Stack | TilePart::HandPaint | TilePart::SplineDeltas => {}
            // Props have a file of their own, which is merged separately.
            TilePart::Props => {}
            TilePart::Conflicts => merged.conflicts = merge_conflicts(versions, &conflicts)?,
            TilePart::CropMark => {
                merged.cropped = MergeStrategy::Ours.pick(versions.map(|tile| tile.cropped)).flatten()
            }
            TilePart::UnknownSections => {
                let sections =
                    trivial_merge(versions.map(|tile| &tile.unknown_sections)).ok_or_else(|| {
                        Error::new(
                            "both sides changed a section of the tile that needs a newer version of Caldera",
                        )
                    })?;
                merged.unknown_sections.clone_from(sections);
            }
        }
    }
    Ok(merged)
}

/// Keeps the conflicts that neither side has resolved, and adds this merge's own.
fn merge_conflicts(versions: [&Tile; 3], new: &NewConflicts) -> Result<Vec<Arc<TileConflict>>> {
    let [_, ours, theirs] = versions;
    let mut conflicts = Vec::from_iter(merge_sets(versions.map(|tile| &tile.conflicts[..])));
    let terrain_only = |tile: &Tile| Tile {
        props: Ok(TileProps::empty().clone()),
        conflicts: Vec::new(),
        unknown_sections: Vec::new(),
        ..tile.clone()
    };
    for (layers, mask) in new.iter().filter(|(_, mask)| !mask.is_empty()) {
        let sides = [ours, theirs].map(terrain_only);
        conflicts.push(Arc::new(TileConflict { mask: mask.to_shared(), sides, layers: layers.clone() }));
    }
    ensure!(conflicts.len() <= TileConflict::MAX_PER_TILE, "resolve the tile's earlier conflicts first");
    Ok(conflicts)
}

/// The samples of the base's conflicts on a layer that both sides have resolved. The base cannot show who changed these.
pub(super) fn unknown_in_base([base, ours, theirs]: [&Tile; 3], layer: ShapeId) -> ConflictMask {
    let mut unknown = ConflictMask::default();
    for conflict in base.conflicts.iter().filter(|conflict| conflict.layers.contains(&layer)) {
        if ours.conflicts.contains(conflict) || theirs.conflicts.contains(conflict) {
            continue;
        }
        for (&patch, bits) in &conflict.mask {
            unknown.mark_bits(patch, bits);
        }
    }
    unknown
}

/// The three-way merge of one tile.
struct TileMerge<'a> {
    /// The base, ours and theirs.
    versions: [&'a Tile; 3],
    unknown_in_base: ConflictMask,
    conflict_mask: ConflictMask,
    material_limit: usize,
    /// Starts as ours.
    merged: Tile,
}

/// Merges the channels and spline deltas of tiles that have no stack, into a copy of ours. `conflict_mask` holds the
/// samples that are already known to conflict, and is returned with the rest.
pub(super) fn merge_land(
    versions: [&Tile; 3],
    unknown_in_base: ConflictMask,
    mut conflict_mask: ConflictMask,
    material_limit: usize,
) -> (Tile, ConflictMask) {
    spline_deltas::mark_conflicts(versions, &unknown_in_base, &mut conflict_mask);
    let mut merge =
        TileMerge { versions, unknown_in_base, conflict_mask, material_limit, merged: versions[1].clone() };
    for patch in 0..PATCHES_PER_TILE {
        for channel in Channel::all() {
            merge.merge_patch(channel, patch);
        }
    }
    let TileMerge { mut merged, conflict_mask, .. } = merge;
    merged.spline_deltas = spline_deltas::merge(versions, &conflict_mask);
    merged.hand_paint = HandPaint::merged(versions.map(|tile| &tile.hand_paint));
    (merged, conflict_mask)
}

impl TileMerge<'_> {
    fn merge_patch(&mut self, channel: Channel, patch: usize) {
        let [base, ours, theirs] = self.versions.map(|tile| tile.channel(channel));
        if !ours.differs_in(theirs, patch) {
            return;
        }
        if !self.conflict_mask.touches(patch) && !self.unknown_in_base.touches(patch) {
            if !theirs.differs_in(base, patch) {
                return;
            }
            if !ours.differs_in(base, patch) {
                self.merged.channel_mut(channel).copy_patch(theirs, patch);
                return;
            }
        }
        let bit = channel.conflict_bit();
        let [we_changed, they_changed] = [ours, theirs].map(|side| {
            let differs = side.differing_samples(base, patch).into_iter().enumerate();
            Vec::from_iter(differs.map(|(i, differs)| differs || self.unknown_in_base.has(patch, i, bit)))
        });
        let samples = 0..we_changed.len();
        let is_taken = |i: usize| !we_changed[i] && !self.conflict_mask.has(patch, i, bit);
        let is_taken = Vec::from_iter(samples.clone().map(is_taken));
        self.merged.channel_mut(channel).take_samples(theirs, patch, &is_taken);

        // A merge never evicts a material: if there would be too many, it keeps our patch.
        let fits = self.fits_material_limit(channel, patch);
        if !fits {
            self.merged.channel_mut(channel).copy_patch(ours, patch);
        }
        let sides_differ = ours.differing_samples(theirs, patch);
        let is_conflict = |i: usize| sides_differ[i] && (!fits || we_changed[i] && they_changed[i]);
        self.conflict_mask.mark(patch, bit, samples.map(is_conflict));
    }

    fn fits_material_limit(&self, channel: Channel, patch: usize) -> bool {
        let ChannelKind::Splats(sheet) = channel.kind() else { return true };
        let count = |tile: &Tile| tile.sheet(sheet).splats[patch].materials().len();
        let [_, ours, theirs] = self.versions;
        // A side whose patch already exceeds the limit must have raised it.
        count(&self.merged) <= self.material_limit.max(count(ours)).max(count(theirs))
    }
}
