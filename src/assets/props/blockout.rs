//! Blockout shapes: plain solids of any size, with a grid of metres on them.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4};
use serde::Deserialize;

use super::mesh_builder::{MeshBuilder, ShapeStyle};
use super::prop_texture::PropTexture;
use crate::lava::Colour;

const PILLAR_SIDES: u8 = 20;
/// The metres after which the grid's texture repeats, and its texels along them.
pub(super) const GRID_METRES: f32 = 2.0;
const GRID_TEXELS: usize = 256;

#[derive(Clone, Copy, Deserialize, PartialEq)]
pub(super) enum BlockoutShape {
    Box,
    Cylinder,
    /// It rises to the north, so a prop that faces south is climbed from its front.
    Wedge,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Blockout {
    pub shape: BlockoutShape,
    /// The width, depth and height that a new one has.
    pub size: Vec3,
    colour: Colour,
}

/// Squares of a metre in two tones, with a line between them and a fainter one at each quarter.
pub(super) fn grid_texels() -> Vec<Vec4> {
    let texel = |index: usize| {
        let at = (Vec2::new((index % GRID_TEXELS) as f32, (index / GRID_TEXELS) as f32) + 0.5) * GRID_METRES
            / GRID_TEXELS as f32;
        let line = |spacing: f32, half_width: f32| {
            f32::from((at - (at / spacing).round() * spacing).abs().min_element() < half_width)
        };
        let tone = if at.floor().element_sum() % 2.0 == 0.0 { 1.0 } else { 0.86 };
        Vec3::splat(tone * (1.0 - (0.5 * line(1.0, 0.016)).max(0.14 * line(0.25, 0.008)))).extend(1.0)
    };
    (0..GRID_TEXELS.pow(2)).map(texel).collect()
}

impl Blockout {
    pub fn build(&self, size: Vec3, builder: &mut MeshBuilder) {
        let style = ShapeStyle::new(PropTexture::Grid, self.colour);
        let half = size.truncate() / 2.0;
        match self.shape {
            BlockoutShape::Box => {
                builder.cuboid(style, (-half).extend(0.0).into(), half.extend(size.z).into())
            }
            BlockoutShape::Wedge => {
                let side =
                    [[-half.y, 0.0], [half.y, 0.0], [half.y, size.z]].map(|[y, z]| Vec3::new(-half.x, y, z));
                builder.prism(style, &side, Vec3::X * size.x);
            }
            BlockoutShape::Cylinder => pillar(style, size, builder),
        }
        // The grid starts at a corner, so that it measures the shape. The foot is darker, as if in a crease.
        builder.modify_vertices(|_, vertex| {
            if self.shape != BlockoutShape::Cylinder {
                let across = Vec3::Z.cross(vertex.normal).normalize_or(Vec3::X);
                let from_corner = vertex.position + half.extend(0.0);
                vertex.uv = Vec2::new(from_corner.dot(across), from_corner.dot(vertex.normal.cross(across)))
                    / GRID_METRES;
            }
            vertex.ambient_occlusion =
                if vertex.position.z == 0.0 && vertex.normal.z < 0.5 { 0.6 } else { 1.0 };
        });
    }
}

/// A round shaft between a plinth and a cap, which have the full width.
fn pillar(style: ShapeStyle, size: Vec3, builder: &mut MeshBuilder) {
    let trim = (0.14 * size.x.min(size.y)).min(0.15 * size.z);
    let rim = |radii: Vec2, height: f32| {
        let corner =
            |side| (Vec2::from_angle(TAU * f32::from(side) / f32::from(PILLAR_SIDES)) * radii).extend(height);
        Vec::from_iter((0..PILLAR_SIDES).map(corner))
    };
    let half = size.truncate() / 2.0;
    for height in [0.0, size.z - trim] {
        builder.prism(style.dimmed(0.8), &rim(half, height), Vec3::Z * trim);
    }
    let shaft = half * 0.86;
    let transform = builder.transform;
    let radius = shaft.max_element();
    builder.transform = glam::Affine3A::from_scale((shaft / radius).extend(1.0));
    builder.tube(style, &[(Vec3::ZERO, radius), (Vec3::Z * (size.z - trim), radius)], PILLAR_SIDES.into());
    builder.transform = transform;
    builder.modify_vertices(|_, vertex| vertex.normal = vertex.normal.normalize());
}
