//! Bringing back from version control's history what a merged map uses and lacks.

use std::collections::BTreeSet;
use std::path::Path;

use crate::edit::Unlisted;
use crate::error::Result;
use crate::store::{Document, Lock, Texts, attachments};
use crate::vcs::{System, handover};
use crate::world::{Item, Part};

/// One side may remove a material or a model that the other has just used, and a cherry-pick may use one without listing
/// it. Those are changes of different files, so version control sees no conflict. Returns the entries that are back.
pub(super) fn list_entries(system: &dyn System, root: &Path) -> Result<Vec<Item>> {
    let Ok(mut document) = Document::open(root) else { return Ok(Vec::new()) };
    let (mut unlisted, mut restored) =
        (Unlisted::of(&document, document.tiles.all_with_content()), Vec::new());
    for part in [Part::Materials, Part::Models] {
        if unlisted.lacks(part) {
            // Otherwise `check` goes on naming it.
            let _ = system.in_history(part.name().as_ref(), &mut |bytes| {
                if let Ok(older) = Texts::of_part(part, bytes) {
                    restored.extend(unlisted.take_from(&older.contents, &mut document.contents));
                }
                !unlisted.lacks(part)
            });
        }
    }
    document.save_merged().map(|()| restored)
}

/// A revert may delete an image or a model that the merged map still lists, and a cherry-pick may list one without
/// bringing it. Its name is a hash of its bytes, so any revision's will do. Returns the names of those that are back.
pub(super) fn attachments(system: &dyn System, lock: &Lock) -> Result<Vec<String>> {
    let Ok((mut texts, _)) = Texts::read_leniently(&lock.root) else { return Ok(Vec::new()) };
    let mut restored = Vec::new();
    let names = BTreeSet::from_iter(attachments::listed(&mut texts.contents).map(|(name, _)| name));
    for name in names.into_iter().filter(|name| !lock.root.join(name).exists()) {
        // Otherwise `check` goes on naming it.
        if let Ok(Some(bytes)) = system.in_history(&name, &mut |_| true) {
            handover::restore(&name, &bytes, lock)?;
            restored.push(name.display().to_string());
        }
    }
    Ok(restored)
}
