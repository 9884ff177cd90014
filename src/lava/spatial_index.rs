//! A spatial hash grid of the shapes' bounds in space and time, so that a query among a thousand tests only a few.

use std::sync::Arc;

use glam::{DVec2, IVec2, Vec3};

use super::{Area, PlacedShape};

const CELL_METRES: f32 = 16.0;
/// The grid's side in cells. It wraps around, so it serves a map of any size.
const SIDE: i32 = 128;
/// This budget is divided among a shape's entries. An entry over budget goes in `oversized`, which every query tests.
const MAX_CELLS_PER_SHAPE: f32 = 256.0;
/// The maximum number of time spans that a moving shape is split into, each with its own bounds.
const MAX_TIME_SPANS: f32 = 16.0;
const METRES_PER_TIME_SPAN: f32 = 8.0;

/// A bounding box in x, y and time.
#[derive(Clone, Copy, Debug)]
struct ShapeIndexEntry {
    min: Vec3,
    max: Vec3,
    shape: u32,
}

/// Every list of entries is in stacking order.
#[derive(Clone, Debug)]
pub(super) struct ShapeIndex {
    cells: Vec<Vec<ShapeIndexEntry>>,
    oversized: Vec<ShapeIndexEntry>,
}

fn cell_of(point: Vec3) -> IVec2 {
    (point.truncate() / CELL_METRES).floor().as_ivec2()
}

fn slot(cell: IVec2) -> usize {
    let wrapped = cell & (SIDE - 1);
    (wrapped.y * SIDE + wrapped.x) as usize
}

fn entries(shape: usize, placed: &PlacedShape) -> Vec<ShapeIndexEntry> {
    let keys = &placed.shape.shift.0;
    let travel: f32 = keys.windows(2).map(|pair| pair[0].1.distance(pair[1].1)).sum();
    let spans = f64::from((travel / METRES_PER_TIME_SPAN).ceil().min(MAX_TIME_SPANS));
    let [first, last] = [keys.first(), keys.last()].map(|key| key.map_or(0.0, |key| f64::from(key.0)));
    let appears = placed.shape.appears.map_or(f64::NEG_INFINITY, f64::from);
    let ends = placed.shape.ends.map_or(f64::INFINITY, f64::from);
    let cuts =
        (1..spans as u32).map(|cut| (first + (last - first) * f64::from(cut) / spans).clamp(appears, ends));
    let times: Vec<f64> = [appears].into_iter().chain(cuts).chain([ends]).collect();
    let entry = |span: &[f64]| {
        // Rounding to `f32` is monotonic, so a point inside the box stays inside.
        let Area { min, max } = placed.bounds(span[0], span[1]).expanded(1e-6);
        ShapeIndexEntry {
            min: min.extend(span[0]).as_vec3(),
            max: max.extend(span[1]).as_vec3(),
            shape: shape as u32,
        }
    };
    times.windows(2).map(entry).collect()
}

impl ShapeIndex {
    pub fn of(shapes: &[Arc<PlacedShape>]) -> Self {
        let mut index = Self { cells: vec![Vec::new(); (SIDE * SIDE) as usize], oversized: Vec::new() };
        for (shape, placed) in shapes.iter().enumerate() {
            let shape_entries = entries(shape, placed);
            let max_cells = MAX_CELLS_PER_SHAPE / shape_entries.len() as f32;
            for entry in shape_entries {
                index.insert(entry, max_cells);
            }
        }
        index
    }

    fn insert(&mut self, entry: ShapeIndexEntry, max_cells: f32) {
        let ShapeIndexEntry { min, max, .. } = entry;
        if ((max - min).truncate() / CELL_METRES + 1.0).element_product() > max_cells {
            self.oversized.push(entry);
            return;
        }
        let (first, last) = (cell_of(min), cell_of(max));
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                self.cells[slot(IVec2::new(x, y))].push(entry);
            }
        }
    }

    /// The topmost shape near a point for which `covers` is true.
    pub fn topmost(&self, point: DVec2, seconds: f64, covers: impl Fn(usize) -> bool) -> Option<usize> {
        let query = point.extend(seconds).as_vec3();
        let search = |entries: &[ShapeIndexEntry], above: Option<u32>| {
            let higher = entries.iter().rev().take_while(|entry| Some(entry.shape) > above);
            let near = higher.filter(|entry| !(query.cmplt(entry.min) | query.cmpgt(entry.max)).any());
            near.map(|entry| entry.shape).find(|&shape| covers(shape as usize))
        };
        let small = search(&self.cells[slot(cell_of(query))], None);
        search(&self.oversized, small).or(small).map(|shape| shape as usize)
    }
}
