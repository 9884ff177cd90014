//! Maths that does not depend on maps: rectangles, colours, stable hashes and noise.

pub(super) mod area;
pub(super) mod colour;
pub(super) mod hash;
pub(super) mod interpolate;
