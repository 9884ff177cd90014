//! A shape's outline: its control polygon rounded by cubic B-spline subdivision (Catmull and Clark).

use std::f64::consts::TAU;

use glam::DVec2;

use super::Shape;

/// Keeps every corner of a round shape under three degrees.
const MIN_OUTLINE_POINTS: usize = 160;

/// Points relative to the centre at scale 1, anticlockwise, the first not repeated.
#[derive(Debug, PartialEq)]
pub(crate) struct Outline {
    pub points: Vec<DVec2>,
    /// The distance of the furthest point.
    pub extent: f64,
}

impl Outline {
    pub fn of(shape: &Shape) -> Self {
        let control_point = |(index, &radius): (usize, &u8)| {
            let turns = f64::from(shape.rotation) / 65536.0 + index as f64 / shape.radii.len() as f64;
            // `libm` gives the same bits on every platform; `std` does not.
            let (sin, cos) = libm::sincos(turns * TAU);
            DVec2::new(cos, sin) * (shape.size * f64::from(radius) / 255.0)
        };
        let mut points: Vec<DVec2> = shape.radii.iter().enumerate().map(control_point).collect();
        while points.len() < MIN_OUTLINE_POINTS {
            points = subdivide(&points);
        }
        let extent = points.iter().map(|point| point.length()).fold(0.0, f64::max);
        Self { points, extent }
    }

    pub fn contains(&self, point: DVec2) -> bool {
        if point.length() >= self.extent {
            return false;
        }
        let ends = self.points.iter().cycle().skip(1);
        let crosses_to_the_east = |&(from, to): &(&DVec2, &DVec2)| {
            (from.y > point.y) != (to.y > point.y)
                && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y)
        };
        self.points.iter().zip(ends).filter(crosses_to_the_east).count() % 2 == 1
    }
}

fn subdivide(points: &[DVec2]) -> Vec<DVec2> {
    let at = |index: usize| points[index % points.len()];
    (points.len()..2 * points.len())
        .flat_map(|i| [(at(i - 1) + at(i) * 6.0 + at(i + 1)) / 8.0, (at(i) + at(i + 1)) / 2.0])
        .collect()
}
