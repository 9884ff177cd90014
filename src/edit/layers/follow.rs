//! Bringing the tiles into line with a changed list of layers, and the list with changed tiles.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use crate::edit::{Transaction, landform, spline};
use crate::error::Result;
use crate::lava::ShapeId;
use crate::world::{
    BASE_LAYER, Channel, Contents, EntryKey, ItemId, Layer, Layers, PatchSet, PlacedProp, Sheet,
    StackPosition, Tile, TileCoord, TileDirtyMask, TileSource,
};

/// Marks the land of the layers that were hidden, shown, faded or moved, and takes out that of the removed ones.
pub(in crate::edit) fn follow_layers(old: &Layers, transaction: &mut Transaction) -> Result<()> {
    let new = transaction.contents.layers.clone();
    let hidden = new.hidden();
    for removed in old.above_base().filter(|layer| new.get(layer.id).is_none()) {
        remove_from_tiles(removed, transaction)?;
    }
    for layer in new.above_base() {
        // One that is new to the list has tiles if it has been restored.
        let before = old.get(layer.id);
        if before.is_some_and(|before| (layer.blend(), layer.hidden) == (before.blend(), before.hidden)) {
            continue;
        }
        let before = before.unwrap_or(layer);
        // Its own landforms lie on the same land as before, unless it has moved.
        let rank = if layer.order == before.order { u32::MAX } else { 0 };
        let position =
            StackPosition { layer_order: layer.order.min(before.order), key: EntryKey::hand(layer.id, rank) };
        let tiles = Vec::from_iter(layer.tiles.iter().copied());
        let inspect = |&coord: &TileCoord| {
            transaction.progress.check_cancelled()?;
            let tile = transaction.tile(coord)?;
            Ok((
                coord,
                patches_of(layer.id, &tile),
                tile.props.as_ref().is_ok_and(|props| props.is_stale(&hidden)),
            ))
        };
        for (coord, patches, has_stale_props) in tiles.par_iter().map(inspect).collect::<Result<Vec<_>>>()? {
            mark(coord, &patches, position, transaction);
            if has_stale_props {
                transaction.props_mut(coord)?;
            }
        }
    }
    Ok(())
}

fn patches_of(layer: ShapeId, tile: &Tile) -> TileDirtyMask {
    let mut patches = TileDirtyMask::default();
    for (_, entry) in tile.entries().filter(|(key, _)| key.layer == layer) {
        Channel::all().for_each(|channel| patches.add(channel, entry.patches(channel)));
    }
    patches
}

fn mark(coord: TileCoord, patches: &TileDirtyMask, position: StackPosition, transaction: &mut Transaction) {
    transaction.restack.touch(coord);
    for channel in Channel::all() {
        transaction.restack.mark(coord, channel, patches.patches(channel), position);
    }
}

/// Takes a layer's land and props out of its tiles, and brings back the props that were erased on it.
pub(in crate::edit) fn remove_from_tiles(layer: &Layer, transaction: &mut Transaction) -> Result<()> {
    let removed = transaction.map_tiles(layer.tiles.iter().copied(), |transaction, coord| {
        let mut tile = Arc::unwrap_or_clone(transaction.tile(coord)?);
        let patches = patches_of(layer.id, &tile);
        if let Some(stack) = &mut tile.stack {
            Arc::make_mut(stack).entries.retain(|key, _| key.layer != layer.id);
        }
        Ok(Some((tile, patches)))
    })?;
    for (coord, patches) in removed {
        mark(
            coord,
            &patches,
            StackPosition { layer_order: layer.order, key: EntryKey::hand(layer.id, 0) },
            transaction,
        );
        transaction.change_props(
            coord,
            |prop| prop.layer == layer.id || prop.cleared_by == Some(layer.id),
            |prop| (prop.layer != layer.id).then_some(PlacedProp { cleared_by: None, ..prop }),
        )?;
    }
    Ok(())
}

/// The layers that have land or props in a tile. If its props are damaged, it may have any layer's.
pub(in crate::edit) fn layers_in(tile: &Tile) -> Option<BTreeSet<ShapeId>> {
    let of_props =
        tile.props.as_ref().ok()?.all().flat_map(|prop| [Some(prop.layer), prop.cleared_by]).flatten();
    Some(
        tile.entries()
            .map(|(key, _)| key.layer)
            .chain(of_props.filter(|&layer| layer != BASE_LAYER))
            .collect(),
    )
}

/// Finds the tiles that have work on a layer which has just been listed again.
pub(in crate::edit) fn find_tiles(layer: ShapeId, transaction: &mut Transaction) -> Result<()> {
    for coord in transaction.base.all_with_content() {
        transaction.progress.check_cancelled()?;
        let has_work = transaction.base.referenced_items(coord).contains(&ItemId::Layer(layer));
        let layers = Arc::make_mut(&mut transaction.contents.layers);
        for layer in layers.iter_mut().filter(|other| has_work && other.id == layer) {
            layer.tiles.insert(coord);
        }
    }
    Ok(())
}

/// Notes which layers have work in a tile.
pub(in crate::edit) fn record_tile(coord: TileCoord, used: &BTreeSet<ShapeId>, contents: &mut Contents) {
    let conflicts = contents.conflicts.clone();
    let is_wrong = |layer: &Layer| match (layer.tiles.contains(&coord), used.contains(&layer.id)) {
        // The other side of a merge may have taken its work out, and keeping the layer needs the list to bring that back.
        (true, false) => conflicts.iter().all(|conflict| conflict.id != ItemId::Layer(layer.id)),
        (is_listed, is_used) => !is_listed && is_used && layer.id != BASE_LAYER,
    };
    if contents.layers.list().iter().any(is_wrong) {
        for layer in Arc::make_mut(&mut contents.layers).iter_mut().filter(|layer| is_wrong(layer)) {
            if !layer.tiles.remove(&coord) {
                layer.tiles.insert(coord);
            }
        }
    }
}

/// Notes in each layer the tiles whose props on it have changed.
pub(in crate::edit) fn record_props(before: &Contents, transaction: &mut Transaction) -> Result<()> {
    let layers = Vec::from_iter(transaction.contents.layers.above_base().map(|layer| layer.id));
    let mut edited = BTreeSet::new();
    for coord in transaction.tiles_with_changed_props.clone().into_iter().filter(|_| !layers.is_empty()) {
        let (Ok(old), Ok(new)) = (transaction.base.tile(coord)?.props.clone(), transaction.props(coord))
        else {
            continue;
        };
        record_tile(
            coord,
            &layers_in(&*transaction.tile(coord)?).unwrap_or_default(),
            &mut transaction.contents,
        );
        for prop in new.all().filter(|prop| prop.layer != BASE_LAYER || prop.cleared_by.is_some()) {
            let is_of_changed_wood = |id| before.woods.get(id) != transaction.contents.woods.get(id);
            if prop.is_generated() && !prop.owner.is_some_and(is_of_changed_wood) {
                continue;
            }
            let old = old.get(prop.id);
            // Erasing a prop is work on the eraser's layer alone.
            if old.is_none_or(|old| old != prop && !prop.differs_only_in_erasure(old)) {
                edited.insert(prop.layer);
            }
            edited.extend(prop.cleared_by.filter(|&by| old.is_none_or(|old| old.cleared_by != Some(by))));
        }
    }
    edited.retain(|layer| layers.contains(layer));
    if !edited.is_empty() {
        for layer in Arc::make_mut(&mut transaction.contents.layers)
            .iter_mut()
            .filter(|layer| edited.contains(&layer.id))
        {
            layer.prop_edits = layer.prop_edits.wrapping_add(1);
        }
    }
    Ok(())
}

/// Marks the paint of every stack, which may have room for more of its materials under a new limit.
pub(in crate::edit) fn follow_material_limit(transaction: &mut Transaction) {
    let contents = transaction.contents.clone();
    let grid = contents.grid();
    let of_layers = contents.layers.list().iter().flat_map(|layer| layer.tiles.iter().copied());
    let of_landforms =
        contents.landforms.list().iter().flat_map(|landform| landform::tiles_of(landform, grid));
    let of_splines = contents
        .splines
        .list()
        .iter()
        .filter(|spline| spline.rank > 0)
        .flat_map(|spline| spline::tiles_of(spline, grid));
    for coord in of_layers.chain(of_landforms).chain(of_splines) {
        for sheet in Sheet::BOTH {
            transaction.restack.mark(coord, Channel::splats(sheet), PatchSet::ALL, StackPosition::TOP);
        }
    }
}
