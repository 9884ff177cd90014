//! Heightmaps and weight maps. A file becomes a [`Raster`], then a [`Heightmap`], and then a [`Relief`].

mod ascii;
mod channels;
mod exr;
mod geo;
pub(crate) mod mosaic;
mod picture;
mod raster;
mod raw;
mod relief;
mod tiff;
mod voids;
mod weights;

use std::fmt::{self, Display};

use image::{ImageBuffer, Luma, imageops};
use serde::{Deserialize, Serialize};

pub(crate) use raster::{Kind, MAX_SIDE, Raster};
pub(crate) use relief::{Relief, Scaling};
pub(crate) use weights::Weights;

use crate::error::{Result, ensure};
use crate::monitor::Monitor;
use raster::{Codes, Scale};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

/// The choices that need a file to be read again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Decoding {
    pub encoding: Option<Encoding>,
    pub raw_size: Option<(u32, u32)>,
    pub byte_order: Option<ByteOrder>,
    /// Takes the terraces out of an 8-bit source.
    pub smooth: bool,
    /// Without the rest of its tiled set.
    pub alone: bool,
}

/// Something assumed or mended, which the user should know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Note {
    pub text: String,
    /// What changes it on the command line.
    pub option: Option<&'static str>,
}

impl Note {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), option: None }
    }

    pub fn settled_by(option: &'static str, text: impl Into<String>) -> Self {
        Self { text: text.into(), option: Some(option) }
    }
}

impl Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)?;
        self.option.map_or(Ok(()), |option| write!(formatter, "; see {option}"))
    }
}

/// One code for each sample, and no voids.
pub(crate) struct Heightmap {
    raster: Raster,
    least: f32,
    most: f32,
    /// The codes from one level to the next, in an 8-bit source that is not smoothed.
    terrace: Option<f32>,
    pub is_coarse: bool,
    /// Whether an [`Encoding`] could apply.
    pub is_colour: bool,
    /// In colours that hold no known encoding, as a texture is.
    pub is_picture: bool,
}

impl Heightmap {
    pub fn new(raster: Raster, decoding: &Decoding, monitor: &Monitor) -> Result<Self> {
        let is_colour = raster.channels() >= 3 && matches!(raster.codes, Codes::Byte(_));
        let is_coloured = is_colour && !raster.is_grey();
        let mut raster = raster.flattened(decoding.encoding)?;
        let is_picture = is_coloured && raster.scale.is_none();
        fill_voids(&mut raster)?;
        let terrace = match &raster.codes {
            Codes::Byte(_) => Some(1.0),
            // Eight bits saved as sixteen.
            Codes::Word(words) if words.iter().any(|&word| word != words[0]) => {
                [257, 256].into_iter().find(|step| words.iter().all(|word| word % step == 0)).map(f32::from)
            }
            _ => None,
        };
        if let (Some(step), true) = (terrace, decoding.smooth) {
            smooth(&mut raster, step, monitor)?;
        }
        let widen = |(least, most): (f32, f32), code: f32| (least.min(code), most.max(code));
        let (least, most) = match &raster.codes {
            Codes::Word(words) => {
                let (least, most) =
                    words.iter().fold((u16::MAX, 0), |(low, high), &word| (low.min(word), high.max(word)));
                (least.into(), most.into())
            }
            codes => codes.iter().fold((f32::MAX, f32::MIN), widen),
        };
        // Floats are metres, unless they run from black to white.
        if raster.full == 1.0 && (least < -0.01 || most > 1.01) {
            raster.scale.get_or_insert(Scale::METRES);
        }
        let is_coarse = terrace.is_some();
        Ok(Self {
            raster,
            least,
            most,
            terrace: terrace.filter(|_| !decoding.smooth),
            is_coarse,
            is_colour,
            is_picture,
        })
    }

    pub fn samples(&self) -> glam::USizeVec2 {
        self.raster.size
    }

    /// Whether the file says what its heights are in metres.
    pub fn has_own_heights(&self) -> bool {
        self.raster.scale.is_some()
    }
}

fn fill_voids(raster: &mut Raster) -> Result<()> {
    let Codes::Real(heights) = &mut raster.codes else { return Ok(()) };
    let is_scaled = raster.scale.is_some_and(|scale| scale.each < 0.3);
    // Surveys mark voids with these, and do not always say so.
    let is_void = |code: f32| {
        code.is_nan() || code.abs() >= 1e30 || (!is_scaled && (code == -9999.0 || code <= -32_767.0))
    };
    let voids = heights.iter_mut().filter(|code| is_void(**code)).map(|code| *code = f32::NAN).count();
    ensure!(voids < heights.len(), "it has no heights: every sample is a void");
    if voids > 0 {
        voids::fill(raster.size, heights);
        let all = heights.len();
        raster
            .notes
            .push(Note::new(format!("Voids were filled from their surroundings: {voids} of {all} samples")));
    }
    Ok(())
}

/// Blurs, but keeps each sample within what rounds to its code; so terraces go and ridges stay.
fn smooth(raster: &mut Raster, step: f32, monitor: &Monitor) -> Result<()> {
    const BLURS: [f32; 6] = [12.0, 8.0, 5.0, 3.0, 1.5, 1.0];
    // The blur takes values from 0 to 1.
    let (full, size) = (raster.full as f32, raster.size.as_uvec2());
    let mut image: ImageBuffer<Luma<f32>, _> = ImageBuffer::from_fn(size.x, size.y, |x, y| {
        Luma([raster.codes.at((y * size.x + x) as usize) / full])
    });
    for (done, sigma) in BLURS.into_iter().enumerate() {
        monitor.report(done as f32 / BLURS.len() as f32)?;
        image = imageops::fast_blur(&image, sigma);
        for (value, code) in image.iter_mut().zip(raster.codes.iter()) {
            *value = value.clamp((code - step / 2.0) / full, (code + step / 2.0) / full);
        }
    }
    raster.codes = Codes::Real(image.into_raw().into_iter().map(|value| value * full).collect());
    Ok(())
}

#[cfg(test)]
pub(crate) mod tests;
