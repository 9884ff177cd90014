//! The single reader for images and elevation grids, which decodes a file and its sidecars into a [`Raster`].

mod archive;
mod ascii;
mod bands;
mod bt;
mod crs;
mod crs_parse;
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
mod xml;

pub(crate) use detect::RasterFormat;
use glam::{DMat2, DVec2, USizeVec2};
pub(crate) use input::{NoSidecars, RasterInput, SidecarSource};
pub(super) use metadata::HIGHEST_LAND;
use metadata::RasterMetadata;
pub(super) use north_up::steffen;
pub(super) use samples::SampleBuffer;
use serde::{Deserialize, Serialize};
use sidecars::Sidecars;
pub(crate) use unit::Unit;

use super::ImportNote;
use crate::error::{Error, Result, ensure};

/// Enough for 80 tiles at one sample per metre.
pub(crate) const MAX_SIDE: usize = 20_481;
const MAX_GIGABYTES: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

/// Which of a file's bands to read. Alpha is always included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum BandRequest<'a> {
    /// The band that holds heights, or the colour bands that encode them. No-data values and masks become voids.
    #[default]
    Height,
    /// Like `Height`, but with the band chosen by name or by one-based number.
    Named(&'a str),
    /// Red, green and blue, or up to four bands that stand for them.
    Colour,
}

/// Decoding options that a file may not specify itself.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RasterOptions<'a> {
    pub bands: BandRequest<'a>,
    pub raw_size: Option<(u32, u32)>,
    pub byte_order: Option<ByteOrder>,
}

impl RasterOptions<'_> {
    pub const COLOUR: Self = Self { bands: BandRequest::Colour, raw_size: None, byte_order: None };
}

/// The linear mapping from raw values to metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct HeightScale {
    pub factor: f64,
    pub offset: f64,
}

impl HeightScale {
    pub const METRES: Self = Self { factor: 1.0, offset: 0.0 };

    pub fn to_metres(self, value: f32) -> f64 {
        self.offset + self.factor * f64::from(value)
    }

    pub fn times(self, factor: f64) -> Self {
        Self { factor: self.factor * factor, offset: self.offset * factor }
    }
}

/// A greyscale or RGB grid, with or without alpha. Channels are interleaved.
pub(crate) struct Raster {
    pub(super) size: USizeVec2,
    pub(super) values: SampleBuffer,
    /// The largest possible value for integers, and 1 for floats.
    pub(super) full_scale: f64,
    /// Present if the file holds absolute heights.
    pub(super) scale: Option<HeightScale>,
    /// The metres in the file's vertical unit, which `scale` includes.
    pub(super) unit: f64,
    /// The metres east and north from one column to the next, and from one row to the next.
    pub(super) axes: Option<DMat2>,
    /// The names of all the file's bands.
    pub(super) bands: Vec<String>,
    /// The byte order that was assumed, if neither the file nor the user gave one.
    pub(super) assumed_order: Option<ByteOrder>,
    pub(super) notes: Vec<ImportNote>,
}

impl Raster {
    /// Decodes a file, looking for its sidecars in `folder`.
    pub fn decode(
        mut input: RasterInput,
        folder: &mut dyn SidecarSource,
        options: RasterOptions,
    ) -> Result<Self> {
        let format = RasterFormat::detect(&mut input)?;
        if let RasterFormat::Zip | RasterFormat::Gzip = format {
            return archive::decode(format, input, folder, options);
        }
        let mut sidecars = Sidecars::of(&input.name, folder);
        let (mut raster, metadata) = match format {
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
            if let Some(no_data) = metadata.no_data {
                raster.mask_no_data(no_data);
            }
            sidecars.apply_mask(&mut raster)?;
        }
        metadata.apply(&mut raster);
        Ok(raster)
    }

    pub(super) fn new(size: USizeVec2, values: SampleBuffer) -> Self {
        let full_scale = match values {
            SampleBuffer::U8(_) => u8::MAX.into(),
            SampleBuffer::U16(_) => u16::MAX.into(),
            SampleBuffer::F32(_) => 1.0,
        };
        Self {
            size,
            values,
            full_scale,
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

    /// The index of the alpha channel.
    pub(super) fn alpha(&self) -> Option<usize> {
        self.channels().is_multiple_of(2).then(|| self.channels() - 1)
    }

    /// The number of channels before alpha: 1 or 3.
    pub(super) fn colour_channels(&self) -> usize {
        self.alpha().unwrap_or(self.channels())
    }

    /// The index in `values` at which each non-transparent pixel starts.
    pub(super) fn visible_pixels(&self) -> impl Iterator<Item = usize> {
        let alpha = self.alpha();
        let pixels = (0..self.values.len()).step_by(self.channels());
        pixels.filter(move |pixel| alpha.is_none_or(|alpha| self.values.at(pixel + alpha) > 0.0))
    }

    /// A channel's values at the non-transparent pixels.
    pub(super) fn visible(&self, channel: usize) -> impl Iterator<Item = f32> {
        self.visible_pixels().map(move |pixel| self.values.at(pixel + channel))
    }

    /// The minimum and maximum over the colour channels, ignoring voids.
    pub(super) fn range(&self) -> (f32, f32) {
        if self.alpha().is_none() {
            return self.values.range();
        }
        let values = (0..self.colour_channels()).flat_map(|channel| self.visible(channel));
        values.fold((f32::MAX, f32::MIN), |(min, max), value| (min.min(value), max.max(value)))
    }

    pub(super) fn cell_size(&self) -> Option<DVec2> {
        self.axes.map(|axes| DVec2::new(axes.x_axis.length(), axes.y_axis.length()))
    }

    /// Keeps only these channels, in this order.
    pub(super) fn retain_channels(&mut self, kept: &[usize]) {
        if !kept.iter().copied().eq(0..self.channels()) {
            let pixels = (0..self.values.len()).step_by(self.channels());
            let indices = pixels.flat_map(|pixel| kept.iter().map(move |channel| pixel + channel));
            self.values = self.values.collect_same_type(indices.map(|index| self.values.at(index)));
        }
    }

    /// Adds an opaque alpha channel if there is none.
    pub(super) fn add_alpha(&mut self) {
        if self.alpha().is_none() {
            let values = &self.values;
            let channels = self.channels();
            let full_scale = self.full_scale as f32;
            let pixel =
                |first: usize| (first..first + channels).map(|index| values.at(index)).chain([full_scale]);
            self.values = values.collect_same_type((0..values.len()).step_by(channels).flat_map(pixel));
        }
    }

    /// Turns samples into voids: NaN with a single channel, and transparent with several.
    pub(super) fn mask_where(&mut self, is_void: impl Fn(&Self, usize) -> bool) {
        let count = self.size.element_product();
        let channels = self.channels();
        let colours = self.colour_channels();
        if !(0..count).any(|sample| is_void(self, sample)) {
            return;
        }
        let this = &*self;
        self.values = if channels == 1 {
            let value = |sample| if is_void(this, sample) { f32::NAN } else { this.values.at(sample) };
            SampleBuffer::F32((0..count).map(value).collect())
        } else {
            this.values.collect_same_type((0..count).flat_map(|sample| {
                let value = move |channel| this.values.at(sample * channels + channel);
                let alpha = this.alpha().map_or(this.full_scale as f32, value);
                (0..colours).map(value).chain([if is_void(this, sample) { 0.0 } else { alpha }])
            }))
        };
    }

    /// Masks the samples that equal the no-data value, with a tolerance because files may store it as rounded text.
    pub(super) fn mask_no_data(&mut self, no_data: f64) {
        let tolerance = if no_data.is_finite() { no_data.abs() * 1e-5 } else { 0.0 };
        let is_no_data = |value: f32| (f64::from(value) - no_data).abs() <= tolerance;
        let channels = self.channels();
        let colours = self.colour_channels();
        match &mut self.values {
            // Mask in place, since this is the common DEM layout and may be large.
            SampleBuffer::F32(values) if channels == 1 => {
                values.iter_mut().filter(|value| is_no_data(**value)).for_each(|value| *value = f32::NAN);
            }
            _ => self.mask_where(|this, sample| {
                (0..colours).all(|channel| is_no_data(this.values.at(sample * channels + channel)))
            }),
        }
    }
}

/// A raster and the metadata from its own file, before sidecars are merged.
type DecodedRaster = (Raster, RasterMetadata);

/// Checks a header's size against the limits. Call it before allocating anything of that size.
pub(super) fn check_size(size: USizeVec2, bytes_per_sample: usize) -> Result<()> {
    let (width, height) = size.into();
    ensure!(
        size.max_element() <= MAX_SIDE,
        "it has {width}×{height} samples, and the limit is {MAX_SIDE} a side"
    );
    ensure!(size.min_element() > 0, "it has {width}×{height} samples, so it is empty");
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
