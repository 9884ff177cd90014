//! The lava pass. It adds heat and glow to the scene in screen space, so the scene need not be drawn again while only
//! the lava's pattern moves.

use wgpu::{CommandEncoder, LoadOp};

use super::inputs::FrameInputs;
use super::lava_maps;
use crate::lava::LavaRenderMode;
use crate::render::gpu::context::GpuContext;
use crate::render::gpu::device::{CLEAR, PassAttachments};
use crate::render::gpu::pipelines::LavaPass;
use crate::render::view_targets::ViewTargets;

/// Draws the scene with its lava into the composite.
pub(super) fn composite(inputs: FrameInputs, encoder: &mut CommandEncoder) {
    let FrameInputs { context, drawables, targets, scene, .. } = inputs;
    lava_maps::update_light_map(targets, drawables, context, encoder);
    let depth = Some((&targets.lava.look_mask, LoadOp::Clear(0.0)));
    let mut pass = PassAttachments { depth, ..PassAttachments::colour(&targets.composite.view, CLEAR) }
        .begin_pass("lava", encoder);
    let mut draw = |lava_pass: LavaPass, look: usize| {
        let groups = lava_maps::groups(targets, look, &targets.lava.light_levels[0]);
        context.draw_fullscreen(lava_pass.key(targets.profile.msaa_samples), &groups, &mut pass);
    };
    draw(LavaPass::Glow, 0);
    for (index, _) in inputs.looks_in_view() {
        draw(LavaPass::Surface(scene.lava_mode), index);
    }
}

/// Draws the heat and coverage of one look's lava, for the histogram.
pub(in crate::render) fn draw_heat(
    mode: LavaRenderMode,
    look: usize,
    output: &wgpu::TextureView,
    targets: &ViewTargets,
    context: &GpuContext,
    encoder: &mut CommandEncoder,
) {
    let pipeline = LavaPass::Heat(mode, output.texture().format()).key(targets.profile.msaa_samples);
    let mut pass = PassAttachments::colour(output, CLEAR).begin_pass("heat", encoder);
    context.draw_fullscreen(
        pipeline,
        &lava_maps::groups(targets, look, &targets.lava.light_levels[0]),
        &mut pass,
    );
}
