//! The wgpu passes, drawing into any texture. Knows nothing of winit or egui.

mod atlas;
mod baked;
mod canvas;
mod cascades;
mod detail;
mod fan_passes;
mod fans;
mod far;
mod finish;
mod flow;
mod frame;
mod gpu;
mod grids;
mod histogram;
mod levels;
mod marks;
mod materials;
mod patch_data;
mod picture;
mod pipelines;
mod profile;
mod props;
mod renderer;
mod scene;
mod terrain;

pub(crate) use canvas::Canvas;
pub(crate) use gpu::Gpu;
pub(crate) use histogram::Histogram;
pub(crate) use profile::Quality;
pub(crate) use renderer::{Drawn, Renderer, Work};
pub(crate) use scene::{Figure, Scene, Target};

#[cfg(test)]
mod tests;
