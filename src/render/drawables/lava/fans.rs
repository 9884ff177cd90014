//! The lava shapes near the active region at one moment, and their triangle fans.

use std::sync::Arc;

use glam::{DVec2, Vec2};

use crate::lava::{Area, Kind, Outline, PlacedShape, ShapePose};
use crate::render::Scene;
use crate::render::gpu::vertex_formats::WedgeInstance;
use crate::view::{ActiveRegion, Bounds};

/// Must match `MAX_SHORE_DISTANCE` in `shaders/common/frame.wgsl`.
pub(crate) const MAX_SHORE_DISTANCE: f64 = 16.0;
/// An arena that has shrunk to nothing still needs directions for its wedges.
const MIN_EXTENT: f64 = 1e-3;
/// The speed of a front is measured over this many seconds.
const MOMENT: f64 = 0.05;
/// A rising pool counts as advancing over ground of this gradient.
const SHORE_GRADIENT: f64 = 0.15;

pub(crate) struct LavaFan {
    pub kind: Kind,
    pub pose: ShapePose,
    /// How far from its centre the fan covers the active region.
    pub radius: f64,
    reach: Option<f64>,
    outline: Arc<Outline>,
    /// The index of its look.
    look: usize,
    shift: DVec2,
    /// Its pose and outline a moment later.
    next: (ShapePose, Arc<Outline>),
}

impl PartialEq for LavaFan {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, self.pose, self.radius, self.reach) == (other.kind, other.pose, other.radius, other.reach)
            && (self.look, self.shift, self.next.0) == (other.look, other.shift, other.next.0)
            && [(&self.outline, &other.outline), (&self.next.1, &other.next.1)]
                .iter()
                .all(|(one, other)| Arc::ptr_eq(one, other) || one == other)
    }
}

/// The fans are in the same order as their shapes.
#[derive(PartialEq)]
pub(crate) struct LavaFans {
    pub list: Vec<LavaFan>,
    pub region: ActiveRegion,
}

impl LavaFans {
    pub fn of(scene: &Scene) -> Self {
        let region = scene.resident.region;
        let seconds = scene.arena_seconds;
        let region_radius = region.centre().distance(region.south_west());
        let fan = |placed: &PlacedShape| {
            let kind = placed.shape.kind;
            let reach = placed.shape.reach;
            let pose = placed.shape.pose(seconds);
            let outline = placed.outline(seconds);
            let extent = if kind == Kind::Arena {
                reach.unwrap_or(f64::MAX)
            } else {
                outline.outer_radius * pose.scale
            };
            let from_region = pose.centre.distance(region.centre());
            let is_near = extent > 0.0 && from_region - region_radius - MAX_SHORE_DISTANCE < extent;
            is_near.then(|| LavaFan {
                kind,
                pose,
                reach,
                outline,
                look: scene.contents.look_index(placed.shape.look),
                shift: pose.centre - placed.shape.centre,
                next: (placed.shape.pose(seconds + MOMENT), placed.outline(seconds + MOMENT)),
                radius: extent.min(from_region + region_radius),
            })
        };
        let is_shown = |placed: &&PlacedShape| {
            placed.shape.exists_at(seconds) && !(scene.skip_hidden_shapes && placed.label.hidden)
        };
        Self { list: scene.contents.lava.iter().filter(is_shown).filter_map(fan).collect(), region }
    }

    /// The look and the bounds of each fan that has lava.
    pub fn bounds(&self, terrain: Bounds) -> impl Iterator<Item = (usize, Bounds)> {
        self.list.iter().filter(|fan| fan.kind != Kind::Clearing).map(move |fan| {
            let (low, high) = fan
                .pose
                .level
                .map_or((terrain.min.z, terrain.max.z), |level| (level.min(terrain.min.z), level));
            let Area { min, max } = fan.area();
            (fan.look, Bounds { min: min.extend(low), max: max.extend(high) })
        })
    }
}

impl LavaFan {
    pub fn area(&self) -> Area {
        Area::from_points([self.pose.centre]).expanded(self.radius)
    }

    /// Adds the fewest wedges that stay within `tolerance` of the outline. They extend `margin` past what the fan
    /// covers.
    pub fn add_wedges(
        &self,
        tolerance: f64,
        margin: f64,
        region: ActiveRegion,
        wedges: &mut Vec<WedgeInstance>,
    ) {
        let corners = self.corners(tolerance);
        let edges = || corners.iter().zip(corners[1..].iter().chain(&corners[..1]));
        let mean_depth = corners.iter().map(|corner| corner.depth).sum::<f32>() / corners.len() as f32;

        // The far edge of a wedge is a chord, which falls short of the arc between its corners.
        let squared_cosine = |(from, to): (&Corner, &Corner)| {
            let [from, to] = [from.point.as_dvec2(), to.point.as_dvec2()];
            from.dot(to).max(0.0).powi(2) / (from.length_squared() * to.length_squared())
        };
        let stretch = (2.0 / (1.0 + edges().map(squared_cosine).fold(1.0, f64::min).sqrt())).sqrt();
        let beyond =
            if self.kind == Kind::Arena { (self.radius + margin) * stretch } else { margin * stretch };
        let centre = (self.pose.centre - region.south_west()).as_vec2();
        let centre_and_lengths =
            [centre.x, centre.y, beyond as f32, self.reach.map_or(f32::MAX, |reach| reach as f32)];
        let (level, shift) = (self.pose.level.unwrap_or(0.0) as f32, self.shift.as_vec2());
        wedges.extend(edges().map(|(from, to)| WedgeInstance {
            centre_and_lengths,
            rim: [from.point.x, from.point.y, to.point.x, to.point.y],
            depths_and_level: [from.depth, to.depth, mean_depth, level],
            kind_and_look: [self.kind as u32, self.look as u32],
            shift_and_advance: [shift.x, shift.y, from.advance, to.advance],
        }));
    }

    fn corners(&self, tolerance: f64) -> Vec<Corner> {
        let scale = self.pose.scale.max(MIN_EXTENT / self.outline.outer_radius.max(MIN_EXTENT));
        let (points, stride) = (&self.outline.points, self.outline.stride(tolerance / scale));
        let last = (points.len() - 1) / stride * stride;
        let (next_pose, next_outline) = &self.next;
        let rise = next_pose.level.zip(self.pose.level).map_or(0.0, |(next, now)| next - now).max(0.0);
        let sign = if self.kind == Kind::Arena { -1.0 } else { 1.0 };
        let corner = |index: usize| {
            let before = index.checked_sub(stride).unwrap_or(last);
            let after = if index == last { 0 } else { index + stride };
            let tangent = (points[after] - points[before]).normalize_or_zero();
            let point = points[index] * scale;
            let moved =
                next_pose.centre - self.pose.centre + next_outline.points[index] * next_pose.scale - point;
            Corner {
                point: point.as_vec2(),
                depth: point.perp_dot(tangent) as f32,
                advance: ((sign * moved.perp_dot(tangent) + rise / SHORE_GRADIENT) / MOMENT) as f32,
            }
        };
        (0..last / stride + 1).map(|index| corner(index * stride)).collect()
    }
}

/// A point of an outline that two wedges share.
struct Corner {
    /// Relative to the shape's centre.
    point: Vec2,
    /// The distance from the centre to the outline's tangent.
    depth: f32,
    /// The metres a second that the lava gains.
    advance: f32,
}
