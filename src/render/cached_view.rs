//! A view whose cached passes are run as needed, at once or a few each frame.

use std::collections::VecDeque;

use glam::{UVec2, Vec3};
use wgpu::CommandEncoder;

use super::cascades::CASCADES;
use super::drawables::Drawables;
use super::drawables::lava::fans::LavaFans;
use super::gpu::context::GpuContext;
use super::passes::inputs::{CachedInputs, SceneStats, ViewPlan};
use super::passes::{self, CachedPass};
use super::profile::{RenderProfile, ShadowMode};
use super::scene::Scene;
use super::uniforms::MaterialUniform;
use super::view_targets::ViewTargets;

/// What a view is drawn from.
#[derive(Clone, Copy)]
pub(super) struct ViewSource<'a> {
    pub context: &'a GpuContext,
    pub drawables: &'a Drawables,
    pub fans: &'a LavaFans,
    pub scene: &'a Scene<'a>,
    pub has_lava_light: bool,
}

pub(super) struct CachedView {
    pub targets: ViewTargets,
    pub stats: SceneStats,
    /// `None` while the view is out of date.
    plan: Option<ViewPlan>,
    pending: VecDeque<CachedPass>,
    /// The terrain's and the props' revisions, and the sun, when a fixed shadow map was last drawn.
    fixed_shadow_key: Option<(u64, u64, Vec3)>,
}

impl CachedView {
    /// Returns the view in `slot`, first replacing it unless it has this profile and size.
    pub fn reuse_or_create<'a>(
        slot: &'a mut Option<Self>,
        source: ViewSource,
        profile: RenderProfile,
        size: UVec2,
    ) -> &'a mut Self {
        slot.take_if(|view| view.targets.profile != profile || view.targets.target_size != size);
        slot.get_or_insert_with(|| Self {
            targets: ViewTargets::new(source.context, source.drawables, profile, size),
            stats: SceneStats::default(),
            plan: None,
            pending: VecDeque::new(),
            fixed_shadow_key: None,
        })
    }

    pub fn is_complete(&self) -> bool {
        self.plan.is_some() && self.pending.is_empty()
    }

    pub fn invalidate(&mut self) {
        self.plan = None;
    }

    /// Runs the next pass, if any is left. A view that is out of date starts again, with its scene in `bands` strips.
    pub fn advance(&mut self, source: ViewSource, bands: u32, encoder: &mut CommandEncoder) {
        if self.plan.is_none() {
            self.begin(source, bands);
        }
        if let (Some(plan), Some(pass)) = (&self.plan, self.pending.pop_front()) {
            let ViewSource { context, drawables, fans, .. } = source;
            pass.run(
                CachedInputs { context, drawables, fans, targets: &self.targets, plan },
                &mut self.stats,
                encoder,
            );
        }
    }

    pub fn complete(&mut self, source: ViewSource, encoder: &mut CommandEncoder) {
        while !self.is_complete() {
            self.advance(source, 1, encoder);
        }
    }

    fn begin(
        &mut self,
        ViewSource { context, drawables, scene, has_lava_light, .. }: ViewSource,
        bands: u32,
    ) {
        let targets = &self.targets;
        let plan = ViewPlan::new(scene, drawables, targets, has_lava_light);
        let materials = MaterialUniform::for_materials(&scene.contents.materials, scene.camera.eye);
        context.gpu.queue.write_buffer(&targets.frame_uniform, 0, bytemuck::bytes_of(&plan.frame));
        context.gpu.queue.write_buffer(&targets.material_uniforms, 0, bytemuck::cast_slice(&materials));
        let shadow_cascades = match targets.profile.shadows {
            ShadowMode::Cascaded => CASCADES,
            ShadowMode::Fixed => {
                let key =
                    (drawables.terrain.geometry_revision, drawables.props.instances.revision, plan.frame.sun);
                usize::from(self.fixed_shadow_key.replace(key) != Some(key))
            }
            ShadowMode::None => 0,
        };
        self.pending = passes::cached_passes(shadow_cascades, bands.min(targets.size.y)).collect();
        self.stats = SceneStats::default();
        self.plan = Some(plan);
    }
}
