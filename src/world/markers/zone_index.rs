//! A hierarchical hash grid of zones. Each lies in the finest level whose cells are as wide as it is, so it enters at
//! most four cells, and a query reads one cell of each level that is in use.

use std::sync::Arc;

use glam::{DVec2, IVec2, Vec2};

use super::PlacedMarker;
use crate::math::hash;

const FINEST_CELL_METRES: f64 = 32.0;
/// Each level's cells are this many times as wide as the last's.
const LEVEL_RATIO: f64 = 4.0;

#[derive(Debug)]
struct ZoneEntry {
    min: Vec2,
    max: Vec2,
    marker: Arc<PlacedMarker>,
}

#[derive(Debug)]
struct ZoneLevel {
    cells_per_metre: f64,
    /// Where each bucket starts in `entries`, and where the last ends. The buckets are a power of two in number.
    starts: Vec<u32>,
    entries: Vec<ZoneEntry>,
}

#[derive(Debug)]
pub(super) struct ZoneIndex(Vec<ZoneLevel>);

fn bucket_of(cell: IVec2, buckets: usize) -> usize {
    hash::of_cell(cell, 0) as usize & (buckets - 1)
}

impl ZoneLevel {
    fn of(zones: &[&Arc<PlacedMarker>], cell_metres: f64) -> Self {
        let cells_per_metre = 1.0 / cell_metres;
        let buckets = (4 * zones.len()).next_power_of_two();
        let mut placed = Vec::new();
        for &marker in zones {
            let bounds = marker.bounds();
            let [first, last] = [bounds.min, bounds.max].map(|at| (at * cells_per_metre).floor().as_ivec2());
            let mut own = [first, first.with_x(last.x), first.with_y(last.y), last]
                .map(|cell| bucket_of(cell, buckets))
                .to_vec();
            own.sort_unstable();
            own.dedup();
            // Rounding to `f32` is monotonic, so a point inside the box stays inside.
            let entry =
                || ZoneEntry { min: bounds.min.as_vec2(), max: bounds.max.as_vec2(), marker: marker.clone() };
            placed.extend(own.into_iter().map(|bucket| (bucket, entry())));
        }
        placed.sort_by_key(|entry| entry.0);
        let starts =
            (0..=buckets).map(|bucket| placed.partition_point(|entry| entry.0 < bucket) as u32).collect();
        Self { cells_per_metre, starts, entries: placed.into_iter().map(|entry| entry.1).collect() }
    }

    fn entries_at(&self, position: DVec2) -> &[ZoneEntry] {
        let bucket = bucket_of((position * self.cells_per_metre).floor().as_ivec2(), self.starts.len() - 1);
        &self.entries[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }
}

impl ZoneIndex {
    pub fn of<'a>(markers: impl Iterator<Item = &'a Arc<PlacedMarker>>) -> Self {
        let mut rest = Vec::from_iter(markers.filter(|marker| marker.is_zone()));
        let mut levels = Vec::new();
        let mut cell_metres = FINEST_CELL_METRES;
        while !rest.is_empty() {
            let fitting =
                Vec::from_iter(rest.extract_if(.., |zone| zone.bounds().size().max_element() < cell_metres));
            if !fitting.is_empty() {
                levels.push(ZoneLevel::of(&fitting, cell_metres));
            }
            cell_metres *= LEVEL_RATIO;
        }
        Self(levels)
    }

    /// The zones whose bounds hold a position.
    pub fn near(&self, position: DVec2) -> impl Iterator<Item = &PlacedMarker> {
        let point = position.as_vec2();
        let entries = self.0.iter().flat_map(move |level| level.entries_at(position));
        entries
            .filter(move |entry| !(point.cmplt(entry.min) | point.cmpgt(entry.max)).any())
            .map(|entry| &*entry.marker)
    }
}
