//! Restoring from version control the assets that a merged map uses but lacks.

use std::collections::BTreeSet;
use std::path::Path;

use crate::edit::MissingAssets;
use crate::error::Result;
use crate::store::{Document, MapLock, RonFiles, attachments};
use crate::vcs::{VersionControl, handover};
use crate::world::{Item, MapPart};

/// Restores missing materials, models and looks to their lists, and returns them. One side may remove an asset that the other
/// has just used, and a cherry-pick may use one without listing it. Those changes are in different files, so version
/// control sees no conflict.
pub(super) fn restore_missing_assets(system: &dyn VersionControl, root: &Path) -> Result<Vec<Item>> {
    let Ok(mut document) = Document::open(root) else { return Ok(Vec::new()) };
    let mut missing = MissingAssets::find(&document, document.tiles.all_with_content());
    let mut restored = Vec::new();
    for part in [MapPart::Materials, MapPart::Models, MapPart::Looks] {
        if missing.has_missing_in(part) {
            // If the search fails, `check` keeps reporting the missing asset.
            let _ = system.find_in_history(part.file_name().as_ref(), &mut |bytes| {
                if let Ok(older) = RonFiles::from_part(part, bytes) {
                    restored.extend(missing.restore_from(&older.contents, &mut document.contents));
                }
                !missing.has_missing_in(part)
            });
        }
    }
    document.save_merged()?;
    Ok(restored)
}

/// Restores missing image and model files, and returns their paths. A revert may delete one that the merged map still
/// lists, and a cherry-pick may list one without bringing it. A file's name is a hash of its bytes, so any revision
/// will do.
pub(super) fn restore_missing_attachments(
    system: &dyn VersionControl,
    lock: &MapLock,
) -> Result<Vec<String>> {
    let Ok((mut ron_files, _)) = RonFiles::read_leniently(&lock.root) else { return Ok(Vec::new()) };
    let mut restored = Vec::new();
    let names = BTreeSet::from_iter(attachments::listed_files(&mut ron_files.contents).map(|(name, _)| name));
    for name in names.into_iter().filter(|name| !lock.root.join(name).exists()) {
        // If the file is not found, `check` keeps reporting it.
        if let Ok(Some(bytes)) = system.find_in_history(&name, &mut |_| true) {
            handover::restore(&name, &bytes, lock)?;
            restored.push(name.display().to_string());
        }
    }
    Ok(restored)
}
