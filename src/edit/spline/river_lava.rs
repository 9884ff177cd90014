//! A river's lava: a chain of overlapping puddles that lie on its bed.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, FloatExt};

use crate::edit::lava::reorder_above;
use crate::error::Result;
use crate::lava::{Kind, PlacedShape, Shape, ShapeId, ShapeRecord, SymmetryCopy, nearest_on_segment};
use crate::world::{Contents, SPLINE_SAMPLE_SPACING, Spline, SplineKind, SplineSample, sample_spline};

const CONTROL_POINTS: u32 = 32;
/// The puddles' spacing, and how far each extends up and down the river, in half widths.
const SPACING: f64 = 3.0;
const PUDDLE_HALF_LENGTH: f64 = 2.6;
/// How far lava overlaps the banks, as a fraction of the half width.
const BANK_OVERLAP: f64 = 0.08;

/// Removes those of a spline's shapes that still exist.
pub(in crate::edit) fn remove_river_lava(spline: &Spline, contents: &mut Contents) -> Result<()> {
    let existing: Vec<ShapeId> =
        spline.shapes.iter().copied().filter(|&id| contents.lava.get(id).is_some()).collect();
    for id in existing {
        Arc::make_mut(&mut contents.lava).remove(id)?;
    }
    Ok(())
}

pub(super) fn restore_stowed(river: &mut Spline, contents: &mut Contents) -> Result<()> {
    for record in std::mem::take(&mut river.stowed_lava) {
        if contents.lava.get(record.id).is_none() {
            Arc::make_mut(&mut contents.lava).insert(record)?;
        }
    }
    Ok(())
}

/// Takes the lava of each river on a hidden layer out of the map, and brings back that of the others.
pub(in crate::edit) fn stow_hidden_lava(contents: &mut Contents) -> Result<()> {
    for river in contents.splines.clone().list() {
        let is_hidden = contents.layers.get(river.layer).is_some_and(|layer| layer.blend().opacity == 0.0);
        if river.shapes.is_empty() || is_hidden != river.stowed_lava.is_empty() {
            continue;
        }
        let mut river = river.clone();
        if is_hidden {
            let puddles = river.shapes.iter().filter_map(|&id| contents.lava.get(id));
            river.stowed_lava = puddles.map(PlacedShape::to_record).collect();
            remove_river_lava(&river, contents)?;
        } else {
            restore_stowed(&mut river, contents)?;
        }
        Arc::make_mut(&mut contents.splines).put(river)?;
    }
    Ok(())
}

/// Replaces a spline's shapes, keeping their position in the stack, and returns the new ids. Each new puddle inherits
/// the keyframes of the nearest old one along the river, and the first to do so also inherits its id.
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
    let shapes = Arc::make_mut(&mut contents.lava);
    let fresh = Vec::from_iter(puddles(&sample_spline(&spline.points)));
    let count = fresh.len();
    let mut ids = Vec::new();
    let mut group = if count > 1 { old.iter().find_map(|record| record.label.group) } else { None };
    let sources = match_old_puddles(&fresh, &old);
    for (puddle, source) in fresh.into_iter().zip(sources) {
        let Some(source) = old.get(source) else {
            ids.push(shapes.add(puddle)?);
            continue;
        };
        let shape = source.shape.with_outline_of(&puddle);
        let id = if shapes.get(source.id).is_none() {
            shapes.insert(ShapeRecord { shape, ..source.clone() })?;
            source.id
        } else {
            shapes.add(shape)?
        };
        shapes.relabel(id, |label| label.clone_from(&source.label))?;
        ids.push(id);
    }
    if group.is_none() {
        shapes.group(&ids)?;
        group = shapes.require(ids[0])?.label.group;
    }
    for &id in &ids {
        shapes.relabel(id, |label| {
            label.name = spline.label().to_owned();
            label.group = group;
            label.locked |= old.is_empty();
        })?;
    }
    // Surviving puddles keep their order, so that a merge sees no change in them.
    let added = Vec::from_iter(ids.iter().copied().filter(|id| !spline.shapes.contains(id)));
    let highest = shapes.iter().map(|placed| placed.id).rfind(|id| ids.contains(id) && !added.contains(id));
    if let Some(under) = highest.map(Some).or(below) {
        reorder_above(shapes, &added, under)?;
    }
    Ok(ids)
}

/// For each new puddle, the index of the old one that it lies on. Where the river has moved off its old puddles, the
/// index is interpolated between the matches at the two ends of that section.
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
        let t = (i - from) as f64 / (to - from).max(1) as f64;
        (first as f64).lerp(last as f64, t).round() as usize
    };
    (0..fresh.len()).map(between).collect()
}

/// A river's puddles, normalised as the map stores them.
pub(in crate::edit) fn puddles_of(river: &Spline) -> Vec<Shape> {
    puddles(&sample_spline(&river.points)).filter_map(|puddle| puddle.normalised().ok()).collect()
}

fn puddles(centre_line: &[SplineSample]) -> impl Iterator<Item = Shape> {
    let in_samples = |sample: &SplineSample, half_widths: f64| {
        ((f64::from(sample.half_width) * half_widths / SPLINE_SAMPLE_SPACING) as usize).max(1)
    };
    let last = centre_line.len() - 1;
    let next = move |&index: &usize| {
        (index < last).then(|| (index + in_samples(&centre_line[index], SPACING)).min(last))
    };
    std::iter::successors(Some(0), next).map(move |index| {
        let half_length = in_samples(&centre_line[index], PUDDLE_HALF_LENGTH);
        puddle(
            centre_line[index].position,
            &centre_line[index.saturating_sub(half_length)..=(index + half_length).min(last)],
        )
    })
}

/// The star-shaped polygon of a section of river that is visible from `centre`, found by sphere tracing a ray for each
/// control point.
fn puddle(centre: DVec2, section: &[SplineSample]) -> Shape {
    let clearance = |position: DVec2| {
        let segment_clearance = |pair: &[SplineSample]| {
            f64::from(pair[0].half_width) * (1.0 + BANK_OVERLAP)
                - nearest_on_segment(position, pair[0].position, pair[1].position).distance(position)
        };
        section.windows(2).map(segment_clearance).fold(f64::MIN, f64::max)
    };
    let ray_length = |point: u32| {
        let direction =
            SymmetryCopy::from_rotation(DVec2::ZERO, f64::from(point) / f64::from(CONTROL_POINTS))
                .transform_vector(DVec2::X);
        (0..24).fold(0.0, |distance, _| distance + clearance(centre + direction * distance).max(0.0))
    };
    let mut shape = Shape::new(Kind::Puddle, centre.x, centre.y, 1.0);
    shape.set_control_radii(&(0..CONTROL_POINTS).map(ray_length).collect::<Vec<_>>());
    shape
}
