//! Maths that does not depend on maps: rectangles, polygons, colours, stable hashes and noise.

pub(super) mod area;
pub(super) mod colour;
pub(super) mod hash;
pub(super) mod interpolate;
pub(super) mod point_grid;
pub(super) mod polygon;
pub(crate) mod simd;
