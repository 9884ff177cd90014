//! Recovering a layer that one side of a merge removed. The merge keeps only the work that conflicts with the removal,
//! so the rest has to come from version control.

use std::path::Path;
use std::sync::Arc;

use super::VersionControl;
use crate::error::Result;
use crate::lava::ShapeId;
use crate::store::{RonFiles, TileCache, TileFileKind, decode_props, decode_tile};
use crate::world::{Entry, EntryKey, Item, ItemId, MapPart, PlacedProp, TileCoord};

pub(crate) struct LayerHistory {
    layer: ShapeId,
    system: Box<dyn VersionControl>,
}

impl LayerHistory {
    /// Returns `None` outside a working copy.
    pub fn new(layer: ShapeId, tiles: &TileCache) -> Option<Self> {
        Some(Self { layer, system: super::detect_vcs(&tiles.root()?).ok()? })
    }

    /// What `read` finds in the nearest version of a file in which it finds anything.
    fn nearest<T>(&self, name: &Path, read: impl Fn(&[u8]) -> Result<Vec<T>>) -> Result<Vec<T>> {
        let bytes =
            self.system.nearest_version(name, &|bytes| read(bytes).is_ok_and(|found| !found.is_empty()))?;
        if bytes.is_empty() { Ok(Vec::new()) } else { read(&bytes) }
    }

    pub fn entries(&self, coord: TileCoord) -> Result<Vec<(EntryKey, Arc<Entry>)>> {
        self.nearest(&TileFileKind::Land.name(coord), |bytes| {
            Ok(decode_tile(bytes)?
                .entries()
                .filter(|(key, _)| key.layer == self.layer)
                .map(|(key, entry)| (key, entry.clone()))
                .collect())
        })
    }

    /// The layer's own props in a tile, and those that were erased on it.
    pub fn props(&self, coord: TileCoord) -> Result<Vec<PlacedProp>> {
        self.nearest(&TileFileKind::Props.name(coord), |bytes| {
            Ok(decode_props(bytes, coord)?
                .all()
                .filter(|prop| prop.layer == self.layer || prop.cleared_by == Some(self.layer))
                .cloned()
                .collect())
        })
    }

    pub fn item(&self, id: &ItemId) -> Result<Option<Item>> {
        let part = MapPart::containing(id);
        Ok(self
            .nearest(part.file_name().as_ref(), |bytes| {
                Ok(Vec::from_iter(RonFiles::from_part(part, bytes)?.contents.item(id)))
            })?
            .pop())
    }
}
