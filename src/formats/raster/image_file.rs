//! PNG, JPEG, TGA, WebP and BMP. Gamma is ignored.

use std::io::Read;

use glam::UVec2;
use image::{ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::bands::{self, ALPHA, RGB};
use super::input::needs_converting;
use super::samples::try_zeroed;
use super::{
    BandRequest, DecodedRaster, Raster, RasterInput, RasterMetadata, SampleBuffer, check_size, damaged,
};
use crate::error::{Result, ensure};
use crate::formats::ImportNote;

/// Whether a WebP file is lossy, judging by its first image chunk. Fails if the file is shorter than it declares, since
/// the lossy decoder would invent the missing data.
fn is_lossy_webp(input: &mut RasterInput) -> Result<bool> {
    let mut chunk = [0; 8];
    let length = |chunk: [u8; 8]| u64::from_le_bytes(chunk) >> 32;
    input.stream.read_exact(&mut chunk).map_err(damaged)?;
    let whole = length(chunk) + 8;
    ensure!(input.length >= whole, "it is truncated: it has {} of its {whole} bytes", input.length);
    let mut offset = 12;
    while input.read_at(offset, &mut chunk).is_ok()
        && !chunk.starts_with(b"VP8 ")
        && !chunk.starts_with(b"VP8L")
    {
        offset += 8 + length(chunk).next_multiple_of(2);
    }
    input.stream.rewind().map_err(damaged)?;
    Ok(chunk.starts_with(b"VP8 "))
}

pub(super) fn decode(
    format: ImageFormat,
    mut input: RasterInput,
    request: BandRequest,
) -> Result<DecodedRaster> {
    let lossy = match format {
        ImageFormat::Jpeg => Some("a JPEG"),
        ImageFormat::WebP if is_lossy_webp(&mut input)? => Some("a lossy WebP"),
        _ => None,
    };
    let convert_error = |cause| match cause {
        ImageError::Unsupported(cause) => needs_converting(&input.path, cause),
        cause => damaged(cause),
    };
    let mut decoder = ImageReader::with_format(input.stream, format).into_decoder().map_err(convert_error)?;
    let size = UVec2::from(decoder.dimensions()).as_usizevec2();
    let colour = decoder.color_type();
    check_size(size, colour.bytes_per_pixel().into())?;
    let orientation = decoder.orientation().ok();
    let channels = usize::from(colour.channel_count());
    let count = size.element_product() * channels;
    let values = if colour.bytes_per_pixel() == colour.channel_count() {
        let mut bytes = try_zeroed(count)?;
        if let ImageFormat::WebP | ImageFormat::Jpeg = format {
            // These decoders allocate up to 6 more bytes per pixel and abort if that fails, so try the allocation
            // first.
            std::hint::black_box(try_zeroed::<[u8; 6]>(size.element_product())?);
        }
        decoder.read_image(&mut bytes).map_err(convert_error)?;
        SampleBuffer::U8(bytes)
    } else {
        let mut words = try_zeroed::<u16>(count)?;
        decoder.read_image(bytemuck::cast_slice_mut(&mut words)).map_err(convert_error)?;
        SampleBuffer::U16(words)
    };
    let mut raster = Raster::new(size, values);
    raster.apply_orientation(orientation.map_or(1, |orientation| orientation.to_exif().into()));
    if let Some(kind) = lossy {
        raster.notes.push(ImportNote::new(format!("It is {kind}, whose blocks will show in the land")));
    }

    let colours = if colour.has_color() { &RGB[..] } else { &["grey"] };
    let names = colours.iter().chain(colour.has_alpha().then_some(&ALPHA)).map(|&name| name.into());
    let selection = bands::choose(names.collect(), request)?;
    raster.retain_channels(&selection.kept);
    let metadata = RasterMetadata { band: selection.kept[0], ..RasterMetadata::default() };
    selection.apply_to(&mut raster);
    Ok((raster, metadata))
}
