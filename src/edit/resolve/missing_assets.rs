//! Materials and models that one side of a merge removed while the other put them to use. They stay: each use is
//! somebody's work, and removing one again takes a click.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use crate::assets::props;
use crate::store::Document;
use crate::world::{Contents, Item, ItemId, MapPart, TileCoord};

/// What a map uses and does not list.
pub(crate) struct MissingAssets {
    ids: Vec<ItemId>,
    /// Paint rules go by a material's name.
    rule_material_names: BTreeSet<String>,
}

impl MissingAssets {
    /// Of the roads, the rules and these tiles. One that is in conflict is left to that choice.
    pub fn find(document: &Document, tiles: impl IntoIterator<Item = TileCoord>) -> Self {
        let (contents, tiles) = (&document.contents, Vec::from_iter(tiles));
        let of_tiles: Vec<ItemId> =
            tiles.into_par_iter().flat_map_iter(|tile| document.tiles.referenced_items(tile)).collect();
        let points = contents.splines.list().iter().flat_map(|spline| &spline.points);
        let mut ids = Vec::new();
        for id in of_tiles.into_iter().chain(points.map(|point| ItemId::Material(point.material))) {
            let is_listed = match id {
                ItemId::Material(key) => contents.materials.get(key).is_some_and(|own| !own.is_placeholder()),
                _ => props::keys(&contents.models).any(|key| id == ItemId::Model(key)),
            };
            if !is_listed && !ids.contains(&id) && !is_in_conflict(&id, contents) {
                ids.push(id);
            }
        }
        let names = contents.rules.0.iter().map(|rule| rule.material.clone());
        let is_lost = |name: &String| contents.materials.named(name).is_err();
        Self {
            ids,
            rule_material_names: names
                .filter(is_lost)
                .filter(|_| contents.require(&[MapPart::Rules]).is_ok())
                .collect(),
        }
    }

    /// Whether it has any that belong in this list.
    pub fn has_missing_in(&self, part: MapPart) -> bool {
        self.ids.iter().any(|id| MapPart::containing(id) == part)
            || part == MapPart::Materials && !self.rule_material_names.is_empty()
    }

    /// Lists those that an `older` version of the map has, and returns them.
    pub fn restore_from(&mut self, older: &Contents, contents: &mut Contents) -> Vec<Item> {
        let mut named = Vec::new();
        self.rule_material_names.retain(|name| {
            older.materials.named(name).map(|old| named.push((name.clone(), old.key))).is_err()
        });
        let (wanted, mut listed) = (named.iter().map(|&(_, key)| ItemId::Material(key)), Vec::new());
        for id in wanted.chain(self.ids.iter().cloned()) {
            let is_missing = listed_in(contents, &id).is_none() && !is_in_conflict(&id, contents);
            let item =
                listed_in(older, &id).filter(|_| is_missing).map(|item| item.with_unique_name(contents));
            listed.extend(item.filter(|item| contents.set(&id, Some(item.clone())).is_ok()));
        }
        self.ids.retain(|id| listed_in(older, id).is_none());
        // The other side may have renamed it.
        for (old, key) in named {
            let Some(new) = contents.materials.get(key).map(|material| material.name.clone()) else {
                continue;
            };
            let rules = Arc::make_mut(&mut contents.rules).0.iter_mut();
            rules.filter(|rule| rule.material == old).for_each(|rule| rule.material.clone_from(&new));
        }
        listed
    }
}

fn listed_in(contents: &Contents, id: &ItemId) -> Option<Item> {
    contents.item(id).filter(|item| !matches!(item, Item::Material(material) if material.is_placeholder()))
}

fn is_in_conflict(id: &ItemId, contents: &Contents) -> bool {
    contents.conflicts.iter().any(|rival| rival.id == *id)
}
