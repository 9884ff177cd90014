//! A river's lava: a chain of overlapping puddles that lie on its bed.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, FloatExt};

use crate::edit::lava::reorder_above;
use crate::error::Result;
use crate::lava::{Kind, PlacedShape, Shape, ShapeId, ShapeRecord, SymmetryCopy, nearest_on_segment};
use crate::world::{Contents, SPLINE_SAMPLE_SPACING, Spline, SplineKind, SplineSample, sample_spline};

const CONTROL_POINTS: u32 = 32;
/// In half widths: how far apart the puddles lie, and how far each reaches up and down the river.
const SPACING: f64 = 3.0;
const PUDDLE_HALF_LENGTH: f64 = 2.6;
/// Lava laps this far up the banks, as a share of the half width.
const BANK_OVERLAP: f64 = 0.08;

/// Takes away those of a spline's shapes that are still there.
pub(in crate::edit) fn remove_river_lava(spline: &Spline, contents: &mut Contents) -> Result<()> {
    let left: Vec<ShapeId> =
        spline.shapes.iter().copied().filter(|&id| contents.lava.get(id).is_some()).collect();
    left.into_iter().try_for_each(|id| Arc::make_mut(&mut contents.lava).remove(id))
}

/// Replaces a spline's shapes, at their place in the stack. Each new one takes over the keys of the old one that lay
/// nearest along the river, and if it is the first to do so, its id too. Returns the new ones.
pub(super) fn rebuild_puddles(spline: &Spline, contents: &mut Contents) -> Result<Vec<ShapeId>> {
    let lowest = contents.lava.iter().position(|placed| spline.shapes.contains(&placed.id));
    let below = lowest.map(|lowest| contents.lava.iter().take(lowest).next_back().map(|placed| placed.id));
    let old = Vec::from_iter(
        spline.shapes.iter().filter_map(|&id| contents.lava.get(id)).map(PlacedShape::to_record),
    );
    remove_river_lava(spline, contents)?;
    if !matches!(spline.way, SplineKind::River { lava: true, .. }) {
        return Ok(Vec::new());
    }
    let (shapes, fresh) =
        (Arc::make_mut(&mut contents.lava), Vec::from_iter(puddles(&sample_spline(&spline.points))));
    let (count, mut ids) = (fresh.len(), Vec::new());
    let mut group = old.iter().find_map(|record| record.label.group).filter(|_| count > 1);
    let forebears = match_old_puddles(&fresh, &old);
    for (puddle, forebear) in fresh.into_iter().zip(forebears) {
        let Some(forebear) = old.get(forebear) else {
            ids.push(shapes.add(puddle)?);
            continue;
        };
        let shape = forebear.shape.with_outline_of(&puddle);
        let id = if shapes.get(forebear.id).is_none() {
            shapes.insert(ShapeRecord { shape, ..forebear.clone() }).map(|()| forebear.id)?
        } else {
            shapes.add(shape)?
        };
        shapes.relabel(id, |label| label.clone_from(&forebear.label))?;
        ids.push(id);
    }
    if group.is_none() {
        shapes.group(&ids)?;
        group = shapes.require(ids[0])?.label.group;
    }
    for &id in &ids {
        shapes.relabel(id, |label| {
            (label.name, label.group) = (spline.label().to_owned(), group);
            label.locked |= old.is_empty();
        })?;
    }
    // Those that stay keep their order, so that a merge sees no change in them.
    let added = Vec::from_iter(ids.iter().copied().filter(|id| !spline.shapes.contains(id)));
    let highest = shapes.iter().map(|placed| placed.id).rfind(|id| ids.contains(id) && !added.contains(id));
    highest.map(Some).or(below).map_or(Ok(()), |under| reorder_above(shapes, &added, under))?;
    Ok(ids)
}

/// For each new puddle, the index of the old one that it lies on. Where the river has left its course, the puddles
/// share out those between the two ends of that stretch.
fn match_old_puddles(fresh: &[Shape], old: &[ShapeRecord]) -> Vec<usize> {
    let under = |puddle: &Shape| {
        let distance = |&index: &usize| old[index].shape.centre.distance(puddle.centre);
        let nearest = (0..old.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.filter(|nearest| distance(nearest) < old[*nearest].shape.size)
    };
    let known =
        BTreeMap::from_iter(fresh.iter().enumerate().filter_map(|(i, puddle)| Some((i, under(puddle)?))));
    let between = |i: usize| {
        let (from, first) = known.range(..=i).next_back().map_or((0, 0), |(&i, &old)| (i, old));
        let end = (fresh.len() - 1, old.len().saturating_sub(1));
        let (to, last) = known.range(i..).next().map_or(end, |(&i, &old)| (i, old));
        let share = (i - from) as f64 / (to - from).max(1) as f64;
        (first as f64).lerp(last as f64, share).round() as usize
    };
    (0..fresh.len()).map(between).collect()
}

/// As the map stores them.
pub(in crate::edit) fn puddles_of(river: &Spline) -> Vec<Shape> {
    puddles(&sample_spline(&river.points)).filter_map(|puddle| puddle.normalised().ok()).collect()
}

fn puddles(stations: &[SplineSample]) -> impl Iterator<Item = Shape> {
    let in_stations = |station: &SplineSample, half_widths: f64| {
        ((f64::from(station.half_width) * half_widths / SPLINE_SAMPLE_SPACING) as usize).max(1)
    };
    let last = stations.len() - 1;
    let next = move |&index: &usize| {
        (index < last).then(|| (index + in_stations(&stations[index], SPACING)).min(last))
    };
    std::iter::successors(Some(0), next).map(move |index| {
        let reach = in_stations(&stations[index], PUDDLE_HALF_LENGTH);
        puddle(stations[index].position, &stations[index.saturating_sub(reach)..=(index + reach).min(last)])
    })
}

/// All of a stretch of river that can be seen from its middle.
fn puddle(centre: DVec2, stretch: &[SplineSample]) -> Shape {
    let room = |place: DVec2| {
        let beside = |pair: &[SplineSample]| {
            f64::from(pair[0].half_width) * (1.0 + BANK_OVERLAP)
                - nearest_on_segment(place, pair[0].position, pair[1].position).distance(place)
        };
        stretch.windows(2).map(beside).fold(f64::MIN, f64::max)
    };
    let sight = |point: u32| {
        let direction =
            SymmetryCopy::from_rotation(DVec2::ZERO, f64::from(point) / f64::from(CONTROL_POINTS))
                .transform_vector(DVec2::X);
        (0..24).fold(0.0, |distance, _| distance + room(centre + direction * distance).max(0.0))
    };
    let mut shape = Shape::new(Kind::Puddle, centre.x, centre.y, 1.0);
    shape.set_control_radii(&(0..CONTROL_POINTS).map(sight).collect::<Vec<_>>());
    shape
}
