//! Images of any size, depth and channel count, made into small PNGs of one kind for each use; and texels to files.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, ExtendedColorType, ImageBuffer, ImageEncoder, ImageFormat};

use super::raster::{Bands, Codes, Input, NoFolder, Options, Raster};
use crate::error::{Error, Result};
use crate::lava::Colour;

/// Larger images are shrunk to this.
const KEPT_SIDE: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Colour,
    Normal,
    Height,
    /// Grey, times its opacity.
    Tip,
}

impl Use {
    pub fn options(self) -> Options<'static> {
        let bands = if matches!(self, Self::Height | Self::Tip) { Bands::Height } else { Bands::Colour };
        Options { bands, ..Options::default() }
    }
}

/// An image that a map or a model holds.
pub(crate) fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    let raster = Raster::decode(Input::of_bytes("image.png", bytes.into()), &mut NoFolder, Options::COLOUR);
    of_raster(raster?, Use::Colour)
}

/// In 8 or 16 bits. Floats in a colour image are linear light.
pub(crate) fn of_raster(raster: Raster, purpose: Use) -> Result<DynamicImage> {
    let raster = if matches!(purpose, Use::Height | Use::Tip) { raster.into_shades()? } else { raster };
    let (size, channels, colours) = (raster.size.as_uvec2(), raster.channels(), raster.colours());
    let codes = match (raster.codes, raster.full) {
        (codes @ Codes::Byte(_), 255.0) | (codes @ Codes::Word(_), 65_535.0) => codes,
        (codes @ Codes::Real(_), 1.0) if purpose == Use::Colour => {
            let level = |(index, code): (usize, f32)| match index % channels < colours {
                true => Colour::from_linear([code.max(0.0); 3].into()).0[0],
                false => (255.0 * code + 0.5) as u8,
            };
            Codes::Byte(codes.iter().enumerate().map(level).collect())
        }
        (codes, full) => {
            Codes::Word(codes.iter().map(|code| (code * (65_535.0 / full) as f32 + 0.5) as u16).collect())
        }
    };
    let (width, height) = size.into();
    let image = match (codes, channels) {
        (Codes::Byte(codes), 1) => ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageLuma8),
        (Codes::Byte(codes), 2) => ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageLumaA8),
        (Codes::Byte(codes), 3) => ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageRgb8),
        (Codes::Byte(codes), _) => ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageRgba8),
        (Codes::Word(codes), 1) => ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageLuma16),
        (Codes::Word(codes), 2) => {
            ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageLumaA16)
        }
        (Codes::Word(codes), 3) => ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageRgb16),
        (Codes::Word(codes), _) => ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageRgba16),
        (Codes::Real(_), _) => None,
    };
    image.ok_or_else(|| Error::new("it cannot be read as an image"))
}

/// Doing this twice gives the same bytes as doing it once.
pub(crate) fn normalised(image: DynamicImage, purpose: Use) -> Result<Vec<u8>> {
    let (width, height) = (image.width().min(KEPT_SIDE), image.height().min(KEPT_SIDE));
    let image = image.resize_exact(width, height, FilterType::Triangle);
    let kept: DynamicImage = match purpose {
        Use::Colour | Use::Normal => image.into_rgb8().into(),
        Use::Height => image.into_luma16().into(),
        Use::Tip => {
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
