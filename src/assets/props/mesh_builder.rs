//! The few kinds of shape that every built-in model is put together from.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3};

use super::model::Submesh;
use super::prop_texture::PropTexture;
use crate::formats::mesh::{self, Mesh, Vertex};
use crate::lava::Colour;
use crate::math::hash::Random;

#[derive(Clone, Copy)]
pub(super) struct ShapeStyle {
    pub texture: PropTexture,
    /// Linear.
    pub colour: Vec3,
    pub emission: f32,
    /// Whether it stops a character.
    pub has_collision: bool,
}

impl ShapeStyle {
    pub fn new(skin: PropTexture, colour: Colour) -> Self {
        Self { texture: skin, colour: colour.to_linear(), emission: 0.0, has_collision: true }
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

    pub fn with_emission(self, glow: f32) -> Self {
        Self { emission: glow, ..self }
    }

    pub fn vertex(self, position: Vec3, normal: Vec3, uv: Vec2) -> Vertex {
        Vertex { emission: self.emission, ..Vertex::new(position, normal, uv, self.colour) }
    }
}

pub(super) struct MeshBuilder {
    /// False for the model that is seen from afar. It must draw the same random numbers as the fine one.
    pub is_high_detail: bool,
    pub random: Random,
    /// Moves all that is added.
    pub transform: Affine3A,
    pub collision_mesh: Mesh,
    meshes: BTreeMap<PropTexture, Mesh>,
}

/// The triangles between rows of this many vertices.
pub(super) fn grid_triangles(rows: usize, columns: usize) -> Vec<[u32; 3]> {
    let square = |(row, column): (usize, usize)| {
        let [low, high] = [row, row + 1].map(|row| (row * columns + column) as u32);
        [[low, low + 1, high + 1], [low, high + 1, high]]
    };
    (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| (row, column))).flat_map(square).collect()
}

/// Lays a skin on a plane, with its rows level.
fn planar_uv_axes(normal: Vec3) -> [Vec3; 2] {
    let across = Vec3::Z.cross(normal).normalize_or(Vec3::X);
    [across, normal.cross(across)]
}

impl MeshBuilder {
    pub fn new(seed: u64, is_fine: bool) -> Self {
        Self {
            is_high_detail: is_fine,
            random: Random::new(seed),
            transform: Affine3A::IDENTITY,
            collision_mesh: Mesh::default(),
            meshes: BTreeMap::new(),
        }
    }

    pub fn random_range(&mut self, low: f32, high: f32) -> f32 {
        self.random.range(low, high)
    }

    /// Of length 1.
    pub fn random_direction(&mut self) -> Vec3 {
        let up = self.random_range(-1.0, 1.0);
        (Vec2::from_angle(self.random_range(0.0, TAU)) * (1.0 - up * up).sqrt()).extend(up)
    }

    pub fn add(&mut self, paint: ShapeStyle, mut mesh: Mesh) {
        for vertex in &mut mesh.vertices {
            (vertex.position, vertex.normal) = (
                self.transform.transform_point3(vertex.position),
                self.transform.transform_vector3(vertex.normal),
            );
        }
        if paint.has_collision {
            self.collision_mesh.append(&mesh);
        }
        self.meshes.entry(paint.texture).or_default().append(&mesh);
    }

    /// Convex, and anticlockwise from its front. Planks run along its longest side.
    pub fn polygon(&mut self, paint: ShapeStyle, corners: &[Vec3]) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[1]).normalize_or(Vec3::Z);
        let sides = corners.windows(2).map(|pair| pair[1] - pair[0]);
        let grain = sides
            .max_by(|a, b| a.length().total_cmp(&b.length()))
            .filter(|_| paint.texture == PropTexture::Planks);
        let [across, up] =
            grain.map_or(planar_uv_axes(normal), |grain| [grain, normal.cross(grain)].map(Vec3::normalize));
        let vertex = |&corner: &Vec3| {
            paint.vertex(
                corner,
                normal,
                Vec2::new(corner.dot(across), corner.dot(up)) / paint.texture.repeat_metres(),
            )
        };
        let triangles = (2..corners.len() as u32).map(|last| [0, last - 1, last]).collect();
        self.add(paint, Mesh { vertices: corners.iter().map(vertex).collect(), triangles });
    }

    /// A convex polygon, drawn out along a line.
    pub fn prism(&mut self, paint: ShapeStyle, corners: &[Vec3], along: Vec3) {
        let mut base = corners.to_vec();
        if (base[1] - base[0]).cross(base[2] - base[1]).dot(along) < 0.0 {
            base.reverse();
        }
        for (&from, &to) in base.iter().zip(base.iter().cycle().skip(1)) {
            self.polygon(paint, &[from, to, to + along, from + along]);
        }
        self.polygon(paint, &base.iter().map(|corner| corner + along).collect::<Vec<_>>());
        base.reverse();
        self.polygon(paint, &base);
    }

    /// Between two opposite corners.
    pub fn cuboid(&mut self, paint: ShapeStyle, [x0, y0, z0]: [f32; 3], [x1, y1, z1]: [f32; 3]) {
        self.prism(
            paint,
            &[[x0, y0, z0], [x1, y0, z0], [x1, y1, z0], [x0, y1, z0]].map(Vec3::from),
            Vec3::Z * (z1 - z0),
        );
    }

    /// Square in section.
    pub fn beam(&mut self, paint: ShapeStyle, from: [f32; 3], to: [f32; 3], width: f32) {
        let (from, along) = (Vec3::from(from), Vec3::from(to) - Vec3::from(from));
        let [across, up] = planar_uv_axes(along.normalize()).map(|axis| axis * width / 2.0);
        self.prism(
            paint,
            &[from - across - up, from + across - up, from + across + up, from - across + up],
            along,
        );
    }

    /// Smooth and round, through centres that each have a radius.
    pub fn tube(&mut self, paint: ShapeStyle, spine: &[(Vec3, f32)], sides: usize) {
        let widest = spine.iter().map(|joint| joint.1).fold(0.0, f32::max);
        let repeats = (TAU * widest / paint.texture.repeat_metres()).ceil();
        let (mut vertices, mut aside, mut length) = (Vec::new(), Vec3::new(0.8, 0.6, 0.01), 0.0);
        for (index, &(centre, radius)) in spine.iter().enumerate() {
            let (before, after) = (spine[index.saturating_sub(1)], spine[(index + 1).min(spine.len() - 1)]);
            let (ahead, run) = (after.0 - before.0).normalize_and_length();
            aside = aside.reject_from_normalized(ahead).normalize_or(Vec3::X);
            length += centre.distance(before.0);
            vertices.extend((0..=sides).map(|side| {
                let share = side as f32 / sides as f32;
                let out = aside * (TAU * share).cos() + ahead.cross(aside) * (TAU * share).sin();
                let normal = (out * run + ahead * (before.1 - after.1)).normalize();
                paint.vertex(
                    centre + out * radius,
                    normal,
                    Vec2::new(share * repeats, length / paint.texture.repeat_metres()),
                )
            }));
        }
        self.add(paint, Mesh { vertices, triangles: grid_triangles(spine.len(), sides + 1) });
    }

    pub fn sphere(&mut self, paint: ShapeStyle, centre: Vec3, radius: f32) {
        let ring = |step: u8| (f32::from(step) / 12.0 * TAU).sin_cos();
        let spine: Vec<_> =
            (0..=6).map(ring).map(|(out, down)| (centre - Vec3::Z * down * radius, out * radius)).collect();
        self.tube(paint, &spine, 10);
    }

    /// Rows of points, shaded half way between smooth and faceted, as broken stone is.
    pub fn rock_surface(&mut self, paint: ShapeStyle, rows: &[Vec<Vec3>]) {
        let vertices =
            rows.concat().into_iter().map(|point| paint.vertex(point, Vec3::ZERO, Vec2::ZERO)).collect();
        let mut smooth = Mesh { vertices, triangles: grid_triangles(rows.len(), rows[0].len()) };
        for (triangle, facing) in smooth
            .triangles
            .clone()
            .into_iter()
            .zip(smooth.triangle_vertices().map(mesh::area_normal).collect::<Vec<_>>())
        {
            triangle.into_iter().for_each(|index| smooth.vertices[index as usize].normal += facing);
        }
        let mut faceted = smooth.flat_shaded();
        for (vertex, rounded) in faceted.vertices.iter_mut().zip(smooth.triangle_vertices().flatten()) {
            let [across, up] = planar_uv_axes(Vec3::AXES[vertex.normal.abs().max_position()]);
            vertex.uv = Vec2::new(vertex.position.dot(across), vertex.position.dot(up))
                / paint.texture.repeat_metres();
            vertex.normal = (0.7 * vertex.normal + rounded.normal.normalize_or_zero()).normalize_or(Vec3::Z);
        }
        self.add(paint, faceted);
    }

    /// Touches up every vertex so far.
    pub fn modify_vertices(&mut self, touch: impl Fn(PropTexture, &mut Vertex)) {
        for (&skin, mesh) in &mut self.meshes {
            mesh.vertices.iter_mut().for_each(|vertex| touch(skin, vertex));
        }
    }

    pub fn submeshes(&self) -> Vec<Submesh> {
        self.meshes
            .iter()
            .map(|(skin, mesh)| Submesh { mesh: mesh.clone(), material: skin.material() })
            .collect()
    }
}
