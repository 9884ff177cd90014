//! How much of the lava in view has each heat.

use glam::UVec2;

use super::OffscreenTarget;
use super::renderer::RenderResources;
use super::view_targets::ViewTargets;
use crate::error::Result;
use crate::lava::LavaRenderMode;

const SAMPLES: UVec2 = UVec2::new(160, 100);
const BINS: usize = 64;

/// From cold to hot.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HeatHistogram(pub [u32; BINS]);

impl HeatHistogram {
    /// Waits for the GPU.
    pub(super) fn measure(
        picture: &ViewTargets,
        mode: LavaRenderMode,
        shared: &RenderResources,
    ) -> Result<Self> {
        let (canvas, mut encoder) = (
            OffscreenTarget::new(&shared.gpu, SAMPLES),
            shared.gpu.device.create_command_encoder(&Default::default()),
        );
        picture.draw_heat(mode, canvas.target().view, shared, &mut encoder);
        shared.gpu.queue.submit([encoder.finish()]);
        let mut counts = [0; BINS];
        for &image::Rgb([heat, cover, _]) in canvas.read_pixels()?.pixels() {
            counts[usize::from(heat) * BINS / 256] += u32::from(cover > 127);
        }
        Ok(Self(counts))
    }
}
