//! Objects on the terrain: props, their models, and the splines of roads and rivers.

pub(super) mod auto_paint_fill;
pub(super) mod landform;
pub(super) mod model;
pub(super) mod named;
pub(super) mod prop;
pub(super) mod properties;
pub(super) mod spline;
pub(super) mod tile_props;
pub(super) mod tip_shape;
pub(super) mod wood;
