//! Spilling tiles that do not fit in memory to an anonymous temporary file, which is deleted when the process ends.

use std::env;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use crate::error::{InFile, Result};
use crate::store::codec::map_file::{EncodedTile, TileFileKind};
use crate::store::{folder, locked};
use crate::world::{SampleStep, Tile, TileCoord};

pub(crate) struct SpillFile {
    /// The file is created on first use.
    file: Mutex<Option<File>>,
    root: Option<PathBuf>,
    step: SampleStep,
}

impl SpillFile {
    /// The file goes in the map's `.caldera`, or in the system's temporary folder if the map has no writable folder.
    pub(crate) fn new(root: Option<&Path>, step: SampleStep) -> Arc<Self> {
        Arc::new(Self { file: Mutex::default(), root: root.map(Path::to_owned), step })
    }

    fn with_file<T>(&self, work: impl FnOnce(&mut File) -> std::io::Result<T>) -> Result<T> {
        let private = self.root.as_ref().and_then(|root| folder::private_path(root, "").ok());
        let folder = private.unwrap_or_else(env::temp_dir);
        let slot = &mut *locked(&self.file);
        let file = match slot {
            Some(file) => file,
            None => slot.insert(tempfile::tempfile_in(&folder).in_file(&folder)?),
        };
        work(file).in_file(&folder)
    }

    pub(crate) fn append(&self, bytes: &[u8]) -> Result<Range<u64>> {
        self.with_file(|file| {
            let start = file.seek(SeekFrom::End(0))?;
            file.write_all(bytes)?;
            Ok(start..start + bytes.len() as u64)
        })
    }

    pub(crate) fn read(&self, &Range { start, end }: &Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; (end - start) as usize];
        self.with_file(|file| file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)))?;
        Ok(bytes)
    }
}

#[derive(Clone)]
enum TileStorage {
    Memory(Arc<Tile>),
    /// The byte range of each of the tile's files, or the error from reading it.
    Spilled {
        spill: Arc<SpillFile>,
        coord: TileCoord,
        files: [Result<Option<Range<u64>>>; 2],
    },
}

/// One version of a tile, in memory or spilled to disk.
#[derive(Clone)]
pub(crate) struct TileHandle {
    /// Unique among all versions of all tiles. Later versions have higher serials.
    pub serial: u64,
    storage: TileStorage,
}

fn next_serial() -> u64 {
    static SERIALS: AtomicU64 = AtomicU64::new(0);
    SERIALS.fetch_add(1, Ordering::Relaxed)
}

impl From<Arc<Tile>> for TileHandle {
    fn from(tile: Arc<Tile>) -> Self {
        Self { serial: next_serial(), storage: TileStorage::Memory(tile) }
    }
}

impl TileHandle {
    pub(crate) fn spilled(
        coord: TileCoord,
        EncodedTile(files): EncodedTile,
        spill: &Arc<SpillFile>,
    ) -> Result<Self> {
        let [land, props] = files.map(|file| match file {
            Ok(bytes) => bytes.map(|bytes| spill.append(&bytes)).transpose().map(Ok),
            Err(damage) => Ok(Err(damage)),
        });
        let storage = TileStorage::Spilled { spill: spill.clone(), coord, files: [land?, props?] };
        Ok(Self { serial: next_serial(), storage })
    }

    pub fn in_memory(&self) -> Option<&Arc<Tile>> {
        if let TileStorage::Memory(tile) = &self.storage { Some(tile) } else { None }
    }

    pub fn spill(&mut self, coord: TileCoord, spill: &Arc<SpillFile>) -> Result<()> {
        if let TileStorage::Memory(tile) = &self.storage {
            self.storage = Self::spilled(coord, EncodedTile::encode(tile, spill.step), spill)?.storage;
        }
        Ok(())
    }

    pub fn load(&self) -> Result<Arc<Tile>> {
        match &self.storage {
            TileStorage::Memory(tile) => Ok(tile.clone()),
            TileStorage::Spilled { spill, coord, files } => {
                let [land, props] = files.clone().map(|file| match file {
                    Ok(range) => range.map(|range| spill.read(&range)).transpose().map(Ok),
                    Err(damage) => Ok(Err(damage)),
                });
                EncodedTile([land?, props?]).decode(
                    spill.root.as_deref().unwrap_or(Path::new("")),
                    *coord,
                    spill.step,
                )
            }
        }
    }

    /// Loads the tile into memory for editing, and gives it a new serial.
    pub fn make_mut(&mut self) -> Result<&mut Tile> {
        if self.in_memory().is_none() {
            self.storage = TileStorage::Memory(self.load()?);
        }
        self.serial = next_serial();
        let TileStorage::Memory(tile) = &mut self.storage else { unreachable!("it has just been loaded") };
        Ok(Arc::make_mut(tile))
    }

    /// A file's bytes, as from [`TileFileKind::encode`]. Also returns `None` for a file that a spilled tile never had.
    pub(crate) fn bytes(&self, file: TileFileKind, step: SampleStep) -> Result<Option<Vec<u8>>> {
        match &self.storage {
            TileStorage::Memory(tile) => file.encode(tile, step),
            TileStorage::Spilled { spill, files, .. } => {
                files[file as usize].iter().flatten().next().map(|range| spill.read(range)).transpose()
            }
        }
    }
}
