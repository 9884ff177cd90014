//! Interprets a [`Raster`]: as a [`Heightmap`] and then a [`ScaledHeightmap`], as a [`WeightRaster`], or as normalised
//! greyscale for a brush tip.

mod channels;
pub(crate) mod mosaic;
mod normalise;
mod scaled;
mod terraces;
mod voids;
mod weights;

pub(crate) use scaled::{HeightmapScaling, ScaledHeightmap};
use serde::{Deserialize, Serialize};
pub(crate) use weights::WeightRaster;

use super::ImportNote;
use super::note::{HEIGHTS, NO_DATA};
use super::raster::{BandRequest, ByteOrder, HeightScale, Raster, RasterOptions, Unit};
use crate::error::{Result, ensure};
use crate::progress::Progress;

/// How the colours of an 8-bit image encode heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub(crate) enum Encoding {
    #[value(alias = "gray")]
    Grey,
    TerrainRgb,
    Terrarium,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Grey => "Grey",
            Self::TerrainRgb => "Terrain-RGB",
            Self::Terrarium => "Terrarium",
        }
    }
}

/// The import options that require the file to be decoded again when they change.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct HeightmapOptions {
    pub encoding: Option<Encoding>,
    pub band: Option<String>,
    /// A no-data value, in addition to the one that the file declares.
    pub no_data: Option<f64>,
    pub raw_size: Option<(u32, u32)>,
    pub byte_order: Option<ByteOrder>,
    /// Smooths away the quantisation steps of an 8-bit source.
    pub smooth: bool,
    /// Imports only this file, without the other tiles of its set.
    pub alone: bool,
}

impl HeightmapOptions {
    pub fn raster_options(&self) -> RasterOptions<'_> {
        let bands = self.band.as_deref().map_or(BandRequest::Height, BandRequest::Named);
        RasterOptions { bands, raw_size: self.raw_size, byte_order: self.byte_order }
    }
}

/// A north-up raster with one raw value per sample and its voids filled.
pub(crate) struct Heightmap {
    raster: Raster,
    min_value: f32,
    max_value: f32,
    /// The difference in raw value between adjacent levels of an unsmoothed 8-bit source.
    quantisation_step: Option<f32>,
    /// A value that may mean no data, but was kept as a height.
    pub likely_no_data: Option<f32>,
    pub is_8_bit: bool,
    /// Whether an [`Encoding`] could apply.
    pub is_colour: bool,
    /// Whether the file is in colour with no known height encoding, as a texture would be.
    pub is_colour_image: bool,
}

impl Heightmap {
    pub fn new(raster: Raster, options: &HeightmapOptions, progress: &Progress) -> Result<Self> {
        require_min_size(&raster)?;
        let is_colour = raster.is_byte_colour();
        let is_coloured = is_colour && !raster.is_grey();
        let mut raster = raster.into_single_channel(options.encoding)?;
        let is_picture = is_coloured && raster.scale.is_none();
        if let Some(no_data) = options.no_data {
            raster.mask_no_data(no_data);
        }
        let likely_no_data = voids::mask_undeclared_no_data(&mut raster);
        if let Some(value) = likely_no_data {
            let warning = format!("Its value {value} lies far from all other land, and may mark voids");
            raster.notes.push(ImportNote::with_option(NO_DATA, warning));
        }
        let quantisation_step = terraces::quantisation_step(&raster);
        let voids = voids::mark(&mut raster);
        let total = raster.size.element_product();
        ensure!(voids < total, "it has no heights: every sample is a void");
        if voids > 0 {
            voids::fill(&mut raster);
            let filled = format!("Voids were filled from their surroundings: {voids} of {total} samples");
            raster.notes.push(ImportNote::new(filled));
        }
        if options.smooth
            && let Some(step) = quantisation_step
        {
            terraces::smooth(&mut raster, step, progress)?;
        }
        raster.put_north_up()?;
        require_min_size(&raster)?;
        // Resampling a rotated grid leaves voids in the corners.
        voids::fill(&mut raster);
        let (min_value, max_value) = raster.values.range();
        if raster.full_scale == 1.0 {
            infer_float_scale(&mut raster, min_value, max_value);
        }
        Ok(Self {
            raster,
            min_value,
            max_value,
            quantisation_step: if options.smooth { None } else { quantisation_step },
            is_8_bit: quantisation_step.is_some(),
            likely_no_data,
            is_colour,
            is_colour_image: is_picture,
        })
    }

    pub fn samples(&self) -> glam::USizeVec2 {
        self.raster.size
    }

    /// The longer side of the file's cells, in metres.
    pub fn cell_size(&self) -> Option<f64> {
        self.raster.cell_size().map(|cell| cell.max_element())
    }

    pub fn assumed_order(&self) -> Option<ByteOrder> {
        self.raster.assumed_order
    }

    /// The names of all the file's bands, including those that were not read.
    pub fn bands(&self) -> &[String] {
        &self.raster.bands
    }

    /// The file's vertical unit, declared or assumed.
    pub fn unit(&self) -> Option<Unit> {
        self.raster.scale.and(Unit::of(self.raster.unit))
    }

    /// The mapping from raw values to metres, if the file defines one or `unit` is given.
    fn native_scale(&self, unit: Option<Unit>) -> Option<HeightScale> {
        let given = |unit: Unit| {
            self.raster.scale.unwrap_or(HeightScale::METRES).times(unit.metres() / self.raster.unit)
        };
        unit.map(given).or(self.raster.scale)
    }

    /// The lowest and highest point in metres, if the file holds absolute heights.
    pub fn native_range(&self, unit: Option<Unit>) -> Option<(f64, f64)> {
        self.native_scale(unit).map(|scale| self.range(scale))
    }

    fn range(&self, scale: HeightScale) -> (f64, f64) {
        let (one, other) = (scale.to_metres(self.min_value), scale.to_metres(self.max_value));
        (one.min(other), one.max(other))
    }
}

fn require_min_size(raster: &Raster) -> Result<()> {
    let (width, height) = raster.size.into();
    ensure!(raster.size.min_element() >= 2, "it has {width}×{height} samples, and needs at least 2×2");
    Ok(())
}

/// Treats floats as metres, unless their range is roughly 0 to 1.
fn infer_float_scale(raster: &mut Raster, min_value: f32, max_value: f32) {
    let range = format!("Its values run from {min_value:.2} to {max_value:.2}");
    if raster.scale.is_none() && Raster::is_normalised_range(min_value, max_value) {
        if min_value < -0.005 || max_value > 1.005 {
            raster.notes.push(ImportNote::with_option(
                HEIGHTS,
                format!("{range}, with 0 taken as black and 1 as white"),
            ));
        }
    } else if *raster.scale.get_or_insert(HeightScale::METRES) == HeightScale::METRES
        && min_value < max_value
        && min_value >= -2.0
        && max_value <= 2.0
    {
        raster.notes.push(ImportNote::with_option(HEIGHTS, format!("{range} only, and are taken as metres")));
    }
}

#[cfg(test)]
pub(crate) mod tests;
