//! Stages an export's files in a temporary folder, so that they appear together or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Serialize;
use tempfile::TempDir;

use super::file_names::IMPORT_GUIDE_FILE;
use crate::error::{Error, InFile, Result, ensure};
use crate::store::locked;
use crate::world::MapPart;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Exported {
    pub files: Vec<String>,
    /// What the target cannot hold, and what was done to fit it.
    pub notes: Vec<String>,
    /// The text of [`IMPORT_GUIDE_FILE`], if the target has one.
    #[serde(skip)]
    pub guide: Option<String>,
}

/// The prefix of a staging folder's name. The export that writes there holds its lock file.
const STAGING_PREFIX: &str = ".caldera-export-";
const LOCK: &str = ".lock";

pub(super) struct StagedOutput {
    folder: PathBuf,
    /// Declared before `staging` so that it is dropped first, since Windows cannot delete an open file.
    _lock: File,
    /// Lies on the same disk as `folder`, which is not created until everything is written.
    staging: TempDir,
    names: Mutex<Vec<String>>,
}

impl StagedOutput {
    pub fn begin(folder: &Path) -> Result<Self> {
        let absolute = std::path::absolute(folder).in_file(folder)?;
        ensure!(
            !absolute.join(MapPart::Header.file_name()).exists(),
            Error::new("it is a map's own folder; export to another").in_file(folder)
        );
        let nearest = absolute.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(&absolute);
        ensure!(nearest.is_dir(), Error::new("it is a file, not a folder").in_file(nearest));
        for ancestor in nearest.ancestors() {
            remove_abandoned_staging(ancestor);
        }
        loop {
            let staging = TempDir::with_prefix_in(STAGING_PREFIX, nearest).in_file(folder)?;
            let path = staging.path().join(LOCK);
            match File::create(&path).and_then(|lock| lock.lock().map(|()| lock)) {
                Ok(lock) if path.exists() => {
                    return Ok(Self {
                        folder: folder.to_owned(),
                        _lock: lock,
                        staging,
                        names: Mutex::default(),
                    });
                }
                Err(cause) if cause.kind() != ErrorKind::NotFound => {
                    return Err(Error::new(cause).in_file(folder));
                }
                // Another export deleted the folder as abandoned before it was locked, so try again.
                _ => {}
            }
        }
    }

    /// `name` may start with a folder.
    pub fn write(&self, name: &str, write: impl FnOnce(&mut BufWriter<File>) -> Result<()>) -> Result<()> {
        let staged = self.staging.path().join(name);
        let path = self.folder.join(name);
        staged.parent().map_or(Ok(()), fs::create_dir_all).in_file(&path)?;
        let mut file = BufWriter::with_capacity(1 << 16, File::create(staged).in_file(&path)?);
        write(&mut file).in_file(&path)?;
        locked(&self.names).push(name.into());
        file.flush().in_file(&path)
    }

    pub fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.write(name, |file| file.write_all(bytes).map_err(Error::new))
    }

    pub fn put_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.write(name, |file| serde_json::to_writer_pretty(file, value).map_err(Error::new))
    }

    /// Returns an unnamed temporary file on the same disk.
    pub fn temp_file(&self) -> Result<File> {
        tempfile::tempfile_in(self.staging.path()).in_file(&self.folder)
    }

    pub fn has(&self, name: &str) -> bool {
        self.staging.path().join(name).exists()
    }

    /// Returns a note that lists the files in the folder that this export does not replace, counting both the files
    /// written so far and those `to_come`. They may be the user's, so they are never deleted.
    pub fn stale_files_note(&self, to_come: &[&str]) -> Option<String> {
        let mut stale = Vec::new();
        self.find_stale("", &|name| self.has(name) || to_come.contains(&name), &mut stale);
        stale.sort();
        (!stale.is_empty()).then(|| {
            format!("The folder has older files that are no part of this export: {}.", stale.join(", "))
        })
    }

    /// A folder that holds none of this export's files is listed as a single entry.
    fn find_stale(&self, under: &str, is_ours: &dyn Fn(&str) -> bool, stale: &mut Vec<String>) {
        for entry in fs::read_dir(self.folder.join(under)).into_iter().flatten().flatten() {
            let file_name = entry.file_name().to_string_lossy().replace(char::is_control, "\u{fffd}");
            let name = format!("{under}{file_name}");
            let is_folder = entry.path().is_dir();
            // Unity and Godot keep a sidecar file beside each asset.
            let is_sidecar =
                [".meta", ".import"].iter().any(|suffix| name.strip_suffix(suffix).is_some_and(is_ours));
            match (file_name.starts_with('.') || is_sidecar || is_ours(&name), is_folder) {
                (true, true) if is_ours(&name) => self.find_stale(&format!("{name}/"), is_ours, stale),
                (true, _) => {}
                (false, true) => stale.push(format!("{name}/")),
                (false, false) => stale.push(name),
            }
        }
    }

    pub fn commit(self, mut notes: Vec<String>) -> Result<Exported> {
        notes.extend(self.stale_files_note(&[]).filter(|note| !notes.contains(note)));
        let mut files = std::mem::take(&mut *locked(&self.names));
        files.sort();
        let guide = fs::read_to_string(self.staging.path().join(IMPORT_GUIDE_FILE)).ok();
        for path in files.iter().map(|name| self.folder.join(name)) {
            ensure!(!path.is_dir(), Error::new("a folder is in the way").in_file(&path));
            path.parent().map_or(Ok(()), fs::create_dir_all).in_file(&path)?;
        }
        for name in &files {
            let path = self.folder.join(name);
            fs::rename(self.staging.path().join(name), &path).in_file(&path)?;
        }
        Ok(Exported { files, notes, guide })
    }
}

/// Deletes the staging folders that killed exports have left in `folder`.
fn remove_abandoned_staging(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_staging = entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir());
        if !is_staging {
            continue;
        }
        let Ok(lock) = File::options().append(true).create(true).open(entry.path().join(LOCK)) else {
            continue;
        };
        if lock.try_lock().is_ok() {
            // Failure is ignored, since the folder may belong to another user.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
