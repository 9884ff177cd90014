//! Work that follows the open map on threads of its own, so that no frame waits for it.

pub(super) mod arena_stats;
pub(super) mod bake_preview;
pub(super) mod far_terrain;
pub(super) mod import_preview;
pub(super) mod nav_preview;
pub(super) mod validation;
