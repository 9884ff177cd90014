//! Mesh simplification by vertex clustering (Rossignac and Borrel).

use std::collections::HashMap;

use glam::{IVec3, Vec3, Vec4};

use crate::formats::mesh::Mesh;

/// Moves the vertices of each cell of a grid to their mean, and drops the triangles that collapse. Those that are
/// left keep their own normals and texture coordinates, so seams and hard edges stay.
pub(super) fn simplified(mesh: &Mesh, cell_side: f32) -> Mesh {
    let cell = |position: Vec3| (position / cell_side).floor().as_ivec3();
    let mut sums: HashMap<IVec3, Vec4> = HashMap::new();
    for vertex in &mesh.vertices {
        *sums.entry(cell(vertex.position)).or_default() += vertex.position.extend(1.0);
    }
    let mut simple = mesh.clone();
    simple.triangles.retain(|triangle| {
        let [a, b, c] = triangle.map(|index| cell(mesh.vertices[index as usize].position));
        a != b && b != c && c != a
    });
    for vertex in &mut simple.vertices {
        let sum = sums[&cell(vertex.position)];
        vertex.position = sum.truncate() / sum.w;
    }
    simple.compacted()
}
