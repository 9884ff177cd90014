//! Merging a tile's land, sample by sample.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{merge_sets, spline_deltas};
use crate::error::{Error, Result, ensure};
use crate::world::{
    CropMark, MaterialKey, MergeStrategy, PATCHES_PER_TILE, Sheet, SplatPatch, Tile, TileConflict, TileProps,
    plane_or_insert, trivial_merge,
};

/// A byte of [`Dispute`]'s bits for each sample, by patch.
#[derive(Default)]
pub(super) struct ConflictMask(BTreeMap<usize, Vec<u8>>);

impl ConflictMask {
    pub fn mark(&mut self, patch: usize, bit: u8, samples: impl ExactSizeIterator<Item = bool>) {
        let count = samples.len();
        for (sample, _) in samples.enumerate().filter(|&(_, is_contested)| is_contested) {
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

/// Each sample from the second patch, or else from the first.
pub(super) fn select_splats(splats: [&SplatPatch; 2], takes_second: impl Fn(usize) -> bool) -> SplatPatch {
    let (samples, mut planes) = (splats[0].planes()[0].1.len(), Vec::new());
    for sample in 0..samples {
        for (material, weight) in splats[usize::from(takes_second(sample))].weights_at(sample) {
            plane_or_insert(&mut planes, material, samples)[sample] = weight;
        }
    }
    SplatPatch::from_planes(planes)
}

/// With values that no side has, at the samples of each conflict that both sides have settled.
fn without_resolved_conflicts<'a>([base, ours, theirs]: [&'a Tile; 3]) -> Cow<'a, Tile> {
    let mut known = Cow::Borrowed(base);
    let is_settled = |dispute: &&Arc<TileConflict>| {
        !ours.conflicts.contains(dispute) && !theirs.conflicts.contains(dispute)
    };
    for (&patch, bits) in base.conflicts.iter().filter(is_settled).flat_map(|dispute| &dispute.mask) {
        for sheet in Sheet::BOTH {
            let surface = known.to_mut().sheet_mut(sheet);
            let height = |(&height, bits): (&f32, &u8)| {
                if bits & TileConflict::heights_bit(sheet) == 0 { height } else { f32::NAN }
            };
            surface.heights[patch] = surface.heights[patch].iter().zip(bits.iter()).map(height).collect();
            let unknown = SplatPatch::filled(MaterialKey(0), bits.len());
            let is_unknown = |i: usize| bits[i] & TileConflict::paint_bit(sheet) != 0;
            surface.splats[patch] = Arc::new(select_splats([&surface.splats[patch], &unknown], is_unknown));
        }
    }
    known
}

/// Marks all that the side which did not crop has changed beyond the new edge.
fn mark_crop_conflicts(mark: CropMark, [base, worked]: [&Tile; 2], contested: &mut ConflictMask) {
    let (step, kept) = (base.step(), mark.kept_samples(base.step()));
    for (index, patch) in mark.tile.patches().enumerate() {
        let is_cut = Vec::from_iter(patch.samples(step).samples().map(|sample| !kept.contains(sample)));
        let mut mark = |bit: u8, has_changed: &dyn Fn(usize) -> bool| {
            contested.mark(index, bit, (0..is_cut.len()).map(|i| is_cut[i] && has_changed(i)));
        };
        for sheet in Sheet::BOTH {
            let (old, new) = (base.sheet(sheet), worked.sheet(sheet));
            mark(TileConflict::heights_bit(sheet), &|i| old.heights[index][i] != new.heights[index][i]);
            mark(TileConflict::paint_bit(sheet), &|i| differ(&old.splats[index], &new.splats[index], i));
        }
        mark(TileConflict::heights_bit(Sheet::Ground), &|i| base.holes[index][i] != worked.holes[index][i]);
    }
}

pub(super) fn merge(versions: [&Tile; 3], limit: usize) -> Result<Tile> {
    let [base, ours, theirs] = versions;
    let mut contested = ConflictMask::default();
    match CropMark::new_since_base(versions.map(|tile| tile.cropped)) {
        [Some(own), Some(other)] => {
            let cut = |tile: &Tile| {
                [own, other].iter().fold(tile.clone(), |tile, mark| {
                    tile.cropped_to(mark.tile, mark.kept_samples(tile.step()))
                })
            };
            return merge_samples(versions.map(cut).each_ref(), contested, limit);
        }
        [Some(mark), None] => mark_crop_conflicts(mark, [base, theirs], &mut contested),
        [None, Some(mark)] => mark_crop_conflicts(mark, [base, ours], &mut contested),
        [None, None] => {}
    }
    merge_samples(versions, contested, limit)
}

/// Takes the samples that are `contested` already.
fn merge_samples(versions: [&Tile; 3], mut contested: ConflictMask, limit: usize) -> Result<Tile> {
    let (base, [_, ours, theirs]) = (without_resolved_conflicts(versions), versions);
    let (versions, mut merged) = ([&*base, ours, theirs], ours.clone());
    spline_deltas::mark_conflicts(versions, &mut contested);
    for patch in 0..PATCHES_PER_TILE {
        for sheet in Sheet::BOTH {
            let surfaces = versions.map(|tile| tile.sheet(sheet));
            let heights = surfaces.map(|surface| &surface.heights[patch]);
            merged.sheet_mut(sheet).heights[patch] = merge_heights(heights, patch, sheet, &mut contested);
            let splats = surfaces.map(|surface| &surface.splats[patch]);
            merged.sheet_mut(sheet).splats[patch] = merge_paint(splats, patch, sheet, &mut contested, limit);
        }
        let holes = versions.map(|tile| &tile.holes[patch]);
        let is_hole = |i: usize| if holes[1][i] == holes[0][i] { holes[2][i] } else { holes[1][i] };
        merged.holes[patch] =
            trivial_merge(holes).cloned().unwrap_or_else(|| (0..holes[0].len()).map(is_hole).collect());
    }
    merged.spline_deltas = spline_deltas::merge(versions, &contested);
    merged.cropped = MergeStrategy::Ours.pick(versions.map(|tile| tile.cropped)).flatten();
    let unknown =
        || Error::new("both sides changed a section of the tile that needs a newer version of Caldera");
    merged.unknown_sections =
        trivial_merge(versions.map(|tile| &tile.unknown_sections)).ok_or_else(unknown)?.clone();
    merged.conflicts = merge_sets(versions.map(|tile| &tile.conflicts[..])).collect();
    if !contested.0.is_empty() {
        let land = |tile: &Tile| Tile {
            props: Ok(TileProps::empty().clone()),
            conflicts: Vec::new(),
            unknown_sections: Vec::new(),
            ..tile.clone()
        };
        let contested = contested.0.into_iter().map(|(patch, bits)| (patch, bits.into())).collect();
        merged.conflicts.push(Arc::new(TileConflict { mask: contested, sides: [ours, theirs].map(land) }));
    }
    ensure!(
        merged.conflicts.len() <= TileConflict::MAX_PER_TILE,
        "settle the tile's earlier conflicts first"
    );
    Ok(merged)
}

fn merge_heights(
    versions: [&Arc<[f32]>; 3],
    patch: usize,
    sheet: Sheet,
    contested: &mut ConflictMask,
) -> Arc<[f32]> {
    if let (Some(heights), false) = (trivial_merge(versions), contested.0.contains_key(&patch)) {
        return heights.clone();
    }
    let (bit, samples) = (TileConflict::heights_bit(sheet), 0..versions[0].len());
    let height = |i: usize| trivial_merge(versions.map(|heights| heights[i]));
    contested.mark(patch, bit, samples.clone().map(|i| height(i).is_none()));
    samples.map(|i| height(i).filter(|_| !contested.has(patch, i, bit)).unwrap_or(versions[1][i])).collect()
}

/// A merge never evicts: a patch with too many materials stays ours.
fn merge_paint(
    versions: [&Arc<SplatPatch>; 3],
    patch: usize,
    sheet: Sheet,
    contested: &mut ConflictMask,
    limit: usize,
) -> Arc<SplatPatch> {
    if let (Some(splat), false) = (trivial_merge(versions), contested.0.contains_key(&patch)) {
        return splat.clone();
    }
    let ([base, ours, theirs], bit) = (versions, TileConflict::paint_bit(sheet));
    let merged = select_splats([ours, theirs], |i| !differ(ours, base, i) && !contested.has(patch, i, bit));
    // A side that has raised the limit shows that by what it holds.
    let fits = merged.materials().len() <= limit.max(ours.materials().len()).max(theirs.materials().len());
    let is_contested =
        |i| differ(ours, theirs, i) && (!fits || differ(ours, base, i) && differ(theirs, base, i));
    contested.mark(patch, bit, (0..ours.planes()[0].1.len()).map(is_contested));
    if fits { Arc::new(merged) } else { ours.clone() }
}
