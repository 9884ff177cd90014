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

/// The files of the tiled heightmap that `path` belongs to, by column and row, or else just `path`.
fn tiled_set_files(path: &Path, is_alone: bool) -> Result<BTreeMap<(u32, u32), PathBuf>> {
    let family = match mosaic::parse_tile_name(&name_of(path)) {
        Some((family, _)) if !is_alone && path.is_file() => family,
        _ => return Ok([((0, 0), path.to_owned())].into()),
    };
    let mut set = BTreeMap::new();
    for entry in fs::read_dir(path.with_file_name(".")).in_file(path)? {
        let tile = path.with_file_name(entry.in_file(path)?.file_name());
        if let Some((_, position)) =
            mosaic::parse_tile_name(&name_of(&tile)).filter(|(other, _)| *other == family)
        {
            let is_new = set.insert(position, tile).is_none();
            ensure!(
                is_new,
                Error::new(format_args!(
                    "two files of the tiled heightmap are tile x{}_y{}",
                    position.0, position.1
                ))
                .in_file(path)
            );
        }
    }
    Ok(set)
}

/// Reads a raster and, unless `is_alone`, joins it with the other tiles of its tiled heightmap.
fn read_raster(path: &Path, options: RasterOptions, is_alone: bool, progress: &Progress) -> Result<Raster> {
    let set = tiled_set_files(path, is_alone)?;
    let mut folder = DiskFolder::containing(path);
    let shape = mosaic::mosaic_size(&set).in_file(path)?;
    let tiles = set.iter().enumerate().map(|(number, (&position, file))| {
        let tile =
            raster_file::read_in(&mut folder, file, options, progress.nth_subrange(number, set.len()))?;
        tile.check_as_tile(shape)
            .map_err(|cause| cause.reworded(|cause| format!("as one tile of a tiled heightmap, {cause}")))
            .in_file(path)?;
        Ok((position, tile))
    });
    mosaic::join(tiles.collect::<Result<_>>()?).in_file(path)
}

pub(crate) fn read(path: &Path, decoding: &HeightmapOptions, progress: &Progress) -> Result<Heightmap> {
    let read_fraction = if decoding.smooth { 0.3 } else { 1.0 };
    let raster =
        read_raster(path, decoding.raster_options(), decoding.alone, &progress.subrange(0.0..read_fraction))?;
    Heightmap::new(raster, decoding, &progress.subrange(read_fraction..1.0)).in_file(path)
}

/// Reads a weight map. A RAW file is assumed to have the size given for its heightmap, if its length matches.
pub(crate) fn read_weights(
    path: &Path,
    bands: BandRequest,
    heights: &HeightmapOptions,
    progress: &Progress,
) -> Result<Raster> {
    let fits = |&(columns, rows): &(u32, u32)| {
        let length = fs::metadata(path).map_or(0, |metadata| metadata.len());
        let samples = u64::from(columns) * u64::from(rows);
        [1, 2, 4].map(|bytes| samples.saturating_mul(bytes)).contains(&length)
    };
    let options = RasterOptions { bands, raw_size: heights.raw_size.filter(fits), byte_order: None };
    read_raster(path, options, heights.alone, progress)
}

/// Loads the sources that the import still lacks. File names are relative to `folder`, and are then made absolute, so
/// that a script saved elsewhere finds them.
pub(crate) fn load_import_sources(import: &mut ImportLand, folder: &Path, progress: &Progress) -> Result<()> {
    let heightmap = match import.sources.heightmap.take() {
        Some(heightmap) => heightmap,
        None => Arc::new(read(&folder.join(&import.file), &import.heightmap_options(), progress)?),
    };
    let weights = import.paint.iter().map(|(file, materials)| {
        let path = folder.join(file);
        let bands = WeightRaster::bands(materials.len());
        let raster = read_weights(&path, bands, &import.heightmap_options(), &progress.subrange(1.0..1.0))?;
        WeightRaster::new(raster, materials.len()).in_file(&path).map(Arc::new)
    });
    import.sources = ImportSources { heightmap: Some(heightmap), weights: weights.collect::<Result<_>>()? };
    for file in import.paint.iter_mut().map(|(file, _)| file).chain([&mut import.file]) {
        *file = path::absolute(folder.join(&file)).in_file(folder)?.to_string_lossy().into();
    }
    Ok(())
}

pub(crate) fn load_sources(edit: &mut Edit, folder: &Path, progress: &Progress) -> Result<()> {
    if let Some(import) = edit.land_import_mut() {
        load_import_sources(import, folder, progress)?;
    }
    Ok(())
}
