//! Greedy insertion into a Delaunay triangulation, after Garland and Heckbert, "Fast Polygonal Approximation of
//! Terrains and Height Fields".

use std::collections::BinaryHeap;

use glam::I64Vec2;

use super::error_envelope::ErrorEnvelope;
use super::triangulation::{SampleIndex, Triangle, Triangulation, doubled_area};

/// Triangulates the pinned samples, then inserts the worst sample until the mesh is inside the envelope.
pub(super) fn greedy_insertion(envelope: &ErrorEnvelope) -> Triangulation {
    let mut mesh = Triangulation::new(envelope.side);
    let mut pinned = Vec::from_iter((0..).zip(envelope.pinned).filter(|pin| *pin.1).map(|pin| pin.0));
    // Shuffle them: inserted in row order, each would flip a long fan.
    pinned.sort_by_key(|&sample: &SampleIndex| sample.wrapping_mul(0x9e37_79b9));
    for sample in pinned {
        if !mesh.is_vertex(sample) {
            let containing = locate_triangle(&mesh, sample);
            insert(&mut mesh, containing, sample);
        }
    }
    let candidate = |mesh: &Triangulation, triangle: Triangle| {
        let (index, factor) = envelope.worst_sample(
            triangle.map(|sample| (mesh.position(sample), envelope.heights[sample as usize])),
        )?;
        // Positive floats order as their bits do.
        Some((factor.to_bits(), index as SampleIndex, triangle))
    };
    let mut queue = BinaryHeap::from_iter(mesh.triangles().filter_map(|triangle| candidate(&mesh, triangle)));
    while let Some((_, sample, triangle @ [a, b, c])) = queue.pop() {
        if mesh.apex(a, b) == Some(c) {
            insert(&mut mesh, triangle, sample);
            queue.extend(mesh.fan(sample).filter_map(|triangle| candidate(&mesh, triangle)));
        }
    }
    mesh
}

/// Finds the triangle under a sample by walking from the south-west corner. In a Delaunay triangulation the walk always
/// ends.
fn locate_triangle(mesh: &Triangulation, sample: SampleIndex) -> Triangle {
    let first = mesh.fan(0).next().unwrap_or_default();
    let nearer = |&[a, b, c]: &Triangle| {
        let is_beyond = |&(from, to): &(SampleIndex, SampleIndex)| {
            doubled_area([from, to, sample].map(|at| mesh.position(at))) < 0
        };
        let (from, to) = [(a, b), (b, c), (c, a)].into_iter().find(is_beyond)?;
        Some([to, from, mesh.apex(to, from)?])
    };
    std::iter::successors(Some(first), nearer).last().unwrap_or(first)
}

/// Bowyer-Watson insertion: removes each triangle whose circumcircle contains the sample, and fills the cavity with a
/// fan.
fn insert(mesh: &mut Triangulation, containing: Triangle, sample: SampleIndex) {
    let [a, b, c] = containing;
    let mut old = vec![containing];
    let mut new = Vec::new();
    let mut edges = vec![(a, b), (b, c), (c, a)];
    while let Some((from, to)) = edges.pop() {
        match mesh.apex(to, from).filter(|&apex| in_circumcircle(mesh, [to, from, apex], sample)) {
            Some(apex) => {
                old.push([to, from, apex]);
                edges.extend([(from, apex), (apex, to)]);
            }
            None => {
                // A sample on the border lies on one of the cavity's edges, which would give a degenerate triangle.
                let triangle = [sample, from, to];
                if doubled_area(triangle.map(|at| mesh.position(at))) > 0 {
                    new.push(triangle);
                }
            }
        }
    }
    mesh.replace(&old, &new);
}

fn in_circumcircle(mesh: &Triangulation, triangle: Triangle, sample: SampleIndex) -> bool {
    let [a, b, c]: [I64Vec2; 3] =
        triangle.map(|corner| (mesh.position(corner) - mesh.position(sample)).as_i64vec2());
    a.length_squared() * b.perp_dot(c)
        + b.length_squared() * c.perp_dot(a)
        + c.length_squared() * a.perp_dot(b)
        > 0
}
