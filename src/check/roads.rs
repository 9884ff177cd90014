//! Reports props, such as trees and rocks, that obstruct a road.

use glam::DVec2;

use super::inputs::TileToCheck;
use super::problem::Problem;
use crate::assets::props::PlacementInfo;
use crate::edit::Edit;
use crate::error::Result;
use crate::lava::{Area, nearest_on_segment};
use crate::store::TileFileKind;
use crate::world::{PlacedProp, PropAlignment, Spline, SplineKind, SplinePoint, SplineSample, sample_spline};

/// Returns the segments of a road that come near an area.
fn segments_near(road: &Spline, area: Area) -> Vec<[SplineSample; 2]> {
    let near = area.expanded(f64::from(*SplinePoint::WIDTH.end()));
    let positions = road.points.iter().map(|point| point.at);
    // A spline stays closer to its control points than the size of their bounding box.
    let extent = Area::from_points(positions);
    if road.way != SplineKind::Road
        || extent.expanded(extent.size().max_element()).intersection(near).is_none()
    {
        return Vec::new();
    }
    let samples = sample_spline(&road.points);
    let is_near = |pair: &&[SplineSample]| {
        area.distance(pair[0].position)
            < f64::from(pair[0].half_width) + pair[0].position.distance(pair[1].position)
    };
    samples.windows(2).filter(is_near).map(|pair| [pair[0], pair[1]]).collect()
}

pub(super) fn obstructed(&TileToCheck { map, coord, tile, .. }: &TileToCheck) -> Result<Vec<Problem>> {
    let contents = &map.contents;
    let props = tile.props.clone()?;
    let mut problems = Vec::new();
    if props.count() == 0 {
        return Ok(problems);
    }
    // A road may lead to a building, and over a bridge.
    let is_obstacle = |prop: &&PlacedProp| {
        !PlacementInfo::of(prop.variant(), &contents.models).is_building
            && !matches!(prop.stance, PropAlignment::Spanning(_))
    };
    for road in contents.splines.list().iter().filter(|road| !contents.layers.is_hidden(road.layer)) {
        let segments = segments_near(road, coord.area());
        let is_on_road = |position: DVec2| {
            segments.iter().any(|[from, to]| {
                nearest_on_segment(position, from.position, to.position).distance(position)
                    < f64::from(from.half_width)
            })
        };
        let found = Vec::from_iter(props.iter().filter(|prop| is_on_road(prop.at)).filter(is_obstacle));
        let Some(first) = found.first() else { continue };
        let name = contents.models.name_of(first.model);
        let what = match found.len() {
            1 => format!("the prop {name:?} stands"),
            count => format!("{count} props, such as a {name:?}, stand"),
        };
        let road_name =
            if road.name.is_empty() { "a road".into() } else { format!("the road {:?}", road.name) };
        let removals = found.iter().map(|prop| Edit::RemoveProp { id: prop.id, near: Some(prop.at) });
        let problem =
            Problem::warning(TileFileKind::Props.name(coord), format!("{what} in {road_name}")).at(first.at);
        problems.push(problem.fixed_by("Remove", Edit::together(removals)));
    }
    Ok(problems)
}
