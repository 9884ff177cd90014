//! Bringing the tiles into line with a layer, a landform, a road or a wood after a merge.

use std::collections::{BTreeSet, HashSet};

use crate::edit::{Transaction, landform, layers, spline};
use crate::error::Result;
use crate::vcs::LayerHistory;
use crate::world::{
    Contents, EntrySource, Item, ItemConflict, ItemId, Layer, PatchSet, StackPosition, TileCoord, TileSource,
};

/// The tiles may hold what either side's version made, so this takes out all that is not the kept version's, and has
/// that generated from scratch.
pub(super) fn after_resolving(
    conflict: &ItemConflict,
    before: &Contents,
    transaction: &mut Transaction,
) -> Result<()> {
    let grid = transaction.contents.grid();
    let kept = transaction.contents.item(&conflict.id);
    let versions = Vec::from_iter(conflict.versions(before));
    let was_removed_by_a_side = versions.len() < 2;
    for version in versions {
        match (version, &kept) {
            (Item::Landform(landform), _) => {
                transaction.move_entries(landform.key().source, None, landform::tiles_of(&landform, grid))?;
                transaction.restack.forced.insert(landform.id);
            }
            (Item::Spline(spline), _) => {
                let tiles = spline::tiles_of(&spline, grid);
                transaction.move_entries(spline.key().source, None, tiles.clone())?;
                for coord in tiles.into_iter().filter(|_| !spline.spans.is_empty()) {
                    transaction.set_owned_props(spline.id, coord, PatchSet::ALL, Vec::new())?;
                }
            }
            (Item::Wood(wood), _) => {
                for coord in wood.bounds().intersection(grid.area()).into_iter().flat_map(TileCoord::covering)
                {
                    transaction.set_owned_props(wood.id, coord, PatchSet::ALL, Vec::new())?;
                }
                transaction.restack.forced.insert(wood.id);
            }
            (Item::Layer(layer), None) => layers::remove_from_tiles(&layer, transaction)?,
            (Item::Layer(layer), Some(_)) if was_removed_by_a_side => restore_layer(&layer, transaction)?,
            _ => {}
        }
    }
    Ok(())
}

/// One side's woods and bridges have not followed what the other did in these tiles.
pub(super) fn after_merging(tiles: &BTreeSet<TileCoord>, transaction: &mut Transaction) -> Result<()> {
    let contents = transaction.contents.clone();
    let is_settled = |id: ItemId| contents.conflicts.iter().all(|conflict| conflict.id != id);
    for wood in contents.woods.list().iter().filter(|wood| is_settled(ItemId::Wood(wood.id))) {
        if tiles.iter().any(|coord| coord.area().intersection(wood.bounds()).is_some()) {
            transaction.restack.forced.insert(wood.id);
        }
    }
    let mut whole = BTreeSet::new();
    for &coord in tiles.iter().filter(|&&coord| contents.grid().stores_tile(coord)) {
        let Ok(tile) = transaction.tile(coord) else { continue };
        if tile.props.is_ok() {
            transaction.change_props(coord, |prop| prop.is_orphan(&contents), |_| None)?;
        }
        whole.extend((!tile.has_conflicts()).then_some(coord));
    }
    // Laying a bridge changes a road, which would spoil a choice between two versions of it.
    if contents.conflicts.is_empty() && whole.len() == tiles.len() {
        spline::update_spans(&contents, &whole, transaction)?;
    }
    Ok(())
}

/// Brings back the part of a layer that the side which kept it had not touched, and which the merge so removed.
fn restore_layer(layer: &Layer, transaction: &mut Transaction) -> Result<()> {
    let Some(history) = LayerHistory::new(layer.id, &transaction.base) else { return Ok(()) };
    let grid = transaction.contents.grid();
    let mut wanted = Vec::new();
    for &coord in layer.tiles.iter().filter(|&&coord| grid.stores_tile(coord)) {
        transaction.progress.check_cancelled()?;
        let tile = transaction.tile(coord)?;
        if tile.entries().all(|(key, _)| key.layer != layer.id) {
            for (key, entry) in history.entries(coord)? {
                transaction.mark_entry(coord, &entry, StackPosition::of(key, &transaction.contents.layers));
                transaction.tile_mut(coord)?.stack_mut().entries.insert(key, entry);
            }
        }
        for prop in history.props(coord)? {
            wanted.extend(prop.owner.filter(|_| prop.layer == layer.id).map(ItemId::Wood));
            let is_there = transaction.props(coord)?.get(prop.id).is_some();
            if is_there == (prop.layer != layer.id) {
                transaction.put_prop(prop, None)?;
            }
        }
        wanted.extend(
            transaction.tile(coord)?.entries().filter(|(key, _)| key.layer == layer.id).filter_map(
                |(key, _)| match key.source {
                    EntrySource::Landform(id) => Some(ItemId::Landform(id)),
                    EntrySource::Spline(id) => Some(ItemId::Spline(id)),
                    EntrySource::Hand | EntrySource::FilledHoles => None,
                },
            ),
        );
    }
    let mut seen = HashSet::new();
    for id in wanted.into_iter().filter(|id| seen.insert(id.clone())) {
        if transaction.contents.item(&id).is_none() {
            match history.item(&id)? {
                Some(Item::Spline(spline)) => spline::put_with_lava(spline, &mut transaction.contents)?,
                Some(item) => transaction.contents.set(&id, Some(item))?,
                None => {}
            }
        }
        // Its entries are in the tiles already, at their place in the stack.
        transaction.restack.applied.set(&id, transaction.contents.item(&id))?;
    }
    Ok(())
}
