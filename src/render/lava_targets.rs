//! The textures that one view's lava passes draw into, and the bind groups that read them.

use std::array;
use std::cell::{Cell, OnceCell, RefCell};

use glam::UVec2;
use wgpu::BindingResource::{Sampler, TextureView};

use super::cascades::CASCADES;
use super::drawables::lava::fan_passes::CascadeKey;
use super::drawables::lava::looks::{LOOKS, LookParams};
use super::drawables::lava::{GpuLava, REGION_METRES};
use super::gpu::context::GpuContext;
use super::gpu::device::TextureSpec;
use super::gpu::pipelines::{DEPTH_FORMAT, GBUFFER_FORMAT, HDR_FORMAT, OWNER_FORMAT};
use super::profile::RenderProfile;
use super::view_targets::HdrTexture;

/// The metres that a texel of the light map spans, as `shaders/lava/light_pyramid.wgsl` assumes.
const LIGHT_TEXEL_METRES: u32 = 8;
const LIGHT_LEVELS: u32 = 4;

pub(super) struct LavaTargets {
    /// The cascades of distances to the shore.
    pub map: wgpu::TextureView,
    /// Cascades of half that size.
    pub owners: wgpu::TextureView,
    pub glow_map: wgpu::TextureView,
    pub owner_depth: wgpu::TextureView,
    /// The warnings' cascades, side by side. It is made when a shape first warns.
    pub warning_map: OnceCell<HdrTexture>,
    /// Whether that holds any warning now.
    pub has_warnings: Cell<bool>,
    /// The lava's light before it is blurred, and its pyramid, whose first level ends up as the light map.
    pub light_source: HdrTexture,
    pub light_levels: Vec<HdrTexture>,
    /// What each cascade of the lava map and the owners shows.
    pub drawn_cascades: RefCell<[Option<CascadeKey>; CASCADES]>,
    /// The looks' params when the pyramid was last drawn.
    pub drawn_params: Cell<Option<[LookParams; LOOKS]>>,
    /// The same when the prepass was last drawn, with the looks that were in view.
    pub prepass_key: Cell<Option<([LookParams; LOOKS], u32)>>,
    /// The scene with the lava's light on it.
    pub lit_scene: HdrTexture,
    pub gbuffer: wgpu::TextureView,
    pub gbuffer_group: wgpu::BindGroup,
    /// Each pixel's look, as a depth.
    pub look_mask: wgpu::TextureView,
    /// For each look: its resources, the lava map, and the scene's colour and depth.
    pub look_groups: [wgpu::BindGroup; LOOKS],
    pub maps_group: wgpu::BindGroup,
}

impl LavaTargets {
    pub fn new(
        context: &GpuContext,
        lava: &GpuLava,
        profile: RenderProfile,
        size: UVec2,
        [scene_colour, depth]: [&wgpu::TextureView; 2],
    ) -> Self {
        let GpuContext { gpu, samplers, pipelines, .. } = context;
        let cascaded = |label, side, format| {
            TextureSpec {
                layers: CASCADES as u32,
                ..TextureSpec::render_target(label, UVec2::splat(side), format)
            }
            .create(gpu)
        };
        let half_side = profile.lava_map_size / 2;
        let map = cascaded("lava map", profile.lava_map_size, HDR_FORMAT);
        let owners = cascaded("lava owners", half_side, OWNER_FORMAT);
        let light = |level: u32| {
            HdrTexture::new(
                context,
                "lava light",
                (UVec2::new(2, 1) * REGION_METRES / LIGHT_TEXEL_METRES) >> level,
            )
        };
        let look_group = |index: usize| {
            let slot = &lava.looks.slots[index];
            let resources = [
                TextureView(&map),
                TextureView(scene_colour),
                TextureView(depth),
                slot.flow.as_entire_binding(),
                TextureView(&slot.ramp),
                Sampler(&samplers.clamped),
                TextureView(&lava.looks.sheets),
                Sampler(&samplers.repeating),
                slot.motion.as_entire_binding(),
                slot.slot.as_entire_binding(),
            ];
            gpu.bind_group(pipelines.layouts.lava(profile.msaa_samples), &resources)
        };
        let maps = [
            TextureView(&owners),
            TextureView(&lava.currents),
            TextureView(&lava.far_looks.view),
            lava.looks.params_uniform.as_entire_binding(),
        ];
        let gbuffer =
            TextureSpec { layers: 2, ..TextureSpec::render_target("lava G-buffer", size, GBUFFER_FORMAT) }
                .create(gpu);
        Self {
            prepass_key: Cell::default(),
            lit_scene: HdrTexture::new(context, "lit scene", size),
            gbuffer_group: gpu.bind_group(&pipelines.layouts.lava_gbuffer, &[TextureView(&gbuffer)]),
            gbuffer,
            look_groups: array::from_fn(look_group),
            maps_group: gpu.bind_group(&pipelines.layouts.lava_maps, &maps),
            glow_map: cascaded("glow map", half_side, HDR_FORMAT),
            owner_depth: TextureSpec::render_target("lava owners", UVec2::splat(half_side), DEPTH_FORMAT)
                .create(gpu),
            warning_map: OnceCell::new(),
            has_warnings: Cell::default(),
            light_source: light(0),
            light_levels: (0..LIGHT_LEVELS).map(light).collect(),
            drawn_cascades: RefCell::default(),
            drawn_params: Cell::default(),
            look_mask: TextureSpec::render_target("look mask", size, DEPTH_FORMAT).create(gpu),
            map,
            owners,
        }
    }
}
