//! The textures that one view is drawn into, at one size and quality, and the bind groups that read them.

use std::array;
use std::cell::OnceCell;

use bytemuck::Zeroable;
use glam::{UVec2, UVec4};
use wgpu::BindingResource::{Sampler, TextureView};

use super::cascades::CASCADES;
use super::drawables::Drawables;
use super::gpu::context::GpuContext;
use super::gpu::device::TextureSpec;
use super::gpu::pipelines::{DEPTH_FORMAT, HDR_FORMAT};
use super::lava_targets::LavaTargets;
use super::profile::RenderProfile;
use super::uniforms::{FrameUniform, MaterialUniform};
use crate::world::Materials;

const BLOOM_LEVELS: u32 = 4;

/// An HDR texture that one pass draws and a later one reads.
pub(super) struct HdrTexture {
    pub view: wgpu::TextureView,
    pub bind_group: wgpu::BindGroup,
}

impl HdrTexture {
    pub fn new(context: &GpuContext, label: &'static str, size: UVec2) -> Self {
        let spec = TextureSpec::render_target(label, size.max(UVec2::ONE), HDR_FORMAT);
        let copies = wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST;
        let view = TextureSpec { usage: spec.usage | copies, ..spec }.create(&context.gpu);
        let resources = [TextureView(&view), Sampler(&context.samplers.clamped)];
        Self { bind_group: context.gpu.bind_group(&context.pipelines.layouts.post_source, &resources), view }
    }
}

pub(super) struct ViewTargets {
    pub profile: RenderProfile,
    /// The size of the target that the view is presented on.
    pub target_size: UVec2,
    /// The size that it is rendered at, which the profile may limit.
    pub size: UVec2,
    pub frame_uniform: wgpu::Buffer,
    pub material_uniforms: wgpu::Buffer,
    pub shadow_map: wgpu::TextureView,
    pub lava: LavaTargets,
    pub multisampled_colour: Option<wgpu::TextureView>,
    pub depth: wgpu::TextureView,
    /// The lit scene with its lava cold. Its alpha is the lava's coverage above zero, and its glow below.
    pub scene_colour: HdrTexture,
    /// The scene with the lava's heat and glow added.
    pub composite: HdrTexture,
    /// The composite seen through heat haze. It is made when it is first needed.
    pub hazed: OnceCell<HdrTexture>,
    /// From a quarter of the size downwards.
    pub bloom_levels: Vec<HdrTexture>,
    pub frame_group: wgpu::BindGroup,
    pub cascade_groups: [wgpu::BindGroup; CASCADES],
    pub lighting_group: wgpu::BindGroup,
}

impl ViewTargets {
    pub fn new(
        context: &GpuContext,
        drawables: &Drawables,
        profile: RenderProfile,
        target_size: UVec2,
    ) -> Self {
        let GpuContext { gpu, samplers, pipelines, .. } = context;
        let Drawables { terrain, materials, lava, .. } = drawables;
        let layouts = &pipelines.layouts;
        let samples = profile.msaa_samples;
        let scale =
            (f64::from(profile.max_pixels) / f64::from(target_size.element_product())).sqrt().min(1.0);
        let size = (target_size.as_dvec2() * scale).ceil().as_uvec2();
        let multisampled = |label, format| {
            TextureSpec { samples, ..TextureSpec::render_target(label, size, format) }.create(gpu)
        };
        let shadow_map =
            TextureSpec::render_target("shadow map", UVec2::splat(profile.shadow_map_size), DEPTH_FORMAT);
        let shadow_map = TextureSpec { layers: CASCADES as u32, ..shadow_map }.create(gpu);
        let depth = multisampled("depth", DEPTH_FORMAT);
        let scene_colour = HdrTexture::new(context, "scene", size);
        let lava = LavaTargets::new(context, lava, profile, size, [&scene_colour.view, &depth]);
        let frame_uniform = gpu.create_uniform("frame", FrameUniform::zeroed());
        let material_uniforms = gpu.create_buffer(
            "materials",
            frame_uniform.usage(),
            &vec![MaterialUniform::zeroed(); Materials::MAX],
        );
        let material_sampler = if profile.high_quality { &samplers.anisotropic } else { &samplers.repeating };
        let mut frame_resources = vec![
            frame_uniform.as_entire_binding(),
            TextureView(&terrain.heights.view),
            TextureView(&terrain.normals.view),
            TextureView(&terrain.weights.view),
            TextureView(&materials.colours),
            TextureView(&materials.relief_maps),
            TextureView(&materials.variation),
            Sampler(&samplers.repeating),
            Sampler(material_sampler),
            material_uniforms.as_entire_binding(),
        ];
        frame_resources.extend(terrain.plain.iter().map(|(_, atlas)| TextureView(&atlas.view)));
        let lighting_resources = [
            TextureView(&lava.map),
            TextureView(&shadow_map),
            Sampler(&samplers.shadow),
            TextureView(&lava.glow_map),
        ];
        let cascade_group = |cascade: usize| {
            let uniform = gpu.create_uniform("cascade", UVec4::splat(cascade as u32));
            gpu.bind_group(&layouts.cascade, &[uniform.as_entire_binding()])
        };
        Self {
            frame_group: gpu.bind_group(&layouts.frame, &frame_resources),
            cascade_groups: array::from_fn(cascade_group),
            lighting_group: gpu.bind_group(&layouts.lighting, &lighting_resources),
            hazed: OnceCell::new(),
            multisampled_colour: (samples > 1).then(|| multisampled("multisampled scene", HDR_FORMAT)),
            composite: HdrTexture::new(context, "composite", size),
            bloom_levels: (0..BLOOM_LEVELS)
                .map(|level| HdrTexture::new(context, "bloom", size >> (level + 2)))
                .collect(),
            profile,
            target_size,
            size,
            frame_uniform,
            material_uniforms,
            shadow_map,
            lava,
            depth,
            scene_colour,
        }
    }
}
