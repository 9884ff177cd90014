//! Merging a tile's land, sample by sample.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{members, spline_deltas};
use crate::error::{Error, Result, ensure};
use crate::world::{
    CropMark, Dispute, MaterialKey, PATCHES_PER_TILE, Props, Sheet, SplatPatch, Tile, Winner, plane_of,
    settled,
};

/// A byte of [`Dispute`]'s bits for each sample, by patch.
#[derive(Default)]
pub(super) struct Contested(BTreeMap<usize, Vec<u8>>);

impl Contested {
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
    !one.layers(sample).eq(other.layers(sample))
}

/// Each sample from the second patch, or else from the first.
pub(super) fn mixed(splats: [&SplatPatch; 2], takes_second: impl Fn(usize) -> bool) -> SplatPatch {
    let (samples, mut planes) = (splats[0].planes()[0].1.len(), Vec::new());
    for sample in 0..samples {
        for (material, weight) in splats[usize::from(takes_second(sample))].layers(sample) {
            plane_of(&mut planes, material, samples)[sample] = weight;
        }
    }
    SplatPatch::from_planes(planes)
}

/// With values that no side has, at the samples of each conflict that both sides have settled.
fn without_settled_conflicts<'a>([base, ours, theirs]: [&'a Tile; 3]) -> Cow<'a, Tile> {
    let mut known = Cow::Borrowed(base);
    let is_settled =
        |dispute: &&Arc<Dispute>| !ours.disputes.contains(dispute) && !theirs.disputes.contains(dispute);
    for (&patch, bits) in base.disputes.iter().filter(is_settled).flat_map(|dispute| &dispute.contested) {
        for sheet in Sheet::BOTH {
            let surface = known.to_mut().sheet_mut(sheet);
            let height = |(&height, bits): (&f32, &u8)| {
                if bits & Dispute::heights_bit(sheet) == 0 { height } else { f32::NAN }
            };
            surface.heights[patch] = surface.heights[patch].iter().zip(bits.iter()).map(height).collect();
            let unknown = SplatPatch::filled(MaterialKey(0), bits.len());
            let is_unknown = |i: usize| bits[i] & Dispute::paint_bit(sheet) != 0;
            surface.splats[patch] = Arc::new(mixed([&surface.splats[patch], &unknown], is_unknown));
        }
    }
    known
}

/// Marks all that the side which did not crop has changed beyond the new edge.
fn contest_crop(mark: CropMark, [base, worked]: [&Tile; 2], contested: &mut Contested) {
    let (step, kept) = (base.step(), mark.kept(base.step()));
    for (index, patch) in mark.tile.patches().enumerate() {
        let is_cut = Vec::from_iter(patch.samples(step).samples().map(|sample| !kept.contains(sample)));
        let mut mark = |bit: u8, has_changed: &dyn Fn(usize) -> bool| {
            contested.mark(index, bit, (0..is_cut.len()).map(|i| is_cut[i] && has_changed(i)));
        };
        for sheet in Sheet::BOTH {
            let (old, new) = (base.sheet(sheet), worked.sheet(sheet));
            mark(Dispute::heights_bit(sheet), &|i| old.heights[index][i] != new.heights[index][i]);
            mark(Dispute::paint_bit(sheet), &|i| differ(&old.splats[index], &new.splats[index], i));
        }
        mark(Dispute::heights_bit(Sheet::Ground), &|i| base.holes[index][i] != worked.holes[index][i]);
    }
}

pub(super) fn merge(versions: [&Tile; 3], limit: usize) -> Result<Tile> {
    let [base, ours, theirs] = versions;
    let mut contested = Contested::default();
    match CropMark::since(versions.map(|tile| tile.cropped)) {
        [Some(own), Some(other)] => {
            let cut = |tile: &Tile| {
                [own, other]
                    .iter()
                    .fold(tile.clone(), |tile, mark| tile.cut_to(mark.tile, mark.kept(tile.step())))
            };
            return by_sample(versions.map(cut).each_ref(), contested, limit);
        }
        [Some(mark), None] => contest_crop(mark, [base, theirs], &mut contested),
        [None, Some(mark)] => contest_crop(mark, [base, ours], &mut contested),
        [None, None] => {}
    }
    by_sample(versions, contested, limit)
}

/// Takes the samples that are `contested` already.
fn by_sample(versions: [&Tile; 3], mut contested: Contested, limit: usize) -> Result<Tile> {
    let (base, [_, ours, theirs]) = (without_settled_conflicts(versions), versions);
    let (versions, mut merged) = ([&*base, ours, theirs], ours.clone());
    spline_deltas::contest(versions, &mut contested);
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
            settled(holes).cloned().unwrap_or_else(|| (0..holes[0].len()).map(is_hole).collect());
    }
    merged.traces = spline_deltas::merge(versions, &contested);
    merged.cropped = Winner::Ours.pick(versions.map(|tile| tile.cropped)).flatten();
    let unknown =
        || Error::new("both sides changed a section of the tile that needs a newer version of Caldera");
    merged.foreign = settled(versions.map(|tile| &tile.foreign)).ok_or_else(unknown)?.clone();
    merged.disputes = members(versions.map(|tile| &tile.disputes[..])).collect();
    if !contested.0.is_empty() {
        let land = |tile: &Tile| Tile {
            props: Ok(Props::none().clone()),
            disputes: Vec::new(),
            foreign: Vec::new(),
            ..tile.clone()
        };
        let contested = contested.0.into_iter().map(|(patch, bits)| (patch, bits.into())).collect();
        merged.disputes.push(Arc::new(Dispute { contested, sides: [ours, theirs].map(land) }));
    }
    ensure!(merged.disputes.len() <= Dispute::MAX_PER_TILE, "settle the tile's earlier conflicts first");
    Ok(merged)
}

fn merge_heights(
    versions: [&Arc<[f32]>; 3],
    patch: usize,
    sheet: Sheet,
    contested: &mut Contested,
) -> Arc<[f32]> {
    if let (Some(heights), false) = (settled(versions), contested.0.contains_key(&patch)) {
        return heights.clone();
    }
    let (bit, samples) = (Dispute::heights_bit(sheet), 0..versions[0].len());
    let height = |i: usize| settled(versions.map(|heights| heights[i]));
    contested.mark(patch, bit, samples.clone().map(|i| height(i).is_none()));
    samples.map(|i| height(i).filter(|_| !contested.has(patch, i, bit)).unwrap_or(versions[1][i])).collect()
}

/// A merge never evicts: a patch with too many materials stays ours.
fn merge_paint(
    versions: [&Arc<SplatPatch>; 3],
    patch: usize,
    sheet: Sheet,
    contested: &mut Contested,
    limit: usize,
) -> Arc<SplatPatch> {
    if let (Some(splat), false) = (settled(versions), contested.0.contains_key(&patch)) {
        return splat.clone();
    }
    let ([base, ours, theirs], bit) = (versions, Dispute::paint_bit(sheet));
    let merged = mixed([ours, theirs], |i| !differ(ours, base, i) && !contested.has(patch, i, bit));
    // A side that has raised the limit shows that by what it holds.
    let fits = merged.materials().len() <= limit.max(ours.materials().len()).max(theirs.materials().len());
    let is_contested =
        |i| differ(ours, theirs, i) && (!fits || differ(ours, base, i) && differ(theirs, base, i));
    contested.mark(patch, bit, (0..ours.planes()[0].1.len()).map(is_contested));
    if fits { Arc::new(merged) } else { ours.clone() }
}
