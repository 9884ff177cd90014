//! Images of any size, depth and channel count, made into small PNGs of one kind for each use; and texels to files.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, ExtendedColorType, ImageEncoder, ImageFormat, ImageReader};

use crate::error::{Error, Result, ensure};
use crate::lava::Colour;

pub(crate) const EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "tif", "tiff", "tga", "exr"];
const MAX_SIDE: u32 = 16_384;
/// Larger images are shrunk to this.
const KEPT_SIDE: u32 = 1024;
const DECODING_BYTES: u64 = 2 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Colour,
    Normal,
    Height,
    /// Grey, times its opacity.
    Tip,
}

/// The `extension` decides only where the bytes do not, as in TGA.
pub(crate) fn decode(bytes: &[u8], extension: &str) -> Result<DynamicImage> {
    let refusal =
        |cause: &dyn std::fmt::Display| Error::new(format_args!("it cannot be read as an image: {cause}"));
    let mut reader = ImageReader::new(Cursor::new(bytes));
    ImageFormat::from_extension(extension).into_iter().for_each(|format| reader.set_format(format));
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    limits.max_alloc = Some(DECODING_BYTES);
    reader.limits(limits);
    let image =
        reader.with_guessed_format().map_err(|cause| refusal(&cause))?.decode().map_err(
            |cause| match cause {
                image::ImageError::Limits(_) => Error::new(format_args!(
                    "the image is too large: the limit is {MAX_SIDE} pixels a side and 2 GB"
                )),
                cause => refusal(&cause),
            },
        )?;
    ensure!(image.width() > 0 && image.height() > 0, "the image has no pixels");
    Ok(image)
}

/// Doing this twice gives the same bytes as doing it once.
pub(crate) fn normalised(image: DynamicImage, purpose: Use) -> Result<Vec<u8>> {
    let is_linear = matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
    let image = if is_linear { in_unit_range(image, purpose) } else { image };
    let (width, height) = (image.width().min(KEPT_SIDE), image.height().min(KEPT_SIDE));
    let image = image.resize_exact(width, height, FilterType::Triangle);
    let kept: DynamicImage = match purpose {
        Use::Colour | Use::Normal => image.into_rgb8().into(),
        Use::Height => image.into_luma16().into(),
        Use::Tip => {
            let image = image.into_luma_alpha16();
            let covered =
                |x, y| [(image[(x, y)].0.map(u32::from).iter().product::<u32>() / 65535) as u16].into();
            DynamicImage::ImageLuma16(image::ImageBuffer::from_fn(width, height, covered))
        }
    };
    let mut png = Cursor::new(Vec::new());
    kept.write_to(&mut png, ImageFormat::Png).map_err(Error::new)?;
    Ok(png.into_inner())
}

/// Floating-point images hold linear light, or heights in any unit.
fn in_unit_range(image: DynamicImage, purpose: Use) -> DynamicImage {
    let mut image = image.into_rgb32f();
    image.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
    let (low, high) =
        image.iter().fold((0.0_f32, 1.0_f32), |(low, high), &value| (low.min(value), high.max(value)));
    for pixel in image.pixels_mut() {
        pixel.0 = match purpose {
            Use::Colour => Colour::from_linear(pixel.0.into()).to_unit().into(),
            Use::Normal => pixel.0,
            Use::Height | Use::Tip => pixel.0.map(|value| (value - low) / (high - low)),
        };
    }
    image.into()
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
