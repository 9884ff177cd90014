//! Spawn points at which a player would burn or fall.

use glam::DVec2;

use super::{MapToCheck, Problem};
use crate::edit::Edit;
use crate::lava::Spawn;
use crate::world::{LavaQuery, MapPart};

/// In metres: the room that a safe place has all round, and how far one is looked for.
const CLEARANCE: f64 = 4.0;
const SEARCH_RADIUS: u32 = 200;
const SEARCH_DIRECTIONS: u32 = 24;

pub(super) fn danger(place: DVec2, subject: &MapToCheck) -> Option<&'static str> {
    let danger = danger_on_the_ground(place, subject.lava_query())?;
    subject.source().deck_height(place).ok().flatten().is_none().then_some(danger)
}

fn danger_on_the_ground(place: DVec2, stage: LavaQuery) -> Option<&'static str> {
    let dangers = [
        ("lies off the map", !stage.ground.grid.contains(place)),
        ("is in lava at the start", stage.is_lava(place, 0.0).ok()?),
        ("has no land under it", !stage.ground.column(place).ok()?.is_solid()),
    ];
    dangers.into_iter().find(|danger| danger.1).map(|danger| danger.0)
}

fn nearest_safe_position(from: DVec2, stage: LavaQuery) -> Option<DVec2> {
    let ring = |centre: DVec2, radius: f64| {
        (0..SEARCH_DIRECTIONS).map(move |way| {
            centre
                + DVec2::from_angle(std::f64::consts::TAU * f64::from(way) / f64::from(SEARCH_DIRECTIONS))
                    * radius
        })
    };
    let from = stage.ground.grid.nearest_point(from);
    let mut places =
        (0..SEARCH_RADIUS).step_by(2).flat_map(|metres| ring(from, metres.into())).map(DVec2::round);
    places.find(|&place| {
        [place]
            .into_iter()
            .chain(ring(place, CLEARANCE))
            .all(|place| danger_on_the_ground(place, stage).is_none())
    })
}

pub(super) fn unsafe_spawns(subject: &MapToCheck) -> Vec<Problem> {
    let stage = subject.lava_query();
    let problem = |(number, &Spawn { id, at }): (usize, &Spawn)| {
        let problem = Problem::error(
            MapPart::Spawns.file_name(),
            format!("spawn point {number} {}", danger(at, subject)?),
        );
        Some(problem.at(at).fixed_by(
            "Move to Safety",
            nearest_safe_position(at, stage).map(|to| Edit::MoveSpawn { id, to }),
        ))
    };
    (1..).zip(subject.contents.spawns.list()).filter_map(problem).collect()
}
