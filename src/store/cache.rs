//! The one bounded cache that every tile passes through.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::folder::{self, Stamp, TileFile};
use super::spill::{SpillFile, Spilled};
use crate::error::{Result, ensure};
use crate::world::{Contents, MaterialKey, Materials, Step, Tile, TileCoord, Tiles, materials_in};

/// The files that a save has written, with their new stamps.
pub(super) type Written = Vec<((TileCoord, TileFile), Stamp)>;

/// At most 128 MB of tiles with four materials in every patch.
fn capacity_for(step: Step) -> usize {
    (128 << 20) / (8 * step.tile_side().pow(2))
}

/// Shared between threads. Slow work holds `disk`; `memory` is held only for a look-up, so a frame never waits.
pub(crate) struct TileCache {
    step: Step,
    capacity: usize,
    memory: Mutex<Memory>,
    disk: Mutex<Disk>,
}

#[derive(Default)]
struct Memory {
    /// Each tile, or why it cannot be read, and when it was last used.
    entries: HashMap<TileCoord, (Result<Arc<Tile>>, u64)>,
    clock: u64,
}

struct Disk {
    root: Option<PathBuf>,
    /// The materials that the files may use.
    materials: Arc<Materials>,
    /// Tiles that differ from their files: parked, or else in memory.
    unsaved: BTreeMap<TileCoord, Option<Spilled>>,
    /// Of each tile's files, when they were last read or written here.
    stamps: HashMap<(TileCoord, TileFile), Stamp>,
    spill: Option<Arc<SpillFile>>,
}

impl Disk {
    fn park(&mut self, coord: TileCoord, tile: &Tile, step: Step) -> Result<Spilled> {
        let spill = match &self.spill {
            Some(spill) => spill,
            None => self.spill.insert(SpillFile::create(self.root.as_deref())?),
        };
        spill.park(coord, tile, step)
    }

    fn load(&mut self, coord: TileCoord, step: Step) -> Result<Arc<Tile>> {
        if let Some(Some(spilled)) = self.unsaved.get(&coord) {
            return spilled.fetch().map(Arc::new);
        }
        let Some(root) = &self.root else { return Ok(Tile::blank(step).clone()) };
        let (tile, stamps) = folder::read_tile(root, coord, step)?;
        self.stamps.extend(TileFile::BOTH.map(|file| ((coord, file), stamps[file as usize])));
        let beneath =
            materials_in(&tile.underside.splats).into_iter().filter(|&key| key != MaterialKey::ROCK);
        for key in materials_in(&tile.ground.splats).into_iter().chain(beneath) {
            ensure!(
                self.materials.get(key).is_some(),
                "{}: the tile uses the material \"{key}\", which materials.ron does not list",
                root.join(TileFile::Land.name(coord)).display()
            );
        }
        Ok(tile)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl TileCache {
    pub(super) fn new(root: Option<&Path>, contents: &Contents) -> Self {
        let step = contents.grid().step;
        let disk = Disk {
            root: root.map(Path::to_owned),
            materials: contents.materials.clone(),
            unsaved: BTreeMap::new(),
            stamps: HashMap::new(),
            spill: None,
        };
        Self { step, capacity: capacity_for(step), memory: Mutex::default(), disk: disk.into() }
    }

    #[cfg(test)]
    pub(super) fn with_capacity(self, capacity: usize) -> Self {
        Self { capacity, ..self }
    }

    /// What is in memory now. It never loads and never waits for the disk.
    pub fn peek(&self, coord: TileCoord) -> Option<Result<Arc<Tile>>> {
        let memory = &mut *locked(&self.memory);
        let (tile, used) = memory.entries.get_mut(&coord)?;
        memory.clock += 1;
        *used = memory.clock;
        Some(tile.clone())
    }

    /// Replaces tiles, all at once as far as a frame can see. They are unsaved from now on.
    pub fn replace(&self, tiles: Vec<(TileCoord, Arc<Tile>)>) {
        let mut disk = locked(&self.disk);
        disk.unsaved.extend(tiles.iter().map(|&(coord, _)| (coord, None)));
        self.admit(&mut disk, tiles.into_iter().map(|(coord, tile)| (coord, Ok(tile))));
    }

    /// Moves a tile that is not the map's own, such as an old undo step's, out of memory.
    pub fn park(&self, coord: TileCoord, tile: &Tile) -> Result<Spilled> {
        locked(&self.disk).park(coord, tile, self.step)
    }

    fn admit(&self, disk: &mut Disk, tiles: impl IntoIterator<Item = (TileCoord, Result<Arc<Tile>>)>) {
        let mut memory = locked(&self.memory);
        for (coord, tile) in tiles {
            memory.clock += 1;
            let now = memory.clock;
            memory.entries.insert(coord, (tile, now));
        }
        drop(memory);
        while let Some((coord, tile)) = self.surplus_tile() {
            if let (Some(None), Ok(tile)) = (disk.unsaved.get(&coord), tile) {
                // With no room on disk, exceeding the budget is better than losing work.
                let Ok(spilled) = disk.park(coord, &tile, self.step) else { return };
                disk.unsaved.insert(coord, Some(spilled));
            }
            locked(&self.memory).entries.remove(&coord);
        }
    }

    /// The least recently used tile, if there are too many.
    fn surplus_tile(&self) -> Option<(TileCoord, Result<Arc<Tile>>)> {
        let entries = &locked(&self.memory).entries;
        let (coord, (tile, _)) =
            (entries.len() > self.capacity).then(|| entries.iter().min_by_key(|(_, entry)| entry.1))??;
        Some((*coord, tile.clone()))
    }

    pub(super) fn unsaved(&self) -> Vec<TileCoord> {
        locked(&self.disk).unsaved.keys().copied().collect()
    }

    pub(super) fn encoded(&self, coord: TileCoord, file: TileFile) -> Result<Option<Vec<u8>>> {
        if let Some(Some(spilled)) = locked(&self.disk).unsaved.get(&coord) {
            return spilled.bytes(file);
        }
        file.encode(&*self.tile(coord)?, self.step)
    }

    pub(super) fn stamp(&self, coord: TileCoord, file: TileFile) -> Stamp {
        locked(&self.disk).stamps.get(&(coord, file)).copied().flatten()
    }

    pub(super) fn mark_saved(&self, root: &Path, contents: &Contents, written: Written) {
        let disk = &mut *locked(&self.disk);
        (disk.root, disk.materials, disk.spill) = (Some(root.to_owned()), contents.materials.clone(), None);
        disk.unsaved.clear();
        disk.stamps.extend(written);
    }
}

impl Tiles for TileCache {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>> {
        if let Some(Ok(tile)) = self.peek(coord) {
            return Ok(tile);
        }
        let mut disk = locked(&self.disk);
        // Another thread may have loaded it meanwhile. A damaged one is read again, in case it was restored.
        if let Some(Ok(tile)) = self.peek(coord) {
            return Ok(tile);
        }
        let tile = disk.load(coord, self.step);
        self.admit(&mut disk, [(coord, tile.clone())]);
        tile
    }
}
