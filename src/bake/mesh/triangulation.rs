//! Triangles whose corners are samples of a square, and the samples that each one covers.

use std::ops::RangeInclusive;

use glam::IVec2;

/// A sample's index: rows from the south, each from the west.
pub(super) type SampleIndex = u32;
/// Its corners run anticlockwise.
pub(super) type Triangle = [SampleIndex; 3];

pub(super) struct Triangulation {
    /// The number of samples along one side.
    pub side: i32,
    /// For each sample, the other two corners of each triangle that uses it.
    fans: Vec<Vec<[SampleIndex; 2]>>,
}

impl Triangulation {
    /// Two triangles over the whole square.
    pub fn new(side: i32) -> Self {
        let mut mesh = Self { side, fans: vec![Vec::new(); (side * side) as usize] };
        let [south_west, south_east, north_east, north_west] =
            [(0, 0), (1, 0), (1, 1), (0, 1)].map(|corner| mesh.index_at(IVec2::from(corner) * (side - 1)));
        mesh.replace(&[], &[[south_west, south_east, north_east], [south_west, north_east, north_west]]);
        mesh
    }

    pub fn index_at(&self, position: IVec2) -> SampleIndex {
        (position.y * self.side + position.x) as SampleIndex
    }

    pub fn position(&self, vertex: SampleIndex) -> IVec2 {
        IVec2::new((vertex % self.side as u32) as i32, (vertex / self.side as u32) as i32)
    }

    pub fn is_vertex(&self, vertex: SampleIndex) -> bool {
        !self.fans[vertex as usize].is_empty()
    }

    /// The third corner of the triangle on the left of an edge.
    pub fn apex(&self, from: SampleIndex, to: SampleIndex) -> Option<SampleIndex> {
        self.fans[from as usize].iter().find(|others| others[0] == to).map(|others| others[1])
    }

    pub fn fan(&self, vertex: SampleIndex) -> impl Iterator<Item = Triangle> {
        self.fans[vertex as usize].iter().map(move |&[next, last]| [vertex, next, last])
    }

    /// The neighbours of a vertex that is not on the border, anticlockwise from `first`.
    pub fn ring(&self, vertex: SampleIndex, first: SampleIndex) -> impl Iterator<Item = SampleIndex> {
        std::iter::successors(Some(first), move |&last| self.apex(vertex, last).filter(|&next| next != first))
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        (0..self.fans.len() as SampleIndex)
            .flat_map(|vertex| self.fan(vertex))
            .filter(|&[a, b, c]| a < b && a < c)
    }

    pub fn replace(&mut self, old: &[Triangle], new: &[Triangle]) {
        let rotations = |&[a, b, c]: &Triangle| [[a, b, c], [b, c, a], [c, a, b]];
        for [vertex, next, _] in old.iter().flat_map(rotations) {
            self.fans[vertex as usize].retain(|others| others[0] != next);
        }
        for [vertex, next, last] in new.iter().flat_map(rotations) {
            self.fans[vertex as usize].push([next, last]);
        }
    }
}

/// Twice the area; negative if the corners run clockwise.
pub(super) fn doubled_area([a, b, c]: [IVec2; 3]) -> i32 {
    (b - a).perp_dot(c - a)
}

/// The samples inside a triangle or on its edges, as a range of columns for each row.
pub(super) fn scanlines(mut corners: [IVec2; 3]) -> impl Iterator<Item = (i32, RangeInclusive<i32>)> {
    // An edge misses a sample by at least 1/512, or not at all.
    const EPSILON: f32 = 1e-3;
    for (one, other) in [(0, 1), (1, 2), (0, 1)] {
        if corners[one].y > corners[other].y {
            corners.swap(one, other);
        }
    }
    let [low, middle, high] = corners;
    let x_per_row = |from: IVec2, to: IVec2| (to.x - from.x) as f32 / (to.y - from.y).max(1) as f32;
    let long = x_per_row(low, high);
    let lower = x_per_row(low, middle);
    let upper = x_per_row(middle, high);
    (low.y..high.y + 1).map(move |y| {
        let one = low.x as f32 + long * (y - low.y) as f32;
        let other = middle.x as f32 + if y < middle.y { lower } else { upper } * (y - middle.y) as f32;
        let (west, east) = if one < other { (one, other) } else { (other, one) };
        (y, (west + 1.0 - EPSILON) as i32..=(east + EPSILON) as i32)
    })
}
