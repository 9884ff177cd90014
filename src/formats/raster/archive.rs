//! Reads a raster from a `.zip` or a `.gz`, which is how SRTM tiles are distributed.

use std::io::Read;

use flate2::bufread::MultiGzDecoder;
use zip::ZipArchive;

use super::input::{RasterInput, SeekableStream, SidecarSource, split_name};
use super::{Raster, RasterFormat, RasterOptions, bands, damaged};
use crate::error::{Error, Result, ensure};

/// Large enough for a one-degree tile at a third of an arc second.
const MAX_MEGABYTES: u64 = 256;

fn require_small(name: &str, bytes: u64) -> Result<()> {
    ensure!(
        bytes <= MAX_MEGABYTES << 20,
        "{name} in it is larger than the limit of {MAX_MEGABYTES} MB for a packed file. Unpack it first"
    );
    Ok(())
}

fn unpack(name: &str, packed: impl Read) -> Result<RasterInput> {
    let mut bytes = Vec::new();
    packed.take((MAX_MEGABYTES << 20) + 1).read_to_end(&mut bytes).map_err(damaged)?;
    require_small(name, bytes.len() as u64)?;
    Ok(RasterInput { path: String::new(), ..RasterInput::of_bytes(name, bytes) })
}

/// A zip archive used as a folder. Entry names include their directories.
struct ZipFolder {
    archive: ZipArchive<Box<dyn SeekableStream>>,
    names: Vec<String>,
}

impl SidecarSource for ZipFolder {
    fn open(&mut self, name: &str) -> Result<Option<RasterInput>> {
        let Some(index) = self.names.iter().position(|other| other.eq_ignore_ascii_case(name)) else {
            return Ok(None);
        };
        let entry = self.archive.by_index(index);
        let entry = entry.map_err(|cause| Error::new(format_args!("{name} cannot be unpacked: {cause}")))?;
        require_small(name, entry.size())?;
        unpack(name, entry).map(Some)
    }
}

impl ZipFolder {
    /// Finds the one raster to import, ignoring the previews and quality grids that often come with a DEM.
    fn only_raster(&self) -> Result<String> {
        let is_hidden = |name: &&String| name.split('/').any(|part| part.starts_with("._"));
        let rasters =
            self.names.iter().filter(|name| !is_hidden(name) && RasterFormat::from_file_name(name).is_some());
        let (images, grids): (Vec<_>, Vec<_>) = rasters
            .partition(|name| matches!(RasterFormat::from_file_name(name), Some(RasterFormat::Image(_))));
        let is_heights = |name: &&String| name.rsplit('/').next().is_some_and(bands::is_height_name);
        let named = Vec::from_iter(grids.iter().copied().filter(is_heights));
        match &[named, grids, images].into_iter().find(|names| !names.is_empty()).unwrap_or_default()[..] {
            [only] => Ok((*only).clone()),
            [] => {
                Err(Error::new("it holds no file that Caldera knows by its name. Unpack it, and choose one"))
            }
            all @ [one, other, ..] => Err(Error::new(format_args!(
                "it holds {} rasters, such as {one} and {other}. Unpack it, and choose one",
                all.len()
            ))),
        }
    }
}

pub(super) fn decode(
    format: RasterFormat,
    input: RasterInput,
    folder: &mut dyn SidecarSource,
    options: RasterOptions,
) -> Result<Raster> {
    if format == RasterFormat::Gzip {
        let (stem, extension) = split_name(&input.name);
        let name = if extension == "gz" { stem } else { &input.name };
        return decode_unpacked(unpack(name, MultiGzDecoder::new(input.stream))?, folder, options);
    }
    let archive = ZipArchive::new(input.stream).map_err(damaged)?;
    let names = archive.file_names().map(|name| name.map(String::from)).collect::<Result<_, _>>();
    let mut zip = ZipFolder { names: names.map_err(damaged)?, archive };
    let name = zip.only_raster()?;
    let unpacked = zip.open(&name)?.ok_or_else(|| damaged(&name))?;
    decode_unpacked(unpacked, &mut zip, options)
}

fn decode_unpacked(
    mut input: RasterInput,
    folder: &mut dyn SidecarSource,
    options: RasterOptions,
) -> Result<Raster> {
    let name = input.name.clone();
    let decoded = RasterFormat::detect(&mut input).and_then(|format| {
        ensure!(
            !matches!(format, RasterFormat::Zip | RasterFormat::Gzip),
            "it is a nested archive. Unpack it first"
        );
        Raster::decode(input, folder, options)
    });
    decoded.map_err(|cause| cause.context(format_args!("{name} in it")))
}
