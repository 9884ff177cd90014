//! What a [`Raster`] means: a [`Heightmap`] and then a [`Relief`]; or [`Weights`]; or the shades of a brush tip.

mod channels;
pub(crate) mod mosaic;
mod normalise;
mod scaled;
mod terraces;
mod voids;
mod weights;

use serde::{Deserialize, Serialize};

pub(crate) use scaled::{HeightmapScaling, ScaledHeightmap};
pub(crate) use weights::WeightRaster;

use super::ImportNote;
use super::note::{HEIGHTS, NO_DATA};
use super::raster::{BandRequest, ByteOrder, HeightScale, Raster, RasterOptions, Unit};
use crate::error::{Result, ensure};
use crate::progress::Progress;

/// How the colours of an 8-bit picture hold heights.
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

/// The choices that need a file to be read again.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct HeightmapOptions {
    pub encoding: Option<Encoding>,
    pub band: Option<String>,
    /// A code that marks voids, beside the file's own.
    pub no_data: Option<f64>,
    pub raw_size: Option<(u32, u32)>,
    pub byte_order: Option<ByteOrder>,
    /// Takes the terraces out of an 8-bit source.
    pub smooth: bool,
    /// Without the rest of its tiled set.
    pub alone: bool,
}

impl HeightmapOptions {
    pub fn raster_options(&self) -> RasterOptions<'_> {
        let bands = self.band.as_deref().map_or(BandRequest::Height, BandRequest::Named);
        RasterOptions { bands, raw_size: self.raw_size, byte_order: self.byte_order }
    }
}

/// One code for each sample, north up, and no voids.
pub(crate) struct Heightmap {
    raster: Raster,
    min_value: f32,
    max_value: f32,
    /// The codes from one level to the next, in an 8-bit source that is not smoothed.
    quantisation_step: Option<f32>,
    /// A code that may mark voids, and was kept.
    pub likely_no_data: Option<f32>,
    pub is_8_bit: bool,
    /// Whether an [`Encoding`] could apply.
    pub is_colour: bool,
    /// In colours that hold no known encoding, as a texture is.
    pub is_picture: bool,
}

impl Heightmap {
    pub fn new(raster: Raster, decoding: &HeightmapOptions, monitor: &Progress) -> Result<Self> {
        require_min_size(&raster)?;
        let is_colour = raster.is_byte_colour();
        let is_coloured = is_colour && !raster.is_grey();
        let mut raster = raster.into_single_channel(decoding.encoding)?;
        let is_picture = is_coloured && raster.scale.is_none();
        decoding.no_data.inspect(|&code| raster.mask_no_data(code));
        let likely_void = voids::mask_undeclared_no_data(&mut raster);
        let doubt = |code| format!("Its value {code} lies far from all other land, and may mark voids");
        raster.notes.extend(likely_void.map(|code| ImportNote::with_option(NO_DATA, doubt(code))));
        let terrace = terraces::quantisation_step(&raster);
        let voids = voids::mark(&mut raster);
        let all = raster.size.element_product();
        ensure!(voids < all, "it has no heights: every sample is a void");
        if voids > 0 {
            voids::fill(&mut raster);
            let filled = format!("Voids were filled from their surroundings: {voids} of {all} samples");
            raster.notes.push(ImportNote::new(filled));
        }
        if let (Some(step), true) = (terrace, decoding.smooth) {
            terraces::smooth(&mut raster, step, monitor)?;
        }
        raster.put_north_up()?;
        require_min_size(&raster)?;
        // The corners of a turned grid.
        voids::fill(&mut raster);
        let (least, most) = raster.values.range();
        if raster.full_scale == 1.0 {
            infer_float_scale(&mut raster, least, most);
        }
        Ok(Self {
            raster,
            min_value: least,
            max_value: most,
            quantisation_step: terrace.filter(|_| !decoding.smooth),
            is_8_bit: terrace.is_some(),
            likely_no_data: likely_void,
            is_colour,
            is_picture,
        })
    }

    pub fn samples(&self) -> glam::USizeVec2 {
        self.raster.size
    }

    /// The longer side of its own cell, in metres.
    pub fn cell_size(&self) -> Option<f64> {
        self.raster.cell_size().map(|cell| cell.max_element())
    }

    pub fn assumed_order(&self) -> Option<ByteOrder> {
        self.raster.assumed_order
    }

    /// The names of the file's bands, of which one was taken.
    pub fn bands(&self) -> &[String] {
        &self.raster.bands
    }

    /// The vertical unit that the file has, or is taken to have.
    pub fn unit(&self) -> Option<Unit> {
        self.raster.scale.and(Unit::of(self.raster.unit))
    }

    /// From codes to metres, where the file says what its heights are, or `unit` does.
    fn native_scale(&self, unit: Option<Unit>) -> Option<HeightScale> {
        let given = |unit: Unit| {
            self.raster.scale.unwrap_or(HeightScale::METRES).times(unit.metres() / self.raster.unit)
        };
        unit.map(given).or(self.raster.scale)
    }

    /// Its lowest and highest point in metres, if it has its own heights.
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

/// Floats are metres, unless they run from black to white.
fn infer_float_scale(raster: &mut Raster, least: f32, most: f32) {
    let range = format!("Its values run from {least:.2} to {most:.2}");
    if raster.scale.is_none() && Raster::is_normalised_range(least, most) {
        if least < -0.005 || most > 1.005 {
            raster.notes.push(ImportNote::with_option(
                HEIGHTS,
                format!("{range}, with 0 taken as black and 1 as white"),
            ));
        }
    } else if *raster.scale.get_or_insert(HeightScale::METRES) == HeightScale::METRES
        && least < most
        && least >= -2.0
        && most <= 2.0
    {
        raster.notes.push(ImportNote::with_option(HEIGHTS, format!("{range} only, and are taken as metres")));
    }
}

#[cfg(test)]
pub(crate) mod tests;
