//! Triangles, in metres with z up.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

/// `PropVertex` in `shaders/prop.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// Linear. It multiplies the texture.
    pub colour: Vec3,
    /// It multiplies the texture's alpha, and a cut-out ends where that falls below a half.
    pub opacity: f32,
    /// How much of the sky it sees.
    pub ambient_occlusion: f32,
    /// The light that it has of its own, in multiples of its colour.
    pub emission: f32,
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2, colour: Vec3) -> Self {
        Self { position, normal, uv, colour, opacity: 1.0, ambient_occlusion: 1.0, emission: 0.0 }
    }
}

/// A triangle runs anticlockwise when seen from its front.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub fn append(&mut self, other: &Self) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(&other.vertices);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
    }

    pub fn triangle_vertices(&self) -> impl Iterator<Item = [Vertex; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }

    /// With each triangle's own normal at its corners.
    pub fn flat_shaded(&self) -> Self {
        let facet = |corners: [Vertex; 3]| {
            let normal = area_normal(corners).normalize_or(Vec3::Z);
            corners.map(|corner| Vertex { normal, ..corner })
        };
        let triangles =
            (0..self.triangles.len() as u32).map(|number| [0, 1, 2].map(|corner| 3 * number + corner));
        Self { vertices: self.triangle_vertices().flat_map(facet).collect(), triangles: triangles.collect() }
    }

    /// Without the vertices that no triangle uses.
    pub fn compacted(&self) -> Self {
        let (mut places, mut vertices) = (vec![None; self.vertices.len()], Vec::new());
        let mut place_of = |index: u32| {
            *places[index as usize].get_or_insert_with(|| {
                vertices.push(self.vertices[index as usize]);
                vertices.len() as u32 - 1
            })
        };
        let triangles = self.triangles.iter().map(|triangle| triangle.map(&mut place_of)).collect();
        Self { vertices, triangles }
    }
}

/// Along a triangle's normal, and as long as twice its area.
pub(crate) fn area_normal([a, b, c]: [Vertex; 3]) -> Vec3 {
    (b.position - a.position).cross(c.position - a.position)
}

/// The least and greatest corners of the box round some meshes.
pub(crate) fn bounds<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> [Vec3; 2] {
    let positions = meshes.into_iter().flat_map(|mesh| &mesh.vertices).map(|vertex| vertex.position);
    positions
        .fold([Vec3::MAX, Vec3::MIN], |[least, most], position| [least.min(position), most.max(position)])
}

/// What a texture does past its edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum WrapMode {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}
