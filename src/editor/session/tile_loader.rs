//! Loads tiles on a background thread, so that no frame waits for the disk.

use std::sync::Arc;

use crate::edit::ChangedTiles;
use crate::editor::background::BackgroundJob;
use crate::editor::waker::Waker;
use crate::store::TileCache;
use crate::world::{TileCoord, TileSource};

/// The cache, the preview whose version of each tile is loaded too, and the tiles to load.
type TileLoadRequest = (Arc<TileCache>, Option<ChangedTiles>, Vec<TileCoord>);

pub(super) struct TileLoader(BackgroundJob<TileLoadRequest, ()>);

impl TileLoader {
    pub fn start(wake: Waker) -> Self {
        Self(BackgroundJob::start(wake, |(cache, preview, coords): TileLoadRequest, channel| {
            for coord in coords {
                // The cache records any error, and the next frame finds it there.
                let _tile = cache.tile(coord);
                let _preview_tile = preview.as_ref().and_then(|preview| preview.get(coord));
            }
            channel.publish(());
        }))
    }

    pub fn request(&self, cache: &Arc<TileCache>, preview: Option<&ChangedTiles>, coords: Vec<TileCoord>) {
        self.0.poll();
        if !coords.is_empty() {
            self.0.submit((cache.clone(), preview.cloned(), coords));
        }
    }
}
