//! What is drawn over the hot lava: warnings, falls, smoke and embers, and then the heat haze that bends all of it.

use wgpu::{CommandEncoder, LoadOp};

use super::inputs::FrameInputs;
use super::lava_maps;
use crate::render::drawables::lava::falls::STRAND_QUADS;
use crate::render::drawables::lava::looks::embers_per_cell;
use crate::render::gpu::device::{CLEAR, PassAttachments};
use crate::render::gpu::pipelines::LavaPass;
use crate::render::view_targets::HdrTexture;

/// Must match `GRID` in `shaders/lava/particles.wgsl`.
const PARTICLE_GRID: u32 = 40;
/// For each strand of a fall.
const SPLASH_DROPS: u32 = 30;
const GLOW_PUFFS: u32 = 7;
/// Only one strand in so many lights the rock, which keeps the overdraw low.
const STRANDS_PER_LIGHT: usize = 6;
/// Must match `LIGHTS` in `shaders/lava/fall_light.wgsl`.
const FALL_LIGHTS: u32 = 6;

/// Adds the falls' light to the lit scene. It does not move, so it is kept with the prepass.
pub(super) fn light_rock(inputs: FrameInputs, encoder: &mut CommandEncoder) {
    let FrameInputs { context, drawables, targets, scene, .. } = inputs;
    for (index, _) in inputs.looks_in_view() {
        let strands = drawables.lava.falls.instances(Some(index), scene.resident.region);
        let lit = Vec::from_iter(strands.into_iter().step_by(STRANDS_PER_LIGHT));
        if !lit.is_empty() {
            let attachments = PassAttachments::colour(&targets.lava.lit_scene.view, LoadOp::Load);
            let mut pass = attachments.begin_pass("fall light", encoder);
            let groups = lava_maps::groups(targets, index, &targets.lava.light_levels[0]);
            context.bind(LavaPass::FallLight.key(targets.profile.msaa_samples), &groups, &mut pass);
            context.set_instances(&lit, &mut pass);
            drawables.lava.sprites.draw(FALL_LIGHTS, lit.len() as u32, &mut pass);
        }
    }
}

pub(super) fn draw_transparent(inputs: FrameInputs, encoder: &mut CommandEncoder) {
    let FrameInputs { context, drawables, targets, scene, .. } = inputs;
    let sprites = &drawables.lava.sprites;
    let mut pass =
        PassAttachments::colour(&targets.composite.view, LoadOp::Load).begin_pass("lava effects", encoder);
    if let Some(map) = targets.lava.warning_map.get().filter(|_| targets.lava.has_warnings.get()) {
        let groups = [&targets.frame_group, &targets.lava.look_groups[0], &map.bind_group];
        context.draw_fullscreen(LavaPass::Warning.key(targets.profile.msaa_samples), &groups, &mut pass);
    }
    for (index, look) in inputs.looks_in_view() {
        let bind = |effect: LavaPass, pass: &mut wgpu::RenderPass| {
            let groups = lava_maps::groups(targets, index, &targets.lava.light_levels[0]);
            context.bind(effect.key(targets.profile.msaa_samples), &groups, pass);
        };
        let strands = drawables.lava.falls.instances(Some(index), scene.resident.region);
        if !strands.is_empty() {
            let count = strands.len() as u32;
            context.set_instances(&strands, &mut pass);
            bind(LavaPass::Strand, &mut pass);
            pass.draw(0..6 * STRAND_QUADS, 0..count);
            bind(LavaPass::FallGlow, &mut pass);
            sprites.draw(GLOW_PUFFS, count, &mut pass);
            bind(LavaPass::Splash, &mut pass);
            sprites.draw(SPLASH_DROPS, count, &mut pass);
        }
        let embers = embers_per_cell(look) * if targets.profile.high_quality { 1.0 } else { 0.5 };
        for (effect, per_cell) in [(LavaPass::Smoke, look.smoke), (LavaPass::Embers, embers)] {
            if per_cell > 0.0 {
                bind(effect, &mut pass);
                sprites.draw(per_cell.ceil() as u32 * PARTICLE_GRID.pow(2), 1, &mut pass);
            }
        }
    }
}

/// Returns the composite itself if no lava in view has any haze, or if a draft's pixels are too large to show it.
pub(super) fn heat_haze<'a>(inputs: FrameInputs<'a>, encoder: &mut CommandEncoder) -> &'a HdrTexture {
    let FrameInputs { context, targets, .. } = inputs;
    if !targets.profile.high_quality || inputs.looks_in_view().all(|(_, look)| look.heat_haze == 0.0) {
        return &targets.composite;
    }
    let hazed = targets.hazed.get_or_init(|| HdrTexture::new(context, "hazed", targets.size));
    let lava = &targets.lava;
    let groups = [
        &targets.frame_group,
        &lava.look_groups[0],
        &targets.composite.bind_group,
        &lava.lit_scene.bind_group,
    ];
    let mut pass = PassAttachments::colour(&hazed.view, CLEAR).begin_pass("heat haze", encoder);
    context.draw_fullscreen(LavaPass::HeatHaze.key(targets.profile.msaa_samples), &groups, &mut pass);
    hazed
}
