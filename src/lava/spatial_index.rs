//! A spatial hash grid of the shapes' bounds in space and time, so that a query among a thousand tests only a few.

use std::sync::Arc;

use glam::{DVec2, IVec2, Vec2, Vec3};

use super::{Area, PlacedShape, Shape};

const CELL_METRES: f32 = 16.0;
/// The grid's side in cells. It wraps around, so it serves a map of any size.
const SIDE: i32 = 128;
/// This budget is divided among a shape's entries. An entry over budget goes in `oversized`, which every query tests.
const MAX_CELLS_PER_SHAPE: f32 = 256.0;
/// The maximum number of time spans that a moving shape is split into, each with its own bounds.
const MAX_TIME_SPANS: f32 = 16.0;
const METRES_PER_TIME_SPAN: f32 = 8.0;

/// A repeating shape's cycle is cut into this many slices, each with its own bounds.
const SLICES: usize = u32::BITS as usize;

/// The minimum and maximum corners of a repeating shape's bounds, in each slice of its cycle.
pub(super) type CycleBounds = [[Vec2; 2]; SLICES];

/// A repeating shape that enters a cell.
#[derive(Clone, Debug)]
struct CycleEntry {
    slices_per_second: f64,
    /// A bit for each slice in which it touches the cell.
    slices: u32,
    shape: u32,
    bounds: Arc<CycleBounds>,
}

/// What may cover one cell, or for `oversized` any.
#[derive(Clone, Debug, Default)]
struct Candidates {
    keyed: Vec<ShapeIndexEntry>,
    repeating: Vec<CycleEntry>,
}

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
    cells: Vec<Candidates>,
    oversized: Candidates,
}

fn cell_of(point: Vec2) -> IVec2 {
    (point / CELL_METRES).floor().as_ivec2()
}

/// The slots of the cells that a box touches, or `None` if they are more than `max_cells`.
fn slots_under([min, max]: [Vec2; 2], max_cells: f32) -> Option<impl Iterator<Item = usize>> {
    let (first, last) = (cell_of(min), cell_of(max));
    let slots = (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| slot(IVec2::new(x, y))));
    (((max - min) / CELL_METRES + 1.0).element_product() <= max_cells).then_some(slots)
}

fn slot(cell: IVec2) -> usize {
    let wrapped = cell & (SIDE - 1);
    (wrapped.y * SIDE + wrapped.x) as usize
}

fn entries(shape: usize, placed: &PlacedShape) -> Vec<ShapeIndexEntry> {
    let Shape { centre, pivot, shift, turn, .. } = &placed.shape;
    let arm = pivot.map_or(0.0, |pivot| pivot.distance(*centre)) as f32;
    let slides = shift.0.windows(2).map(|pair| (pair[0].0, pair[1].0, pair[0].1.distance(pair[1].1)));
    let arcs = turn
        .0
        .windows(2)
        .map(|pair| (pair[0].0, pair[1].0, (pair[1].1 - pair[0].1).abs().to_radians() * arm));
    let (first, last, travel) =
        slides.chain(arcs).fold((f32::MAX, f32::MIN, 0.0), |so_far, (from, to, metres)| {
            (so_far.0.min(from), so_far.1.max(to), so_far.2 + metres)
        });
    let spans = f64::from((travel / METRES_PER_TIME_SPAN).ceil().min(MAX_TIME_SPANS));
    let [first, last] = [first, last].map(f64::from);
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

fn cycle_bounds(placed: &PlacedShape, period: f64) -> Arc<CycleBounds> {
    // Slices overlap a little, since a query finds its slice by other arithmetic than the shape finds its time.
    const OVERLAP: f64 = 1e-3;
    Arc::new(std::array::from_fn(|slice| {
        let [from, until] =
            [-OVERLAP, 1.0 + OVERLAP].map(|edge| (slice as f64 + edge) * period / SLICES as f64);
        let mut area = placed.bounds_in_cycle([from, until]);
        if slice == 0 || slice == SLICES - 1 {
            let other_end = if slice == 0 { period } else { 0.0 };
            area = area.union(placed.bounds_in_cycle([other_end - OVERLAP, other_end + OVERLAP]));
        }
        let Area { min, max } = area.expanded(1e-6);
        [min.as_vec2(), max.as_vec2()]
    }))
}

impl Candidates {
    /// The topmost of these that lies above `above`, and for which `covers` is true.
    fn topmost(
        &self,
        query: Vec3,
        seconds: f64,
        above: Option<u32>,
        covers: &impl Fn(usize) -> bool,
    ) -> Option<u32> {
        let higher = self.keyed.iter().rev().take_while(|entry| Some(entry.shape) > above);
        let near = higher.filter(|entry| !(query.cmplt(entry.min) | query.cmpgt(entry.max)).any());
        let above = near.map(|entry| entry.shape).find(|&shape| covers(shape as usize)).or(above);
        let point = query.truncate();
        let is_near = |entry: &&CycleEntry| {
            let slice = (seconds * entry.slices_per_second).floor() as i64 as usize % SLICES;
            entry.slices >> slice & 1 == 1 && {
                let [min, max] = entry.bounds[slice];
                !(point.cmplt(min) | point.cmpgt(max)).any()
            }
        };
        let higher = self.repeating.iter().rev().take_while(|entry| Some(entry.shape) > above);
        higher.filter(is_near).map(|entry| entry.shape).find(|&shape| covers(shape as usize)).or(above)
    }
}

impl ShapeIndex {
    pub fn of(shapes: &[Arc<PlacedShape>]) -> Self {
        let cells = vec![Candidates::default(); (SIDE * SIDE) as usize];
        let mut index = Self { cells, oversized: Candidates::default() };
        for (shape, placed) in shapes.iter().enumerate() {
            match placed.shape.repeat {
                Some(period) => index.insert_repeating(shape as u32, placed, period.into()),
                None => index.insert_keyed(entries(shape, placed)),
            }
        }
        index
    }

    fn insert_keyed(&mut self, entries: Vec<ShapeIndexEntry>) {
        let max_cells = MAX_CELLS_PER_SHAPE / entries.len() as f32;
        for entry in entries {
            match slots_under([entry.min.truncate(), entry.max.truncate()], max_cells) {
                Some(slots) => slots.for_each(|slot| self.cells[slot].keyed.push(entry)),
                None => self.oversized.keyed.push(entry),
            }
        }
    }

    fn insert_repeating(&mut self, shape: u32, placed: &PlacedShape, period: f64) {
        let bounds = placed.cycle_bounds.get_or_init(|| cycle_bounds(placed, period));
        for (slice, &corners) in bounds.iter().enumerate() {
            let mark =
                |entries: &mut Vec<CycleEntry>| match entries.last_mut().filter(|last| last.shape == shape) {
                    Some(entry) => entry.slices |= 1 << slice,
                    None => entries.push(CycleEntry {
                        slices_per_second: SLICES as f64 / period,
                        slices: 1 << slice,
                        shape,
                        bounds: bounds.clone(),
                    }),
                };
            match slots_under(corners, MAX_CELLS_PER_SHAPE / 4.0) {
                Some(slots) => slots.for_each(|slot| mark(&mut self.cells[slot].repeating)),
                None => mark(&mut self.oversized.repeating),
            }
        }
    }

    /// The topmost shape near a point for which `covers` is true.
    pub fn topmost(&self, point: DVec2, seconds: f64, covers: impl Fn(usize) -> bool) -> Option<usize> {
        let query = point.extend(seconds).as_vec3();
        let small = self.cells[slot(cell_of(query.truncate()))].topmost(query, seconds, None, &covers);
        self.oversized.topmost(query, seconds, small, &covers).map(|shape| shape as usize)
    }
}
