//! Tiles that do not fit in memory, parked in a file without a name, which goes when the process does.

use std::env;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::{commit, tile_file};
use crate::error::{InFile, Result};
use crate::world::{Step, Tile};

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

    pub fn park(self: &Arc<Self>, tile: &Tile, step: Step) -> Result<Spilled> {
        let bytes = tile_file::encode(tile, step);
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let start = file.seek(SeekFrom::End(0)).in_file(&self.folder)?;
        file.write_all(&bytes).in_file(&self.folder)?;
        Ok(Spilled { spill: self.clone(), start, length: bytes.len(), step })
    }
}

/// A ticket for a parked tile.
pub(crate) struct Spilled {
    spill: Arc<SpillFile>,
    start: u64,
    length: usize,
    step: Step,
}

impl Spilled {
    /// The tile as its file would hold it.
    pub(super) fn bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.length];
        let mut file = self.spill.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.start))
            .and_then(|_| file.read_exact(&mut bytes))
            .in_file(&self.spill.folder)?;
        Ok(bytes)
    }

    pub fn fetch(&self) -> Result<Tile> {
        tile_file::decode(&self.bytes()?, self.step).in_file(&self.spill.folder)
    }
}
