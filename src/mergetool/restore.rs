//! Bringing back from version control's history what a merged map uses and lacks.

use std::collections::BTreeSet;
use std::path::Path;

use crate::edit::MissingAssets;
use crate::error::Result;
use crate::store::{Document, MapLock, RonFiles, attachments};
use crate::vcs::{VersionControl, handover};
use crate::world::{Item, MapPart};

/// One side may remove a material or a model that the other has just used, and a cherry-pick may use one without listing
/// it. Those are changes of different files, so version control sees no conflict. Returns the entries that are back.
pub(super) fn restore_missing_assets(system: &dyn VersionControl, root: &Path) -> Result<Vec<Item>> {
    let Ok(mut document) = Document::open(root) else { return Ok(Vec::new()) };
    let (mut unlisted, mut restored) =
        (MissingAssets::find(&document, document.tiles.all_with_content()), Vec::new());
    for part in [MapPart::Materials, MapPart::Models] {
        if unlisted.has_missing_in(part) {
            // Otherwise `check` goes on naming it.
            let _ = system.find_in_history(part.file_name().as_ref(), &mut |bytes| {
                if let Ok(older) = RonFiles::from_part(part, bytes) {
                    restored.extend(unlisted.restore_from(&older.contents, &mut document.contents));
                }
                !unlisted.has_missing_in(part)
            });
        }
    }
    document.save_merged().map(|()| restored)
}

/// A revert may delete an image or a model that the merged map still lists, and a cherry-pick may list one without
/// bringing it. Its name is a hash of its bytes, so any revision's will do. Returns the names of those that are back.
pub(super) fn restore_missing_attachments(
    system: &dyn VersionControl,
    lock: &MapLock,
) -> Result<Vec<String>> {
    let Ok((mut texts, _)) = RonFiles::read_leniently(&lock.root) else { return Ok(Vec::new()) };
    let mut restored = Vec::new();
    let names = BTreeSet::from_iter(attachments::listed_files(&mut texts.contents).map(|(name, _)| name));
    for name in names.into_iter().filter(|name| !lock.root.join(name).exists()) {
        // Otherwise `check` goes on naming it.
        if let Ok(Some(bytes)) = system.find_in_history(&name, &mut |_| true) {
            handover::restore(&name, &bytes, lock)?;
            restored.push(name.display().to_string());
        }
    }
    Ok(restored)
}
