//! Lava shapes, their outlines, time keys and wire form, and the lava's look. Knows nothing of files.

mod builder;
mod freehand;
mod keyframes;
mod look;
mod outline;
mod placed_shape;
mod shape;
mod shapes;
mod spatial_index;
mod spawns;
mod symmetry;
mod wire;

pub use keyframes::Ease;
pub use placed_shape::ShapeId;
pub use shape::{Kind, Shape};
pub use wire::Message;

pub(crate) use crate::math::area::{Area, MAX_COORDINATE, check_places};
pub(crate) use crate::math::colour::{Colour, Space};
pub(crate) use builder::DEFAULT_POINTS;
pub(crate) use freehand::region::Region;
pub(crate) use freehand::{fit, fit_about};
pub(crate) use keyframes::{Channel, Key, MAX_PULL, MAX_SCALE, MIN_PULL, Track};
pub(crate) use look::flow::{CRUSTS, LATTICES, OCTAVES, SHEET_MOTIONS, SHEETS};
pub(crate) use look::ramp::{Blend, Ramp, Stop};
pub(crate) use look::{Look, Mode};
pub(crate) use outline::{Outline, nearest_on_segment};
pub(crate) use placed_shape::{Label, Placed, Record};
pub(crate) use shape::{MAX_SIZE, POINTS, Pose, rough_radii};
pub(crate) use shapes::Shapes;
pub(crate) use spawns::{Spawn, Spawns};
pub(crate) use symmetry::{FOLDS, Image, Kaleidoscope, Symmetry};

#[cfg(all(test, feature = "editor"))]
mod tests;
