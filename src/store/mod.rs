//! The map folder: its files, the tile cache, whole saves, the journal, merging and the pyramid.
//! Knows nothing of edits.

pub(crate) mod attachments;
mod cache;
mod commit;
mod document;
pub(crate) mod folder;
mod frozen;
mod install;
mod journal;
mod lock;
mod map_file;
pub(crate) mod merge;
mod notes;
mod outside;
mod parts;
mod planes;
mod prop_file;
pub(crate) mod pyramid;
mod recent;
mod reload;
mod salvage;
mod save;
mod spill;
pub(crate) mod text;
mod tile_file;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use attachments::MAX_MODEL_MEGABYTES;
pub(crate) use cache::TileCache;
pub(crate) use commit::refuse_read_only;
pub(crate) use document::Document;
pub(crate) use frozen::Frozen;
pub(crate) use install::{accept_half_saved, is_half_saved, recover};
pub(crate) use journal::{Journal, Snapshot, Summary};
pub(crate) use lock::Lock;
pub(crate) use map_file::{MapFile, TileFile};
pub(crate) use notes::MergeId;
pub(crate) use outside::{write_together, write_whole};
pub(crate) use parts::{FORMAT, Texts};
pub(crate) use prop_file::decode as decode_props;
pub(crate) use reload::Reloaded;
pub(crate) use save::damaged_copy;
pub(crate) use spill::{Held, Spill};
pub(crate) use tile_file::{decode_alone as decode_tile, require_readable as require_readable_tile};

/// What a thread that panicked has left is still the best there is.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(all(test, feature = "editor"))]
mod tests;
