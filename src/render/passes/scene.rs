//! The scene pass: all that is opaque, lit, into HDR colour and reversed depth.

use wgpu::{CommandEncoder, LoadOp, RenderPass};

use super::inputs::{CachedInputs, SceneStats};
use crate::render::drawables::lava::falls::STRAND_QUADS;
use crate::render::drawables::lava::fan_passes;
use crate::render::drawables::lava::pours::GpuPours;
use crate::render::drawables::props::{PropBatches, PropLodSelector};
use crate::render::drawables::terrain::DrawablePatch;
use crate::render::gpu::device::{CLEAR, PassAttachments};
use crate::render::gpu::pipelines::{LavaPass, PipelineKey, PropPass};
use crate::view::{Frustum, Shading};

pub(super) fn draw_band(
    band: u32,
    count: u32,
    inputs: CachedInputs,
    stats: &mut SceneStats,
    encoder: &mut CommandEncoder,
) {
    let CachedInputs { targets, plan, .. } = inputs;
    let is_first = band == 0;
    let is_last = band + 1 == count;
    let colour = targets.multisampled_colour.as_ref().unwrap_or(&targets.scene_colour.view);
    let attachments = PassAttachments {
        colour: Some((colour, if is_first { CLEAR } else { LoadOp::Load })),
        second_colour: None,
        resolve: (is_last && targets.multisampled_colour.is_some()).then_some(&targets.scene_colour.view),
        depth: Some((&targets.depth, if is_first { LoadOp::Clear(0.0) } else { LoadOp::Load })),
    };
    let mut pass = attachments.begin_pass("scene", encoder);
    let [top, bottom] = [band, band + 1].map(|edge| edge * targets.size.y / count);
    pass.set_scissor_rect(0, top, targets.size.x, bottom - top);
    pass.set_bind_group(0, &targets.frame_group, &[]);
    pass.set_bind_group(1, &targets.lighting_group, &[]);
    let [from, to] = [top, bottom].map(|row| row as f32 / targets.size.y as f32);
    let frustum = Frustum::band(plan.camera.eye, plan.frame.clip_from_relative, from, to);
    let mut scene = ScenePass { inputs, frustum, samples: targets.profile.msaa_samples, stats, pass };

    // Props come first: they hide much terrain, which costs more to shade.
    scene.props();
    scene.live_terrain();
    scene.baked_terrain();
    scene.far_terrain();
    scene.lava_pools();
    scene.pours();
    if plan.shading == Shading::Shaded {
        scene.sky();
        scene.hole_interiors();
        scene.guide_grid();
    } else {
        scene.debug_falls();
    }
    scene.ghost_prop();
}

struct ScenePass<'a> {
    inputs: CachedInputs<'a>,
    frustum: Frustum,
    samples: u32,
    stats: &'a mut SceneStats,
    pass: RenderPass<'a>,
}

impl ScenePass<'_> {
    fn props(&mut self) {
        let CachedInputs { context, drawables, targets, plan, .. } = self.inputs;
        let selector = PropLodSelector::new(plan.camera.eye, plan.frame.clip_from_relative, targets.size.y);
        let mut batches = plan.character_batches();
        batches.add_visible(&drawables.props.instances, &self.frustum, -plan.camera.forward(), |prop| {
            selector.select(prop)
        });
        self.stats.props += batches.count();
        self.stats.triangles += drawables.props.draw(
            batches,
            PropPass::Opaque { samples: self.samples },
            context,
            &mut self.pass,
        );
    }

    fn live_terrain(&mut self) {
        let CachedInputs { context, drawables, plan, .. } = self.inputs;
        let is_live =
            |patch: &DrawablePatch| plan.baked.is_none() || !drawables.baked.has_tile(patch.coord.tile());
        let patches = Vec::from_iter(drawables.terrain.patches.iter().copied().filter(is_live));
        let draws = plan.lod.select_visible(&patches, &self.frustum);
        let is_debug_view = plan.shading != Shading::Shaded;
        let pipeline = |variant| PipelineKey::Terrain { variant, is_debug_view, samples: self.samples };
        self.stats.triangles += drawables.patch_meshes.draw(context, &mut self.pass, &draws, pipeline);
    }

    fn baked_terrain(&mut self) {
        let CachedInputs { context, drawables, plan, .. } = self.inputs;
        if let Some(view) = plan.baked {
            self.stats.triangles += drawables.baked.draw(
                view,
                &self.frustum,
                plan.shading,
                self.samples,
                context,
                &mut self.pass,
            );
        }
    }

    /// Also draws the active region's skirt, which hides the seam between the two.
    fn far_terrain(&mut self) {
        let CachedInputs { context, drawables, targets, plan, .. } = self.inputs;
        if drawables.far.is_empty() {
            return;
        }
        self.stats.triangles +=
            drawables.far.draw(plan.camera.eye, &self.frustum, &targets.profile, context, &mut self.pass);
        let lowest = plan.frame.skirt.min_element().into();
        let skirts = plan.lod.select_skirts(&drawables.terrain.patches, lowest, &self.frustum);
        if !skirts.is_empty() {
            self.pass.set_pipeline(&context.pipelines.get(PipelineKey::Skirt { samples: self.samples }));
            drawables.patch_meshes.draw_skirts(context, &mut self.pass, &skirts);
        }
    }

    fn lava_pools(&mut self) {
        let CachedInputs { context, fans, targets, plan, .. } = self.inputs;
        fan_passes::draw_pools(fans, &plan.camera, targets.size.y, self.samples, context, &mut self.pass);
    }

    fn pours(&mut self) {
        let CachedInputs { context, drawables, fans, targets, plan } = self.inputs;
        let level_of = GpuPours::surface_level(plan.camera, targets.size.y, &self.frustum, plan.bounds);
        drawables.lava.pours.draw(
            LavaPass::Pour.key(self.samples),
            level_of,
            fans.region,
            context,
            &mut self.pass,
        );
    }

    /// In the shaded view, falls are drawn with the effects.
    fn debug_falls(&mut self) {
        let CachedInputs { context, drawables, fans, .. } = self.inputs;
        let strands = drawables.lava.falls.instances(None, fans.region);
        if !strands.is_empty() {
            self.pass.set_pipeline(&context.pipelines.get(LavaPass::DebugStrand.key(self.samples)));
            context.set_instances(&strands, &mut self.pass);
            self.pass.draw(0..6 * STRAND_QUADS, 0..strands.len() as u32);
        }
    }

    fn sky(&mut self) {
        let pipeline =
            PipelineKey::Sky { is_night: self.inputs.plan.frame.night > 0.0, samples: self.samples };
        self.inputs.context.draw_fullscreen(pipeline, &[], &mut self.pass);
    }

    fn hole_interiors(&mut self) {
        let patches = self.inputs.drawables.terrain.patches.iter().copied();
        let with_holes = Vec::from_iter(patches.filter(|patch| patch.flags.has_holes));
        self.draw_patches(&with_holes, PipelineKey::HoleInterior { samples: self.samples });
    }

    fn guide_grid(&mut self) {
        if self.inputs.plan.show_guide {
            self.draw_patches(
                &self.inputs.drawables.terrain.gaps,
                PipelineKey::Guide { samples: self.samples },
            );
        }
    }

    fn ghost_prop(&mut self) {
        let CachedInputs { context, drawables, plan, .. } = self.inputs;
        if let Some(ghost) = &plan.ghost {
            let mut batches = PropBatches::new(plan.origin());
            batches.add(ghost, 1.0);
            drawables.props.draw(batches, PropPass::Ghost { samples: self.samples }, context, &mut self.pass);
        }
    }

    fn draw_patches(&mut self, patches: &[DrawablePatch], pipeline: PipelineKey) {
        let CachedInputs { context, drawables, plan, .. } = self.inputs;
        let draws = plan.lod.select_visible(patches, &self.frustum);
        drawables.patch_meshes.draw(context, &mut self.pass, &draws, |_| pipeline);
    }
}
