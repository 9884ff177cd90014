//! Triangles whose corners are samples of a square, and the samples that each one covers.

use std::ops::RangeInclusive;

use glam::IVec2;

/// A sample's index: rows from the south, each from the west.
pub(super) type SampleIndex = u32;
/// Anticlockwise.
pub(super) type Triangle = [SampleIndex; 3];

pub(super) struct Triangulation {
    /// The samples along one side.
    pub side: i32,
    /// For each node, the other two corners of each triangle that it is a corner of.
    fans: Vec<Vec<[SampleIndex; 2]>>,
}

impl Triangulation {
    /// Two triangles over the whole square.
    pub fn new(side: i32) -> Self {
        let mut whole = Self { side, fans: vec![Vec::new(); (side * side) as usize] };
        let [south_west, south_east, north_east, north_west] =
            [(0, 0), (1, 0), (1, 1), (0, 1)].map(|corner| whole.index_at(IVec2::from(corner) * (side - 1)));
        whole.replace(&[], &[[south_west, south_east, north_east], [south_west, north_east, north_west]]);
        whole
    }

    pub fn index_at(&self, place: IVec2) -> SampleIndex {
        (place.y * self.side + place.x) as SampleIndex
    }

    pub fn position(&self, node: SampleIndex) -> IVec2 {
        IVec2::new((node % self.side as u32) as i32, (node / self.side as u32) as i32)
    }

    pub fn is_vertex(&self, node: SampleIndex) -> bool {
        !self.fans[node as usize].is_empty()
    }

    /// The third corner of the triangle on the left of an edge.
    pub fn apex(&self, from: SampleIndex, to: SampleIndex) -> Option<SampleIndex> {
        self.fans[from as usize].iter().find(|others| others[0] == to).map(|others| others[1])
    }

    pub fn fan(&self, node: SampleIndex) -> impl Iterator<Item = Triangle> {
        self.fans[node as usize].iter().map(move |&[next, last]| [node, next, last])
    }

    /// The neighbours of a vertex that is not on the border, anticlockwise from `first`.
    pub fn ring(&self, node: SampleIndex, first: SampleIndex) -> impl Iterator<Item = SampleIndex> {
        std::iter::successors(Some(first), move |&last| self.apex(node, last).filter(|&next| next != first))
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        (0..self.fans.len() as SampleIndex)
            .flat_map(|node| self.fan(node))
            .filter(|&[a, b, c]| a < b && a < c)
    }

    pub fn replace(&mut self, old: &[Triangle], new: &[Triangle]) {
        let turns = |&[a, b, c]: &Triangle| [[a, b, c], [b, c, a], [c, a, b]];
        for [node, next, _] in old.iter().flat_map(turns) {
            self.fans[node as usize].retain(|others| others[0] != next);
        }
        for [node, next, last] in new.iter().flat_map(turns) {
            self.fans[node as usize].push([next, last]);
        }
    }
}

/// Twice the area; negative if the corners run clockwise.
pub(super) fn doubled_area([a, b, c]: [IVec2; 3]) -> i32 {
    (b - a).perp_dot(c - a)
}

/// Each row of samples in a triangle or on its edges.
pub(super) fn scanlines(mut corners: [IVec2; 3]) -> impl Iterator<Item = (i32, RangeInclusive<i32>)> {
    // An edge misses a sample by at least 1/512, or not at all.
    const SLACK: f32 = 1e-3;
    for (one, other) in [(0, 1), (1, 2), (0, 1)] {
        if corners[one].y > corners[other].y {
            corners.swap(one, other);
        }
    }
    let [low, middle, high] = corners;
    let lean = |from: IVec2, to: IVec2| (to.x - from.x) as f32 / (to.y - from.y).max(1) as f32;
    let (long, lower, upper) = (lean(low, high), lean(low, middle), lean(middle, high));
    (low.y..high.y + 1).map(move |y| {
        let one = low.x as f32 + long * (y - low.y) as f32;
        let other = middle.x as f32 + if y < middle.y { lower } else { upper } * (y - middle.y) as f32;
        let (west, east) = if one < other { (one, other) } else { (other, one) };
        (y, (west + 1.0 - SLACK) as i32..=(east + SLACK) as i32)
    })
}
