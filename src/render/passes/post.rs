//! Post-processing, from the HDR frame to the target's pixels.

use wgpu::{CommandEncoder, LoadOp};

use super::inputs::FrameInputs;
use crate::render::gpu::device::{CLEAR, PassAttachments};
use crate::render::gpu::pipelines::PipelineKey;
use crate::render::view_targets::HdrTexture;

/// Downsamples the bright parts through a chain of blurs, and sums them on the way back up (Jimenez).
pub(super) fn bloom(colour: &HdrTexture, inputs: FrameInputs, encoder: &mut CommandEncoder) {
    let levels = &inputs.targets.bloom_levels;
    let mut filter = |pipeline, from: &HdrTexture, to: &HdrTexture, load| {
        let mut pass = PassAttachments::colour(&to.view, load).begin_pass("bloom", encoder);
        inputs.context.draw_fullscreen(pipeline, &[&from.bind_group], &mut pass);
    };
    filter(PipelineKey::BloomPrefilter, colour, &levels[0], CLEAR);
    for pair in levels.windows(2) {
        filter(PipelineKey::BloomDownsample, &pair[0], &pair[1], CLEAR);
    }
    for pair in levels.windows(2).rev() {
        filter(PipelineKey::BloomUpsample, &pair[1], &pair[0], LoadOp::Load);
    }
}

/// Adds the bloom, tone-maps, and antialiases a full-quality frame that has no multisampling.
pub(super) fn tone_map(colour: &HdrTexture, inputs: FrameInputs, encoder: &mut CommandEncoder) {
    let profile = &inputs.targets.profile;
    let antialias = profile.high_quality && profile.msaa_samples == 1;
    let pipeline = PipelineKey::ToneMap { format: inputs.output.view.texture().format(), antialias };
    draw_to_output(
        pipeline,
        &[&colour.bind_group, &inputs.targets.bloom_levels[0].bind_group],
        inputs,
        encoder,
    );
}

/// For the debug views, whose colours are already meant for the screen.
pub(super) fn copy(colour: &HdrTexture, inputs: FrameInputs, encoder: &mut CommandEncoder) {
    draw_to_output(
        PipelineKey::Copy(inputs.output.view.texture().format()),
        &[&colour.bind_group],
        inputs,
        encoder,
    );
}

fn draw_to_output(
    pipeline: PipelineKey,
    groups: &[&wgpu::BindGroup],
    inputs: FrameInputs,
    encoder: &mut CommandEncoder,
) {
    let mut pass = inputs.output.begin_pass("present", LoadOp::Clear(wgpu::Color::BLACK), encoder);
    inputs.context.draw_fullscreen(pipeline, groups, &mut pass);
}
