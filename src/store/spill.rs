//! Tiles that do not fit in memory, parked in a file without a name, which goes when the process does.

use std::env;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::folder::TileFile;
use super::{commit, prop_file, tile_file};
use crate::error::{InFile, Result};
use crate::world::{Step, Tile, TileCoord};

pub(super) struct SpillFile {
    file: Mutex<File>,
    folder: PathBuf,
}

impl SpillFile {
    /// In the map's `.caldera`, or among temporary files for a map that has no folder yet.
    pub fn create(root: Option<&Path>) -> Result<Arc<Self>> {
        let folder = root.map_or_else(|| Ok(env::temp_dir()), commit::private_folder)?;
        Ok(Arc::new(Self { file: tempfile::tempfile_in(&folder).in_file(&folder)?.into(), folder }))
    }

    pub fn park(self: &Arc<Self>, coord: TileCoord, tile: &Tile, step: Step) -> Result<Spilled> {
        let props = match &tile.props {
            Ok(props) => Ok(self.append(&prop_file::encode(props)?)?),
            Err(damage) => Err(damage.clone()),
        };
        Ok(Spilled {
            spill: self.clone(),
            land: self.append(&tile_file::encode(tile, step))?,
            props,
            coord,
            step,
        })
    }

    fn append(&self, bytes: &[u8]) -> Result<Range<u64>> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let start = file.seek(SeekFrom::End(0)).in_file(&self.folder)?;
        file.write_all(bytes).in_file(&self.folder)?;
        Ok(start..start + bytes.len() as u64)
    }

    fn read(&self, &Range { start, end }: &Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; (end - start) as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)).in_file(&self.folder)?;
        Ok(bytes)
    }
}

/// A ticket for a parked tile.
pub(crate) struct Spilled {
    spill: Arc<SpillFile>,
    land: Range<u64>,
    props: Result<Range<u64>>,
    coord: TileCoord,
    step: Step,
}

impl Spilled {
    /// As [`TileFile::encode`] gives them.
    pub(super) fn bytes(&self, file: TileFile) -> Result<Option<Vec<u8>>> {
        let range = if file == TileFile::Land { Some(&self.land) } else { self.props.as_ref().ok() };
        range.map(|range| self.spill.read(range)).transpose()
    }

    pub fn fetch(&self) -> Result<Tile> {
        let (spill, folder) = (&self.spill, &self.spill.folder);
        let props = match &self.props {
            Ok(range) => Ok(Arc::new(prop_file::decode(&spill.read(range)?, self.coord).in_file(folder)?)),
            Err(damage) => Err(damage.clone()),
        };
        Ok(Tile { props, ..tile_file::decode(&spill.read(&self.land)?, self.step).in_file(folder)? })
    }
}
