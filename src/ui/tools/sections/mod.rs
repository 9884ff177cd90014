//! Sections that the panels of several tools show.

pub(crate) mod agent;
pub(super) mod brush_shape;
pub(super) mod look_chooser;
pub(super) mod marker;
pub(super) mod marker_kind;
pub(super) mod mask;
pub(super) mod model_palette;
pub(super) mod outline;
pub(super) mod paint_rules;
pub(super) mod props;
pub(super) mod snap;
pub(super) mod symmetry;
