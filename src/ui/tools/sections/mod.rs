//! Sections that the panels of several tools show.

pub(super) mod mask;
pub(super) mod model_palette;
pub(super) mod paint_rules;
pub(crate) mod shape_list;
pub(super) mod symmetry;
