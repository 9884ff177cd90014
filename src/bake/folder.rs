//! A bake's folder. Beside each result is a record of its key and its files' checksums, which tells a later bake what
//! is up to date, and what is its own to delete.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{BakeKey, Baker};
use crate::error::{InFile, Result, ensure};
use crate::world::{Grid, MapPart, TileCoord};

const RECORDS_DIR: &str = "records";
/// Takes any file that is in a result's way and that no record lists.
const REPLACED_DIR: &str = "replaced";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct BakeRecord {
    key: u64,
    /// For each of [`Baker::files`]; none for one that the tile does not need.
    checksums: Vec<Option<u32>>,
}

pub(super) struct BakeFolder<'a>(&'a Path);

impl<'a> BakeFolder<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let place = path.display();
        ensure!(!path.is_file(), "{place}: it is a file, not a folder");
        ensure!(
            !path.join(MapPart::Header.file_name()).exists(),
            "{place}: it is a map's own folder; bake into another"
        );
        fs::create_dir_all(path.join(RECORDS_DIR)).in_file(path).map(|()| Self(path))
    }

    fn record_path(&self, baker: Baker, tile: TileCoord) -> PathBuf {
        self.0.join(RECORDS_DIR).join(format!("{tile}.{}.json", baker.name()))
    }

    fn record(&self, baker: Baker, tile: TileCoord) -> Option<BakeRecord> {
        serde_json::from_slice(&fs::read(self.record_path(baker, tile)).ok()?).ok()
    }

    /// Each file that a record lists, and whether it is still as it was written.
    fn recorded_files(
        &self,
        record: BakeRecord,
        baker: Baker,
        tile: TileCoord,
    ) -> impl Iterator<Item = Option<(PathBuf, bool)>> {
        baker.files(tile).into_iter().zip(record.checksums).map(|(name, checksum)| {
            let (path, checksum) = (self.0.join(name), checksum?);
            let is_intact = fs::read(&path).is_ok_and(|bytes| crc32fast::hash(&bytes) == checksum);
            Some((path, is_intact))
        })
    }

    pub fn is_up_to_date(&self, baker: Baker, tile: TileCoord, key: BakeKey) -> bool {
        let record = self.record(baker, tile).filter(|record| record.key == key.0);
        record.is_some_and(|record| self.recorded_files(record, baker, tile).flatten().all(|file| file.1))
    }

    /// The record goes first, so that no file of ours is ever without one.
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
        // One name serves every try, so a bake that is killed leaves nothing that the next does not clear away.
        let staged = record_path.with_extension("part");
        let write = |path: &Path, bytes: &[u8]| {
            fs::create_dir_all(path.with_file_name("")).in_file(path)?;
            fs::write(&staged, bytes).and_then(|()| fs::rename(&staged, path)).in_file(path)
        };
        write(&record_path, &record)?;
        let named = baker.files(tile).into_iter().zip(files);
        named
            .filter_map(|(name, bytes)| Some((self.0.join(name), bytes.as_ref()?)))
            .try_for_each(|(path, bytes)| write(&path, bytes))
    }

    fn back_up_untracked(&self, baker: Baker, tile: TileCoord, files: &[Option<Vec<u8>>]) -> Result<()> {
        let listed = self.record(baker, tile).map(|record| record.checksums).unwrap_or_default();
        for (index, (name, bytes)) in baker.files(tile).into_iter().zip(files).enumerate() {
            let (path, aside) = (self.0.join(&name), self.0.join(REPLACED_DIR).join(&name));
            let is_unlisted = bytes.is_some() && listed.get(index).copied().flatten().is_none();
            if is_unlisted && fs::read(&path).is_ok_and(|found| Some(found) != *bytes) {
                fs::create_dir_all(aside.with_file_name(""))
                    .and_then(|()| fs::rename(&path, &aside))
                    .in_file(&path)?;
            }
        }
        Ok(())
    }

    /// Deletes those of a result's files that are ours and unwanted.
    fn discard(&self, baker: Baker, tile: TileCoord, is_unwanted: impl Fn(usize) -> bool) -> Result<()> {
        let listed =
            self.record(baker, tile).into_iter().flat_map(|record| self.recorded_files(record, baker, tile));
        let doomed =
            listed.enumerate().filter_map(|(index, file)| file.filter(|file| file.1 && is_unwanted(index)));
        doomed.into_iter().try_for_each(|(path, _)| delete(&path))
    }

    /// Deletes the results of tiles that the map does not have. Returns how many there were.
    pub fn prune(&self, grid: Grid) -> Result<usize> {
        let recorded = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let (tile, baker) = name.strip_suffix(".json")?.split_once('.')?;
            Some((Baker::ALL.into_iter().find(|known| known.name() == baker)?, TileCoord::parse(tile)?))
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

/// Another shard may have been quicker.
fn delete(path: &Path) -> Result<()> {
    fs::remove_file(path)
        .or_else(|cause| if cause.kind() == ErrorKind::NotFound { Ok(()) } else { Err(cause) })
        .in_file(path)
}
