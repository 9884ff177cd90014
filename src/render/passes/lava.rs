//! The lava's two passes. The lava map holds distances to the shore, seen from above. The composite adds heat and glow
//! to the scene in screen space, so the scene need not be drawn again while only the lava moves.

use wgpu::{CommandEncoder, LoadOp};

use super::inputs::{CachedInputs, FrameInputs};
use crate::lava::LavaRenderMode;
use crate::render::cascades::CASCADES;
use crate::render::drawables::lava::fan_passes;
use crate::render::drawables::lava::fans::MAX_SHORE_DISTANCE;
use crate::render::gpu::context::GpuContext;
use crate::render::gpu::device::{CLEAR, PassAttachments, layer_view};
use crate::render::gpu::pipelines::PipelineKey;
use crate::render::view_targets::{HdrTexture, ViewTargets};

const FAR_FROM_LAVA: wgpu::Color = wgpu::Color {
    r: -MAX_SHORE_DISTANCE,
    g: -MAX_SHORE_DISTANCE,
    b: -MAX_SHORE_DISTANCE,
    a: -MAX_SHORE_DISTANCE,
};

pub(super) fn draw_lava_map(inputs: CachedInputs, encoder: &mut CommandEncoder) {
    let CachedInputs { context, fans, targets, plan, .. } = inputs;
    for cascade in 0..CASCADES {
        let layer = layer_view(&targets.lava_map, cascade);
        let mut pass =
            PassAttachments::colour(&layer, LoadOp::Clear(FAR_FROM_LAVA)).begin_pass("lava map", encoder);
        pass.set_bind_group(0, &targets.frame_group, &[]);
        pass.set_bind_group(1, &targets.cascade_groups[cascade], &[]);
        let squares = &plan.frame.lava_squares[..=cascade];
        fan_passes::draw_lava_map(
            fans,
            squares,
            targets.profile.lava_map_size,
            plan.camera.eye,
            context,
            &mut pass,
        );
    }
}

/// Returns the colour with the lava added, which is `scene_colour` itself if no lava is in view.
pub(super) fn composite<'a>(
    scene_colour: &'a HdrTexture,
    inputs: FrameInputs<'a>,
    encoder: &mut CommandEncoder,
) -> &'a HdrTexture {
    let FrameInputs { context, targets, scene, .. } = inputs;
    if !inputs.has_visible_lava {
        return scene_colour;
    }
    let pipeline = PipelineKey::Lava { samples: targets.profile.msaa_samples, mode: scene.lava_mode };
    draw_lava(pipeline, &targets.composite.view, targets, context, encoder);
    &targets.composite
}

/// Draws the lava's heat and coverage, for the histogram.
pub(in crate::render) fn draw_heat(
    mode: LavaRenderMode,
    output: &wgpu::TextureView,
    targets: &ViewTargets,
    context: &GpuContext,
    encoder: &mut CommandEncoder,
) {
    let pipeline =
        PipelineKey::Heat { samples: targets.profile.msaa_samples, mode, format: output.texture().format() };
    draw_lava(pipeline, output, targets, context, encoder);
}

fn draw_lava(
    pipeline: PipelineKey,
    output: &wgpu::TextureView,
    targets: &ViewTargets,
    context: &GpuContext,
    encoder: &mut CommandEncoder,
) {
    let mut pass = PassAttachments::colour(output, CLEAR).begin_pass("lava", encoder);
    context.draw_fullscreen(pipeline, &[&targets.frame_group, &targets.lava_group], &mut pass);
}
