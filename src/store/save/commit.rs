//! Atomic saves, with a write-ahead log. Files are staged in `.caldera/staging`, and renaming that folder to
//! `committed` is the commit point. [`install`] then moves the files into place.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::install::{self, BASE, COMMITTED, MANIFEST, STAGING, SaveManifest};
use super::lock::{MapLock, io_step, sync_folder};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::math::hash;
use crate::store::codec::annotations;
use crate::store::folder::{self, FOLDERS, PRIVATE, TILES};
use crate::store::{MapFile, text};

/// A save in progress. Dropping it before [`Self::finish`] leaves the map unchanged.
pub(crate) struct SaveTransaction {
    lock: MapLock,
    staging: PathBuf,
    manifest: SaveManifest,
}

impl SaveTransaction {
    pub fn begin(root: &Path) -> Result<Self> {
        make_writable_folder(root)?;
        make_writable_folder(&folder::safe_join(root, TILES)?)?;
        let lock = MapLock::acquire(root)?;
        install::finish(&lock)?;
        let staging = folder::private_path(root, STAGING)?;
        if staging.exists() {
            io_step(&staging, || fs::remove_dir_all(&staging))?;
        }
        io_step(&staging, || fs::create_dir_all(staging.join(BASE)))?;
        Ok(Self { lock, staging, manifest: BTreeMap::new() })
    }

    /// Stages a file. Returns its final bytes, which keep the annotations of the file that it replaces.
    pub fn stage(&mut self, name: &Path, bytes: &[u8]) -> Result<Vec<u8>> {
        let root = &self.lock.root;
        let destination = folder::safe_join(root, name)?;
        let folder = name.with_file_name("");
        let file = MapFile::from_relative_path(name)
            .ok_or_else(|| Error::new("it is not a file of a map").in_file(&destination))?;
        if !self.staging.join(&folder).exists() {
            make_writable_folder(&root.join(&folder))?;
            io_step(&self.staging, || fs::create_dir(self.staging.join(&folder)))?;
            io_step(&self.staging, || fs::create_dir(self.staging.join(BASE).join(&folder)))?;
        }
        ensure!(!destination.is_dir(), Error::new("it is a folder").in_file(&destination));
        refuse_read_only(&destination)?;
        let old = folder::read(root, name)?;
        let bytes =
            old.as_ref().map_or_else(|| bytes.to_vec(), |old| annotations::carry_over(&file, old, bytes));
        text::require_within(text::MAX_MAP_FILE_MEGABYTES, bytes.len() as u64, &destination)?;
        write_durably(&self.staging.join(name), &bytes, &destination)?;
        if let Some(old) = &old {
            // The base is not flushed, since its hash in the manifest shows whether it is complete.
            io_step(&destination, || fs::write(self.staging.join(BASE).join(name), old))?;
        }
        self.manifest.insert(name.to_owned(), old.as_deref().map(hash::of_bytes));
        Ok(bytes)
    }

    pub fn finish(self) -> Result<()> {
        let root = &self.lock.root;
        if self.manifest.len() <= 1 {
            // A single rename is already atomic.
            for name in self.manifest.keys() {
                io_step(&root.join(name), || fs::rename(self.staging.join(name), root.join(name)))?;
                sync_folder(&root.join(name).with_file_name(""))?;
            }
            return Ok(());
        }
        let private = root.join(PRIVATE);
        write_durably(&self.staging.join(MANIFEST), text::to_ron(&self.manifest, 1)?.as_bytes(), &private)?;
        for folder in FOLDERS.into_iter().chain([""]).map(|folder| self.staging.join(folder)) {
            if folder.exists() {
                sync_folder(&folder)?;
            }
        }
        // After this rename the save is committed, even if the process dies.
        io_step(&private, || fs::rename(&self.staging, private.join(COMMITTED)))?;
        sync_folder(&private)?;
        install::finish(&self.lock)
    }
}

impl Drop for SaveTransaction {
    fn drop(&mut self) {
        // The next save clears anything that is left.
        let _ = io_step(&self.staging, || fs::remove_dir_all(&self.staging));
    }
}

/// Writes a file and flushes it to disk. Errors name `destination`, not the staged path.
fn write_durably(path: &Path, bytes: &[u8], destination: &Path) -> Result<()> {
    let mut file = io_step(destination, || File::create(path))?;
    io_step(destination, || file.write_all(bytes))?;
    io_step(destination, || file.sync_all())
}

/// Creates a folder and tests that it is writable. That must fail before the commit, which cannot be rolled back.
fn make_writable_folder(folder: &Path) -> Result<()> {
    io_step(folder, || fs::create_dir_all(folder))?;
    refuse_read_only(folder)?;
    io_step(folder, || tempfile::tempfile_in(folder).map(drop).map_err(|error| error.kind().into()))
}

/// Fails for a read-only file, which a rename would replace. Version control uses the flag for a file that someone else
/// has locked.
pub(crate) fn refuse_read_only(path: &Path) -> Result<()> {
    // Windows marks ordinary folders read-only, and ignores the mark.
    let read_only = fs::metadata(path)
        .is_ok_and(|metadata| metadata.permissions().readonly() && (cfg!(unix) || metadata.is_file()));
    ensure!(
        !read_only,
        ErrorKind::Io.error("it is read-only; make it writable, or save the map elsewhere").in_file(path)
    );
    Ok(())
}
