//! Merging a tile's terrain, sample by sample.

use std::sync::Arc;

use super::conflict_mask::ConflictMask;
use super::{merge_sets, spline_deltas};
use crate::error::{Error, Result, ensure};
use crate::world::{
    Channel, ChannelKind, CropMark, MergeStrategy, PATCHES_PER_TILE, Tile, TileConflict, TilePart, TileProps,
    trivial_merge,
};

/// Marks as conflicts the samples beyond the new edge that were changed by the side which did not crop.
fn mark_crop_conflicts(mark: CropMark, [base, edited]: [&Tile; 2], conflict_mask: &mut ConflictMask) {
    let step = base.step();
    let kept = mark.kept_samples(step);
    for (index, patch) in mark.tile.patches().enumerate() {
        let is_cut = Vec::from_iter(patch.samples(step).samples().map(|sample| !kept.contains(sample)));
        for channel in Channel::all() {
            let is_changed = base.channel(channel).differing_samples(edited.channel(channel), index);
            // A change to a channel that cannot conflict is still lost with the ground that was cropped away.
            let bit = channel.info().conflict_bit.unwrap_or(Channel::Ground.conflict_bit());
            conflict_mask.mark(index, bit, (0..is_cut.len()).map(|i| is_cut[i] && is_changed[i]));
        }
    }
}

pub(super) fn merge(versions: [&Tile; 3], limit: usize) -> Result<Tile> {
    let [base, ours, theirs] = versions;
    let mut conflict_mask = ConflictMask::default();
    match CropMark::new_since_base(versions.map(|tile| tile.cropped)) {
        [Some(own), Some(other)] => {
            let cut = |tile: &Tile| {
                [own, other].iter().fold(tile.clone(), |tile, mark| {
                    tile.cropped_to(mark.tile, mark.kept_samples(tile.step()))
                })
            };
            return merge_samples(versions.map(cut).each_ref(), conflict_mask, limit);
        }
        [Some(mark), None] => mark_crop_conflicts(mark, [base, theirs], &mut conflict_mask),
        [None, Some(mark)] => mark_crop_conflicts(mark, [base, ours], &mut conflict_mask),
        [None, None] => {}
    }
    merge_samples(versions, conflict_mask, limit)
}

/// The samples of the base's conflicts that both sides have resolved. The base cannot show who changed these.
fn unknown_in_base([base, ours, theirs]: [&Tile; 3]) -> ConflictMask {
    let mut unknown = ConflictMask::default();
    for conflict in &base.conflicts {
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

/// Merges every channel and part. `conflict_mask` holds the samples that are already known to conflict.
fn merge_samples(
    versions: [&Tile; 3],
    mut conflict_mask: ConflictMask,
    material_limit: usize,
) -> Result<Tile> {
    let unknown_in_base = unknown_in_base(versions);
    spline_deltas::mark_conflicts(versions, &unknown_in_base, &mut conflict_mask);
    let mut merge =
        TileMerge { versions, unknown_in_base, conflict_mask, material_limit, merged: versions[1].clone() };
    for patch in 0..PATCHES_PER_TILE {
        for channel in Channel::all() {
            merge.merge_patch(channel, patch);
        }
    }
    for part in TilePart::all() {
        merge.merge_part(part)?;
    }
    Ok(merge.merged)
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

    fn merge_part(&mut self, part: TilePart) -> Result<()> {
        let versions = self.versions;
        match part {
            TilePart::SplineDeltas => {
                self.merged.spline_deltas = spline_deltas::merge(versions, &self.conflict_mask);
            }
            // Props have a file of their own, which is merged separately.
            TilePart::Props => {}
            TilePart::Conflicts => self.merge_conflicts()?,
            TilePart::CropMark => {
                self.merged.cropped = MergeStrategy::Ours.pick(versions.map(|tile| tile.cropped)).flatten();
            }
            TilePart::UnknownSections => {
                let sections =
                    trivial_merge(versions.map(|tile| &tile.unknown_sections)).ok_or_else(|| {
                        Error::new(
                            "both sides changed a section of the tile that needs a newer version of Caldera",
                        )
                    })?;
                self.merged.unknown_sections.clone_from(sections);
            }
        }
        Ok(())
    }

    /// Keeps the conflicts that neither side has resolved, and adds this merge's own.
    fn merge_conflicts(&mut self) -> Result<()> {
        let [_, ours, theirs] = self.versions;
        let mut conflicts = Vec::from_iter(merge_sets(self.versions.map(|tile| &tile.conflicts[..])));
        if !self.conflict_mask.is_empty() {
            let terrain_only = |tile: &Tile| Tile {
                props: Ok(TileProps::empty().clone()),
                conflicts: Vec::new(),
                unknown_sections: Vec::new(),
                ..tile.clone()
            };
            let mask = self.conflict_mask.to_shared();
            conflicts.push(Arc::new(TileConflict { mask, sides: [ours, theirs].map(terrain_only) }));
        }
        ensure!(conflicts.len() <= TileConflict::MAX_PER_TILE, "resolve the tile's earlier conflicts first");
        self.merged.conflicts = conflicts;
        Ok(())
    }
}
