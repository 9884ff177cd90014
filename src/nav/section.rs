//! The sections of a `.nav` file: compressed streams of varints, each loaded on demand.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use miniz_oxide::{deflate, inflate};

use super::CELLS;
use super::regions::CellRun;
use crate::error::{Error, ErrorKind, InFile, Result, ensure};

pub(super) const ALL_CELLS: usize = (CELLS * CELLS) as usize;
/// An upper bound on a section's size, compressed or not.
const MAX_SECTION_BYTES: usize = 16 * ALL_CELLS;

pub(super) fn malformed() -> Error {
    ErrorKind::Damaged.error("the file is damaged; bake it again")
}

/// Writes integers as zigzag LEB128 varints.
#[derive(Default)]
pub(super) struct VarintWriter(Vec<u8>);

impl VarintWriter {
    pub fn put(&mut self, number: i32) {
        let mut bits = ((number << 1) ^ (number >> 31)) as u32;
        while bits >= 0x80 {
            self.0.push(bits as u8 | 0x80);
            bits >>= 7;
        }
        self.0.push(bits as u8);
    }

    pub fn put_floats(&mut self, floats: &[f32]) {
        for float in floats {
            self.put(float.to_bits() as i32);
        }
    }

    pub fn put_runs(&mut self, runs: &[CellRun]) {
        self.put(runs.len() as i32);
        for run in runs {
            self.put(run.start);
            self.put(run.end);
            self.put(run.region as i32);
        }
    }

    pub fn compressed(write: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut writer = Self::default();
        write(&mut writer);
        deflate::compress_to_vec_zlib(&writer.0, 6)
    }
}

pub(super) struct VarintReader(std::vec::IntoIter<u8>);

impl VarintReader {
    pub fn take(&mut self) -> Result<i32> {
        let mut bits = 0_u32;
        for (shift, byte) in (0..32).step_by(7).zip(&mut self.0) {
            bits |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok((bits >> 1) as i32 ^ -((bits & 1) as i32));
            }
        }
        Err(malformed())
    }

    pub fn take_in_range(&mut self, min: i32, max: i32) -> Result<i32> {
        self.take().ok().filter(|number| (min..=max).contains(number)).ok_or_else(malformed)
    }

    pub fn float(&mut self) -> Result<f32> {
        Ok(f32::from_bits(self.take()? as u32))
    }

    pub fn runs(&mut self, region_count: u32) -> Result<Vec<CellRun>> {
        let mut end = -1;
        let count = self.take_in_range(0, CELLS)?;
        let run = |_| {
            let start = self.take_in_range(end + 1, CELLS)?;
            end = self.take_in_range(start + 1, CELLS)?;
            Ok(CellRun { start, end, region: self.take_in_range(0, region_count as i32 - 1)? as u32 })
        };
        (0..count).map(run).collect()
    }
}

pub(super) trait NavSection: Sized {
    fn write(&self, writer: &mut VarintWriter);
    /// Reads the section of a tile that has `region_count` regions.
    fn read(reader: &mut VarintReader, region_count: u32) -> Result<Self>;
}

/// A section's position in its file.
#[derive(Clone)]
pub(super) struct SectionLocation {
    pub file: Arc<Path>,
    pub start: u64,
    pub length: u32,
    pub checksum: u32,
}

impl SectionLocation {
    pub fn read<T>(&self, read: impl FnOnce(&mut VarintReader) -> Result<T>) -> Result<T> {
        let mut file = File::open(&self.file).in_file(&self.file)?;
        let mut compressed = Vec::new();
        file.seek(SeekFrom::Start(self.start)).in_file(&self.file)?;
        file.take(u64::from(self.length).min(MAX_SECTION_BYTES as u64))
            .read_to_end(&mut compressed)
            .in_file(&self.file)?;
        let cause = "the file is damaged, or has been baked again since it was opened";
        ensure!(
            crc32fast::hash(&compressed) == self.checksum,
            ErrorKind::Damaged.error(cause).in_file(&self.file)
        );
        let bytes = inflate::decompress_to_vec_zlib_with_limit(&compressed, MAX_SECTION_BYTES)
            .map_err(|_| malformed());
        bytes
            .and_then(|bytes| read(&mut VarintReader(bytes.into_iter())))
            .map_err(Error::into_damage)
            .in_file(&self.file)
    }
}

#[derive(Clone)]
pub(super) enum LazySection<T> {
    Loaded(Arc<T>),
    /// The section's location, and the number of regions in its tile.
    OnDisk(SectionLocation, u32),
}

impl<T: NavSection> LazySection<T> {
    pub fn get(&self) -> Result<Arc<T>> {
        match self {
            Self::Loaded(section) => Ok(section.clone()),
            Self::OnDisk(location, region_count) => {
                location.read(|reader| T::read(reader, *region_count)).map(Arc::new)
            }
        }
    }

    pub fn compressed(&self) -> Result<Vec<u8>> {
        self.get().map(|section| VarintWriter::compressed(|writer| section.write(writer)))
    }
}
