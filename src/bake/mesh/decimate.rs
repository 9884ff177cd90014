//! Takes vertices out of a mesh that is in its corridor, and keeps it there.
//!
//! Greedy insertion puts vertices on extremes, and never looks back. So the others are let settle where they strain
//! least, above or below the ground, and that leaves room to remove more.

use glam::IVec2;

use super::error_envelope::{ErrorEnvelope, HeightVertex, VertexFit};
use super::triangulation::{SampleIndex, Triangle, Triangulation, doubled_area};

/// More would save another 4%, and take twice as long.
const PASSES: usize = 2;
/// No new triangle is longer than this many times its width.
const MAX_ASPECT_RATIO: i32 = 12;
/// A larger hole takes too long to fill.
const MAX_RING_LENGTH: usize = 12;

pub(super) struct Decimator<'a> {
    envelope: &'a ErrorEnvelope<'a>,
    pub mesh: Triangulation,
    /// Of the mesh at each vertex.
    pub heights: Vec<f32>,
    /// The vertices round which something has changed since they were looked at.
    dirty: Vec<bool>,
}

fn is_well_shaped([a, b, c]: [IVec2; 3]) -> bool {
    let longest = (b - a).length_squared().max((c - b).length_squared()).max((a - c).length_squared());
    doubled_area([a, b, c]) * MAX_ASPECT_RATIO >= longest
}

impl<'a> Decimator<'a> {
    pub fn run(corridor: &'a ErrorEnvelope, mesh: Triangulation) -> Self {
        let (heights, unsettled) = (corridor.heights.to_vec(), vec![true; corridor.heights.len()]);
        let mut thinning = Self { envelope: corridor, mesh, heights, dirty: unsettled };
        for _ in 0..PASSES {
            for node in 0..corridor.heights.len() as SampleIndex {
                if thinning.is_movable(node) && std::mem::take(&mut thinning.dirty[node as usize]) {
                    thinning.improve(node);
                }
            }
        }
        thinning
    }

    fn is_movable(&self, node: SampleIndex) -> bool {
        self.mesh.is_vertex(node) && !self.envelope.pinned[node as usize]
    }

    fn corner(&self, node: SampleIndex) -> HeightVertex {
        (self.mesh.position(node), self.heights[node as usize])
    }

    fn squared_error(&self, triangle: Triangle) -> Option<f64> {
        self.envelope.squared_error(triangle.map(|node| self.corner(node)))
    }

    fn error_if_well_shaped(&self, triangle: Triangle) -> Option<f64> {
        is_well_shaped(triangle.map(|node| self.mesh.position(node))).then(|| self.squared_error(triangle))?
    }

    fn replace(&mut self, old: &[Triangle], new: &[Triangle]) {
        self.mesh.replace(old, new);
        new.as_flattened().iter().for_each(|&node| self.dirty[node as usize] = true);
    }

    fn ring(&self, node: SampleIndex) -> Vec<SampleIndex> {
        self.mesh.fan(node).take(1).flat_map(|[_, first, _]| self.mesh.ring(node, first)).collect()
    }

    fn improve(&mut self, node: SampleIndex) {
        let ring = self.ring(node);
        if self.remove(node, &ring) || ring.iter().any(|&other| self.collapse_edge(node, other)) {
            return;
        }
        ring.into_iter().for_each(|other| self.flip_edge(node, other));
        self.relax(node);
    }

    /// If its hole has any triangulation that fits.
    fn remove(&mut self, node: SampleIndex, ring: &[SampleIndex]) -> bool {
        let (mut fillings, count) = (HoleFillTable::default(), ring.len());
        if count > MAX_RING_LENGTH || self.triangulate_hole(ring, 0, count - 1, &mut fillings).is_none() {
            return false;
        }
        let (mut new, mut chords) = (Vec::new(), vec![(0, count - 1)]);
        while let Some((from, to)) = chords.pop() {
            if let Some(Some((_, apex))) = fillings[from][to] {
                new.push([ring[from], ring[apex], ring[to]]);
                chords.extend([(from, apex), (apex, to)]);
            }
        }
        self.replace(&Vec::from_iter(self.mesh.fan(node)), &new);
        true
    }

    /// The least strain of the part of a ring that a chord cuts off. Triangles that all run anticlockwise cannot
    /// overlap, so no chord needs another test.
    fn triangulate_hole(
        &self,
        ring: &[SampleIndex],
        from: usize,
        to: usize,
        fillings: &mut HoleFillTable,
    ) -> Option<f64> {
        if to == from + 1 {
            return Some(0.0);
        }
        if fillings[from][to].is_none() {
            let through = |apex: usize| {
                let own = self.error_if_well_shaped([ring[from], ring[apex], ring[to]])?;
                Some((
                    own + self.triangulate_hole(ring, from, apex, fillings)?
                        + self.triangulate_hole(ring, apex, to, fillings)?,
                    apex,
                ))
            };
            let best = (from + 1..to).filter_map(through).min_by(|a, b| a.0.total_cmp(&b.0));
            fillings[from][to] = Some(best);
        }
        fillings[from][to]?.map(|(strain, _)| strain)
    }

    /// Puts one vertex in the place of two.
    fn collapse_edge(&mut self, node: SampleIndex, other: SampleIndex) -> bool {
        if !self.is_movable(other) {
            return false;
        }
        let ring =
            Vec::from_iter(self.mesh.ring(node, other).skip(2).chain(self.mesh.ring(other, node).skip(2)));
        let [here, there] = [node, other].map(|node| self.mesh.position(node));
        let Some((place, fit)) = self.best_fit([(here + there) / 2, here], &ring) else { return false };
        self.replace_with_fan(place, fit, &ring, &[node, other]);
        true
    }

    fn flip_edge(&mut self, node: SampleIndex, other: SampleIndex) {
        let Some((left, right)) = self.mesh.apex(node, other).zip(self.mesh.apex(other, node)) else {
            return;
        };
        let (old, new) =
            ([[node, other, left], [other, node, right]], [[node, right, left], [other, left, right]]);
        let gain = || {
            let after = self.error_if_well_shaped(new[0])? + self.error_if_well_shaped(new[1])?;
            Some(self.squared_error(old[0])? + self.squared_error(old[1])? - after)
        };
        if gain().is_some_and(|gain| gain > 1e-9) {
            self.replace(&old, &new);
        }
    }

    fn relax(&mut self, node: SampleIndex) {
        let (ring, here) = (self.ring(node), self.mesh.position(node));
        let nearest = ring.iter().map(|&other| self.mesh.position(other).chebyshev_distance(here)).min();
        let stride = (nearest.unwrap_or(0) as i32 / 4).max(1);
        let places =
            [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|way| here + way * stride);
        if let Some((place, fit)) =
            self.best_fit(places, &ring).filter(|&(place, fit)| (place, fit.height) != self.corner(node))
        {
            self.replace_with_fan(place, fit, &ring, &[node]);
        }
    }

    fn best_fit(
        &self,
        places: impl IntoIterator<Item = IVec2>,
        ring: &[SampleIndex],
    ) -> Option<(IVec2, VertexFit)> {
        let ring = Vec::from_iter(ring.iter().map(|&node| self.corner(node)));
        let sees_all = |&place: &IVec2| {
            ring.iter()
                .zip(ring.iter().cycle().skip(1))
                .all(|(next, last)| is_well_shaped([place, next.0, last.0]))
        };
        let fits = places
            .into_iter()
            .filter(sees_all)
            .filter_map(|place| Some((place, self.envelope.fit_vertex(place, &ring)?)));
        fits.min_by(|a, b| a.1.squared_error.total_cmp(&b.1.squared_error))
    }

    /// Fills a ring with a fan round a new vertex, in place of the vertices `inside`.
    fn replace_with_fan(
        &mut self,
        place: IVec2,
        fit: VertexFit,
        ring: &[SampleIndex],
        inside: &[SampleIndex],
    ) {
        let old = Vec::from_iter(inside.iter().flat_map(|&node| self.mesh.fan(node)));
        let centre = self.mesh.index_at(place);
        self.heights[centre as usize] = fit.height;
        let new = ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&next, &last)| [centre, next, last]);
        self.replace(&old, &Vec::from_iter(new));
    }
}

/// For each chord of a ring that has been tried: its part's least strain and the apex that gives it, if any fits.
type HoleFillTable = [[Option<Option<(f64, usize)>>; MAX_RING_LENGTH]; MAX_RING_LENGTH];
