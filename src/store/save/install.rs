//! Moving a committed save's files into place. If that is interrupted, the next program to open the map finishes it,
//! and merges the save with any changes made since. Until then `map.ron` marks the save as unfinished, so a copy or a
//! version-control commit of a half-saved map can be detected.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::lock::{MapLock, io_step, sync_folder};
use crate::error::{ErrorKind, InFile, Result, ensure};
use crate::math::hash;
use crate::store::codec::annotations;
use crate::store::folder::{self, FOLDERS, PRIVATE};
use crate::store::{MapFile, merge, migrate, text};
use crate::world::MapPart;

pub(super) const STAGING: &str = "staging";
pub(super) const COMMITTED: &str = "committed";
/// Both of those folders hold `BASE`, with a copy of each file that the save replaces, and a [`SaveManifest`].
pub(super) const BASE: &str = "base";
pub(super) const MANIFEST: &str = "manifest";

/// Each file of a save, with the hash of the file that it replaces.
pub(super) type SaveManifest = BTreeMap<PathBuf, Option<u64>>;

/// Whether a save has been committed, but not all its files are in place.
pub(super) fn is_pending(root: &Path) -> bool {
    root.join(PRIVATE).join(COMMITTED).exists()
}

/// Completes a save that was committed but interrupted, or waits for one that is under way.
pub(crate) fn recover(root: &Path) -> Result<()> {
    if is_pending(root) { finish(&MapLock::acquire(root)?) } else { Ok(()) }
}

/// Whether the map was copied or committed in the middle of a save, so that only the original folder has the rest.
pub(crate) fn is_half_saved(root: &Path) -> bool {
    let is_marked = || {
        let header = folder::read(root, MapPart::Header.file_name()).ok().flatten().unwrap_or_default();
        !annotations::unfinished_saves(&header).is_empty()
    };
    // The mark may belong to a save that is in progress in this folder.
    is_marked() && (recover(root).is_err() || is_marked())
}

/// Accepts a half-saved map as it is, by clearing its unfinished-save marks.
pub(crate) fn accept_half_saved(root: &Path) -> Result<()> {
    let lock = MapLock::acquire(root)?;
    let name = Path::new(MapPart::Header.file_name());
    finish(&lock)?;
    lock.replace(
        name,
        &annotations::with_unfinished_saves(&folder::read(root, name)?.unwrap_or_default(), &[]),
    )
}

pub(super) fn finish(lock: &MapLock) -> Result<()> {
    let root = &lock.root;
    let committed = folder::private_path(root, COMMITTED)?;
    if !committed.exists() {
        return Ok(());
    }
    let save = CommittedSave::read(lock, committed)?;
    let header = Path::new(MapPart::Header.file_name());
    let unmarked = save.mark_header()?;
    for name in save.manifest.keys().filter(|name| *name != header) {
        save.install(name, folder::read(root, name)?)?;
    }
    for folder in
        FOLDERS.into_iter().chain([""]).map(|folder| root.join(folder)).filter(|folder| folder.exists())
    {
        sync_folder(&folder)?;
    }
    // The header comes last, so a new map has none until it is complete.
    let is_header_written = save.manifest.contains_key(header) && save.install(header, unmarked.clone())?;
    if !is_header_written && let Some(unmarked) = unmarked {
        save.rewrite_header(&unmarked)?;
    }
    sync_folder(root)?;
    // Remove the commit record with one rename, since a partly deleted one would be mistaken for a whole save.
    let discarded = folder::private_path(root, STAGING)?;
    if discarded.exists() {
        io_step(&discarded, || fs::remove_dir_all(&discarded))?;
    }
    io_step(&discarded, || fs::rename(&save.folder, &discarded))?;
    io_step(&discarded, || fs::remove_dir_all(&discarded))
}

struct CommittedSave<'a> {
    lock: &'a MapLock,
    folder: PathBuf,
    manifest: SaveManifest,
    id: u64,
}

impl<'a> CommittedSave<'a> {
    fn read(lock: &'a MapLock, folder: PathBuf) -> Result<Self> {
        let listed = folder::read(&folder, MANIFEST)?;
        let manifest = match &listed {
            Some(bytes) => text::from_ron(&text::decode(bytes)).in_file(&folder.join(MANIFEST))?,
            None => migrate::manifest_by_age(&lock.root, &folder)?,
        };
        for name in manifest.keys() {
            // A map from elsewhere may come with a commit record that no save wrote.
            let is_ours =
                MapFile::from_relative_path(name).is_some() && folder::safe_join(&folder, name)?.is_file();
            ensure!(
                is_ours,
                ErrorKind::Damaged
                    .error(format_args!("this file was not written by a save; delete {}", folder.display()))
                    .in_file(&folder.join(name))
            );
        }
        Ok(Self { lock, folder, manifest, id: hash::of_bytes(&listed.unwrap_or_default()) })
    }

    /// Marks this save as unfinished in the header. Returns the header without that mark, or `None` for a new map.
    fn mark_header(&self) -> Result<Option<Vec<u8>>> {
        let Some(found) = folder::read(&self.lock.root, MapPart::Header.file_name())? else {
            return Ok(None);
        };
        let mut saves = annotations::unfinished_saves(&found);
        if saves.contains(&self.id) {
            saves.retain(|&id| id != self.id);
            return Ok(Some(annotations::with_unfinished_saves(&found, &saves)));
        }
        saves.push(self.id);
        self.rewrite_header(&annotations::with_unfinished_saves(&found, &saves))?;
        sync_folder(&self.lock.root)?;
        Ok(Some(found))
    }

    /// Rewrites the header and keeps its modification time, since the mark is only temporary.
    fn rewrite_header(&self, bytes: &[u8]) -> Result<()> {
        let path = self.lock.root.join(MapPart::Header.file_name());
        let found = fs::metadata(&path).in_file(&path)?;
        // Windows would refuse the write, and the save is already committed.
        if cfg!(windows) && found.permissions().readonly() {
            return Ok(());
        }
        self.lock.replace_with_mtime(
            MapPart::Header.file_name().as_ref(),
            bytes,
            found.modified().in_file(&path)?,
        )
    }

    /// Installs one file over the `current` bytes, and merges if those have changed. Returns whether it wrote anything.
    fn install(&self, name: &Path, current: Option<Vec<u8>>) -> Result<bool> {
        let root = &self.lock.root;
        let base_hash = self.manifest[name];
        let Some(current) = current.filter(|current| Some(hash::of_bytes(current)) != base_hash) else {
            self.lock.replace_from_file(name, &self.folder.join(name))?;
            return Ok(true);
        };
        let staged = folder::read(&self.folder, name)?.unwrap_or_default();
        if staged == current {
            return Ok(false);
        }
        let Some(file) = MapFile::from_relative_path(name) else { return Ok(false) };
        // Without the base, every difference becomes a conflict, so nothing is lost.
        let base = folder::read(&self.folder.join(BASE), name)?
            .filter(|base| Some(hash::of_bytes(base)) == base_hash);
        let versions = [&base.unwrap_or_default()[..], &staged, &current];
        let merged = merge::file(&file, versions, merge::material_limit(root)).map_err(|cause| {
            let context = "an interrupted save cannot be finished, since this file has changed";
            cause.context(context).in_file(&root.join(name))
        })?;
        self.lock.replace(name, &annotations::carry_over(&file, &current, &merged.bytes))?;
        Ok(true)
    }
}
