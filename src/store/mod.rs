//! The map folder: its files, the tile cache, atomic saves, autosave, merging and the level-of-detail pyramid. This
//! module knows nothing of edits.

pub(crate) mod attachments;
mod cache;
mod codec;
mod document;
pub(crate) mod folder;
mod frozen;
pub(crate) mod merge;
mod migrate;
mod mutex;
mod open;
pub(crate) mod pyramid;
mod reload;
mod save;
mod sections;
mod source;
pub(crate) mod text;

pub(crate) use attachments::MAX_MODEL_MEGABYTES;
pub(crate) use cache::TileCache;
pub(crate) use cache::spill::{SpillFile, TileHandle};
pub(crate) use codec::annotations::MergeId;
pub(crate) use codec::map_file::{MapFile, TileFileKind};
pub(crate) use codec::prop_file::decode as decode_props;
pub(crate) use codec::ron_files::RonFiles;
pub(crate) use codec::tile_file::{
    decode_standalone as decode_tile, require_readable as require_readable_tile,
};
pub(crate) use document::Document;
pub(crate) use frozen::FrozenDocument;
pub(crate) use migrate::FORMAT;
pub(crate) use mutex::locked;
pub(crate) use reload::ReloadReport;
pub(crate) use save::atomic_write::{temp_file_beside, write_all_atomic, write_atomic};
pub(crate) use save::autosave::{AutosaveJournal, AutosaveSnapshot, AutosaveSummary};
pub(crate) use save::commit::refuse_read_only;
pub(crate) use save::damaged_backup_path;
pub(crate) use save::install::{accept_half_saved, is_half_saved, recover};
pub(crate) use save::lock::MapLock;
pub(crate) use source::MapSource;

#[cfg(all(test, feature = "editor"))]
mod tests;
