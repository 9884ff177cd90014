//! A bake's output folder. Each result has a record of its key and its files' checksums, which tells a later bake what
//! is up to date and which files it may delete.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::key::BakeKey;
use super::settings::Baker;
use crate::error::{InFile, Result, ensure};
use crate::world::{Grid, MapPart, TileCoord};

const RECORDS_DIR: &str = "records";
/// An untracked file that a result would overwrite is moved here.
const REPLACED_DIR: &str = "replaced";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct BakeRecord {
    key: u64,
    /// One for each of [`Baker::files`], or `None` where the tile does not need that file.
    checksums: Vec<Option<u32>>,
}

pub(super) struct BakeFolder<'a>(&'a Path);

impl<'a> BakeFolder<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let name = path.display();
        ensure!(!path.is_file(), "{name}: it is a file, not a folder");
        ensure!(
            !path.join(MapPart::Header.file_name()).exists(),
            "{name}: it is a map's own folder; bake into another"
        );
        fs::create_dir_all(path.join(RECORDS_DIR)).in_file(path)?;
        Ok(Self(path))
    }

    fn record_path(&self, baker: Baker, tile: TileCoord) -> PathBuf {
        self.0.join(RECORDS_DIR).join(format!("{tile}.{}.json", baker.name()))
    }

    fn record(&self, baker: Baker, tile: TileCoord) -> Option<BakeRecord> {
        serde_json::from_slice(&fs::read(self.record_path(baker, tile)).ok()?).ok()
    }

    /// The path of each file that a record lists, and whether its checksum still matches.
    fn recorded_files(
        &self,
        record: BakeRecord,
        baker: Baker,
        tile: TileCoord,
    ) -> impl Iterator<Item = Option<(PathBuf, bool)>> {
        baker.files(tile).into_iter().zip(record.checksums).map(|(name, checksum)| {
            let path = self.0.join(name);
            let checksum = checksum?;
            let is_intact = fs::read(&path).is_ok_and(|bytes| crc32fast::hash(&bytes) == checksum);
            Some((path, is_intact))
        })
    }

    pub fn is_up_to_date(&self, baker: Baker, tile: TileCoord, key: BakeKey) -> bool {
        let record = self.record(baker, tile).filter(|record| record.key == key.0);
        record.is_some_and(|record| self.recorded_files(record, baker, tile).flatten().all(|file| file.1))
    }

    /// Writes the record first, so that a baked file is never left untracked.
    pub fn write_result(
        &self,
        baker: Baker,
        tile: TileCoord,
        key: BakeKey,
        files: &[Option<Vec<u8>>],
    ) -> Result<()> {
        self.back_up_untracked(baker, tile, files)?;
        self.discard(baker, tile, |index| files[index].is_none())?;
        let checksums = files.iter().map(|bytes| bytes.as_deref().map(crc32fast::hash)).collect();
        let record_path = self.record_path(baker, tile);
        let record = serde_json::to_vec(&BakeRecord { key: key.0, checksums }).in_file(&record_path)?;
        // The temporary name is fixed, so the next bake overwrites whatever a killed one left behind.
        let staged = record_path.with_extension("part");
        let write = |path: &Path, bytes: &[u8]| {
            fs::create_dir_all(path.with_file_name("")).in_file(path)?;
            fs::write(&staged, bytes).and_then(|()| fs::rename(&staged, path)).in_file(path)
        };
        write(&record_path, &record)?;
        for (name, bytes) in baker.files(tile).into_iter().zip(files) {
            if let Some(bytes) = bytes {
                write(&self.0.join(name), bytes)?;
            }
        }
        Ok(())
    }

    fn back_up_untracked(&self, baker: Baker, tile: TileCoord, files: &[Option<Vec<u8>>]) -> Result<()> {
        let listed = self.record(baker, tile).map(|record| record.checksums).unwrap_or_default();
        for (index, (name, bytes)) in baker.files(tile).into_iter().zip(files).enumerate() {
            let path = self.0.join(&name);
            let backup = self.0.join(REPLACED_DIR).join(&name);
            let is_untracked = bytes.is_some() && listed.get(index).copied().flatten().is_none();
            if is_untracked && fs::read(&path).is_ok_and(|found| Some(found) != *bytes) {
                fs::create_dir_all(backup.with_file_name(""))
                    .and_then(|()| fs::rename(&path, &backup))
                    .in_file(&path)?;
            }
        }
        Ok(())
    }

    /// Deletes a result's unwanted files, except any that have been changed since they were baked.
    fn discard(&self, baker: Baker, tile: TileCoord, is_unwanted: impl Fn(usize) -> bool) -> Result<()> {
        let Some(record) = self.record(baker, tile) else { return Ok(()) };
        for (index, file) in self.recorded_files(record, baker, tile).enumerate() {
            if let Some((path, is_intact)) = file
                && is_intact
                && is_unwanted(index)
            {
                delete(&path)?;
            }
        }
        Ok(())
    }

    /// Deletes the results of tiles that the map does not have. Returns how many there were.
    pub fn prune(&self, grid: Grid) -> Result<usize> {
        let recorded = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let (tile, baker) = name.strip_suffix(".json")?.split_once('.')?;
            Some((
                Baker::VARIANTS.iter().copied().find(|known| known.name() == baker)?,
                TileCoord::parse(tile)?,
            ))
        };
        let entries = fs::read_dir(self.0.join(RECORDS_DIR)).in_file(self.0)?.flatten();
        let is_stale = |&(baker, tile): &_| {
            !grid.contains(TileCoord::centre(tile)) && self.record(baker, tile).is_some()
        };
        let stale = Vec::from_iter(entries.filter_map(recorded).filter(is_stale));
        for &(baker, tile) in &stale {
            self.discard(baker, tile, |_| true)?;
            delete(&self.record_path(baker, tile))?;
        }
        Ok(stale.len())
    }
}

/// A missing file is not an error: another shard may have deleted it first.
fn delete(path: &Path) -> Result<()> {
    fs::remove_file(path)
        .or_else(|cause| if cause.kind() == ErrorKind::NotFound { Ok(()) } else { Err(cause) })
        .in_file(path)
}
