//! What a [`Raster`] means: a [`Heightmap`] and then a [`Relief`]; or [`Weights`]; or the shades of a brush tip.

mod channels;
pub(crate) mod mosaic;
mod normalise;
mod scaled;
mod terraces;
mod voids;
mod weights;

use serde::{Deserialize, Serialize};

pub(crate) use scaled::{Relief, Scaling};
pub(crate) use weights::Weights;

use super::Note;
use super::note::{HEIGHTS, NO_DATA};
use super::raster::{Bands, ByteOrder, Options, Raster, Scale, Unit};
use crate::error::{Result, ensure};
use crate::progress::Monitor;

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
pub(crate) struct Decoding {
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

impl Decoding {
    pub fn options(&self) -> Options<'_> {
        let bands = self.band.as_deref().map_or(Bands::Height, Bands::Named);
        Options { bands, raw_size: self.raw_size, byte_order: self.byte_order }
    }
}

/// One code for each sample, north up, and no voids.
pub(crate) struct Heightmap {
    raster: Raster,
    least: f32,
    most: f32,
    /// The codes from one level to the next, in an 8-bit source that is not smoothed.
    terrace: Option<f32>,
    /// A code that may mark voids, and was kept.
    pub likely_void: Option<f32>,
    pub is_coarse: bool,
    /// Whether an [`Encoding`] could apply.
    pub is_colour: bool,
    /// In colours that hold no known encoding, as a texture is.
    pub is_picture: bool,
}

impl Heightmap {
    pub fn new(raster: Raster, decoding: &Decoding, monitor: &Monitor) -> Result<Self> {
        require_area(&raster)?;
        let is_colour = raster.is_byte_colour();
        let is_coloured = is_colour && !raster.is_grey();
        let mut raster = raster.flattened(decoding.encoding)?;
        let is_picture = is_coloured && raster.scale.is_none();
        decoding.no_data.inspect(|&code| raster.hide_value(code));
        let likely_void = voids::hide_undeclared(&mut raster);
        let doubt = |code| format!("Its value {code} lies far from all other land, and may mark voids");
        raster.notes.extend(likely_void.map(|code| Note::settled_by(NO_DATA, doubt(code))));
        let terrace = terraces::step(&raster);
        let voids = voids::mark(&mut raster);
        let all = raster.size.element_product();
        ensure!(voids < all, "it has no heights: every sample is a void");
        if voids > 0 {
            voids::fill(&mut raster);
            let filled = format!("Voids were filled from their surroundings: {voids} of {all} samples");
            raster.notes.push(Note::new(filled));
        }
        if let (Some(step), true) = (terrace, decoding.smooth) {
            terraces::smooth(&mut raster, step, monitor)?;
        }
        raster.put_north_up()?;
        require_area(&raster)?;
        // The corners of a turned grid.
        voids::fill(&mut raster);
        let (least, most) = raster.codes.range();
        if raster.full == 1.0 {
            judge_floats(&mut raster, least, most);
        }
        Ok(Self {
            raster,
            least,
            most,
            terrace: terrace.filter(|_| !decoding.smooth),
            is_coarse: terrace.is_some(),
            likely_void,
            is_colour,
            is_picture,
        })
    }

    pub fn samples(&self) -> glam::USizeVec2 {
        self.raster.size
    }

    /// The longer side of its own cell, in metres.
    pub fn cell(&self) -> Option<f64> {
        self.raster.cell().map(|cell| cell.max_element())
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
    fn own_scale(&self, unit: Option<Unit>) -> Option<Scale> {
        let given =
            |unit: Unit| self.raster.scale.unwrap_or(Scale::METRES).times(unit.metres() / self.raster.unit);
        unit.map(given).or(self.raster.scale)
    }

    /// Its lowest and highest point in metres, if it has its own heights.
    pub fn own_range(&self, unit: Option<Unit>) -> Option<(f64, f64)> {
        self.own_scale(unit).map(|scale| self.range(scale))
    }

    fn range(&self, scale: Scale) -> (f64, f64) {
        let (one, other) = (scale.of(self.least), scale.of(self.most));
        (one.min(other), one.max(other))
    }
}

fn require_area(raster: &Raster) -> Result<()> {
    let (width, height) = raster.size.into();
    ensure!(raster.size.min_element() >= 2, "it has {width}×{height} samples, and needs at least 2×2");
    Ok(())
}

/// Floats are metres, unless they run from black to white.
fn judge_floats(raster: &mut Raster, least: f32, most: f32) {
    let range = format!("Its values run from {least:.2} to {most:.2}");
    if raster.scale.is_none() && Raster::is_black_to_white(least, most) {
        if least < -0.005 || most > 1.005 {
            raster
                .notes
                .push(Note::settled_by(HEIGHTS, format!("{range}, with 0 taken as black and 1 as white")));
        }
    } else if *raster.scale.get_or_insert(Scale::METRES) == Scale::METRES
        && least < most
        && least >= -2.0
        && most <= 2.0
    {
        raster.notes.push(Note::settled_by(HEIGHTS, format!("{range} only, and are taken as metres")));
    }
}

#[cfg(test)]
pub(crate) mod tests;
