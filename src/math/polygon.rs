//! Simple polygons, given by their corners in either winding.

use glam::DVec2;

use super::interpolate::smooth;
use crate::error::{Result, ensure};

/// Each corner with the next, leaving out repeats.
pub(crate) fn edges(corners: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + Clone {
    let pairs = corners.iter().zip(corners.iter().cycle().skip(1));
    pairs.filter(|(from, to)| from != to).map(|(&from, &to)| [from, to])
}

pub(crate) fn segments_intersect([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
        && (d - c).perp_dot(a - c) * (d - c).perp_dot(b - c) < 0.0
}

/// The area in square metres. It fails unless the outline is simple, and encloses at least `min_area`.
pub(crate) fn checked_area(corners: &[DVec2], min_area: f64) -> Result<f64> {
    let edges = Vec::from_iter(edges(corners));
    ensure!(edges.len() >= 3, "an outline needs at least three different points");
    for (index, &edge) in edges.iter().enumerate() {
        let DVec2 { x, y } = edge[0];
        ensure!(
            !edges[index + 1..].iter().any(|&other| segments_intersect(edge, other)),
            "the outline crosses itself after its point at {x:.0},{y:.0}"
        );
    }
    let twice_area: f64 = edges.iter().map(|[from, to]| (from - corners[0]).perp_dot(to - corners[0])).sum();
    ensure!(twice_area.abs() >= 2.0 * min_area, "the outline encloses no area");
    Ok(twice_area.abs() / 2.0)
}

/// Whether a point lies inside, by the even-odd rule, or on an edge.
pub(crate) fn contains(corners: &[DVec2], point: DVec2) -> bool {
    let mut is_inside = false;
    for [from, to] in edges(corners) {
        let side = (to - from).perp_dot(point - from);
        if side == 0.0 && (point - from).dot(point - to) <= 0.0 {
            return true;
        }
        is_inside ^= (from.y > point.y) != (to.y > point.y) && (side > 0.0) == (to.y > from.y);
    }
    is_inside
}

/// The most corners that an outline may have.
pub(crate) const MAX_CORNERS: usize = 1000;

/// The outline of a closed curve through the corners: a cubic Hermite spline whose tangents are scaled to each side's
/// length, so that it does not loop where corners crowd together.
pub(crate) fn smoothed(corners: &[DVec2]) -> Vec<DVec2> {
    const STEPS_PER_SIDE: usize = 12;
    let sides = Vec::from_iter(edges(corners));
    if sides.len() < 3 {
        return corners.to_vec();
    }
    let steps = (MAX_CORNERS / sides.len()).clamp(1, STEPS_PER_SIDE);
    let direction = |side: usize| {
        let [from, to] = sides[side % sides.len()];
        (to - from).normalize()
    };
    let tangent = |side: usize| (direction(side + sides.len() - 1) + direction(side)).normalize_or_zero();
    let mut outline = Vec::new();
    for (side, &[from, to]) in sides.iter().enumerate() {
        for t in (0..steps).map(|step| step as f64 / steps as f64) {
            let rest = 1.0 - t;
            let bend = (tangent(side) * rest - tangent(side + 1) * t) * (from.distance(to) * t * rest);
            outline.push(from.lerp(to, smooth(t)) + bend);
        }
    }
    outline
}

/// The outline through the corners, as a curve or with straight sides.
pub(crate) fn outline(corners: &[DVec2], is_smooth: bool) -> Vec<DVec2> {
    if is_smooth { smoothed(corners) } else { corners.to_vec() }
}
