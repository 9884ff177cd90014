//! Draws the lava fans: into a cascade of the lava map, and as the flat surfaces of pools.

use glam::{DVec3, Vec4, Vec4Swizzles};

use super::fans::{LavaFan, LavaFans, MAX_SHORE_DISTANCE};
use crate::lava::{Area, Kind};
use crate::render::gpu::context::GpuContext;
use crate::render::gpu::pipelines::PipelineKey;
use crate::view::{Camera, CameraProjection};

/// The maximum error of a drawn outline, in texels or pixels.
const OUTLINE_TOLERANCE: f64 = 0.12;
/// The fraction of a cascade's width that `shaders/lava/shore.wgsl` samples.
const SAMPLED_FRACTION: f64 = 0.99;

/// `squares` are the entries of `lava_squares` up to and including this cascade's. `texels` is the cascade's width.
pub(crate) fn draw_lava_map(
    fans: &LavaFans,
    squares: &[Vec4],
    texels: u32,
    eye: DVec3,
    context: &GpuContext,
    pass: &mut wgpu::RenderPass,
) {
    let Some((cascade, finer)) = squares.split_last() else { return };
    let area = |square: &Vec4, fraction: f64| {
        Area::from_points([eye.truncate() + square.xy().as_dvec2()]).expanded(fraction / f64::from(square.z))
    };
    let texel = 2.0 / f64::from(cascade.z) / f64::from(texels);
    // What lies well inside a finer cascade is never read from this one.
    let hidden: Vec<Area> =
        finer.iter().map(|square| area(square, SAMPLED_FRACTION).expanded(-2.0 * texel)).collect();
    let is_read =
        |part: &Area| !hidden.iter().any(|finer| finer.contains(part.min) && finer.contains(part.max));
    let draw = |fan: &LavaFan| {
        let pipeline =
            PipelineKey::LavaMap { clears: fan.kind == Kind::Clearing, has_level: fan.pose.level.is_some() };
        let part = fan.area().expanded(MAX_SHORE_DISTANCE).intersection(area(cascade, 1.0))?;
        is_read(&part).then_some((pipeline, OUTLINE_TOLERANCE * texel))
    };
    draw_fans(fans, MAX_SHORE_DISTANCE, draw, context, pass);
}

pub(crate) fn draw_pools(
    fans: &LavaFans,
    camera: &Camera,
    rows: u32,
    samples: u32,
    context: &GpuContext,
    pass: &mut wgpu::RenderPass,
) {
    let draw = |fan: &LavaFan| {
        if fan.kind == Kind::Clearing {
            return None;
        }
        let level = fan.pose.level?;
        let pixel_metres = match camera.projection {
            CameraProjection::TopDown(size) => size.y / f64::from(rows),
            CameraProjection::Perspective => {
                fan.area().distance(camera.eye.truncate()).hypot(camera.eye.z - level)
                    / Camera::focal_length(rows as f32)
            }
        };
        Some((PipelineKey::Pool { samples }, OUTLINE_TOLERANCE * pixel_metres))
    };
    draw_fans(fans, 0.0, draw, context, pass);
}

/// `select` gives a fan's pipeline and tolerance, or `None` to skip it. Consecutive fans with the same pipeline share a
/// draw call.
fn draw_fans(
    fans: &LavaFans,
    margin: f64,
    select: impl Fn(&LavaFan) -> Option<(PipelineKey, f64)>,
    context: &GpuContext,
    pass: &mut wgpu::RenderPass,
) {
    let mut wedges = Vec::new();
    let mut runs = Vec::<(PipelineKey, u32)>::new();
    for (fan, (pipeline, tolerance)) in fans.list.iter().filter_map(|fan| Some((fan, select(fan)?))) {
        fan.add_wedges(tolerance, margin, fans.region, &mut wedges);
        runs.pop_if(|(last, _)| *last == pipeline);
        runs.push((pipeline, wedges.len() as u32));
    }
    if wedges.is_empty() {
        return;
    }
    context.set_instances(&wedges, pass);
    let mut start = 0;
    for (pipeline, end) in runs {
        pass.set_pipeline(&context.pipelines.get(pipeline));
        let triangles = if let PipelineKey::Pool { .. } = pipeline { 3 } else { 1 };
        pass.draw(0..3 * triangles, start..end);
        start = end;
    }
}
