//! Images of any size, depth and channel count, made into small PNGs of one kind for each use; and texels to files.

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
    /// Grey, times its opacity.
    BrushTip,
}

impl ImageUsage {
    pub fn options(self) -> RasterOptions<'static> {
        let bands = if matches!(self, Self::Height | Self::BrushTip) {
            BandRequest::Height
        } else {
            BandRequest::Colour
        };
        RasterOptions { bands, ..RasterOptions::default() }
    }
}

/// An image that a map or a model holds.
pub(crate) fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    let raster = Raster::decode(
        RasterInput::of_bytes("image.png", bytes.into()),
        &mut NoSidecars,
        RasterOptions::COLOUR,
    );
    of_raster(raster?, ImageUsage::Colour)
}

/// In 8 or 16 bits. Floats in a colour image are linear light.
pub(crate) fn of_raster(raster: Raster, purpose: ImageUsage) -> Result<DynamicImage> {
    let raster = if matches!(purpose, ImageUsage::Height | ImageUsage::BrushTip) {
        raster.into_normalised()?
    } else {
        raster
    };
    let (size, channels, colours) = (raster.size.as_uvec2(), raster.channels(), raster.colour_channels());
    let codes = match (raster.values, raster.full_scale) {
        (codes @ SampleBuffer::U8(_), 255.0) | (codes @ SampleBuffer::U16(_), 65_535.0) => codes,
        (codes @ SampleBuffer::F32(_), 1.0) if purpose == ImageUsage::Colour => {
            let level = |(index, code): (usize, f32)| match index % channels < colours {
                true => Colour::from_linear([code.max(0.0); 3].into()).0[0],
                false => (255.0 * code + 0.5) as u8,
            };
            SampleBuffer::U8(codes.iter().enumerate().map(level).collect())
        }
        (codes, full) => SampleBuffer::U16(
            codes.iter().map(|code| (code * (65_535.0 / full) as f32 + 0.5) as u16).collect(),
        ),
    };
    let (width, height) = size.into();
    let image = match (codes, channels) {
        (SampleBuffer::U8(codes), 1) => {
            ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageLuma8)
        }
        (SampleBuffer::U8(codes), 2) => {
            ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageLumaA8)
        }
        (SampleBuffer::U8(codes), 3) => {
            ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageRgb8)
        }
        (SampleBuffer::U8(codes), _) => {
            ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageRgba8)
        }
        (SampleBuffer::U16(codes), 1) => {
            ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageLuma16)
        }
        (SampleBuffer::U16(codes), 2) => {
            ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageLumaA16)
        }
        (SampleBuffer::U16(codes), 3) => {
            ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageRgb16)
        }
        (SampleBuffer::U16(codes), _) => {
            ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageRgba16)
        }
        (SampleBuffer::F32(_), _) => None,
    };
    image.ok_or_else(|| Error::new("it cannot be read as an image"))
}

/// Doing this twice gives the same bytes as doing it once.
pub(crate) fn normalised(image: DynamicImage, purpose: ImageUsage) -> Result<Vec<u8>> {
    let (width, height) = (image.width().min(MAX_STORED_SIDE), image.height().min(MAX_STORED_SIDE));
    let image = image.resize_exact(width, height, FilterType::Triangle);
    let kept: DynamicImage = match purpose {
        ImageUsage::Colour | ImageUsage::Normal => image.into_rgb8().into(),
        ImageUsage::Height => image.into_luma16().into(),
        ImageUsage::BrushTip => {
            let image = image.into_luma_alpha16();
            let covered =
                |x, y| [(image[(x, y)].0.map(u32::from).iter().product::<u32>() / 65535) as u16].into();
            DynamicImage::ImageLuma16(ImageBuffer::from_fn(width, height, covered))
        }
    };
    let mut png = Cursor::new(Vec::new());
    kept.write_to(&mut png, ImageFormat::Png).map_err(Error::new)?;
    Ok(png.into_inner())
}

/// Keeps as many of each texel's channels as `kind` has.
pub(crate) fn png(texels: &[[u8; 4]], width: u32, kind: ExtendedColorType) -> Result<Vec<u8>> {
    let channels: Vec<u8> =
        texels.iter().flat_map(|texel| &texel[..kind.channel_count().into()]).copied().collect();
    let mut bytes = Vec::new();
    PngEncoder::new(&mut bytes)
        .write_image(&channels, width, texels.len() as u32 / width, kind)
        .map_err(Error::new)?;
    Ok(bytes)
}

/// Without the texels' alpha.
pub(crate) fn jpeg(texels: &[[u8; 4]], width: u32) -> Result<Vec<u8>> {
    let (channels, mut bytes) =
        (Vec::from_iter(texels.iter().flat_map(|texel| &texel[..3]).copied()), Vec::new());
    JpegEncoder::new_with_quality(&mut bytes, 90)
        .write_image(&channels, width, texels.len() as u32 / width, ExtendedColorType::Rgb8)
        .map_err(Error::new)?;
    Ok(bytes)
}
