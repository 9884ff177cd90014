//! Writes heightmaps, weight maps and hole masks, a row at a time.

use std::io::Write;

use png::{BitDepth, ColorType};
use rayon::prelude::*;

use super::region::{ExportRegion, FirstRow, TerrainSample};
use super::staged_output::StagedOutput;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::world::{MaterialKey, SampleRect};

/// The range of heights that 16-bit values map to.
#[derive(Clone, Copy)]
pub(super) struct HeightRange {
    pub low: f64,
    /// The span of 65,536 steps, which is how Unity and Unreal count. It is a whole number, so that it can be typed in
    /// without rounding.
    pub metres: f64,
}

impl HeightRange {
    pub fn of(region: &ExportRegion) -> Self {
        let low = f64::from(region.stats.lowest).floor();
        let metres = ((f64::from(region.stats.highest) - low) * 65_536.0 / 65_535.0).ceil();
        Self { low, metres: metres.max(1.0) }
    }

    /// The height that the value 65,535 maps to.
    pub fn high(self) -> f64 {
        self.low + self.metres * 65_535.0 / 65_536.0
    }

    fn quantise(self, height: f32) -> u16 {
        ((f64::from(height) - self.low) * (65_536.0 / self.metres) + 0.5) as u16
    }

    pub fn note(self) -> String {
        format!(
            "Heights are 16-bit, so they are rounded to steps of {:.2} mm.",
            1000.0 * self.metres / 65_536.0
        )
    }
}

/// What a pixel holds.
pub(super) enum RasterContent {
    /// Little-endian `u16`, south row first. All other variants are PNG, north row first.
    RawHeights(HeightRange),
    Heights(HeightRange),
    Weight(MaterialKey),
    /// The weights of up to four materials, as RGBA.
    Weights(Vec<MaterialKey>),
    /// An sRGB colour, with its strength as alpha.
    Tint,
    Holes {
        are_white: bool,
    },
}

pub(super) struct RasterOutput {
    pub name: String,
    pub rect: SampleRect,
    pub content: RasterContent,
}

impl RasterContent {
    fn encode(&self, row: &[TerrainSample]) -> Vec<u8> {
        let samples = row.iter();
        match self {
            Self::RawHeights(range) => {
                samples.flat_map(|sample| range.quantise(sample.height()).to_le_bytes()).collect()
            }
            Self::Heights(range) => {
                samples.flat_map(|sample| range.quantise(sample.height()).to_be_bytes()).collect()
            }
            Self::Weight(material) => samples.map(|sample| sample.weight(*material)).collect(),
            Self::Weights(materials) => {
                let pixel = |sample: &TerrainSample| {
                    [0, 1, 2, 3].map(|channel| materials.get(channel).map_or(0, |&key| sample.weight(key)))
                };
                samples.flat_map(pixel).collect()
            }
            Self::Tint => samples.flat_map(|sample| sample.tint().to_rgba()).collect(),
            Self::Holes { are_white } => samples
                .map(|sample| if sample.is_hole_or_void() == *are_white { u8::MAX } else { 0 })
                .collect(),
        }
    }
}

impl RasterOutput {
    fn write(&self, region: &ExportRegion, file: &mut impl Write, progress: &Progress) -> Result<()> {
        let rows = |first, file: &mut dyn Write| {
            region.for_each_row(self.rect, first, progress, |row| {
                file.write_all(&self.content.encode(row)).map_err(Error::new)
            })
        };
        let (colour, depth) = match self.content {
            RasterContent::RawHeights(_) => return rows(FirstRow::South, file),
            RasterContent::Heights(_) => (ColorType::Grayscale, BitDepth::Sixteen),
            RasterContent::Weights(_) | RasterContent::Tint => (ColorType::Rgba, BitDepth::Eight),
            RasterContent::Weight(_) | RasterContent::Holes { .. } => (ColorType::Grayscale, BitDepth::Eight),
        };
        let size = self.rect.size().as_uvec2();
        let mut encoder = png::Encoder::new(file, size.x, size.y);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header().map_err(Error::new)?;
        let mut stream = writer.stream_writer_with_size(1 << 16).map_err(Error::new)?;
        rows(FirstRow::North, &mut stream)?;
        stream.finish().map_err(Error::new)?;
        writer.finish().map_err(Error::new)
    }
}

pub(super) fn write_all(
    rasters: &[RasterOutput],
    region: &ExportRegion,
    output: &StagedOutput,
    progress: &Progress,
) -> Result<()> {
    /// How many rasters are written in parallel. Each holds a row of tiles, and rasters of one chunk share their tiles
    /// through the cache.
    const AT_ONCE: usize = 4;
    let batches = rasters.chunks(AT_ONCE);
    for (done, batch) in batches.clone().enumerate() {
        let progress = progress.nth_subrange(done, batches.len());
        batch.par_iter().try_for_each(|raster| {
            output.write(&raster.name, |file| raster.write(region, file, &progress))
        })?;
    }
    Ok(())
}
