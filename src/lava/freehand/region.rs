//! The region that a freehand line describes, as a signed distance field on a grid.

use glam::{DVec2, IVec2};

use crate::error::{Result, ensure};
use crate::lava::{Area, nearest_on_segment};

const OUTLINE_CELLS: f64 = 200.0;
const CELLS_ACROSS_A_STROKE: f64 = 14.0;
const MAX_CELLS: f64 = 1500.0;
/// The padding around the region, in cells.
const BORDER: f64 = 3.0;

pub(crate) struct FreehandRegion {
    pub(crate) cell_size: f64,
    origin: DVec2,
    size: IVec2,
    /// The signed distance to the edge in metres, row by row; negative outside.
    pub(crate) depths: Vec<f64>,
}

impl FreehandRegion {
    /// The inside of a loop, by the non-zero winding rule. The loop is closed automatically.
    pub fn from_outline(outline: &[DVec2]) -> Self {
        let area = Area::from_points(outline.iter().copied());
        let mut region = Self::blank(area, (area.max - area.min).max_element() / OUTLINE_CELLS);
        let edges = || outline.iter().copied().zip(outline.iter().copied().cycle().skip(1));
        for index in 0..region.depths.len() {
            let position = region.cell_position(index);
            let mut winding = 0;
            let mut nearest = f64::MAX;
            for (from, to) in edges() {
                nearest = nearest.min(nearest_on_segment(position, from, to).distance_squared(position));
                let rises = to.y > position.y;
                if (from.y > position.y) != rises && ((to - from).perp_dot(position - from) > 0.0) == rises {
                    winding += if rises { 1 } else { -1 };
                }
            }
            region.depths[index] = if winding == 0 { -nearest.sqrt() } else { nearest.sqrt() };
        }
        region
    }

    /// Everything within `width / 2` of a path.
    pub fn from_stroke(path: &[DVec2], width: f64) -> Result<Self> {
        let mut region = Self::blank(
            Area::from_points(path.iter().copied()).expanded(width / 2.0),
            width / CELLS_ACROSS_A_STROKE,
        );
        ensure!(
            region.cell_size < 2.0 * width / CELLS_ACROSS_A_STROKE,
            "the stroke is too long for its width; draw it wider, or in parts"
        );
        for (&from, &to) in path.iter().zip(path.iter().skip(1).chain(path.last())) {
            for index in
                region.cells_in(Area::from_points([from, to]).expanded(width / 2.0 + 2.0 * region.cell_size))
            {
                let position = region.cell_position(index);
                region.depths[index] = region.depths[index]
                    .max(width / 2.0 - nearest_on_segment(position, from, to).distance(position));
            }
        }
        Ok(region)
    }

    fn blank(area: Area, wanted_cell_size: f64) -> Self {
        let cell_size = wanted_cell_size.max((area.max - area.min).max_element() / MAX_CELLS).max(0.01);
        let Area { min, max } = area.expanded(BORDER * cell_size);
        let size = ((max - min) / cell_size).ceil().as_ivec2().max(IVec2::ONE) + 1;
        Self { cell_size, origin: min, size, depths: vec![-2.0 * cell_size; size.element_product() as usize] }
    }

    pub(crate) fn cell_position(&self, index: usize) -> DVec2 {
        self.origin
            + IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x).as_dvec2() * self.cell_size
    }

    fn cell_at(&self, position: DVec2) -> IVec2 {
        ((position - self.origin) / self.cell_size).round().as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    pub(super) fn nearest_cell(&self, position: DVec2) -> usize {
        self.cell_at(position).dot(IVec2::new(1, self.size.x)) as usize
    }

    pub(super) fn cells_in(&self, area: Area) -> impl Iterator<Item = usize> + use<> {
        let (first, last) = (self.cell_at(area.min), self.cell_at(area.max));
        let width = self.size.x;
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| (y * width + x) as usize))
    }

    pub(crate) fn depth_inside(&self, position: DVec2) -> f64 {
        let in_cells = ((position - self.origin) / self.cell_size)
            .max(DVec2::ZERO)
            .min((self.size - 1).as_dvec2() - 1e-6);
        let corner = in_cells.as_ivec2().dot(IVec2::new(1, self.size.x)) as usize;
        let fraction = in_cells.fract();
        let row =
            |first: usize| self.depths[first] * (1.0 - fraction.x) + self.depths[first + 1] * fraction.x;
        row(corner) * (1.0 - fraction.y) + row(corner + self.size.x as usize) * fraction.y
    }

    /// The distance that a ray from inside travels before it leaves the region, found by sphere tracing.
    pub(super) fn ray_march(&self, from: DVec2, direction: DVec2) -> f64 {
        let mut distance = 0.0;
        loop {
            let depth = self.depth_inside(from + direction * distance);
            distance += depth;
            if depth < 0.05 * self.cell_size {
                return distance.max(0.1 * self.cell_size);
            }
        }
    }
}
