//! Lava that repeats. It burns a cell again and again for ever, so a tile keeps the shapes, and not times.

use glam::{DVec2, IVec2};

use super::tile::{NavHeights, WalkableRows};
use super::{CELL_METRES, CELLS, NavTile};
use crate::error::Result;
use crate::lava::{Area, Kind, LavaShapes, MAX_SIZE, PlacedShape, Shape};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hazards {
    /// The walkable cells if the hazards are left out.
    pub rows: WalkableRows,
    /// The shapes that repeat near the tile, with those that they overlap.
    pub shapes: LavaShapes,
}

/// A round clearing that holds a repeating one at all times.
fn whole_path_of(clearing: &PlacedShape) -> Shape {
    /// A round outline passes this far inside its control points, at most.
    const SMOOTHING: f64 = 1.06;
    let path = clearing.bounds(0.0, f64::INFINITY);
    let radius = (SMOOTHING * path.size().length() / 2.0).min(MAX_SIZE);
    Shape::new(Kind::Clearing, path.centre().x, path.centre().y, radius)
}

/// Splits the shapes that reach an area into those that burn a cell for good, and the hazards with the shapes that they
/// overlap. Lava that a repeating clearing uncovers is left to the hazards.
pub(crate) fn split_hazards(shapes: &LavaShapes, area: Area) -> Result<(LavaShapes, LavaShapes)> {
    let part_in = |placed: &PlacedShape, area: Area| placed.bounds(0.0, f64::MAX).intersection(area);
    let near = shapes.filtered(|placed| part_in(placed, area).is_some());
    let mut lasting =
        near.filtered(|placed| placed.shape.repeat.is_none() || placed.shape.kind == Kind::Clearing);
    let mut paths = Vec::new();
    for placed in near.iter().filter(|placed| placed.shape.repeat.is_some()) {
        if placed.shape.kind == Kind::Clearing {
            lasting.change(placed.id, |shape| *shape = whole_path_of(placed))?;
        }
        paths.extend(part_in(lasting.get(placed.id).unwrap_or(placed), area));
    }
    Ok((lasting, near.filtered(|placed| paths.iter().any(|&path| part_in(placed, path).is_some()))))
}

/// The shapes as they lie on one tile's walkable surface.
pub(super) struct HazardQuery<'a> {
    pub tile: &'a NavTile,
    pub shapes: &'a LavaShapes,
    pub heights: &'a NavHeights,
}

impl HazardQuery<'_> {
    /// Lava is tested at the cells' centres, and may reach almost to the next.
    fn clearance(&self) -> f64 {
        f64::from(self.tile.agent.radius) + CELL_METRES
    }

    /// A cell's centre and its height. One beyond the tile has the height of the nearest inside it.
    fn surface(&self, cell: IVec2) -> (DVec2, f64) {
        let inside = cell.clamp(IVec2::ZERO, IVec2::splat(CELLS - 1));
        let position = self.tile.coord.south_west() + (cell.as_dvec2() + 0.5) * CELL_METRES;
        (position, self.heights.height(inside, inside.as_dvec2() + 0.5))
    }

    /// Lava that lies on the ground passes under a prop's deck.
    fn burns(&self, cell: IVec2, seconds: f64) -> bool {
        let (position, height) = self.surface(cell);
        self.shapes
            .lava_shape_at(position, height, seconds)
            .is_some_and(|placed| placed.shape.level.is_some() || !self.heights.is_on_prop(cell))
    }

    /// Closes the cells that are within the agent's radius of the hazards' lava at a time.
    pub fn block(&self, is_walkable: &mut [bool], seconds: f64) {
        let reach = (self.clearance() / CELL_METRES).ceil() as i32;
        let gap = |offset: IVec2| (offset.abs() - 1).max(IVec2::ZERO).as_dvec2().length() * CELL_METRES;
        let half_widths = Vec::from_iter((-reach..=reach).filter_map(|dy| {
            Some((dy, (0..=reach).rfind(|&dx| gap(IVec2::new(dx, dy)) < self.clearance())?))
        }));
        // Under a repeating clearing, the lava that matters lies where the clearing is at other times.
        let repeating = self.shapes.iter().filter(|placed| placed.shape.repeat.is_some());
        let areas = repeating.map(|placed| match placed.shape.kind {
            Kind::Clearing => {
                let Shape { centre, size, .. } = whole_path_of(placed);
                Area::from_points([centre]).expanded(size)
            }
            _ => placed.bounds(seconds, seconds),
        });
        let side = CELLS + 2 * reach;
        let mut is_tested = vec![false; (side * side) as usize];
        for Area { min, max } in
            areas.filter_map(|area| area.intersection(self.tile.coord.area().expanded(self.clearance())))
        {
            let [first, last] = [min, max].map(|corner| {
                let cell = ((corner - self.tile.coord.south_west()) / CELL_METRES).floor().as_ivec2();
                cell.clamp(IVec2::splat(-reach), IVec2::splat(CELLS + reach - 1))
            });
            for cell in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
                let was_tested = &mut is_tested[((cell.y + reach) * side + cell.x + reach) as usize];
                if std::mem::replace(was_tested, true) || !self.burns(cell, seconds) {
                    continue;
                }
                for &(dy, half_width) in
                    half_widths.iter().filter(|row| (0..CELLS).contains(&(cell.y + row.0)))
                {
                    let [start, end] = [cell.x - half_width, cell.x + half_width + 1]
                        .map(|x| ((cell.y + dy) * CELLS + x.clamp(0, CELLS)) as usize);
                    is_walkable[start..end].fill(false);
                }
            }
        }
    }

    /// When the hazards first come within the agent's radius of a cell.
    pub fn first_burn(&self, cell: IVec2) -> Option<f64> {
        const DIRECTIONS: u32 = 16;
        let (centre, height) = self.surface(cell);
        let pools = self.heights.is_on_prop(cell).then(|| {
            self.shapes.filtered(|placed| placed.shape.level.is_some() || placed.shape.kind == Kind::Clearing)
        });
        let ring = (0..DIRECTIONS).map(|step| {
            let (north, east) = libm::sincos(std::f64::consts::TAU * f64::from(step) / f64::from(DIRECTIONS));
            centre + DVec2::new(east, north) * self.clearance()
        });
        let shapes = pools.as_ref().unwrap_or(self.shapes);
        ring.chain([centre]).filter_map(|position| shapes.first_burn(position, height)).reduce(f64::min)
    }
}
