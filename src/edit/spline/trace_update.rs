//! Keeping traces true while the ground is reshaped. An edit that adds to the ground leaves them as they are. One that
//! flattens or smooths it takes a part of each cutting with it, and giving that part back would raise a ridge.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use super::trace::combined;
use crate::edit::Transaction;
use crate::edit::kernels::box_blur::Blur;
use crate::error::Result;
use crate::store::{TileCache, locked};
use crate::world::{HeightPatch, PatchCoord, Sheet, Tile, TileCoord, Tiles, Trace, round_height};

/// How far a trace may spread with each stroke, in metres.
const SPREAD: f64 = 12.0;
const TILES_REMEMBERED: usize = 40;

fn is_traced(trace: &Trace, index: usize) -> bool {
    trace.change.heights[index].iter().any(|&change| change != 0.0)
}

impl Transaction {
    /// Follows an edit that replaces these `shares` of the ground that a patch has in `source`.
    pub(in crate::edit) fn fade_traces(
        &mut self,
        source: &Tile,
        patch: PatchCoord,
        shares: impl Fn() -> Vec<f32>,
    ) -> Result<()> {
        let index = patch.index_in_tile();
        if self.sheet != Sheet::Ground {
            return Ok(());
        }
        for (id, old) in source.traces.iter().filter(|(_, trace)| is_traced(trace, index)) {
            let (shares, ease) = (shares(), self.ease(patch));
            let left = |i: usize| {
                let share = shares[i].min(1.0) * ease.as_ref().map_or(1.0, |ease| ease[i]);
                round_height(old.change.heights[index][i] * (1.0 - share))
            };
            let tile = self.tile_mut(patch.tile())?;
            let trace = Arc::make_mut(
                tile.traces.entry(*id).or_insert_with(|| Arc::new(Trace::blank(source.step()))),
            );
            trace.change.heights[index] = (0..shares.len()).map(left).collect();
            if !is_traced(trace, index) {
                tile.drop_blank_traces();
            }
        }
        Ok(())
    }
}

/// A map's ground without its roads and rivers.
pub(in crate::edit) struct Bare {
    base: Arc<TileCache>,
    /// Those that a trace is in, or may spread to.
    patches: BTreeSet<PatchCoord>,
    made: Mutex<BTreeMap<TileCoord, Arc<Tile>>>,
}

impl Bare {
    pub fn matters(&self, patch: PatchCoord) -> bool {
        self.patches.contains(&patch)
    }
}

impl Tiles for Bare {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>> {
        if let Some(tile) = locked(&self.made).get(&coord) {
            return Ok(tile.clone());
        }
        let mut tile = self.base.tile(coord)?;
        for trace in tile.traces.clone().values() {
            for index in (0..trace.laid.len()).filter(|&index| is_traced(trace, index)) {
                let heights = &mut Arc::make_mut(&mut tile).ground.heights[index];
                *heights = combined(heights, &trace.change.heights[index], -1.0);
            }
        }
        let mut made = locked(&self.made);
        if made.len() >= TILES_REMEMBERED {
            made.clear();
        }
        made.insert(coord, tile.clone());
        Ok(tile)
    }
}

/// Follows a stroke whose result depends on the ground round each sample, by doing it `again` on the bare ground.
pub(in crate::edit) fn follow_stroke(
    transaction: &mut Transaction,
    again: impl FnOnce(&mut Transaction) -> Result<()>,
) -> Result<()> {
    let (grid, base) = (transaction.contents.grid(), transaction.base.clone());
    if transaction.contents.splines.list().is_empty() {
        return Ok(());
    }
    let mut patches = BTreeSet::new();
    for &coord in transaction.changed.tiles.keys() {
        let (old, new) = (base.tile(coord)?, transaction.tile(coord)?);
        let is_worked = |patch: &PatchCoord| {
            let index = patch.index_in_tile();
            old.traces.values().any(|trace| is_traced(trace, index))
                && old.ground.heights[index] != new.ground.heights[index]
        };
        patches.extend(
            coord
                .patches()
                .filter(is_worked)
                .flat_map(PatchCoord::neighbourhood)
                .filter(|&patch| grid.stores(patch)),
        );
    }
    if patches.is_empty() {
        return Ok(());
    }
    let bare = Arc::new(Bare { base: base.clone(), patches, made: Mutex::default() });
    let mut trial = Transaction::over(&base, &transaction.contents);
    (trial.bare, trial.area, trial.monitor) =
        (Some(bare.clone()), transaction.area, transaction.monitor.part(1.0..1.0));
    again(&mut trial)?;
    let mut patches = Vec::from_iter(bare.patches.iter().copied());
    patches.sort_by_key(|patch| patch.tile());
    for patch in patches {
        let (before, reworked) = (transaction.before().heights(patch)?, trial.now().heights(patch)?);
        // The trial's tiles hold the real ground wherever the stroke did not reach.
        let is_reached = trial.changed.tiles.contains_key(&patch.tile()) && reworked != before;
        if is_reached {
            let real_change = combined(&transaction.now().heights(patch)?, &before, -1.0);
            let bare_change = combined(&reworked, &trial.before().heights(patch)?, -1.0);
            share_out(&combined(&real_change, &bare_change, -1.0), patch, transaction)?;
        }
    }
    Ok(())
}

/// Adds to the traces near each sample of a patch the `metres` that the stroke moved it because they were there.
fn share_out(metres: &HeightPatch, patch: PatchCoord, transaction: &mut Transaction) -> Result<()> {
    let (grid, base) = (transaction.contents.grid(), transaction.base.clone());
    let (mut ids, mut nearness) = (BTreeSet::new(), Vec::new());
    for other in patch.neighbourhood().filter(|&other| grid.stores(other)) {
        let tile = base.tile(other.tile())?;
        ids.extend(
            tile.traces
                .iter()
                .filter(|(_, trace)| is_traced(trace, other.index_in_tile()))
                .map(|(id, _)| *id),
        );
    }
    for id in ids {
        let traced = |other: PatchCoord| {
            let tile = base.tile(other.tile())?;
            let changes = tile.traces.get(&id).map(|trace| &trace.change.heights[other.index_in_tile()]);
            Ok(Vec::from_iter(
                (0..metres.len()).map(|i| f32::from(changes.is_some_and(|changes| changes[i] != 0.0))),
            ))
        };
        let reach = (SPREAD / grid.step.metres()) as i32;
        nearness.push((id, Blur::of(patch.samples(grid.step), reach, grid, traced)?.over(patch)));
    }
    let totals =
        Vec::from_iter((0..metres.len()).map(|i| nearness.iter().map(|(_, near)| near[i]).sum::<f32>()));
    let tile = transaction.tile_mut(patch.tile())?;
    for (id, near) in nearness {
        // All of it on a trace, and less and less beside one.
        let own = |i: usize| metres[i] * near[i] / totals[i].max(0.25);
        let trace = Arc::make_mut(tile.traces.entry(id).or_insert_with(|| Arc::new(Trace::blank(grid.step))));
        let heights = &mut trace.change.heights[patch.index_in_tile()];
        *heights = combined(heights, &Vec::from_iter((0..metres.len()).map(own)), 1.0);
    }
    tile.drop_blank_traces();
    Ok(())
}
