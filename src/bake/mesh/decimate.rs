//! Decimates a mesh by vertex removal, edge collapse and edge flips, keeping it inside its error envelope.
//!
//! Greedy insertion puts vertices on extremes and never revisits them. Here the remaining vertices relax to the
//! position and height of least squared error, above or below the ground, which leaves room to remove more.

use glam::IVec2;

use super::error_envelope::{ErrorEnvelope, HeightVertex, VertexFit};
use super::triangulation::{SampleIndex, Triangle, Triangulation, doubled_area};

/// More passes would save another 4%, and take twice as long.
const PASSES: usize = 2;
/// No new triangle is longer than this many times its width.
const MAX_ASPECT_RATIO: i32 = 12;
/// A larger hole takes too long to fill.
const MAX_RING_LENGTH: usize = 12;

pub(super) struct Decimator<'a> {
    envelope: &'a ErrorEnvelope<'a>,
    pub mesh: Triangulation,
    /// The mesh's height at each vertex.
    pub heights: Vec<f32>,
    /// Marks the vertices whose neighbourhood has changed since they were last visited.
    dirty: Vec<bool>,
}

fn is_well_shaped([a, b, c]: [IVec2; 3]) -> bool {
    let longest = (b - a).length_squared().max((c - b).length_squared()).max((a - c).length_squared());
    doubled_area([a, b, c]) * MAX_ASPECT_RATIO >= longest
}

impl<'a> Decimator<'a> {
    pub fn run(envelope: &'a ErrorEnvelope, mesh: Triangulation) -> Self {
        let heights = envelope.heights.to_vec();
        let dirty = vec![true; envelope.heights.len()];
        let mut decimator = Self { envelope, mesh, heights, dirty };
        for _ in 0..PASSES {
            for vertex in 0..envelope.heights.len() as SampleIndex {
                if decimator.is_movable(vertex) && std::mem::take(&mut decimator.dirty[vertex as usize]) {
                    decimator.improve(vertex);
                }
            }
        }
        decimator
    }

    fn is_movable(&self, vertex: SampleIndex) -> bool {
        self.mesh.is_vertex(vertex) && !self.envelope.pinned[vertex as usize]
    }

    fn corner(&self, vertex: SampleIndex) -> HeightVertex {
        (self.mesh.position(vertex), self.heights[vertex as usize])
    }

    fn squared_error(&self, triangle: Triangle) -> Option<f64> {
        self.envelope.squared_error(triangle.map(|vertex| self.corner(vertex)))
    }

    fn error_if_well_shaped(&self, triangle: Triangle) -> Option<f64> {
        if !is_well_shaped(triangle.map(|vertex| self.mesh.position(vertex))) {
            return None;
        }
        self.squared_error(triangle)
    }

    fn replace(&mut self, old: &[Triangle], new: &[Triangle]) {
        self.mesh.replace(old, new);
        for &vertex in new.as_flattened() {
            self.dirty[vertex as usize] = true;
        }
    }

    fn ring(&self, vertex: SampleIndex) -> Vec<SampleIndex> {
        self.mesh.fan(vertex).take(1).flat_map(|[_, first, _]| self.mesh.ring(vertex, first)).collect()
    }

    fn improve(&mut self, vertex: SampleIndex) {
        let ring = self.ring(vertex);
        if self.remove(vertex, &ring) || ring.iter().any(|&other| self.collapse_edge(vertex, other)) {
            return;
        }
        for other in ring {
            self.flip_edge(vertex, other);
        }
        self.relax(vertex);
    }

    /// Removes a vertex if the hole that it leaves has a triangulation inside the envelope.
    fn remove(&mut self, vertex: SampleIndex, ring: &[SampleIndex]) -> bool {
        let mut table = HoleFillTable::default();
        let count = ring.len();
        if count > MAX_RING_LENGTH || self.triangulate_hole(ring, 0, count - 1, &mut table).is_none() {
            return false;
        }
        let mut new = Vec::new();
        let mut chords = vec![(0, count - 1)];
        while let Some((from, to)) = chords.pop() {
            if let Some(Some((_, apex))) = table[from][to] {
                new.push([ring[from], ring[apex], ring[to]]);
                chords.extend([(from, apex), (apex, to)]);
            }
        }
        self.replace(&Vec::from_iter(self.mesh.fan(vertex)), &new);
        true
    }

    /// The minimum squared error of the part of a ring that a chord cuts off, by dynamic programming. Triangles that
    /// all run anticlockwise cannot overlap, so chords need no intersection test.
    fn triangulate_hole(
        &self,
        ring: &[SampleIndex],
        from: usize,
        to: usize,
        table: &mut HoleFillTable,
    ) -> Option<f64> {
        if to == from + 1 {
            return Some(0.0);
        }
        if table[from][to].is_none() {
            let through = |apex: usize| {
                let error = self.error_if_well_shaped([ring[from], ring[apex], ring[to]])?;
                Some((
                    error
                        + self.triangulate_hole(ring, from, apex, table)?
                        + self.triangulate_hole(ring, apex, to, table)?,
                    apex,
                ))
            };
            let best = (from + 1..to).filter_map(through).min_by(|a, b| a.0.total_cmp(&b.0));
            table[from][to] = Some(best);
        }
        table[from][to]?.map(|(error, _)| error)
    }

    /// Replaces two vertices with one, if it fits.
    fn collapse_edge(&mut self, vertex: SampleIndex, other: SampleIndex) -> bool {
        if !self.is_movable(other) {
            return false;
        }
        let ring = Vec::from_iter(
            self.mesh.ring(vertex, other).skip(2).chain(self.mesh.ring(other, vertex).skip(2)),
        );
        let [here, there] = [vertex, other].map(|vertex| self.mesh.position(vertex));
        let Some((position, fit)) = self.best_fit([(here + there) / 2, here], &ring) else { return false };
        self.replace_with_fan(position, fit, &ring, &[vertex, other]);
        true
    }

    fn flip_edge(&mut self, vertex: SampleIndex, other: SampleIndex) {
        let Some((left, right)) = self.mesh.apex(vertex, other).zip(self.mesh.apex(other, vertex)) else {
            return;
        };
        let old = [[vertex, other, left], [other, vertex, right]];
        let new = [[vertex, right, left], [other, left, right]];
        let gain = || {
            let after = self.error_if_well_shaped(new[0])? + self.error_if_well_shaped(new[1])?;
            Some(self.squared_error(old[0])? + self.squared_error(old[1])? - after)
        };
        if gain().is_some_and(|gain| gain > 1e-9) {
            self.replace(&old, &new);
        }
    }

    fn relax(&mut self, vertex: SampleIndex) {
        let ring = self.ring(vertex);
        let here = self.mesh.position(vertex);
        let nearest = ring.iter().map(|&other| self.mesh.position(other).chebyshev_distance(here)).min();
        let stride = (nearest.unwrap_or(0) as i32 / 4).max(1);
        let candidates = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y]
            .map(|direction| here + direction * stride);
        if let Some((position, fit)) = self
            .best_fit(candidates, &ring)
            .filter(|&(position, fit)| (position, fit.height) != self.corner(vertex))
        {
            self.replace_with_fan(position, fit, &ring, &[vertex]);
        }
    }

    fn best_fit(
        &self,
        candidates: impl IntoIterator<Item = IVec2>,
        ring: &[SampleIndex],
    ) -> Option<(IVec2, VertexFit)> {
        let ring = Vec::from_iter(ring.iter().map(|&vertex| self.corner(vertex)));
        let has_well_shaped_fan = |&position: &IVec2| {
            ring.iter()
                .zip(ring.iter().cycle().skip(1))
                .all(|(next, last)| is_well_shaped([position, next.0, last.0]))
        };
        let fits = candidates
            .into_iter()
            .filter(has_well_shaped_fan)
            .filter_map(|position| Some((position, self.envelope.fit_vertex(position, &ring)?)));
        fits.min_by(|a, b| a.1.squared_error.total_cmp(&b.1.squared_error))
    }

    /// Replaces the vertices `inside` a ring with a fan around one new vertex.
    fn replace_with_fan(
        &mut self,
        position: IVec2,
        fit: VertexFit,
        ring: &[SampleIndex],
        inside: &[SampleIndex],
    ) {
        let old = Vec::from_iter(inside.iter().flat_map(|&vertex| self.mesh.fan(vertex)));
        let centre = self.mesh.index_at(position);
        self.heights[centre as usize] = fit.height;
        let new = ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&next, &last)| [centre, next, last]);
        self.replace(&old, &Vec::from_iter(new));
    }
}

/// For each chord that has been tried: the minimum squared error of its part and the best apex, if any fits.
type HoleFillTable = [[Option<Option<(f64, usize)>>; MAX_RING_LENGTH]; MAX_RING_LENGTH];
