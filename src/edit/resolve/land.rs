//! Taking a side where both changed the same samples.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec2, FloatExt, IVec2};

use super::ConflictSide;
use crate::edit::Transaction;
use crate::edit::brush::mask::smoothstep;
use crate::edit::kernels::distance_transform::nearest_marked;
use crate::edit::kernels::sample_weights::{self, SampleWeights};
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::error::{Error, Result};
use crate::world::{
    Grid, HeightPatch, PatchCoord, PatchRegion, SampleStep, Sheet, SplineDelta, TILE_METRES, Tile,
    TileConflict, TileCoord, TileSource, round_height,
};

/// Round the contested samples, the side that is taken fades into the merged land over this many metres.
pub(super) const FEATHER: f64 = 16.0;

/// The contested patch at a place, and all that it touches.
pub(super) fn conflict_region(at: DVec2, transaction: &Transaction) -> Result<BTreeSet<PatchCoord>> {
    let grid = transaction.contents.grid();
    let is_contested = |patch: PatchCoord| {
        let is_in = |tile: Arc<Tile>| tile.conflicted_patches(patch.tile()).any(|other| other == patch);
        Ok::<_, Error>(grid.stores_patch(patch) && is_in(transaction.tile(patch.tile())?))
    };
    PatchRegion::flood_fill(
        PatchCoord::containing(grid.area().expanded(TILE_METRES).closest_point(at)),
        is_contested,
    )
    .map(|region| region.0)
}

pub(super) fn resolve_land_conflict(
    region: &BTreeSet<PatchCoord>,
    take: ConflictSide,
    transaction: &mut Transaction,
) -> Result<()> {
    region.iter().try_for_each(|patch| transaction.require_inside("the conflict", patch.centre()))?;
    let (grid, mut settlement) = (transaction.contents.grid(), RegionResolver::default());
    // Where several merges have left disputes, each tile's latest goes first.
    for patch in region {
        let (coord, tile) = (patch.tile(), transaction.tile(patch.tile())?);
        let contests = |dispute: &Arc<TileConflict>| {
            dispute.mask.keys().any(|&index| region.contains(&coord.patch(index)))
        };
        let Some(number) = tile.conflicts.iter().rposition(contests) else { continue };
        let dispute = &tile.conflicts[number];
        settlement
            .conflict_masks
            .extend(dispute.mask.get(&patch.index_in_tile()).map(|bits| (*patch, bits.clone())));
        settlement.conflicts.insert(coord, (number, dispute.clone()));
    }
    if take != ConflictSide::AsItIs {
        let sides = settlement
            .conflicts
            .iter()
            .map(|(&coord, (_, dispute))| (coord, Arc::new(dispute.sides[take as usize].clone())));
        let (merged, sides) = (transaction.clone(), ChosenTiles(sides.collect()));
        let near =
            region.iter().flat_map(|patch| patch.neighbourhood()).filter(|&patch| grid.stores_patch(patch));
        for patch in BTreeSet::from_iter(near) {
            transaction.progress.check_cancelled()?;
            for sheet in Sheet::BOTH {
                match sides.0.get(&patch.tile()) {
                    Some(side) => settlement.take_side(patch, sheet, side, transaction)?,
                    None => settlement.blend_into_clean_tile(patch, sheet, [&merged, &sides], transaction)?,
                }
            }
        }
    }
    for (&coord, (number, _)) in &settlement.conflicts {
        let tile = transaction.tile_mut(coord)?;
        Arc::make_mut(&mut tile.conflicts[*number])
            .mask
            .retain(|&index, _| !region.contains(&coord.patch(index)));
        tile.conflicts.retain(|dispute| !dispute.mask.is_empty());
        tile.drop_blank_spline_deltas();
        // The side may be of a map that went on past this one's edge.
        if take != ConflictSide::AsItIs && !grid.contains(coord.centre()) {
            *tile = tile.cropped_to(coord, grid.samples());
        }
    }
    Ok(())
}

/// The version that is taken of each tile in conflict.
struct ChosenTiles(BTreeMap<TileCoord, Arc<Tile>>);

impl TileSource for ChosenTiles {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>> {
        self.0
            .get(&coord)
            .cloned()
            .ok_or_else(|| Error::new(format_args!("the tile {coord} has no conflict")))
    }
}

pub(super) fn height_in(
    tiles: &dyn TileSource,
    sheet: Sheet,
    sample: IVec2,
    step: SampleStep,
) -> Result<f32> {
    let (patch, index) = step.locate(sample);
    Ok(tiles.tile(patch.tile())?.sheet(sheet).heights[patch.index_in_tile()][index])
}

/// Raises each sample of a patch by its share of a `rise`, which is given the sample and its source.
pub(super) fn offset_heights(
    patch: PatchCoord,
    sheet: Sheet,
    sources: &[(IVec2, f32)],
    rise: impl Fn(IVec2, IVec2) -> Result<f32>,
    transaction: &mut Transaction,
) -> Result<()> {
    let (samples, index) = (transaction.contents.grid().clamped_samples(patch), patch.index_in_tile());
    let mut heights = transaction.tile(patch.tile())?.sheet(sheet).heights[index].to_vec();
    for ((own, sample), &(source, share)) in heights.iter_mut().zip(samples).zip(sources) {
        if share > 0.0 {
            *own = round_height(*own + share * rise(sample, source)?);
        }
    }
    transaction.tile_mut(patch.tile())?.sheet_mut(sheet).heights[index] = heights.into();
    Ok(())
}

/// One region's disputes.
#[derive(Default)]
struct RegionResolver {
    /// Each with its place among its tile's.
    conflicts: BTreeMap<TileCoord, (usize, Arc<TileConflict>)>,
    conflict_masks: BTreeMap<PatchCoord, Arc<[u8]>>,
}

impl RegionResolver {
    /// For each sample of a patch, the nearest one contested in what a `bit` stands for, and how far it takes the
    /// side; none if not at all.
    fn blend_weights(&self, patch: PatchCoord, bit: u8, grid: Grid) -> Option<(Vec<IVec2>, Vec<f32>)> {
        let around = patch
            .samples(grid.step)
            .expanded((FEATHER / grid.step.metres()) as i32)
            .intersection(grid.samples())?;
        let is_marked = |(patch, index): (PatchCoord, usize)| {
            self.conflict_masks.get(&patch).is_some_and(|bits| bits[index] & bit != 0)
        };
        let marked = Vec::from_iter(around.samples().map(|sample| is_marked(grid.step.locate(sample))));
        let nearest = marked.contains(&true).then(|| nearest_marked(around, &marked))?;
        let reach = |sample| {
            let nearest = nearest[around.index_of(sample)];
            (
                nearest,
                1.0 - smoothstep(
                    0.0,
                    FEATHER as f32,
                    grid.position(sample).distance(grid.position(nearest)) as f32,
                ),
            )
        };
        Some(grid.clamped_samples(patch).map(reach).unzip())
    }

    fn take_side(
        &self,
        patch: PatchCoord,
        sheet: Sheet,
        side: &Tile,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let (header, index) = (transaction.contents.header, patch.index_in_tile());
        let splines = transaction.contents.splines.clone();
        let (tile, blank) = (transaction.tile_mut(patch.tile())?, SplineDelta::blank(header.grid.step));
        let ids = BTreeSet::from_iter(side.spline_deltas.keys().chain(tile.spline_deltas.keys()).copied());
        let traced = |tile: &mut Tile, change: &dyn Fn(&mut SplineDelta, &SplineDelta)| {
            for &id in ids.iter().filter(|&&id| {
                sheet == Sheet::Ground && (splines.get(id).is_some() || !side.spline_deltas.contains_key(&id))
            }) {
                let own = tile.spline_deltas.entry(id).or_insert_with(|| Arc::new(blank.clone()));
                change(Arc::make_mut(own), side.spline_deltas.get(&id).map_or(&blank, Arc::as_ref));
            }
        };
        if let Some((_, shares)) = self.blend_weights(patch, TileConflict::heights_bit(sheet), header.grid) {
            let towards = |now: &mut HeightPatch, taken: &HeightPatch| {
                let height = |i: usize| {
                    if shares[i] < 1.0 { round_height(now[i].lerp(taken[i], shares[i])) } else { taken[i] }
                };
                *now = (0..shares.len()).map(height).collect();
            };
            towards(&mut tile.sheet_mut(sheet).heights[index], &side.sheet(sheet).heights[index]);
            traced(tile, &|own, taken| towards(&mut own.change.heights[index], &taken.change.heights[index]));
        }
        let Some((_, shares)) = self.blend_weights(patch, TileConflict::paint_bit(sheet), header.grid) else {
            return Ok(());
        };
        let (now, taken) = (&mut tile.sheet_mut(sheet).splats[index], &side.sheet(sheet).splats[index]);
        let (mut mixed, is_contested) = (WeightPlanes::from_splat(now), shares.contains(&1.0));
        mixed.blend(&WeightPlanes::from_splat(taken), &shares);
        let fitting = Some(mixed.quantise()).filter(|mixed| mixed.materials().len() <= header.material_limit);
        *now = fitting.unwrap_or_else(|| if is_contested { taken.clone() } else { now.clone() });
        if is_contested {
            traced(tile, &|own, taken| {
                (own.change.splats[index], own.applied_splats[index]) =
                    (taken.change.splats[index].clone(), taken.applied_splats[index].clone())
            });
        }
        Ok(())
    }

    /// A tile that merged cleanly keeps no sides, so it goes on with what the side changes at the next tile's border.
    /// `versions` are the merged land and the side.
    fn blend_into_clean_tile(
        &self,
        patch: PatchCoord,
        sheet: Sheet,
        versions: [&dyn TileSource; 2],
        transaction: &mut Transaction,
    ) -> Result<()> {
        let (header, index) = (transaction.contents.header, patch.index_in_tile());
        let (grid, step) = (header.grid, header.grid.step);
        let sources = |bit: u8| {
            let (nearest, shares) = self.blend_weights(patch, bit, grid)?;
            let border = |(sample, contested): (IVec2, IVec2)| {
                step.locate(contested).0.tile().samples(step).closest_sample(sample)
            };
            Some(Vec::from_iter(grid.clamped_samples(patch).zip(nearest).map(border).zip(shares)))
        };
        if let Some(sources) = sources(TileConflict::heights_bit(sheet)) {
            let [merged, side] = versions.map(|tiles| move |sample| height_in(tiles, sheet, sample, step));
            let rise = |sample: IVec2, border: IVec2| {
                let (outwards, change) = ((sample - border).signum(), side(border)? - merged(border)?);
                // This tile may hold the side's own work already, and then meets it as it is.
                let gap = 2.0 * side(border)? - side(border - outwards)? - merged(border + outwards)?;
                Ok(gap.clamp(change.min(0.0), change.max(0.0)))
            };
            offset_heights(patch, sheet, &sources, rise, transaction)?;
        }
        let Some(sources) = sources(TileConflict::paint_bit(sheet)) else { return Ok(()) };
        let (own, mut mixes) =
            (transaction.tile(patch.tile())?.sheet(sheet).splats[index].clone(), Vec::new());
        for (i, (source, share)) in sources.into_iter().enumerate() {
            let ((there, sample), mut mix) = (step.locate(source), SampleWeights::at(&own, i));
            for (tiles, share) in versions.into_iter().zip([-share, share]) {
                let tile = tiles.tile(there.tile())?;
                for (material, weight) in tile.sheet(sheet).splats[there.index_in_tile()].weights_at(sample) {
                    mix.add(material, share * f32::from(weight));
                }
            }
            mixes.push(SampleWeights::from_weights(mix.iter().filter(|&(_, weight)| weight >= 0.5)));
        }
        let faded = sample_weights::build_splat(mixes.len(), None, |i| mixes[i].clone());
        // A fade never evicts.
        if faded.materials().len() <= header.material_limit {
            transaction.tile_mut(patch.tile())?.sheet_mut(sheet).splats[index] = Arc::new(faded);
        }
        Ok(())
    }
}
