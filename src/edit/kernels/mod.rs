//! Algorithms on grids, polygons and splat weights, which know nothing of edits or transactions.

pub(super) mod box_blur;
pub(super) mod fractal_noise;
pub(super) mod gullies;
pub(super) mod polygon;
pub(super) mod scalar_grid;
pub(super) mod simd;
pub(super) mod tile_last_use;
pub(super) mod weight_planes;
