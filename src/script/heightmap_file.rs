//! Reading the heightmaps and weight maps that an import names.

use std::collections::BTreeMap;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use super::raster_file::{self, DiskFolder, name_of};
use crate::edit::{Edit, ImportLand, ImportSources};
use crate::error::{Error, InFile, Result, ensure};
use crate::formats::heightmap::{Heightmap, HeightmapOptions, WeightRaster, mosaic};
use crate::formats::raster::{BandRequest, Raster, RasterOptions};
use crate::progress::Progress;

/// The tiles of the file's set, by column and row; or the file alone.
fn tiled_set_files(path: &Path, is_alone: bool) -> Result<BTreeMap<(u32, u32), PathBuf>> {
    let Some((family, _)) = mosaic::parse_tile_name(&name_of(path)).filter(|_| !is_alone && path.is_file())
    else {
        return Ok([((0, 0), path.to_owned())].into());
    };
    let mut set = BTreeMap::new();
    for entry in fs::read_dir(path.with_file_name(".")).in_file(path)? {
        let tile = path.with_file_name(entry.in_file(path)?.file_name());
        if let Some((_, place)) =
            mosaic::parse_tile_name(&name_of(&tile)).filter(|(other, _)| *other == family)
        {
            let is_new = set.insert(place, tile).is_none();
            ensure!(
                is_new,
                Error::new(format_args!("two files of its set are tile x{}_y{}", place.0, place.1))
                    .in_file(path)
            );
        }
    }
    Ok(set)
}

/// With the rest of its tiled set, unless it `is_alone`.
fn read_raster(path: &Path, options: RasterOptions, is_alone: bool, monitor: &Progress) -> Result<Raster> {
    let (set, mut folder) = (tiled_set_files(path, is_alone)?, DiskFolder::containing(path));
    let shape = mosaic::mosaic_size(&set).in_file(path)?;
    let tiles = set.iter().enumerate().map(|(number, (&place, file))| {
        let tile = raster_file::read_in(&mut folder, file, options, monitor.nth_subrange(number, set.len()))?;
        tile.check_as_tile(shape)
            .map_err(|cause| cause.reworded(|cause| format!("with its set, {cause}")))
            .in_file(path)?;
        Ok((place, tile))
    });
    mosaic::join(tiles.collect::<Result<_>>()?).in_file(path)
}

pub(crate) fn read(path: &Path, decoding: &HeightmapOptions, monitor: &Progress) -> Result<Heightmap> {
    let reading = if decoding.smooth { 0.3 } else { 1.0 };
    let raster = read_raster(path, decoding.raster_options(), decoding.alone, &monitor.part(0.0..reading))?;
    Heightmap::new(raster, decoding, &monitor.part(reading..1.0)).in_file(path)
}

/// A RAW weight map is taken to have the size that its heightmap was given, if that fits it.
pub(crate) fn read_weights(
    path: &Path,
    bands: BandRequest,
    heights: &HeightmapOptions,
    monitor: &Progress,
) -> Result<Raster> {
    let fits = |&(columns, rows): &(u32, u32)| {
        let (length, samples) =
            (fs::metadata(path).map_or(0, |about| about.len()), u64::from(columns) * u64::from(rows));
        [1, 2, 4].map(|bytes| samples.saturating_mul(bytes)).contains(&length)
    };
    let options = RasterOptions { bands, raw_size: heights.raw_size.filter(fits), byte_order: None };
    read_raster(path, options, heights.alone, monitor)
}

/// Reads what the import still lacks. Its files are named relative to `folder`, and afterwards in full, so that a
/// script saved elsewhere finds them.
pub(crate) fn load_import_sources(import: &mut ImportLand, folder: &Path, monitor: &Progress) -> Result<()> {
    let heightmap = match import.sources.heightmap.take() {
        Some(heightmap) => heightmap,
        None => Arc::new(read(&folder.join(&import.file), &import.decoding(), monitor)?),
    };
    let weights = import.paint.iter().map(|(file, materials)| {
        let path = folder.join(file);
        let bands = WeightRaster::bands(materials.len());
        let raster = read_weights(&path, bands, &import.decoding(), &monitor.part(1.0..1.0))?;
        WeightRaster::new(raster, materials.len()).in_file(&path).map(Arc::new)
    });
    import.sources = ImportSources { heightmap: Some(heightmap), weights: weights.collect::<Result<_>>()? };
    for file in import.paint.iter_mut().map(|(file, _)| file).chain([&mut import.file]) {
        *file = path::absolute(folder.join(&file)).in_file(folder)?.to_string_lossy().into();
    }
    Ok(())
}

pub(crate) fn load_sources(edit: &mut Edit, folder: &Path, monitor: &Progress) -> Result<()> {
    edit.land_import_mut().map_or(Ok(()), |import| load_import_sources(import, folder, monitor))
}
