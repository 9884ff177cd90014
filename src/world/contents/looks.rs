//! The lava's looks as parts of a map, and which lava has which.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::lava::{Look, NamedLook, NamedLooks, ShapeId, ShapeLabel};
use crate::world::{Collection, Contents, Item, ItemId, MapObject, Part, Settings};

impl Contents {
    /// The map's own look, and then the named ones.
    pub fn all_looks(&self) -> impl Iterator<Item = &Look> {
        [&*self.look].into_iter().chain(self.looks.list().iter().map(|named| &named.look))
    }

    /// A look's index in [`Self::all_looks`]. The map's own stands in for one that is not listed.
    pub fn look_index(&self, id: Option<ShapeId>) -> usize {
        self.looks.list().iter().position(|named| Some(named.id) == id).map_or(0, |index| index + 1)
    }

    pub fn look_of(&self, id: Option<ShapeId>) -> &Look {
        id.and_then(|id| self.looks.get(id)).map_or(&self.look, |named| &named.look)
    }

    /// The named look of each shape and pour that has one.
    pub fn look_uses(&self) -> impl Iterator<Item = ShapeId> {
        let of_shapes = self.lava.iter().filter_map(|placed| placed.shape.look);
        of_shapes.chain(self.pours.list().iter().filter_map(|pour| pour.look))
    }

    /// The looks that are in use but not listed, as a merge may leave them.
    pub fn missing_looks(&self) -> BTreeSet<ShapeId> {
        self.look_uses().filter(|&id| self.looks.get(id).is_none()).collect()
    }
}

impl Part for Look {
    fn items(&self) -> Vec<Item> {
        vec![Item::Look(self.clone())]
    }

    fn set(&mut self, id: &ItemId, item: Option<Item>) -> Result<()> {
        let Some(Item::Look(new)) = item else { return Err(id.cannot_be_removed()) };
        *self = new;
        Ok(())
    }
}

impl Settings for Look {}

impl MapObject for NamedLook {
    fn item_id(&self) -> ItemId {
        ItemId::NamedLook(self.id)
    }

    fn describe(&self) -> String {
        format!("the look {:?}", self.name)
    }

    fn renamed_if_taken(&self, contents: &Contents) -> Option<Item> {
        let is_free = |name: &String| !contents.looks.named(name).is_ok_and(|other| other.id != self.id);
        Some(Item::NamedLook(Self { name: ShapeLabel::unique_name(&self.name, is_free), ..self.clone() }))
    }

    fn into_item(self) -> Item {
        Item::NamedLook(self)
    }

    fn from_item(item: Item) -> Option<Self> {
        if let Item::NamedLook(object) = item { Some(object) } else { None }
    }
}

impl Collection for NamedLooks {
    type Object = NamedLook;

    fn objects(&self) -> Vec<NamedLook> {
        self.list().to_vec()
    }
}
