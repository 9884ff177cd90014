//! The overlay pass: contours, grids and tints, drawn over the finished frame from its depth.

use wgpu::{CommandEncoder, LoadOp};

use super::inputs::FrameInputs;
use crate::render::gpu::pipelines::PipelineKey;

pub(super) fn draw(inputs: FrameInputs, encoder: &mut CommandEncoder) {
    let FrameInputs { context, drawables, targets, scene, output, .. } = inputs;
    if !scene.overlays.is_some_and(|overlays| overlays.any_enabled()) {
        return;
    }
    let pipeline = PipelineKey::Overlay {
        samples: targets.profile.msaa_samples,
        format: output.view.texture().format(),
    };
    let groups = [&targets.frame_group, &targets.lava.look_groups[0], &drawables.overlays.bind_group];
    context.draw_fullscreen(pipeline, &groups, &mut output.begin_pass("overlay", LoadOp::Load, encoder));
}
