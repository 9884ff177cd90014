//! The exclusive lock that a program must hold to write a map's files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::error::{InFile, Result};
use crate::store::folder;

/// The temporary file in `.caldera` that every write goes through. With one name, a killed process leaves no litter.
const TEMP_FILE: &str = "next";

/// Runs one disk operation. Tests inject faults here.
pub(crate) fn io_step<T>(path: &Path, operation: impl FnOnce() -> io::Result<T>) -> Result<T> {
    #[cfg(all(test, feature = "editor"))]
    crate::store::tests::faults::inject().in_file(path)?;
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
    /// Takes the lock, and blocks while another program holds it.
    pub fn acquire(root: &Path) -> Result<Self> {
        let path = folder::private_path(root, "lock")?;
        let file = io_step(&path, || {
            let file = File::create(&path)?;
            file.lock()?;
            Ok(file)
        })?;
        Ok(Self { root: root.to_owned(), file })
    }

    /// A handle for a child process, which then holds the lock until it ends, even if this process is killed.
    pub fn inheritable_handle(&self) -> Result<File> {
        self.file.try_clone().in_file(&self.root)
    }

    /// Replaces one file atomically.
    pub fn replace(&self, name: &Path, bytes: &[u8]) -> Result<()> {
        self.replace_with_mtime(name, bytes, SystemTime::now())?;
        sync_folder(&self.root.join(name).with_file_name(""))
    }

    /// Replaces a file, keeping its permissions and setting its modification time.
    pub(super) fn replace_with_mtime(&self, name: &Path, bytes: &[u8], modified: SystemTime) -> Result<()> {
        let permissions = fs::metadata(self.root.join(name)).map(|metadata| metadata.permissions());
        self.write_and_rename(name, |temporary| {
            let mut file = File::create(temporary)?;
            file.write_all(bytes)?;
            file.set_modified(modified)?;
            if let Ok(permissions) = permissions {
                file.set_permissions(permissions)?;
            }
            file.sync_all()
        })
    }

    /// Like [`Self::replace`], with the contents of `source`, another file in the map's folder, which is left in place.
    pub(super) fn replace_from_file(&self, name: &Path, source: &Path) -> Result<()> {
        // Memory sticks and some network shares do not support hard links.
        let copy = |temporary: &Path| {
            fs::copy(source, temporary).and_then(|_| File::options().write(true).open(temporary)?.sync_all())
        };
        self.write_and_rename(name, |temporary| fs::hard_link(source, temporary).or_else(|_| copy(temporary)))
    }

    fn write_and_rename(&self, name: &Path, make: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let temporary = folder::private_path(&self.root, TEMP_FILE)?;
        let destination = folder::safe_join(&self.root, name)?;
        if temporary.exists() {
            io_step(&temporary, || fs::remove_file(&temporary))?;
        }
        io_step(&destination, || fs::create_dir_all(destination.with_file_name("")))?;
        io_step(&destination, || make(&temporary))?;
        io_step(&destination, || fs::rename(&temporary, &destination))
    }
}
