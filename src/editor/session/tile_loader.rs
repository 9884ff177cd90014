//! The thread that brings tiles into memory, so that no frame has to.

use std::sync::Arc;

use crate::edit::ChangedTiles;
use crate::editor::Waker;
use crate::editor::background::BackgroundJob;
use crate::store::TileCache;
use crate::world::{TileCoord, TileSource};

/// The preview's version of each tile is fetched too.
type TileLoadRequest = (Arc<TileCache>, Option<ChangedTiles>, Vec<TileCoord>);

pub(super) struct TileLoader(BackgroundJob<TileLoadRequest, ()>);

impl TileLoader {
    pub fn start(wake: Waker) -> Self {
        Self(BackgroundJob::start(wake, |(cache, preview, coords): TileLoadRequest, line| {
            for coord in coords {
                // The cache keeps the reason for a failure, and the next frame finds it there.
                drop((cache.tile(coord), preview.as_ref().and_then(|preview| preview.get(coord))));
            }
            line.publish(());
        }))
    }

    pub fn request(&self, cache: &Arc<TileCache>, preview: Option<&ChangedTiles>, coords: Vec<TileCoord>) {
        self.0.poll();
        if !coords.is_empty() {
            self.0.submit((cache.clone(), preview.cloned(), coords));
        }
    }
}
