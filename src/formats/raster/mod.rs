//! The one reader of images and elevation grids: a file and its sidecars become a [`Raster`].

mod archive;
mod ascii;
mod bands;
mod bt;
mod crs;
mod detect;
mod ehdr;
mod esri;
mod exr;
mod geotiff;
mod image_file;
mod input;
mod metadata;
mod north_up;
pub(crate) mod raw;
mod samples;
mod sidecars;
mod srtm;
mod tiff;
mod unit;
mod wkt;

use glam::{DMat2, DVec2, USizeVec2};
use serde::{Deserialize, Serialize};

pub(crate) use detect::RasterFormat;
pub(crate) use input::{NoSidecars, RasterInput, SidecarSource};
pub(super) use metadata::HIGHEST_LAND;
pub(super) use north_up::steffen;
pub(super) use samples::SampleBuffer;
pub(crate) use unit::Unit;

use super::ImportNote;
use crate::error::{Error, Result, ensure};
use metadata::RasterMetadata;
use sidecars::Sidecars;

/// 80 tiles at a sample a metre.
pub(crate) const MAX_SIDE: usize = 20_481;
const MAX_GIGABYTES: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

/// Which of a file's bands are read. Its alpha comes with them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum BandRequest<'a> {
    /// The one that holds heights, or the colours that do. No-data values and masks make voids.
    #[default]
    Height,
    /// As `Height`, by its name or its number from 1.
    Named(&'a str),
    /// Red, green and blue, or up to four bands that stand for them.
    Colour,
}

/// What a file may leave open.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RasterOptions<'a> {
    pub bands: BandRequest<'a>,
    pub raw_size: Option<(u32, u32)>,
    pub byte_order: Option<ByteOrder>,
}

impl RasterOptions<'_> {
    pub const COLOUR: Self = Self { bands: BandRequest::Colour, raw_size: None, byte_order: None };
}

/// From a code to metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct HeightScale {
    pub factor: f64,
    pub offset: f64,
}

impl HeightScale {
    pub const METRES: Self = Self { factor: 1.0, offset: 0.0 };

    pub fn to_metres(self, code: f32) -> f64 {
        self.offset + self.factor * f64::from(code)
    }

    pub fn times(self, factor: f64) -> Self {
        Self { factor: self.factor * factor, offset: self.offset * factor }
    }
}

/// Grey or RGB, with or without alpha. A sample's channels lie together.
pub(crate) struct Raster {
    pub(super) size: USizeVec2,
    pub(super) values: SampleBuffer,
    /// The largest possible code of integers, and 1 for floats.
    pub(super) full_scale: f64,
    /// Of a file that has its own heights.
    pub(super) scale: Option<HeightScale>,
    /// The metres in the file's vertical unit, which `scale` includes.
    pub(super) unit: f64,
    /// The metres east and north from one column to the next, and from one row to the next.
    pub(super) axes: Option<DMat2>,
    /// The names of all the file's bands.
    pub(super) bands: Vec<String>,
    /// Where neither the file nor the user has given one.
    pub(super) assumed_order: Option<ByteOrder>,
    pub(super) notes: Vec<ImportNote>,
}

impl Raster {
    /// `folder` is the one that the file is in.
    pub fn decode(
        mut input: RasterInput,
        folder: &mut dyn SidecarSource,
        options: RasterOptions,
    ) -> Result<Self> {
        let kind = RasterFormat::detect(&mut input)?;
        if let RasterFormat::Zip | RasterFormat::Gzip = kind {
            return archive::decode(kind, input, folder, options);
        }
        let mut sidecars = Sidecars::of(&input.name, folder);
        let (mut raster, metadata) = match kind {
            RasterFormat::Image(format) => image_file::decode(format, input, options.bands)?,
            RasterFormat::Tiff => tiff::decode(input, options.bands)?,
            RasterFormat::Exr => exr::decode(input, options.bands)?,
            RasterFormat::Ascii => ascii::decode(input)?,
            RasterFormat::Ehdr => ehdr::decode(input, &mut sidecars, options)?,
            RasterFormat::Bt => bt::decode(input, &mut sidecars)?,
            RasterFormat::Srtm => srtm::decode(input)?,
            RasterFormat::Raw(depth) => raw::decode(depth, input, options)?,
            RasterFormat::Zip | RasterFormat::Gzip => unreachable!("an archive was unpacked above"),
        };
        let metadata = sidecars.merge_metadata(metadata, &mut raster.notes)?;
        if options.bands != BandRequest::Colour {
            metadata.no_data.inspect(|&no_data| raster.mask_no_data(no_data));
            sidecars.apply_mask(&mut raster)?;
        }
        metadata.apply(&mut raster);
        Ok(raster)
    }

    pub(super) fn new(size: USizeVec2, codes: SampleBuffer) -> Self {
        let full = match codes {
            SampleBuffer::U8(_) => u8::MAX.into(),
            SampleBuffer::U16(_) => u16::MAX.into(),
            SampleBuffer::F32(_) => 1.0,
        };
        Self {
            size,
            values: codes,
            full_scale: full,
            scale: None,
            unit: 1.0,
            axes: None,
            bands: Vec::new(),
            assumed_order: None,
            notes: Vec::new(),
        }
    }

    pub fn channels(&self) -> usize {
        self.values.len() / self.size.element_product()
    }

    pub(super) fn channel(&self, channel: usize) -> impl Iterator<Item = f32> + Clone {
        (channel..self.values.len()).step_by(self.channels()).map(|index| self.values.at(index))
    }

    /// The channel that is alpha.
    pub(super) fn alpha(&self) -> Option<usize> {
        self.channels().is_multiple_of(2).then(|| self.channels() - 1)
    }

    /// The channels before alpha: 1 or 3.
    pub(super) fn colour_channels(&self) -> usize {
        self.alpha().unwrap_or(self.channels())
    }

    /// Where each pixel that is not transparent begins among the codes.
    pub(super) fn visible_pixels(&self) -> impl Iterator<Item = usize> {
        let (alpha, pixels) = (self.alpha(), (0..self.values.len()).step_by(self.channels()));
        pixels.filter(move |pixel| alpha.is_none_or(|alpha| self.values.at(pixel + alpha) > 0.0))
    }

    /// A channel's codes, where they are not transparent.
    pub(super) fn visible(&self, channel: usize) -> impl Iterator<Item = f32> {
        self.visible_pixels().map(move |pixel| self.values.at(pixel + channel))
    }

    /// The least and the most of its grey or its colours, voids aside.
    pub(super) fn range(&self) -> (f32, f32) {
        if self.alpha().is_none() {
            return self.values.range();
        }
        let codes = (0..self.colour_channels()).flat_map(|channel| self.visible(channel));
        codes.fold((f32::MAX, f32::MIN), |(least, most), code| (least.min(code), most.max(code)))
    }

    pub(super) fn cell_size(&self) -> Option<DVec2> {
        self.axes.map(|axes| DVec2::new(axes.x_axis.length(), axes.y_axis.length()))
    }

    /// Leaves these channels, in this order.
    pub(super) fn retain_channels(&mut self, kept: &[usize]) {
        if !kept.iter().copied().eq(0..self.channels()) {
            let pixels = (0..self.values.len()).step_by(self.channels());
            let indices = pixels.flat_map(|pixel| kept.iter().map(move |channel| pixel + channel));
            self.values = self.values.collect_same_type(indices.map(|index| self.values.at(index)));
        }
    }

    /// Which is opaque.
    pub(super) fn add_alpha(&mut self) {
        if self.alpha().is_none() {
            let (codes, channels, full) = (&self.values, self.channels(), self.full_scale as f32);
            let pixel = |first: usize| (first..first + channels).map(|index| codes.at(index)).chain([full]);
            self.values = codes.collect_same_type((0..codes.len()).step_by(channels).flat_map(pixel));
        }
    }

    /// Makes voids of samples: NaN in a single channel, and transparent in several.
    pub(super) fn mask_where(&mut self, is_void: impl Fn(&Self, usize) -> bool) {
        let (count, channels, colours) =
            (self.size.element_product(), self.channels(), self.colour_channels());
        if !(0..count).any(|sample| is_void(self, sample)) {
            return;
        }
        let this = &*self;
        self.values = if channels == 1 {
            let code = |sample| if is_void(this, sample) { f32::NAN } else { this.values.at(sample) };
            SampleBuffer::F32((0..count).map(code).collect())
        } else {
            this.values.collect_same_type((0..count).flat_map(|sample| {
                let code = move |channel| this.values.at(sample * channels + channel);
                let alpha = this.alpha().map_or(this.full_scale as f32, code);
                (0..colours).map(code).chain([if is_void(this, sample) { 0.0 } else { alpha }])
            }))
        };
    }

    /// Hides each sample that has the file's no-data value, which its text may give rounded.
    pub(super) fn mask_no_data(&mut self, no_data: f64) {
        let tolerance = if no_data.is_finite() { no_data.abs() * 1e-5 } else { 0.0 };
        let is_it = |code: f32| (f64::from(code) - no_data).abs() <= tolerance;
        let (channels, colours) = (self.channels(), self.colour_channels());
        match &mut self.values {
            // In place, since this is the usual survey, and may be large.
            SampleBuffer::F32(codes) if channels == 1 => {
                codes.iter_mut().filter(|code| is_it(**code)).for_each(|code| *code = f32::NAN);
            }
            _ => self.mask_where(|this, sample| {
                (0..colours).all(|channel| is_it(this.values.at(sample * channels + channel)))
            }),
        }
    }
}

/// A raster, and what its own file says of it.
type DecodedRaster = (Raster, RasterMetadata);

/// To be asked of a header, before anything of that size is made.
pub(super) fn check_size(size: USizeVec2, bytes_per_sample: usize) -> Result<()> {
    let (width, height) = size.into();
    ensure!(
        size.max_element() <= MAX_SIDE,
        "it has {width}×{height} samples, and the limit is {MAX_SIDE} a side"
    );
    ensure!(size.min_element() > 0, "it has {width}×{height} samples, which is none");
    ensure!(
        (width * height).saturating_mul(bytes_per_sample) <= MAX_GIGABYTES << 30,
        "its {width}×{height} samples of {bytes_per_sample} bytes pass the limit of {MAX_GIGABYTES} GB"
    );
    Ok(())
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format_args!("it is truncated or damaged: {cause}"))
}

#[cfg(test)]
mod tests;
