//! How each of a map's files is encoded and decoded.

pub(super) mod annotations;
pub(super) mod map_file;
mod placeholder;
pub(super) mod planes;
pub(super) mod prop_file;
pub(super) mod ron_files;
mod salvage;
pub(super) mod tile_file;
