//! A tile's `.nav` file, as described in `docs/navigation.md`. Opening it reads only the header.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::hazards::Hazards;
use super::section::{
    ALL_CELLS, LazySection, NavSection, SectionLocation, VarintReader, VarintWriter, malformed,
};
use super::tile::{BurnTimes, NavHeights, WalkableRows};
use super::{CELLS, NavAgent, NavTile};
use crate::error::{ErrorKind, InFile, Result, ensure};
use crate::lava::{LavaShapes, Message};
use crate::world::{Grid, SampleStep, TileCoord};

const MAGIC: [u8; 4] = *b"CNAV";
/// Version 2 adds a section of hazards. A tile without any is written as version 1.
const VERSION: u32 = 2;

/// The size of the magic number, the version, and the length and checksum of each section.
fn table_bytes(version: u32) -> usize {
    32 + 8 * version as usize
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

impl NavSection for Hazards {
    fn write(&self, writer: &mut VarintWriter) {
        writer.put(self.rows.0.iter().flatten().map(|run| run.region as i32 + 1).max().unwrap_or(0));
        self.rows.write(writer);
        writer.put(self.shapes.iter().len() as i32);
        for bytes in self.shapes.iter().map(|placed| Message::adding(placed).encode()) {
            writer.put(bytes.len() as i32);
            bytes.into_iter().for_each(|byte| writer.put(byte.into()));
        }
    }

    fn read(reader: &mut VarintReader, _: u32) -> Result<Self> {
        let region_count = reader.take_in_range(0, ALL_CELLS as i32 / 2)? as u32;
        let rows = WalkableRows::read(reader, region_count)?;
        let mut shapes = LavaShapes::default();
        for _ in 0..reader.take_in_range(0, i32::MAX)? {
            let length = reader.take_in_range(0, Message::MAX_BYTES as i32)?;
            let bytes: Vec<u8> =
                (0..length).map(|_| Ok(reader.take_in_range(0, 255)? as u8)).collect::<Result<_>>()?;
            shapes.apply(&Message::decode(&bytes)?)?;
        }
        Ok(Self { rows, shapes })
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
        let mut sections = vec![header, self.rows.compressed()?, self.heights.compressed()?, burn_times];
        sections.extend(self.hazards.as_ref().map(LazySection::compressed).transpose()?);
        let version = if self.hazards.is_some() { VERSION } else { 1 };
        let table =
            sections.iter().flat_map(|compressed| [compressed.len() as u32, crc32fast::hash(compressed)]);
        let numbers = [version].into_iter().chain(table).flat_map(u32::to_le_bytes);
        Ok(MAGIC.into_iter().chain(numbers).chain(sections.concat()).collect())
    }

    pub fn open(path: &Path) -> Result<Self> {
        let mut table = Vec::new();
        File::open(path)
            .and_then(|file| file.take(table_bytes(VERSION) as u64).read_to_end(&mut table))
            .in_file(path)?;
        ensure!(
            table.starts_with(&MAGIC),
            ErrorKind::Damaged.error("it is not Caldera's navigation data").in_file(path)
        );
        let numbers = Vec::from_iter(table.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)));
        let version = numbers.get(1).copied().unwrap_or(1);
        ensure!(
            (1..=VERSION).contains(&version),
            ErrorKind::NewerFormat
                .error(format_args!("it has version {version}, and this Caldera reads up to {VERSION}"))
                .in_file(path)
        );
        ensure!(table.len() >= table_bytes(version), malformed().in_file(path));
        let file: Arc<Path> = Arc::from(path);
        let mut end = table_bytes(version) as u64;
        let mut locate = |entry: usize| {
            let start = end;
            let length = numbers[entry];
            end += u64::from(length);
            SectionLocation { file: Arc::clone(&file), start, length, checksum: numbers[entry + 1] }
        };
        let [header, rows, heights, burn_times] = [2, 4, 6, 8].map(&mut locate);
        let hazards = (version == VERSION).then(|| locate(10));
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
                hazards: hazards.map(|hazards| LazySection::OnDisk(hazards, region_count)),
            })
        })
    }
}
