//! The layout of a map's folder, and path handling that cannot escape it.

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

/// Joins `name` to `root`, refusing `..`, symbolic links and devices. Version control and archives preserve links, and
/// a link could point anywhere.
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

/// Reads one of a map's files. Returns `None` if it does not exist.
pub(crate) fn read(root: &Path, name: impl AsRef<Path>) -> Result<Option<Vec<u8>>> {
    let path = safe_join(root, name)?;
    if !path.try_exists().in_file(&path)? {
        return Ok(None);
    }
    text::read_up_to(text::MAX_MAP_FILE_MEGABYTES, &path).map(Some)
}

/// Lists one of a map's subfolders, as sorted paths relative to `root`.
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

/// The path of `name` inside `.caldera`. Creates that folder, with a `.gitignore` that hides it from git.
pub(crate) fn private_path(root: &Path, name: impl AsRef<Path>) -> Result<PathBuf> {
    let private = root.join(PRIVATE);
    let ignore = safe_join(root, Path::new(PRIVATE).join(".gitignore"))?;
    if !ignore.exists() {
        fs::create_dir_all(&private).and_then(|()| fs::write(&ignore, "*\n")).in_file(&private)?;
    }
    safe_join(&private, name)
}
