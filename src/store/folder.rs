//! Where a map's files lie. No name leads out of its folder.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::text;
use crate::error::{ErrorKind, InFile, Result, ensure};

pub(crate) const TILES: &str = "tiles";
pub(crate) const IMAGES: &str = "images";
pub(crate) const PROPS: &str = "props";
pub(crate) const MODELS: &str = "models";
pub(crate) const FOLDERS: [&str; 4] = [TILES, PROPS, IMAGES, MODELS];
/// Holds what version control should ignore.
pub(crate) const PRIVATE: &str = ".caldera";

/// The path of a name in a map. Version control and archives carry links, and one could lead anywhere.
pub(crate) fn safe_join(root: &Path, name: impl AsRef<Path>) -> Result<PathBuf> {
    let mut path = root.to_owned();
    for part in name.as_ref().components() {
        path.push(part);
        let is_plain = matches!(part, Component::Normal(_))
            && fs::symlink_metadata(&path).map_or(true, |found| found.is_file() || found.is_dir());
        ensure!(
            is_plain,
            ErrorKind::Damaged.error("it is a link or a device, which a map may not hold").in_file(&path)
        );
    }
    Ok(path)
}

/// None where there is no such file.
pub(crate) fn read(root: &Path, name: impl AsRef<Path>) -> Result<Option<Vec<u8>>> {
    let path = safe_join(root, name)?;
    path.try_exists()
        .in_file(&path)?
        .then(|| text::read_up_to(text::MAX_MAP_FILE_MEGABYTES, &path))
        .transpose()
}

/// The names in one of a map's folders, sorted, each with that folder before it.
pub(crate) fn list(root: &Path, folder: &str) -> Result<Vec<PathBuf>> {
    let path = safe_join(root, folder)?;
    if !path.is_dir() {
        return Ok(Vec::new());
    }
    let entries: Vec<fs::DirEntry> = fs::read_dir(&path).and_then(Iterator::collect).in_file(&path)?;
    let mut names = Vec::from_iter(entries.iter().map(|entry| Path::new(folder).join(entry.file_name())));
    names.sort();
    Ok(names)
}

/// Makes `.caldera`, which tells git to ignore it, and gives the path of a name in there.
pub(crate) fn private_path(root: &Path, name: impl AsRef<Path>) -> Result<PathBuf> {
    let (private, ignore) = (root.join(PRIVATE), safe_join(root, Path::new(PRIVATE).join(".gitignore"))?);
    if !ignore.exists() {
        fs::create_dir_all(&private).and_then(|()| fs::write(&ignore, "*\n")).in_file(&private)?;
    }
    safe_join(&private, name)
}
