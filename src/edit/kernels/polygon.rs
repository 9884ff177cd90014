//! A simple polygon drawn by the user, with even-odd containment tests and signed distances.

use glam::DVec2;

use crate::error::{Result, ensure, within};
use crate::lava::{Area, check_positions, nearest_on_segment};
use crate::math::polygon;
use crate::world::{Grid, PatchCoord};

/// The maximum width or height in metres, which bounds the time that an edit takes.
const MAX_SPAN: f64 = 16_384.0;
const MIN_AREA: f64 = 4.0;

pub(crate) struct Polygon {
    edges: Vec<[DVec2; 2]>,
    pub bounds: Area,
    pub square_metres: f64,
}

fn distance_to_segment([from, to]: [DVec2; 2], position: DVec2) -> f64 {
    nearest_on_segment(position, from, to).distance(position)
}

impl Polygon {
    /// The outline may have either winding, and may repeat a point, such as its first at its end.
    pub fn new(outline: &[DVec2]) -> Result<Self> {
        within("number of points in the outline", outline.len(), 0..=polygon::MAX_CORNERS)?;
        check_positions("outline", outline)?;
        let square_metres = polygon::checked_area(outline, MIN_AREA)?;
        let bounds = Area::from_points(outline.iter().copied());
        let span = (bounds.max - bounds.min).max_element();
        ensure!(span <= MAX_SPAN, "the outline is {span:.0} m across, but may be {MAX_SPAN} m at most");
        Ok(Self { edges: polygon::edges(outline).collect(), bounds, square_metres })
    }

    /// Like [`Self::new`], but fails unless part of the polygon lies on the map.
    pub fn on_map(outline: &[DVec2], grid: Grid) -> Result<Self> {
        let polygon = Self::new(outline)?;
        ensure!(!polygon.patches(grid, 0.0).is_empty(), "the outline lies off the map");
        Ok(polygon)
    }

    /// Replaces each corner with a quadratic Bézier curve that starts up to `radius` metres from it.
    pub fn with_rounded_corners(self, radius: f64) -> Self {
        const SEGMENTS: u32 = 4;
        let curve = |(&[from, corner], &[_, to]): (&[DVec2; 2], &[DVec2; 2])| {
            let [start, end] =
                [from, to].map(|other| corner + ((other - corner) * 0.3).clamp_length_max(radius));
            let steps = (0..=SEGMENTS).map(|segment| f64::from(segment) / f64::from(SEGMENTS));
            steps.map(move |t| start.lerp(corner, t).lerp(corner.lerp(end, t), t))
        };
        let points: Vec<DVec2> =
            self.edges.iter().zip(self.edges.iter().cycle().skip(1)).flat_map(curve).collect();
        let edges = points.iter().zip(points.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]).collect();
        Self { edges, ..self }
    }

    /// Returns points along the edges, about `spacing` metres apart.
    pub fn perimeter_points(&self, spacing: f64) -> impl Iterator<Item = DVec2> {
        self.edges.iter().flat_map(move |&[from, to]| {
            let count = (from.distance(to) / spacing).ceil();
            (0..count as u32).map(move |step| from.lerp(to, f64::from(step) / count))
        })
    }

    /// Returns the x coordinates at which the edges cross the horizontal line at `y`.
    fn crossings(&self, y: f64) -> impl Iterator<Item = f64> {
        let crossing = self.edges.iter().filter(move |[from, to]| (from.y > y) != (to.y > y));
        crossing.map(move |[from, to]| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y))
    }

    pub fn contains(&self, position: DVec2) -> bool {
        self.crossings(position.y).filter(|&x| x > position.x).count() % 2 == 1
    }

    /// The distance to the nearest edge in metres: positive inside, negative outside.
    pub fn signed_distance(&self, position: DVec2) -> f32 {
        let nearest =
            self.edges.iter().map(|&edge| distance_to_segment(edge, position)).fold(f64::MAX, f64::min)
                as f32;
        if self.contains(position) { nearest } else { -nearest }
    }

    /// Returns [`Self::signed_distance`] for each sample of a patch, testing only the edges that can be nearest.
    pub fn signed_distances(&self, patch: PatchCoord, grid: Grid) -> Vec<f32> {
        self.shifted_signed_distances(DVec2::ZERO, patch, grid)
    }

    /// Like [`Self::signed_distances`], for the polygon moved by `shift`.
    pub fn shifted_signed_distances(&self, shift: DVec2, patch: PatchCoord, grid: Grid) -> Vec<f32> {
        let centre = patch.centre() - shift;
        let radius = f64::from(self.signed_distance(centre).abs()) + 2.0 * PatchCoord::BOUNDING_RADIUS;
        let near: Vec<[DVec2; 2]> =
            self.edges.iter().copied().filter(|&edge| distance_to_segment(edge, centre) < radius).collect();
        let mut row = (f64::NAN, Vec::new());
        let signed_distance = |sample| {
            let position = grid.position(sample) - shift;
            if row.0 != position.y {
                row = (position.y, self.crossings(position.y).collect());
            }
            let squared = near
                .iter()
                .map(|&[from, to]| nearest_on_segment(position, from, to).distance_squared(position));
            let nearest = (squared.fold(f64::MAX, f64::min) as f32).sqrt();
            if row.1.iter().filter(|&&x| x > position.x).count() % 2 == 1 { nearest } else { -nearest }
        };
        grid.clamped_samples(patch).map(signed_distance).collect()
    }

    /// Returns the map's patches that come within `margin` metres of the polygon, row by row.
    pub fn patches(&self, grid: Grid, margin: f64) -> Vec<PatchCoord> {
        let Area { min, max } = self.bounds.expanded(margin);
        let is_near = |patch: &PatchCoord| {
            f64::from(self.signed_distance(patch.centre())) > -(margin + PatchCoord::BOUNDING_RADIUS)
        };
        grid.samples_between(min, max)
            .into_iter()
            .flat_map(|rect| rect.patches(grid.step))
            .filter(is_near)
            .collect()
    }

    /// Approximates the centre and radius of the largest inscribed circle by a grid search. The radius is at least 1 m.
    pub fn largest_inscribed_circle(&self) -> (DVec2, f32) {
        const GRID_SIDE: u32 = 65;
        let cell = |index: u32| DVec2::new((index % GRID_SIDE).into(), (index / GRID_SIDE).into()) + 0.5;
        let candidates = (0..GRID_SIDE * GRID_SIDE)
            .map(|i| self.bounds.min + (self.bounds.max - self.bounds.min) * cell(i) / f64::from(GRID_SIDE));
        let deepest = candidates
            .map(|position| (position, self.signed_distance(position)))
            .max_by(|a, b| a.1.total_cmp(&b.1));
        deepest.map_or((self.bounds.min, 1.0), |(position, distance)| (position, distance.max(1.0)))
    }
}
