//! Whole saves. Files are staged in `.caldera/staging`; renaming that folder to `committed` is the commit record;
//! then the files move into place. Whoever opens the map next finishes a move that was interrupted.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::folder::{IMAGES, MODELS, PRIVATE, PROPS, TILES};
use crate::error::{InFile, Result, ensure};

const STAGING: &str = "staging";
const COMMITTED: &str = "committed";
/// Every folder of a map. Tiles move first, so a new map has no header until it is complete.
pub(super) const FOLDERS: [&str; 5] = [TILES, PROPS, IMAGES, MODELS, ""];

/// A save in progress. Dropped before [`Self::finish`], it leaves the map as it was.
pub(super) struct Commit {
    root: PathBuf,
    staging: PathBuf,
    _lock: File,
}

impl Commit {
    pub fn begin(root: &Path) -> Result<Self> {
        make_writable_folder(root)?;
        make_writable_folder(&root.join(TILES))?;
        let lock = lock(root)?;
        move_committed_files(root)?;
        let staging = root.join(PRIVATE).join(STAGING);
        if staging.exists() {
            fs::remove_dir_all(&staging).in_file(&staging)?;
        }
        fs::create_dir_all(staging.join(TILES)).in_file(&staging)?;
        Ok(Self { root: root.to_owned(), staging, _lock: lock })
    }

    pub fn stage(&self, name: &Path, bytes: &[u8]) -> Result<()> {
        let (destination, folder) = (self.root.join(name), name.with_file_name(""));
        // A map has folders only for what it holds.
        if !self.staging.join(&folder).exists() {
            make_writable_folder(&self.root.join(&folder))?;
            fs::create_dir(self.staging.join(&folder)).in_file(&self.staging)?;
        }
        refuse_read_only(&destination)?;
        let write = |mut file: File| file.write_all(bytes).and_then(|()| file.sync_all());
        File::create(self.staging.join(name)).and_then(write).in_file(&destination)
    }

    pub fn finish(self) -> Result<()> {
        self.record()?;
        move_committed_files(&self.root)
    }

    /// From here on the save has happened, whatever becomes of this process.
    pub fn record(&self) -> Result<()> {
        FOLDERS
            .map(|folder| self.staging.join(folder))
            .iter()
            .filter(|folder| folder.exists())
            .try_for_each(|folder| sync_folder(folder))?;
        let private = self.root.join(PRIVATE);
        fs::rename(&self.staging, private.join(COMMITTED)).in_file(&private)?;
        sync_folder(&private)
    }
}

/// A folder that refuses the files must say so before the commit: after it there is no way back.
fn make_writable_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).in_file(folder)?;
    refuse_read_only(folder)?;
    tempfile::tempfile_in(folder).map(drop).map_err(|error| io::Error::from(error.kind())).in_file(folder)
}

impl Drop for Commit {
    fn drop(&mut self) {
        // Gone already after a commit; anything else that is left, the next save clears.
        let _ = fs::remove_dir_all(&self.staging);
    }
}

/// Writes a file outside any map. What was there before stays unless all of the new content is written.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    write_together([(path.to_owned(), bytes)])
}

/// As [`write_whole`], and no file is replaced until all are written.
pub(crate) fn write_together<'a>(files: impl IntoIterator<Item = (PathBuf, &'a [u8])>) -> Result<()> {
    let staged = files.into_iter().map(|(path, bytes)| Ok((stage_beside(&path, bytes)?, path, bytes)));
    staged.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(|(file, path, bytes)| match file {
        Some(file) => file.persist(&path).map(drop).map_err(|failure| failure.error).in_file(&path),
        None => fs::write(&path, bytes).in_file(&path),
    })
}

fn stage_beside(path: &Path, bytes: &[u8]) -> Result<Option<tempfile::NamedTempFile>> {
    ensure!(!path.is_dir(), "{}: it is a folder", path.display());
    // A rename would replace a link, a pipe or a device instead of writing to it.
    if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
        return Ok(None);
    }
    refuse_read_only(path)?;
    let folder = Path::new(".").join(path).with_file_name("");
    ensure!(folder.is_dir(), "{}: there is no such folder to write it in", path.display());
    // The temporary file's name would only confuse the message.
    let made =
        tempfile::Builder::new().make_in(folder, |name| File::create_new(name)).map_err(|error| error.kind());
    let mut file = made.in_file(path)?;
    file.as_file_mut().write_all(bytes).in_file(path)?;
    Ok(Some(file))
}

/// Completes a save that was committed but interrupted.
pub(super) fn recover(root: &Path) -> Result<()> {
    if root.join(PRIVATE).join(COMMITTED).exists() {
        let _lock = lock(root)?;
        move_committed_files(root)?;
    }
    Ok(())
}

/// Makes `.caldera`, which tells git to ignore it.
pub(super) fn private_folder(root: &Path) -> Result<PathBuf> {
    let private = root.join(PRIVATE);
    let ignore = private.join(".gitignore");
    if !ignore.exists() {
        fs::create_dir_all(&private).and_then(|()| fs::write(&ignore, "*\n")).in_file(&private)?;
    }
    Ok(private)
}

fn lock(root: &Path) -> Result<File> {
    let path = private_folder(root)?.join("lock");
    File::create(&path).and_then(|file| file.lock().map(|()| file)).in_file(&path)
}

/// A rename would replace a read-only file, which is how version control marks one as somebody else's.
fn refuse_read_only(path: &Path) -> Result<()> {
    // Windows marks ordinary folders read-only, and ignores the mark.
    let read_only = fs::metadata(path)
        .is_ok_and(|found| found.permissions().readonly() && (cfg!(unix) || found.is_file()));
    ensure!(!read_only, "{}: it is read-only; make it writable, or save the map elsewhere", path.display());
    Ok(())
}

fn move_committed_files(root: &Path) -> Result<()> {
    let committed = root.join(PRIVATE).join(COMMITTED);
    for (from, to) in FOLDERS.map(|folder| (committed.join(folder), root.join(folder))) {
        if !from.exists() {
            continue;
        }
        let entries: Vec<_> = fs::read_dir(&from).and_then(Iterator::collect).in_file(&from)?;
        for entry in entries {
            let destination = to.join(entry.file_name());
            fs::rename(entry.path(), &destination).in_file(&destination)?;
        }
        sync_folder(&to)?;
        fs::remove_dir(&from).in_file(&from)?;
    }
    Ok(())
}

/// Makes a folder's renames survive a power cut. Only Unix can open a folder, and only Unix needs to.
fn sync_folder(folder: &Path) -> Result<()> {
    if cfg!(unix) { File::open(folder).and_then(|folder| folder.sync_all()).in_file(folder) } else { Ok(()) }
}
