//! Reads a TIFF's samples: classic or BigTIFF, in strips or tiles, with any internal mask.

use std::sync::{Arc, Mutex, PoisonError};

use exr::prelude::f16;
use glam::{USizeVec2, UVec2};
use tiff_reader::source::TiffSource;
use tiff_reader::{ExtraSample, Ifd, OpenOptions, PhotometricInterpretation, TiffError, TiffFile};

use super::bands::{self, ALPHA, RGB};
use super::geotiff::GeoTiffTags;
use super::input::needs_converting;
use super::samples::{NumberKind, SampleFormat};
use super::{BandRequest, ByteOrder, DecodedRaster, HeightScale, RasterInput, check_size, damaged};
use crate::error::{Error, Result, ensure};
use crate::formats::ImportNote;

const SUBFILE_TYPE: u16 = 254;
const OVERVIEW: u32 = 1;
const MASK: u32 = 4;
const SIGNED: u16 = 2;
const FLOAT: u16 = 3;
const ORIENTATION: u16 = 274;
/// Roughly this many bytes are decoded at a time, so that only the selected bands are held in full.
const CHUNK_BYTES: usize = 8 << 20;
const NATIVE: ByteOrder = if cfg!(target_endian = "big") { ByteOrder::Big } else { ByteOrder::Little };

struct TiffInput {
    input: Mutex<RasterInput>,
    length: u64,
}

impl TiffSource for TiffInput {
    fn len(&self) -> u64 {
        self.length
    }

    fn read_exact_at(&self, offset: u64, count: usize) -> Result<Vec<u8>, TiffError> {
        let available = self.length.saturating_sub(offset);
        if count as u64 > available {
            return Err(TiffError::Truncated { offset, needed: count as u64, available });
        }
        let mut bytes = vec![0; count];
        let mut input = self.input.lock().unwrap_or_else(PoisonError::into_inner);
        input.read_at(offset, &mut bytes).map_err(|cause| TiffError::Other(cause.to_string()))?;
        Ok(bytes)
    }
}

/// The strips or tiles of one image.
struct TiffBlocks {
    size: USizeVec2,
    across: usize,
    /// Whether each block is omitted from a sparse file.
    is_absent: Vec<bool>,
}

struct TiffImageReader {
    source: Arc<TiffInput>,
    path: String,
}

fn size_of_image(image: &Ifd) -> USizeVec2 {
    UVec2::new(image.width(), image.height()).as_usizevec2()
}

fn number_in(image: &Ifd, tag: u16) -> Option<u32> {
    image.tag(tag)?.value.as_u32()
}

fn is_half_float(image: &Ifd) -> bool {
    let first = |values: Result<Vec<u16>, TiffError>| values.ok()?.first().copied();
    (first(image.sample_format()), first(image.bits_per_sample())) == (Some(FLOAT), Some(16))
}

impl TiffImageReader {
    /// The decoded sample format, the samples per pixel, and the significant bits per sample.
    fn samples(&self, image: &Ifd, as_colours: bool) -> Result<(SampleFormat, usize, u16)> {
        if is_half_float(image) {
            return Ok((
                SampleFormat::new(NumberKind::Float, 16, NATIVE)?,
                image.samples_per_pixel().max(1).into(),
                16,
            ));
        }
        let layout = if as_colours { image.decoded_raster_layout() } else { image.raster_layout() };
        let layout = layout.map_err(|cause| self.convert_error(cause))?;
        let number = match layout.sample_format {
            SIGNED => NumberKind::Signed,
            FLOAT => NumberKind::Float,
            _ => NumberKind::Unsigned,
        };
        let sample = SampleFormat::new(number, 8 * layout.bytes_per_sample, NATIVE)?;
        Ok((sample, layout.samples_per_pixel.max(1), layout.bits_per_sample))
    }

    fn convert_error(&self, cause: TiffError) -> Error {
        match cause {
            TiffError::UnsupportedCompression(_)
            | TiffError::UnsupportedPredictor(_)
            | TiffError::UnsupportedBitsPerSample(_)
            | TiffError::UnsupportedSampleFormat(_) => {
                needs_converting(&self.path, format_args!("it is a TIFF with an {cause}"))
            }
            cause => damaged(cause),
        }
    }

    /// Validates the block layout up front, rejecting files that would otherwise fail late or decode very slowly.
    fn blocks(&self, image: &Ifd) -> Result<TiffBlocks> {
        let bits = image
            .bits_per_sample()
            .map_err(|cause| self.convert_error(cause))?
            .into_iter()
            .max()
            .unwrap_or(1);
        let bytes = usize::from(image.samples_per_pixel()) * usize::from(bits.div_ceil(8));
        let whole = size_of_image(image);
        bands::check_count(image.samples_per_pixel().into())?;
        check_size(whole, bytes)?;
        let tile = image.tile_width().zip(image.tile_height()).map(UVec2::from);
        let strip = UVec2::new(image.width(), image.rows_per_strip().min(image.height()));
        let size = tile.unwrap_or(strip).max(UVec2::ONE).as_usizevec2();
        let counts = (whole + size - 1) / size;
        let padded = (counts * size).as_dvec2().element_product() * bytes as f64;
        ensure!(
            padded <= (4 * whole.element_product() * bytes + (128 << 20)) as f64,
            "it is damaged: its tiles of {}×{} samples are far larger than it is",
            size.x,
            size.y
        );
        let offsets = image.tile_offsets().or(image.strip_offsets()).unwrap_or_default();
        let lengths = image.tile_byte_counts().or(image.strip_byte_counts()).unwrap_or_default();
        let blocks = offsets.iter().zip(&lengths);
        let needed = counts.element_product();
        ensure!(
            blocks.len() >= needed,
            "it is damaged: it has {} of its {needed} strips or tiles",
            blocks.len()
        );
        // Some writers overstate the last block, so only its start must be there.
        let last = blocks.clone().map(|(&offset, _)| offset).max().unwrap_or(0);
        ensure!(last < self.source.length, "it is truncated: its samples go on past byte {last}");
        let is_absent = Vec::from_iter(blocks.map(|(&offset, &length)| offset == 0 || length == 0));
        ensure!(is_absent.contains(&false), "it is a sparse TIFF with no samples at all");
        Ok(TiffBlocks { size, across: counts.x, is_absent })
    }

    /// Uses the `tiff` crate, since `tiff-reader` supports `f16` only with a version of `half` that wgpu rules out.
    fn read_half_floats(&self) -> Result<Vec<u8>> {
        let mut input = self.source.input.lock().unwrap_or_else(PoisonError::into_inner);
        input.stream.rewind().map_err(damaged)?;
        let mut limits = tiff::decoder::Limits::default();
        // `check_size` is the limit on these.
        limits.decoding_buffer_size = usize::MAX;
        limits.intermediate_buffer_size = usize::MAX;
        let decoder = tiff::decoder::Decoder::new(&mut input.stream);
        match decoder.and_then(|decoder| decoder.with_limits(limits).read_image()) {
            Ok(tiff::decoder::DecodingResult::F16(floats)) => {
                Ok(floats.into_iter().flat_map(f16::to_ne_bytes).collect())
            }
            Ok(_) => Err(damaged("its first image is not the one that it describes")),
            Err(tiff::TiffError::UnsupportedError(cause)) => Err(needs_converting(&self.path, cause)),
            Err(cause) => Err(damaged(cause)),
        }
    }

    /// Passes the image's pixels to `take`, a few rows at a time.
    fn read(&self, image: &Ifd, as_colours: bool, mut take: impl FnMut(&[u8])) -> Result<TiffBlocks> {
        let size = size_of_image(image);
        let blocks = self.blocks(image)?;
        if is_half_float(image) {
            take(&self.read_half_floats()?);
            return Ok(blocks);
        }
        let planes = usize::from(image.samples_per_pixel());
        // Cache a row of blocks, so that a block taller than one chunk is decoded only once.
        let options = OpenOptions {
            block_cache_bytes: usize::MAX,
            block_cache_slots: blocks.across * if image.planar_configuration() == 1 { 1 } else { planes },
            decode_output_bytes: usize::MAX,
            ..OpenOptions::default()
        };
        let file = TiffFile::from_source_with_options(self.source.clone(), options).map_err(damaged)?;
        let fitting = (CHUNK_BYTES / (size.x * planes * size_of::<f32>())).max(1);
        let rows = if fitting > blocks.size.y { fitting - fitting % blocks.size.y } else { fitting };
        for row in (0..size.y).step_by(rows) {
            let rows = rows.min(size.y - row);
            let chunk = if as_colours {
                file.read_decoded_window_bytes_from_ifd(image, row, 0, rows, size.x)
            } else {
                file.read_window_bytes_from_ifd(image, row, 0, rows, size.x)
            };
            take(&chunk.map_err(|cause| self.convert_error(cause))?);
        }
        Ok(blocks)
    }
}

fn band_names(image: &Ifd, count: usize, is_rgb: bool, tags: &GeoTiffTags) -> Vec<String> {
    let extras = image.extra_samples().unwrap_or_default();
    let name = |band: usize| match (band + extras.len()).checked_sub(count).map(|extra| extras[extra]) {
        Some(ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha) if band > 0 => ALPHA.into(),
        _ if is_rgb && band < 3 => RGB[band].into(),
        // Photoshop leaves an alpha channel unspecified.
        _ if is_rgb && count == 4 && !tags.is_georeferenced() => ALPHA.into(),
        _ => tags.description(band).unwrap_or_else(|| bands::numbered(band)),
    };
    (0..count).map(name).collect()
}

pub(super) fn decode(input: RasterInput, wanted: BandRequest) -> Result<DecodedRaster> {
    let path = input.path.clone();
    let length = input.length;
    let reader = TiffImageReader { source: Arc::new(TiffInput { input: Mutex::new(input), length }), path };
    let file = TiffFile::from_source(reader.source.clone()).map_err(|cause| reader.convert_error(cause))?;
    let of_type = |wanted: u32| {
        let has_type =
            |image: &&Ifd| number_in(image, SUBFILE_TYPE).unwrap_or(0) & (OVERVIEW | MASK) == wanted;
        file.ifds().iter().find(has_type)
    };
    let image = of_type(0).or(file.ifds().first()).ok_or_else(|| damaged("it holds no image"))?;
    let size = size_of_image(image);
    let tags = GeoTiffTags::of(image);
    check_size(size, 1)?;

    use PhotometricInterpretation::{Mask, MinIsBlack, MinIsWhite, Palette, Rgb};
    let (as_colours, is_rgb) = match image.photometric_interpretation_enum() {
        Some(Rgb) => (false, true),
        None | Some(MinIsBlack | Mask) => (false, false),
        // A DEM's palette only says how to display its heights.
        Some(Palette | MinIsWhite) if tags.is_georeferenced() && wanted != BandRequest::Colour => {
            (false, false)
        }
        Some(other) => (true, other != MinIsWhite),
    };
    let (sample, count, bits) = reader.samples(image, as_colours)?;
    let selection = bands::choose(band_names(image, count, is_rgb, &tags), wanted)?;

    reader.blocks(image)?;
    let mut raster = sample.allocate_raster(size, selection.kept.len())?;
    let blocks = reader.read(image, as_colours, |chunk| {
        let chosen = chunk.chunks_exact(count * sample.bytes).flat_map(|pixel| {
            selection.kept.iter().map(move |band| &pixel[band * sample.bytes..][..sample.bytes])
        });
        sample.append(chosen, &mut raster.values);
    })?;
    ensure!(raster.values.len() == size.element_product() * selection.kept.len(), "it is damaged");
    if usize::from(bits) < 8 * sample.bytes {
        raster.full_scale = f64::from(bits).exp2() - 1.0;
    }
    let metadata = tags.metadata(selection.kept[0], &mut raster.notes);

    if wanted != BandRequest::Colour {
        // Without a no-data value, GDAL reads a sparse file's missing blocks as zeros.
        if metadata.no_data.is_some() && blocks.is_absent.contains(&true) {
            let plane = if image.planar_configuration() == 1 { 0 } else { selection.kept[0] };
            let first = plane * blocks.across * size.y.div_ceil(blocks.size.y);
            raster.mask_where(|_, sample| {
                let block = USizeVec2::new(sample % size.x, sample / size.x) / blocks.size;
                blocks.is_absent.get(first + block.y * blocks.across + block.x) == Some(&true)
            });
        }
        if let Some(mask) =
            of_type(MASK).filter(|mask| size_of_image(mask) == size && !std::ptr::eq(*mask, image))
        {
            let mut is_known = Vec::new();
            reader.read(mask, false, |chunk| is_known.extend_from_slice(chunk))?;
            ensure!(
                is_known.len() == size.element_product(),
                "it is damaged: its mask has too many bits per pixel"
            );
            raster.mask_where(|_, sample| is_known[sample] == 0);
        }
    }
    let pages = file
        .ifds()
        .iter()
        .filter(|image| number_in(image, SUBFILE_TYPE).unwrap_or(0) & (OVERVIEW | MASK) == 0)
        .count();
    if pages > 1 {
        raster.notes.push(ImportNote::new(format!(
            "It has {pages} pages, and the first is read. GDAL names the second GTIFF_DIR:2:FILE"
        )));
    }
    if tags.is_georeferenced() {
        raster.scale = Some(HeightScale::METRES);
    } else if let Some(orientation) = number_in(image, ORIENTATION) {
        raster.apply_orientation(orientation);
    }
    selection.apply_to(&mut raster);
    Ok((raster, metadata))
}
