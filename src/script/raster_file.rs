//! Reading an image or an elevation grid from the disk, with its sidecars.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::error::{Error, InFile, Result, ensure};
use crate::formats::raster::raw::{self, RawLayout};
use crate::formats::raster::{Raster, RasterFormat, RasterInput, RasterOptions, SidecarSource};
use crate::progress::Progress;

/// Reports progress by the bytes read, since the decoders report none themselves.
struct ProgressReader {
    file: File,
    read: u64,
    length: u64,
    progress: Progress,
}

impl Read for ProgressReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.progress.report((self.read as f32 / self.length as f32).min(1.0)).map_err(io::Error::other)?;
        self.file.read(buffer).inspect(|&count| self.read += count as u64)
    }
}

impl Seek for ProgressReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn open(path: &Path, progress: Progress) -> Result<RasterInput> {
    let metadata = fs::metadata(path).map_err(Error::new)?;
    ensure!(metadata.is_file(), "it is not a file");
    let file = ProgressReader {
        file: File::open(path).map_err(Error::new)?,
        read: 0,
        length: metadata.len(),
        progress,
    };
    Ok(RasterInput {
        name: name_of(path),
        path: path.to_string_lossy().into(),
        length: metadata.len(),
        stream: Box::new(BufReader::with_capacity(1 << 16, file)),
    })
}

/// A folder's listing, read once, for finding sidecars in any letter case, which may differ in files from Windows.
pub(super) struct DiskFolder {
    folder: PathBuf,
    by_lower_case: HashMap<String, OsString>,
}

impl DiskFolder {
    pub fn containing(file: &Path) -> Self {
        let folder = file.with_file_name(".");
        let names = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
        Self {
            by_lower_case: names.map(|name| (name.to_string_lossy().to_lowercase(), name)).collect(),
            folder,
        }
    }
}

impl SidecarSource for DiskFolder {
    fn open(&mut self, name: &str) -> Result<Option<RasterInput>> {
        let names =
            [OsString::from(name)].into_iter().chain(self.by_lower_case.get(&name.to_lowercase()).cloned());
        let found = names.map(|name| self.folder.join(name)).find(|path| path.is_file());
        found.map(|path| open(&path, Progress::default()).in_file(name.as_ref())).transpose()
    }
}

pub(super) fn read_in(
    folder: &mut DiskFolder,
    path: &Path,
    options: RasterOptions,
    progress: Progress,
) -> Result<Raster> {
    open(path, progress).and_then(|input| Raster::decode(input, folder, options)).in_file(path)
}

pub(super) fn read(path: &Path, options: RasterOptions) -> Result<Raster> {
    read_in(&mut DiskFolder::containing(path), path, options, Progress::default())
}

/// Detects a file's format from its signature, or else from its name. Returns `None` for a sidecar.
pub(crate) fn detect_format(path: &Path) -> Option<RasterFormat> {
    let start = open(path, Progress::default()).and_then(|mut input| input.peek(1024)).unwrap_or_default();
    let name = name_of(path);
    if RasterFormat::is_sidecar(&name) {
        return None;
    }
    RasterFormat::from_signature(&start).or_else(|| RasterFormat::from_file_name(&name))
}

/// The likely sizes and bit depths of a RAW file. Returns `None` for any other format.
pub(crate) fn raw_layouts(path: &Path) -> Option<Vec<RawLayout>> {
    let RasterFormat::Raw(depth) = detect_format(path)? else { return None };
    Some(
        open(path, Progress::default())
            .and_then(|mut input| raw::candidate_layouts(depth, &mut input))
            .unwrap_or_default(),
    )
}
