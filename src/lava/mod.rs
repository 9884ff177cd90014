//! Lava shapes, their outlines and their colours. Knows nothing of files.

mod colour;
mod outline;
mod ramp;
mod shape;
mod shapes;
mod wire;

pub(crate) use colour::Colour;
pub(crate) use ramp::{Look, Ramp};
pub(crate) use shape::{Kind, MAX_COORDINATE, MAX_SIZE, POINTS, Shape, rough_radii};
pub(crate) use shapes::{Placed, ShapeId, Shapes};

#[cfg(all(test, feature = "editor"))]
mod tests;
