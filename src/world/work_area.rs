//! The rectangle of whole patches that edits are confined to.

use std::fmt::{self, Display};

use glam::{BVec2, DVec2};
use serde::{Deserialize, Serialize};

use super::{Grid, PATCH_METRES, PatchCoord};
use crate::error::{Error, Result, ensure};
use crate::lava::{Area, check_positions};

/// A work area, serialised as X0, Y0, X1, Y1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[f64; 4]", into = "[f64; 4]")]
pub(crate) struct WorkArea(Area);

impl WorkArea {
    /// The work area made of the patches that lie wholly inside `requested`.
    pub fn inside(requested: Area) -> Result<Self> {
        check_positions("area", &[requested.min, requested.max])?;
        let [min, max] = [(requested.min / PATCH_METRES).ceil(), (requested.max / PATCH_METRES).floor()];
        ensure!(min.cmplt(max).all(), "the area holds no whole patch; patches lie between multiples of 32 m");
        Ok(Self(Area { min: min * PATCH_METRES + 0.0, max: max * PATCH_METRES + 0.0 }))
    }

    /// Snaps two corners to the nearest patch borders on the map. The result has at least one patch.
    pub fn nearest(corners: [DVec2; 2], grid: Grid) -> Self {
        let snapped = |corner| (grid.nearest_point(corner) / PATCH_METRES).round() * PATCH_METRES + 0.0;
        let Area { min, max } = Area::from_points(corners.map(snapped));
        let min = min.min(grid.north_east() - PATCH_METRES);
        Self(Area { min, max: max.max(min + PATCH_METRES) })
    }

    pub fn area(self) -> Area {
        self.0
    }

    /// Extends `area` to infinity on each side that reaches the map's edge, since nobody works beyond it.
    pub fn unbounded_at_map_edges(area: Area, grid: Grid) -> Area {
        let extend = |reaches: BVec2, end: f64, corner| DVec2::select(reaches, DVec2::splat(end), corner);
        Area {
            min: extend(area.min.cmple(grid.south_west()), f64::NEG_INFINITY, area.min),
            max: extend(area.max.cmpge(grid.north_east()), f64::INFINITY, area.max),
        }
    }

    pub fn contains_patch(self, patch: PatchCoord, grid: Grid) -> bool {
        self.depth_inside(patch.centre(), grid) > 0.0
    }

    /// The distance in metres to the nearest border that is not a map edge; negative outside.
    pub fn depth_inside(self, position: DVec2, grid: Grid) -> f64 {
        let Area { min, max } = Self::unbounded_at_map_edges(self.0, grid);
        (position - min).min(max - position).min_element()
    }
}

impl TryFrom<[f64; 4]> for WorkArea {
    type Error = Error;

    fn try_from([x0, y0, x1, y1]: [f64; 4]) -> Result<Self> {
        ensure!(
            ![x0, y0, x1, y1].iter().any(|metres| metres.is_nan()),
            "a corner of the area is not a number"
        );
        Self::inside(Area::from_points([DVec2::new(x0, y0), DVec2::new(x1, y1)]))
    }
}

impl From<WorkArea> for [f64; 4] {
    fn from(WorkArea(Area { min, max }): WorkArea) -> Self {
        [min.x, min.y, max.x, max.y]
    }
}

impl Display for WorkArea {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Area { min, max } = self.0;
        write!(formatter, "{},{},{},{}", min.x, min.y, max.x, max.y)
    }
}
