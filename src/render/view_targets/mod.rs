//! One picture of the land, at one size and profile: its textures, and the passes that fill them.

mod shadows;

use std::array;
use std::collections::VecDeque;

use bytemuck::Zeroable;
use glam::{DVec3, UVec2, UVec4, Vec3};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::{CommandEncoder, LoadOp};

use super::cascades::CASCADES;
use super::gpu::device::{Attachments, TextureSpec, layer_of};
use super::gpu::pipelines::{DEPTH_FORMAT, LIGHT_FORMAT, Pipeline};
use super::passes::baked::Viewpoint;
use super::passes::lava::fan_passes;
use super::passes::lava::fans::{Fans, SHORE_REACH};
use super::passes::post::{Bloom, CLEAR, Light};
use super::passes::props::{Batches, Purpose, Sight};
use super::passes::terrain::LandPatch;
use super::passes::terrain::lod::Detail;
use super::profile::{Profile, Shadows};
use super::renderer::Shared;
use super::uniforms::{FinishUniform, Frame};
use super::{Figure, Scene, Target};
use crate::lava::Mode;
use crate::view::{Bounds, Camera, Frustum, Posed, Shading};
use crate::world::Materials;

/// A part of the work that is small enough for one frame.
#[derive(Clone, Copy)]
enum Stage {
    Shadow { cascade: usize },
    LavaMap,
    Band { index: u32, of: u32 },
}

/// What the stages of one picture share.
struct Plan {
    frame: Frame,
    detail: Detail,
    camera: Camera,
    shading: Shading,
    shows_guide: bool,
    /// None unless baked land is drawn.
    baked: Option<Viewpoint>,
    /// Of the land, below which no shadow falls.
    lowest: f64,
    ghost: Option<Posed>,
    figure: Option<Figure>,
    stages: VecDeque<Stage>,
}

impl Plan {
    /// What the frame's places are relative to.
    fn origin(&self) -> DVec3 {
        self.camera.eye.with_z(self.frame.eye_height.into())
    }

    fn with_figure(&self) -> Batches {
        let mut batches = Batches::new(self.origin());
        if let Some(Figure { limbs, openness, .. }) = &self.figure {
            limbs.iter().for_each(|limb| batches.add(limb, *openness));
        }
        batches
    }
}

pub(super) struct Picture {
    pub profile: Profile,
    pub target_size: UVec2,
    /// These two count what its bands have drawn since the picture was begun.
    pub triangles: usize,
    pub props: usize,
    size: UVec2,
    uniform: wgpu::Buffer,
    finishes: wgpu::Buffer,
    shadow_map: wgpu::TextureView,
    lava_map: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
    land: Light,
    with_lava: Light,
    bloom: Bloom,
    frame_group: wgpu::BindGroup,
    cascade_groups: [wgpu::BindGroup; CASCADES],
    lighting_group: wgpu::BindGroup,
    lava_group: wgpu::BindGroup,
    plan: Option<Plan>,
    /// The terrain's shape, the props and the sun when a fixed shadow was last cast.
    shadowed: Option<(u64, u64, Vec3)>,
}

impl Picture {
    pub fn new(shared: &Shared, profile: Profile, target_size: UVec2) -> Self {
        let Shared { gpu, terrain, materials, samplers, flow, .. } = shared;
        let (layouts, samples) = (&shared.pipelines.layouts, profile.samples);
        let scale =
            (f64::from(profile.most_pixels) / f64::from(target_size.element_product())).sqrt().min(1.0);
        let size = (target_size.as_dvec2() * scale).ceil().as_uvec2();
        let cascaded = |label, side, format| TextureSpec {
            layers: CASCADES as u32,
            ..TextureSpec::drawn(label, UVec2::splat(side), format)
        };
        let shadow_map = cascaded("shadow map", profile.shadow_map_size, DEPTH_FORMAT).create(gpu);
        let lava_map = cascaded("lava map", profile.lava_map_size, LIGHT_FORMAT).create(gpu);
        let sampled =
            |label, format| TextureSpec { samples, ..TextureSpec::drawn(label, size, format) }.create(gpu);
        let (depth, land) = (sampled("depth", DEPTH_FORMAT), Light::new(shared, "land", size));
        let uniform = gpu.uniform("frame", Frame::zeroed());
        let finishes =
            gpu.buffer("finishes", uniform.usage(), &vec![FinishUniform::zeroed(); Materials::MAX]);
        let material_sampler = if profile.fine { &samplers.fine_material } else { &samplers.repeating };
        let frame_resources = [
            uniform.as_entire_binding(),
            TextureView(&terrain.heights.view),
            TextureView(&terrain.normals.view),
            TextureView(&terrain.weights.view),
            TextureView(&materials.colours),
            TextureView(&materials.reliefs),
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
            gpu.bind(
                &layouts.cascade,
                &[gpu.uniform("cascade", UVec4::splat(cascade as u32)).as_entire_binding()],
            )
        };
        Self {
            frame_group: gpu.bind(&layouts.frame, &frame_resources),
            cascade_groups: array::from_fn(cascade_group),
            lighting_group: gpu.bind(
                &layouts.lighting,
                &[TextureView(&lava_map), TextureView(&shadow_map), Sampler(&samplers.shadow)],
            ),
            lava_group: gpu.bind(layouts.lava(samples), &lava_resources),
            multisampled: (samples > 1).then(|| sampled("multisampled land", LIGHT_FORMAT)),
            with_lava: Light::new(shared, "land with lava", size),
            bloom: Bloom::new(shared, size),
            profile,
            target_size,
            triangles: 0,
            props: 0,
            size,
            uniform,
            finishes,
            shadow_map,
            lava_map,
            depth,
            land,
            plan: None,
            shadowed: None,
        }
    }

    pub fn is_begun(&self) -> bool {
        self.plan.is_some()
    }

    pub fn is_complete(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| plan.stages.is_empty())
    }

    pub fn discard(&mut self) {
        self.plan = None;
    }

    /// Plans the picture, with the land in this many `bands`.
    pub fn begin(&mut self, shared: &Shared, scene: &Scene, land: Bounds, bands: u32) {
        let terrain = &shared.terrain;
        let detail = Detail::new(
            &scene.camera,
            self.size.y,
            terrain.shown(),
            scene.land.window,
            terrain.step,
            &self.profile,
        );
        let aspect = self.target_size.x as f32 / self.target_size.y as f32;
        let frame = Frame::new(scene, aspect, detail.standoff, land, shared.far.hem, &self.profile);
        shared.gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&frame));
        let finishes = FinishUniform::of_each(&scene.contents.materials, scene.camera.eye);
        shared.gpu.queue.write_buffer(&self.finishes, 0, bytemuck::cast_slice(&finishes));
        let cascades = match self.profile.shadows {
            Shadows::Cascaded => CASCADES,
            Shadows::Fixed => {
                let casters = (terrain.shape_revision, shared.props.standing.revision, frame.sun);
                usize::from(self.shadowed.replace(casters) != self.shadowed)
            }
            Shadows::None => 0,
        };
        let shadows = (0..cascades).map(|cascade| Stage::Shadow { cascade });
        let of = bands.min(self.size.y);
        let stages =
            shadows.chain([Stage::LavaMap]).chain((0..of).map(|index| Stage::Band { index, of })).collect();
        self.plan = Some(Plan {
            frame,
            detail,
            camera: scene.camera,
            shading: scene.shading,
            shows_guide: scene.shows_guide,
            baked: scene.baked.filter(|_| !scene.only_counts_baked).map(|_| Viewpoint {
                camera: scene.camera,
                height: self.size.y,
                window: scene.land.window,
            }),
            lowest: land.min.z,
            ghost: scene.ghost.cloned(),
            figure: scene.figure.cloned(),
            stages,
        });
        (self.triangles, self.props) = (0, 0);
    }

    /// Does the next stage of the plan.
    pub fn advance(&mut self, shared: &Shared, fans: &Fans, encoder: &mut CommandEncoder) {
        let Some(mut plan) = self.plan.take() else { return };
        match plan.stages.pop_front() {
            Some(Stage::Shadow { cascade }) => self.cast_shadow(cascade, &plan, shared, encoder),
            Some(Stage::LavaMap) => {
                (0..CASCADES).for_each(|cascade| self.map_lava(cascade, &plan, fans, shared, encoder))
            }
            Some(Stage::Band { index, of }) => self.draw_band(index, of, &plan, fans, shared, encoder),
            None => {}
        }
        self.plan = Some(plan);
    }

    fn map_lava(
        &self,
        cascade: usize,
        plan: &Plan,
        fans: &Fans,
        shared: &Shared,
        encoder: &mut CommandEncoder,
    ) {
        let far_from_lava =
            wgpu::Color { r: -SHORE_REACH, g: -SHORE_REACH, b: -SHORE_REACH, a: -SHORE_REACH };
        let layer = layer_of(&self.lava_map, cascade);
        let mut pass = Attachments::colour(&layer, LoadOp::Clear(far_from_lava)).begin("lava map", encoder);
        pass.set_bind_group(0, &self.frame_group, &[]);
        pass.set_bind_group(1, &self.cascade_groups[cascade], &[]);
        fan_passes::map_lava(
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
        plan: &Plan,
        fans: &Fans,
        shared: &Shared,
        encoder: &mut CommandEncoder,
    ) {
        let (is_first, is_last) = (index == 0, index + 1 == of);
        let attachments = Attachments {
            colour: Some((
                self.multisampled.as_ref().unwrap_or(&self.land.view),
                if is_first { CLEAR } else { LoadOp::Load },
            )),
            resolve: (is_last && self.multisampled.is_some()).then_some(&self.land.view),
            depth: Some((&self.depth, if is_first { LoadOp::Clear(0.0) } else { LoadOp::Load })),
        };
        let mut pass = attachments.begin("land", encoder);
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
            .filter(|patch| plan.baked.is_none() || !shared.baked.holds(patch.coord.tile()));
        let chosen = plan.detail.choose(&Vec::from_iter(live.copied()), &frustum);
        let (samples, inspected) = (self.profile.samples, plan.shading != Shading::Shaded);
        let ground = |variant| shared.pipelines.get(Pipeline::Ground { variant, inspected, samples });
        // Props go first: they hide much ground, which costs more to shade.
        let (mut props, sight) =
            (plan.with_figure(), Sight::new(plan.camera.eye, plan.frame.clip_from_place, self.size.y));
        props.gather(&shared.props.standing, &frustum, -plan.camera.forward(), |posed| sight.level_of(posed));
        self.props += props.count();
        self.triangles += shared.props.draw(props, Purpose::Picture { samples }, shared, &mut pass)
            + shared.grids.draw(&shared.gpu, &mut pass, &chosen, ground);
        if let Some(viewpoint) = plan.baked {
            self.triangles +=
                shared.baked.draw(viewpoint, &frustum, plan.shading, samples, shared, &mut pass);
        }
        self.triangles += self.draw_far_land(plan, &frustum, shared, &mut pass);
        fan_passes::draw_pools(fans, &plan.camera, self.size.y, samples, shared, &mut pass);
        if !inspected {
            pass.set_pipeline(&shared.pipelines.get(Pipeline::Sky { samples }));
            pass.draw(0..3, 0..1);
            let mut draw = |patches: &[LandPatch], pipeline| {
                shared.grids.draw(&shared.gpu, &mut pass, &plan.detail.choose(patches, &frustum), |_| {
                    shared.pipelines.get(pipeline)
                })
            };
            let holed = Vec::from_iter(terrain.patches.iter().filter(|patch| patch.makeup.holes).copied());
            draw(&holed, Pipeline::Throat { samples });
            draw(if plan.shows_guide { &terrain.gaps } else { &[] }, Pipeline::Guide { samples });
        }
        let mut ghost = Batches::new(plan.origin());
        plan.ghost.iter().for_each(|posed| ghost.add(posed, 1.0));
        shared.props.draw(ghost, Purpose::Ghost { samples }, shared, &mut pass);
    }

    /// Returns the number of triangles.
    fn draw_far_land(
        &self,
        plan: &Plan,
        frustum: &Frustum,
        shared: &Shared,
        pass: &mut wgpu::RenderPass,
    ) -> usize {
        if shared.far.is_empty() {
            return 0;
        }
        let triangles = shared.far.draw(plan.camera.eye, frustum, &self.profile, shared, pass);
        let outermost =
            plan.detail.outermost(&shared.terrain.patches, plan.frame.hem.min_element().into(), frustum);
        if !outermost.is_empty() {
            pass.set_pipeline(&shared.pipelines.get(Pipeline::Hem { samples: self.profile.samples }));
            shared.grids.draw_hems(&shared.gpu, pass, &outermost);
        }
        triangles
    }

    /// Adds the lava as it is now to the land as it was drawn, and puts the result on the target.
    pub fn present(
        &self,
        shading: Shading,
        lava: Option<Mode>,
        target: &Target,
        shared: &Shared,
        encoder: &mut CommandEncoder,
    ) {
        if shading != Shading::Shaded {
            return self.land.copy_to(target, shared, encoder);
        }
        if let Some(mode) = lava {
            self.lava_pass(
                Pipeline::Lava { samples: self.profile.samples, mode },
                &self.with_lava.view,
                shared,
                encoder,
            );
        }
        let light = if lava.is_some() { &self.with_lava } else { &self.land };
        self.bloom.finish(light, self.profile.fine && self.profile.samples == 1, target, shared, encoder);
    }

    /// Lays overlays on the target that this picture was just presented on.
    pub fn mark(
        &self,
        marks: &wgpu::BindGroup,
        target: &Target,
        shared: &Shared,
        encoder: &mut CommandEncoder,
    ) {
        let mut pass = target.begin("marks", LoadOp::Load, encoder);
        pass.set_pipeline(
            &shared.pipelines.get(Pipeline::Marks {
                samples: self.profile.samples,
                format: target.view.texture().format(),
            }),
        );
        (0..)
            .zip([&self.frame_group, &self.lava_group, marks])
            .for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
        pass.draw(0..3, 0..1);
    }

    pub fn draw_heat(
        &self,
        mode: Mode,
        into: &wgpu::TextureView,
        shared: &Shared,
        encoder: &mut CommandEncoder,
    ) {
        self.lava_pass(
            Pipeline::Heat { samples: self.profile.samples, mode, format: into.texture().format() },
            into,
            shared,
            encoder,
        );
    }

    fn lava_pass(
        &self,
        pipeline: Pipeline,
        into: &wgpu::TextureView,
        shared: &Shared,
        encoder: &mut CommandEncoder,
    ) {
        let mut pass = Attachments::colour(into, CLEAR).begin("lava", encoder);
        pass.set_pipeline(&shared.pipelines.get(pipeline));
        pass.set_bind_group(0, &self.frame_group, &[]);
        pass.set_bind_group(1, &self.lava_group, &[]);
        pass.draw(0..3, 0..1);
    }
}
