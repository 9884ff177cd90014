//! From a picture's light to the target's pixels: bloom, then tone mapping.

use glam::UVec2;
use wgpu::{BindingResource, LoadOp};

use crate::render::Target;
use crate::render::gpu::device::{Attachments, TextureSpec};
use crate::render::gpu::pipelines::{LIGHT_FORMAT, Pipeline};
use crate::render::renderer::Shared;

const BLOOM_LEVELS: u32 = 4;
pub(crate) const CLEAR: LoadOp<wgpu::Color> = LoadOp::Clear(wgpu::Color::TRANSPARENT);

/// A texture of light that one pass draws and the next reads.
pub(crate) struct Light {
    pub view: wgpu::TextureView,
    as_source: wgpu::BindGroup,
}

impl Light {
    pub fn new(shared: &Shared, label: &'static str, size: UVec2) -> Self {
        let view = TextureSpec::drawn(label, size.max(UVec2::ONE), LIGHT_FORMAT).create(&shared.gpu);
        let resources =
            [BindingResource::TextureView(&view), BindingResource::Sampler(&shared.samplers.clamped)];
        Self { as_source: shared.gpu.bind(&shared.pipelines.layouts.source, &resources), view }
    }

    /// For colours that are meant for the screen already.
    pub fn copy_to(&self, target: &Target, shared: &Shared, encoder: &mut wgpu::CommandEncoder) {
        present(Pipeline::Copy(target.view.texture().format()), &[self], target, shared, encoder);
    }
}

/// Ever smaller blurs of the bright parts, summed on the way back up (Jimenez).
pub(crate) struct Bloom {
    levels: Vec<Light>,
}

impl Bloom {
    pub fn new(shared: &Shared, size: UVec2) -> Self {
        Self {
            levels: (0..BLOOM_LEVELS).map(|level| Light::new(shared, "bloom", size >> (level + 2))).collect(),
        }
    }

    pub fn finish(
        &self,
        light: &Light,
        smooths_edges: bool,
        target: &Target,
        shared: &Shared,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let mut filter = |pipeline, from: &Light, to: &Light, load| {
            let mut pass = Attachments::colour(&to.view, load).begin("bloom", encoder);
            pass.set_pipeline(&shared.pipelines.get(pipeline));
            pass.set_bind_group(0, &from.as_source, &[]);
            pass.draw(0..3, 0..1);
        };
        filter(Pipeline::GatherBright, light, &self.levels[0], CLEAR);
        self.levels.windows(2).for_each(|pair| filter(Pipeline::Blur, &pair[0], &pair[1], CLEAR));
        self.levels
            .windows(2)
            .rev()
            .for_each(|pair| filter(Pipeline::AddBlur, &pair[1], &pair[0], LoadOp::Load));
        present(
            Pipeline::ToneMap { format: target.view.texture().format(), smooths_edges },
            &[light, &self.levels[0]],
            target,
            shared,
            encoder,
        );
    }
}

fn present(
    pipeline: Pipeline,
    sources: &[&Light],
    target: &Target,
    shared: &Shared,
    encoder: &mut wgpu::CommandEncoder,
) {
    let mut pass = target.begin("present", LoadOp::Clear(wgpu::Color::BLACK), encoder);
    pass.set_pipeline(&shared.pipelines.get(pipeline));
    (0..).zip(sources).for_each(|(group, source)| pass.set_bind_group(group, &source.as_source, &[]));
    pass.draw(0..3, 0..1);
}
