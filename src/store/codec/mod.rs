//! How each of a map's files is encoded and decoded.

pub(super) mod annotations;
mod channels;
mod header_file;
pub(super) mod map_file;
mod part_files;
mod placeholder;
pub(super) mod planes;
pub(super) mod prop_file;
pub(super) mod ron_files;
mod salvage;
mod stack;
pub(super) mod tile_file;
