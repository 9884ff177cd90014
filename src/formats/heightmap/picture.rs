//! PNG, and the other pictures that a weight map may come as. Gamma is ignored.

use std::io::{BufRead, Seek};

use glam::UVec2;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::Note;
use super::raster::{Codes, Raster, check_size, damaged};
use crate::error::Result;

pub(super) fn decode(name: &str, file: impl BufRead + Seek) -> Result<Raster> {
    let named = ImageFormat::from_path(name).map_err(damaged)?;
    let reader = ImageReader::with_format(file, named).with_guessed_format().map_err(damaged)?;
    let is_lossy = reader.format() == Some(ImageFormat::Jpeg);
    let decoder = reader.into_decoder().map_err(damaged)?;
    let size = UVec2::from(decoder.dimensions()).as_usizevec2();
    check_size(size, decoder.color_type().bytes_per_pixel().into())?;
    let codes = match DynamicImage::from_decoder(decoder).map_err(damaged)? {
        DynamicImage::ImageLuma16(image) => Codes::Word(image.into_raw()),
        DynamicImage::ImageLumaA16(image) => Codes::Word(image.into_raw()),
        DynamicImage::ImageRgb16(image) => Codes::Word(image.into_raw()),
        DynamicImage::ImageRgba16(image) => Codes::Word(image.into_raw()),
        DynamicImage::ImageRgb32F(image) => Codes::Real(image.into_raw()),
        DynamicImage::ImageRgba32F(image) => Codes::Real(image.into_raw()),
        image => Codes::Byte(image.into_bytes()),
    };
    let notes =
        Vec::from_iter(is_lossy.then(|| Note::new("It is a JPEG, whose blocks will show in the land")));
    Ok(Raster { notes, ..Raster::new(size, codes) })
}
