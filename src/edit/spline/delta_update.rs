//! Keeping spline deltas accurate while the ground is reshaped. An additive edit leaves them as they are. Flattening or
//! smoothing removes part of each cutting, so unapplying the whole delta afterwards would raise a ridge.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::edit::Transaction;
use crate::edit::kernels::box_blur::BoxBlur;
use crate::edit::transaction::spline_deltas::{GroundWithoutSplines, add_heights, spline_heights};
use crate::error::Result;
use crate::world::{HeightPatch, PatchCoord, TileSource};

/// How far a delta may spread with each stroke.
const DELTA_SPREAD_METRES: f64 = 12.0;

/// Updates the deltas after a stroke whose result depends on the ground around each sample. `replay` repeats the stroke
/// on the ground without splines, and the difference between the two results goes to the deltas.
pub(in crate::edit) fn update_deltas_after_stroke(
    transaction: &mut Transaction,
    replay: impl FnOnce(&mut Transaction) -> Result<()>,
) -> Result<()> {
    let grid = transaction.contents.grid();
    let base = transaction.base.clone();
    if transaction.contents.splines.list().is_empty() {
        return Ok(());
    }
    let mut patches = BTreeSet::new();
    for &coord in transaction.changed.tiles.keys() {
        let (old, new) = (base.tile(coord)?, transaction.tile(coord)?);
        let is_edited = |patch: &PatchCoord| {
            let index = patch.index_in_tile();
            spline_heights(&old, transaction.layer, index).next().is_some()
                && old.ground.heights[index] != new.ground.heights[index]
        };
        patches.extend(
            coord
                .patches()
                .filter(is_edited)
                .flat_map(PatchCoord::neighbourhood)
                .filter(|&patch| grid.stores_patch(patch)),
        );
    }
    if patches.is_empty() {
        return Ok(());
    }
    let bare = Arc::new(GroundWithoutSplines::new(base.clone(), transaction.layer, patches));
    let mut scratch = Transaction::new(&base, &transaction.contents);
    scratch.base_without_splines = Some(bare.clone());
    scratch.work_area = transaction.work_area;
    scratch.layer = transaction.layer;
    scratch.progress = transaction.progress.subrange(1.0..1.0);
    replay(&mut scratch)?;
    let mut patches = Vec::from_iter(bare.patches.iter().copied());
    patches.sort_by_key(|patch| patch.tile());
    for patch in patches {
        let before = transaction.ground_before().heights(patch)?;
        let reworked = scratch.ground_now().heights(patch)?;
        // The scratch transaction's tiles hold the actual ground wherever the stroke did not reach.
        let is_reached = scratch.changed.tiles.contains_key(&patch.tile()) && reworked != before;
        if is_reached {
            let actual_change = add_heights(&transaction.ground_now().heights(patch)?, &before, -1.0);
            let bare_change = add_heights(&reworked, &scratch.ground_before().heights(patch)?, -1.0);
            distribute_to_deltas(&add_heights(&actual_change, &bare_change, -1.0), patch, transaction)?;
        }
    }
    Ok(())
}

/// Distributes `metres`, the part of the stroke's change that is due to the splines, among the deltas near each sample.
fn distribute_to_deltas(
    metres: &HeightPatch,
    patch: PatchCoord,
    transaction: &mut Transaction,
) -> Result<()> {
    let grid = transaction.contents.grid();
    let base = transaction.base.clone();
    let layer = transaction.layer;
    let mut keys = BTreeSet::new();
    let mut nearness = Vec::new();
    for other in patch.neighbourhood().filter(|&other| grid.stores_patch(other)) {
        keys.extend(
            spline_heights(&*base.tile(other.tile())?, layer, other.index_in_tile()).map(|(key, _)| key),
        );
    }
    for key in keys {
        let coverage = |other: PatchCoord| {
            let tile = base.tile(other.tile())?;
            let added = spline_heights(&tile, layer, other.index_in_tile()).find(|added| added.0 == key);
            Ok(Vec::from_iter(
                (0..metres.len()).map(|i| f32::from(added.is_some_and(|(_, heights)| heights[i] != 0.0))),
            ))
        };
        let radius = (DELTA_SPREAD_METRES / grid.step.metres()) as i32;
        nearness.push((
            key,
            BoxBlur::compute(patch.samples(grid.step), radius, grid, coverage)?.patch_values(patch),
        ));
    }
    let totals =
        Vec::from_iter((0..metres.len()).map(|i| nearness.iter().map(|(_, near)| near[i]).sum::<f32>()));
    for (key, near) in nearness {
        // The whole change applies on a delta, and it falls off beside one.
        let portions = Vec::from_iter((0..metres.len()).map(|i| metres[i] * near[i] / totals[i].max(0.25)));
        transaction.set_spline_heights(key, patch, |heights| add_heights(heights, &portions, 1.0))?;
    }
    Ok(())
}
