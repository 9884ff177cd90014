//! Taking a side where both changed the same samples.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec2, FloatExt, IVec2};

use super::Side;
use crate::edit::Transaction;
use crate::edit::brush::mask::smoothstep;
use crate::edit::kernels::distance_transform::nearest_marked;
use crate::edit::kernels::sample_weights::{self, Mix};
use crate::edit::kernels::weight_planes::Shares;
use crate::error::{Error, Result};
use crate::world::{
    Dispute, Grid, HeightPatch, PatchCoord, Region, Sheet, Step, TILE_METRES, Tile, TileCoord, Tiles, Trace,
    round_height,
};

/// Round the contested samples, the side that is taken fades into the merged land over this many metres.
pub(super) const FEATHER: f64 = 16.0;

/// The contested patch at a place, and all that it touches.
pub(super) fn region(at: DVec2, transaction: &Transaction) -> Result<BTreeSet<PatchCoord>> {
    let grid = transaction.contents.grid();
    let is_contested = |patch: PatchCoord| {
        let is_in = |tile: Arc<Tile>| tile.contested_patches(patch.tile()).any(|other| other == patch);
        Ok::<_, Error>(grid.stores(patch) && is_in(transaction.tile(patch.tile())?))
    };
    Region::grown_from(PatchCoord::containing(grid.area().grown(TILE_METRES).nearest(at)), is_contested)
        .map(|region| region.0)
}

pub(super) fn settle(region: &BTreeSet<PatchCoord>, take: Side, transaction: &mut Transaction) -> Result<()> {
    region.iter().try_for_each(|patch| transaction.require_inside("the conflict", patch.centre()))?;
    let (grid, mut settlement) = (transaction.contents.grid(), Settlement::default());
    // Where several merges have left disputes, each tile's latest goes first.
    for patch in region {
        let (coord, tile) = (patch.tile(), transaction.tile(patch.tile())?);
        let contests = |dispute: &Arc<Dispute>| {
            dispute.contested.keys().any(|&index| region.contains(&coord.patch(index)))
        };
        let Some(number) = tile.disputes.iter().rposition(contests) else { continue };
        let dispute = &tile.disputes[number];
        settlement
            .marks
            .extend(dispute.contested.get(&patch.index_in_tile()).map(|bits| (*patch, bits.clone())));
        settlement.disputes.insert(coord, (number, dispute.clone()));
    }
    if take != Side::AsItIs {
        let sides = settlement
            .disputes
            .iter()
            .map(|(&coord, (_, dispute))| (coord, Arc::new(dispute.sides[take as usize].clone())));
        let (merged, sides) = (transaction.clone(), Sides(sides.collect()));
        let near = region.iter().flat_map(|patch| patch.neighbourhood()).filter(|&patch| grid.stores(patch));
        for patch in BTreeSet::from_iter(near) {
            transaction.monitor.proceed()?;
            for sheet in Sheet::BOTH {
                match sides.0.get(&patch.tile()) {
                    Some(side) => settlement.take(patch, sheet, side, transaction)?,
                    None => settlement.fade_on(patch, sheet, [&merged, &sides], transaction)?,
                }
            }
        }
    }
    for (&coord, (number, _)) in &settlement.disputes {
        let tile = transaction.tile_mut(coord)?;
        Arc::make_mut(&mut tile.disputes[*number])
            .contested
            .retain(|&index, _| !region.contains(&coord.patch(index)));
        tile.disputes.retain(|dispute| !dispute.contested.is_empty());
        tile.drop_blank_traces();
        // The side may be of a map that went on past this one's edge.
        if take != Side::AsItIs && !grid.contains(coord.centre()) {
            *tile = tile.cut_to(coord, grid.samples());
        }
    }
    Ok(())
}

/// The version that is taken of each tile in conflict.
struct Sides(BTreeMap<TileCoord, Arc<Tile>>);

impl Tiles for Sides {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>> {
        self.0
            .get(&coord)
            .cloned()
            .ok_or_else(|| Error::new(format_args!("the tile {coord} has no conflict")))
    }
}

pub(super) fn height_in(tiles: &dyn Tiles, sheet: Sheet, sample: IVec2, step: Step) -> Result<f32> {
    let (patch, index) = step.locate(sample);
    Ok(tiles.tile(patch.tile())?.sheet(sheet).heights[patch.index_in_tile()][index])
}

/// Raises each sample of a patch by its share of a `rise`, which is given the sample and its source.
pub(super) fn bend(
    patch: PatchCoord,
    sheet: Sheet,
    sources: &[(IVec2, f32)],
    rise: impl Fn(IVec2, IVec2) -> Result<f32>,
    transaction: &mut Transaction,
) -> Result<()> {
    let (samples, index) = (transaction.contents.grid().samples_of(patch), patch.index_in_tile());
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
struct Settlement {
    /// Each with its place among its tile's.
    disputes: BTreeMap<TileCoord, (usize, Arc<Dispute>)>,
    marks: BTreeMap<PatchCoord, Arc<[u8]>>,
}

impl Settlement {
    /// For each sample of a patch, the nearest one contested in what a `bit` stands for, and how far it takes the
    /// side; none if not at all.
    fn reach(&self, patch: PatchCoord, bit: u8, grid: Grid) -> Option<(Vec<IVec2>, Vec<f32>)> {
        let around =
            patch.samples(grid.step).grown((FEATHER / grid.step.metres()) as i32).overlap(grid.samples())?;
        let is_marked = |(patch, index): (PatchCoord, usize)| {
            self.marks.get(&patch).is_some_and(|bits| bits[index] & bit != 0)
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
        Some(grid.samples_of(patch).map(reach).unzip())
    }

    fn take(
        &self,
        patch: PatchCoord,
        sheet: Sheet,
        side: &Tile,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let (header, index) = (transaction.contents.header, patch.index_in_tile());
        let splines = transaction.contents.splines.clone();
        let (tile, blank) = (transaction.tile_mut(patch.tile())?, Trace::blank(header.grid.step));
        let ids = BTreeSet::from_iter(side.traces.keys().chain(tile.traces.keys()).copied());
        let traced = |tile: &mut Tile, change: &dyn Fn(&mut Trace, &Trace)| {
            for &id in ids.iter().filter(|&&id| {
                sheet == Sheet::Ground && (splines.get(id).is_some() || !side.traces.contains_key(&id))
            }) {
                let own = tile.traces.entry(id).or_insert_with(|| Arc::new(blank.clone()));
                change(Arc::make_mut(own), side.traces.get(&id).map_or(&blank, Arc::as_ref));
            }
        };
        if let Some((_, shares)) = self.reach(patch, Dispute::heights_bit(sheet), header.grid) {
            let towards = |now: &mut HeightPatch, taken: &HeightPatch| {
                let height = |i: usize| {
                    if shares[i] < 1.0 { round_height(now[i].lerp(taken[i], shares[i])) } else { taken[i] }
                };
                *now = (0..shares.len()).map(height).collect();
            };
            towards(&mut tile.sheet_mut(sheet).heights[index], &side.sheet(sheet).heights[index]);
            traced(tile, &|own, taken| towards(&mut own.change.heights[index], &taken.change.heights[index]));
        }
        let Some((_, shares)) = self.reach(patch, Dispute::paint_bit(sheet), header.grid) else {
            return Ok(());
        };
        let (now, taken) = (&mut tile.sheet_mut(sheet).splats[index], &side.sheet(sheet).splats[index]);
        let (mut mixed, is_contested) = (Shares::of(now), shares.contains(&1.0));
        mixed.blend(&Shares::of(taken), &shares);
        let fitting = Some(mixed.rounded()).filter(|mixed| mixed.materials().len() <= header.material_limit);
        *now = fitting.unwrap_or_else(|| if is_contested { taken.clone() } else { now.clone() });
        if is_contested {
            traced(tile, &|own, taken| {
                (own.change.splats[index], own.laid[index]) =
                    (taken.change.splats[index].clone(), taken.laid[index].clone())
            });
        }
        Ok(())
    }

    /// A tile that merged cleanly keeps no sides, so it goes on with what the side changes at the next tile's border.
    /// `versions` are the merged land and the side.
    fn fade_on(
        &self,
        patch: PatchCoord,
        sheet: Sheet,
        versions: [&dyn Tiles; 2],
        transaction: &mut Transaction,
    ) -> Result<()> {
        let (header, index) = (transaction.contents.header, patch.index_in_tile());
        let (grid, step) = (header.grid, header.grid.step);
        let sources = |bit: u8| {
            let (nearest, shares) = self.reach(patch, bit, grid)?;
            let border = |(sample, contested): (IVec2, IVec2)| {
                step.locate(contested).0.tile().samples(step).nearest(sample)
            };
            Some(Vec::from_iter(grid.samples_of(patch).zip(nearest).map(border).zip(shares)))
        };
        if let Some(sources) = sources(Dispute::heights_bit(sheet)) {
            let [merged, side] = versions.map(|tiles| move |sample| height_in(tiles, sheet, sample, step));
            let rise = |sample: IVec2, border: IVec2| {
                let (outwards, change) = ((sample - border).signum(), side(border)? - merged(border)?);
                // This tile may hold the side's own work already, and then meets it as it is.
                let gap = 2.0 * side(border)? - side(border - outwards)? - merged(border + outwards)?;
                Ok(gap.clamp(change.min(0.0), change.max(0.0)))
            };
            bend(patch, sheet, &sources, rise, transaction)?;
        }
        let Some(sources) = sources(Dispute::paint_bit(sheet)) else { return Ok(()) };
        let (own, mut mixes) =
            (transaction.tile(patch.tile())?.sheet(sheet).splats[index].clone(), Vec::new());
        for (i, (source, share)) in sources.into_iter().enumerate() {
            let ((there, sample), mut mix) = (step.locate(source), Mix::at(&own, i));
            for (tiles, share) in versions.into_iter().zip([-share, share]) {
                let tile = tiles.tile(there.tile())?;
                for (material, weight) in tile.sheet(sheet).splats[there.index_in_tile()].layers(sample) {
                    mix.add(material, share * f32::from(weight));
                }
            }
            mixes.push(Mix::of(mix.layers().filter(|&(_, weight)| weight >= 0.5)));
        }
        let faded = sample_weights::splat_of(mixes.len(), None, |i| mixes[i].clone());
        // A fade never evicts.
        if faded.materials().len() <= header.material_limit {
            transaction.tile_mut(patch.tile())?.sheet_mut(sheet).splats[index] = Arc::new(faded);
        }
        Ok(())
    }
}
