//! What the validators are given: a map, or one tile of it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

use crate::lava::Area;
use crate::store::{Document, MapSource, TileCache};
use crate::world::{Contents, Ground, LavaQuery, MapPart, ModelVariant, Tile, TileCoord};

#[derive(Clone)]
pub(crate) struct AgreedArea {
    /// The map that the contractor started from.
    pub base: Arc<Document>,
    pub area: Area,
}

/// A map to check, saved or not.
#[derive(Clone)]
pub(crate) struct MapToCheck {
    pub contents: Contents,
    pub tiles: Arc<TileCache>,
    pub root: Option<PathBuf>,
    pub agreed_area: Option<AgreedArea>,
    /// The files that prevent the map from opening. Items that they would list are not reported as missing.
    pub unreadable_files: Vec<MapPart>,
}

impl MapToCheck {
    pub fn of(document: &Document) -> Self {
        Self {
            contents: document.contents.clone(),
            tiles: document.tiles.clone(),
            root: document.root().map(Path::to_owned),
            agreed_area: None,
            unreadable_files: Vec::new(),
        }
    }

    pub(super) fn ground(&self) -> Ground<'_> {
        Ground::new(self.contents.grid(), &*self.tiles)
    }

    pub(super) fn source(&self) -> MapSource<'_> {
        MapSource { contents: &self.contents, tiles: &self.tiles }
    }

    pub(super) fn lava_query(&self) -> LavaQuery<'_> {
        LavaQuery::new(self.ground(), &self.contents)
    }
}

/// One tile of a [`MapToCheck`].
pub(super) struct TileToCheck<'a> {
    pub map: &'a MapToCheck,
    pub coord: TileCoord,
    pub tile: &'a Tile,
    /// Covers this tile and its neighbours.
    pub ground: Ground<'a>,
    /// The bounding box (min, max) of each model that the tile's props use.
    pub model_bounds: &'a HashMap<ModelVariant, [Vec3; 2]>,
}
