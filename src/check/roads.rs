//! Trees and rocks that stand in a road.

use glam::DVec2;

use super::{Problem, TileToCheck};
use crate::assets::props::PlacementInfo;
use crate::edit::Edit;
use crate::error::Result;
use crate::lava::{Area, nearest_on_segment};
use crate::store::TileFileKind;
use crate::world::{PlacedProp, PropAlignment, Spline, SplineKind, SplinePoint, SplineSample, sample_spline};

/// The stretches of a road that come near an area.
fn segments_near(road: &Spline, area: Area) -> Vec<[SplineSample; 2]> {
    let (near, places) =
        (area.expanded(f64::from(*SplinePoint::WIDTH.end())), road.points.iter().map(|point| point.at));
    // A course strays from its points by less than their extent.
    let extent = Area::from_points(places);
    if road.way != SplineKind::Road
        || extent.expanded(extent.size().max_element()).intersection(near).is_none()
    {
        return Vec::new();
    }
    let stations = sample_spline(&road.points);
    let is_near = |pair: &&[SplineSample]| {
        area.distance(pair[0].position)
            < f64::from(pair[0].half_width) + pair[0].position.distance(pair[1].position)
    };
    stations.windows(2).filter(is_near).map(|pair| [pair[0], pair[1]]).collect()
}

pub(super) fn obstructed(
    &TileToCheck { map: subject, coord, tile, .. }: &TileToCheck,
) -> Result<Vec<Problem>> {
    let (contents, props, mut problems) = (&subject.contents, tile.props.clone()?, Vec::new());
    // A road may lead to a building, and over a bridge.
    let is_obstacle = |prop: &&PlacedProp| {
        !PlacementInfo::of(prop.model, &contents.models).is_building
            && !matches!(prop.stance, PropAlignment::Spanning(_))
    };
    for road in contents.splines.list().iter().filter(|_| props.count() > 0) {
        let stretches = segments_near(road, coord.area());
        let is_on = |place: DVec2| {
            stretches.iter().any(|[from, to]| {
                nearest_on_segment(place, from.position, to.position).distance(place)
                    < f64::from(from.half_width)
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
            Problem::warning(TileFileKind::Props.name(coord), format!("{what} in {place}")).at(first.at);
        problems.push(problem.fixed_by("Remove", Edit::together(removals)));
    }
    Ok(problems)
}
