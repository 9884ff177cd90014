//! Triangle meshes, in metres with z up.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

/// Matches `PropVertex` in `shaders/props/instance.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// A linear colour that multiplies the texture.
    pub colour: Vec3,
    /// Multiplies the texture's alpha. The alpha test discards where the product is below 0.5.
    pub opacity: f32,
    /// The fraction of the sky that is visible: 1 is unoccluded.
    pub ambient_occlusion: f32,
    /// Emitted light, as a multiple of the colour.
    pub emission: f32,
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2, colour: Vec3) -> Self {
        Self { position, normal, uv, colour, opacity: 1.0, ambient_occlusion: 1.0, emission: 0.0 }
    }
}

/// An indexed triangle mesh. Front faces wind anticlockwise.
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

    /// A copy in which every triangle has its own vertices, with the face normal.
    pub fn flat_shaded(&self) -> Self {
        let facet = |corners: [Vertex; 3]| {
            let normal = area_normal(corners).normalize_or(Vec3::Z);
            corners.map(|corner| Vertex { normal, ..corner })
        };
        let triangles =
            (0..self.triangles.len() as u32).map(|number| [0, 1, 2].map(|corner| 3 * number + corner));
        Self { vertices: self.triangle_vertices().flat_map(facet).collect(), triangles: triangles.collect() }
    }

    /// A copy without the vertices that no triangle uses.
    pub fn compacted(&self) -> Self {
        let mut remap = vec![None; self.vertices.len()];
        let mut vertices = Vec::new();
        let mut new_index = |index: u32| {
            *remap[index as usize].get_or_insert_with(|| {
                vertices.push(self.vertices[index as usize]);
                vertices.len() as u32 - 1
            })
        };
        let triangles = self.triangles.iter().map(|triangle| triangle.map(&mut new_index)).collect();
        Self { vertices, triangles }
    }
}

/// A triangle's normal, with a length of twice its area.
pub(crate) fn area_normal([a, b, c]: [Vertex; 3]) -> Vec3 {
    (b.position - a.position).cross(c.position - a.position)
}

/// The minimum and maximum corners of the meshes' bounding box.
pub(crate) fn bounds<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> [Vec3; 2] {
    let positions = meshes.into_iter().flat_map(|mesh| &mesh.vertices).map(|vertex| vertex.position);
    positions.fold([Vec3::MAX, Vec3::MIN], |[min, max], position| [min.min(position), max.max(position)])
}

/// How a texture is sampled outside 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum WrapMode {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}
