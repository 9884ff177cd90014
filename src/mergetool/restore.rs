//! Restoring from version control the assets that a merged map uses but lacks.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use crate::edit::MissingAssets;
use crate::error::Result;
use crate::store::{Document, MapLock, RonFiles, attachments, decode_tile};
use crate::vcs::{ConflictVersions, VersionControl, handover};
use crate::world::{Contents, Item, ItemConflict, ItemId, MapPart};

/// Restores missing materials, models and looks to their lists, and returns them. One side may remove an asset that the other
/// has just used, and a cherry-pick may use one without listing it. Those changes are in different files, so version
/// control sees no conflict.
pub(super) fn restore_missing_assets(system: &dyn VersionControl, root: &Path) -> Result<Vec<Item>> {
    let Ok(mut document) = Document::open(root) else { return Ok(Vec::new()) };
    let mut missing = MissingAssets::find(&document, document.tiles.all_with_content());
    let mut restored = Vec::new();
    for part in [MapPart::Materials, MapPart::Models, MapPart::Looks, MapPart::Layers] {
        if !missing.has_missing_in(part) {
            continue;
        }
        let name = Path::new(part.file_name());
        // The side that used it has the settings that go with that work.
        let has_any = |bytes: &[u8]| {
            RonFiles::from_part(part, bytes).is_ok_and(|older| missing.has_any_in(&older.contents))
        };
        let nearest = system.nearest_version(name, &has_any).unwrap_or_default();
        let mut restore = |bytes: &[u8]| {
            if let Ok(older) = RonFiles::from_part(part, bytes) {
                restored.extend(missing.restore_from(&older.contents, &mut document.contents));
            }
            !missing.has_missing_in(part)
        };
        if !restore(&nearest) {
            // If the search fails, `check` keeps reporting the missing asset.
            let _ = system.find_in_history(name, &mut restore);
        }
    }
    for item in restored.iter().filter(|item| matches!(item, Item::Layer(_))).cloned() {
        put_in_conflict(item, system, &mut document.contents)?;
    }
    document.save_merged()?;
    Ok(restored)
}

/// Makes a conflict of a layer that one side removed while the other worked on it, and that has just been restored.
fn put_in_conflict(item: Item, system: &dyn VersionControl, contents: &mut Contents) -> Result<()> {
    let id = item.id();
    let has_layer = |bytes: &[u8]| {
        decode_tile(bytes).is_ok_and(|tile| tile.entries().any(|(key, _)| ItemId::Layer(key.layer) == id))
    };
    let versions = system
        .unmerged()?
        .into_iter()
        .filter_map(|name| system.conflict_versions(&name).ok())
        .flat_map(|path| path.files);
    // Only their version tells: in Subversion, ours is the working file, which has been merged by now.
    let we_removed_it = { versions }.any(|ConflictVersions { bytes: [.., theirs], .. }| has_layer(&theirs));
    if we_removed_it {
        contents.set(&id, None)?;
    }
    Arc::make_mut(&mut contents.conflicts).push(ItemConflict {
        id,
        theirs: we_removed_it.then(|| item.clone()),
        base: Some(item),
    });
    Ok(())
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
