//! The lava's passes in screen space. The prepass is kept while the scene and the looks stay as they are, so a frame in
//! which only the pattern moves shades the lava's own pixels and no others.

use wgpu::{CommandEncoder, LoadOp};

use super::inputs::FrameInputs;
use super::{effects, lava_maps};
use crate::lava::LavaRenderMode;
use crate::render::gpu::context::GpuContext;
use crate::render::gpu::device::{CLEAR, PassAttachments, layer_view};
use crate::render::gpu::pipelines::LavaPass;
use crate::render::view_targets::ViewTargets;

fn update_prepass(inputs: FrameInputs, encoder: &mut CommandEncoder) {
    let FrameInputs { context, drawables, targets, looks, .. } = inputs;
    let key = Some((drawables.lava.looks.params, looks));
    if targets.lava.prepass_key.replace(key) == key {
        return;
    }
    lava_maps::update_light_map(targets, drawables, context, encoder);
    let (lava, samples) = (&targets.lava, targets.profile.msaa_samples);
    let groups = lava_maps::groups(targets, looks.trailing_zeros() as usize, &lava.light_levels[0]);
    let glow = PassAttachments {
        depth: Some((&lava.look_mask, LoadOp::Clear(0.0))),
        ..PassAttachments::colour(&lava.lit_scene.view, CLEAR)
    };
    let pipeline = LavaPass::Glow { has_one_look: looks.is_power_of_two() }.key(samples);
    context.draw_fullscreen(pipeline, &groups, &mut glow.begin_pass("lava glow", encoder));
    effects::light_rock(inputs, encoder);
    let [first, second] = [0, 1].map(|layer| layer_view(&lava.gbuffer, layer));
    let gbuffer = PassAttachments {
        second_colour: Some(&second),
        depth: Some((&lava.look_mask, LoadOp::Load)),
        ..PassAttachments::colour(&first, LoadOp::Load)
    };
    context.draw_fullscreen(
        LavaPass::GBuffer.key(samples),
        &groups,
        &mut gbuffer.begin_pass("lava G-buffer", encoder),
    );
}

fn surface_groups(targets: &ViewTargets, look: usize) -> [&wgpu::BindGroup; 3] {
    [&targets.frame_group, &targets.lava.look_groups[look], &targets.lava.gbuffer_group]
}

/// Draws the scene with its lava into the composite.
pub(super) fn composite(inputs: FrameInputs, encoder: &mut CommandEncoder) {
    let FrameInputs { context, targets, scene, .. } = inputs;
    update_prepass(inputs, encoder);
    let [lit, composite] = [&targets.lava.lit_scene, &targets.composite].map(|colour| colour.view.texture());
    encoder.copy_texture_to_texture(lit.as_image_copy(), composite.as_image_copy(), lit.size());
    let depth = Some((&targets.lava.look_mask, LoadOp::Load));
    let mut pass =
        PassAttachments { depth, ..PassAttachments::colour(&targets.composite.view, LoadOp::Load) }
            .begin_pass("lava", encoder);
    for (look, _) in inputs.looks_in_view() {
        let pipeline = LavaPass::Surface(scene.lava_mode).key(targets.profile.msaa_samples);
        context.draw_fullscreen(pipeline, &surface_groups(targets, look), &mut pass);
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
    context.draw_fullscreen(pipeline, &surface_groups(targets, look), &mut pass);
}
