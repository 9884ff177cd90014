//! Handing merged files over to version control. That takes several steps, and Subversion's put their version back on
//! the way. So a copy of each result waits in `.caldera` until all are done, and the next run finishes from there.

use std::fs;
use std::path::{Path, PathBuf};

use super::VersionControl;
use crate::error::{InFile, Result};
use crate::store::folder::{self, FOLDERS, PRIVATE};
use crate::store::{MapFile, MapLock, MergeId, merge};

fn results_dir() -> PathBuf {
    Path::new(PRIVATE).join("handover")
}

/// Of what version control will put in each result's place.
fn replacements_dir() -> PathBuf {
    results_dir().join("theirs")
}

/// The files whose handover was interrupted.
pub(crate) fn unfinished(root: &Path) -> Result<Vec<PathBuf>> {
    let (results, mut names) = (folder::safe_join(root, results_dir())?, Vec::new());
    for folder in FOLDERS.into_iter().chain([""]) {
        names.extend(
            folder::list(&results, folder)?
                .into_iter()
                .filter(|name| MapFile::from_relative_path(name).is_some()),
        );
    }
    Ok(names)
}

/// Comes before a file is marked resolved. That will put the `replacement` in its place, if there is one.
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

/// Finishes every handover that has begun. A file that was not marked resolved stays as it is.
pub(crate) fn finish(system: &dyn VersionControl, lock: &MapLock) -> Result<()> {
    let (root, names) = (&lock.root, unfinished(&lock.root)?);
    let unmerged = if names.is_empty() { Vec::new() } else { system.unmerged()? };
    for (name, file) in names.iter().filter_map(|name| Some((name, MapFile::from_relative_path(name)?))) {
        let result = folder::read(root, results_dir().join(name))?.unwrap_or_default();
        let (found, is_unmerged) =
            (folder::read(root, name)?, unmerged.iter().any(|other| name.starts_with(other)));
        let is_untouched = found
            .as_ref()
            .is_some_and(|found| MergeId::read_from(&file, found) == MergeId::read_from(&file, &result));
        let bytes = match (folder::read(root, replacements_dir().join(name))?, &found) {
            (Some(_), None) => Some(result),
            // It may have been edited or updated since.
            (Some(theirs), Some(found)) if !is_untouched => Some(
                merge::file(&file, [&theirs, &result, found], merge::material_limit(root))
                    .in_file(name)?
                    .bytes,
            ),
            _ => found.clone().filter(|_| !is_unmerged),
        };
        if let Some(bytes) = bytes.map(|bytes| MergeId::write_into(None, &file, &bytes)) {
            if found.as_ref() != Some(&bytes) {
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
