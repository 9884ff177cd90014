//! Settling what a merge could not.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, FloatExt};
use serde::{Deserialize, Serialize};

use super::mask::smoothstep;
use super::nearest::nearest_marked;
use super::shares::Shares;
use super::{Transaction, spline};
use crate::error::{Error, Result, ensure};
use crate::world::{
    Conflict, Contents, Dispute, HeightPatch, Item, ItemId, PatchCoord, PropId, Region, Rival, Sheet, Tile,
    TileCoord, Tiles, Trace, round_height,
};

/// Round the contested samples, the side that is taken fades into the merged land over this many metres.
const FEATHER: f64 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Side {
    Ours,
    Theirs,
    /// Whatever is there now, as after mending it by hand.
    AsItIs,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Resolve {
    pub take: Side,
    /// Without one, all of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conflict: Option<Conflict>,
}

impl Resolve {
    fn rivals(&self, contents: &Contents) -> Vec<Rival> {
        let is_meant = |rival: &&Rival| {
            self.conflict.as_ref().is_none_or(|one| *one == Conflict::Item(rival.id.clone()))
        };
        contents.rivals.iter().filter(is_meant).cloned().collect()
    }

    pub(super) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let rivals = self.rivals(contents);
        ensure!(
            !rivals.is_empty() || !matches!(self.conflict, Some(Conflict::Item(_))),
            "that item has no conflict"
        );
        for Rival { id, theirs } in rivals {
            let [kept, mut lost] = [contents.item(&id), theirs];
            let kept = if self.take == Side::Theirs { std::mem::replace(&mut lost, kept) } else { kept };
            if let Some(Item::Spline(lost)) = lost.filter(|_| self.take != Side::AsItIs) {
                let is_kept =
                    |shape| matches!(&kept, Some(Item::Spline(kept)) if kept.shapes.contains(shape));
                let mut drained = lost.shapes.iter().filter(|shape| !is_kept(shape));
                drained.try_for_each(|&shape| contents.set(&ItemId::Shape(shape), None))?;
            }
            contents.set(&id, kept)?;
            Arc::make_mut(&mut contents.rivals).retain(|rival| rival.id != id);
        }
        Ok(())
    }

    pub(super) fn work_out(&self, before: &Contents, transaction: &mut Transaction) -> Result<()> {
        match self.conflict {
            Some(Conflict::Land { at }) => self.land(at, transaction)?,
            Some(Conflict::Prop { id, near }) => self.prop(id, TileCoord::containing(near), transaction)?,
            Some(Conflict::Item(_)) => {}
            Some(Conflict::Cropped { at }) => {
                let is_settled = cropped(TileCoord::containing(at), transaction)?;
                ensure!(is_settled, "no tile off the map at {},{} has a conflict", at.x, at.y);
            }
            None => self.every_tile(transaction)?,
        }
        // The merged land has the beds of both sides' splines.
        let mut splines = before.splines.clone();
        for Rival { id, theirs } in self.rivals(before).into_iter().filter(|_| self.take != Side::AsItIs) {
            let ItemId::Spline(id) = id else { continue };
            if let Some(Item::Spline(theirs)) = theirs {
                spline::lift(&theirs, transaction)?;
            }
            spline::relay(&splines, Some(id), transaction)?;
            splines = transaction.contents.splines.clone();
        }
        Ok(())
    }

    fn every_tile(&self, transaction: &mut Transaction) -> Result<()> {
        for coord in transaction.base.all_with_content() {
            cropped(coord, transaction)?;
        }
        let tiles = Vec::from_iter(transaction.contents.grid().stored_tiles());
        for (done, &coord) in tiles.iter().enumerate() {
            transaction.monitor.report(done as f32 / tiles.len() as f32)?;
            while let Some(patch) = { transaction.tile(coord)?.contested_patches(coord).next() } {
                self.land(patch.centre(), transaction)?;
            }
            let tile = transaction.tile(coord)?;
            tile.contested_props().try_for_each(|(id, _)| self.prop(id, coord, transaction))?;
        }
        Ok(())
    }

    fn prop(&self, id: PropId, coord: TileCoord, transaction: &mut Transaction) -> Result<()> {
        let missing = || Error::new(format_args!("the prop \"{id}\" has no conflict in the tile {coord}"));
        ensure!(transaction.contents.grid().stores_tile(coord), "{}", missing());
        let (_, versions) =
            transaction.tile(coord)?.contested_props().find(|found| found.0 == id).ok_or_else(missing)?;
        versions.iter().flatten().try_for_each(|prop| transaction.require_inside("the prop", prop.at))?;
        let props = transaction.props_mut(coord)?;
        props.rivals.remove(&id);
        props.set(id, versions[usize::from(self.take == Side::Theirs)])
    }

    fn land(&self, at: DVec2, transaction: &mut Transaction) -> Result<()> {
        let grid = transaction.contents.grid();
        let is_contested = |patch: PatchCoord| {
            let is_in = |tile: Arc<Tile>| tile.contested_patches(patch.tile()).any(|other| other == patch);
            Ok::<_, Error>(grid.stores_tile(patch.tile()) && is_in(transaction.tile(patch.tile())?))
        };
        let Region(region) =
            Region::grown_from(PatchCoord::containing(grid.area().grown(256.0).nearest(at)), is_contested)?;
        ensure!(!region.is_empty(), "the land at {},{} has no conflict", at.x, at.y);
        region.iter().try_for_each(|patch| transaction.require_inside("the conflict", patch.centre()))?;

        // Where several merges have left disputes, each tile's latest goes first.
        let mut settlement = Settlement::default();
        for patch in &region {
            let (coord, tile) = (patch.tile(), transaction.tile(patch.tile())?);
            let contests = |dispute: &Arc<Dispute>| {
                dispute.contested.keys().any(|&index| region.contains(&coord.patch(index)))
            };
            let Some(number) = tile.disputes.iter().rposition(contests) else { continue };
            settlement.marks.extend(
                tile.disputes[number]
                    .contested
                    .get(&patch.index_in_tile())
                    .map(|bits| (*patch, bits.clone())),
            );
            settlement.disputes.insert(coord, (number, tile.disputes[number].clone()));
        }
        for (&coord, (number, dispute)) in &settlement.disputes {
            transaction.monitor.proceed()?;
            if let Some(side) = dispute.sides.get(self.take as usize) {
                let mut near = coord
                    .patches()
                    .filter(|patch| patch.neighbourhood().any(|other| region.contains(&other)));
                near.try_for_each(|patch| settlement.take(patch, side, transaction))?;
            }
            let disputes = &mut transaction.tile_mut(coord)?.disputes;
            Arc::make_mut(&mut disputes[*number])
                .contested
                .retain(|&index, _| !region.contains(&coord.patch(index)));
            disputes.retain(|dispute| !dispute.contested.is_empty());
        }
        Ok(())
    }
}

/// Blanks a tile that lies off the map and has a conflict. Returns whether it is such a one.
fn cropped(coord: TileCoord, transaction: &mut Transaction) -> Result<bool> {
    let grid = transaction.contents.grid();
    let is_one =
        !grid.stores_tile(coord) && transaction.base.glance(coord).is_ok_and(|tile| tile.has_conflicts());
    if is_one {
        transaction.changed.insert(coord, Tile::blank(grid.step).clone().into())?;
    }
    Ok(is_one)
}

/// One region's disputes.
#[derive(Default)]
struct Settlement {
    /// Each with its place among its tile's.
    disputes: BTreeMap<TileCoord, (usize, Arc<Dispute>)>,
    marks: BTreeMap<PatchCoord, Arc<[u8]>>,
}

impl Settlement {
    /// For each sample of a patch, how far it takes a side in what a `bit` stands for; none if not at all.
    fn shares(&self, patch: PatchCoord, bit: u8, contents: &Contents) -> Option<Vec<f32>> {
        let grid = contents.grid();
        let around = patch.samples(grid.step).grown((FEATHER / grid.step.metres()) as i32);
        let is_marked = |(patch, index): (PatchCoord, usize)| {
            self.marks.get(&patch).is_some_and(|bits| bits[index] & bit != 0)
        };
        let marked = Vec::from_iter(around.samples().map(|sample| is_marked(grid.step.locate(sample))));
        let nearest = marked.contains(&true).then(|| nearest_marked(around, &marked))?;
        // A tile that merged cleanly has no versions to fade into, so the fade ends before it.
        let clean = patch
            .tile()
            .neighbourhood()
            .filter(|tile| grid.stores_tile(*tile) && !self.disputes.contains_key(tile));
        let clean = Vec::from_iter(clean.map(TileCoord::area));
        let share = |sample| {
            let place = grid.position(sample);
            let distance = place.distance(grid.position(nearest[around.index_of(sample)]));
            let room = clean.iter().map(|tile| tile.distance(place)).fold(FEATHER, f64::min);
            1.0 - smoothstep(0.0, (distance + room).clamp(1e-3, FEATHER) as f32, distance as f32)
        };
        Some(grid.samples_of(patch).map(share).collect())
    }

    fn take(&self, patch: PatchCoord, side: &Tile, transaction: &mut Transaction) -> Result<()> {
        let (contents, index) = (transaction.contents.clone(), patch.index_in_tile());
        let (tile, blank) = (transaction.tile_mut(patch.tile())?, Trace::blank(contents.grid().step));
        let trace_ids = Vec::from_iter(
            side.traces.keys().chain(tile.traces.keys().filter(|id| !side.traces.contains_key(id))).copied(),
        );
        let traced = |tile: &mut Tile, change: &dyn Fn(&mut Trace, &Trace)| {
            for id in &trace_ids {
                let own = tile.traces.entry(*id).or_insert_with(|| Arc::new(blank.clone()));
                change(Arc::make_mut(own), side.traces.get(id).map_or(&blank, Arc::as_ref));
            }
            tile.traces.retain(|_, trace| **trace != blank);
        };
        for sheet in Sheet::BOTH {
            if let Some(shares) = self.shares(patch, Dispute::heights_bit(sheet), &contents) {
                let towards = |now: &mut HeightPatch, taken: &HeightPatch| {
                    let height = |i: usize| {
                        if shares[i] < 1.0 {
                            round_height(now[i].lerp(taken[i], shares[i]))
                        } else {
                            taken[i]
                        }
                    };
                    *now = (0..shares.len()).map(height).collect();
                };
                towards(&mut tile.sheet_mut(sheet).heights[index], &side.sheet(sheet).heights[index]);
                if sheet == Sheet::Ground {
                    traced(tile, &|own, taken| {
                        towards(&mut own.change.heights[index], &taken.change.heights[index])
                    });
                }
            }
            let Some(shares) = self.shares(patch, Dispute::paint_bit(sheet), &contents) else { continue };
            let (now, taken) = (&mut tile.sheet_mut(sheet).splats[index], &side.sheet(sheet).splats[index]);
            let (mut mixed, is_contested) = (Shares::of(now), shares.contains(&1.0));
            mixed.blend(&Shares::of(taken), &shares);
            let fitting = Some(mixed.rounded())
                .filter(|mixed| mixed.materials().len() <= contents.header.material_limit);
            *now = fitting.unwrap_or_else(|| if is_contested { taken.clone() } else { now.clone() });
            let is_listed = |key| key == sheet.bare_material() || contents.materials.get(key).is_some();
            ensure!(
                now.materials().all(is_listed),
                "that side uses a material which the map no longer lists"
            );
            if sheet == Sheet::Ground && is_contested {
                traced(tile, &|own, taken| {
                    (own.change.splats[index], own.laid[index]) =
                        (taken.change.splats[index].clone(), taken.laid[index].clone())
                });
            }
        }
        Ok(())
    }
}
