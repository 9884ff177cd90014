//! Whole saves. Files are staged in `.caldera/staging`, and renaming that folder to `committed` is the commit record.
//! [`install`] then moves them into place.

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

/// A save in progress. Dropped before [`Self::finish`], it leaves the map as it was.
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

    /// Returns the bytes that the file will have, which hold the notes of the one that it replaces.
    pub fn stage(&mut self, name: &Path, bytes: &[u8]) -> Result<Vec<u8>> {
        let root = &self.lock.root;
        let (destination, folder) = (folder::safe_join(root, name)?, name.with_file_name(""));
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
            // Not flushed: the manifest tells whether it is whole.
            io_step(&destination, || fs::write(self.staging.join(BASE).join(name), old))?;
        }
        self.manifest.insert(name.to_owned(), old.as_deref().map(hash::of_bytes));
        Ok(bytes)
    }

    pub fn finish(self) -> Result<()> {
        let root = &self.lock.root;
        if self.manifest.len() <= 1 {
            // One rename is whole in itself.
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
        // From here on the save has happened, whatever becomes of this process.
        io_step(&private, || fs::rename(&self.staging, private.join(COMMITTED)))?;
        sync_folder(&private)?;
        install::finish(&self.lock)
    }
}

impl Drop for SaveTransaction {
    fn drop(&mut self) {
        // Anything that is left, the next save clears.
        let _ = io_step(&self.staging, || fs::remove_dir_all(&self.staging));
    }
}

/// Errors name the file that it is `meant_for`.
fn write_durably(path: &Path, bytes: &[u8], meant_for: &Path) -> Result<()> {
    let mut file = io_step(meant_for, || File::create(path))?;
    io_step(meant_for, || file.write_all(bytes))?;
    io_step(meant_for, || file.sync_all())
}

/// A folder that refuses the files must say so before the commit: after it there is no way back.
fn make_writable_folder(folder: &Path) -> Result<()> {
    io_step(folder, || fs::create_dir_all(folder))?;
    refuse_read_only(folder)?;
    io_step(folder, || tempfile::tempfile_in(folder).map(drop).map_err(|error| error.kind().into()))
}

/// A rename would replace a read-only file, which is how version control marks one as somebody else's.
pub(crate) fn refuse_read_only(path: &Path) -> Result<()> {
    // Windows marks ordinary folders read-only, and ignores the mark.
    let read_only = fs::metadata(path)
        .is_ok_and(|found| found.permissions().readonly() && (cfg!(unix) || found.is_file()));
    ensure!(
        !read_only,
        ErrorKind::Io.error("it is read-only; make it writable, or save the map elsewhere").in_file(path)
    );
    Ok(())
}
