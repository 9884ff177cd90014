//! The edits that generate, import, paste or resize whole areas of terrain.

pub(super) mod hills;
pub(super) mod import;
pub(super) mod paste;
pub(super) mod resize;
