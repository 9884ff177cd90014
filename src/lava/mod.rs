//! Lava shapes with their outlines, keyframes and wire format, poured flows, and looks. Does no file I/O.

mod animation;
mod builder;
mod forecast;
mod freehand;
mod keyframes;
mod look;
mod outline;
mod placed_shape;
mod pour;
mod shape;
mod shapes;
mod spatial_index;
mod symmetry;
mod wire;

pub(crate) use animation::{REPEAT, SampleSpacing, ShapePose, WARNING};
pub(crate) use builder::DEFAULT_POINTS;
pub(crate) use freehand::region::FreehandRegion;
pub(crate) use freehand::{fit_centred_shape, fit_shapes};
pub use keyframes::Ease;
pub(crate) use keyframes::{
    Keyframe, KeyframeChannel, KeyframeTrack, MAX_PULL, MAX_SCALE, MAX_TURN, MIN_PULL,
};
pub(crate) use look::flow::{
    CLASSIC_TEXTURE_MOTIONS, CLASSIC_TEXTURES, CRUSTS, FlowLattice, FlowOffsets, LATTICES,
};
pub(crate) use look::named::{NamedLook, NamedLooks};
pub(crate) use look::ramp::{Ramp, RampInterpolation, Stop};
pub(crate) use look::{LavaRenderMode, Look, LookFields, OCTAVES};
pub(crate) use outline::{Outline, nearest_on_segment};
pub use placed_shape::ShapeId;
pub(crate) use placed_shape::{PlacedShape, ShapeLabel, ShapeRecord};
pub(crate) use pour::field::{BLOCK_CELLS, BLOCK_SIDE, FlowBlock, FlowCell, FlowField, cells_of_block};
pub(crate) use pour::record::FlowRecord;
pub(crate) use pour::vent::Vent;
pub(crate) use pour::{Pour, PourSample, Pours};
pub(crate) use shape::{CONTROL_POINT_COUNT, MAX_SIZE, quantise, rough_radii};
pub use shape::{Kind, Shape};
pub(crate) use shapes::LavaShapes;
pub(crate) use symmetry::{FOLD_COUNTS, POSITION_TOLERANCE, SymmetricSampler, Symmetry, SymmetryCopy};
pub use wire::Message;

pub(crate) use crate::math::area::{Area, MAX_COORDINATE, check_positions};
pub(crate) use crate::math::colour::{Colour, ColourSpace};

#[cfg(all(test, feature = "editor"))]
mod tests;
