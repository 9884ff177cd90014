//! Where lava is about to come: the fans of each shape that warns, at a series of moments within its warning.

use super::fans::LavaFan;
use crate::lava::{Kind, PlacedShape, SampleSpacing};
use crate::render::Scene;

/// How far from the warned area its distance field reaches. Must match the same in `shaders/lava/lava_map.wgsl`.
pub(crate) const WARNING_MARGIN: f64 = 2.0;
/// A shape slides this share of its narrowest radius from one fan to the next, so that their union has a smooth edge.
const SLIDE_PER_RADIUS: f64 = 0.3;
/// A shape that only grows is drawn this many times in its warning, for the gradient of its urgency.
const GROWTH_STEPS: f64 = 4.0;
/// The limits on the fans between two keyframes, and on those of all the shapes together.
const MAX_STEPS: usize = 160;
const MAX_FANS: usize = 3000;

/// The fans of one shape, or none if it does nothing within its warning that it has not done.
fn future_fans(placed: &PlacedShape, max_steps: usize, is_uncovered: bool, scene: &Scene) -> Vec<LavaFan> {
    let Some(warning) = placed.shape.warning.map(f64::from) else { return Vec::new() };
    let now = scene.arena_seconds;
    let outline = placed.outline(now);
    let spacing = SampleSpacing {
        metres: (SLIDE_PER_RADIUS * outline.inner_radius).clamp(0.1, 1.0),
        seconds: warning / GROWTH_STEPS,
        max_steps: max_steps as u32,
    };
    let mut last = (now, LavaFan::of(placed, now, scene));
    let mut fans = Vec::new();
    let times = placed.shape.sample_times(now, now + warning, spacing);
    let stride = times.len().div_ceil(2 * max_steps).max(1);
    for &seconds in times.iter().rev().step_by(stride).rev() {
        let fan = LavaFan::of(placed, seconds, scene);
        if let Some(new) = fan.as_ref().filter(|new| last.1.as_ref().is_none_or(|old| !new.is_where(old))) {
            let slide = last.1.as_ref().map_or(0.0, |old| new.distance_from(old));
            let urgency = [1.0 - (seconds - now) / warning, (seconds - last.0) / warning, slide.max(1e-3)];
            fans.push(new.with_urgency(urgency.map(|value| value as f32)));
        }
        last = (seconds, fan);
    }
    // Lava that stands still comes to the ground that a clearing leaves.
    fans.extend(last.1.filter(|_| is_uncovered).map(|fan| fan.with_urgency([0.5, 0.0, 1.0])));
    fans
}

/// `shapes` are in stacking order, and so is the result.
pub(super) fn fans<'a>(shapes: impl Iterator<Item = &'a PlacedShape> + Clone, scene: &Scene) -> Vec<LavaFan> {
    let now = scene.arena_seconds;
    let region = scene.resident.region.area();
    let reach = |placed: &PlacedShape| {
        placed.bounds(now, now + f64::from(placed.shape.warning?)).intersection(region)
    };
    let count = shapes.clone().filter_map(reach).count();
    if count == 0 {
        return Vec::new();
    }
    let max_steps = (MAX_FANS / count).clamp(2, MAX_STEPS);
    let clearings = Vec::from_iter(shapes.clone().filter(|placed| placed.shape.kind == Kind::Clearing));
    let mut fans = Vec::new();
    let mut longest = 0.0_f64;
    for placed in shapes {
        if let (Some(area), Some(warning)) = (reach(placed), placed.shape.warning) {
            let until = now + f64::from(warning);
            let leaves = |clearing: &&PlacedShape| {
                let state = |seconds| (clearing.shape.exists_at(seconds), clearing.shape.pose(seconds));
                state(now) != state(until) && clearing.bounds(now, now).intersection(area).is_some()
            };
            fans.extend(future_fans(placed, max_steps, clearings.iter().any(leaves), scene));
            longest = longest.max(warning.into());
        } else if placed.shape.kind == Kind::Clearing && !fans.is_empty() {
            // What it clears both now and then is safe. The smaller of the two stands for that.
            let [first, last] = [now, now + longest].map(|seconds| LavaFan::of(placed, seconds, scene));
            fans.extend(
                first
                    .zip(last)
                    .map(|(first, last)| if first.pose.scale < last.pose.scale { first } else { last }),
            );
        }
    }
    fans
}
