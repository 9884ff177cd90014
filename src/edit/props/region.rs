//! Where props are scattered or cleared: inside an outline, or along a brush's path.

use glam::DVec2;

use crate::edit::{Brush, Polygon, Stroke};
use crate::error::{Result, ensure};
use crate::lava::Area;
use crate::world::{Grid, PatchCoord};

/// Enough discs along the path for the brush to leave a smooth edge.
const DISCS_PER_RADIUS: f64 = 3.0;

pub(super) enum ScatterRegion {
    Outline(Polygon),
    Discs { centres: Vec<DVec2>, radius: f64 },
}

/// A small part of a region: one patch of an outline, or one disc of a path.
pub(super) struct ScatterChunk<'a> {
    pub bounds: Area,
    holds: Box<dyn Fn(DVec2) -> bool + 'a>,
}

impl ScatterChunk<'_> {
    pub fn holds(&self, position: DVec2) -> bool {
        (self.holds)(position)
    }
}

impl ScatterRegion {
    pub fn new(outline: &[DVec2], path: &[DVec2], radius: Option<f32>, grid: Grid) -> Result<Self> {
        let Some(radius) = radius else {
            ensure!(path.is_empty(), "a `path` needs a `radius`");
            return Polygon::on_map(outline, grid).map(Self::Outline);
        };
        ensure!(outline.is_empty(), "give an `outline`, or a `path` and a `radius`, but not both");
        Stroke::new(Brush::Raise, radius, path.to_vec()).check_path()?;
        let radius = f64::from(radius);
        let mut centres = vec![path[0]];
        // Extending a path keeps its earlier discs, so a brush never takes back props that it has previewed.
        for &point in path {
            while let Some(&last) =
                centres.last().filter(|last| last.distance(point) >= radius / DISCS_PER_RADIUS)
            {
                centres.push(last.move_towards(point, radius / DISCS_PER_RADIUS));
            }
        }
        Ok(Self::Discs { centres, radius })
    }

    /// An upper bound on the region's area.
    pub fn square_metres(&self) -> f64 {
        match self {
            Self::Outline(polygon) => polygon.square_metres,
            Self::Discs { centres, radius } => {
                radius * radius * (3.2 + 2.0 * centres.len() as f64 / DISCS_PER_RADIUS)
            }
        }
    }

    pub fn chunks(&self, grid: Grid) -> Vec<ScatterChunk<'_>> {
        match self {
            Self::Outline(polygon) => {
                let mut patches = polygon.patches(grid, 1.0);
                // In tile order, a tile that would exceed its prop limit fails early.
                patches.sort_by_key(|patch| patch.tile());
                let chunk = |patch: PatchCoord| {
                    let is_interior =
                        f64::from(polygon.signed_distance(patch.centre())) > PatchCoord::BOUNDING_RADIUS;
                    let holds = move |position| {
                        PatchCoord::containing(position) == patch
                            && (is_interior || polygon.contains(position))
                    };
                    ScatterChunk {
                        bounds: Area { min: patch.south_west(), max: patch.offset(1, 1).south_west() },
                        holds: Box::new(holds),
                    }
                };
                patches.into_iter().map(chunk).collect()
            }
            &Self::Discs { ref centres, radius } => {
                let chunk = |(number, &centre): (usize, &DVec2)| {
                    let last = number.checked_sub(1).map(|last| centres[last]);
                    let holds = move |position: DVec2| {
                        position.distance(centre) < radius
                            && last.is_none_or(|last| position.distance(last) >= radius)
                    };
                    Some(ScatterChunk {
                        bounds: Area::from_points([centre]).expanded(radius).intersection(grid.area())?,
                        holds: Box::new(holds),
                    })
                };
                centres.iter().enumerate().filter_map(chunk).collect()
            }
        }
    }
}
