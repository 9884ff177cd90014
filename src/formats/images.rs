//! Converts images of any size, depth and channel count to small PNGs in one pixel format per usage, and encodes texels
//! as PNG or JPEG.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, ExtendedColorType, ImageBuffer, ImageEncoder, ImageFormat};

use super::raster::{BandRequest, NoSidecars, Raster, RasterInput, RasterOptions, SampleBuffer};
use crate::error::{Error, Result};
use crate::lava::Colour;

/// Larger images are shrunk to this.
const MAX_STORED_SIDE: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ImageUsage {
    Colour,
    Normal,
    Height,
    /// Greyscale multiplied by alpha.
    BrushTip,
    /// A heightmap, stretched to run from its lowest point to its highest.
    Stamp,
}

impl ImageUsage {
    pub fn options(self) -> RasterOptions<'static> {
        let bands = if matches!(self, Self::Height | Self::BrushTip | Self::Stamp) {
            BandRequest::Height
        } else {
            BandRequest::Colour
        };
        RasterOptions { bands, ..RasterOptions::default() }
    }
}

/// Decodes an image stored in a map or a model.
pub(crate) fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    let raster = Raster::decode(
        RasterInput::of_bytes("image.png", bytes.into()),
        &mut NoSidecars,
        RasterOptions::COLOUR,
    );
    of_raster(raster?, ImageUsage::Colour)
}

/// Converts a raster to an 8-bit or 16-bit image. Floats in a colour image are treated as linear.
pub(crate) fn of_raster(raster: Raster, usage: ImageUsage) -> Result<DynamicImage> {
    let raster = if matches!(usage, ImageUsage::Height | ImageUsage::BrushTip | ImageUsage::Stamp) {
        raster.into_normalised()?
    } else {
        raster
    };
    let size = raster.size.as_uvec2();
    let channels = raster.channels();
    let colours = raster.colour_channels();
    let values = match (raster.values, raster.full_scale) {
        (values @ SampleBuffer::U8(_), 255.0) | (values @ SampleBuffer::U16(_), 65_535.0) => values,
        (values @ SampleBuffer::F32(_), 1.0) if usage == ImageUsage::Colour => {
            let level = |(index, value): (usize, f32)| {
                if index % channels < colours {
                    Colour::from_linear([value.max(0.0); 3].into()).0[0]
                } else {
                    (255.0 * value + 0.5) as u8
                }
            };
            SampleBuffer::U8(values.iter().enumerate().map(level).collect())
        }
        (values, full_scale) => SampleBuffer::U16(
            values.iter().map(|value| (value * (65_535.0 / full_scale) as f32 + 0.5) as u16).collect(),
        ),
    };
    let (width, height) = size.into();
    let image = match (values, channels) {
        (SampleBuffer::U8(values), 1) => {
            ImageBuffer::from_raw(width, height, values).map(DynamicImage::ImageLuma8)
        }
        (SampleBuffer::U8(values), 2) => {
            ImageBuffer::from_raw(width, height, values).map(DynamicImage::ImageLumaA8)
        }
        (SampleBuffer::U8(values), 3) => {
            ImageBuffer::from_raw(width, height, values).map(DynamicImage::ImageRgb8)
        }
        (SampleBuffer::U8(values), _) => {
            ImageBuffer::from_raw(width, height, values).map(DynamicImage::ImageRgba8)
        }
        (SampleBuffer::U16(values), 1) => {
            ImageBuffer::from_raw(width, height, values).map(DynamicImage::ImageLuma16)
        }
        (SampleBuffer::U16(values), 2) => {
            ImageBuffer::from_raw(width, height, values).map(DynamicImage::ImageLumaA16)
        }
        (SampleBuffer::U16(values), 3) => {
            ImageBuffer::from_raw(width, height, values).map(DynamicImage::ImageRgb16)
        }
        (SampleBuffer::U16(values), _) => {
            ImageBuffer::from_raw(width, height, values).map(DynamicImage::ImageRgba16)
        }
        (SampleBuffer::F32(_), _) => None,
    };
    image.ok_or_else(|| Error::new("it cannot be read as an image"))
}

/// Encodes the PNG that is stored for this usage. Idempotent: normalising the result gives the same bytes.
pub(crate) fn normalised(image: DynamicImage, usage: ImageUsage) -> Result<Vec<u8>> {
    let (width, height) = (image.width().min(MAX_STORED_SIDE), image.height().min(MAX_STORED_SIDE));
    let image = image.resize_exact(width, height, FilterType::Triangle);
    let stored: DynamicImage = match usage {
        ImageUsage::Colour | ImageUsage::Normal => image.into_rgb8().into(),
        ImageUsage::Height => image.into_luma16().into(),
        ImageUsage::Stamp => {
            let mut image = image.into_luma16();
            let (lowest, highest) =
                image.iter().fold((u16::MAX, 0), |(low, high), &level| (level.min(low), level.max(high)));
            for level in image.iter_mut().filter(|_| lowest < highest) {
                *level = (u32::from(*level - lowest) * 65535 / u32::from(highest - lowest)) as u16;
            }
            image.into()
        }
        ImageUsage::BrushTip => {
            let image = image.into_luma_alpha16();
            let premultiplied =
                |x, y| [(image[(x, y)].0.map(u32::from).iter().product::<u32>() / 65535) as u16].into();
            DynamicImage::ImageLuma16(ImageBuffer::from_fn(width, height, premultiplied))
        }
    };
    let mut png = Cursor::new(Vec::new());
    stored.write_to(&mut png, ImageFormat::Png).map_err(Error::new)?;
    Ok(png.into_inner())
}

/// Encodes a PNG from as many of each texel's channels as `kind` has.
pub(crate) fn png(texels: &[[u8; 4]], width: u32, kind: ExtendedColorType) -> Result<Vec<u8>> {
    let channels: Vec<u8> =
        texels.iter().flat_map(|texel| &texel[..kind.channel_count().into()]).copied().collect();
    let mut bytes = Vec::new();
    PngEncoder::new(&mut bytes)
        .write_image(&channels, width, texels.len() as u32 / width, kind)
        .map_err(Error::new)?;
    Ok(bytes)
}

/// Encodes a JPEG, dropping alpha.
pub(crate) fn jpeg(texels: &[[u8; 4]], width: u32) -> Result<Vec<u8>> {
    let channels = Vec::from_iter(texels.iter().flat_map(|texel| &texel[..3]).copied());
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, 90)
        .write_image(&channels, width, texels.len() as u32 / width, ExtendedColorType::Rgb8)
        .map_err(Error::new)?;
    Ok(bytes)
}
