//! The shape and paint that one road or river gives the land.

use std::collections::BTreeMap;

use glam::{DVec2, FloatExt};

use crate::edit::brush::mask::smoothstep;
use crate::edit::kernels::fractal_noise::signed_fbm;
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::error::Result;
use crate::lava::Area;
use crate::world::{
    Grid, Ground, HeightPatch, PatchCoord, SPLINE_SAMPLE_SPACING, Spline, SplineKind, SplineSample,
    round_height, sample_spline,
};

/// A deep cutting or a high embankment widens its banks, up to this many times.
const MAX_BANK_SCALE: f32 = 3.0;
/// The metres that banks widen by for each metre of height.
const BANK_RUN: f32 = 1.4;

fn influence_radius(station: &SplineSample) -> f64 {
    f64::from(station.half_width + MAX_BANK_SCALE * station.banks)
}

/// For each patch that a course may change, the stations at which the stretches near it begin.
pub(super) fn footprint(stations: &[SplineSample], grid: Grid) -> BTreeMap<PatchCoord, Vec<usize>> {
    let mut near: BTreeMap<PatchCoord, Vec<usize>> = BTreeMap::new();
    for (index, pair) in stations.windows(2).enumerate() {
        let Area { min, max } = Area::from_points([pair[0].position, pair[1].position])
            .expanded(influence_radius(&pair[0]).max(influence_radius(&pair[1])));
        for patch in grid.samples_between(min, max).into_iter().flat_map(|rect| rect.patches(grid.step)) {
            near.entry(patch).or_default().push(index);
        }
    }
    near
}

/// Weighted like a bell, over `reach` each way. Past its ends the line goes on as it came, so an even slope stays.
fn smoothed_profile(heights: &[f32], reach: impl Fn(usize) -> isize) -> Vec<f32> {
    let last = heights.len() as isize - 1;
    let at = |index: isize| {
        let end = index.clamp(0, last);
        2.0 * f64::from(heights[end as usize]) - f64::from(heights[(2 * end - index).clamp(0, last) as usize])
    };
    let mean = |index: usize| {
        let reach = reach(index).clamp(1, last);
        let weight = |offset: isize| (1.0 - (offset as f64 / (reach + 1) as f64).powi(2)).powi(3);
        let sum: f64 = (-reach..=reach).map(|offset| weight(offset) * at(index as isize + offset)).sum();
        (sum / (-reach..=reach).map(weight).sum::<f64>()) as f32
    };
    (0..heights.len()).map(mean).collect()
}

/// Between two points with heights of their own a road is an even slope. Towards one without, it joins the ground.
fn graded_height(spline: &Spline, station: &SplineSample, ground: f32) -> f32 {
    let before = (station.parameter as usize).min(spline.points.len() - 2);
    let [from, to] = [before, before + 1].map(|index| spline.points[index].height.unwrap_or(ground));
    from + (to - from) * (station.parameter - before as f32)
}

/// Never rising and never above the `limit`, and rounded over `reach` stations where it falls.
fn descending_profile(limit: impl Iterator<Item = f32>, reach: usize) -> Vec<f32> {
    let lowest = limit.scan(f32::MAX, |lowest, height| {
        *lowest = height.min(*lowest);
        Some(*lowest)
    });
    let lowest: Vec<f32> = lowest.collect();
    let ahead =
        |index: usize| (index..=index + reach).map(|ahead| f64::from(lowest[ahead.min(lowest.len() - 1)]));
    (0..lowest.len()).map(|index| (ahead(index).sum::<f64>() / (reach + 1) as f64) as f32).collect()
}

pub(super) struct SplineBed<'a> {
    spline: &'a Spline,
    stations: Vec<SplineSample>,
    /// The bed's height at each station.
    levels: Vec<f32>,
    pub footprint: BTreeMap<PatchCoord, Vec<usize>>,
}

/// How a place lies to the course.
struct BedProjection {
    /// Metres out from the edge of the bed; negative on it.
    edge_distance: f32,
    level: f32,
    banks: f32,
    along: f32,
}

impl<'a> SplineBed<'a> {
    pub fn new(spline: &'a Spline, ground: Ground) -> Result<Self> {
        let stations = sample_spline(&spline.points);
        let heights: Vec<f32> = stations
            .iter()
            .map(|station| Ok(ground.height(station.position)? as f32))
            .collect::<Result<_>>()?;
        let in_stations = |index: usize, widths: f32| {
            (2.0 * stations[index].half_width * widths / SPLINE_SAMPLE_SPACING as f32).ceil()
        };
        let levels = match spline.way {
            SplineKind::Road => {
                let wanted: Vec<f32> = stations
                    .iter()
                    .zip(heights)
                    .map(|(station, ground)| graded_height(spline, station, ground))
                    .collect();
                smoothed_profile(&wanted, |index| in_stations(index, 3.0) as isize)
            }
            SplineKind::River { depth, .. } => {
                // The ground may dip between two stations.
                let lowest = |(index, station): (usize, &SplineSample)| {
                    let next = (index + 1).min(stations.len() - 1);
                    let between = ground.height(station.position.midpoint(stations[next].position))? as f32;
                    Ok(between.min(heights[index]).min(heights[next]) - depth)
                };
                let limits: Vec<f32> = stations.iter().enumerate().map(lowest).collect::<Result<_>>()?;
                descending_profile(limits.into_iter(), in_stations(0, 0.8) as usize)
            }
        };
        Ok(Self { footprint: footprint(&stations, ground.grid), spline, stations, levels })
    }

    fn project(&self, place: DVec2, near: &[usize]) -> BedProjection {
        let mut nearest = BedProjection { edge_distance: f32::MAX, level: 0.0, banks: 1.0, along: 0.0 };
        let (mut sum, mut total) = (0.0, 0.0);
        for &index in near {
            let (from, to) = (&self.stations[index], &self.stations[index + 1]);
            let (span, offset) = ((to.position - from.position).as_vec2(), (place - from.position).as_vec2());
            let share = (offset.dot(span) / span.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            let (distance, level) =
                (offset.distance(span * share), self.levels[index].lerp(self.levels[index + 1], share));
            let out = distance - from.half_width.lerp(to.half_width, share);
            if out < nearest.edge_distance {
                nearest = BedProjection {
                    edge_distance: out,
                    level,
                    banks: from.banks.lerp(to.banks, share),
                    along: from.parameter.lerp(to.parameter, share),
                };
            }
            let weight = f64::from(
                (1.0 - distance / influence_radius(from) as f32).max(0.0) / (distance + 1.0).powi(2),
            )
            .powi(2);
            (sum, total) = (sum + weight * f64::from(level), total + weight);
        }
        // Inside a bend the nearest station jumps, so the banks lean on all that are near.
        if total > 0.0 {
            nearest.level = nearest
                .level
                .lerp((sum / total) as f32, smoothstep(0.0, nearest.banks, nearest.edge_distance));
        }
        nearest
    }

    /// For each sample of a patch, the metres out from the edge of the bed; none outside the footprint.
    pub fn distances(&self, patch: PatchCoord, grid: Grid) -> Option<Vec<f32>> {
        let near = self.footprint.get(&patch)?;
        Some(
            grid.clamped_samples(patch)
                .map(|sample| self.project(grid.position(sample), near).edge_distance)
                .collect(),
        )
    }

    /// A patch of the footprint, with the spline on it.
    pub fn apply_to_patch(&self, patch: PatchCoord, ground: Ground) -> Result<(HeightPatch, WeightPlanes)> {
        let (grid, points, near) = (ground.grid, &self.spline.points, &self.footprint[&patch]);
        let (mut heights, mut shares) =
            (ground.heights(patch)?.to_vec(), WeightPlanes::from_splat(&*ground.splat(patch)?));
        let (mut cover, mut stations) = (Vec::new(), Vec::new());
        for (height, sample) in heights.iter_mut().zip(grid.clamped_samples(patch)) {
            let place = grid.position(sample);
            let BedProjection { edge_distance: out, level, banks, along } = self.project(place, near);
            let ragged = signed_fbm(place / 7.0, self.spline.id.0.into(), 2);
            let (edge, painted) = match self.spline.way {
                SplineKind::Road => (level, smoothstep(1.2, -0.6, out + ragged)),
                SplineKind::River { depth, .. } => {
                    let lip = (0.5 * banks).min(1.0 + 1.5 * depth) * (1.0 + 0.4 * ragged);
                    (
                        level + depth * smoothstep(0.0, lip, out),
                        smoothstep(lip + 0.4 * banks, 0.6 * lip, out + 2.0 * ragged),
                    )
                }
            };
            let run = (banks + BANK_RUN * (edge - *height).abs()).min(MAX_BANK_SCALE * banks);
            let kept = smoothstep(0.0, run, out);
            *height = if kept < 1.0 { round_height(edge.lerp(*height, kept)) } else { *height };
            cover.push(painted);
            stations.push(along);
        }
        shares.attenuate(&cover);
        for (index, (cover, along)) in
            cover.into_iter().zip(stations).enumerate().filter(|(_, (cover, _))| *cover > 0.0)
        {
            let (before, onward) = (along as usize, smoothstep(0.35, 0.65, along.fract()));
            shares.plane_mut(points[before].material)[index] += 255.0 * cover * (1.0 - onward);
            shares.plane_mut(points[(before + 1).min(points.len() - 1)].material)[index] +=
                255.0 * cover * onward;
        }
        Ok((heights.into(), shares))
    }
}
