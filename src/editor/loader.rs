//! The thread that brings tiles into the cache, so that no frame has to.

use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use super::Waker;
use crate::store::TileCache;
use crate::world::{TileCoord, Tiles};

pub(super) struct Loader(SyncSender<(Arc<TileCache>, Vec<TileCoord>)>);

impl Loader {
    pub fn start(wake: Waker) -> Self {
        let (orders, inbox) = mpsc::sync_channel::<(Arc<TileCache>, Vec<TileCoord>)>(1);
        thread::spawn(move || {
            for (cache, coords) in inbox {
                // The cache keeps the reason for a failure, and the next frame finds it there.
                coords.into_iter().for_each(|coord| drop(cache.tile(coord)));
                wake();
            }
        });
        Self(orders)
    }

    /// A busy loader ignores the order; the frame that it wakes will ask again.
    pub fn order(&self, cache: &Arc<TileCache>, coords: Vec<TileCoord>) {
        if !coords.is_empty() {
            let _ = self.0.try_send((cache.clone(), coords));
        }
    }
}
