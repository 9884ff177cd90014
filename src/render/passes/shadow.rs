//! The shadow pass: cascaded shadow maps, without the casters that cannot shade anything in view.

use glam::{DVec3, Mat4, Vec3};
use wgpu::{CommandEncoder, LoadOp};

use super::inputs::{CachedInputs, ViewPlan};
use crate::render::drawables::props::{PropBatches, PropLod, PropLodSelector};
use crate::render::gpu::device::{PassAttachments, layer_view};
use crate::render::gpu::pipelines::{PipelineKey, PropPass};
use crate::render::profile::ShadowMode;
use crate::view::{Bounds, Frustum, PropInstance};

/// The spacing in metres of the triangles that cast a [`ShadowMode::Fixed`] shadow.
const FIXED_SPACING: f64 = 8.0;

/// The part of the view that samples one cascade.
struct ShadowReceivers {
    view: Frustum,
    finer: Option<Frustum>,
    sun: DVec3,
    min_height: f64,
}

impl ShadowReceivers {
    fn of(cascade: usize, plan: &ViewPlan) -> Self {
        let eye = plan.camera.eye;
        // The shader switches cascades 1% short of the edge.
        let narrowed = Mat4::from_scale(Vec3::new(1.02, 1.02, 1.0));
        Self {
            view: Frustum::new(eye, plan.frame.clip_from_relative),
            finer: cascade
                .checked_sub(1)
                .map(|finer| Frustum::new(eye, narrowed * plan.frame.shadow_from_relative[finer])),
            sun: plan.frame.sun.as_dvec3(),
            min_height: plan.bounds.min.z,
        }
    }

    /// A caster inside a finer cascade shades only receivers that sample that one.
    fn may_be_shaded_by(&self, centre: DVec3, radius: f64) -> bool {
        let furthest = centre - self.sun * (centre.z + radius - self.min_height) / self.sun.z;
        self.view.intersects(Bounds::from_sphere(centre, radius).union(Bounds::from_sphere(furthest, radius)))
            && !self.finer.as_ref().is_some_and(|finer| finer.contains_sphere(centre, 1.2 * radius))
    }
}

pub(super) fn draw_cascade(cascade: usize, inputs: CachedInputs, encoder: &mut CommandEncoder) {
    let CachedInputs { context, drawables, targets, plan, .. } = inputs;
    let terrain = &drawables.terrain;
    let layer = layer_view(&targets.shadow_map, cascade);
    let attachments = PassAttachments { depth: Some((&layer, LoadOp::Clear(0.0))), ..Default::default() };
    let mut pass = attachments.begin_pass("shadow", encoder);
    pass.set_bind_group(0, &targets.frame_group, &[]);
    pass.set_bind_group(1, &targets.cascade_groups[cascade], &[]);
    // A fixed shadow map is kept when the camera moves, so the view cannot cull its casters.
    let receivers =
        (targets.profile.shadows != ShadowMode::Fixed).then(|| ShadowReceivers::of(cascade, plan));
    let lod = match receivers {
        Some(_) => &plan.lod,
        None => &plan.lod.fixed_at((FIXED_SPACING / terrain.step.metres()).log2() as usize),
    };
    let may_cast = |Bounds { min, max }| {
        targets.profile.brute_force
            || receivers.as_ref().is_none_or(|receivers| {
                receivers.may_be_shaded_by(min.midpoint(max), min.distance(max) / 2.0)
            })
    };
    let casters = Vec::from_iter(terrain.patches.iter().filter(|patch| may_cast(patch.bounds)).copied());
    let frustum = Frustum::new(plan.camera.eye, plan.frame.shadow_from_relative[cascade]);
    let draws = lod.select_visible(&casters, &frustum);
    drawables
        .patch_meshes
        .draw(context, &mut pass, &draws, |variant| PipelineKey::Shadow { cut: variant.is_cut() });
    let props = prop_casters(cascade, &frustum, receivers.as_ref(), inputs);
    drawables.props.draw(props, PropPass::Shadow, context, &mut pass);
}

/// A prop's shadow has no more detail than the map can hold. Foliage casts from a coarser LOD than it is drawn with.
fn prop_casters(
    cascade: usize,
    frustum: &Frustum,
    receivers: Option<&ShadowReceivers>,
    inputs: CachedInputs,
) -> PropBatches {
    let CachedInputs { drawables, targets, plan, .. } = inputs;
    let eye = plan.camera.eye;
    let in_map =
        PropLodSelector::new(eye, plan.frame.shadow_from_relative[cascade], targets.profile.shadow_map_size);
    let in_view = PropLodSelector::new(eye, plan.frame.clip_from_relative, targets.size.y);
    let level_of = |prop: &PropInstance| {
        let drawn = match receivers {
            None => PropLod::Impostor,
            Some(receivers) if receivers.may_be_shaded_by(prop.centre, prop.radius) => {
                in_view.select(prop)?
            }
            Some(_) => return None,
        };
        let finest = match (prop.model.has_alpha_test(), drawn) {
            (false, _) => PropLod::Fine,
            (true, PropLod::Fine) => PropLod::Coarse,
            (true, _) => PropLod::Impostor,
        };
        Some(in_map.select(prop)?.max(finest))
    };
    let mut batches =
        if receivers.is_some() { plan.character_batches() } else { PropBatches::new(plan.origin()) };
    batches.add_visible(&drawables.props.instances, frustum, plan.frame.sun.as_dvec3(), level_of);
    batches
}
