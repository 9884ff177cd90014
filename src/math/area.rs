//! Positions and axis-aligned rectangles on the map.

use glam::DVec2;

use crate::error::{Result, ensure, within};

/// The limit on any coordinate in a map, an edit or a shape, in metres either side of the origin.
pub(crate) const MAX_COORDINATE: f64 = 100_000.0;

pub(crate) fn check_positions(field: &str, positions: &[DVec2]) -> Result<()> {
    for metres in positions.iter().flat_map(DVec2::to_array) {
        within(field, metres, -MAX_COORDINATE..=MAX_COORDINATE)?;
    }
    Ok(())
}

pub(crate) fn finite_position(x: f64, y: f64) -> Result<DVec2> {
    let position = DVec2::new(x, y);
    ensure!(position.is_finite(), "{x},{y} is not a finite position");
    Ok(position)
}

/// An axis-aligned rectangle on the map, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Area {
    pub min: DVec2,
    pub max: DVec2,
}

impl Area {
    pub fn from_points(points: impl IntoIterator<Item = DVec2>) -> Self {
        let empty = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };
        points.into_iter().fold(empty, |area, point| area.union(Self { min: point, max: point }))
    }

    pub fn expanded(self, metres: f64) -> Self {
        Self { min: self.min - metres, max: self.max + metres }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmple(max).all().then_some(Self { min, max })
    }

    pub fn centre(self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    pub fn contains_area(self, other: Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    pub fn contains(self, point: DVec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    pub fn distance(self, point: DVec2) -> f64 {
        self.closest_point(point).distance(point)
    }

    pub fn closest_point(self, point: DVec2) -> DVec2 {
        point.max(self.min).min(self.max)
    }
}
