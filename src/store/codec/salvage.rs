//! Recovering RON files that a line-based merge, or a slip in a text editor, has left invalid.

use std::collections::HashSet;
use std::sync::Arc;

use super::part_files;
use super::placeholder::placeholder_contents;
use crate::world::{Contents, ItemConflict, ItemId, MapPart, MaterialKey};

/// Repairs a list whose entries are valid individually, but not together. An entry with a duplicate name is renamed.
/// One with a duplicate id, or beyond the list's limit, becomes a conflict. Returns `None` for any other fault.
pub(super) fn repair_line_merge(part: MapPart, text: &str, mut contents: Contents) -> Option<Contents> {
    let items = part_files::of(part).unchecked_entries(text)?;
    let placeholder = placeholder_contents();
    let mut seen = HashSet::new();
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
        seen.insert(id);
    }
    (part != MapPart::Materials || seen.contains(&ItemId::Material(MaterialKey::GRASS))).then_some(contents)
}

/// Loads whatever can still be read from a damaged file into `contents`.
pub(crate) fn load_readable_items(part: MapPart, text: &str, contents: &mut Contents) {
    for item in part_files::of(part).salvage(text) {
        // An item that is rejected counts as part of the damage.
        let _ = contents.set(&item.id(), Some(item));
    }
}
