//! The thread that brings tiles into memory, so that no frame has to.

use std::sync::Arc;

use crate::edit::Changed;
use crate::editor::Waker;
use crate::editor::background::Background;
use crate::store::TileCache;
use crate::world::{TileCoord, Tiles};

/// The preview's version of each tile is fetched too.
type Order = (Arc<TileCache>, Option<Changed>, Vec<TileCoord>);

pub(super) struct Loader(Background<Order, ()>);

impl Loader {
    pub fn start(wake: Waker) -> Self {
        Self(Background::start(wake, |(cache, preview, coords): Order, line| {
            for coord in coords {
                // The cache keeps the reason for a failure, and the next frame finds it there.
                drop((cache.tile(coord), preview.as_ref().and_then(|preview| preview.get(coord))));
            }
            line.answer(());
        }))
    }

    pub fn order(&self, cache: &Arc<TileCache>, preview: Option<&Changed>, coords: Vec<TileCoord>) {
        self.0.answer();
        if !coords.is_empty() {
            self.0.order((cache.clone(), preview.cloned(), coords));
        }
    }
}
