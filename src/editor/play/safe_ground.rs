//! Finding somewhere safe to start, at any time on the timeline.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::collision::CollisionWorld;
use super::fighter::Surroundings;
use crate::lava::Kind;
use crate::view::Ray;

/// The search goes this far, in metres, on rings whose spacing grows with their radius.
const RANGE: f64 = 500.0;
const MIN_SPACING: f64 = 0.75;
const SPACING_SHARE: f64 = 0.04;
/// The metres of safe ground round a start and the seconds for which it stays safe, from the best to the least.
const STANDARDS: [(f64, u32); 3] = [(2.0, 4), (0.7, 2), (0.0, 1)];
/// The least distance between two characters' starts, in metres.
const ELBOW_ROOM: f64 = 2.5;

/// The point on the ground, or on a roof or a bridge over it. Returns `None` where there is nothing to stand on.
pub(super) fn surface_at(position: DVec2, world: &CollisionWorld) -> Option<DVec3> {
    const ABOVE: f64 = 60.0;
    let column = world.ground.column(position).ok()?;
    let ray = Ray { origin: position.extend(column.top + ABOVE), direction: DVec3::NEG_Z };
    let on_prop =
        world.hit(ray, if column.is_solid() { ABOVE } else { 2.0 * ABOVE }).map(|hit| ray.at(hit.distance));
    on_prop.or(column.is_solid().then_some(position.extend(column.top)))
}

fn outwards_from(centre: DVec2) -> impl Iterator<Item = DVec2> {
    let spacing = |radius: f64| MIN_SPACING.max(SPACING_SHARE * radius);
    let radii = std::iter::successors(Some(MIN_SPACING), move |&radius| Some(radius + spacing(radius)));
    radii.take_while(|&radius| radius < RANGE).flat_map(move |radius| {
        let count = (TAU * radius / spacing(radius)).ceil();
        (0..count as u32).map(move |step| centre + DVec2::from_angle(TAU * f64::from(step) / count) * radius)
    })
}

/// `wanted` if it does not burn, or else the nearest open ground that is safe and not `taken`.
pub(super) fn near(wanted: DVec3, taken: &[DVec3], around: Surroundings) -> Option<DVec3> {
    let world = around.world;
    let is_free =
        |position: DVec2| taken.iter().all(|other| other.truncate().distance(position) >= ELBOW_ROOM);
    let is_on_ground =
        |feet: DVec3| world.ground.height(feet.truncate()).is_ok_and(|top| (top - feet.z).abs() < 0.1);
    let burns_after = |later: f64| {
        Surroundings { seconds: around.seconds + later, ..around }.burns(wanted, is_on_ground(wanted))
    };
    if is_free(wanted.truncate())
        && [0.0, 0.5, 1.0].into_iter().all(|later| !burns_after(later).unwrap_or(false))
    {
        return Some(wanted);
    }
    // A start in an arena stays in it, though the bank beyond its lava may be safer.
    let shores = around.contents.lava.iter().filter(|placed| placed.shape.kind == Kind::Arena);
    let shore = shores.rev().find(|placed| placed.outline_contains(wanted.truncate(), 0.0));
    let is_in_play = |position: DVec2| {
        shore.is_none_or(|shore| {
            [0.0, around.seconds].into_iter().any(|seconds| shore.outline_contains(position, seconds))
        })
    };
    // The last safe ground may be too small for the outer rings to hit.
    let round_the_middle =
        shore.into_iter().flat_map(|shore| outwards_from(shore.shape.pose(around.seconds).centre));
    let candidates = outwards_from(wanted.truncate()).chain(round_the_middle);
    let candidates =
        Vec::from_iter(candidates.filter(|&position| is_in_play(position) && around.is_safe(position, 0.0)));
    let in_the_open = |position| surface_at(position, world).filter(|&feet| is_on_ground(feet));
    let meeting = |(margin, seconds): (f64, u32)| {
        let is_good = |&position: &DVec2| {
            let sides = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
                .map(|side| position + side * margin);
            let stays_safe =
                |side: DVec2| (0..=4 * seconds).all(|quarter| around.is_safe(side, f64::from(quarter) / 4.0));
            is_free(position) && sides.into_iter().all(stays_safe)
        };
        candidates.iter().copied().filter(is_good).find_map(in_the_open)
    };
    STANDARDS.into_iter().find_map(meeting).or_else(|| candidates.iter().copied().find_map(in_the_open))
}
