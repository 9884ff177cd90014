//! Replacing individual files atomically, by writing a temporary file and renaming it. Saving a map does not use this.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::commit::refuse_read_only;
use crate::error::{Error, InFile, Result, ensure};

/// Writes a file. Its old contents stay unless all the new contents are written.
pub(crate) fn write_atomic(path: &Path, bytes: &[u8]) -> Result<()> {
    write_all_atomic([(path.to_owned(), bytes)])
}

/// Like [`write_atomic`], but no file is replaced until all have been written.
pub(crate) fn write_all_atomic<'a>(files: impl IntoIterator<Item = (PathBuf, &'a [u8])>) -> Result<()> {
    let staged = files.into_iter().map(|(path, bytes)| Ok((stage_beside(&path, bytes)?, path, bytes)));
    for (file, path, bytes) in staged.collect::<Result<Vec<_>>>()? {
        match file {
            Some(file) => {
                file.persist(&path).map_err(|failure| failure.error).in_file(&path)?;
            }
            None => fs::write(&path, bytes).in_file(&path)?,
        }
    }
    Ok(())
}

/// An empty file that can be renamed to `path`, for contents that are too large to hold in memory.
pub(crate) fn temp_file_beside(path: &Path) -> Result<tempfile::NamedTempFile> {
    stage_beside(path, &[])?
        .ok_or_else(|| Error::new("it is a link or a device, and not a plain file").in_file(path))
}

fn stage_beside(path: &Path, bytes: &[u8]) -> Result<Option<tempfile::NamedTempFile>> {
    ensure!(!path.is_dir(), Error::new("it is a folder").in_file(path));
    // A rename would replace a link, a pipe or a device instead of writing to it.
    if fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return Ok(None);
    }
    refuse_read_only(path)?;
    let folder = Path::new(".").join(path).with_file_name("");
    ensure!(folder.is_dir(), Error::new("there is no such folder to write it in").in_file(path));
    // The temporary file's name would only confuse the message.
    let created =
        tempfile::Builder::new().make_in(folder, |name| File::create_new(name)).map_err(|error| error.kind());
    let mut file = created.in_file(path)?;
    file.as_file_mut().write_all(bytes).in_file(path)?;
    Ok(Some(file))
}
