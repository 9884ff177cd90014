//! The lava's shapes as a part of a map. The `lava` module knows nothing of maps.

use glam::DVec2;

use super::item::describe_named;
use crate::error::Result;
use crate::lava::{Area, LavaShapes, PlacedShape, ShapeRecord};
use crate::world::{Collection, Item, ItemId, MapObject};

impl MapObject for ShapeRecord {
    fn item_id(&self) -> ItemId {
        ItemId::Shape(self.id)
    }

    fn describe(&self) -> String {
        describe_named(&format!("{:?}", self.shape.kind), &self.label.name, self.id)
    }

    fn area(&self) -> Option<Area> {
        Some(PlacedShape::new(self.clone()).ok()?.bounds(0.0, f32::MAX.into()))
    }

    fn position(&self) -> Option<DVec2> {
        Some(self.shape.centre)
    }

    fn into_item(self) -> Item {
        Item::Shape(self)
    }

    fn from_item(item: Item) -> Option<Self> {
        if let Item::Shape(object) = item { Some(object) } else { None }
    }
}

impl Collection for LavaShapes {
    type Object = ShapeRecord;

    fn objects(&self) -> Vec<ShapeRecord> {
        self.iter().map(PlacedShape::to_record).collect()
    }

    fn find(&self, id: &ItemId) -> Option<ShapeRecord> {
        let ItemId::Shape(id) = *id else { return None };
        self.get(id).map(PlacedShape::to_record)
    }

    fn replace(&mut self, id: &ItemId, new: Option<ShapeRecord>) -> Result<()> {
        match (self.find(id), new) {
            (Some(old), Some(new)) => self.change_record(old.id, |record| *record = new),
            (Some(old), None) => self.remove(old.id),
            (None, Some(new)) => self.insert(new),
            (None, None) => Ok(()),
        }
    }
}
