//! The interface of a part of a map's contents. Saving, salvage, merging, diffs and work areas use only this.

use glam::DVec2;

use crate::error::{Error, Result};
use crate::lava::Area;
use crate::world::{Contents, Item, ItemId};

/// A group of items that share a file.
pub(crate) trait Part {
    fn items(&self) -> Vec<Item>;

    fn item(&self, id: &ItemId) -> Option<Item> {
        self.items().into_iter().find(|item| item.id() == *id)
    }

    /// Inserts or replaces an item, or removes it if `item` is `None`. A failure may leave the part invalid.
    fn set(&mut self, id: &ItemId, item: Option<Item>) -> Result<()>;
}

/// A part that every map has exactly one of, such as the lava's look.
pub(crate) trait Settings: Part {
    /// Checks what deserialising does not.
    fn validate(&self) -> Result<()> {
        Ok(())
    }
}

/// Something with an id, of which a map may have many.
pub(crate) trait MapObject {
    fn item_id(&self) -> ItemId;

    /// A noun phrase for it, for use in messages.
    fn describe(&self) -> String;

    /// The bounds of all that it covers at any time, or `None` if it has no position.
    fn area(&self) -> Option<Area> {
        None
    }

    /// Where to show it to the user.
    fn position(&self) -> Option<DVec2> {
        None
    }

    /// A copy with a free name, if its name must be unique. Tiles refer to it by key, so it must be listed regardless.
    fn renamed_if_taken(&self, _contents: &Contents) -> Option<Item> {
        None
    }

    fn into_item(self) -> Item
    where
        Self: Sized;

    fn from_item(item: Item) -> Option<Self>
    where
        Self: Sized;
}

/// A list of objects, keyed by id. Converting from a `Vec` checks the objects, their ids and their number.
pub(crate) trait Collection: Clone + TryFrom<Vec<Self::Object>, Error = Error> {
    type Object: MapObject + Clone;

    fn objects(&self) -> Vec<Self::Object>;

    fn find(&self, id: &ItemId) -> Option<Self::Object> {
        self.objects().into_iter().find(|object| object.item_id() == *id)
    }

    /// Replaces or removes the object with this id, or appends it. This rebuilds the list, so a long one overrides it.
    fn replace(&mut self, id: &ItemId, mut new: Option<Self::Object>) -> Result<()> {
        let kept = self
            .objects()
            .into_iter()
            .filter_map(|old| if old.item_id() == *id { new.take() } else { Some(old) });
        let mut objects = Vec::from_iter(kept);
        objects.extend(new);
        *self = objects.try_into()?;
        Ok(())
    }
}

impl<T: Collection> Part for T {
    fn items(&self) -> Vec<Item> {
        self.objects().into_iter().map(MapObject::into_item).collect()
    }

    fn item(&self, id: &ItemId) -> Option<Item> {
        self.find(id).map(MapObject::into_item)
    }

    fn set(&mut self, id: &ItemId, item: Option<Item>) -> Result<()> {
        self.replace(id, item.and_then(T::Object::from_item))
    }
}
