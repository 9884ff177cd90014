//! A map as it was at one moment, for long work that goes on while the map is edited, saved or pulled.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;

use super::cache::UnsavedTile;
use super::codec::map_file::EncodedTile;
use super::{Document, MapLock, SpillFile, TileCache, TileHandle, locked};
use crate::error::Result;
use crate::world::{Contents, TileCoord};

/// Quick to make. No save can begin until it is thawed or dropped.
pub(crate) struct FrozenDocument {
    contents: Contents,
    unsaved: BTreeMap<TileCoord, UnsavedTile>,
    root: Option<PathBuf>,
    /// None in a folder that cannot be written, where nobody saves.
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
    /// A map of its own, with a copy of the tiles' files.
    pub fn into_document(self) -> Result<Document> {
        let (step, mut tiles) = (self.contents.grid().step, self.unsaved);
        if let Some(root) = &self.root {
            let spill = SpillFile::new(Some(root), step);
            for coord in TileCache::new(Some(root), step).all_with_content() {
                if let Entry::Vacant(entry) = tiles.entry(coord) {
                    let held = TileHandle::spilled(coord, EncodedTile::read(root, coord), &spill)?;
                    entry.insert(UnsavedTile { ours: held.clone(), base: held });
                }
            }
        }
        let document = Document::untitled(self.contents);
        locked(&document.tiles.disk).unsaved = tiles;
        Ok(document)
    }
}
