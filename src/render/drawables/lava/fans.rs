//! The lava shapes near the active region at one moment, and their triangle fans.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, Vec2};

use super::warnings;
use crate::lava::{Area, Kind, Outline, PlacedShape, Shape, ShapePose};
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
/// The steps in which a shape's pattern turns with it. Must match `TURN_STEPS` in `shaders/lava/maps.wgsl`.
const TURN_STEPS: f64 = 4096.0;

#[derive(Clone)]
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
    /// For the fan of a warning: its urgency at the outline, how much more it has further in, and how far that is.
    urgency: [f32; 3],
}

impl PartialEq for LavaFan {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, self.pose, self.radius, self.reach) == (other.kind, other.pose, other.radius, other.reach)
            && (self.look, self.shift, self.next.0, self.urgency)
                == (other.look, other.shift, other.next.0, other.urgency)
            && [(&self.outline, &other.outline), (&self.next.1, &other.next.1)]
                .iter()
                .all(|(one, other)| Arc::ptr_eq(one, other) || one == other)
    }
}

/// The fans are in the same order as their shapes.
#[derive(PartialEq)]
pub(crate) struct LavaFans {
    pub list: Vec<LavaFan>,
    /// The shapes that warn, at the moments to come, and the clearings over them.
    pub warnings: Vec<LavaFan>,
    pub region: ActiveRegion,
}

impl LavaFans {
    pub fn of(scene: &Scene) -> Self {
        let seconds = scene.arena_seconds;
        let shown =
            scene.contents.lava.iter().filter(|placed| !(scene.skip_hidden_shapes && placed.label.hidden));
        Self {
            list: shown.clone().filter_map(|placed| LavaFan::of(placed, seconds, scene)).collect(),
            warnings: warnings::fans(shown, scene),
            region: scene.resident.region,
        }
    }

    /// The look and the bounds of each fan that has lava, or warns of it.
    pub fn bounds(&self, terrain: Bounds) -> impl Iterator<Item = (usize, Bounds)> {
        self.list.iter().chain(&self.warnings).filter(|fan| fan.kind != Kind::Clearing).map(move |fan| {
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
    /// Returns `None` if the shape is absent at that time, or far from the active region.
    pub fn of(placed: &PlacedShape, seconds: f64, scene: &Scene) -> Option<Self> {
        let Shape { kind, reach, .. } = placed.shape;
        let region = scene.resident.region;
        let region_radius = region.centre().distance(region.south_west());
        let pose = placed.shape.exists_at(seconds).then(|| placed.shape.pose(seconds))?;
        let outline = placed.outline(seconds);
        let extent =
            if kind == Kind::Arena { reach.unwrap_or(f64::MAX) } else { outline.outer_radius * pose.scale };
        let from_region = pose.centre.distance(region.centre());
        let is_near = extent > 0.0 && from_region - region_radius - MAX_SHORE_DISTANCE < extent;
        is_near.then(|| Self {
            kind,
            pose,
            reach,
            outline,
            look: scene.contents.look_index(placed.shape.look),
            shift: pose.centre - placed.shape.centre,
            next: (placed.shape.pose(seconds + MOMENT), placed.outline(seconds + MOMENT)),
            radius: extent.min(from_region + region_radius),
            urgency: [0.0; 3],
        })
    }

    pub fn with_urgency(&self, urgency: [f32; 3]) -> Self {
        Self { urgency, ..self.clone() }
    }

    pub fn is_where(&self, other: &Self) -> bool {
        self.pose == other.pose && self.outline == other.outline
    }

    /// About how far its shore is from that of the same shape at another time.
    pub fn distance_from(&self, other: &Self) -> f64 {
        let growth = (self.pose.scale - other.pose.scale).abs() * self.outline.outer_radius;
        let rise = self.pose.level.zip(other.pose.level).map_or(0.0, |(one, other)| (one - other).abs());
        self.pose.centre.distance(other.pose.centre) + growth + rise / SHORE_GRADIENT
    }

    /// The turn about the region's corner and the shift that carry its pattern, as `Owner` holds them.
    fn pattern_motion(&self, region: ActiveRegion) -> (f32, Vec2) {
        if self.pose.heading == DVec2::X {
            return (0.0, self.shift.as_vec2());
        }
        let steps = (self.pose.heading.to_angle() / TAU * TURN_STEPS).round().rem_euclid(TURN_STEPS);
        let arm = self.pose.centre - region.south_west();
        (
            steps as f32,
            (self.shift + DVec2::from_angle(-TAU * steps / TURN_STEPS).rotate(arm) - arm).as_vec2(),
        )
    }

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
        let level = self.pose.level.unwrap_or(0.0) as f32;
        let (turn, shift) = self.pattern_motion(region);
        wedges.extend(edges().map(|(from, to)| WedgeInstance {
            centre_and_lengths,
            rim: [from.point.x, from.point.y, to.point.x, to.point.y],
            depths_and_level: [from.depth, to.depth, mean_depth, level],
            kind_and_look: [self.kind as u32, self.look as u32],
            shift_and_advance: [shift.x, shift.y, from.advance, to.advance],
            turn_and_urgency: [turn, self.urgency[0], self.urgency[1], self.urgency[2]],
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
            let tangent = self.pose.heading.rotate(points[after] - points[before]).normalize_or_zero();
            let point = self.pose.heading.rotate(points[index]) * scale;
            let moved = next_pose.to_world(next_outline.points[index]) - self.pose.centre - point;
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
