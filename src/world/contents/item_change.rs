//! The differences between two versions of a map's items.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::lava::Area;
use crate::world::{BASE_LAYER, Contents, Grid, Item, ItemId, MapObject, MapPart};

/// A merge conflict on one item. `theirs` is `None` if they removed it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ItemConflict {
    pub id: ItemId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub theirs: Option<Item>,
    /// The common ancestor. It lets a resolution keep the fields that only the other side changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<Item>,
}

/// An item that differs between two versions of a map.
#[derive(Clone, Debug)]
pub(crate) struct ItemChange {
    pub id: ItemId,
    pub old: Option<Item>,
    pub new: Option<Item>,
}

impl ItemChange {
    pub fn between(old: &Contents, new: &Contents) -> Vec<Self> {
        let parts = Vec::from_iter(MapPart::all().filter(|&part| old.differs_in(part, new)));
        let [old, new] = [old, new]
            .map(|contents| Vec::from_iter(parts.iter().flat_map(|&part| contents.part(part).items())));
        Self::between_lists(&old, &new)
    }

    /// Lists the changes with removals first, so that they make room for the rest.
    pub fn between_lists(old: &[Item], new: &[Item]) -> Vec<Self> {
        let before: HashMap<_, _> = old.iter().map(|item| (item.id(), item)).collect();
        let kept: HashSet<_> = new.iter().map(Item::id).collect();
        let removed = old.iter().filter(|item| !kept.contains(&item.id())).map(|item| (item.id(), None));
        let pairs = removed.chain(new.iter().map(|item| (item.id(), Some(item))));
        pairs
            .filter(|(id, new)| before.get(id).copied() != *new)
            .map(|(id, new)| Self { old: before.get(&id).copied().cloned(), new: new.cloned(), id })
            .collect()
    }

    pub fn versions(&self) -> impl Iterator<Item = &Item> {
        self.new.iter().chain(&self.old)
    }

    pub fn name(&self) -> String {
        self.versions().next().map(Item::name).unwrap_or_default()
    }

    pub fn verb(&self) -> &'static str {
        match (&self.old, &self.new) {
            (None, _) => "added",
            (_, None) => "removed",
            _ => "changed",
        }
    }

    pub fn is_within(&self, area: Area, grid: Grid) -> bool {
        // A layer is a name until it has work, and a designer's own work on it is not a change to all of it.
        if let (old, Some(Item::Layer(new))) = (&self.old, &self.new)
            && !matches!(old, Some(Item::Layer(old)) if !old.has_same_settings(new) && old.area().is_some())
        {
            return new.id != BASE_LAYER;
        }
        match (&self.old, &self.id) {
            (Some(Item::Layer(old)), _) if old.area().is_none() => old.id != BASE_LAYER,
            (None, ItemId::Material(_) | ItemId::Model(_) | ItemId::NamedLook(_))
            | (_, ItemId::Bookmark(_) | ItemId::Symmetry | ItemId::TimelineLength) => true,
            _ => self.versions().all(|item| {
                item.area().is_some_and(|bounds| {
                    area.contains_area(bounds.intersection(grid.area()).unwrap_or(bounds))
                })
            }),
        }
    }
}
