//! Reports spawn points at which a player would burn or fall, and other markers that lie off the map.

use glam::DVec2;

use super::inputs::MapToCheck;
use super::problem::Problem;
use crate::edit::Edit;
use crate::world::{LavaQuery, MapPart, PlacedMarker};

/// The radius of safe ground that a moved spawn point needs, in metres.
const CLEARANCE: f64 = 4.0;
/// How far to search for a safe position, in metres.
const SEARCH_RADIUS: u32 = 200;
const SEARCH_DIRECTIONS: u32 = 24;

pub(super) fn danger(position: DVec2, map: &MapToCheck) -> Option<&'static str> {
    let danger = danger_on_the_ground(position, map.lava_query())?;
    map.source().deck_height(position).ok().flatten().is_none().then_some(danger)
}

fn danger_on_the_ground(position: DVec2, query: LavaQuery) -> Option<&'static str> {
    let dangers = [
        ("lies off the map", !query.ground.grid.contains(position)),
        ("is in lava at the start", query.is_lava(position, 0.0).ok()?),
        ("has no land under it", !query.ground.column(position).ok()?.is_solid()),
    ];
    dangers.into_iter().find(|danger| danger.1).map(|danger| danger.0)
}

fn nearest_safe_position(from: DVec2, query: LavaQuery) -> Option<DVec2> {
    let ring = |centre: DVec2, radius: f64| {
        (0..SEARCH_DIRECTIONS).map(move |direction| {
            centre
                + DVec2::from_angle(
                    std::f64::consts::TAU * f64::from(direction) / f64::from(SEARCH_DIRECTIONS),
                ) * radius
        })
    };
    let from = query.ground.grid.nearest_point(from);
    let mut candidates =
        (0..SEARCH_RADIUS).step_by(2).flat_map(|metres| ring(from, metres.into())).map(DVec2::round);
    candidates.find(|&position| {
        [position]
            .into_iter()
            .chain(ring(position, CLEARANCE))
            .all(|position| danger_on_the_ground(position, query).is_none())
    })
}

pub(super) fn unsafe_spawns(map: &MapToCheck) -> Vec<Problem> {
    let query = map.lava_query();
    let problem = |(number, &PlacedMarker { id, at, .. }): (usize, &PlacedMarker)| {
        let problem =
            Problem::error(MapPart::Spawns.file_name(), format!("spawn point {number} {}", danger(at, map)?));
        Some(problem.at(at).fixed_by(
            "Move to Safety",
            nearest_safe_position(at, query).map(|to| Edit::MoveSpawn { id, to }),
        ))
    };
    (1..).zip(map.contents.spawns.list()).filter_map(problem).collect()
}

pub(super) fn markers_off_the_map(map: &MapToCheck) -> Vec<Problem> {
    let grid = map.contents.grid();
    let is_off = |marker: &&PlacedMarker| marker.bounds().intersection(grid.area()).is_none();
    let problem = |marker: &PlacedMarker| {
        Problem::warning(
            MapPart::Markers.file_name(),
            format!("the marker {:?} lies off the map", marker.name()),
        )
        .at(grid.nearest_point(marker.at))
        .fixed_by("Delete the Marker", Edit::RemoveMarker(marker.id.to_string()))
    };
    map.contents.markers.iter().filter(is_off).map(problem).collect()
}
