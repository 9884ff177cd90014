//! Drawing a picture's shadow maps, with no caster that could not matter.

use glam::{DVec3, Mat4, Vec3};
use wgpu::{CommandEncoder, LoadOp};

use super::{FramePlan, ViewTargets};
use crate::render::drawables::props::{PropBatches, PropLod, PropLodSelector, PropPass};
use crate::render::gpu::device::{PassAttachments, layer_view};
use crate::render::gpu::pipelines::PipelineKey;
use crate::render::profile::ShadowMode;
use crate::render::renderer::RenderResources;
use crate::view::{Bounds, Frustum, PropInstance};

/// The spacing in metres of the triangles that cast [`Shadows::Fixed`].
const FIXED_SPACING: f64 = 8.0;

/// Where the shadows of one cascade are looked up.
struct ShadowReceivers {
    view: Frustum,
    finer: Option<Frustum>,
    sun: DVec3,
    min_height: f64,
}

impl ShadowReceivers {
    fn of(cascade: usize, plan: &FramePlan) -> Self {
        // The shader leaves a cascade a hundredth short of its edge.
        let (eye, narrowed) = (plan.camera.eye, Mat4::from_scale(Vec3::new(1.02, 1.02, 1.0)));
        Self {
            view: Frustum::new(eye, plan.frame.clip_from_place),
            finer: cascade
                .checked_sub(1)
                .map(|finer| Frustum::new(eye, narrowed * plan.frame.shadow_from_place[finer])),
            sun: plan.frame.sun.as_dvec3(),
            min_height: plan.min_height,
        }
    }

    /// Whatever a caster inside a finer cascade shades is looked up in that one.
    fn may_be_shaded_by(&self, centre: DVec3, radius: f64) -> bool {
        let furthest = centre - self.sun * (centre.z + radius - self.min_height) / self.sun.z;
        self.view.intersects(Bounds::from_sphere(centre, radius).union(Bounds::from_sphere(furthest, radius)))
            && !self.finer.as_ref().is_some_and(|finer| finer.contains_sphere(centre, 1.2 * radius))
    }
}

impl ViewTargets {
    pub(super) fn draw_shadow_map(
        &self,
        cascade: usize,
        plan: &FramePlan,
        shared: &RenderResources,
        encoder: &mut CommandEncoder,
    ) {
        let (layer, terrain) = (layer_view(&self.shadow_map, cascade), &shared.terrain);
        let mut pass = PassAttachments { depth: Some((&layer, LoadOp::Clear(0.0))), ..Default::default() }
            .begin_pass("shadow", encoder);
        pass.set_bind_group(0, &self.frame_group, &[]);
        pass.set_bind_group(1, &self.cascade_groups[cascade], &[]);
        // A fixed shadow outlasts the view.
        let receivers =
            (self.profile.shadows != ShadowMode::Fixed).then(|| ShadowReceivers::of(cascade, plan));
        let detail = match receivers {
            Some(_) => &plan.lod,
            None => &plan.lod.fixed_at((FIXED_SPACING / terrain.step.metres()).log2() as usize),
        };
        let matters = |Bounds { min, max }| {
            self.profile.brute_force
                || receivers
                    .as_ref()
                    .is_none_or(|seen| seen.may_be_shaded_by(min.midpoint(max), min.distance(max) / 2.0))
        };
        let land = Vec::from_iter(terrain.patches.iter().filter(|patch| matters(patch.bounds)).copied());
        let frustum = Frustum::new(plan.camera.eye, plan.frame.shadow_from_place[cascade]);
        shared.patch_meshes.draw(
            &shared.gpu,
            &mut pass,
            &detail.select_visible(&land, &frustum),
            |variant| shared.pipelines.get(PipelineKey::Shadow { cut: variant.is_cut() }),
        );
        let props = self.shadow_caster_batches(cascade, &frustum, receivers.as_ref(), plan, shared);
        shared.props.draw(props, PropPass::Shadow, shared, &mut pass);
    }

    /// A prop's shadow has no more detail than the map can hold, and that of leaves less than they are seen in.
    fn shadow_caster_batches(
        &self,
        cascade: usize,
        frustum: &Frustum,
        receivers: Option<&ShadowReceivers>,
        plan: &FramePlan,
        shared: &RenderResources,
    ) -> PropBatches {
        let eye = plan.camera.eye;
        let in_map =
            PropLodSelector::new(eye, plan.frame.shadow_from_place[cascade], self.profile.shadow_map_size);
        let in_view = PropLodSelector::new(eye, plan.frame.clip_from_place, self.size.y);
        let level_of = |posed: &PropInstance| {
            let seen = match receivers {
                None => PropLod::Impostor,
                Some(receivers) if receivers.may_be_shaded_by(posed.centre, posed.radius) => {
                    in_view.select(posed)?
                }
                Some(_) => return None,
            };
            let finest = match (posed.model.has_alpha_test(), seen) {
                (false, _) => PropLod::Fine,
                (true, PropLod::Fine) => PropLod::Coarse,
                (true, _) => PropLod::Impostor,
            };
            Some(in_map.select(posed)?.max(finest))
        };
        let mut batches =
            if receivers.is_some() { plan.character_batches() } else { PropBatches::new(plan.origin()) };
        batches.add_visible(&shared.props.instances, frustum, plan.frame.sun.as_dvec3(), level_of);
        batches
    }
}
