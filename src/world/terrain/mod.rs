//! The heightfield: its coordinates, tiles and splat weights, and the queries and diffs on them.

pub(super) mod channel;
pub(super) mod channel_data;
pub(super) mod coords;
pub(super) mod crop;
pub(super) mod crop_mark;
pub(super) mod dirty_mask;
pub(super) mod distance_transform;
pub(super) mod eviction;
pub(super) mod grid;
pub(super) mod ground;
pub(super) mod hand_paint;
pub(super) mod patch_set;
pub(crate) mod sample_weights;
pub(super) mod shading;
pub(super) mod splat;
pub(super) mod tile;
pub(super) mod tile_part;
pub(super) mod tint;
