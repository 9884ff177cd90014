//! A file or folder for each thing that is drawn: its GPU data and its draw calls. `passes` says when it is drawn.

pub(super) mod baked;
pub(super) mod far;
pub(super) mod lava;
pub(super) mod overlay;
pub(super) mod props;
pub(super) mod terrain;
