//! Reading the heightmaps and weight maps that an import names.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use crate::edit::{Edit, ImportLand, Sources};
use crate::error::{InFile, Result, ensure};
use crate::formats::heightmap::{Decoding, Heightmap, Raster, Weights, mosaic};
use crate::monitor::Monitor;

/// Decoders report no progress, but they read as they go.
struct Watched {
    file: File,
    read: u64,
    length: u64,
    monitor: Monitor,
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.monitor.report((self.read as f32 / self.length as f32).min(1.0)).map_err(io::Error::other)?;
        self.file.read(buffer).inspect(|&count| self.read += count as u64)
    }
}

impl Seek for Watched {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn read_one(path: &Path, decoding: &Decoding, monitor: Monitor) -> Result<Raster> {
    let about = fs::metadata(path).in_file(path)?;
    ensure!(about.is_file(), "{}: it is not a file", path.display());
    let file = Watched { file: File::open(path).in_file(path)?, read: 0, length: about.len(), monitor };
    Raster::decode(&name_of(path), about.len(), BufReader::with_capacity(1 << 16, file), decoding)
        .in_file(path)
}

/// The tiles of the file's set, by column and row; or the file alone.
fn set_of(path: &Path, is_alone: bool) -> Result<BTreeMap<(u32, u32), PathBuf>> {
    let Some((family, _)) = mosaic::place_in_set(&name_of(path)).filter(|_| !is_alone && path.is_file())
    else {
        return Ok([((0, 0), path.to_owned())].into());
    };
    let mut set = BTreeMap::new();
    for entry in fs::read_dir(path.with_file_name(".")).in_file(path)? {
        let tile = path.with_file_name(entry.in_file(path)?.file_name());
        if let Some((_, place)) = mosaic::place_in_set(&name_of(&tile)).filter(|(other, _)| *other == family)
        {
            let is_new = set.insert(place, tile).is_none();
            ensure!(is_new, "{}: two files of its set are tile x{}_y{}", path.display(), place.0, place.1);
        }
    }
    Ok(set)
}

pub(crate) fn read_raster(path: &Path, decoding: &Decoding, monitor: &Monitor) -> Result<Raster> {
    let set = set_of(path, decoding.alone)?;
    let shape = mosaic::shape_of(&set).in_file(path)?;
    let tiles = set.iter().enumerate().map(|(number, (&place, file))| {
        let tile = read_one(file, decoding, monitor.nth(number, set.len()))?;
        tile.check_as_tile(shape).map_err(|cause| format!("with its set, {cause}")).in_file(path)?;
        Ok((place, tile))
    });
    mosaic::join(tiles.collect::<Result<_>>()?).in_file(path)
}

pub(crate) fn read(path: &Path, decoding: &Decoding, monitor: &Monitor) -> Result<Heightmap> {
    let reading = if decoding.smooth { 0.3 } else { 1.0 };
    let raster = read_raster(path, decoding, &monitor.part(0.0..reading))?;
    Heightmap::new(raster, decoding, &monitor.part(reading..1.0)).in_file(path)
}

/// Reads what the import still lacks. Its files are named relative to `folder`, and afterwards in full, so that a
/// script saved elsewhere finds them.
pub(crate) fn fetch_import(import: &mut ImportLand, folder: &Path, monitor: &Monitor) -> Result<()> {
    let heightmap = match import.sources.heightmap.take() {
        Some(heightmap) => heightmap,
        None => Arc::new(read(&folder.join(&import.file), &import.decoding(), monitor)?),
    };
    let decoding = Decoding { alone: import.alone, ..Decoding::default() };
    let weights = import.paint.iter().map(|(file, materials)| {
        let path = folder.join(file);
        let raster = read_raster(&path, &decoding, &monitor.part(1.0..1.0))?;
        Weights::new(raster, materials.len()).in_file(&path).map(Arc::new)
    });
    import.sources = Sources { heightmap: Some(heightmap), weights: weights.collect::<Result<_>>()? };
    for file in import.paint.iter_mut().map(|(file, _)| file).chain([&mut import.file]) {
        *file = path::absolute(folder.join(&file)).in_file(folder)?.to_string_lossy().into();
    }
    Ok(())
}

pub(crate) fn fetch(edit: &mut Edit, folder: &Path, monitor: &Monitor) -> Result<()> {
    edit.land_import_mut().map_or(Ok(()), |import| fetch_import(import, folder, monitor))
}
