//! Opening a map from its folder, after finishing any save that was interrupted.

use std::path::Path;
use std::sync::Arc;

use super::{Document, RonFiles, TileCache, recover};
use crate::error::{Error, Result};
use crate::world::MapPart;

impl Document {
    /// Opens a map, given its folder or its `map.ron`. Tiles are loaded on demand.
    pub fn open(path: &Path) -> Result<Self> {
        let (document, failures) = Self::open_leniently(path)?;
        if let Some((_, cause)) = failures.into_iter().next() {
            return Err(cause);
        }
        Ok(document)
    }

    /// Opens a map for inspection only; it must never be saved. RON files that would keep it from opening are replaced
    /// by placeholders, and returned with their errors.
    pub fn open_leniently(path: &Path) -> Result<(Self, Vec<(MapPart, Error)>)> {
        let root = Self::folder_of(path);
        recover(root)?;
        let (RonFiles { contents, format }, failures) = RonFiles::read_leniently(root)?;
        let tiles = Arc::new(TileCache::new(Some(root), contents.grid().step));
        tiles.follow_layers(&contents);
        let saved = Some((root.into(), contents.clone()));
        Ok((Self { saved, contents, tiles, format, reads_attachments: false }, failures))
    }
}
