//! The wgpu renderer, which draws into any texture. Nothing here uses winit or egui.

mod cached_view;
mod cascades;
mod drawables;
mod gpu;
mod heat_histogram;
mod lava_targets;
mod offscreen;
mod passes;
mod profile;
mod renderer;
mod scene;
mod sky_light;
mod stats;
mod uniforms;
mod view_targets;

pub(crate) use gpu::device::Gpu;
pub(crate) use heat_histogram::HeatHistogram;
pub(crate) use offscreen::OffscreenTarget;
pub(crate) use profile::Quality;
pub(crate) use renderer::Renderer;
pub(crate) use scene::{Character, RenderTarget, Scene};
pub(crate) use stats::{DrawStats, FrameStats};

#[cfg(test)]
mod tests;
