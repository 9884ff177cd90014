//! The files of one export, which arrive together or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use tempfile::TempDir;

use crate::error::{Error, InFile, Result, ensure};
use crate::store::Part;
use crate::store::locked;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Exported {
    pub files: Vec<String>,
    /// What the target cannot hold, and what was done to fit it.
    pub notes: Vec<String>,
    /// The text of [`super::GUIDE`], for a target that has one.
    #[serde(skip)]
    pub guide: Option<String>,
}

pub(super) struct Delivery {
    folder: PathBuf,
    /// On the same disk as `folder`, which is not made until all is written.
    staging: TempDir,
    names: Mutex<Vec<String>>,
}

impl Delivery {
    pub fn begin(folder: &Path) -> Result<Self> {
        let absolute = std::path::absolute(folder).in_file(folder)?;
        ensure!(
            !absolute.join(Part::Header.name()).exists(),
            "{}: it is a map's own folder; export to another",
            folder.display()
        );
        let nearest = absolute.ancestors().find(|above| above.exists()).unwrap_or(&absolute);
        ensure!(nearest.is_dir(), "{}: it is a file, not a folder", nearest.display());
        let staging = TempDir::with_prefix_in(".caldera-export-", nearest).in_file(folder)?;
        Ok(Self { folder: folder.to_owned(), staging, names: Mutex::default() })
    }

    /// `name` may start with a folder.
    pub fn write(&self, name: &str, write: impl FnOnce(&mut BufWriter<File>) -> Result<()>) -> Result<()> {
        let (staged, path) = (self.staging.path().join(name), self.folder.join(name));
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

    /// A file without a name, on the same disk.
    pub fn scratch(&self) -> Result<File> {
        tempfile::tempfile_in(self.staging.path()).in_file(&self.folder)
    }

    pub fn has(&self, name: &str) -> bool {
        self.staging.path().join(name).exists()
    }

    /// A note on the land's images that an earlier export left, and this one does not replace. They are not ours to delete.
    pub fn leftovers(&self) -> Option<String> {
        let is_land = |name: &String| {
            ["heights", "splat", "layer_", "control", "holes"].iter().any(|stem| name.starts_with(stem))
        };
        let names =
            fs::read_dir(&self.folder).ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let left = BTreeSet::from_iter(names.filter(|name| is_land(name) && !self.has(name)));
        let more = if left.len() > 5 { format!(" and {} more", left.len() - 5) } else { String::new() };
        let first = Vec::from_iter(left.into_iter().take(5)).join(", ");
        (!first.is_empty())
            .then(|| format!("The folder has older files that are no part of this export: {first}{more}."))
    }

    pub fn finish(self, notes: Vec<String>) -> Result<Exported> {
        let mut files = self.names.into_inner().unwrap_or_else(PoisonError::into_inner);
        files.sort();
        let guide = fs::read_to_string(self.staging.path().join(super::GUIDE)).ok();
        for path in files.iter().map(|name| self.folder.join(name)) {
            ensure!(!path.is_dir(), "{}: a folder is in the way", path.display());
            path.parent().map_or(Ok(()), fs::create_dir_all).in_file(&path)?;
        }
        for name in &files {
            let path = self.folder.join(name);
            fs::rename(self.staging.path().join(name), &path).in_file(&path)?;
        }
        Ok(Exported { files, notes, guide })
    }
}
