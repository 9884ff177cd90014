//! Recovering RON files that a line-based merge, or a slip in a text editor, has left invalid.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::placeholder::placeholder_contents;
use crate::store::text;
use crate::world::{Budgets, Contents, Environment, Item, ItemConflict, ItemId, MapPart, MaterialKey};

/// An upper bound on the combined length of two lists that are each within a map's limits.
const MAX_ENTRIES: usize = 4000;

fn list<T: DeserializeOwned>(text: &str, item: fn(T) -> Item) -> Option<Vec<Item>> {
    let entries: Vec<T> = text::from_ron(text).ok()?;
    (entries.len() <= MAX_ENTRIES).then(|| entries.into_iter().map(item).collect())
}

/// Repairs a list whose entries are valid individually, but not together. An entry with a duplicate name is renamed.
/// One with a duplicate id, or beyond the list's limit, becomes a conflict. Returns `None` for any other fault.
pub(super) fn repair_line_merge(part: MapPart, text: &str, mut contents: Contents) -> Option<Contents> {
    let items = match part {
        MapPart::Materials => list(text, Item::Material)?,
        MapPart::Models => list(text, Item::Model)?,
        MapPart::Lava => list(text, Item::Shape)?,
        MapPart::Spawns => list(text, Item::Spawn)?,
        MapPart::Splines => list(text, Item::Spline)?,
        MapPart::Header | MapPart::Look | MapPart::Rules | MapPart::Environment | MapPart::Budgets => {
            return None;
        }
    };
    let placeholder = placeholder_contents();
    let mut seen = Vec::new();
    for item in items {
        let id = item.id();
        let item = item.with_unique_name(&contents);
        placeholder.clone().set(&id, Some(item.clone())).ok()?;
        let is_accepted = if seen.contains(&id) {
            contents.item(&id).as_ref() == Some(&item)
        } else {
            contents.set(&id, Some(item.clone())).is_ok()
        };
        if !is_accepted {
            Arc::make_mut(&mut contents.conflicts).push(ItemConflict {
                id: id.clone(),
                theirs: Some(item),
                base: None,
            });
        }
        seen.push(id);
    }
    (part != MapPart::Materials || seen.contains(&ItemId::Material(MaterialKey::GRASS))).then_some(contents)
}

/// The entries that still parse, in a list that is formatted as a save writes it.
fn entries<T: DeserializeOwned>(text: &str, item: fn(T) -> Item) -> Vec<Item> {
    const INDENT: &str = "\n    (";
    let entry = |rest: &str| {
        let one_line = rest.lines().next()?.trim_end().strip_suffix("),");
        let body = one_line.or_else(|| Some(rest.split_once("\n    )")?.0))?;
        text::from_ron(&format!("({body})")).ok().map(item)
    };
    text.split(INDENT).skip(1).take(MAX_ENTRIES).filter_map(entry).collect()
}

/// Loads whatever can still be read from a damaged file into `contents`.
pub(crate) fn load_readable_items(part: MapPart, text: &str, contents: &mut Contents) {
    let items = match part {
        MapPart::Lava => entries(text, Item::Shape),
        MapPart::Spawns => entries(text, Item::Spawn),
        MapPart::Splines => entries(text, Item::Spline),
        MapPart::Look => Vec::from_iter(text::salvage(text).map(Item::Look)),
        MapPart::Rules => Vec::from_iter(text::salvage(text).map(Item::Rules)),
        MapPart::Budgets => Vec::from_iter(text::salvage::<Budgets>(text).map(Item::Budgets)),
        MapPart::Environment => {
            let Environment { daylight, bookmarks } = text::salvage(text).unwrap_or_default();
            bookmarks
                .into_iter()
                .take(MAX_ENTRIES)
                .map(Item::Bookmark)
                .chain([Item::Daylight(daylight)])
                .collect()
        }
        MapPart::Header | MapPart::Materials | MapPart::Models => Vec::new(),
    };
    for item in items {
        // An item that is rejected counts as part of the damage.
        let _ = contents.set(&item.id(), Some(item));
    }
}
