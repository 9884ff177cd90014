//! A shape's outline: its control polygon smoothed by cubic B-spline subdivision (Catmull-Clark for curves).

use std::f64::consts::TAU;

use glam::DVec2;

use super::{KeyframeChannel, Shape, ShapePose};

/// Keeps every corner of a round shape under three degrees.
const MIN_OUTLINE_POINTS: usize = 160;
const MIN_COARSE_POINTS: usize = 8;
/// The minimum control radius, in 255ths of the size. A point at the very centre would have no direction.
const MIN_RADIUS: f64 = 1e-3;

/// A closed polygon relative to the shape's centre, at scale 1. It runs anticlockwise, and its first point is not
/// repeated.
#[derive(Debug, PartialEq)]
pub(crate) struct Outline {
    pub points: Vec<DVec2>,
    /// The distance from the centre to the furthest point.
    pub outer_radius: f64,
    /// The distance from the centre to the nearest edge.
    pub inner_radius: f64,
    /// Bounds the curvature, and so the error of skipping points.
    max_second_difference: f64,
}

/// The unit vector at an angle in turns. Uses `libm`, which unlike `std` gives the same bits on every platform.
pub(super) fn direction_from_turns(turns: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(turns * TAU);
    DVec2::new(cos, sin)
}

pub(crate) fn nearest_on_segment(point: DVec2, from: DVec2, to: DVec2) -> DVec2 {
    let t = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    from + (to - from) * t.clamp(0.0, 1.0)
}

impl Outline {
    /// The control points relative to the centre, at scale 1.
    pub fn control_points(shape: &Shape, seconds: f64) -> Vec<DVec2> {
        let point = |(index, &radius): (usize, &u8)| {
            let metres = shape.size * f64::from(radius).max(MIN_RADIUS) / 255.0;
            direction_from_turns(shape.point_angle_turns(index))
                * (metres * shape.evaluate(KeyframeChannel::Pull(index as u8), seconds).x)
        };
        shape.radii.iter().enumerate().map(point).collect()
    }

    pub fn of(shape: &Shape, seconds: f64) -> Self {
        let mut points = Self::control_points(shape, seconds);
        while points.len() < MIN_OUTLINE_POINTS {
            points = subdivide(&points);
        }
        let outer_radius = points.iter().map(|point| point.length_squared()).fold(0.0, f64::max).sqrt();
        let max_second_difference = neighbours(&points)
            .map(|[a, b, c]| (a - 2.0 * b + c).length_squared())
            .fold(0.0, f64::max)
            .sqrt();
        let inner_radius = neighbours(&points)
            .map(|[_, b, c]| nearest_on_segment(DVec2::ZERO, b, c).length_squared())
            .fold(f64::MAX, f64::min)
            .sqrt();
        Self { points, outer_radius, inner_radius, max_second_difference }
    }

    pub fn world_points(&self, pose: ShapePose) -> impl ExactSizeIterator<Item = DVec2> + Clone {
        self.points.iter().map(move |&point| pose.to_world(point))
    }

    pub fn area(&self) -> f64 {
        neighbours(&self.points).map(|[_, from, to]| from.perp_dot(to)).sum::<f64>() / 2.0
    }

    /// The largest stride through the points that stays within `tolerance` of the full outline.
    pub fn stride(&self, tolerance: f64) -> usize {
        let stride = (8.0 * tolerance / self.max_second_difference).sqrt() as usize;
        stride.clamp(1, self.points.len() / MIN_COARSE_POINTS)
    }

    pub fn simplified(&self, tolerance: f64) -> impl ExactSizeIterator<Item = DVec2> + Clone {
        self.points.iter().copied().step_by(self.stride(tolerance))
    }

    /// Finds the edge in the direction of `point` by binary search. The outline is star-shaped, so its points are
    /// sorted by angle.
    fn edge_towards(&self, point: DVec2) -> (DVec2, DVec2) {
        let first = self.points[0];
        let is_past_half = |other: DVec2| (first.perp_dot(other), first.dot(other)) < (0.0, 0.0);
        let half = is_past_half(point);
        let is_before =
            |&other: &DVec2| if is_past_half(other) == half { other.perp_dot(point) >= 0.0 } else { half };
        let next = self.points.partition_point(is_before).max(1);
        (self.points[next - 1], *self.points.get(next).unwrap_or(&first))
    }

    pub fn contains(&self, point: DVec2) -> bool {
        let distance = point.length();
        distance < self.inner_radius || (distance < self.outer_radius && self.depth_inside(point) > 0.0)
    }

    /// The signed distance to the edge in the point's direction, measured perpendicular to it; negative outside.
    pub fn depth_inside(&self, point: DVec2) -> f64 {
        let (from, to) = self.edge_towards(point);
        (to - from).normalize_or_zero().perp_dot(point - from)
    }
}

/// Yields `[previous, current, next]` for each point of a closed polygon.
fn neighbours(points: &[DVec2]) -> impl Iterator<Item = [DVec2; 3]> {
    let last = points.len() - 1;
    (0..=last).map(move |i| {
        [points[if i == 0 { last } else { i - 1 }], points[i], points[if i == last { 0 } else { i + 1 }]]
    })
}

fn subdivide(points: &[DVec2]) -> Vec<DVec2> {
    neighbours(points)
        .flat_map(|[before, current, after]| {
            [(before + current * 6.0 + after) / 8.0, (current + after) / 2.0]
        })
        .collect()
}
