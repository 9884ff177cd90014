//! One picture of the land, at one size and profile: its textures, and the passes that fill them.

mod shadows;

use std::array;
use std::collections::VecDeque;

use bytemuck::Zeroable;
use glam::{DVec3, UVec2, UVec4, Vec3};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::{CommandEncoder, LoadOp};

use super::cascades::CASCADES;
use super::drawables::baked::BakedView;
use super::drawables::lava::fan_passes;
use super::drawables::lava::fans::{LavaFans, MAX_SHORE_DISTANCE};
use super::drawables::props::{PropBatches, PropLodSelector, PropPass};
use super::drawables::terrain::DrawablePatch;
use super::drawables::terrain::lod::TerrainLod;
use super::gpu::device::{PassAttachments, TextureSpec, layer_view};
use super::gpu::pipelines::{DEPTH_FORMAT, HDR_FORMAT, PipelineKey};
use super::passes::post::{Bloom, CLEAR, HdrTexture};
use super::profile::{RenderProfile, ShadowMode};
use super::renderer::RenderResources;
use super::uniforms::{FrameUniform, MaterialUniform};
use super::{Character, RenderTarget, Scene};
use crate::lava::LavaRenderMode;
use crate::view::{Bounds, Camera, Frustum, PropInstance, Shading};
use crate::world::Materials;

/// A part of the work that is small enough for one frame.
#[derive(Clone, Copy)]
enum RenderStep {
    Shadow { cascade: usize },
    LavaMap,
    Band { index: u32, of: u32 },
}

/// What the stages of one picture share.
struct FramePlan {
    frame: FrameUniform,
    lod: TerrainLod,
    camera: Camera,
    shading: Shading,
    show_guide: bool,
    /// None unless baked land is drawn.
    baked: Option<BakedView>,
    /// Of the land, below which no shadow falls.
    min_height: f64,
    ghost: Option<PropInstance>,
    character: Option<Character>,
    steps: VecDeque<RenderStep>,
}

impl FramePlan {
    /// What the frame's places are relative to.
    fn origin(&self) -> DVec3 {
        self.camera.eye.with_z(self.frame.eye_height.into())
    }

    fn character_batches(&self) -> PropBatches {
        let mut batches = PropBatches::new(self.origin());
        if let Some(Character { limbs, sky_visibility: openness, .. }) = &self.character {
            limbs.iter().for_each(|limb| batches.add(limb, *openness));
        }
        batches
    }
}

pub(super) struct ViewTargets {
    pub profile: RenderProfile,
    pub target_size: UVec2,
    /// These two count what its bands have drawn since the picture was begun.
    pub triangles: usize,
    pub props: usize,
    size: UVec2,
    uniform: wgpu::Buffer,
    material_uniforms: wgpu::Buffer,
    shadow_map: wgpu::TextureView,
    lava_map: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
    scene_colour: HdrTexture,
    lava_composite: HdrTexture,
    bloom: Bloom,
    frame_group: wgpu::BindGroup,
    cascade_groups: [wgpu::BindGroup; CASCADES],
    lighting_group: wgpu::BindGroup,
    lava_group: wgpu::BindGroup,
    plan: Option<FramePlan>,
    /// The terrain's shape, the props and the sun when a fixed shadow was last cast.
    fixed_shadow_key: Option<(u64, u64, Vec3)>,
}

impl ViewTargets {
    pub fn new(shared: &RenderResources, profile: RenderProfile, target_size: UVec2) -> Self {
        let RenderResources { gpu, terrain, materials, samplers, flow, .. } = shared;
        let (layouts, samples) = (&shared.pipelines.layouts, profile.msaa_samples);
        let scale =
            (f64::from(profile.max_pixels) / f64::from(target_size.element_product())).sqrt().min(1.0);
        let size = (target_size.as_dvec2() * scale).ceil().as_uvec2();
        let cascaded = |label, side, format| TextureSpec {
            layers: CASCADES as u32,
            ..TextureSpec::render_target(label, UVec2::splat(side), format)
        };
        let shadow_map = cascaded("shadow map", profile.shadow_map_size, DEPTH_FORMAT).create(gpu);
        let lava_map = cascaded("lava map", profile.lava_map_size, HDR_FORMAT).create(gpu);
        let sampled = |label, format| {
            TextureSpec { samples, ..TextureSpec::render_target(label, size, format) }.create(gpu)
        };
        let (depth, land) = (sampled("depth", DEPTH_FORMAT), HdrTexture::new(shared, "land", size));
        let uniform = gpu.create_uniform("frame", FrameUniform::zeroed());
        let finishes =
            gpu.create_buffer("finishes", uniform.usage(), &vec![MaterialUniform::zeroed(); Materials::MAX]);
        let material_sampler = if profile.high_quality { &samplers.anisotropic } else { &samplers.repeating };
        let frame_resources = [
            uniform.as_entire_binding(),
            TextureView(&terrain.heights.view),
            TextureView(&terrain.normals.view),
            TextureView(&terrain.weights.view),
            TextureView(&materials.colours),
            TextureView(&materials.relief_maps),
            TextureView(&materials.variation),
            Sampler(&samplers.repeating),
            Sampler(material_sampler),
            TextureView(&terrain.holes.view),
            finishes.as_entire_binding(),
        ];
        let lava_resources = [
            TextureView(&lava_map),
            TextureView(&land.view),
            TextureView(&depth),
            flow.uniform.as_entire_binding(),
            TextureView(&flow.ramp),
            Sampler(&samplers.clamped),
            TextureView(&flow.sheets),
            Sampler(material_sampler),
        ];
        let cascade_group = |cascade| {
            gpu.bind_group(
                &layouts.cascade,
                &[gpu.create_uniform("cascade", UVec4::splat(cascade as u32)).as_entire_binding()],
            )
        };
        Self {
            frame_group: gpu.bind_group(&layouts.frame, &frame_resources),
            cascade_groups: array::from_fn(cascade_group),
            lighting_group: gpu.bind_group(
                &layouts.lighting,
                &[TextureView(&lava_map), TextureView(&shadow_map), Sampler(&samplers.shadow)],
            ),
            lava_group: gpu.bind_group(layouts.lava(samples), &lava_resources),
            multisampled: (samples > 1).then(|| sampled("multisampled land", HDR_FORMAT)),
            lava_composite: HdrTexture::new(shared, "land with lava", size),
            bloom: Bloom::new(shared, size),
            profile,
            target_size,
            triangles: 0,
            props: 0,
            size,
            uniform,
            material_uniforms: finishes,
            shadow_map,
            lava_map,
            depth,
            scene_colour: land,
            plan: None,
            fixed_shadow_key: None,
        }
    }

    pub fn is_begun(&self) -> bool {
        self.plan.is_some()
    }

    pub fn is_complete(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| plan.steps.is_empty())
    }

    pub fn invalidate(&mut self) {
        self.plan = None;
    }

    /// Plans the picture, with the land in this many `bands`.
    pub fn begin(&mut self, shared: &RenderResources, scene: &Scene, land: Bounds, bands: u32) {
        let terrain = &shared.terrain;
        let detail = TerrainLod::new(
            &scene.camera,
            self.size.y,
            terrain.patches_or_gaps(),
            scene.resident.region,
            terrain.step,
            &self.profile,
        );
        let aspect = self.target_size.x as f32 / self.target_size.y as f32;
        let frame = FrameUniform::new(
            scene,
            aspect,
            detail.terrain_distance,
            land,
            shared.far.region_skirt,
            &self.profile,
        );
        shared.gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&frame));
        let finishes = MaterialUniform::for_materials(&scene.contents.materials, scene.camera.eye);
        shared.gpu.queue.write_buffer(&self.material_uniforms, 0, bytemuck::cast_slice(&finishes));
        let cascades = match self.profile.shadows {
            ShadowMode::Cascaded => CASCADES,
            ShadowMode::Fixed => {
                let casters = (terrain.geometry_revision, shared.props.instances.revision, frame.sun);
                usize::from(self.fixed_shadow_key.replace(casters) != self.fixed_shadow_key)
            }
            ShadowMode::None => 0,
        };
        let shadows = (0..cascades).map(|cascade| RenderStep::Shadow { cascade });
        let of = bands.min(self.size.y);
        let stages = shadows
            .chain([RenderStep::LavaMap])
            .chain((0..of).map(|index| RenderStep::Band { index, of }))
            .collect();
        self.plan = Some(FramePlan {
            frame,
            lod: detail,
            camera: scene.camera,
            shading: scene.shading,
            show_guide: scene.show_guide,
            baked: scene.baked.filter(|_| !scene.baked_stats_only).map(|_| BakedView {
                camera: scene.camera,
                height: self.size.y,
                region: scene.resident.region,
            }),
            min_height: land.min.z,
            ghost: scene.ghost.cloned(),
            character: scene.character.cloned(),
            steps: stages,
        });
        (self.triangles, self.props) = (0, 0);
    }

    /// Does the next stage of the plan.
    pub fn advance(&mut self, shared: &RenderResources, fans: &LavaFans, encoder: &mut CommandEncoder) {
        let Some(mut plan) = self.plan.take() else { return };
        match plan.steps.pop_front() {
            Some(RenderStep::Shadow { cascade }) => self.draw_shadow_map(cascade, &plan, shared, encoder),
            Some(RenderStep::LavaMap) => {
                (0..CASCADES).for_each(|cascade| self.draw_lava_map(cascade, &plan, fans, shared, encoder))
            }
            Some(RenderStep::Band { index, of }) => self.draw_band(index, of, &plan, fans, shared, encoder),
            None => {}
        }
        self.plan = Some(plan);
    }

    fn draw_lava_map(
        &self,
        cascade: usize,
        plan: &FramePlan,
        fans: &LavaFans,
        shared: &RenderResources,
        encoder: &mut CommandEncoder,
    ) {
        let far_from_lava = wgpu::Color {
            r: -MAX_SHORE_DISTANCE,
            g: -MAX_SHORE_DISTANCE,
            b: -MAX_SHORE_DISTANCE,
            a: -MAX_SHORE_DISTANCE,
        };
        let layer = layer_view(&self.lava_map, cascade);
        let mut pass =
            PassAttachments::colour(&layer, LoadOp::Clear(far_from_lava)).begin_pass("lava map", encoder);
        pass.set_bind_group(0, &self.frame_group, &[]);
        pass.set_bind_group(1, &self.cascade_groups[cascade], &[]);
        fan_passes::draw_lava_map(
            fans,
            &plan.frame.lava_squares[..=cascade],
            self.profile.lava_map_size,
            plan.camera.eye,
            shared,
            &mut pass,
        );
    }

    fn draw_band(
        &mut self,
        index: u32,
        of: u32,
        plan: &FramePlan,
        fans: &LavaFans,
        shared: &RenderResources,
        encoder: &mut CommandEncoder,
    ) {
        let (is_first, is_last) = (index == 0, index + 1 == of);
        let attachments = PassAttachments {
            colour: Some((
                self.multisampled.as_ref().unwrap_or(&self.scene_colour.view),
                if is_first { CLEAR } else { LoadOp::Load },
            )),
            resolve: (is_last && self.multisampled.is_some()).then_some(&self.scene_colour.view),
            depth: Some((&self.depth, if is_first { LoadOp::Clear(0.0) } else { LoadOp::Load })),
        };
        let mut pass = attachments.begin_pass("land", encoder);
        let [top, bottom] = [index, index + 1].map(|edge| edge * self.size.y / of);
        pass.set_scissor_rect(0, top, self.size.x, bottom - top);
        pass.set_bind_group(0, &self.frame_group, &[]);
        pass.set_bind_group(1, &self.lighting_group, &[]);

        let [from, to] = [top, bottom].map(|row| row as f32 / self.size.y as f32);
        let (terrain, frustum) =
            (&shared.terrain, Frustum::band(plan.camera.eye, plan.frame.clip_from_place, from, to));
        let live = terrain
            .patches
            .iter()
            .filter(|patch| plan.baked.is_none() || !shared.baked.has_tile(patch.coord.tile()));
        let chosen = plan.lod.select_visible(&Vec::from_iter(live.copied()), &frustum);
        let (samples, inspected) = (self.profile.msaa_samples, plan.shading != Shading::Shaded);
        let ground = |variant| shared.pipelines.get(PipelineKey::Terrain { variant, inspected, samples });
        // Props go first: they hide much ground, which costs more to shade.
        let (mut props, sight) = (
            plan.character_batches(),
            PropLodSelector::new(plan.camera.eye, plan.frame.clip_from_place, self.size.y),
        );
        props.add_visible(&shared.props.instances, &frustum, -plan.camera.forward(), |posed| {
            sight.select(posed)
        });
        self.props += props.count();
        self.triangles += shared.props.draw(props, PropPass::Opaque { samples }, shared, &mut pass)
            + shared.patch_meshes.draw(&shared.gpu, &mut pass, &chosen, ground);
        if let Some(viewpoint) = plan.baked {
            self.triangles +=
                shared.baked.draw(viewpoint, &frustum, plan.shading, samples, shared, &mut pass);
        }
        self.triangles += self.draw_far_terrain(plan, &frustum, shared, &mut pass);
        fan_passes::draw_pools(fans, &plan.camera, self.size.y, samples, shared, &mut pass);
        if !inspected {
            pass.set_pipeline(&shared.pipelines.get(PipelineKey::Sky { samples }));
            pass.draw(0..3, 0..1);
            let mut draw = |patches: &[DrawablePatch], pipeline| {
                shared.patch_meshes.draw(
                    &shared.gpu,
                    &mut pass,
                    &plan.lod.select_visible(patches, &frustum),
                    |_| shared.pipelines.get(pipeline),
                )
            };
            let holed = Vec::from_iter(terrain.patches.iter().filter(|patch| patch.flags.has_holes).copied());
            draw(&holed, PipelineKey::HoleInterior { samples });
            draw(if plan.show_guide { &terrain.gaps } else { &[] }, PipelineKey::Guide { samples });
        }
        let mut ghost = PropBatches::new(plan.origin());
        plan.ghost.iter().for_each(|posed| ghost.add(posed, 1.0));
        shared.props.draw(ghost, PropPass::Ghost { samples }, shared, &mut pass);
    }

    /// Returns the number of triangles.
    fn draw_far_terrain(
        &self,
        plan: &FramePlan,
        frustum: &Frustum,
        shared: &RenderResources,
        pass: &mut wgpu::RenderPass,
    ) -> usize {
        if shared.far.is_empty() {
            return 0;
        }
        let triangles = shared.far.draw(plan.camera.eye, frustum, &self.profile, shared, pass);
        let outermost =
            plan.lod.select_skirts(&shared.terrain.patches, plan.frame.hem.min_element().into(), frustum);
        if !outermost.is_empty() {
            pass.set_pipeline(
                &shared.pipelines.get(PipelineKey::Skirt { samples: self.profile.msaa_samples }),
            );
            shared.patch_meshes.draw_skirts(&shared.gpu, pass, &outermost);
        }
        triangles
    }

    /// Adds the lava as it is now to the land as it was drawn, and puts the result on the target.
    pub fn present(
        &self,
        shading: Shading,
        lava: Option<LavaRenderMode>,
        target: &RenderTarget,
        shared: &RenderResources,
        encoder: &mut CommandEncoder,
    ) {
        if shading != Shading::Shaded {
            return self.scene_colour.copy_to(target, shared, encoder);
        }
        if let Some(mode) = lava {
            self.lava_pass(
                PipelineKey::Lava { samples: self.profile.msaa_samples, mode },
                &self.lava_composite.view,
                shared,
                encoder,
            );
        }
        let light = if lava.is_some() { &self.lava_composite } else { &self.scene_colour };
        self.bloom.apply_and_tone_map(
            light,
            self.profile.high_quality && self.profile.msaa_samples == 1,
            target,
            shared,
            encoder,
        );
    }

    /// Lays overlays on the target that this picture was just presented on.
    pub fn draw_overlays(
        &self,
        marks: &wgpu::BindGroup,
        target: &RenderTarget,
        shared: &RenderResources,
        encoder: &mut CommandEncoder,
    ) {
        let mut pass = target.begin_pass("marks", LoadOp::Load, encoder);
        pass.set_pipeline(&shared.pipelines.get(PipelineKey::Overlay {
            samples: self.profile.msaa_samples,
            format: target.view.texture().format(),
        }));
        (0..)
            .zip([&self.frame_group, &self.lava_group, marks])
            .for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
        pass.draw(0..3, 0..1);
    }

    pub fn draw_heat(
        &self,
        mode: LavaRenderMode,
        into: &wgpu::TextureView,
        shared: &RenderResources,
        encoder: &mut CommandEncoder,
    ) {
        self.lava_pass(
            PipelineKey::Heat { samples: self.profile.msaa_samples, mode, format: into.texture().format() },
            into,
            shared,
            encoder,
        );
    }

    fn lava_pass(
        &self,
        pipeline: PipelineKey,
        into: &wgpu::TextureView,
        shared: &RenderResources,
        encoder: &mut CommandEncoder,
    ) {
        let mut pass = PassAttachments::colour(into, CLEAR).begin_pass("lava", encoder);
        pass.set_pipeline(&shared.pipelines.get(pipeline));
        pass.set_bind_group(0, &self.frame_group, &[]);
        pass.set_bind_group(1, &self.lava_group, &[]);
        pass.draw(0..3, 0..1);
    }
}
