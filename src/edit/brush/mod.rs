//! Brush strokes: their dabs, tips and masks, and what each brush does to the terrain.

pub(super) mod alpha;
mod dabs;
mod erosion;
mod footprint;
pub(super) mod mask;
mod painter;
pub(super) mod refill;
mod repainter;
mod sculpt;
mod smooth;
mod spared_paint;
pub(super) mod stroke;
pub(super) mod stroke_applier;
mod stroke_buffer;
mod tip;

/// Fewer patches than this are not worth waking another thread for.
const PATCHES_PER_JOB: usize = 8;
pub(super) mod kinds;
