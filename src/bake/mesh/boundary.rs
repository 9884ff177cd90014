//! Where a sheet ends: round holes, and along its crossing with the other. The cells there keep the editor's own
//! triangles, cut on the line that it draws, at every level of detail.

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

/// A place on the drawn triangles.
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
    /// By their south-west samples, with the ring beyond the tile.
    cells: SampleGrid<CellCoverage>,
}

impl<'a> SheetBoundary<'a> {
    pub fn of(slab: &'a TerrainSamples, sheet: Sheet) -> Self {
        let tests = SampleGrid::from_fn(slab.tile_rect.expanded(1), |sample| {
            [
                slab.thickness(sample) > 0.0,
                slab.holes.at(sample) == 0.0,
                sheet == Sheet::Ground || slab.has_underside(sample),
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
            terrain: slab,
            sheet,
            cells: SampleGrid::from_fn(SampleRect { min: slab.tile_rect.min - 1, ..slab.tile_rect }, cell),
        }
    }

    pub fn cell(&self, south_west: IVec2) -> CellCoverage {
        self.cells.at(south_west)
    }

    pub fn height(&self, sample: IVec2) -> f32 {
        if self.sheet == Sheet::Ground { self.terrain.tops.at(sample) } else { self.terrain.bottom(sample) }
    }

    /// Whether a sample is a corner of a cut cell, on this tile or the next.
    pub fn touches(&self, sample: IVec2) -> bool {
        CORNERS.iter().any(|&corner| self.cell(sample - corner) == CellCoverage::Cut)
    }

    pub fn is_drawn(&self, sample: IVec2) -> bool {
        self.terrain.is_solid(sample) && (self.sheet == Sheet::Ground || self.terrain.has_underside(sample))
    }

    fn point(&self, sample: IVec2) -> ClipVertex {
        let TerrainSamples { tile_rect: own, grid, tops, holes, .. } = self.terrain;
        ClipVertex {
            position: ((sample - own.min).as_vec2() * grid.step.metres() as f32).extend(self.height(sample)),
            top: tops.at(sample),
            margins: [self.terrain.thickness(sample), 127.5 - f32::from(hole_coverage(holes, sample))],
        }
    }

    /// What is left of the cut cells, anticlockwise from above.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        let (cells, mut triangles) =
            (SampleRect { max: self.terrain.tile_rect.max - 1, ..self.terrain.tile_rect }, Vec::new());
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
    /// A cut keeps this share of an edge from its ends, so that `f32` can tell the vertices apart.
    const CLEARANCE: f32 = 1.0 / 256.0;
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let is_in = from.margins[margin] > 0.0;
        kept.extend(is_in.then_some(from));
        if is_in != (to.margins[margin] > 0.0) {
            // Always from the inside, so that the triangles on both sides of the edge get the same bits.
            let (inner, outer) = if is_in { (from, to) } else { (to, from) };
            let share = (inner.margins[margin] / (inner.margins[margin] - outer.margins[margin]))
                .clamp(CLEARANCE, 1.0 - CLEARANCE);
            let mixed = |inner: f32, outer: f32| inner + (outer - inner) * share;
            let (position, top) =
                (inner.position + (outer.position - inner.position) * share, mixed(inner.top, outer.top));
            let margins = [0, 1].map(|which| mixed(inner.margins[which], outer.margins[which]));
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
