//! Moving a committed save's files into place. Whoever opens the map next finishes a move that was interrupted, and
//! merges the save with whatever has come in since. Meanwhile `map.ron` says that the save is unfinished, so a copy or
//! a commit of half of it can be told from a whole map.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::lock::{MapLock, io_step, sync_folder};
use crate::error::{ErrorKind, InFile, Result, ensure};
use crate::math::hash;
use crate::store::codec::annotations;
use crate::store::folder::{self, FOLDERS, PRIVATE};
use crate::store::{MapFile, merge, text};
use crate::world::MapPart;

pub(super) const STAGING: &str = "staging";
pub(super) const COMMITTED: &str = "committed";
/// In either of those: a folder with a copy of each file that the save replaces, and a [`Manifest`].
pub(super) const BASE: &str = "base";
pub(super) const MANIFEST: &str = "manifest";

/// Each file of a save, with the hash of the one that it replaces.
pub(super) type SaveManifest = BTreeMap<PathBuf, Option<u64>>;

/// Whether a save has happened whose files are not all in place.
pub(super) fn is_pending(root: &Path) -> bool {
    root.join(PRIVATE).join(COMMITTED).exists()
}

/// Completes a save that was committed but interrupted, or waits for one that is under way.
pub(crate) fn recover(root: &Path) -> Result<()> {
    if is_pending(root) { finish(&MapLock::acquire(root)?) } else { Ok(()) }
}

/// Whether the map was copied or committed in the middle of a save, in a folder that alone has the rest of it.
pub(crate) fn is_half_saved(root: &Path) -> bool {
    let is_marked = || {
        let header = folder::read(root, MapPart::Header.file_name()).ok().flatten().unwrap_or_default();
        !annotations::unfinished_saves(&header).is_empty()
    };
    // The mark may be that of a save which is under way here.
    is_marked() && (recover(root).is_err() || is_marked())
}

/// Takes the files that there are for the whole map.
pub(crate) fn accept_half_saved(root: &Path) -> Result<()> {
    let (lock, name) = (MapLock::acquire(root)?, Path::new(MapPart::Header.file_name()));
    finish(&lock)?;
    lock.replace(
        name,
        &annotations::with_unfinished_saves(&folder::read(root, name)?.unwrap_or_default(), &[]),
    )
}

pub(super) fn finish(lock: &MapLock) -> Result<()> {
    let (root, committed) = (&lock.root, folder::private_path(&lock.root, COMMITTED)?);
    if !committed.exists() {
        return Ok(());
    }
    let (save, header) = (CommittedSave::read(lock, committed)?, Path::new(MapPart::Header.file_name()));
    let unmarked = save.mark_header()?;
    for name in save.manifest.keys().filter(|name| *name != header) {
        save.install(name, folder::read(root, name)?)?;
    }
    for folder in
        FOLDERS.into_iter().chain([""]).map(|folder| root.join(folder)).filter(|folder| folder.exists())
    {
        sync_folder(&folder)?;
    }
    // It comes last, so a new map has no header until it is complete.
    if !(save.manifest.contains_key(header) && save.install(header, unmarked.clone())?) {
        unmarked.map_or(Ok(()), |unmarked| save.rewrite_header(&unmarked))?;
    }
    sync_folder(root)?;
    // The record goes in one step: what is left of one would be taken for a whole save.
    let spent = folder::private_path(root, STAGING)?;
    if spent.exists() {
        io_step(&spent, || fs::remove_dir_all(&spent))?;
    }
    io_step(&spent, || fs::rename(&save.folder, &spent))?;
    io_step(&spent, || fs::remove_dir_all(&spent))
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
            None => manifest_by_age(&lock.root, &folder)?,
        };
        for name in manifest.keys() {
            // A map from elsewhere may come with a commit record that no save wrote.
            let is_ours =
                MapFile::from_relative_path(name).is_some() && folder::safe_join(&folder, name)?.is_file();
            ensure!(
                is_ours,
                ErrorKind::Damaged
                    .error(format_args!("no save wrote this; delete {}", folder.display()))
                    .in_file(&folder.join(name))
            );
        }
        Ok(Self { lock, folder, manifest, id: hash::of_bytes(&listed.unwrap_or_default()) })
    }

    /// Returns the header as it is without this save's mark; none for a new map.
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

    /// It keeps its date, since it ends as it began.
    fn rewrite_header(&self, bytes: &[u8]) -> Result<()> {
        let path = self.lock.root.join(MapPart::Header.file_name());
        let found = fs::metadata(&path).in_file(&path)?;
        // Windows would refuse, and the save has happened already.
        if cfg!(windows) && found.permissions().readonly() {
            return Ok(());
        }
        self.lock.replace_with_mtime(
            MapPart::Header.file_name().as_ref(),
            bytes,
            found.modified().in_file(&path)?,
        )
    }

    /// Puts one file in the place of what is there `now`. Returns whether it had to write.
    fn install(&self, name: &Path, now: Option<Vec<u8>>) -> Result<bool> {
        let (root, base_hash) = (&self.lock.root, self.manifest[name]);
        let Some(now) = now.filter(|now| Some(hash::of_bytes(now)) != base_hash) else {
            return self.lock.replace_from_file(name, &self.folder.join(name)).map(|()| true);
        };
        let staged = folder::read(&self.folder, name)?.unwrap_or_default();
        let Some(file) = MapFile::from_relative_path(name).filter(|_| staged != now) else {
            return Ok(false);
        };
        // Without the base, all that differs is a conflict, which loses nothing.
        let base = folder::read(&self.folder.join(BASE), name)?
            .filter(|base| Some(hash::of_bytes(base)) == base_hash);
        let versions = [&base.unwrap_or_default()[..], &staged, &now];
        let merged = merge::file(&file, versions, merge::material_limit(root)).map_err(|cause| {
            let doing = "an interrupted save cannot be finished, since this file has changed";
            cause.context(doing).in_file(&root.join(name))
        })?;
        self.lock.replace(name, &annotations::carry_over(&file, &now, &merged.bytes)).map(|()| true)
    }
}

/// For a save of format 5 or earlier, which has no manifest: a file that is older than the save's is its base.
fn manifest_by_age(root: &Path, committed: &Path) -> Result<SaveManifest> {
    let mut manifest = SaveManifest::new();
    for folder in FOLDERS.into_iter().chain([""]) {
        for name in folder::list(committed, folder)?.into_iter().filter(|name| !committed.join(name).is_dir())
        {
            let [now, staged] = [root, committed]
                .map(|folder| folder.join(&name).metadata().and_then(|found| found.modified()).ok());
            let base = if now <= staged { folder::read(root, &name)? } else { None };
            manifest.insert(name, base.as_deref().map(hash::of_bytes));
        }
    }
    Ok(manifest)
}
