//! The lava shapes near the window, as the triangles of their fans.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, UVec2, Vec4};

use super::Gpu;
use crate::lava::{Kind, Placed, Shapes};
use crate::view::{Bounds, Frustum, Window};

/// As in `shaders/frame.wgsl`.
pub(super) const SHORE_REACH: f64 = 16.0;
/// A shape that has shrunk to nothing still needs directions for its wedges.
const LEAST_EXTENT: f64 = 1e-3;

/// `Wedge` in `shaders/wedge.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Wedge {
    centre_and_lengths: [f32; 4],
    rim: [f32; 4],
    depths_and_level: [f32; 4],
    kind_and_has_level: UVec2,
}

impl Wedge {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 4] =
        wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint32x2];
}

pub(super) struct Fan {
    pub wedges: Range<u32>,
    pub kind: Kind,
    pub level: Option<f64>,
    centre: DVec2,
    radius: f64,
}

pub(super) struct Fans {
    /// In the shapes' order.
    pub fans: Vec<Fan>,
    pub buffer: wgpu::Buffer,
    made_from: (Arc<Shapes>, Vec<f64>, Window),
}

fn scales(shapes: &Shapes, seconds: f64) -> Vec<f64> {
    shapes.iter().map(|placed| placed.shape.scale_at(seconds)).collect()
}

impl Fans {
    pub fn new(gpu: &Gpu, shapes: &Arc<Shapes>, seconds: f64, window: Window) -> Self {
        let (mut fans, mut wedges) = (Vec::new(), Vec::new());
        let window_radius = window.centre().distance(window.south_west());
        for placed in shapes.iter() {
            let (shape, scale) = (&placed.shape, placed.shape.scale_at(seconds));
            let covers = if shape.kind == Kind::Arena {
                shape.reach.unwrap_or(f64::MAX)
            } else {
                placed.outline.extent * scale
            };
            let from_window = shape.centre.distance(window.centre());
            // Twice the reach, because a wedge that leans measures less than the way straight out.
            let radius = (covers + 2.0 * SHORE_REACH).min(from_window + window_radius) * 1.01;
            if covers > 0.0 && from_window < radius + window_radius {
                let start = wedges.len() as u32;
                wedges.extend(wedges_of(placed, scale, radius, window));
                fans.push(Fan {
                    wedges: start..wedges.len() as u32,
                    kind: shape.kind,
                    level: shape.level,
                    centre: shape.centre,
                    radius,
                });
            }
        }
        // A buffer that is bound may not be empty.
        wedges.push(Wedge::zeroed());
        let buffer = gpu.buffer("wedges", wgpu::BufferUsages::VERTEX, &wedges);
        Self { fans, buffer, made_from: (shapes.clone(), scales(shapes, seconds), window) }
    }

    pub fn are_made_from(&self, shapes: &Arc<Shapes>, seconds: f64, window: Window) -> bool {
        Arc::ptr_eq(&self.made_from.0, shapes)
            && self.made_from.1 == scales(shapes, seconds)
            && self.made_from.2 == window
    }

    /// Whether any lava may be in sight.
    pub fn show_in(&self, frustum: &Frustum, land: Bounds) -> bool {
        self.fans.iter().filter(|fan| fan.kind != Kind::Clearing).any(|fan| {
            let (low, high) = fan.level.map_or((land.min.z, land.max.z), |level| (level, level));
            frustum.sees(Bounds {
                min: (fan.centre - fan.radius).extend(low),
                max: (fan.centre + fan.radius).extend(high),
            })
        })
    }
}

fn wedges_of(placed: &Placed, scale: f64, radius: f64, window: Window) -> Vec<Wedge> {
    let (shape, points) = (&placed.shape, &placed.outline.points);
    let scale = scale.max(LEAST_EXTENT / placed.outline.extent);
    let point = |index: usize| points[index % points.len()] * scale;
    let depth = |index: usize| {
        point(index).perp_dot((point(index + 1) - point(index + points.len() - 1)).normalize_or_zero())
    };
    let mean_depth = (0..points.len()).map(depth).sum::<f64>() / points.len() as f64;
    let centre = (shape.centre - window.south_west()).as_vec2();
    let wedge = |index: usize| Wedge {
        centre_and_lengths: [
            centre.x,
            centre.y,
            radius as f32,
            shape.reach.map_or(f32::MAX, |reach| reach as f32),
        ],
        rim: Vec4::from((point(index).as_vec2(), point(index + 1).as_vec2())).to_array(),
        depths_and_level: [depth(index), depth(index + 1), mean_depth, shape.level.unwrap_or(0.0)]
            .map(|metres| metres as f32),
        kind_and_has_level: UVec2::new(shape.kind as u32, shape.level.is_some().into()),
    };
    (0..points.len()).map(wedge).collect()
}
