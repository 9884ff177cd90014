//! A read-only view of a map.

use super::{Document, TileCache};
use crate::world::{Contents, Ground};

/// The contents and tiles of a map, saved or not.
#[derive(Clone, Copy)]
pub(crate) struct MapSource<'a> {
    pub contents: &'a Contents,
    pub tiles: &'a TileCache,
}

impl<'a> MapSource<'a> {
    pub fn of(document: &'a Document) -> Self {
        Self { contents: &document.contents, tiles: &document.tiles }
    }

    pub fn ground(self) -> Ground<'a> {
        Ground::new(self.contents.grid(), self.tiles)
    }
}
