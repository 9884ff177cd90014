//! Pours as a part of a map.

use glam::DVec2;

use super::item::describe_named;
use crate::lava::{Area, Pour, Pours};
use crate::world::{Collection, Contents, Item, ItemId, MapObject};

impl Contents {
    /// The time after which no shape or pour does anything new. It is never negative.
    pub fn lava_end_time(&self) -> f64 {
        self.lava.end_time().max(self.pours.end_time())
    }

    /// The time after which no shape or pour changes. It is infinite if a shape repeats.
    pub fn lava_rest_time(&self) -> f64 {
        if self.lava.any_repeats() { f64::INFINITY } else { self.lava_end_time() }
    }

    pub fn has_lava(&self) -> bool {
        self.lava.iter().len() > 0 || !self.pours.list().is_empty()
    }
}

impl MapObject for Pour {
    fn item_id(&self) -> ItemId {
        ItemId::Pour(self.id)
    }

    fn describe(&self) -> String {
        describe_named("pour", &self.name, self.id)
    }

    fn area(&self) -> Option<Area> {
        Some(Pour::area(self))
    }

    fn position(&self) -> Option<DVec2> {
        Some(self.vent.at)
    }

    fn into_item(self) -> Item {
        Item::Pour(self)
    }

    fn from_item(item: Item) -> Option<Self> {
        if let Item::Pour(object) = item { Some(object) } else { None }
    }
}

impl Collection for Pours {
    type Object = Pour;

    fn objects(&self) -> Vec<Pour> {
        self.list().to_vec()
    }
}
