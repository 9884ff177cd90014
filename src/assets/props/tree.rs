//! Generates trees and bushes. Branches are tubes, and crowns are foliage cards whose normals point out of the crown,
//! so that it is lit as one rounded volume.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2, Vec3};
use serde::Deserialize;

use super::mesh_builder::{MeshBuilder, ShapeStyle, grid_triangles};
use super::prop_texture::PropTexture;
use crate::assets::canvas::ColourGradient;
use crate::formats::mesh::{Mesh, Vertex};
use crate::lava::Colour;

/// Successive rotations by this angle spread branches evenly around an axis.
const GOLDEN_ANGLE: f32 = 2.4;
/// A trunk goes this far into the ground, for slopes and for the coarse ground far away.
const ROOT_DEPTH: f32 = 1.2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Tree {
    height: f32,
    /// The trunk's radius.
    girth: f32,
    bark: (PropTexture, Colour),
    /// The height at which the crown begins, and its radius.
    crown: (f32, f32),
    /// The foliage colours, from darkest to lightest.
    #[serde(default)]
    colours: Vec<Colour>,
    growth: CrownKind,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
enum CrownKind {
    /// Each limb ends in a cluster of `cards` foliage cards, each `card` metres across.
    Leafy {
        limbs: u8,
        cards: u8,
        card: f32,
    },
    Conifer {
        boughs: u8,
    },
    Bare {
        limbs: u8,
    },
}

impl Tree {
    pub fn build(&self, builder: &mut MeshBuilder) {
        let top = match self.growth {
            CrownKind::Leafy { .. } => self.crown.0.lerp(self.height, 0.7),
            _ => self.height,
        };
        let trunk = self.trunk(top, builder);
        match self.growth {
            CrownKind::Leafy { limbs, cards, card } => {
                for limb in 0..limbs {
                    self.add_leaf_cluster(limb, limbs, cards, card, &trunk, builder);
                }
            }
            CrownKind::Conifer { boughs } => {
                for bough in 0..boughs {
                    self.add_conifer_branch(bough, boughs, &trunk, builder);
                }
            }
            CrownKind::Bare { limbs } => {
                for limb in (0..limbs).map(f32::from) {
                    let fraction = limb / f32::from(limbs);
                    let (root, girth) = joint_at(&trunk, self.crown.0.lerp(0.85 * top, fraction));
                    let heading = Vec2::from_angle(GOLDEN_ANGLE * limb).extend(0.35 + fraction).normalize();
                    self.add_bare_branch(
                        root,
                        heading * self.crown.1 * (1.0 - 0.5 * fraction),
                        0.6 * girth,
                        2,
                        builder,
                    );
                }
            }
        }
        let is_shaded = !self.colours.is_empty();
        builder.modify_vertices(|texture, vertex| {
            if is_shaded && !texture.is_foliage() {
                vertex.ambient_occlusion =
                    0.75_f32.lerp(0.35, (vertex.position.z / self.crown.0.max(1.0)).clamp(0.0, 1.0));
            }
        });
    }

    fn wood(&self) -> ShapeStyle {
        ShapeStyle::new(self.bark.0, self.bark.1)
    }

    fn trunk(&self, top: f32, builder: &mut MeshBuilder) -> Vec<(Vec3, f32)> {
        let sway = if matches!(self.growth, CrownKind::Conifer { .. }) { 0.008 } else { 0.028 } * top;
        let mut spine = vec![
            (Vec3::Z * -ROOT_DEPTH, 2.0 * self.girth),
            (Vec3::ZERO, 1.55 * self.girth),
            (Vec3::Z * 0.05 * top, 1.08 * self.girth),
        ];
        for fraction in [0.18_f32, 0.36, 0.56, 0.78, 1.0] {
            let aside = builder.random_direction().with_z(0.0) * sway * fraction.sqrt();
            spine.push((aside + Vec3::Z * fraction * top, self.girth * (1.06 - fraction)));
        }
        // Characters can run through bushes.
        let wood = ShapeStyle { has_collision: self.crown.0 > 1.0, ..self.wood() };
        builder.tube(wood, &spine, if builder.is_high_detail { 9 } else { 4 });
        spine
    }

    fn add_leaf_cluster(
        &self,
        limb: u8,
        limbs: u8,
        cards: u8,
        card: f32,
        trunk: &[(Vec3, f32)],
        builder: &mut MeshBuilder,
    ) {
        let middle = Vec3::Z * self.crown.0.midpoint(self.height);
        let radii = Vec3::new(self.crown.1, self.crown.1, (self.height - self.crown.0) / 2.0);
        let up = 1.0 - 1.8 * (f32::from(limb) + 0.3) / f32::from(limbs);
        let out = (Vec2::from_angle(GOLDEN_ANGLE * f32::from(limb)) * (1.0 - up * up).sqrt()).extend(up);
        let centre = middle + out * (radii - 0.4 * card) * builder.random_range(0.62, 1.05);
        let (root, girth) =
            joint_at(trunk, (centre.z - 0.9 * centre.truncate().length()).max(0.75 * self.crown.0));
        let elbow = root.lerp(centre, 0.5) + (builder.random_direction() - Vec3::Z) * 0.06 * self.crown.1;
        if builder.is_high_detail || up < -0.3 {
            builder.tube(
                self.wood().without_collision(),
                &[(root, 0.5 * girth), (elbow, 0.3 * girth), (centre, 0.08 * girth)],
                if builder.is_high_detail { 5 } else { 3 },
            );
        }
        let gradient = ColourGradient::new(&self.colours);
        let tone = builder.random_range(0.0, 0.6) + 0.2 * up;
        for number in 0..cards {
            let offset = builder.random_direction()
                * Vec3::new(1.0, 1.0, 0.7)
                * card
                * builder.random_range(0.15, 0.5);
            let facing =
                (offset.normalize() + 0.5 * out + 0.9 * builder.random_direction()).normalize_or(Vec3::Z);
            let across = facing.cross(builder.random_direction()).normalize_or(Vec3::X)
                * card
                * if builder.is_high_detail { 0.5 } else { 0.7 };
            let colour = gradient.at(tone + builder.random_range(0.0, 0.3));
            let style =
                ShapeStyle { texture: PropTexture::Leaves, colour, emission: 0.0, has_collision: false };
            let corner = |uv: Vec2| {
                let position =
                    centre + offset + across * (2.0 * uv.x - 1.0) + facing.cross(across) * (2.0 * uv.y - 1.0);
                let outwards = (position - middle) / radii;
                let normal =
                    (outwards + 0.9 * (position - centre) / card + 0.3 * Vec3::Z).normalize_or(Vec3::Z);
                let ambient_occlusion =
                    (outwards.length().min(1.0).powi(2) * (0.75 + 0.3 * outwards.z)).clamp(0.2, 1.0);
                Vertex { ambient_occlusion, ..style.vertex(position, normal, uv) }
            };
            if builder.is_high_detail || number % 3 == 0 {
                builder.add(
                    style,
                    Mesh {
                        vertices: [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(corner).into(),
                        triangles: grid_triangles(2, 2),
                    },
                );
            }
        }
    }

    /// Adds a drooping card, folded along its middle like a roof.
    fn add_conifer_branch(&self, bough: u8, boughs: u8, trunk: &[(Vec3, f32)], builder: &mut MeshBuilder) {
        let fraction = (f32::from(bough) / f32::from(boughs - 1)).powf(1.12);
        let length = (self.crown.1 * (1.0 - fraction).powf(0.85) + 0.55) * builder.random_range(0.8, 1.1);
        let out = Vec2::from_angle(GOLDEN_ANGLE * f32::from(bough) + builder.random_range(0.0, TAU / 12.0))
            .extend(0.0);
        let (root, _) = joint_at(trunk, (self.crown.0 + 0.45 * self.crown.1).lerp(self.height, fraction));
        let droop = builder.random_range(0.3, 0.7) + 0.5 * fraction.powi(6);
        let across = Vec3::Z.cross(out) * length * if builder.is_high_detail { 0.36 } else { 0.5 };
        let colour = ColourGradient::new(&self.colours).at(0.4 * fraction + builder.random_range(0.0, 0.6));
        let style = ShapeStyle { texture: PropTexture::Needles, colour, emission: 0.0, has_collision: false };
        let point = |along: f32, side: f32| {
            let sag = droop * length * along * (1.25 - 0.45 * along) + 0.55 * across.length() * side.abs();
            let normal = (out * (0.4 + along) + Vec3::Z * 0.6 + across.normalize() * 0.35 * side).normalize();
            let vertex = style.vertex(
                root + out * length * along + across * side - Vec3::Z * sag,
                normal,
                Vec2::new(0.5 + 0.5 * side, along),
            );
            Vertex {
                ambient_occlusion: (0.12 + 0.7 * along * (0.7 + 0.3 * fraction) + 0.35 * fraction).min(1.0),
                ..vertex
            }
        };
        let rows: &[f32] = if builder.is_high_detail { &[0.0, 0.55, 1.0] } else { &[0.0, 1.0] };
        if builder.is_high_detail || bough % 5 < 3 {
            let vertices =
                rows.iter().flat_map(|&along| [-1.0, 0.0, 1.0].map(|side| point(along, side))).collect();
            builder.add(style, Mesh { vertices, triangles: grid_triangles(rows.len(), 3) });
        }
    }

    /// Adds a crooked branch that forks `forks` more times.
    fn add_bare_branch(&self, root: Vec3, extent: Vec3, girth: f32, forks: u8, builder: &mut MeshBuilder) {
        let [first, second] = [0.35, 0.7]
            .map(|fraction| root + extent * fraction + builder.random_direction() * 0.11 * extent.length());
        let spine = [
            (root, girth),
            (first, 0.75 * girth),
            (second, 0.5 * girth),
            (root + extent + Vec3::Z * 0.2 * extent.length(), 0.1 * girth),
        ];
        if builder.is_high_detail || forks > 0 {
            builder.tube(
                self.wood().without_collision(),
                &spine,
                if builder.is_high_detail { 3 + usize::from(forks) } else { 3 },
            );
        }
        if forks == 0 {
            return;
        }
        for &(joint, girth) in &spine[1..3] {
            let heading = (extent.normalize() + 0.9 * builder.random_direction() + 0.3 * Vec3::Z).normalize();
            self.add_bare_branch(joint, heading * 0.55 * extent.length(), 0.7 * girth, forks - 1, builder);
        }
    }
}

/// The centre and radius of a trunk at a height.
fn joint_at(trunk: &[(Vec3, f32)], height: f32) -> (Vec3, f32) {
    let above = trunk.partition_point(|joint| joint.0.z < height).clamp(1, trunk.len() - 1);
    let (low, high) = (trunk[above - 1], trunk[above]);
    let fraction = f32::inverse_lerp(low.0.z, high.0.z, height).min(1.0);
    (low.0.lerp(high.0, fraction), low.1.lerp(high.1, fraction))
}
