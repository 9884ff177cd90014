//! Generates boulders: ellipsoids clipped by random planes.

use glam::Vec3;
use serde::Deserialize;

use super::mesh_builder::{MeshBuilder, ShapeStyle};
use super::prop_texture::PropTexture;
use crate::formats::mesh::Vertex;
use crate::lava::Colour;
use crate::math::hash::value_noise;

const MOSS: Colour = Colour([0x58, 0x68, 0x34]);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rocks {
    colour: Colour,
    /// The centre and the radii of each.
    lumps: Vec<(Vec3, Vec3)>,
}

impl Rocks {
    pub fn build(&self, builder: &mut MeshBuilder) {
        for &(centre, radii) in &self.lumps {
            add_boulder(ShapeStyle::new(PropTexture::Rock, self.colour), centre, radii, builder);
        }
        builder.modify_vertices(|_, vertex| {
            vertex.ambient_occlusion = (0.5 + 0.7 * vertex.position.z).clamp(0.45, 1.0);
            tint_with_moss(vertex);
        });
    }
}

/// Noise from −1 to 1, with features about a metre across.
pub(super) fn bump_noise(position: Vec3) -> f32 {
    let at = position.as_dvec3();
    value_noise(at.truncate() + 0.6 * at.z, 5) + value_noise(glam::DVec2::new(at.x - 0.7 * at.y, at.z), 6)
        - 1.0
}

pub(super) fn tint_with_moss(vertex: &mut Vertex) {
    let cover = (2.2 * (vertex.normal.z - 0.75) + bump_noise(0.9 * vertex.position)).clamp(0.0, 0.75);
    vertex.colour = vertex.colour.lerp(MOSS.to_linear(), cover);
}

pub(super) fn add_boulder(style: ShapeStyle, centre: Vec3, radii: Vec3, builder: &mut MeshBuilder) {
    let cuts: Vec<Vec3> =
        (0..22).map(|_| builder.random_direction() / builder.random_range(0.66, 0.95)).collect();
    let squares: u8 =
        if builder.is_high_detail { (3.0 + 2.0 * radii.max_element()).min(6.0) as u8 } else { 2 };
    let point = |on_cube: Vec3| {
        let out = on_cube.normalize();
        let broken = out * radii / cuts.iter().map(|cut| cut.dot(out)).fold(0.92, f32::max);
        centre + broken * (1.0 + 0.05 * bump_noise(2.0 * (centre + broken)))
    };
    for face in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let across = Vec3::new(face.z, face.x, face.y);
        let steps = || (0..=squares).map(|step| 2.0 * f32::from(step) / f32::from(squares) - 1.0);
        let row =
            |up: f32| steps().map(|aside| point(face + across * aside + face.cross(across) * up)).collect();
        builder.rock_surface(style, &steps().map(row).collect::<Vec<_>>());
    }
}
