//! A histogram of the heat of the visible lava.

use glam::UVec2;

use super::OffscreenTarget;
use super::renderer::RenderResources;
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
        shared: &RenderResources,
    ) -> Result<Self> {
        let offscreen = OffscreenTarget::new(&shared.gpu, SAMPLES);
        let mut encoder = shared.gpu.device.create_command_encoder(&Default::default());
        targets.draw_heat(mode, offscreen.target().view, shared, &mut encoder);
        shared.gpu.queue.submit([encoder.finish()]);
        let mut counts = [0; BINS];
        for &image::Rgb([heat, coverage, _]) in offscreen.read_pixels()?.pixels() {
            counts[usize::from(heat) * BINS / 256] += u32::from(coverage > 127);
        }
        Ok(Self(counts))
    }
}
