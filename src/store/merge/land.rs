//! Merging a tile's land, sample by sample.

use std::array;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{members, settled};
use crate::error::{Error, Result, ensure};
use crate::world::{Dispute, PATCHES_PER_TILE, Props, Sheet, SplatPatch, Tile, Trace, plane_of};

/// A byte of [`Dispute`]'s bits for each sample, by patch.
#[derive(Default)]
struct Contested(BTreeMap<usize, Vec<u8>>);

impl Contested {
    fn mark(&mut self, patch: usize, bit: u8, samples: impl ExactSizeIterator<Item = bool>) {
        let count = samples.len();
        for (sample, _) in samples.enumerate().filter(|&(_, is_contested)| is_contested) {
            self.0.entry(patch).or_insert_with(|| vec![0; count])[sample] |= bit;
        }
    }

    fn has(&self, patch: usize, sample: usize, bit: u8) -> bool {
        self.0.get(&patch).is_some_and(|bits| bits[sample] & bit != 0)
    }
}

/// None for each sample that both changed.
fn by_sample<T: Copy + PartialEq>(versions: [&[T]; 3]) -> impl ExactSizeIterator<Item = Option<T>> {
    (0..versions[0].len()).map(move |sample| settled(versions.map(|patch| patch[sample])))
}

fn ours_where_contested<T: Copy + PartialEq>(versions: [&[T]; 3]) -> Arc<[T]> {
    by_sample(versions).zip(versions[1]).map(|(merged, &ours)| merged.unwrap_or(ours)).collect()
}

/// With whether each sample is contested. A merge never evicts: a patch with too many materials stays ours.
fn paint([base, ours, theirs]: [&SplatPatch; 3], limit: usize) -> (SplatPatch, Vec<bool>) {
    let samples = ours.planes()[0].1.len();
    let differ = |one: &SplatPatch, other: &SplatPatch, sample| !one.layers(sample).eq(other.layers(sample));
    let mut planes = Vec::new();
    for sample in 0..samples {
        for (material, weight) in if differ(ours, base, sample) { ours } else { theirs }.layers(sample) {
            plane_of(&mut planes, material, samples)[sample] = weight;
        }
    }
    // A side that has raised the limit shows that by what it holds.
    let fits = planes.len() <= limit.max(ours.materials().len()).max(theirs.materials().len());
    let is_contested = |sample| {
        differ(ours, theirs, sample) && (!fits || differ(ours, base, sample) && differ(theirs, base, sample))
    };
    (
        if fits { SplatPatch::from_planes(planes) } else { ours.clone() },
        (0..samples).map(is_contested).collect(),
    )
}

/// A trace follows the land that it describes: where that stays ours, so does the trace.
fn trace(versions: [&Trace; 3], contested: &Contested) -> Trace {
    let (ours, sheet) = (versions[1], Sheet::Ground);
    let mut merged = ours.clone();
    for patch in 0..PATCHES_PER_TILE {
        let heights = versions.map(|trace| &trace.change.heights[patch]);
        merged.change.heights[patch] = match settled(heights) {
            Some(heights) if !contested.0.contains_key(&patch) => heights.clone(),
            _ => {
                let either = ours_where_contested(heights.map(|patch| &**patch));
                let is_ours = |sample| contested.has(patch, sample, Dispute::heights_bit(sheet));
                (0..either.len()).map(|i| if is_ours(i) { heights[1][i] } else { either[i] }).collect()
            }
        };
        if let Some((replaced, laid)) =
            settled(versions.map(|trace| (&trace.change.splats[patch], &trace.laid[patch])))
        {
            (merged.change.splats[patch], merged.laid[patch]) = (replaced.clone(), laid.clone());
        }
    }
    merged
}

pub(super) fn merge(versions: [&Tile; 3], limit: usize) -> Result<Tile> {
    let [_, ours, theirs] = versions;
    let (mut merged, mut contested) = (ours.clone(), Contested::default());
    for (sheet, patch) in
        Sheet::BOTH.into_iter().flat_map(|sheet| (0..PATCHES_PER_TILE).map(move |i| (sheet, i)))
    {
        let heights = versions.map(|tile| &tile.sheet(sheet).heights[patch]);
        merged.sheet_mut(sheet).heights[patch] = settled(heights).cloned().unwrap_or_else(|| {
            let heights = heights.map(|patch| &**patch);
            contested.mark(
                patch,
                Dispute::heights_bit(sheet),
                by_sample(heights).map(|height| height.is_none()),
            );
            ours_where_contested(heights)
        });
        let splats = versions.map(|tile| &tile.sheet(sheet).splats[patch]);
        merged.sheet_mut(sheet).splats[patch] = settled(splats).cloned().unwrap_or_else(|| {
            let (splat, samples) = paint(splats.map(|splat| &**splat), limit);
            contested.mark(patch, Dispute::paint_bit(sheet), samples.into_iter());
            Arc::new(splat)
        });
    }
    merged.holes = array::from_fn(|patch| {
        let holes = versions.map(|tile| &tile.holes[patch]);
        settled(holes).cloned().unwrap_or_else(|| ours_where_contested(holes.map(|patch| &**patch)))
    });

    let blank = Trace::blank(ours.step());
    let ids: BTreeSet<_> = ours.traces.keys().chain(theirs.traces.keys()).collect();
    let traces = ids.into_iter().map(|id| {
        (
            *id,
            Arc::new(trace(versions.map(|tile| tile.traces.get(id).map_or(&blank, Arc::as_ref)), &contested)),
        )
    });
    merged.traces = traces.filter(|(_, trace)| **trace != blank).collect();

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
