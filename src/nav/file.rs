//! A tile's `.nav` file, as described in `docs/navigation.md`. Opening it reads only the header.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use miniz_oxide::{deflate, inflate};

use super::regions::CellRun;
use super::tile::{BurnTimes, NavHeights, WalkableRows};
use super::{CELLS, NavAgent, NavTile};
use crate::error::{Error, ErrorKind, InFile, Result, ensure};
use crate::world::{Grid, SampleStep, TileCoord};

const MAGIC: [u8; 4] = *b"CNAV";
const VERSION: u32 = 1;
/// The size of the magic number, the version, and the length and checksum of each of the four sections.
const TABLE_BYTES: usize = 40;
const ALL_CELLS: usize = (CELLS * CELLS) as usize;
/// An upper bound on a section's size, compressed or not.
const MAX_SECTION_BYTES: usize = 16 * ALL_CELLS;

fn malformed() -> Error {
    ErrorKind::Damaged.error("the file is damaged; bake it again")
}

/// Writes integers as zigzag LEB128 varints.
#[derive(Default)]
pub(super) struct VarintWriter(Vec<u8>);

impl VarintWriter {
    fn put(&mut self, number: i32) {
        let mut bits = ((number << 1) ^ (number >> 31)) as u32;
        while bits >= 0x80 {
            self.0.push(bits as u8 | 0x80);
            bits >>= 7;
        }
        self.0.push(bits as u8);
    }

    fn put_floats(&mut self, floats: &[f32]) {
        for float in floats {
            self.put(float.to_bits() as i32);
        }
    }

    fn put_runs(&mut self, runs: &[CellRun]) {
        self.put(runs.len() as i32);
        for run in runs {
            self.put(run.start);
            self.put(run.end);
            self.put(run.region as i32);
        }
    }

    fn compressed(write: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut writer = Self::default();
        write(&mut writer);
        deflate::compress_to_vec_zlib(&writer.0, 6)
    }
}

pub(super) struct VarintReader(std::vec::IntoIter<u8>);

impl VarintReader {
    fn take(&mut self) -> Result<i32> {
        let mut bits = 0_u32;
        for (shift, byte) in (0..32).step_by(7).zip(&mut self.0) {
            bits |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok((bits >> 1) as i32 ^ -((bits & 1) as i32));
            }
        }
        Err(malformed())
    }

    fn take_in_range(&mut self, min: i32, max: i32) -> Result<i32> {
        self.take().ok().filter(|number| (min..=max).contains(number)).ok_or_else(malformed)
    }

    fn float(&mut self) -> Result<f32> {
        Ok(f32::from_bits(self.take()? as u32))
    }

    fn runs(&mut self, region_count: u32) -> Result<Vec<CellRun>> {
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

impl NavSection for WalkableRows {
    fn write(&self, writer: &mut VarintWriter) {
        for row in &self.0 {
            writer.put_runs(row);
        }
    }

    fn read(reader: &mut VarintReader, region_count: u32) -> Result<Self> {
        (0..CELLS).map(|_| reader.runs(region_count)).collect::<Result<_>>().map(Self)
    }
}

/// The planar (Lorenzo) predictor: west + south − south-west, with 0 for samples outside the square.
fn predicted(earlier: &[i32], side: usize) -> i32 {
    let (has_west, has_south) = (!earlier.len().is_multiple_of(side), earlier.len() >= side);
    let back = |steps: usize, exists: bool| if exists { earlier[earlier.len() - steps] } else { 0 };
    back(1, has_west).wrapping_add(back(side, has_south)).wrapping_sub(back(side + 1, has_west && has_south))
}

impl NavSection for NavHeights {
    fn write(&self, writer: &mut VarintWriter) {
        let side = self.ground.len().isqrt();
        writer.put(side as i32);
        for (index, &height) in self.ground.iter().enumerate() {
            writer.put(height - predicted(&self.ground[..index], side));
        }
        writer.put(self.prop_heights.len() as i32);
        for (&cell, &height) in &self.prop_heights {
            writer.put(cell as i32);
            writer.put(height);
        }
    }

    fn read(reader: &mut VarintReader, _: u32) -> Result<Self> {
        let side = reader.take_in_range(2, SampleStep::HalfMetre.tile_side() as i32 + 1)? as usize;
        let mut ground = Vec::new();
        for _ in 0..side * side {
            ground.push(reader.take()?.wrapping_add(predicted(&ground, side)));
        }
        let prop_heights = (0..reader.take_in_range(0, ALL_CELLS as i32)?)
            .map(|_| Ok((reader.take()? as u32, reader.take()?)));
        Ok(Self { ground, prop_heights: prop_heights.collect::<Result<_>>()? })
    }
}

impl NavSection for BurnTimes {
    fn write(&self, writer: &mut VarintWriter) {
        writer.put(self.seconds.len() as i32);
        writer.put_floats(&self.seconds);
        let mut previous = 0_u16;
        for &cell in &self.cells {
            writer.put(i32::from(cell) - i32::from(previous));
            previous = cell;
        }
    }

    fn read(reader: &mut VarintReader, _: u32) -> Result<Self> {
        let seconds = (0..reader.take_in_range(0, Self::NEVER.into())?)
            .map(|_| reader.float())
            .collect::<Result<_>>()?;
        let mut last = 0_u16;
        let cell = |_| {
            last = last.wrapping_add(reader.take()? as u16);
            Ok(last)
        };
        Ok(Self { seconds, cells: (0..ALL_CELLS).map(cell).collect::<Result<_>>()? })
    }
}

/// A section's position in its file.
#[derive(Clone)]
pub(super) struct SectionLocation {
    file: Arc<Path>,
    start: u64,
    length: u32,
    checksum: u32,
}

impl SectionLocation {
    fn read<T>(&self, read: impl FnOnce(&mut VarintReader) -> Result<T>) -> Result<T> {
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

    fn compressed(&self) -> Result<Vec<u8>> {
        self.get().map(|section| VarintWriter::compressed(|writer| section.write(writer)))
    }
}

impl NavTile {
    pub fn encode(&self) -> Result<Vec<u8>> {
        let NavAgent { radius, height, slope_limit, step_height } = self.agent;
        let header = VarintWriter::compressed(|writer| {
            writer.put(self.coord.x);
            writer.put(self.coord.y);
            writer.put(self.region_count as i32);
            writer.put_floats(&[radius, height, slope_limit, step_height]);
            for runs in &self.edge_runs {
                writer.put_runs(runs);
            }
        });
        let burn_times = self.burn_times.as_ref().map_or(Ok(Vec::new()), LazySection::compressed)?;
        let sections = [header, self.rows.compressed()?, self.heights.compressed()?, burn_times];
        let table =
            sections.iter().flat_map(|compressed| [compressed.len() as u32, crc32fast::hash(compressed)]);
        let numbers = [VERSION].into_iter().chain(table).flat_map(u32::to_le_bytes);
        Ok(MAGIC.into_iter().chain(numbers).chain(sections.concat()).collect())
    }

    pub fn open(path: &Path) -> Result<Self> {
        let mut table = Vec::new();
        File::open(path)
            .and_then(|file| file.take(TABLE_BYTES as u64).read_to_end(&mut table))
            .in_file(path)?;
        ensure!(
            table.starts_with(&MAGIC),
            ErrorKind::Damaged.error("it is not Caldera's navigation data").in_file(path)
        );
        let numbers = Vec::from_iter(table.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)));
        ensure!(table.len() == TABLE_BYTES, malformed().in_file(path));
        ensure!(
            numbers[1] == VERSION,
            ErrorKind::NewerFormat
                .error(format_args!("it has version {}, and this Caldera reads {VERSION}", numbers[1]))
                .in_file(path)
        );
        let file: Arc<Path> = Arc::from(path);
        let mut end = TABLE_BYTES as u64;
        let [header, rows, heights, burn_times] = [2, 4, 6, 8].map(|entry| {
            let start = end;
            let length = numbers[entry];
            end += u64::from(length);
            SectionLocation { file: Arc::clone(&file), start, length, checksum: numbers[entry + 1] }
        });
        ensure!(path.metadata().in_file(path)?.len() == end, malformed().in_file(path));
        header.read(|reader| {
            let mut coordinate = || reader.take_in_range(-Grid::MAX_TILES, Grid::MAX_TILES);
            let coord = TileCoord::new(coordinate()?, coordinate()?);
            let region_count = reader.take_in_range(0, ALL_CELLS as i32 / 2)? as u32;
            let [radius, height, slope_limit, step_height] = [(); 4].map(|()| reader.float());
            Ok(Self {
                coord,
                agent: NavAgent {
                    radius: radius?,
                    height: height?,
                    slope_limit: slope_limit?,
                    step_height: step_height?,
                },
                region_count,
                edge_runs: [
                    reader.runs(region_count)?,
                    reader.runs(region_count)?,
                    reader.runs(region_count)?,
                    reader.runs(region_count)?,
                ],
                rows: LazySection::OnDisk(rows, region_count),
                heights: LazySection::OnDisk(heights, region_count),
                burn_times: (burn_times.length > 0).then_some(LazySection::OnDisk(burn_times, region_count)),
            })
        })
    }
}
