//! Rasterises lava onto a grid, with a scanline fill for shapes. It agrees with testing each point, and is far quicker.

use std::ops::Range;

use glam::{DVec2, IVec2};

use super::SampleGrid;
use crate::lava::{Area, Kind, LavaShapes, PlacedShape, Pour};
use crate::world::SampleRect;

/// The shapes that affect an area at some time from 0 to `until`, from the bottom of the stack up.
pub(crate) fn shapes_overlapping(shapes: &LavaShapes, area: Area, until: f64) -> Vec<&PlacedShape> {
    let near = shapes.iter().filter(|placed| placed.bounds(0.0, until).intersection(area).is_some());
    near.skip_while(|placed| placed.shape.kind == Kind::Clearing).collect()
}

/// A grid of points at `origin + spacing × (column, row)`, with the surface that lava could cover at each.
pub(crate) struct LavaRasteriser {
    origin: DVec2,
    spacing: f64,
    /// The height is −∞ where there is nothing to stand on.
    pub surface_heights: SampleGrid<f32>,
    /// Whether the surface is terrain. Lava without a level covers only terrain.
    pub is_ground: SampleGrid<bool>,
}

impl LavaRasteriser {
    pub fn new(rect: SampleRect, origin: DVec2, spacing: f64, surface_height: impl Fn(DVec2) -> f32) -> Self {
        let surface_heights =
            SampleGrid::from_fn(rect, |point| surface_height(origin + point.as_dvec2() * spacing));
        Self { origin, spacing, is_ground: surface_heights.map(f32::is_finite), surface_heights }
    }

    pub fn rasterise(&self, shapes: &[&PlacedShape], seconds: f64) -> SampleGrid<bool> {
        let mut burning = SampleGrid::filled(self.surface_heights.rect, false);
        for placed in shapes.iter().filter(|placed| placed.shape.exists_at(seconds)) {
            let level = placed.shape.pose(seconds).level;
            let is_lava = placed.shape.kind != Kind::Clearing;
            for (y, columns) in self.spans(placed, seconds).into_iter().filter(|span| !span.1.is_empty()) {
                let start = IVec2::new(columns.start, y);
                let length = columns.len();
                let row = burning.row_mut(start, length).iter_mut();
                let paint = |(burns, covers): (&mut bool, bool)| *burns = covers & is_lava | !covers & *burns;
                match level.map(|level| level as f32) {
                    Some(level) => row
                        .zip(self.surface_heights.row(start, length).iter().map(|&height| height < level))
                        .for_each(paint),
                    None => row.zip(self.is_ground.row(start, length).iter().copied()).for_each(paint),
                }
            }
        }
        burning
    }

    /// The points on the ground that a pour may reach, each with its position.
    pub fn points_under(&self, pour: &Pour) -> impl Iterator<Item = (IVec2, DVec2)> {
        let Area { min, max } = pour.area();
        let [min, max] = [min, max].map(|corner| ((corner - self.origin) / self.spacing).round().as_ivec2());
        let points = SampleRect { min, max }
            .intersection(self.is_ground.rect)
            .into_iter()
            .flat_map(SampleRect::samples);
        points
            .filter(|&point| self.is_ground.at(point))
            .map(|point| (point, self.origin + point.as_dvec2() * self.spacing))
    }

    /// Where shapes or pours burn at time 0.
    pub fn rasterise_start(&self, shapes: &[&PlacedShape], pours: &[&Pour]) -> SampleGrid<bool> {
        let mut burning = self.rasterise(shapes, 0.0);
        for pour in pours.iter().filter(|pour| pour.start < 0.0) {
            for (point, position) in self.points_under(pour) {
                burning.values[burning.rect.index_of(point)] |= pour.sample(position, 0.0).burns;
            }
        }
        burning
    }

    /// The ranges of columns that a shape affects, each with its row.
    fn spans(&self, placed: &PlacedShape, seconds: f64) -> Vec<(i32, Range<i32>)> {
        let SampleRect { min, max } = self.surface_heights.rect;
        let pose = placed.shape.pose(seconds);
        let to_grid = |position: DVec2| (position - self.origin) / self.spacing;
        let column = |x: f64| (x.ceil() as i32).clamp(min.x, max.x + 1);
        let row = |y: f64| (y.ceil() as i32).clamp(min.y, max.y + 1);
        let points = Vec::from_iter(placed.outline(seconds).world_points(pose).map(to_grid));
        let mut crossings = Vec::new();
        for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
            let crossing =
                |y: i32| (y, column(from.x + (to.x - from.x) * (f64::from(y) - from.y) / (to.y - from.y)));
            crossings.extend((row(from.y.min(to.y))..row(from.y.max(to.y))).map(crossing));
        }
        crossings.sort_unstable();
        let inside = crossings.as_chunks().0.iter().map(|&[(y, start), (_, end)]| (y, start..end));
        if placed.shape.kind != Kind::Arena {
            return inside.collect();
        }
        let mut inside = inside.peekable();
        let mut outside = Vec::new();
        let centre = to_grid(pose.centre);
        let radius = placed.shape.reach.unwrap_or(f64::INFINITY) / self.spacing;
        for y in min.y..=max.y {
            let half_chord = (radius * radius - (f64::from(y) - centre.y).powi(2)).max(0.0).sqrt();
            let mut start = column(centre.x - half_chord);
            let end = column(centre.x + half_chord);
            while let Some((_, spared)) = inside.next_if(|span| span.0 == y) {
                outside.push((y, start..spared.start.min(end)));
                start = start.max(spared.end);
            }
            outside.push((y, start..end));
        }
        outside
    }
}
