//! Whole saves. Files are staged in `.caldera/staging`; renaming that folder to `committed` is the commit record;
//! then the files move into place. Whoever opens the map next finishes a move that was interrupted.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::MapFile;
use super::folder::{self, FOLDERS, PRIVATE, TILES};
use crate::error::{InFile, Result, ensure};

const STAGING: &str = "staging";
const COMMITTED: &str = "committed";

/// One operation on the disk, which a test can make fail.
fn step<T>(path: &Path, operation: impl FnOnce() -> io::Result<T>) -> Result<T> {
    #[cfg(all(test, feature = "editor"))]
    super::tests::faults::strike().in_file(path)?;
    operation().in_file(path)
}

/// The map's own folder comes last, so a new map has no header until it is complete.
fn every_folder() -> impl Iterator<Item = &'static str> {
    FOLDERS.into_iter().chain([""])
}

/// A save in progress. Dropped before [`Self::finish`], it leaves the map as it was.
pub(crate) struct Commit {
    root: PathBuf,
    staging: PathBuf,
    _lock: File,
}

impl Commit {
    pub fn begin(root: &Path) -> Result<Self> {
        make_writable_folder(root)?;
        make_writable_folder(&folder::inside(root, TILES)?)?;
        let lock = lock(root)?;
        move_committed_files(root)?;
        let staging = folder::private(root, STAGING)?;
        if staging.exists() {
            step(&staging, || fs::remove_dir_all(&staging))?;
        }
        step(&staging, || fs::create_dir_all(staging.join(TILES)))?;
        Ok(Self { root: root.to_owned(), staging, _lock: lock })
    }

    pub fn stage(&self, name: &Path, bytes: &[u8]) -> Result<()> {
        let (destination, folder) = (folder::inside(&self.root, name)?, name.with_file_name(""));
        if !self.staging.join(&folder).exists() {
            make_writable_folder(&self.root.join(&folder))?;
            step(&self.staging, || fs::create_dir(self.staging.join(&folder)))?;
        }
        ensure!(!destination.is_dir(), "{}: it is a folder", destination.display());
        refuse_read_only(&destination)?;
        let mut file = step(&destination, || File::create(self.staging.join(name)))?;
        step(&destination, || file.write_all(bytes))?;
        step(&destination, || file.sync_all())
    }

    pub fn finish(self) -> Result<()> {
        let staged = every_folder().map(|folder| self.staging.join(folder));
        staged.filter(|folder| folder.exists()).try_for_each(|folder| sync_folder(&folder))?;
        let private = self.root.join(PRIVATE);
        // From here on the save has happened, whatever becomes of this process.
        step(&private, || fs::rename(&self.staging, private.join(COMMITTED)))?;
        sync_folder(&private)?;
        move_committed_files(&self.root)
    }
}

/// A folder that refuses the files must say so before the commit: after it there is no way back.
fn make_writable_folder(folder: &Path) -> Result<()> {
    step(folder, || fs::create_dir_all(folder))?;
    refuse_read_only(folder)?;
    step(folder, || tempfile::tempfile_in(folder).map(drop).map_err(|error| error.kind().into()))
}

impl Drop for Commit {
    fn drop(&mut self) {
        // Gone already after a commit; anything else that is left, the next save clears.
        let _ = step(&self.staging, || fs::remove_dir_all(&self.staging));
    }
}

/// Whether a save has happened whose files are not all in place.
pub(super) fn is_pending(root: &Path) -> bool {
    root.join(PRIVATE).join(COMMITTED).exists()
}

/// Completes a save that was committed but interrupted, or waits for one that is under way.
pub(crate) fn recover(root: &Path) -> Result<()> {
    if is_pending(root) {
        let _lock = lock(root)?;
        move_committed_files(root)?;
    }
    Ok(())
}

fn lock(root: &Path) -> Result<File> {
    let path = folder::private(root, "lock")?;
    step(&path, || File::create(&path).and_then(|file| file.lock().map(|()| file)))
}

/// A rename would replace a read-only file, which is how version control marks one as somebody else's.
pub(super) fn refuse_read_only(path: &Path) -> Result<()> {
    // Windows marks ordinary folders read-only, and ignores the mark.
    let read_only = fs::metadata(path)
        .is_ok_and(|found| found.permissions().readonly() && (cfg!(unix) || found.is_file()));
    ensure!(!read_only, "{}: it is read-only; make it writable, or save the map elsewhere", path.display());
    Ok(())
}

fn move_committed_files(root: &Path) -> Result<()> {
    let committed = folder::private(root, COMMITTED)?;
    for folder in every_folder().filter(|folder| committed.join(folder).exists()) {
        let to = folder::inside(root, folder)?;
        step(&to, || fs::create_dir_all(&to))?;
        for name in folder::list(&committed, folder)? {
            let (staged, destination) = (folder::inside(&committed, &name)?, root.join(&name));
            // A map from elsewhere may come with a commit record that no save wrote.
            let is_ours = staged.is_file()
                && (MapFile::named(&name).is_some() || [folder::IMAGES, folder::MODELS].contains(&folder));
            ensure!(is_ours, "{}: no save wrote this; delete it", staged.display());
            step(&destination, || fs::rename(&staged, &destination))?;
        }
        sync_folder(&to)?;
        step(&committed, || fs::remove_dir(committed.join(folder)))?;
    }
    Ok(())
}

/// Makes a folder's renames survive a power cut. Only Unix can open a folder, and only Unix needs to.
fn sync_folder(folder: &Path) -> Result<()> {
    if cfg!(unix) { step(folder, || File::open(folder)?.sync_all()) } else { Ok(()) }
}
