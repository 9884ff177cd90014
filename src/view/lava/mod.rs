//! Lava as it is at one moment, prepared for drawing.

pub(super) mod falls;
pub(super) mod pour_grid;
