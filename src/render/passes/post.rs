//! Post-processing, from the HDR frame to the target's pixels: bloom, then tone mapping.

use glam::UVec2;
use wgpu::{BindingResource, LoadOp};

use crate::render::RenderTarget;
use crate::render::gpu::device::{PassAttachments, TextureSpec};
use crate::render::gpu::pipelines::{HDR_FORMAT, PipelineKey};
use crate::render::renderer::RenderResources;

const BLOOM_LEVELS: u32 = 4;
pub(crate) const CLEAR: LoadOp<wgpu::Color> = LoadOp::Clear(wgpu::Color::TRANSPARENT);

/// An HDR texture that one pass draws and the next reads.
pub(crate) struct HdrTexture {
    pub view: wgpu::TextureView,
    bind_group: wgpu::BindGroup,
}

impl HdrTexture {
    pub fn new(shared: &RenderResources, label: &'static str, size: UVec2) -> Self {
        let view = TextureSpec::render_target(label, size.max(UVec2::ONE), HDR_FORMAT).create(&shared.gpu);
        let resources =
            [BindingResource::TextureView(&view), BindingResource::Sampler(&shared.samplers.clamped)];
        Self { bind_group: shared.gpu.bind_group(&shared.pipelines.layouts.post_source, &resources), view }
    }

    /// Copies without tone mapping, for colours that are already meant for the screen.
    pub fn copy_to(
        &self,
        target: &RenderTarget,
        shared: &RenderResources,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        present(PipelineKey::Copy(target.view.texture().format()), &[self], target, shared, encoder);
    }
}

/// Downsamples the bright parts through a chain of blurs, and sums them on the way back up (Jimenez).
pub(crate) struct Bloom {
    levels: Vec<HdrTexture>,
}

impl Bloom {
    pub fn new(shared: &RenderResources, size: UVec2) -> Self {
        Self {
            levels: (0..BLOOM_LEVELS)
                .map(|level| HdrTexture::new(shared, "bloom", size >> (level + 2)))
                .collect(),
        }
    }

    pub fn apply_and_tone_map(
        &self,
        hdr: &HdrTexture,
        smooths_edges: bool,
        target: &RenderTarget,
        shared: &RenderResources,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let mut filter = |pipeline, from: &HdrTexture, to: &HdrTexture, load| {
            let mut pass = PassAttachments::colour(&to.view, load).begin_pass("bloom", encoder);
            pass.set_pipeline(&shared.pipelines.get(pipeline));
            pass.set_bind_group(0, &from.bind_group, &[]);
            pass.draw(0..3, 0..1);
        };
        filter(PipelineKey::BloomPrefilter, hdr, &self.levels[0], CLEAR);
        for pair in self.levels.windows(2) {
            filter(PipelineKey::BloomDownsample, &pair[0], &pair[1], CLEAR);
        }
        for pair in self.levels.windows(2).rev() {
            filter(PipelineKey::BloomUpsample, &pair[1], &pair[0], LoadOp::Load);
        }
        present(
            PipelineKey::ToneMap { format: target.view.texture().format(), smooths_edges },
            &[hdr, &self.levels[0]],
            target,
            shared,
            encoder,
        );
    }
}

fn present(
    pipeline: PipelineKey,
    sources: &[&HdrTexture],
    target: &RenderTarget,
    shared: &RenderResources,
    encoder: &mut wgpu::CommandEncoder,
) {
    let mut pass = target.begin_pass("present", LoadOp::Clear(wgpu::Color::BLACK), encoder);
    pass.set_pipeline(&shared.pipelines.get(pipeline));
    for (group, source) in (0..).zip(sources) {
        pass.set_bind_group(group, &source.bind_group, &[]);
    }
    pass.draw(0..3, 0..1);
}
