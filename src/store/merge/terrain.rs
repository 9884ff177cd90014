//! Merging a tile's terrain, sample by sample.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{merge_sets, spline_deltas};
use crate::error::{Error, Result, ensure};
use crate::world::{
    CropMark, MaterialKey, MergeStrategy, PATCHES_PER_TILE, Sheet, SplatPatch, Tile, TileConflict, TileProps,
    plane_or_insert, trivial_merge,
};

/// A byte of [`TileConflict`] bits for each sample, by patch.
#[derive(Default)]
pub(super) struct ConflictMask(BTreeMap<usize, Vec<u8>>);

impl ConflictMask {
    pub fn mark(&mut self, patch: usize, bit: u8, samples: impl ExactSizeIterator<Item = bool>) {
        let count = samples.len();
        for (sample, _) in samples.enumerate().filter(|&(_, is_conflict)| is_conflict) {
            self.0.entry(patch).or_insert_with(|| vec![0; count])[sample] |= bit;
        }
    }

    pub fn has(&self, patch: usize, sample: usize, bit: u8) -> bool {
        self.0.get(&patch).is_some_and(|bits| bits[sample] & bit != 0)
    }
}

fn differ(one: &SplatPatch, other: &SplatPatch, sample: usize) -> bool {
    !one.weights_at(sample).eq(other.weights_at(sample))
}

/// Builds a patch that takes each sample from the second patch where `takes_second`, and otherwise from the first.
pub(super) fn select_splats(splats: [&SplatPatch; 2], takes_second: impl Fn(usize) -> bool) -> SplatPatch {
    let samples = splats[0].planes()[0].1.len();
    let mut planes = Vec::new();
    for sample in 0..samples {
        for (material, weight) in splats[usize::from(takes_second(sample))].weights_at(sample) {
            plane_or_insert(&mut planes, material, samples)[sample] = weight;
        }
    }
    SplatPatch::from_planes(planes)
}

/// Returns the base with sentinel values, which match neither side, at each conflict that both sides have resolved.
fn without_resolved_conflicts<'a>([base, ours, theirs]: [&'a Tile; 3]) -> Cow<'a, Tile> {
    let mut known = Cow::Borrowed(base);
    let is_resolved = |conflict: &&Arc<TileConflict>| {
        !ours.conflicts.contains(conflict) && !theirs.conflicts.contains(conflict)
    };
    for (&patch, bits) in base.conflicts.iter().filter(is_resolved).flat_map(|conflict| &conflict.mask) {
        for sheet in Sheet::BOTH {
            let surface = known.to_mut().sheet_mut(sheet);
            let height = |(&height, bits): (&f32, &u8)| {
                if bits & TileConflict::heights_bit(sheet) == 0 { height } else { f32::NAN }
            };
            surface.heights[patch] = surface.heights[patch].iter().zip(bits.iter()).map(height).collect();
            let unknown = SplatPatch::filled(MaterialKey(0), bits.len());
            let is_unknown = |i: usize| bits[i] & TileConflict::splats_bit(sheet) != 0;
            surface.splats[patch] = Arc::new(select_splats([&surface.splats[patch], &unknown], is_unknown));
        }
    }
    known
}

/// Marks as conflicts the samples beyond the new edge that were changed by the side which did not crop.
fn mark_crop_conflicts(mark: CropMark, [base, edited]: [&Tile; 2], conflict_mask: &mut ConflictMask) {
    let step = base.step();
    let kept = mark.kept_samples(step);
    for (index, patch) in mark.tile.patches().enumerate() {
        let is_cut = Vec::from_iter(patch.samples(step).samples().map(|sample| !kept.contains(sample)));
        let mut mark = |bit: u8, has_changed: &dyn Fn(usize) -> bool| {
            conflict_mask.mark(index, bit, (0..is_cut.len()).map(|i| is_cut[i] && has_changed(i)));
        };
        for sheet in Sheet::BOTH {
            let (old, new) = (base.sheet(sheet), edited.sheet(sheet));
            mark(TileConflict::heights_bit(sheet), &|i| old.heights[index][i] != new.heights[index][i]);
            mark(TileConflict::splats_bit(sheet), &|i| differ(&old.splats[index], &new.splats[index], i));
        }
        mark(TileConflict::heights_bit(Sheet::Ground), &|i| base.holes[index][i] != edited.holes[index][i]);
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

/// Merges every sample. `conflict_mask` holds the samples that are already known to conflict.
fn merge_samples(versions: [&Tile; 3], mut conflict_mask: ConflictMask, limit: usize) -> Result<Tile> {
    let base = without_resolved_conflicts(versions);
    let [_, ours, theirs] = versions;
    let versions = [&*base, ours, theirs];
    let mut merged = ours.clone();
    spline_deltas::mark_conflicts(versions, &mut conflict_mask);
    for patch in 0..PATCHES_PER_TILE {
        for sheet in Sheet::BOTH {
            let surfaces = versions.map(|tile| tile.sheet(sheet));
            let heights = surfaces.map(|surface| &surface.heights[patch]);
            merged.sheet_mut(sheet).heights[patch] = merge_heights(heights, patch, sheet, &mut conflict_mask);
            let splats = surfaces.map(|surface| &surface.splats[patch]);
            merged.sheet_mut(sheet).splats[patch] =
                merge_paint(splats, patch, sheet, &mut conflict_mask, limit);
        }
        let holes = versions.map(|tile| &tile.holes[patch]);
        let is_hole = |i: usize| if holes[1][i] == holes[0][i] { holes[2][i] } else { holes[1][i] };
        merged.holes[patch] =
            trivial_merge(holes).cloned().unwrap_or_else(|| (0..holes[0].len()).map(is_hole).collect());
    }
    merged.spline_deltas = spline_deltas::merge(versions, &conflict_mask);
    merged.cropped = MergeStrategy::Ours.pick(versions.map(|tile| tile.cropped)).flatten();
    let unknown =
        || Error::new("both sides changed a section of the tile that needs a newer version of Caldera");
    merged.unknown_sections =
        trivial_merge(versions.map(|tile| &tile.unknown_sections)).ok_or_else(unknown)?.clone();
    merged.conflicts = merge_sets(versions.map(|tile| &tile.conflicts[..])).collect();
    if !conflict_mask.0.is_empty() {
        let land = |tile: &Tile| Tile {
            props: Ok(TileProps::empty().clone()),
            conflicts: Vec::new(),
            unknown_sections: Vec::new(),
            ..tile.clone()
        };
        let mask = conflict_mask.0.into_iter().map(|(patch, bits)| (patch, bits.into())).collect();
        merged.conflicts.push(Arc::new(TileConflict { mask, sides: [ours, theirs].map(land) }));
    }
    ensure!(
        merged.conflicts.len() <= TileConflict::MAX_PER_TILE,
        "resolve the tile's earlier conflicts first"
    );
    Ok(merged)
}

fn merge_heights(
    versions: [&Arc<[f32]>; 3],
    patch: usize,
    sheet: Sheet,
    conflict_mask: &mut ConflictMask,
) -> Arc<[f32]> {
    if let Some(heights) = trivial_merge(versions)
        && !conflict_mask.0.contains_key(&patch)
    {
        return heights.clone();
    }
    let bit = TileConflict::heights_bit(sheet);
    let samples = 0..versions[0].len();
    let height = |i: usize| trivial_merge(versions.map(|heights| heights[i]));
    conflict_mask.mark(patch, bit, samples.clone().map(|i| height(i).is_none()));
    samples
        .map(|i| height(i).filter(|_| !conflict_mask.has(patch, i, bit)).unwrap_or(versions[1][i]))
        .collect()
}

/// Merges a patch's splat weights. A merge never evicts a material: if there would be too many, it keeps our patch.
fn merge_paint(
    versions: [&Arc<SplatPatch>; 3],
    patch: usize,
    sheet: Sheet,
    conflict_mask: &mut ConflictMask,
    limit: usize,
) -> Arc<SplatPatch> {
    if let Some(splat) = trivial_merge(versions)
        && !conflict_mask.0.contains_key(&patch)
    {
        return splat.clone();
    }
    let [base, ours, theirs] = versions;
    let bit = TileConflict::splats_bit(sheet);
    let merged =
        select_splats([ours, theirs], |i| !differ(ours, base, i) && !conflict_mask.has(patch, i, bit));
    // A side whose patch already exceeds the limit must have raised it.
    let fits = merged.materials().len() <= limit.max(ours.materials().len()).max(theirs.materials().len());
    let is_conflict =
        |i| differ(ours, theirs, i) && (!fits || differ(ours, base, i) && differ(theirs, base, i));
    conflict_mask.mark(patch, bit, (0..ours.planes()[0].1.len()).map(is_conflict));
    if fits { Arc::new(merged) } else { ours.clone() }
}
