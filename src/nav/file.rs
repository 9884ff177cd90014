//! A tile's `.nav` file, as described in `docs/navigation.md`. Opening it reads only the header.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::section::{
    ALL_CELLS, LazySection, NavSection, SectionLocation, VarintReader, VarintWriter, malformed,
};
use super::tile::{BurnTimes, NavHeights, WalkableRows};
use super::{CELLS, NavAgent, NavTile};
use crate::error::{ErrorKind, InFile, Result, ensure};
use crate::world::{Grid, SampleStep, TileCoord};

const MAGIC: [u8; 4] = *b"CNAV";
const VERSION: u32 = 1;
/// The size of the magic number, the version, and the length and checksum of each of the four sections.
const TABLE_BYTES: usize = 40;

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
