//! The map folder: its files, the tile cache and whole saves. Knows nothing of edits.

mod attachments;
mod cache;
mod commit;
mod document;
mod folder;
mod planes;
mod prop_file;
mod spill;
pub(crate) mod text;
mod tile_file;

pub(crate) use attachments::MAX_MODEL_MEGABYTES;
pub(crate) use cache::TileCache;
pub(crate) use commit::{write_together, write_whole};
pub(crate) use document::Document;
pub(crate) use spill::Spilled;

#[cfg(all(test, feature = "editor"))]
mod tests;
