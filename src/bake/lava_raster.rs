//! Where lava lies on a lattice of places, painted row by row. It agrees with `Shapes::burns`, and is far quicker.

use std::ops::Range;

use glam::{DVec2, IVec2};

use super::SampleGrid;
use crate::lava::{Area, Kind, LavaShapes, PlacedShape};
use crate::world::SampleRect;

/// The shapes that have a say in an area at some time from 0 to `until`, from the bottom up.
pub(crate) fn shapes_overlapping(shapes: &LavaShapes, area: Area, until: f64) -> Vec<&PlacedShape> {
    let near = shapes.iter().filter(|placed| placed.bounds(0.0, until).intersection(area).is_some());
    near.skip_while(|placed| placed.shape.kind == Kind::Clearing).collect()
}

/// Places at `origin + spacing × (column, row)`, and what there is at each for lava to cover.
pub(crate) struct LavaRasteriser {
    origin: DVec2,
    spacing: f64,
    /// −∞ where there is nothing to stand on.
    pub surface_heights: SampleGrid<f32>,
    /// Whether that is the ground, on which lava without a level lies.
    pub is_ground: SampleGrid<bool>,
}

impl LavaRasteriser {
    pub fn new(rect: SampleRect, origin: DVec2, spacing: f64, footing: impl Fn(DVec2) -> f32) -> Self {
        let footings = SampleGrid::from_fn(rect, |node| footing(origin + node.as_dvec2() * spacing));
        Self { origin, spacing, is_ground: footings.map(f32::is_finite), surface_heights: footings }
    }

    pub fn rasterise(&self, shapes: &[&PlacedShape], seconds: f64) -> SampleGrid<bool> {
        let mut burning = SampleGrid::filled(self.surface_heights.rect, false);
        for placed in shapes.iter().filter(|placed| placed.shape.exists_at(seconds)) {
            let (level, is_lava) = (placed.shape.pose(seconds).level, placed.shape.kind != Kind::Clearing);
            for (y, columns) in self.spans(placed, seconds).into_iter().filter(|span| !span.1.is_empty()) {
                let (start, length) = (IVec2::new(columns.start, y), columns.len());
                let row = burning.row_mut(start, length).iter_mut();
                let paint = |(burns, covers): (&mut bool, bool)| *burns = covers & is_lava | !covers & *burns;
                match level.map(|level| level as f32) {
                    Some(level) => row
                        .zip(self.surface_heights.row(start, length).iter().map(|&own| own < level))
                        .for_each(paint),
                    None => row.zip(self.is_ground.row(start, length).iter().copied()).for_each(paint),
                }
            }
        }
        burning
    }

    /// The columns of each row that a shape has a say in.
    fn spans(&self, placed: &PlacedShape, seconds: f64) -> Vec<(i32, Range<i32>)> {
        let (SampleRect { min, max }, pose) = (self.surface_heights.rect, placed.shape.pose(seconds));
        let on_lattice = |place: DVec2| (place - self.origin) / self.spacing;
        let column = |x: f64| (x.ceil() as i32).clamp(min.x, max.x + 1);
        let row = |y: f64| (y.ceil() as i32).clamp(min.y, max.y + 1);
        let points = Vec::from_iter(placed.outline(seconds).world_points(pose).map(on_lattice));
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
        let (mut inside, mut outside) = (inside.peekable(), Vec::new());
        let (centre, reach) =
            (on_lattice(pose.centre), placed.shape.reach.unwrap_or(f64::INFINITY) / self.spacing);
        for y in min.y..=max.y {
            let across = (reach * reach - (f64::from(y) - centre.y).powi(2)).max(0.0).sqrt();
            let (mut start, end) = (column(centre.x - across), column(centre.x + across));
            while let Some((_, spared)) = inside.next_if(|span| span.0 == y) {
                outside.push((y, start..spared.start.min(end)));
                start = start.max(spared.end);
            }
            outside.push((y, start..end));
        }
        outside
    }
}
