//! The primitive shapes that every built-in model is assembled from.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3};

use super::prop_texture::PropTexture;
use super::submesh::Submesh;
use crate::formats::mesh::{self, Mesh, Vertex};
use crate::lava::Colour;
use crate::math::hash::Random;

#[derive(Clone, Copy)]
pub(super) struct ShapeStyle {
    pub texture: PropTexture,
    /// A linear colour.
    pub colour: Vec3,
    pub emission: f32,
    pub has_collision: bool,
}

impl ShapeStyle {
    pub fn new(texture: PropTexture, colour: Colour) -> Self {
        Self { texture, colour: colour.to_linear(), emission: 0.0, has_collision: true }
    }

    pub fn plain(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self::new(PropTexture::Plain, Colour([red, green, blue]))
    }

    pub fn without_collision(self) -> Self {
        Self { has_collision: false, ..self }
    }

    pub fn dimmed(self, factor: f32) -> Self {
        Self { colour: self.colour * factor, ..self }
    }

    pub fn with_emission(self, emission: f32) -> Self {
        Self { emission, ..self }
    }

    pub fn vertex(self, position: Vec3, normal: Vec3, uv: Vec2) -> Vertex {
        Vertex { emission: self.emission, ..Vertex::new(position, normal, uv, self.colour) }
    }
}

pub(super) struct MeshBuilder {
    /// False for the distant LOD, which must consume the same random numbers as the detailed one.
    pub is_high_detail: bool,
    pub random: Random,
    /// The transform applied to every shape that is added.
    pub transform: Affine3A,
    pub collision_mesh: Mesh,
    meshes: BTreeMap<PropTexture, Mesh>,
}

/// Triangulates a row-major grid of vertices.
pub(super) fn grid_triangles(rows: usize, columns: usize) -> Vec<[u32; 3]> {
    let square = |(row, column): (usize, usize)| {
        let [low, high] = [row, row + 1].map(|row| (row * columns + column) as u32);
        [[low, low + 1, high + 1], [low, high + 1, high]]
    };
    (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| (row, column))).flat_map(square).collect()
}

/// The texture axes for a planar projection whose rows are horizontal.
fn planar_uv_axes(normal: Vec3) -> [Vec3; 2] {
    let across = Vec3::Z.cross(normal).normalize_or(Vec3::X);
    [across, normal.cross(across)]
}

impl MeshBuilder {
    pub fn new(seed: u64, is_high_detail: bool) -> Self {
        Self {
            is_high_detail,
            random: Random::new(seed),
            transform: Affine3A::IDENTITY,
            collision_mesh: Mesh::default(),
            meshes: BTreeMap::new(),
        }
    }

    pub fn random_range(&mut self, low: f32, high: f32) -> f32 {
        self.random.range(low, high)
    }

    /// A random unit vector.
    pub fn random_direction(&mut self) -> Vec3 {
        let up = self.random_range(-1.0, 1.0);
        (Vec2::from_angle(self.random_range(0.0, TAU)) * (1.0 - up * up).sqrt()).extend(up)
    }

    pub fn add(&mut self, style: ShapeStyle, mut mesh: Mesh) {
        for vertex in &mut mesh.vertices {
            vertex.position = self.transform.transform_point3(vertex.position);
            vertex.normal = self.transform.transform_vector3(vertex.normal);
        }
        if style.has_collision {
            self.collision_mesh.append(&mesh);
        }
        self.meshes.entry(style.texture).or_default().append(&mesh);
    }

    /// Adds a convex polygon, wound anticlockwise from its front. Planks run along its longest side.
    pub fn polygon(&mut self, style: ShapeStyle, corners: &[Vec3]) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[1]).normalize_or(Vec3::Z);
        let sides = corners.windows(2).map(|pair| pair[1] - pair[0]);
        let grain = if style.texture == PropTexture::Planks {
            sides.max_by(|a, b| a.length().total_cmp(&b.length()))
        } else {
            None
        };
        let [across, up] =
            grain.map_or(planar_uv_axes(normal), |grain| [grain, normal.cross(grain)].map(Vec3::normalize));
        let vertex = |&corner: &Vec3| {
            style.vertex(
                corner,
                normal,
                Vec2::new(corner.dot(across), corner.dot(up)) / style.texture.repeat_metres(),
            )
        };
        let triangles = (2..corners.len() as u32).map(|last| [0, last - 1, last]).collect();
        self.add(style, Mesh { vertices: corners.iter().map(vertex).collect(), triangles });
    }

    /// Extrudes a convex polygon along a vector.
    pub fn prism(&mut self, style: ShapeStyle, corners: &[Vec3], along: Vec3) {
        let mut base = corners.to_vec();
        if (base[1] - base[0]).cross(base[2] - base[1]).dot(along) < 0.0 {
            base.reverse();
        }
        for (&from, &to) in base.iter().zip(base.iter().cycle().skip(1)) {
            self.polygon(style, &[from, to, to + along, from + along]);
        }
        self.polygon(style, &base.iter().map(|corner| corner + along).collect::<Vec<_>>());
        base.reverse();
        self.polygon(style, &base);
    }

    /// Adds a box between two opposite corners.
    pub fn cuboid(&mut self, style: ShapeStyle, [x0, y0, z0]: [f32; 3], [x1, y1, z1]: [f32; 3]) {
        self.prism(
            style,
            &[[x0, y0, z0], [x1, y0, z0], [x1, y1, z0], [x0, y1, z0]].map(Vec3::from),
            Vec3::Z * (z1 - z0),
        );
    }

    /// Adds a beam with a square cross-section.
    pub fn beam(&mut self, style: ShapeStyle, from: [f32; 3], to: [f32; 3], width: f32) {
        let (from, along) = (Vec3::from(from), Vec3::from(to) - Vec3::from(from));
        let [across, up] = planar_uv_axes(along.normalize()).map(|axis| axis * width / 2.0);
        self.prism(
            style,
            &[from - across - up, from + across - up, from + across + up, from - across + up],
            along,
        );
    }

    /// Adds a smooth-shaded tube through points that each have a radius.
    pub fn tube(&mut self, style: ShapeStyle, spine: &[(Vec3, f32)], sides: usize) {
        let widest = spine.iter().map(|joint| joint.1).fold(0.0, f32::max);
        let repeats = (TAU * widest / style.texture.repeat_metres()).ceil();
        let mut vertices = Vec::new();
        let mut aside = Vec3::new(0.8, 0.6, 0.01);
        let mut length = 0.0;
        for (index, &(centre, radius)) in spine.iter().enumerate() {
            let (before, after) = (spine[index.saturating_sub(1)], spine[(index + 1).min(spine.len() - 1)]);
            let (ahead, run) = (after.0 - before.0).normalize_and_length();
            aside = aside.reject_from_normalized(ahead).normalize_or(Vec3::X);
            length += centre.distance(before.0);
            vertices.extend((0..=sides).map(|side| {
                let fraction = side as f32 / sides as f32;
                let out = aside * (TAU * fraction).cos() + ahead.cross(aside) * (TAU * fraction).sin();
                let normal = (out * run + ahead * (before.1 - after.1)).normalize();
                style.vertex(
                    centre + out * radius,
                    normal,
                    Vec2::new(fraction * repeats, length / style.texture.repeat_metres()),
                )
            }));
        }
        self.add(style, Mesh { vertices, triangles: grid_triangles(spine.len(), sides + 1) });
    }

    pub fn sphere(&mut self, style: ShapeStyle, centre: Vec3, radius: f32) {
        let ring = |step: u8| (f32::from(step) / 12.0 * TAU).sin_cos();
        let spine: Vec<_> =
            (0..=6).map(ring).map(|(out, down)| (centre - Vec3::Z * down * radius, out * radius)).collect();
        self.tube(style, &spine, 10);
    }

    /// Adds a grid of points, with normals between smooth and flat so that it looks like broken stone.
    pub fn rock_surface(&mut self, style: ShapeStyle, rows: &[Vec<Vec3>]) {
        let vertices =
            rows.concat().into_iter().map(|point| style.vertex(point, Vec3::ZERO, Vec2::ZERO)).collect();
        let mut smooth = Mesh { vertices, triangles: grid_triangles(rows.len(), rows[0].len()) };
        let face_normals: Vec<Vec3> = smooth.triangle_vertices().map(mesh::area_normal).collect();
        for (triangle, face_normal) in smooth.triangles.iter().zip(face_normals) {
            for &index in triangle {
                smooth.vertices[index as usize].normal += face_normal;
            }
        }
        let mut faceted = smooth.flat_shaded();
        for (vertex, rounded) in faceted.vertices.iter_mut().zip(smooth.triangle_vertices().flatten()) {
            let [across, up] = planar_uv_axes(Vec3::AXES[vertex.normal.abs().max_position()]);
            vertex.uv = Vec2::new(vertex.position.dot(across), vertex.position.dot(up))
                / style.texture.repeat_metres();
            vertex.normal = (0.7 * vertex.normal + rounded.normal.normalize_or_zero()).normalize_or(Vec3::Z);
        }
        self.add(style, faceted);
    }

    /// Applies `modify` to every vertex added so far.
    pub fn modify_vertices(&mut self, modify: impl Fn(PropTexture, &mut Vertex)) {
        for (&texture, mesh) in &mut self.meshes {
            for vertex in &mut mesh.vertices {
                modify(texture, vertex);
            }
        }
    }

    pub fn submeshes(&self) -> Vec<Submesh> {
        self.meshes
            .iter()
            .map(|(texture, mesh)| Submesh { mesh: mesh.clone(), material: texture.material() })
            .collect()
    }
}
