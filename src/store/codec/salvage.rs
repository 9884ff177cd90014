//! Reading RON files that a merge by lines, or a slip in a text editor, has left invalid.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::store::{Texts, text};
use crate::world::{Budgets, Contents, Item, ItemId, MaterialKey, Outlook, Part, Rival};

/// Two lists that are each within any limit of a map have no more entries together.
const MOST_ENTRIES: usize = 4000;

fn list<T: DeserializeOwned>(text: &str, item: fn(T) -> Item) -> Option<Vec<Item>> {
    let entries: Vec<T> = text::from_ron(text).ok()?;
    (entries.len() <= MOST_ENTRIES).then(|| entries.into_iter().map(item).collect())
}

/// A list whose entries are each valid, but not together. One whose name is taken gets a free one, and one whose id
/// is taken, or that passes the limit, becomes a conflict. None if the file has another fault.
pub(super) fn merged_by_lines(part: Part, text: &str, mut contents: Contents) -> Option<Contents> {
    let items = match part {
        Part::Materials => list(text, Item::Material)?,
        Part::Models => list(text, Item::Model)?,
        Part::Lava => list(text, Item::Shape)?,
        Part::Spawns => list(text, Item::Spawn)?,
        Part::Splines => list(text, Item::Spline)?,
        Part::Header | Part::Look | Part::Rules | Part::Outlook | Part::Budgets => return None,
    };
    let (bare, mut seen) = (Texts::bare().contents, Vec::new());
    for item in items {
        let (id, item) = (item.id(), item.with_free_name(&contents));
        bare.clone().set(&id, Some(item.clone())).ok()?;
        let is_taken = if seen.contains(&id) {
            contents.item(&id).as_ref() == Some(&item)
        } else {
            contents.set(&id, Some(item.clone())).is_ok()
        };
        if !is_taken {
            Arc::make_mut(&mut contents.rivals).push(Rival {
                id: id.clone(),
                theirs: Some(item),
                base: None,
            });
        }
        seen.push(id);
    }
    (part != Part::Materials || seen.contains(&ItemId::Material(MaterialKey::GRASS))).then_some(contents)
}

/// The entries that can still be read, of a list that is laid out as a save writes it.
fn entries<T: DeserializeOwned>(text: &str, item: fn(T) -> Item) -> Vec<Item> {
    const INDENT: &str = "\n    (";
    let entry = |rest: &str| {
        let one_line = rest.lines().next()?.trim_end().strip_suffix("),");
        let body = one_line.or_else(|| Some(rest.split_once("\n    )")?.0))?;
        text::from_ron(&format!("({body})")).ok().map(item)
    };
    text.split(INDENT).skip(1).take(MOST_ENTRIES).filter_map(entry).collect()
}

/// Puts into `contents` whatever can still be read of a damaged file.
pub(crate) fn damaged(part: Part, text: &str, contents: &mut Contents) {
    let items = match part {
        Part::Lava => entries(text, Item::Shape),
        Part::Spawns => entries(text, Item::Spawn),
        Part::Splines => entries(text, Item::Spline),
        Part::Look => Vec::from_iter(text::salvage(text).map(Item::Look)),
        Part::Rules => Vec::from_iter(text::salvage(text).map(Item::Rules)),
        Part::Budgets => Vec::from_iter(text::salvage::<Budgets>(text).map(Item::Budgets)),
        Part::Outlook => {
            let Outlook { daylight, bookmarks } = text::salvage(text).unwrap_or_default();
            bookmarks
                .into_iter()
                .take(MOST_ENTRIES)
                .map(Item::Bookmark)
                .chain([Item::Daylight(daylight)])
                .collect()
        }
        Part::Header | Part::Materials | Part::Models => Vec::new(),
    };
    for item in items {
        // One that is refused is a part of the damage.
        let _ = contents.set(&item.id(), Some(item));
    }
}
