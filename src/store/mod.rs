//! The map folder: its files, the tile cache, whole saves, the journal, merging and the pyramid.
//! Knows nothing of edits.

pub(crate) mod attachments;
mod cache;
mod commit;
mod document;
pub(crate) mod folder;
mod journal;
mod ledger;
mod map_file;
pub(crate) mod merge;
mod outside;
mod parts;
mod planes;
mod prop_file;
pub(crate) mod pyramid;
mod recent;
mod reload;
mod save;
mod spill;
pub(crate) mod text;
mod tile_file;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use attachments::MAX_MODEL_MEGABYTES;
pub(crate) use cache::TileCache;
pub(crate) use commit::{Commit, recover};
pub(crate) use document::Document;
pub(crate) use journal::{Journal, Snapshot, Summary};
pub(crate) use ledger::Ledger;
pub(crate) use map_file::{MapFile, TileFile};
pub(crate) use outside::{write_together, write_whole};
pub(crate) use parts::{FORMAT, Part, Texts};
pub(crate) use reload::Reloaded;
pub(crate) use spill::{Held, Spill};
pub(crate) use tile_file::decode_alone as decode_tile;

/// What a thread that panicked has left is still the best there is.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(all(test, feature = "editor"))]
mod tests;
