//! Trees and rocks that stand in a road.

use glam::DVec2;

use super::{Problem, Site};
use crate::assets::props::Habit;
use crate::edit::Edit;
use crate::error::Result;
use crate::lava::{Area, nearest_on_segment};
use crate::store::TileFile;
use crate::world::{Prop, Spline, SplinePoint, Stance, Station, Way, course};

/// The stretches of a road that come near an area.
fn stretches_near(road: &Spline, area: Area) -> Vec<[Station; 2]> {
    let (near, places) =
        (area.grown(f64::from(*SplinePoint::WIDTH.end())), road.points.iter().map(|point| point.at));
    // A course strays from its points by less than their extent.
    let extent = Area::around(places);
    if road.way != Way::Road || extent.grown(extent.size().max_element()).overlap(near).is_none() {
        return Vec::new();
    }
    let stations = course(&road.points);
    let is_near = |pair: &&[Station]| {
        area.distance(pair[0].at) < f64::from(pair[0].half_width) + pair[0].at.distance(pair[1].at)
    };
    stations.windows(2).filter(is_near).map(|pair| [pair[0], pair[1]]).collect()
}

pub(super) fn obstructed(&Site { subject, coord, tile, .. }: &Site) -> Result<Vec<Problem>> {
    let (contents, props, mut problems) = (&subject.contents, tile.props.clone()?, Vec::new());
    // A road may lead to a building, and over a bridge.
    let is_obstacle = |prop: &&Prop| {
        !Habit::of(prop.model, &contents.models).is_building && !matches!(prop.stance, Stance::Spanning(_))
    };
    for road in contents.splines.list().iter().filter(|_| props.count() > 0) {
        let stretches = stretches_near(road, coord.area());
        let is_on = |place: DVec2| {
            stretches.iter().any(|[from, to]| {
                nearest_on_segment(place, from.at, to.at).distance(place) < f64::from(from.half_width)
            })
        };
        let found = Vec::from_iter(props.iter().filter(|prop| is_on(prop.at)).filter(is_obstacle));
        let Some(first) = found.first() else { continue };
        let name = contents.models.name_of(first.model);
        let what = match found.len() {
            1 => format!("the prop {name:?} stands"),
            count => format!("{count} props, such as a {name:?}, stand"),
        };
        let place = if road.name.is_empty() { "a road".into() } else { format!("the road {:?}", road.name) };
        let removals = found.iter().map(|prop| Edit::RemoveProp { id: prop.id, near: Some(prop.at) });
        let problem =
            Problem::warning(TileFile::Props.name(coord), format!("{what} in {place}")).at(first.at);
        problems.push(problem.fixed_by("Remove", Edit::together(removals)));
    }
    Ok(problems)
}
