//! The boundary of a sheet: around holes, and where it meets the other sheet. At every level of detail, the cells there
//! keep the editor's own triangles, clipped (Sutherland-Hodgman) to the line that the editor draws.

use glam::{IVec2, Vec3};

use crate::bake::{SampleGrid, TerrainSamples};
use crate::world::{SampleRect, Sheet, hole_coverage};

const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CellCoverage {
    Empty,
    Cut,
    Whole,
}

/// A point on the editor's triangles.
#[derive(Clone, Copy)]
struct ClipVertex {
    position: Vec3,
    top: f32,
    /// The sheet is drawn where both are above zero: the land's thickness, and how far it is from being a hole.
    margins: [f32; 2],
}

pub(super) struct SheetBoundary<'a> {
    terrain: &'a TerrainSamples,
    sheet: Sheet,
    /// Indexed by south-west sample. It includes a ring of cells outside the tile.
    cells: SampleGrid<CellCoverage>,
}

impl<'a> SheetBoundary<'a> {
    pub fn of(terrain: &'a TerrainSamples, sheet: Sheet) -> Self {
        let tests = SampleGrid::from_fn(terrain.tile_rect.expanded(1), |sample| {
            [
                terrain.thickness(sample) > 0.0,
                terrain.holes.at(sample) == 0.0,
                sheet == Sheet::Ground || terrain.has_underside(sample),
            ]
        });
        let cell = |first: IVec2| {
            let passed = [0, 1, 2]
                .map(|test| CORNERS.iter().filter(|&&corner| tests.at(first + corner)[test]).count());
            match passed {
                [4, 4, 4] => CellCoverage::Whole,
                _ if passed.contains(&0) => CellCoverage::Empty,
                _ => CellCoverage::Cut,
            }
        };
        Self {
            terrain,
            sheet,
            cells: SampleGrid::from_fn(
                SampleRect { min: terrain.tile_rect.min - 1, ..terrain.tile_rect },
                cell,
            ),
        }
    }

    pub fn cell(&self, south_west: IVec2) -> CellCoverage {
        self.cells.at(south_west)
    }

    pub fn height(&self, sample: IVec2) -> f32 {
        if self.sheet == Sheet::Ground { self.terrain.tops.at(sample) } else { self.terrain.bottom(sample) }
    }

    /// Whether a sample is a corner of a cut cell, on this tile or the next.
    pub fn touches_cut_cell(&self, sample: IVec2) -> bool {
        CORNERS.iter().any(|&corner| self.cell(sample - corner) == CellCoverage::Cut)
    }

    pub fn is_drawn(&self, sample: IVec2) -> bool {
        self.terrain.is_solid(sample) && (self.sheet == Sheet::Ground || self.terrain.has_underside(sample))
    }

    fn point(&self, sample: IVec2) -> ClipVertex {
        let TerrainSamples { tile_rect, grid, tops, holes, .. } = self.terrain;
        ClipVertex {
            position: ((sample - tile_rect.min).as_vec2() * grid.step.metres() as f32)
                .extend(self.height(sample)),
            top: tops.at(sample),
            margins: [self.terrain.thickness(sample), 127.5 - f32::from(hole_coverage(holes, sample))],
        }
    }

    /// The triangles that remain of the cut cells, anticlockwise from above.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        let cells = SampleRect { max: self.terrain.tile_rect.max - 1, ..self.terrain.tile_rect };
        let mut triangles = Vec::new();
        for first in cells.samples().filter(|&first| self.cell(first) == CellCoverage::Cut) {
            for half in [[0, 1, 2], [0, 2, 3]].map(|half| half.map(|corner| first + CORNERS[corner])) {
                if self.sheet == Sheet::Ground
                    || half.iter().any(|&sample| self.terrain.has_underside(sample))
                {
                    let kept = clip_polygon(&clip_polygon(&half.map(|sample| self.point(sample)), 0), 1);
                    triangles
                        .extend((2..kept.len()).map(|last| [0, last - 1, last].map(|at| kept[at].position)));
                }
            }
        }
        triangles.retain(|[a, b, c]| (b - a).truncate().perp_dot((c - a).truncate()) != 0.0);
        triangles
    }
}

/// The part of a convex polygon where one of the margins is above zero.
fn clip_polygon(polygon: &[ClipVertex], margin: usize) -> Vec<ClipVertex> {
    /// A cut stays this fraction of an edge away from its ends, so that `f32` can tell the vertices apart.
    const CLEARANCE: f32 = 1.0 / 256.0;
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let is_inside = from.margins[margin] > 0.0;
        if is_inside {
            kept.push(from);
        }
        if is_inside != (to.margins[margin] > 0.0) {
            // Interpolate from the inside, so that the triangles on both sides of the edge get identical bits.
            let (inner, outer) = if is_inside { (from, to) } else { (to, from) };
            let fraction = (inner.margins[margin] / (inner.margins[margin] - outer.margins[margin]))
                .clamp(CLEARANCE, 1.0 - CLEARANCE);
            let lerp = |inner: f32, outer: f32| inner + (outer - inner) * fraction;
            let position = inner.position + (outer.position - inner.position) * fraction;
            let top = lerp(inner.top, outer.top);
            let margins = [0, 1].map(|which| lerp(inner.margins[which], outer.margins[which]));
            // Where the sheets cross, both take the ground's height.
            kept.push(ClipVertex {
                position: if margin == 0 { position.with_z(top) } else { position },
                top,
                margins,
            });
        }
    }
    kept
}
