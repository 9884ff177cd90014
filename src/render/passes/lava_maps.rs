//! The top-down maps of the lava, which the scene pass and the lava pass read: how far the shore is, whose lava lies
//! where, how it runs, where it is about to come, and the light that it casts.

use glam::UVec2;
use wgpu::{CommandEncoder, LoadOp};

use super::inputs::CachedInputs;
use crate::render::cascades::CASCADES;
use crate::render::drawables::Drawables;
use crate::render::drawables::lava::fan_passes::MapCascade;
use crate::render::drawables::lava::fans::MAX_SHORE_DISTANCE;
use crate::render::drawables::lava::warnings::WARNING_MARGIN;
use crate::render::gpu::context::GpuContext;
use crate::render::gpu::device::{CLEAR, PassAttachments, layer_view};
use crate::render::gpu::pipelines::LavaPass;
use crate::render::view_targets::{HdrTexture, ViewTargets};

const FAR_FROM_LAVA: wgpu::Color = grey(-MAX_SHORE_DISTANCE);
/// Alpha is `NO_LEVEL` in `shaders/lava/maps.wgsl`.
const NO_OWNER: wgpu::Color = wgpu::Color { a: -1e6, ..wgpu::Color::TRANSPARENT };
/// The share of each level of the light pyramid that comes from the coarser ones.
const LIGHT_TAIL: f64 = 0.61;
/// The side of a cascade of the warning map, at least. A coarser one would lose a narrow blade.
const MIN_WARNING_TEXELS: u32 = 256;

const fn grey(value: f64) -> wgpu::Color {
    wgpu::Color { r: value, g: value, b: value, a: value }
}

pub(super) fn draw(inputs: CachedInputs, encoder: &mut CommandEncoder) {
    let CachedInputs { context, drawables, targets, plan, .. } = inputs;
    for cascade in 0..CASCADES {
        draw_cascade(cascade, inputs, encoder);
    }
    draw_warnings(inputs, encoder);
    targets.lava.prepass_key.set(None);
    if plan.has_lava_light {
        draw_currents(inputs, encoder);
        update_light_map(targets, drawables, context, encoder);
    }
    for cascade in 0..CASCADES {
        draw_glow_map(cascade, inputs, encoder);
    }
}

fn draw_cascade(cascade: usize, inputs: CachedInputs, encoder: &mut CommandEncoder) {
    let CachedInputs { context, drawables, fans, targets, plan } = inputs;
    let bind = |pass: &mut wgpu::RenderPass| {
        pass.set_bind_group(0, &targets.frame_group, &[]);
        pass.set_bind_group(1, &targets.cascade_groups[cascade], &[]);
    };
    let squares = &plan.frame.lava_squares[..=cascade];
    let map = MapCascade { squares, texels: targets.profile.lava_map_size, eye: plan.camera.eye };
    let key = Some(map.key(fans, plan.has_lava_light));
    let drawn = &mut targets.lava.drawn_cascades.borrow_mut()[cascade];
    if *drawn == key {
        return;
    }
    *drawn = key;
    let layer = layer_view(&targets.lava.map, cascade);
    let mut pass =
        PassAttachments::colour(&layer, LoadOp::Clear(FAR_FROM_LAVA)).begin_pass("lava map", encoder);
    bind(&mut pass);
    map.draw_shores(fans, context, &mut pass);
    drawables.lava.pours.draw_flat(LavaPass::PourShore.key(1), fans.region, context, &mut pass);
    drop(pass);
    if plan.has_lava_light {
        let layer = layer_view(&targets.lava.owners, cascade);
        let depth = Some((&targets.lava.owner_depth, LoadOp::Clear(0.0)));
        let mut pass = PassAttachments { depth, ..PassAttachments::colour(&layer, LoadOp::Clear(NO_OWNER)) }
            .begin_pass("lava owners", encoder);
        bind(&mut pass);
        MapCascade { texels: layer.texture().width(), ..map }.draw_owners(fans, context, &mut pass);
        drawables.lava.pours.draw_flat(LavaPass::PourOwner.key(1), fans.region, context, &mut pass);
    }
}

fn draw_warnings(
    CachedInputs { context, fans, targets, plan, .. }: CachedInputs,
    encoder: &mut CommandEncoder,
) {
    let has_warnings = plan.has_lava_light && !fans.warnings.is_empty();
    targets.lava.has_warnings.set(has_warnings);
    if !has_warnings {
        return;
    }
    let texels = (targets.profile.lava_map_size / 2).max(MIN_WARNING_TEXELS);
    let size = UVec2::new(CASCADES as u32, 1) * texels;
    let map = targets.lava.warning_map.get_or_init(|| HdrTexture::new(context, "warning map", size));
    let unwarned = wgpu::Color { r: -WARNING_MARGIN, ..wgpu::Color::TRANSPARENT };
    let mut pass =
        PassAttachments::colour(&map.view, LoadOp::Clear(unwarned)).begin_pass("warning map", encoder);
    pass.set_bind_group(0, &targets.frame_group, &[]);
    for cascade in 0..CASCADES {
        let side = texels as f32;
        pass.set_viewport(cascade as f32 * side, 0.0, side, side, 0.0, 1.0);
        pass.set_scissor_rect(cascade as u32 * texels, 0, texels, texels);
        pass.set_bind_group(1, &targets.cascade_groups[cascade], &[]);
        let squares = &plan.frame.lava_squares[..=cascade];
        MapCascade { squares, texels, eye: plan.camera.eye }.draw_warnings(fans, context, &mut pass);
    }
}

fn draw_currents(
    CachedInputs { context, drawables, fans, targets, .. }: CachedInputs,
    encoder: &mut CommandEncoder,
) {
    let lava = &drawables.lava;
    let revisions = [lava.rivers.revision, lava.pours.revision];
    if lava.drawn_currents.replace(revisions) == revisions {
        return;
    }
    let mut pass = PassAttachments::colour(&lava.currents, CLEAR).begin_pass("currents", encoder);
    pass.set_bind_group(0, &targets.frame_group, &[]);
    pass.set_bind_group(1, &targets.cascade_groups[0], &[]);
    lava.pours.draw_flat(LavaPass::PourCurrent.key(1), fans.region, context, &mut pass);
    let stretches = lava.rivers.instances(fans.region);
    if !stretches.is_empty() {
        pass.set_pipeline(&context.pipelines.get(LavaPass::RiverCurrent.key(1)));
        context.set_instances(&stretches, &mut pass);
        pass.draw(0..6, 0..stretches.len() as u32);
    }
}

/// The groups that the lava's later passes read, with one look's resources.
pub(super) fn groups<'a>(
    targets: &'a ViewTargets,
    look: usize,
    light: &'a HdrTexture,
) -> [&'a wgpu::BindGroup; 4] {
    [&targets.frame_group, &targets.lava.look_groups[look], &targets.lava.maps_group, &light.bind_group]
}

/// Draws the light map unless it is up to date. A change of look needs only this, and not the scene, to be redrawn.
pub(super) fn update_light_map(
    targets: &ViewTargets,
    drawables: &Drawables,
    context: &GpuContext,
    encoder: &mut CommandEncoder,
) {
    let params = Some(drawables.lava.looks.params);
    if targets.lava.drawn_params.replace(params) == params {
        return;
    }
    let levels = &targets.lava.light_levels;
    let mut filter = |lava_pass: LavaPass, from: &HdrTexture, to: &HdrTexture, share: f64| {
        let load = if share < 1.0 { LoadOp::Load } else { CLEAR };
        let mut pass = PassAttachments::colour(&to.view, load).begin_pass("lava light", encoder);
        pass.set_blend_constant(grey(share));
        context.draw_fullscreen(
            lava_pass.key(targets.profile.msaa_samples),
            &groups(targets, 0, from),
            &mut pass,
        );
    };
    filter(LavaPass::LightSource, &levels[0], &targets.lava.light_source, 1.0);
    filter(LavaPass::LightBlur, &targets.lava.light_source, &levels[0], 1.0);
    for pair in levels.windows(2) {
        filter(LavaPass::LightBlur, &pair[0], &pair[1], 1.0);
    }
    for pair in levels.windows(2).rev() {
        filter(LavaPass::LightBlur, &pair[1], &pair[0], LIGHT_TAIL);
    }
}

fn draw_glow_map(
    cascade: usize,
    CachedInputs { context, targets, plan, .. }: CachedInputs,
    encoder: &mut CommandEncoder,
) {
    let layer = layer_view(&targets.lava.glow_map, cascade);
    let mut pass = PassAttachments::colour(&layer, CLEAR).begin_pass("glow map", encoder);
    if !plan.has_lava_light {
        return;
    }
    let samples = targets.profile.msaa_samples;
    context.bind(
        LavaPass::GlowMap.key(samples),
        &groups(targets, 0, &targets.lava.light_levels[0]),
        &mut pass,
    );
    pass.draw(0..3, cascade as u32..cascade as u32 + 1);
    let occluders = &plan.occluders[cascade];
    if !occluders.is_empty() {
        pass.set_pipeline(&context.pipelines.get(LavaPass::Occluder.key(samples)));
        context.set_instances(occluders, &mut pass);
        pass.draw(0..6, 0..occluders.len() as u32);
    }
}
