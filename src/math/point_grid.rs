//! A hash grid that finds the things at a position, allowing for rounding.

use std::collections::BTreeMap;

use glam::DVec2;

pub(crate) struct PointGrid<T> {
    tolerance: f64,
    cells: BTreeMap<[i32; 2], Vec<(DVec2, T)>>,
}

fn cell_of(position: DVec2) -> [i32; 2] {
    position.floor().as_ivec2().to_array()
}

impl<T> PointGrid<T> {
    pub fn new(things: impl IntoIterator<Item = (DVec2, T)>, tolerance: f64) -> Self {
        let mut cells = BTreeMap::<_, Vec<_>>::new();
        for thing in things {
            cells.entry(cell_of(thing.0)).or_default().push(thing);
        }
        Self { tolerance, cells }
    }

    pub fn at(&self, position: DVec2) -> impl Iterator<Item = &T> {
        let [[west, south], [east, north]] =
            [-self.tolerance, self.tolerance].map(|reach| cell_of(position + reach));
        let cells = (west..=east).flat_map(move |x| (south..=north).map(move |y| [x, y]));
        let near = cells.filter_map(|cell| self.cells.get(&cell)).flatten();
        near.filter(move |thing| thing.0.distance(position) < self.tolerance).map(|thing| &thing.1)
    }
}
