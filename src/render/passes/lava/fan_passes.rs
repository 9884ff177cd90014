//! Drawing the fans: into a cascade of the lava map, and as the flat surfaces of pools.

use glam::{DVec3, Vec4, Vec4Swizzles};

use super::fans::{Fan, Fans, SHORE_REACH};
use crate::lava::{Area, Kind};
use crate::render::gpu::pipelines::Pipeline;
use crate::render::renderer::Shared;
use crate::view::{Camera, Lens};

/// How far a drawn outline may stray from the true one, in texels or pixels.
const STRAY: f64 = 0.12;
/// How much of a cascade's width `shaders/shore.wgsl` reads.
const READ_SHARE: f64 = 0.99;

/// `squares` are the entries of `lava_squares` up to the cascade's own, and `texels` is its side.
pub(crate) fn map_lava(
    fans: &Fans,
    squares: &[Vec4],
    texels: u32,
    eye: DVec3,
    shared: &Shared,
    pass: &mut wgpu::RenderPass,
) {
    let Some((own, finer)) = squares.split_last() else { return };
    let area = |square: &Vec4, share: f64| {
        Area::around([eye.truncate() + square.xy().as_dvec2()]).grown(share / f64::from(square.z))
    };
    let texel = 2.0 / f64::from(own.z) / f64::from(texels);
    // What lies well inside a finer cascade is never read from this one.
    let hidden: Vec<Area> = finer.iter().map(|square| area(square, READ_SHARE).grown(-2.0 * texel)).collect();
    let is_read =
        |part: &Area| !hidden.iter().any(|finer| finer.contains(part.min) && finer.contains(part.max));
    let draw = |fan: &Fan| {
        let pipeline =
            Pipeline::MapLava { clears: fan.kind == Kind::Clearing, has_level: fan.pose.level.is_some() };
        fan.area()
            .grown(SHORE_REACH)
            .overlap(area(own, 1.0))
            .filter(is_read)
            .map(|_| (pipeline, STRAY * texel))
    };
    draw_fans(fans, SHORE_REACH, draw, shared, pass);
}

pub(crate) fn draw_pools(
    fans: &Fans,
    camera: &Camera,
    rows: u32,
    samples: u32,
    shared: &Shared,
    pass: &mut wgpu::RenderPass,
) {
    let draw = |fan: &Fan| {
        let level = fan.pose.level.filter(|_| fan.kind != Kind::Clearing)?;
        let pixel_metres = match camera.lens {
            Lens::Top(size) => size.y / f64::from(rows),
            Lens::Perspective => {
                fan.area().distance(camera.eye.truncate()).hypot(camera.eye.z - level)
                    / Camera::focal_length(rows as f32)
            }
        };
        Some((Pipeline::Pool { samples }, STRAY * pixel_metres))
    };
    draw_fans(fans, 0.0, draw, shared, pass);
}

/// `how` gives a fan's pipeline and tolerance. Neighbours in the order that share a pipeline are one draw.
fn draw_fans(
    fans: &Fans,
    margin: f64,
    how: impl Fn(&Fan) -> Option<(Pipeline, f64)>,
    shared: &Shared,
    pass: &mut wgpu::RenderPass,
) {
    let (mut wedges, mut runs) = (Vec::new(), Vec::<(Pipeline, u32)>::new());
    for (fan, (pipeline, tolerance)) in fans.list.iter().filter_map(|fan| Some((fan, how(fan)?))) {
        fan.add_wedges(tolerance, margin, fans.window, &mut wedges);
        runs.pop_if(|(last, _)| *last == pipeline);
        runs.push((pipeline, wedges.len() as u32));
    }
    if wedges.is_empty() {
        return;
    }
    pass.set_vertex_buffer(0, shared.gpu.buffer("wedges", wgpu::BufferUsages::VERTEX, &wedges).slice(..));
    let mut start = 0;
    for (pipeline, end) in runs {
        pass.set_pipeline(&shared.pipelines.get(pipeline));
        let triangles = if let Pipeline::Pool { .. } = pipeline { 3 } else { 1 };
        pass.draw(0..3 * triangles, std::mem::replace(&mut start, end)..end);
    }
}
