//! Drawing a picture's shadow maps, with no caster that could not matter.

use glam::{DVec3, Mat4, Vec3};
use wgpu::{CommandEncoder, LoadOp};

use super::{Picture, Plan};
use crate::render::gpu::device::{Attachments, layer_of};
use crate::render::gpu::pipelines::Pipeline;
use crate::render::passes::props::{Batches, Level, Purpose, Sight};
use crate::render::profile::Shadows;
use crate::render::renderer::Shared;
use crate::view::{Bounds, Frustum, Posed};

/// The spacing in metres of the triangles that cast [`Shadows::Fixed`].
const FIXED_SPACING: f64 = 8.0;

/// Where the shadows of one cascade are looked up.
struct Receivers {
    view: Frustum,
    finer: Option<Frustum>,
    sun: DVec3,
    lowest: f64,
}

impl Receivers {
    fn of(cascade: usize, plan: &Plan) -> Self {
        // The shader leaves a cascade a hundredth short of its edge.
        let (eye, narrowed) = (plan.camera.eye, Mat4::from_scale(Vec3::new(1.02, 1.02, 1.0)));
        Self {
            view: Frustum::new(eye, plan.frame.clip_from_place),
            finer: cascade
                .checked_sub(1)
                .map(|finer| Frustum::new(eye, narrowed * plan.frame.shadow_from_place[finer])),
            sun: plan.frame.sun.as_dvec3(),
            lowest: plan.lowest,
        }
    }

    /// Whatever a caster inside a finer cascade shades is looked up in that one.
    fn may_be_shaded_by(&self, centre: DVec3, radius: f64) -> bool {
        let furthest = centre - self.sun * (centre.z + radius - self.lowest) / self.sun.z;
        self.view.sees(Bounds::round(centre, radius).union(Bounds::round(furthest, radius)))
            && !self.finer.as_ref().is_some_and(|finer| finer.holds(centre, 1.2 * radius))
    }
}

impl Picture {
    pub(super) fn cast_shadow(
        &self,
        cascade: usize,
        plan: &Plan,
        shared: &Shared,
        encoder: &mut CommandEncoder,
    ) {
        let (layer, terrain) = (layer_of(&self.shadow_map, cascade), &shared.terrain);
        let mut pass = Attachments { depth: Some((&layer, LoadOp::Clear(0.0))), ..Default::default() }
            .begin("shadow", encoder);
        pass.set_bind_group(0, &self.frame_group, &[]);
        pass.set_bind_group(1, &self.cascade_groups[cascade], &[]);
        // A fixed shadow outlasts the view.
        let receivers = (self.profile.shadows != Shadows::Fixed).then(|| Receivers::of(cascade, plan));
        let detail = match receivers {
            Some(_) => &plan.detail,
            None => &plan.detail.fixed_at((FIXED_SPACING / terrain.step.metres()).log2() as usize),
        };
        let matters = |Bounds { min, max }| {
            self.profile.brute_force
                || receivers
                    .as_ref()
                    .is_none_or(|seen| seen.may_be_shaded_by(min.midpoint(max), min.distance(max) / 2.0))
        };
        let land = Vec::from_iter(terrain.patches.iter().filter(|patch| matters(patch.bounds)).copied());
        let frustum = Frustum::new(plan.camera.eye, plan.frame.shadow_from_place[cascade]);
        shared.grids.draw(&shared.gpu, &mut pass, &detail.choose(&land, &frustum), |variant| {
            shared.pipelines.get(Pipeline::Shadow { cut: variant.is_cut() })
        });
        let props = self.casting_props(cascade, &frustum, receivers.as_ref(), plan, shared);
        shared.props.draw(props, Purpose::Shadow, shared, &mut pass);
    }

    /// A prop's shadow has no more detail than the map can hold, and that of leaves less than they are seen in.
    fn casting_props(
        &self,
        cascade: usize,
        frustum: &Frustum,
        receivers: Option<&Receivers>,
        plan: &Plan,
        shared: &Shared,
    ) -> Batches {
        let eye = plan.camera.eye;
        let in_map = Sight::new(eye, plan.frame.shadow_from_place[cascade], self.profile.shadow_map_size);
        let in_view = Sight::new(eye, plan.frame.clip_from_place, self.size.y);
        let level_of = |posed: &Posed| {
            let seen = match receivers {
                None => Level::Card,
                Some(receivers) if receivers.may_be_shaded_by(posed.centre, posed.radius) => {
                    in_view.level_of(posed)?
                }
                Some(_) => return None,
            };
            let finest = match (posed.model.has_cut_outs(), seen) {
                (false, _) => Level::Fine,
                (true, Level::Fine) => Level::Coarse,
                (true, _) => Level::Card,
            };
            Some(in_map.level_of(posed)?.max(finest))
        };
        let mut batches = if receivers.is_some() { plan.with_figure() } else { Batches::new(plan.origin()) };
        batches.gather(&shared.props.standing, frustum, plan.frame.sun.as_dvec3(), level_of);
        batches
    }
}
