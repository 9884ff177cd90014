//! The bed of a road or river: the heights and paint that one spline gives the terrain.

use std::collections::BTreeMap;

use glam::{DVec2, FloatExt};

use crate::edit::kernels::fractal_noise::signed_fbm;
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::error::Result;
use crate::lava::Area;
use crate::math::interpolate::smoothstep;
use crate::world::{
    Contents, EntryKey, Grid, Ground, HeightPatch, PatchCoord, SPLINE_SAMPLE_SPACING, Spline, SplineKind,
    SplinePoint, SplineSample, StackPosition, round_height, sample_spline,
};

/// The metres that banks widen by for each metre of height.
const BANK_RUN: f32 = 1.4;

/// A road takes this many of its widths to reach the height of one that it crosses.
const CROSSING_WIDTHS: f32 = 4.0;
/// A road's bed ends this far under each end of a bridge.
const ABUTMENT_METRES: f32 = 2.0;

/// The width of banks that make up a difference in height.
fn bank_run(banks: f32, rise: f32) -> f32 {
    (banks + BANK_RUN * rise.abs()).min(SplinePoint::MAX_BANK_SCALE * banks)
}

/// The width of the slope from a river's bed up to its banks.
pub(super) fn lip_width(banks: f32, depth: f32) -> f32 {
    (0.5 * banks).min(1.0 + 1.5 * depth)
}

/// The first and last samples of each of a road's bridges, as far as its centre line has that many.
pub(super) fn spans_of(spline: &Spline, samples: usize) -> impl Iterator<Item = (usize, usize)> {
    spline
        .spans
        .iter()
        .map(|span| (span.first as usize, span.last as usize))
        .filter(move |&(_, last)| last < samples)
}

fn influence_radius(spline_sample: &SplineSample) -> f64 {
    f64::from(spline_sample.half_width + SplinePoint::MAX_BANK_SCALE * spline_sample.banks)
}

/// For each patch that the spline may change, the indices of the centre line's segments that are near it.
pub(super) fn footprint(centre_line: &[SplineSample], grid: Grid) -> BTreeMap<PatchCoord, Vec<usize>> {
    let mut near: BTreeMap<PatchCoord, Vec<usize>> = BTreeMap::new();
    for (index, pair) in centre_line.windows(2).enumerate() {
        let Area { min, max } = Area::from_points([pair[0].position, pair[1].position])
            .expanded(influence_radius(&pair[0]).max(influence_radius(&pair[1])));
        for patch in grid.samples_between(min, max).into_iter().flat_map(|rect| rect.patches(grid.step)) {
            near.entry(patch).or_default().push(index);
        }
    }
    near
}

/// Smooths with a triweight kernel of `radius` samples. The profile is extended past its ends by point reflection,
/// which preserves an even slope.
fn smoothed_profile(heights: &[f32], radius: impl Fn(usize) -> isize) -> Vec<f32> {
    let last = heights.len() as isize - 1;
    let at = |index: isize| {
        let end = index.clamp(0, last);
        2.0 * f64::from(heights[end as usize]) - f64::from(heights[(2 * end - index).clamp(0, last) as usize])
    };
    let mean = |index: usize| {
        let radius = radius(index).clamp(1, last);
        let weight = |offset: isize| (1.0 - (offset as f64 / (radius + 1) as f64).powi(2)).powi(3);
        let sum: f64 = (-radius..=radius).map(|offset| weight(offset) * at(index as isize + offset)).sum();
        (sum / (-radius..=radius).map(weight).sum::<f64>()) as f32
    };
    (0..heights.len()).map(mean).collect()
}

/// A road slopes evenly between two points with explicit heights, and blends to the ground towards a point without one.
fn graded_height(spline: &Spline, spline_sample: &SplineSample, ground: f32) -> f32 {
    let before = (spline_sample.parameter as usize).min(spline.points.len() - 2);
    let [from, to] = [before, before + 1].map(|index| spline.points[index].height.unwrap_or(ground));
    from + (to - from) * (spline_sample.parameter - before as f32)
}

/// A profile that never rises and never exceeds `limit`. Each drop is smoothed over `radius` samples.
fn descending_profile(limit: impl Iterator<Item = f32>, radius: usize) -> Vec<f32> {
    let lowest = limit.scan(f32::MAX, |lowest, height| {
        *lowest = height.min(*lowest);
        Some(*lowest)
    });
    let lowest: Vec<f32> = lowest.collect();
    let ahead =
        |index: usize| (index..=index + radius).map(|ahead| f64::from(lowest[ahead.min(lowest.len() - 1)]));
    (0..lowest.len()).map(|index| (ahead(index).sum::<f64>() / (radius + 1) as f64) as f32).collect()
}

pub(super) struct SplineBed {
    spline: Spline,
    pub centre_line: Vec<SplineSample>,
    /// The bed's height at each sample of the centre line.
    levels: Vec<f32>,
    pub footprint: BTreeMap<PatchCoord, Vec<usize>>,
}

/// A position projected onto the centre line.
struct BedProjection {
    /// The distance in metres from the edge of the bed; negative on the bed.
    edge_distance: f32,
    level: f32,
    banks: f32,
    /// The index of a sample of the centre line, plus the fraction of the way to the next.
    along: f32,
    /// The spline parameter: a control point's index plus the fraction of the way to the next.
    parameter: f32,
}

impl SplineBed {
    /// A bed that knows where it lies, but not how high.
    pub fn course(spline: &Spline, grid: Grid) -> Self {
        let centre_line = sample_spline(&spline.points);
        Self {
            footprint: footprint(&centre_line, grid),
            spline: spline.clone(),
            levels: vec![0.0; centre_line.len()],
            centre_line,
        }
    }

    pub fn new(spline: &Spline, ground: Ground) -> Result<Self> {
        let centre_line = sample_spline(&spline.points);
        let mut heights: Vec<f32> = centre_line
            .iter()
            .map(|spline_sample| Ok(ground.height(spline_sample.position)? as f32))
            .collect::<Result<_>>()?;
        for (first, last) in spans_of(spline, heights.len()) {
            for index in first + 1..last {
                heights[index] =
                    heights[first].lerp(heights[last], (index - first) as f32 / (last - first) as f32);
            }
        }
        let in_samples = |index: usize, widths: f32| {
            (2.0 * centre_line[index].half_width * widths / SPLINE_SAMPLE_SPACING as f32).ceil()
        };
        let levels = match spline.way {
            SplineKind::Road => {
                let wanted: Vec<f32> = centre_line
                    .iter()
                    .zip(heights)
                    .map(|(spline_sample, ground)| graded_height(spline, spline_sample, ground))
                    .collect();
                smoothed_profile(&wanted, |index| in_samples(index, 3.0) as isize)
            }
            SplineKind::River { depth, .. } => {
                // The ground may dip between two samples of the centre line.
                let lowest = |(index, spline_sample): (usize, &SplineSample)| {
                    let next = (index + 1).min(centre_line.len() - 1);
                    let between =
                        ground.height(spline_sample.position.midpoint(centre_line[next].position))? as f32;
                    Ok(between.min(heights[index]).min(heights[next]) - depth)
                };
                let limits: Vec<f32> = centre_line.iter().enumerate().map(lowest).collect::<Result<_>>()?;
                descending_profile(limits.into_iter(), in_samples(0, 0.8) as usize)
            }
        };
        Ok(Self {
            footprint: footprint(&centre_line, ground.grid),
            spline: spline.clone(),
            centre_line,
            levels,
        })
    }

    /// Like [`Self::new`], but a road takes the height of each earlier road where it joins or crosses it.
    pub fn among(spline: &Spline, contents: &Contents, ground: Ground) -> Result<Self> {
        let mut bed = Self::new(spline, ground)?;
        let place = |spline: &Spline| {
            (StackPosition::of(EntryKey::hand(spline.layer, spline.rank), &contents.layers), spline.order)
        };
        let bounds = spline.rough_bounds();
        let is_earlier = |other: &&Spline| {
            let is_seen = other.layer == spline.layer || !contents.layers.is_hidden(other.layer);
            other.id != spline.id
                && is_seen
                && place(other) < place(spline)
                && other.rough_bounds().intersection(bounds).is_some()
        };
        let roads = contents
            .splines
            .list()
            .iter()
            .filter(|other| other.way == SplineKind::Road && spline.way == SplineKind::Road);
        let earlier = Vec::from_iter(roads.filter(is_earlier).map(|road| Self::course(road, ground.grid)));
        let mut pins = BTreeMap::new();
        for (index, sample) in bed.centre_line.iter().enumerate() {
            let has_own_height = spline.points[sample.parameter.round() as usize].height.is_some();
            if !has_own_height && earlier.iter().any(|road| road.is_on_ground_at(sample.position)) {
                pins.insert(index, ground.height(sample.position)? as f32 - bed.levels[index]);
            }
        }
        for (index, level) in bed.levels.iter_mut().enumerate() {
            let reach =
                CROSSING_WIDTHS * 2.0 * bed.centre_line[index].half_width / SPLINE_SAMPLE_SPACING as f32;
            let [before, after] = [pins.range(..=index).next_back(), pins.range(index..).next()].map(|pin| {
                pin.map_or((0.0, f32::INFINITY), |(&at, &rise)| (rise, at.abs_diff(index) as f32))
            });
            // Between two pins that are close together, each fades out before the other.
            let reach = reach.min(before.1 + after.1);
            *level += pins.get(&index).copied().unwrap_or_else(|| {
                [before, after].iter().map(|&(rise, away)| rise * smoothstep(reach, 0.0, away)).sum()
            });
        }
        Ok(bed)
    }

    /// The distance in metres to the edge of the bed, which is negative on it, and the width of the banks there.
    pub fn edge_distance(&self, position: DVec2) -> Option<(f32, f32)> {
        let projection = self.project(position, self.footprint.get(&PatchCoord::containing(position))?);
        Some((projection.edge_distance, projection.banks))
    }

    /// The height that a river of this `depth` gives the `ground` at a position outside its lip.
    pub fn bank_height(&self, position: DVec2, depth: f32, ground: f32) -> f32 {
        let Some(near) = self.footprint.get(&PatchCoord::containing(position)) else { return ground };
        let BedProjection { edge_distance, level, banks, .. } = self.project(position, near);
        let lip = level + depth;
        lip.lerp(ground, smoothstep(0.0, bank_run(banks, lip - ground), edge_distance))
    }

    /// Whether a position is on the bed, and not on a bridge.
    fn is_on_ground_at(&self, position: DVec2) -> bool {
        let projection =
            self.footprint.get(&PatchCoord::containing(position)).map(|near| self.project(position, near));
        projection.is_some_and(|projection| {
            projection.edge_distance <= 0.0 && self.depth_in_span(projection.along) <= 0.0
        })
    }

    /// How far a place on the centre line lies inside a bridge's span, in metres. It is negative outside.
    fn depth_in_span(&self, along: f32) -> f32 {
        let depths = spans_of(&self.spline, self.centre_line.len())
            .map(|(first, last)| (along - first as f32).min(last as f32 - along));
        depths.fold(-1e6, f32::max) * SPLINE_SAMPLE_SPACING as f32
    }

    fn project(&self, position: DVec2, near: &[usize]) -> BedProjection {
        let mut nearest =
            BedProjection { edge_distance: f32::MAX, level: 0.0, banks: 1.0, parameter: 0.0, along: 0.0 };
        let mut sum = 0.0;
        let mut total = 0.0;
        for &index in near {
            let (from, to) = (&self.centre_line[index], &self.centre_line[index + 1]);
            let span = (to.position - from.position).as_vec2();
            let offset = (position - from.position).as_vec2();
            let t = (offset.dot(span) / span.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            let distance = offset.distance(span * t);
            let level = self.levels[index].lerp(self.levels[index + 1], t);
            let edge_distance = distance - from.half_width.lerp(to.half_width, t);
            if edge_distance < nearest.edge_distance {
                nearest = BedProjection {
                    edge_distance,
                    level,
                    banks: from.banks.lerp(to.banks, t),
                    parameter: from.parameter.lerp(to.parameter, t),
                    along: index as f32 + t,
                };
            }
            let weight = f64::from(
                (1.0 - distance / influence_radius(from) as f32).max(0.0) / (distance + 1.0).powi(2),
            )
            .powi(2);
            sum += weight * f64::from(level);
            total += weight;
        }
        // Inside a bend the nearest segment jumps, so the banks use a weighted mean of all the nearby ones.
        if total > 0.0 {
            nearest.level = nearest
                .level
                .lerp((sum / total) as f32, smoothstep(0.0, nearest.banks, nearest.edge_distance));
        }
        nearest
    }

    /// The distance in metres from each sample of a patch to the edge of the bed, or `None` outside the footprint.
    pub fn distances(&self, patch: PatchCoord, grid: Grid) -> Option<Vec<f32>> {
        let near = self.footprint.get(&patch)?;
        Some(
            grid.clamped_samples(patch)
                .map(|sample| self.project(grid.position(sample), near).edge_distance)
                .collect(),
        )
    }

    /// The height above the bed's level, and the opacity of its paint, at a position this far from its edge.
    fn cross_section(&self, position: DVec2, edge_distance: f32, banks: f32) -> (f32, f32) {
        let edge_noise = signed_fbm(position / 7.0, self.spline.id.0.into(), 2);
        match self.spline.way {
            SplineKind::Road => (0.0, smoothstep(1.2, -0.6, edge_distance + edge_noise)),
            SplineKind::River { depth, .. } => {
                let lip = lip_width(banks, depth) * (1.0 + 0.4 * edge_noise);
                (
                    depth * smoothstep(0.0, lip, edge_distance),
                    smoothstep(lip + 0.4 * banks, 0.6 * lip, edge_distance + 2.0 * edge_noise),
                )
            }
        }
    }

    /// The opacity of its paint at each sample of a patch. It is empty outside the footprint.
    pub fn paint_opacity(&self, patch: PatchCoord, grid: Grid) -> Vec<f32> {
        let Some(near) = self.footprint.get(&patch) else { return Vec::new() };
        let opacity = |position: DVec2| {
            let BedProjection { edge_distance, banks, along, .. } = self.project(position, near);
            self.cross_section(position, edge_distance, banks).1
                * smoothstep(ABUTMENT_METRES, 0.0, self.depth_in_span(along))
        };
        grid.clamped_samples(patch).map(|sample| opacity(grid.position(sample))).collect()
    }

    /// The heights and splat weights of a patch of the footprint, with the spline applied.
    pub fn apply_to_patch(&self, patch: PatchCoord, ground: Ground) -> Result<(HeightPatch, WeightPlanes)> {
        let grid = ground.grid;
        let points = &self.spline.points;
        let near = &self.footprint[&patch];
        let mut heights = ground.heights(patch)?.to_vec();
        let mut planes = WeightPlanes::from_splat(&*ground.splat(patch)?);
        let mut opacities = Vec::new();
        let mut parameters = Vec::new();
        for (height, sample) in heights.iter_mut().zip(grid.clamped_samples(patch)) {
            let position = grid.position(sample);
            let BedProjection { edge_distance, level, banks, parameter, along } =
                self.project(position, near);
            let (rise, painted) = self.cross_section(position, edge_distance, banks);
            let edge = level + rise;
            let run = bank_run(banks, edge - *height);
            let mut kept = smoothstep(0.0, run, edge_distance);
            let depth_in_span = self.depth_in_span(along);
            // An embankment beside a bridge would spill into what it crosses.
            if edge > *height {
                kept = kept.max(
                    smoothstep(-run, 0.0, depth_in_span) * smoothstep(0.0, ABUTMENT_METRES, edge_distance),
                );
            }
            let on_bridge = smoothstep(0.0, ABUTMENT_METRES, depth_in_span);
            kept = kept.max(on_bridge);
            *height = if kept < 1.0 { round_height(edge.lerp(*height, kept)) } else { *height };
            opacities.push(painted * (1.0 - on_bridge));
            parameters.push(parameter);
        }
        planes.attenuate(&opacities);
        for (index, (opacity, parameter)) in
            opacities.into_iter().zip(parameters).enumerate().filter(|(_, (opacity, _))| *opacity > 0.0)
        {
            let before = parameter as usize;
            let onward = smoothstep(0.35, 0.65, parameter.fract());
            planes.plane_mut(points[before].material)[index] += 255.0 * opacity * (1.0 - onward);
            planes.plane_mut(points[(before + 1).min(points.len() - 1)].material)[index] +=
                255.0 * opacity * onward;
        }
        Ok((heights.into(), planes))
    }
}
