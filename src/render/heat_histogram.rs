//! A histogram of the heat of the visible lava.

use glam::UVec2;

use super::OffscreenTarget;
use super::gpu::context::GpuContext;
use super::passes::lava;
use super::view_targets::ViewTargets;
use crate::error::Result;
use crate::lava::LavaRenderMode;

const SAMPLES: UVec2 = UVec2::new(160, 100);
const BINS: usize = 64;

/// The bins run from cold to hot.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HeatHistogram(pub [u32; BINS]);

impl HeatHistogram {
    /// Blocks until the GPU has finished.
    pub(super) fn measure(
        targets: &ViewTargets,
        mode: LavaRenderMode,
        look: usize,
        context: &GpuContext,
    ) -> Result<Self> {
        let offscreen = OffscreenTarget::new(&context.gpu, SAMPLES);
        let mut encoder = context.gpu.device.create_command_encoder(&Default::default());
        lava::draw_heat(mode, look, offscreen.target().view, targets, context, &mut encoder);
        context.gpu.queue.submit([encoder.finish()]);
        let mut counts = [0; BINS];
        for &image::Rgb([heat, coverage, _]) in offscreen.read_pixels()?.pixels() {
            counts[usize::from(heat) * BINS / 256] += u32::from(coverage > 127);
        }
        Ok(Self(counts))
    }
}
