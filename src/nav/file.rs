//! A tile's `.nav` file, as `docs/navigation.md` describes it. Opening it reads only the head.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use miniz_oxide::{deflate, inflate};

use super::regions::Run;
use super::tile::{Burns, Footing, Rows};
use super::{Agent, CELLS, NavTile};
use crate::error::{Error, ErrorKind, InFile, Result, ensure};
use crate::world::{Grid, Step, TileCoord};

const MAGIC: [u8; 4] = *b"CNAV";
const VERSION: u32 = 1;
/// The magic, the version, and each of four sections' length and checksum.
const TABLE_BYTES: usize = 40;
const ALL_CELLS: usize = (CELLS * CELLS) as usize;
/// More than any section takes, packed or not.
const MOST_BYTES: usize = 16 * ALL_CELLS;

fn malformed() -> Error {
    ErrorKind::Damaged.error("the file is damaged; bake it again")
}

/// Whole numbers, each zigzag-coded and then in LEB128.
#[derive(Default)]
pub(super) struct Writer(Vec<u8>);

impl Writer {
    fn put(&mut self, number: i32) {
        let mut bits = ((number << 1) ^ (number >> 31)) as u32;
        while bits >= 0x80 {
            self.0.push(bits as u8 | 0x80);
            bits >>= 7;
        }
        self.0.push(bits as u8);
    }

    fn put_floats(&mut self, floats: &[f32]) {
        floats.iter().for_each(|float| self.put(float.to_bits() as i32));
    }

    fn put_runs(&mut self, runs: &[Run]) {
        self.put(runs.len() as i32);
        runs.iter()
            .for_each(|run| [run.start, run.end, run.region as i32].into_iter().for_each(|n| self.put(n)));
    }

    fn packed(write: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut writer = Self::default();
        write(&mut writer);
        deflate::compress_to_vec_zlib(&writer.0, 6)
    }
}

pub(super) struct Reader(std::vec::IntoIter<u8>);

impl Reader {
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

    fn between(&mut self, least: i32, most: i32) -> Result<i32> {
        self.take().ok().filter(|number| (least..=most).contains(number)).ok_or_else(malformed)
    }

    fn float(&mut self) -> Result<f32> {
        Ok(f32::from_bits(self.take()? as u32))
    }

    fn runs(&mut self, regions: u32) -> Result<Vec<Run>> {
        let mut end = -1;
        let count = self.between(0, CELLS)?;
        let run = |_| {
            let start = self.between(end + 1, CELLS)?;
            end = self.between(start + 1, CELLS)?;
            Ok(Run { start, end, region: self.between(0, regions as i32 - 1)? as u32 })
        };
        (0..count).map(run).collect()
    }
}

pub(super) trait Section: Sized {
    fn write(&self, writer: &mut Writer);
    /// In a tile with this many regions.
    fn read(reader: &mut Reader, regions: u32) -> Result<Self>;
}

impl Section for Rows {
    fn write(&self, writer: &mut Writer) {
        self.0.iter().for_each(|row| writer.put_runs(row));
    }

    fn read(reader: &mut Reader, regions: u32) -> Result<Self> {
        (0..CELLS).map(|_| reader.runs(regions)).collect::<Result<_>>().map(Self)
    }
}

/// West plus south less south-west, with 0 for what lies outside the square.
fn predicted(earlier: &[i32], side: usize) -> i32 {
    let (has_west, has_south) = (!earlier.len().is_multiple_of(side), earlier.len() >= side);
    let back = |steps: usize, exists: bool| if exists { earlier[earlier.len() - steps] } else { 0 };
    back(1, has_west).wrapping_add(back(side, has_south)).wrapping_sub(back(side + 1, has_west && has_south))
}

impl Section for Footing {
    fn write(&self, writer: &mut Writer) {
        let side = self.ground.len().isqrt();
        writer.put(side as i32);
        (0..self.ground.len())
            .for_each(|index| writer.put(self.ground[index] - predicted(&self.ground[..index], side)));
        writer.put(self.decks.len() as i32);
        for (&cell, &height) in &self.decks {
            [cell as i32, height].into_iter().for_each(|number| writer.put(number));
        }
    }

    fn read(reader: &mut Reader, _: u32) -> Result<Self> {
        let (side, mut ground) =
            (reader.between(2, Step::HalfMetre.tile_side() as i32 + 1)? as usize, Vec::new());
        for _ in 0..side * side {
            ground.push(reader.take()?.wrapping_add(predicted(&ground, side)));
        }
        let decks =
            (0..reader.between(0, ALL_CELLS as i32)?).map(|_| Ok((reader.take()? as u32, reader.take()?)));
        Ok(Self { ground, decks: decks.collect::<Result<_>>()? })
    }
}

impl Section for Burns {
    fn write(&self, writer: &mut Writer) {
        writer.put(self.seconds.len() as i32);
        writer.put_floats(&self.seconds);
        let before = [&0].into_iter().chain(&self.cells);
        self.cells
            .iter()
            .zip(before)
            .for_each(|(&cell, &before)| writer.put(i32::from(cell) - i32::from(before)));
    }

    fn read(reader: &mut Reader, _: u32) -> Result<Self> {
        let seconds =
            (0..reader.between(0, Self::NEVER.into())?).map(|_| reader.float()).collect::<Result<_>>()?;
        let mut last = 0_u16;
        let cell = |_| {
            last = last.wrapping_add(reader.take()? as u16);
            Ok(last)
        };
        Ok(Self { seconds, cells: (0..ALL_CELLS).map(cell).collect::<Result<_>>()? })
    }
}

/// Where a section lies.
#[derive(Clone)]
pub(super) struct Extent {
    file: Arc<Path>,
    start: u64,
    length: u32,
    checksum: u32,
}

impl Extent {
    fn read<T>(&self, read: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
        let (mut file, mut packed) = (File::open(&self.file).in_file(&self.file)?, Vec::new());
        file.seek(SeekFrom::Start(self.start)).in_file(&self.file)?;
        file.take(u64::from(self.length).min(MOST_BYTES as u64))
            .read_to_end(&mut packed)
            .in_file(&self.file)?;
        let cause = "the file is damaged, or has been baked again since it was opened";
        ensure!(
            crc32fast::hash(&packed) == self.checksum,
            ErrorKind::Damaged.error(cause).in_file(&self.file)
        );
        let bytes = inflate::decompress_to_vec_zlib_with_limit(&packed, MOST_BYTES).map_err(|_| malformed());
        bytes
            .and_then(|bytes| read(&mut Reader(bytes.into_iter())))
            .map_err(Error::into_damage)
            .in_file(&self.file)
    }
}

#[derive(Clone)]
pub(super) enum Stored<T> {
    Ready(Arc<T>),
    /// With the number of its tile's regions.
    InFile(Extent, u32),
}

impl<T: Section> Stored<T> {
    pub fn get(&self) -> Result<Arc<T>> {
        match self {
            Self::Ready(section) => Ok(section.clone()),
            Self::InFile(extent, regions) => extent.read(|reader| T::read(reader, *regions)).map(Arc::new),
        }
    }

    fn packed(&self) -> Result<Vec<u8>> {
        self.get().map(|section| Writer::packed(|writer| section.write(writer)))
    }
}

impl NavTile {
    pub fn encode(&self) -> Result<Vec<u8>> {
        let Agent { radius, height, slope_limit, step_height } = self.agent;
        let head = Writer::packed(|writer| {
            [self.coord.x, self.coord.y, self.regions as i32]
                .into_iter()
                .for_each(|number| writer.put(number));
            writer.put_floats(&[radius, height, slope_limit, step_height]);
            self.links.iter().for_each(|links| writer.put_runs(links));
        });
        let burns = self.burns.as_ref().map_or(Ok(Vec::new()), Stored::packed)?;
        let sections = [head, self.rows.packed()?, self.footing.packed()?, burns];
        let table = sections.iter().flat_map(|packed| [packed.len() as u32, crc32fast::hash(packed)]);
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
        let (file, mut end) = (Arc::from(path), TABLE_BYTES as u64);
        let [head, rows, footing, burns] = [2, 4, 6, 8].map(|entry| {
            let (start, length) = (end, numbers[entry]);
            end += u64::from(length);
            Extent { file: Arc::clone(&file), start, length, checksum: numbers[entry + 1] }
        });
        ensure!(path.metadata().in_file(path)?.len() == end, malformed().in_file(path));
        head.read(|reader| {
            let mut near = || reader.between(-Grid::MAX_TILES, Grid::MAX_TILES);
            let (coord, regions) =
                (TileCoord::new(near()?, near()?), reader.between(0, ALL_CELLS as i32 / 2)? as u32);
            let [radius, height, slope_limit, step_height] = [(); 4].map(|()| reader.float());
            Ok(Self {
                coord,
                agent: Agent {
                    radius: radius?,
                    height: height?,
                    slope_limit: slope_limit?,
                    step_height: step_height?,
                },
                regions,
                links: [
                    reader.runs(regions)?,
                    reader.runs(regions)?,
                    reader.runs(regions)?,
                    reader.runs(regions)?,
                ],
                rows: Stored::InFile(rows, regions),
                footing: Stored::InFile(footing, regions),
                burns: (burns.length > 0).then_some(Stored::InFile(burns, regions)),
            })
        })
    }
}
