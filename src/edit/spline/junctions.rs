//! Junctions. Nothing records one: roads are joined where they share a point, or where one ends on another, and so are
//! rivers.

use std::collections::{BTreeSet, VecDeque};

use glam::DVec2;

use super::put_with_lava;
use crate::error::Result;
use crate::lava::nearest_on_segment;
use crate::world::{Contents, Spline, SplineKind, SplineSample, sample_spline};

/// Points closer than this many metres are one junction.
const SHARED_POINT_METRES: f64 = 0.5;

/// The sample of a centre line that is nearest to a position.
fn nearest(centre_line: &[SplineSample], position: DVec2) -> (SplineSample, DVec2) {
    let on_segment =
        |pair: &[SplineSample]| (pair[0], nearest_on_segment(position, pair[0].position, pair[1].position));
    let nearest = centre_line
        .windows(2)
        .map(on_segment)
        .min_by(|a, b| a.1.distance(position).total_cmp(&b.1.distance(position)));
    nearest.unwrap_or((centre_line[0], centre_line[0].position))
}

/// Where a point of another spline goes when `old` becomes `new`, if it is joined to it. `end_half_width` is
/// `None` unless the point is an end.
fn followed(
    at: DVec2,
    end_half_width: Option<f32>,
    [old, new]: [&Spline; 2],
    [old_line, new_line]: [&[SplineSample]; 2],
) -> Option<DVec2> {
    let is_point_for_point = old.points.len() == new.points.len();
    let shared = old.points.iter().position(|point| point.at.distance(at) < SHARED_POINT_METRES);
    if let Some(index) = shared.filter(|_| is_point_for_point) {
        return Some(at + new.points[index].at - old.points[index].at);
    }
    let is_within = |line: &[SplineSample], margin: f32| {
        let (sample, position) = nearest(line, at);
        position.distance(at) <= f64::from(sample.half_width + margin)
    };
    // An end is joined if the two beds touch. It stays while it is on the bed, or as near to it as it was.
    let distance = |line: &[SplineSample]| nearest(line, at).1.distance(at);
    if !is_within(old_line, end_half_width?)
        || is_within(new_line, 0.0)
        || distance(new_line) <= distance(old_line) + SHARED_POINT_METRES
    {
        return None;
    }
    // A road that is cut short leaves its junctions where they are.
    let ends = [new_line[0].position, new_line[new_line.len() - 1].position];
    if !is_point_for_point
        && ends.iter().any(|end| end.distance(nearest(new_line, at).1) < SHARED_POINT_METRES)
    {
        return None;
    }
    let parameter = nearest(old_line, at).0.parameter;
    let same_place = new_line
        .iter()
        .min_by(|a, b| (a.parameter - parameter).abs().total_cmp(&(b.parameter - parameter).abs()))?;
    let to = if is_point_for_point { same_place.position } else { nearest(new_line, at).1 };
    Some((to * 1000.0).round() / 1000.0)
}

/// Moves the points of other splines that were joined to one which has just changed from `old`, and then those joined
/// to them.
pub(super) fn follow(old: Spline, contents: &mut Contents) -> Result<()> {
    let leader = old.id;
    let mut moved = BTreeSet::new();
    let mut changed = VecDeque::from([old]);
    while let Some(old) = changed.pop_front() {
        let splines = contents.splines.clone();
        let Some(new) = splines.get(old.id) else { continue };
        let lines = [&old, new].map(|spline| sample_spline(&spline.points));
        let bounds = old.rough_bounds();
        let is_alike = |other: &&Spline| {
            (other.way == SplineKind::Road) == (old.way == SplineKind::Road)
                && other.id != old.id
                && other.id != leader
                && !other.locked
        };
        for other in splines.list().iter().filter(is_alike) {
            let mut follower = other.clone();
            let last = other.points.len() - 1;
            for (index, point) in
                follower.points.iter_mut().enumerate().filter(|(_, point)| bounds.contains(point.at))
            {
                let to = followed(
                    point.at,
                    (index == 0 || index == last).then_some(point.width / 2.0),
                    [&old, new],
                    [&lines[0], &lines[1]],
                );
                if let Some(to) = to.filter(|&to| to != point.at && moved.insert((other.id, index))) {
                    point.at = to;
                }
            }
            if follower != *other {
                contents.layers.require_editable(other.layer)?;
                put_with_lava(follower, contents)?;
                changed.push_back(other.clone());
            }
        }
    }
    Ok(())
}
