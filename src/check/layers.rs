//! Reports work in a tile whose layer, landform, wood or road the map does not list.

use std::collections::BTreeSet;

use super::Problem;
use super::inputs::TileToCheck;
use crate::edit::{AddLayer, Edit};
use crate::error::Result;
use crate::store::TileFileKind;
use crate::world::{BASE_LAYER, EntrySource, ItemId, MapPart};

pub(super) fn unlisted(&TileToCheck { map, coord, tile, .. }: &TileToCheck) -> Result<Vec<Problem>> {
    let contents = &map.contents;
    if contents.require(&MapPart::STACK).is_err() {
        return Ok(Vec::new());
    }
    let is_missing = |id: ItemId| {
        contents.item(&id).is_none() && contents.conflicts.iter().all(|conflict| conflict.id != id)
    };
    let of_props = tile.props.iter().flat_map(|props| props.all()).map(|prop| prop.layer);
    let layers = BTreeSet::from_iter(tile.entries().map(|(key, _)| key.layer).chain(of_props));
    let name = TileFileKind::Land.name(coord);
    let at = contents.grid().nearest_point(coord.centre());
    let mut problems = Vec::new();
    for layer in layers.into_iter().filter(|&layer| layer != BASE_LAYER && is_missing(ItemId::Layer(layer))) {
        let message = format!("the tile has work on the layer \"{layer}\", which layers.ron does not list");
        let relisted =
            Edit::AddLayer(AddLayer { name: format!("Layer {layer}"), id: Some(layer), recover: true });
        problems.push(
            Problem::error(&name, message)
                .at(at)
                .fixed_by("Add Layer", relisted)
                .restorable_in(map.root.as_deref()),
        );
    }
    for (key, _) in tile.entries() {
        if let EntrySource::Landform(id) = key.source
            && is_missing(ItemId::Landform(id))
        {
            let message = format!(
                "the tile has land of the landform \"{id}\", which landforms.ron does not list, so it cannot be changed"
            );
            problems.push(Problem::warning(&name, message).at(at));
        }
    }
    let orphans = tile.props.iter().flat_map(|props| props.iter()).filter(|prop| prop.is_orphan(contents));
    if let orphans @ [first, ..] = &Vec::from_iter(orphans)[..] {
        let message =
            format!("{} of the tile's props are left from a wood or a road that was removed", orphans.len());
        let removals = orphans.iter().map(|prop| Edit::RemoveProp { id: prop.id, near: Some(prop.at) });
        let problem = Problem::warning(TileFileKind::Props.name(coord), message).at(first.at);
        problems.push(problem.fixed_by("Remove", Edit::together(removals)));
    }
    Ok(problems)
}
