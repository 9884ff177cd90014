//! The right to write a map's files, which one program has at a time.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::error::{InFile, Result};
use crate::store::folder;

/// In `.caldera`: a file on its way into place. One name serves all, so a kill leaves no litter.
const TEMP_FILE: &str = "next";

/// One operation on the disk, which a test can make fail.
pub(crate) fn io_step<T>(path: &Path, operation: impl FnOnce() -> io::Result<T>) -> Result<T> {
    #[cfg(all(test, feature = "editor"))]
    crate::store::tests::faults::strike().in_file(path)?;
    operation().in_file(path)
}

/// Makes a folder's renames survive a power cut. Only Unix can open a folder, and only Unix needs to.
pub(super) fn sync_folder(folder: &Path) -> Result<()> {
    if cfg!(unix) { io_step(folder, || File::open(folder)?.sync_all()) } else { Ok(()) }
}

pub(crate) struct MapLock {
    pub root: PathBuf,
    file: File,
}

impl MapLock {
    /// Waits for whoever has it.
    pub fn acquire(root: &Path) -> Result<Self> {
        let path = folder::private_path(root, "lock")?;
        let file = io_step(&path, || File::create(&path).and_then(|file| file.lock().map(|()| file)))?;
        Ok(Self { root: root.to_owned(), file })
    }

    /// A process that is given this holds the lock until it ends, even if this one is killed.
    pub fn inheritable_handle(&self) -> Result<File> {
        self.file.try_clone().in_file(&self.root)
    }

    /// Gives one file new bytes, whole or not at all.
    pub fn replace(&self, name: &Path, bytes: &[u8]) -> Result<()> {
        self.replace_with_mtime(name, bytes, SystemTime::now())?;
        sync_folder(&self.root.join(name).with_file_name(""))
    }

    /// The file keeps its permissions.
    pub(super) fn replace_with_mtime(&self, name: &Path, bytes: &[u8], modified: SystemTime) -> Result<()> {
        let permissions = fs::metadata(self.root.join(name)).map(|found| found.permissions());
        self.write_and_rename(name, |next| {
            let mut file = File::create(next)?;
            file.write_all(bytes)?;
            file.set_modified(modified)?;
            permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
            file.sync_all()
        })
    }

    /// As [`Self::replace`], with the bytes of another file in the map's folder, which stays.
    pub(super) fn replace_from_file(&self, name: &Path, source: &Path) -> Result<()> {
        // Memory sticks and some network shares have no links.
        let copy = |next: &Path| {
            fs::copy(source, next).and_then(|_| File::options().write(true).open(next)?.sync_all())
        };
        self.write_and_rename(name, |next| fs::hard_link(source, next).or_else(|_| copy(next)))
    }

    fn write_and_rename(&self, name: &Path, make: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let (next, destination) =
            (folder::private_path(&self.root, TEMP_FILE)?, folder::safe_join(&self.root, name)?);
        if next.exists() {
            io_step(&next, || fs::remove_file(&next))?;
        }
        io_step(&destination, || fs::create_dir_all(destination.with_file_name("")))?;
        io_step(&destination, || make(&next))?;
        io_step(&destination, || fs::rename(&next, &destination))
    }
}
