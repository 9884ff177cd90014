//! Materials, models and looks that one side of a merge removed while the other used them. They are restored: each use is
//! somebody's work, and removing one again takes a click.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use crate::assets::props;
use crate::store::Document;
use crate::world::{BASE_LAYER, Contents, Item, ItemId, MapPart, TileCoord};

/// The materials, models, looks and layers that a map uses but does not list.
pub(crate) struct MissingAssets {
    ids: Vec<ItemId>,
    /// Auto-paint rules refer to a material by name, not by key.
    rule_material_names: BTreeSet<String>,
}

impl MissingAssets {
    /// Searches the lava, the splines, the landforms, the woods, the rules and these tiles. An asset that is in conflict is left to that conflict's
    /// resolution.
    pub fn find(document: &Document, tiles: impl IntoIterator<Item = TileCoord>) -> Self {
        let contents = &document.contents;
        let tiles = Vec::from_iter(tiles);
        let of_tiles: Vec<ItemId> =
            tiles.into_par_iter().flat_map_iter(|tile| document.tiles.referenced_items(tile)).collect();
        let points = contents.splines.list().iter().flat_map(|spline| &spline.points);
        let mut ids = Vec::new();
        let woods = contents.woods.list().iter();
        let of_landforms = contents.landforms.list().iter().flat_map(|landform| landform.form.materials());
        let materials = points
            .map(|point| point.material)
            .chain(of_landforms)
            .chain(woods.clone().flat_map(|wood| [wood.on, wood.not_on]).flatten());
        let models = woods.flat_map(|wood| &wood.mix).map(|entry| ItemId::Model(entry.0));
        for id in of_tiles.into_iter().chain(materials.map(ItemId::Material)).chain(models) {
            let is_listed = match id {
                ItemId::Material(key) => contents.materials.get(key).is_some_and(|own| !own.is_placeholder()),
                ItemId::Layer(id) => {
                    id == BASE_LAYER
                        || contents.layers.get(id).is_some()
                        || contents.require(&[MapPart::Layers]).is_err()
                }
                _ => props::keys(&contents.models).any(|key| id == ItemId::Model(key)),
            };
            if !is_listed && !ids.contains(&id) && !is_in_conflict(&id, contents) {
                ids.push(id);
            }
        }
        if contents.require(&[MapPart::Looks]).is_ok() {
            let looks = contents.missing_looks().into_iter().map(ItemId::NamedLook);
            ids.extend(looks.filter(|id| !is_in_conflict(id, contents)));
        }
        let names = contents.rules.0.iter().map(|rule| rule.material.clone());
        let is_missing = |name: &String| contents.materials.named(name).is_err();
        let rule_material_names = if contents.require(&[MapPart::Rules]).is_ok() {
            names.filter(is_missing).collect()
        } else {
            BTreeSet::new()
        };
        Self { ids, rule_material_names }
    }

    /// Whether any of the missing assets belong in this part of the map.
    pub fn has_missing_in(&self, part: MapPart) -> bool {
        self.ids.iter().any(|id| MapPart::containing(id) == part)
            || part == MapPart::Materials && !self.rule_material_names.is_empty()
    }

    pub fn has_any_in(&self, older: &Contents) -> bool {
        self.ids.iter().any(|id| listed_in(older, id).is_some())
    }

    /// Restores the missing assets that an `older` version of the map has, and returns them.
    pub fn restore_from(&mut self, older: &Contents, contents: &mut Contents) -> Vec<Item> {
        let mut named = Vec::new();
        self.rule_material_names.retain(|name| {
            let Ok(old) = older.materials.named(name) else { return true };
            named.push((name.clone(), old.key));
            false
        });
        let wanted = named.iter().map(|&(_, key)| ItemId::Material(key));
        let mut restored = Vec::new();
        for id in wanted.chain(self.ids.iter().cloned()) {
            let is_missing = listed_in(contents, &id).is_none() && !is_in_conflict(&id, contents);
            if is_missing && let Some(item) = listed_in(older, &id) {
                let item = item.with_unique_name(contents);
                if contents.set(&id, Some(item.clone())).is_ok() {
                    restored.push(item);
                }
            }
        }
        self.ids.retain(|id| listed_in(older, id).is_none());
        // The other side may have renamed the material.
        for (old, key) in named {
            let Some(new) = contents.materials.get(key).map(|material| material.name.clone()) else {
                continue;
            };
            for rule in &mut Arc::make_mut(&mut contents.rules).0 {
                if rule.material == old {
                    rule.material.clone_from(&new);
                }
            }
        }
        restored
    }
}

fn listed_in(contents: &Contents, id: &ItemId) -> Option<Item> {
    contents.item(id).filter(|item| !matches!(item, Item::Material(material) if material.is_placeholder()))
}

fn is_in_conflict(id: &ItemId, contents: &Contents) -> bool {
    contents.conflicts.iter().any(|conflict| conflict.id == *id)
}
