//! The one bounded cache that every tile passes through.

mod lru;
pub(super) mod spill;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use lru::TileLru;

use super::codec::map_file::{EncodedTile, FileChecksum, TileFileKind};
use super::codec::{prop_file, tile_file};
use super::{MapFile, SpillFile, TileHandle, folder, locked};
use crate::error::{Error, Result, ensure};
use crate::world::{
    Contents, Grid, ItemId, Layer, Layers, MATERIALS_PER_SAMPLE, SampleStep, Tile, TileCoord, TileSource,
};

/// A tile that differs from its files.
#[derive(Clone)]
pub(crate) struct UnsavedTile {
    pub ours: TileHandle,
    /// The tile as last saved, which is the merge base if its files change on disk.
    pub base: TileHandle,
}

/// The tile cache, shared between threads. Slow work locks `disk`; `memory` is locked only for a look-up, so a frame
/// never waits.
pub(crate) struct TileCache {
    pub step: SampleStep,
    pub(super) memory: Mutex<TileLru>,
    pub(super) disk: Mutex<CacheDiskState>,
}

pub(super) struct CacheDiskState {
    pub root: Option<PathBuf>,
    pub unsaved: BTreeMap<TileCoord, UnsavedTile>,
    /// The checksums of each tile's files when this cache last read or wrote them.
    pub checksums: HashMap<TileCoord, [FileChecksum; 2]>,
    /// Tiles whose files changed between two reads. An edit computed from the first read must not replace them.
    pub changed_externally: BTreeSet<TileCoord>,
    /// Tiles that have ever been edited, which undo may need again.
    pub edited: BTreeSet<TileCoord>,
    /// A generation counter, raised by every change that would make a load in progress stale.
    pub epoch: u64,
    spill: Arc<SpillFile>,
    /// The map's layers and its material limit. A tile that a merge has left stale is composited as it is loaded.
    pub layers: Arc<Layers>,
    material_limit: usize,
    is_finished_only: bool,
}

impl CacheDiskState {
    /// Returns whether a tile may have become stale.
    fn set_layers(&mut self, contents: &Contents) -> bool {
        self.material_limit = contents.header.material_limit;
        let old = std::mem::replace(&mut self.layers, contents.layers.clone());
        let settings = |layer: &Layer| (layer.id, layer.blend(), layer.hidden);
        !old.list().iter().map(settings).eq(self.layers.list().iter().map(settings))
    }

    fn record_checksums(&mut self, coord: TileCoord, checksums: [FileChecksum; 2]) {
        if self.checksums.insert(coord, checksums).is_some_and(|before| before != checksums) {
            self.changed_externally.insert(coord);
        }
    }
}

impl TileCache {
    pub(super) fn new(root: Option<&Path>, step: SampleStep) -> Self {
        let disk = CacheDiskState {
            root: root.map(Path::to_owned),
            unsaved: BTreeMap::new(),
            checksums: HashMap::new(),
            changed_externally: BTreeSet::new(),
            edited: BTreeSet::new(),
            epoch: 0,
            spill: SpillFile::new(root, step),
            layers: Arc::default(),
            material_limit: MATERIALS_PER_SAMPLE,
            is_finished_only: false,
        };
        Self { step, memory: Mutex::default(), disk: disk.into() }
    }

    /// Returns the tile if it is in memory. It never loads, and never waits for the disk.
    pub fn peek(&self, coord: TileCoord) -> Option<Result<Arc<Tile>>> {
        locked(&self.memory).get(coord)
    }

    /// Loads a tile without caching it, so that a pass over many tiles evicts nothing.
    pub fn load_uncached(&self, coord: TileCoord) -> Result<Arc<Tile>> {
        self.load(coord, false)
    }

    /// Loads a tile. It decodes with no lock held, so that threads load in parallel.
    fn load(&self, coord: TileCoord, should_cache: bool) -> Result<Arc<Tile>> {
        loop {
            // A damaged tile is read again, in case its file was restored.
            if let Some(Ok(tile)) = self.peek(coord) {
                return Ok(tile);
            }
            let disk = locked(&self.disk);
            let epoch = disk.epoch;
            let root = disk.root.clone();
            let unsaved = disk.unsaved.get(&coord).map(|unsaved| unsaved.ours.clone());
            let (layers, limit) = (disk.layers.clone(), disk.material_limit);
            let finished_with = disk.is_finished_only.then_some(&*layers);
            drop(disk);
            let (tile, checksums) = match (unsaved, root) {
                (Some(handle), _) => (handle.load(), None),
                (None, Some(root)) => {
                    let encoded = EncodedTile::read(&root, coord);
                    (encoded.decode_for(&root, coord, self.step, finished_with), Some(encoded.checksums()))
                }
                (None, None) => (Ok(Tile::blank(self.step).clone()), None),
            };
            let tile = tile.map(|tile| tile.updated_to(&layers, coord, limit).map_or(tile, Arc::new));
            let mut disk = locked(&self.disk);
            if disk.epoch != epoch || matches!(self.peek(coord), Some(Ok(_))) {
                continue;
            }
            match (checksums, &tile) {
                (Some(checksums), Ok(_)) => disk.record_checksums(coord, checksums),
                (Some(_), Err(_)) => {
                    disk.checksums.remove(&coord);
                }
                (None, _) => {}
            }
            if should_cache {
                self.insert_and_evict(&mut disk, [(coord, Some(tile.clone()))]);
            }
            return tile;
        }
    }

    /// Replaces tiles atomically, and marks them as unsaved. A frame sees all the new tiles or none.
    pub fn replace(&self, tiles: Vec<(TileCoord, TileHandle)>) -> Result<()> {
        self.replace_with(tiles, None)
    }

    /// Like [`Self::replace`], for a change that may also give the map new `contents`.
    pub fn replace_with(
        &self,
        tiles: Vec<(TileCoord, TileHandle)>,
        contents: Option<&Contents>,
    ) -> Result<()> {
        let disk = &mut *locked(&self.disk);
        let unsaved = tiles.iter().map(|(coord, ours)| {
            Ok((*coord, UnsavedTile { ours: ours.clone(), base: self.base_of(*coord, disk)? }))
        });
        let unsaved: Vec<_> = unsaved.collect::<Result<_>>()?;
        disk.unsaved.extend(unsaved);
        disk.edited.extend(tiles.iter().map(|(coord, _)| coord));
        disk.epoch += 1;
        let has_new_layers = contents.is_some_and(|contents| disk.set_layers(contents));
        self.insert_and_evict(
            disk,
            tiles.into_iter().map(|(coord, handle)| (coord, handle.in_memory().cloned().map(Ok))),
        );
        if has_new_layers {
            self.update_stale(disk);
        }
        Ok(())
    }

    fn base_of(&self, coord: TileCoord, disk: &mut CacheDiskState) -> Result<TileHandle> {
        let Some(root) = disk.root.clone() else { return Ok(Tile::blank(self.step).clone().into()) };
        let base = match (disk.unsaved.get(&coord), self.peek(coord)) {
            (Some(unsaved), _) => unsaved.base.clone(),
            (None, Some(Ok(tile))) => tile.into(),
            (None, _) => {
                let encoded = EncodedTile::read(&root, coord);
                disk.record_checksums(coord, encoded.checksums());
                TileHandle::spilled(coord, encoded, &disk.spill)?
            }
        };
        ensure!(
            !disk.changed_externally.contains(&coord),
            Error::new(
                "something else changed this tile while the edit was being computed; make the edit again"
            )
            .in_file(&root.join(TileFileKind::Land.name(coord)))
        );
        Ok(base)
    }

    /// Inserts tiles into memory, or removes those given as `None`. Then evicts down to the budget, spilling unsaved
    /// tiles to disk.
    pub(super) fn insert_and_evict(
        &self,
        disk: &mut CacheDiskState,
        tiles: impl IntoIterator<Item = (TileCoord, Option<Result<Arc<Tile>>>)>,
    ) {
        let bytes = |tile: &Arc<Tile>| tile.bytes(self.step);
        let up_to_date = |coord, tile: Arc<Tile>| {
            tile.updated_to(&disk.layers, coord, disk.material_limit).map_or(tile, Arc::new)
        };
        let tiles =
            tiles.into_iter().map(|(coord, tile)| (coord, tile.map(|tile| Ok(up_to_date(coord, tile?)))));
        let tiles = Vec::from_iter(tiles);
        let mut memory = locked(&self.memory);
        for (coord, tile) in tiles {
            let base = disk.unsaved.get(&coord).and_then(|unsaved| unsaved.base.in_memory());
            let cost = tile.iter().flatten().chain(base).map(bytes).sum();
            memory.set(coord, tile, cost);
        }
        drop(memory);
        let next_to_evict = || locked(&self.memory).eviction_candidate();
        while let Some(coord) = next_to_evict() {
            if let Some(UnsavedTile { ours, base }) = disk.unsaved.get_mut(&coord) {
                for handle in [ours, base] {
                    let needs_spilling =
                        handle.in_memory().is_some_and(|tile| !Arc::ptr_eq(tile, Tile::blank(self.step)));
                    // With no room on disk, exceeding the budget is better than losing work.
                    if needs_spilling && handle.spill(coord, &disk.spill).is_err() {
                        return;
                    }
                }
            }
            locked(&self.memory).set(coord, None, 0);
        }
    }

    /// A separate spill file, for tiles that are not yet part of the map, such as those of an edit in progress.
    pub fn new_spill(&self) -> Arc<SpillFile> {
        SpillFile::new(locked(&self.disk).root.as_deref(), self.step)
    }

    pub fn root(&self) -> Option<PathBuf> {
        locked(&self.disk).root.clone()
    }

    pub fn unsaved(&self) -> BTreeMap<TileCoord, UnsavedTile> {
        locked(&self.disk).unsaved.clone()
    }

    /// The tiles that have a file or unsaved work, inside the map's bounds or outside.
    pub fn all_with_content(&self) -> BTreeSet<TileCoord> {
        let disk = locked(&self.disk);
        let on_disk =
            disk.root.iter().flat_map(|root| TileFileKind::BOTH.map(|file| file.scan_fingerprints(root)));
        on_disk.flat_map(BTreeMap::into_keys).chain(disk.unsaved.keys().copied()).collect()
    }

    /// Like [`Tile::has_work_outside`], but loads no tile that is inside the map's bounds.
    pub fn has_work_outside(&self, coord: TileCoord, grid: Grid) -> bool {
        !grid.contains(coord.centre())
            && self.load_uncached(coord).is_ok_and(|tile| tile.has_work_outside(coord, grid))
    }

    /// The bytes of a tile's files, as a save would write them. An unreadable file is skipped here, and reported by
    /// whatever loads it.
    fn files(&self, coord: TileCoord) -> impl Iterator<Item = (TileFileKind, Vec<u8>)> {
        let disk = locked(&self.disk);
        let root = disk.root.clone();
        let handle = disk.unsaved.get(&coord).map(|unsaved| unsaved.ours.clone());
        drop(disk);
        TileFileKind::BOTH.into_iter().filter_map(move |file| {
            let bytes = match (&handle, &root) {
                (Some(handle), _) => handle.bytes(file, self.step),
                (None, Some(root)) => folder::read(root, file.name(coord)),
                (None, None) => Ok(None),
            };
            Some((file, bytes.ok()??))
        })
    }

    /// The first of a tile's files that holds a conflict. It decodes neither.
    pub fn file_in_conflict(&self, coord: TileCoord) -> Option<TileFileKind> {
        self.files(coord)
            .find_map(|(file, bytes)| MapFile::Tile(file, coord).has_conflicts(&bytes).then_some(file))
    }

    /// The materials, models and layers that a tile uses. It decodes neither file.
    pub fn referenced_items(&self, coord: TileCoord) -> Vec<ItemId> {
        let item_ids = |(file, bytes): (TileFileKind, Vec<u8>)| {
            let (assets, layers) = match file {
                TileFileKind::Land => (
                    Vec::from_iter(tile_file::materials(&bytes).into_iter().map(ItemId::Material)),
                    tile_file::layers(&bytes),
                ),
                TileFileKind::Props => {
                    let models = prop_file::values_of("model", &bytes).into_iter().map(ItemId::Model);
                    (models.collect(), prop_file::values_of("layer", &bytes))
                }
            };
            assets.into_iter().chain(layers.into_iter().map(ItemId::Layer))
        };
        self.files(coord).flat_map(item_ids).collect()
    }

    /// Makes the tiles follow the layers of these contents.
    pub fn follow_layers(&self, contents: &Contents) {
        let disk = &mut *locked(&self.disk);
        if disk.set_layers(contents) {
            disk.epoch += 1;
            self.update_stale(disk);
        }
    }

    fn update_stale(&self, disk: &mut CacheDiskState) {
        let coords = locked(&self.memory).coords();
        let updated = |coord| {
            let tile = self.peek(coord)?.ok()?.updated_to(&disk.layers, coord, disk.material_limit)?;
            Some((coord, Some(Ok(Arc::new(tile)))))
        };
        let tiles = Vec::from_iter(coords.into_iter().filter_map(updated));
        self.insert_and_evict(disk, tiles);
    }

    /// From now on, loads tiles without their stacks. The map can then be read, but not edited.
    pub fn read_finished_land_only(&self) {
        locked(&self.disk).is_finished_only = true;
    }

    /// Whether a reload must come before the next edit.
    pub fn has_external_changes(&self) -> bool {
        !locked(&self.disk).changed_externally.is_empty()
    }

    pub(super) fn checksums(&self, coord: TileCoord) -> [FileChecksum; 2] {
        locked(&self.disk).checksums.get(&coord).copied().unwrap_or_default()
    }

    pub(super) fn mark_saved(&self, root: &Path, written: Vec<(TileCoord, [FileChecksum; 2])>) {
        let disk = &mut *locked(&self.disk);
        disk.root = Some(root.to_owned());
        disk.spill = SpillFile::new(Some(root), self.step);
        disk.unsaved.clear();
        disk.checksums.extend(written);
        disk.epoch += 1;
    }
}

impl TileSource for TileCache {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>> {
        self.load(coord, true)
    }
}
