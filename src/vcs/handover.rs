//! Handing merged files over to version control. That takes several steps, and Subversion reverts the file to their
//! version along the way. So a copy of each result stays in `.caldera` until every step is done, and an interrupted
//! handover is finished by the next run.

use std::fs;
use std::path::{Path, PathBuf};

use super::VersionControl;
use crate::error::{InFile, Result};
use crate::store::folder::{self, FOLDERS, PRIVATE};
use crate::store::{MapFile, MapLock, MergeId, merge};

fn results_dir() -> PathBuf {
    Path::new(PRIVATE).join("handover")
}

/// The folder for the versions that version control will write over the results.
fn replacements_dir() -> PathBuf {
    results_dir().join("theirs")
}

/// The files whose handover was interrupted.
pub(crate) fn unfinished(root: &Path) -> Result<Vec<PathBuf>> {
    let results = folder::safe_join(root, results_dir())?;
    let mut names = Vec::new();
    for folder in FOLDERS.into_iter().chain([""]) {
        names.extend(
            folder::list(&results, folder)?
                .into_iter()
                .filter(|name| MapFile::from_relative_path(name).is_some()),
        );
    }
    Ok(names)
}

/// Saves a merged file before it is marked as resolved. `replacement` is what marking it will write over it, if
/// anything.
pub(crate) fn begin(name: &Path, replacement: Option<&[u8]>, lock: &MapLock) -> Result<()> {
    if let Some(replacement) = replacement {
        lock.replace(&replacements_dir().join(name), replacement)?;
    }
    lock.replace(&results_dir().join(name), &folder::read(&lock.root, name)?.unwrap_or_default())
}

/// Hands over a file that the working copy lacks.
pub(crate) fn restore(name: &Path, bytes: &[u8], lock: &MapLock) -> Result<()> {
    lock.replace(&replacements_dir().join(name), &[])?;
    lock.replace(&results_dir().join(name), bytes)
}

/// Finishes every handover that has begun. A file that was not marked as resolved is left as it is.
pub(crate) fn finish(system: &dyn VersionControl, lock: &MapLock) -> Result<()> {
    let root = &lock.root;
    let names = unfinished(root)?;
    let unmerged = if names.is_empty() { Vec::new() } else { system.unmerged()? };
    for (name, file) in names.iter().filter_map(|name| Some((name, MapFile::from_relative_path(name)?))) {
        let result = folder::read(root, results_dir().join(name))?.unwrap_or_default();
        let working = folder::read(root, name)?;
        let is_unmerged = unmerged.iter().any(|other| name.starts_with(other));
        let is_untouched = working
            .as_ref()
            .is_some_and(|working| MergeId::read_from(&file, working) == MergeId::read_from(&file, &result));
        let bytes = match (folder::read(root, replacements_dir().join(name))?, &working) {
            (Some(_), None) => Some(result),
            // The file may have been edited or updated since.
            (Some(theirs), Some(working)) if !is_untouched => Some(
                merge::file(&file, [&theirs, &result, working], merge::material_limit(root))
                    .in_file(name)?
                    .bytes,
            ),
            _ if is_unmerged => None,
            _ => working.clone(),
        };
        if let Some(bytes) = bytes.map(|bytes| MergeId::write_into(None, &file, &bytes)) {
            if working.as_ref() != Some(&bytes) {
                lock.replace(name, &bytes)?;
            }
            if !is_unmerged {
                system.add(name, lock)?;
            }
        }
        fs::remove_file(root.join(results_dir()).join(name)).in_file(name)?;
    }
    let folder = folder::safe_join(root, results_dir())?;
    if folder.exists() { fs::remove_dir_all(&folder).in_file(&folder) } else { Ok(()) }
}
