//! A snapshot of a map, for long jobs that run while the map is edited, saved or pulled.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;

use super::cache::UnsavedTile;
use super::codec::map_file::EncodedTile;
use super::{Document, MapLock, SpillFile, TileCache, TileHandle, locked};
use crate::error::Result;
use crate::world::{Contents, TileCoord};

/// A snapshot that is cheap to take. It holds the map's lock, so no save can begin until it is converted or dropped.
pub(crate) struct FrozenDocument {
    contents: Contents,
    unsaved: BTreeMap<TileCoord, UnsavedTile>,
    root: Option<PathBuf>,
    /// `None` in a read-only folder, where nothing can save anyway.
    _lock: Option<MapLock>,
}

impl Document {
    pub fn freeze(&self) -> FrozenDocument {
        FrozenDocument {
            contents: self.contents.clone(),
            unsaved: self.tiles.unsaved(),
            root: self.root().map(PathBuf::from),
            _lock: self.root().and_then(|root| MapLock::acquire(root).ok()),
        }
    }
}

impl FrozenDocument {
    /// Turns the snapshot into an independent map, with its own copy of the tile files.
    pub fn into_document(self) -> Result<Document> {
        let step = self.contents.grid().step;
        let mut tiles = self.unsaved;
        if let Some(root) = &self.root {
            let spill = SpillFile::new(Some(root), step);
            for coord in TileCache::new(Some(root), step).all_with_content() {
                if let Entry::Vacant(entry) = tiles.entry(coord) {
                    let handle = TileHandle::spilled(coord, EncodedTile::read(root, coord), &spill)?;
                    entry.insert(UnsavedTile { ours: handle.clone(), base: handle });
                }
            }
        }
        let document = Document::untitled(self.contents);
        locked(&document.tiles.disk).unsaved = tiles;
        Ok(document)
    }
}
