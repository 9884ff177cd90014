//! Greedy insertion into a Delaunay triangulation, after Garland and Heckbert, "Fast Polygonal Approximation of
//! Terrains and Height Fields".

use std::collections::BinaryHeap;

use glam::I64Vec2;

use super::error_envelope::ErrorEnvelope;
use super::triangulation::{SampleIndex, Triangle, Triangulation, doubled_area};

/// Holds the pinned samples, and as many more as keep it in the corridor.
pub(super) fn greedy_insertion(corridor: &ErrorEnvelope) -> Triangulation {
    let mut mesh = Triangulation::new(corridor.side);
    let mut pins = Vec::from_iter((0..).zip(corridor.pinned).filter(|pin| *pin.1).map(|pin| pin.0));
    // In rows, each would flip a long fan.
    pins.sort_by_key(|&node: &SampleIndex| node.wrapping_mul(0x9e37_79b9));
    for node in pins {
        if !mesh.is_vertex(node) {
            let holder = locate_triangle(&mesh, node);
            insert(&mut mesh, holder, node);
        }
    }
    let candidate = |mesh: &Triangulation, triangle: Triangle| {
        let (index, factor) = corridor
            .worst_sample(triangle.map(|node| (mesh.position(node), corridor.heights[node as usize])))?;
        // Positive floats order as their bits do.
        Some((factor.to_bits(), index as SampleIndex, triangle))
    };
    let mut queue = BinaryHeap::from_iter(mesh.triangles().filter_map(|triangle| candidate(&mesh, triangle)));
    while let Some((_, node, triangle @ [a, b, c])) = queue.pop() {
        if mesh.apex(a, b) == Some(c) {
            insert(&mut mesh, triangle, node);
            queue.extend(mesh.fan(node).filter_map(|triangle| candidate(&mesh, triangle)));
        }
    }
    mesh
}

/// Walks from the south-west corner. In a Delaunay triangulation such a walk always arrives.
fn locate_triangle(mesh: &Triangulation, node: SampleIndex) -> Triangle {
    let first = mesh.fan(0).next().unwrap_or_default();
    let nearer = |&[a, b, c]: &Triangle| {
        let is_beyond = |&(from, to): &(SampleIndex, SampleIndex)| {
            doubled_area([from, to, node].map(|at| mesh.position(at))) < 0
        };
        let (from, to) = [(a, b), (b, c), (c, a)].into_iter().find(is_beyond)?;
        Some([to, from, mesh.apex(to, from)?])
    };
    std::iter::successors(Some(first), nearer).last().unwrap_or(first)
}

/// Bowyer and Watson: takes out each triangle whose circle holds the node, and joins the rim to it.
fn insert(mesh: &mut Triangulation, holder: Triangle, node: SampleIndex) {
    let [a, b, c] = holder;
    let (mut old, mut new, mut edges) = (vec![holder], Vec::new(), vec![(a, b), (b, c), (c, a)]);
    while let Some((from, to)) = edges.pop() {
        match mesh.apex(to, from).filter(|&apex| in_circumcircle(mesh, [to, from, apex], node)) {
            Some(apex) => {
                old.push([to, from, apex]);
                edges.extend([(from, apex), (apex, to)]);
            }
            // A node on the border lies on one of the rim's edges.
            None => new.extend(
                Some([node, from, to])
                    .filter(|corners| doubled_area(corners.map(|at| mesh.position(at))) > 0),
            ),
        }
    }
    mesh.replace(&old, &new);
}

fn in_circumcircle(mesh: &Triangulation, triangle: Triangle, node: SampleIndex) -> bool {
    let [a, b, c]: [I64Vec2; 3] =
        triangle.map(|corner| (mesh.position(corner) - mesh.position(node)).as_i64vec2());
    a.length_squared() * b.perp_dot(c)
        + b.length_squared() * c.perp_dot(a)
        + c.length_squared() * a.perp_dot(b)
        > 0
}
