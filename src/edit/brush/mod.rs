//! Brush strokes: their dabs, tips and masks, and what each brush does to the terrain.

pub(super) mod alpha;
mod dabs;
mod erosion;
mod footprint;
pub(super) mod mask;
mod painter;
pub(super) mod repainter;
pub(super) mod sculpt;
mod smooth;
pub(super) mod stroke;
pub(super) mod stroke_applier;
mod stroke_buffer;
mod tip;
