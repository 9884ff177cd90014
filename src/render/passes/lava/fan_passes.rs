//! Drawing the fans: into a cascade of the lava map, and as the flat surfaces of pools.

use glam::{DVec3, Vec4, Vec4Swizzles};

use super::fans::{LavaFan, LavaFans, MAX_SHORE_DISTANCE};
use crate::lava::{Area, Kind};
use crate::render::gpu::pipelines::PipelineKey;
use crate::render::renderer::RenderResources;
use crate::view::{Camera, CameraProjection};

/// How far a drawn outline may stray from the true one, in texels or pixels.
const OUTLINE_TOLERANCE: f64 = 0.12;
/// How much of a cascade's width `shaders/shore.wgsl` reads.
const SAMPLED_FRACTION: f64 = 0.99;

/// `squares` are the entries of `lava_squares` up to the cascade's own, and `texels` is its side.
pub(crate) fn draw_lava_map(
    fans: &LavaFans,
    squares: &[Vec4],
    texels: u32,
    eye: DVec3,
    shared: &RenderResources,
    pass: &mut wgpu::RenderPass,
) {
    let Some((own, finer)) = squares.split_last() else { return };
    let area = |square: &Vec4, share: f64| {
        Area::from_points([eye.truncate() + square.xy().as_dvec2()]).expanded(share / f64::from(square.z))
    };
    let texel = 2.0 / f64::from(own.z) / f64::from(texels);
    // What lies well inside a finer cascade is never read from this one.
    let hidden: Vec<Area> =
        finer.iter().map(|square| area(square, SAMPLED_FRACTION).expanded(-2.0 * texel)).collect();
    let is_read =
        |part: &Area| !hidden.iter().any(|finer| finer.contains(part.min) && finer.contains(part.max));
    let draw = |fan: &LavaFan| {
        let pipeline =
            PipelineKey::LavaMap { clears: fan.kind == Kind::Clearing, has_level: fan.pose.level.is_some() };
        fan.area()
            .expanded(MAX_SHORE_DISTANCE)
            .intersection(area(own, 1.0))
            .filter(is_read)
            .map(|_| (pipeline, OUTLINE_TOLERANCE * texel))
    };
    draw_fans(fans, MAX_SHORE_DISTANCE, draw, shared, pass);
}

pub(crate) fn draw_pools(
    fans: &LavaFans,
    camera: &Camera,
    rows: u32,
    samples: u32,
    shared: &RenderResources,
    pass: &mut wgpu::RenderPass,
) {
    let draw = |fan: &LavaFan| {
        let level = fan.pose.level.filter(|_| fan.kind != Kind::Clearing)?;
        let pixel_metres = match camera.projection {
            CameraProjection::TopDown(size) => size.y / f64::from(rows),
            CameraProjection::Perspective => {
                fan.area().distance(camera.eye.truncate()).hypot(camera.eye.z - level)
                    / Camera::focal_length(rows as f32)
            }
        };
        Some((PipelineKey::Pool { samples }, OUTLINE_TOLERANCE * pixel_metres))
    };
    draw_fans(fans, 0.0, draw, shared, pass);
}

/// `how` gives a fan's pipeline and tolerance. Neighbours in the order that share a pipeline are one draw.
fn draw_fans(
    fans: &LavaFans,
    margin: f64,
    how: impl Fn(&LavaFan) -> Option<(PipelineKey, f64)>,
    shared: &RenderResources,
    pass: &mut wgpu::RenderPass,
) {
    let (mut wedges, mut runs) = (Vec::new(), Vec::<(PipelineKey, u32)>::new());
    for (fan, (pipeline, tolerance)) in fans.list.iter().filter_map(|fan| Some((fan, how(fan)?))) {
        fan.add_wedges(tolerance, margin, fans.region, &mut wedges);
        runs.pop_if(|(last, _)| *last == pipeline);
        runs.push((pipeline, wedges.len() as u32));
    }
    if wedges.is_empty() {
        return;
    }
    pass.set_vertex_buffer(
        0,
        shared.gpu.create_buffer("wedges", wgpu::BufferUsages::VERTEX, &wedges).slice(..),
    );
    let mut start = 0;
    for (pipeline, end) in runs {
        pass.set_pipeline(&shared.pipelines.get(pipeline));
        let triangles = if let PipelineKey::Pool { .. } = pipeline { 3 } else { 1 };
        pass.draw(0..3 * triangles, std::mem::replace(&mut start, end)..end);
    }
}
