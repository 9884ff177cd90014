//! Keeping traces true while the ground is reshaped. An edit that adds to the ground leaves them as they are. One that
//! flattens or smooths it takes a part of each cutting with it, and giving that part back would raise a ridge.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use super::trace::add_heights;
use crate::edit::Transaction;
use crate::edit::kernels::box_blur::BoxBlur;
use crate::error::Result;
use crate::store::{TileCache, locked};
use crate::world::{HeightPatch, PatchCoord, Sheet, SplineDelta, Tile, TileCoord, TileSource, round_height};

/// How far a trace may spread with each stroke, in metres.
const TRACE_SPREAD_METRES: f64 = 12.0;
const MAX_CACHED_TILES: usize = 40;

fn is_traced(trace: &SplineDelta, index: usize) -> bool {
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
        for (id, old) in source.spline_deltas.iter().filter(|(_, trace)| is_traced(trace, index)) {
            let (shares, ease) = (shares(), self.border_falloff(patch));
            let left = |i: usize| {
                let share = shares[i].min(1.0) * ease.as_ref().map_or(1.0, |ease| ease[i]);
                round_height(old.change.heights[index][i] * (1.0 - share))
            };
            let tile = self.tile_mut(patch.tile())?;
            let trace = Arc::make_mut(
                tile.spline_deltas.entry(*id).or_insert_with(|| Arc::new(SplineDelta::blank(source.step()))),
            );
            trace.change.heights[index] = (0..shares.len()).map(left).collect();
            if !is_traced(trace, index) {
                tile.drop_blank_spline_deltas();
            }
        }
        Ok(())
    }
}

/// A map's ground without its roads and rivers.
pub(in crate::edit) struct GroundWithoutSplines {
    base: Arc<TileCache>,
    /// Those that a trace is in, or may spread to.
    patches: BTreeSet<PatchCoord>,
    cache: Mutex<BTreeMap<TileCoord, Arc<Tile>>>,
}

impl GroundWithoutSplines {
    pub fn is_near_spline(&self, patch: PatchCoord) -> bool {
        self.patches.contains(&patch)
    }
}

impl TileSource for GroundWithoutSplines {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>> {
        if let Some(tile) = locked(&self.cache).get(&coord) {
            return Ok(tile.clone());
        }
        let mut tile = self.base.tile(coord)?;
        for trace in tile.spline_deltas.clone().values() {
            for index in (0..trace.applied_splats.len()).filter(|&index| is_traced(trace, index)) {
                let heights = &mut Arc::make_mut(&mut tile).ground.heights[index];
                *heights = add_heights(heights, &trace.change.heights[index], -1.0);
            }
        }
        let mut made = locked(&self.cache);
        if made.len() >= MAX_CACHED_TILES {
            made.clear();
        }
        made.insert(coord, tile.clone());
        Ok(tile)
    }
}

/// Follows a stroke whose result depends on the ground round each sample, by doing it `again` on the bare ground.
pub(in crate::edit) fn update_traces_after_stroke(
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
            old.spline_deltas.values().any(|trace| is_traced(trace, index))
                && old.ground.heights[index] != new.ground.heights[index]
        };
        patches.extend(
            coord
                .patches()
                .filter(is_worked)
                .flat_map(PatchCoord::neighbourhood)
                .filter(|&patch| grid.stores_patch(patch)),
        );
    }
    if patches.is_empty() {
        return Ok(());
    }
    let bare = Arc::new(GroundWithoutSplines { base: base.clone(), patches, cache: Mutex::default() });
    let mut trial = Transaction::new(&base, &transaction.contents);
    (trial.base_without_splines, trial.work_area, trial.progress) =
        (Some(bare.clone()), transaction.work_area, transaction.progress.part(1.0..1.0));
    again(&mut trial)?;
    let mut patches = Vec::from_iter(bare.patches.iter().copied());
    patches.sort_by_key(|patch| patch.tile());
    for patch in patches {
        let (before, reworked) =
            (transaction.ground_before().heights(patch)?, trial.ground_now().heights(patch)?);
        // The trial's tiles hold the real ground wherever the stroke did not reach.
        let is_reached = trial.changed.tiles.contains_key(&patch.tile()) && reworked != before;
        if is_reached {
            let real_change = add_heights(&transaction.ground_now().heights(patch)?, &before, -1.0);
            let bare_change = add_heights(&reworked, &trial.ground_before().heights(patch)?, -1.0);
            distribute_to_traces(&add_heights(&real_change, &bare_change, -1.0), patch, transaction)?;
        }
    }
    Ok(())
}

/// Adds to the traces near each sample of a patch the `metres` that the stroke moved it because they were there.
fn distribute_to_traces(
    metres: &HeightPatch,
    patch: PatchCoord,
    transaction: &mut Transaction,
) -> Result<()> {
    let (grid, base) = (transaction.contents.grid(), transaction.base.clone());
    let (mut ids, mut nearness) = (BTreeSet::new(), Vec::new());
    for other in patch.neighbourhood().filter(|&other| grid.stores_patch(other)) {
        let tile = base.tile(other.tile())?;
        ids.extend(
            tile.spline_deltas
                .iter()
                .filter(|(_, trace)| is_traced(trace, other.index_in_tile()))
                .map(|(id, _)| *id),
        );
    }
    for id in ids {
        let traced = |other: PatchCoord| {
            let tile = base.tile(other.tile())?;
            let changes =
                tile.spline_deltas.get(&id).map(|trace| &trace.change.heights[other.index_in_tile()]);
            Ok(Vec::from_iter(
                (0..metres.len()).map(|i| f32::from(changes.is_some_and(|changes| changes[i] != 0.0))),
            ))
        };
        let reach = (TRACE_SPREAD_METRES / grid.step.metres()) as i32;
        nearness
            .push((id, BoxBlur::compute(patch.samples(grid.step), reach, grid, traced)?.patch_values(patch)));
    }
    let totals =
        Vec::from_iter((0..metres.len()).map(|i| nearness.iter().map(|(_, near)| near[i]).sum::<f32>()));
    let tile = transaction.tile_mut(patch.tile())?;
    for (id, near) in nearness {
        // All of it on a trace, and less and less beside one.
        let own = |i: usize| metres[i] * near[i] / totals[i].max(0.25);
        let trace = Arc::make_mut(
            tile.spline_deltas.entry(id).or_insert_with(|| Arc::new(SplineDelta::blank(grid.step))),
        );
        let heights = &mut trace.change.heights[patch.index_in_tile()];
        *heights = add_heights(heights, &Vec::from_iter((0..metres.len()).map(own)), 1.0);
    }
    tile.drop_blank_spline_deltas();
    Ok(())
}
