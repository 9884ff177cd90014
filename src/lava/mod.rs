//! Lava shapes, their outlines, time keys and wire form, and the lava's look. Knows nothing of files.

mod area;
mod builder;
mod colour;
mod fit;
mod flow;
mod index;
mod keys;
mod look;
mod outline;
mod placed;
mod ramp;
mod region;
mod shape;
mod shapes;
mod spawns;
mod symmetry;
mod wire;

pub use keys::Ease;
pub use placed::ShapeId;
pub use shape::{Kind, Shape};
pub use wire::Message;

pub(crate) use area::{Area, MAX_COORDINATE, check_places};
pub(crate) use builder::DEFAULT_POINTS;
pub(crate) use colour::{Colour, Space};
pub(crate) use fit::{fit, fit_about};
pub(crate) use flow::{CRUSTS, LATTICES, OCTAVES, SHEET_MOTIONS, SHEETS};
pub(crate) use keys::{Channel, Key, MAX_PULL, MAX_SCALE, MIN_PULL, Track};
pub(crate) use look::{Look, Mode};
pub(crate) use outline::{Outline, nearest_on_segment};
pub(crate) use placed::{Label, Placed, Record};
pub(crate) use ramp::{Blend, Ramp, Stop};
pub(crate) use region::Region;
pub(crate) use shape::{MAX_SIZE, POINTS, Pose, rough_radii};
pub(crate) use shapes::Shapes;
pub(crate) use spawns::{Spawn, Spawns};
pub(crate) use symmetry::{FOLDS, Image, Kaleidoscope, Symmetry};

#[cfg(all(test, feature = "editor"))]
mod tests;
