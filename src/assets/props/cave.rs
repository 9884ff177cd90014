//! Generates a cave: a rock portal that faces south, and a tunnel behind it lit by crystals.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::mesh_builder::{MeshBuilder, ShapeStyle};
use super::prop_texture::PropTexture;
use super::rock::{add_boulder, bump_noise, tint_with_moss};
use crate::lava::Colour;

const ARCH_POINTS: u8 = 19;
const FLOOR_POINTS: u8 = 7;

/// A cross-section: its centre east and north, floor height, half width and height.
pub(crate) type TunnelSection = [f32; 5];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tunnel {
    colour: Colour,
    crystal: Colour,
    /// Cross-sections from the mouth inwards.
    sections: Vec<TunnelSection>,
    /// How far in each cluster of crystals lies, and how far east, from −1 at one wall to 1 at the other.
    crystals: Vec<(f32, f32)>,
}

/// The points of an arch, from its west foot over the top. A `squareness` of 1 gives an ellipse.
fn arch([x, y, floor, half_width, height]: TunnelSection, squareness: f32, roughness: f32) -> Vec<Vec3> {
    let point = |step: u8| {
        let direction = Vec2::from_angle(
            PI * (1.0 - f32::from(step.clamp(1, ARCH_POINTS - 2) - 1) / f32::from(ARCH_POINTS - 3)),
        );
        let out = direction.map(|part| part.abs().powf(1.0 / squareness).copysign(part));
        let is_foot = step == 0 || step == ARCH_POINTS - 1;
        let position =
            Vec3::new(x + out.x * half_width, y, floor + if is_foot { -2.5 } else { out.y.abs() * height });
        position
            + Vec3::new(direction.x, -0.6 * roughness.signum(), direction.y)
                * roughness.abs()
                * (0.5 + bump_noise(0.6 * position) + 0.4 * bump_noise(1.7 * position))
    };
    (0..ARCH_POINTS).map(point).collect()
}

impl Tunnel {
    /// These four constants define how the terrain meets the portal. It is level with the floor before the step and
    /// with the roof behind it, and has a hole around the step. The hole's rim may be off by 0.7 m and still lie inside
    /// the rock.
    pub const STEP: [f32; 2] = [3.5, 4.5];
    pub const ROOF_LEVEL: f32 = 5.9;
    pub const HOLE: [Vec2; 2] = [Vec2::new(-3.7, 2.0), Vec2::new(3.7, 6.0)];
    pub const PORTAL_HALF_WIDTH: f32 = 5.2;

    /// Interpolated cross-sections, about `spacing` metres apart.
    pub fn sections(&self, spacing: f32) -> impl Iterator<Item = TunnelSection> {
        let stretch = move |pair: &[TunnelSection]| {
            let from = pair[0];
            let to = pair[1];
            let count = ((pair[1][1] - pair[0][1]) / spacing).ceil();
            (0..count as u8).map(move |step| {
                std::array::from_fn(|i| from[i] + (to[i] - from[i]) * f32::from(step) / count)
            })
        };
        self.sections.windows(2).flat_map(stretch).chain(self.sections.last().copied())
    }

    pub(super) fn build(&self, builder: &mut MeshBuilder) {
        let rock = ShapeStyle::new(PropTexture::Rock, self.colour);
        let wide = Self::PORTAL_HALF_WIDTH;
        let outside = [
            (8.4, wide - 0.6, 5.0),
            (7.0, wide, 6.3),
            (5.0, wide + 0.2, 6.9),
            (3.0, wide + 0.2, 6.8),
            (1.5, wide, 6.2),
        ];
        let mut portal: Vec<_> =
            outside.map(|(y, half_width, height)| arch([0.0, y, 0.0, half_width, height], 2.4, 0.85)).into();
        portal.push(arch([0.0, 0.8, 0.0, 3.7, 5.1], 1.7, 0.5));
        // The last section has zero size and must stay closed.
        let bore: Vec<_> =
            self.sections(1.1).map(|section| arch(section, 1.35, section[3].min(0.3))).collect();
        portal.push(bore[0].clone());
        builder.rock_surface(rock, &portal.into_iter().rev().collect::<Vec<_>>());
        for side in [-1.0, 1.0] {
            for (centre, radii) in [
                ([5.6, 1.8, 0.9], [2.3, 2.3, 3.3]),
                ([7.6, 3.0, 0.4], [2.2, 2.4, 2.3]),
                ([4.5, -0.5, 0.1], [1.0, 1.1, 0.9]),
                ([4.0, 3.4, 5.6], [2.4, 2.6, 1.6]),
                ([3.9, 0.9, 3.6], [1.3, 1.2, 1.9]),
                ([1.2 + 0.5 * side, 1.4, 6.1 + 0.4 * side], [2.1, 1.8, 1.3]),
            ] {
                let size = builder.random_range(0.85, 1.1);
                add_boulder(
                    rock,
                    Vec3::from(centre) * Vec3::new(side, 1.0, 1.0),
                    Vec3::from(radii) * size,
                    builder,
                );
            }
        }
        builder.modify_vertices(|_, vertex| tint_with_moss(vertex));
        builder.rock_surface(rock.dimmed(0.8), &bore.into_iter().rev().collect::<Vec<_>>());
        let floor = |[x, y, floor, half_width, _]: TunnelSection| {
            let across =
                (0..FLOOR_POINTS).map(|step| 2.0 * f32::from(step) / f32::from(FLOOR_POINTS - 1) - 1.0);
            across
                .map(|aside| Vec3::new(x + aside * (half_width + 0.9), y, floor + 0.3 * aside.powi(4)))
                .collect()
        };
        let doorstep = [0.0, 0.2, -0.15, 2.4, 0.0];
        builder.rock_surface(
            rock.dimmed(0.6),
            &[doorstep].into_iter().chain(self.sections(1.1)).map(floor).collect::<Vec<_>>(),
        );
        let lights: Vec<Vec3> =
            self.crystals.iter().map(|&(y, aside)| self.add_crystal_cluster(y, aside, builder)).collect();
        self.bake_vertex_lighting(&lights, builder);
    }

    /// Adds a cluster of crystals and returns the position of its light.
    fn add_crystal_cluster(&self, y: f32, aside: f32, builder: &mut MeshBuilder) -> Vec3 {
        let [x, y, floor, half_width, _] =
            self.sections(0.5).find(|section| section[1] >= y).unwrap_or_default();
        let root = Vec3::new(x + aside * half_width, y, floor - 0.1);
        for shard in (0..7_u8).map(f32::from) {
            let heading =
                (builder.random_direction().with_z(0.0) * shard.min(2.0) * 0.4 + Vec3::Z).normalize();
            let length = 1.9 / (1.0 + 0.3 * shard);
            let foot = root + heading.with_z(0.0) * 0.4;
            let style = ShapeStyle::new(PropTexture::Plain, self.crystal)
                .with_emission(builder.random_range(0.35, 1.7));
            let spine = [(0.0, 0.08), (0.78, 0.13), (1.0, 0.0)]
                .map(|(fraction, radius)| (foot + heading * fraction * length, radius * length));
            builder.tube(ShapeStyle { has_collision: shard == 0.0, ..style }, &spine, 5);
        }
        root + Vec3::new(-0.6 * aside, 0.0, 1.3)
    }

    /// Bakes the fading daylight and the crystals' light into the rock's vertices.
    fn bake_vertex_lighting(&self, lights: &[Vec3], builder: &mut MeshBuilder) {
        let tint = self.crystal.to_linear().lerp(Vec3::ONE, 0.25);
        builder.modify_vertices(|texture, vertex| {
            let Vec3 { x, y, z } = vertex.position;
            let is_outside = y < 9.0 && (x.abs() > 3.6 || z > 4.85);
            if is_outside || texture != PropTexture::Rock {
                return;
            }
            let from = |light: &Vec3| {
                let (towards, distance) = (light - vertex.position).normalize_and_length();
                (0.35 + 0.65 * vertex.normal.dot(towards).max(0.0)) * 3.4 / (1.0 + 0.22 * distance * distance)
            };
            vertex.ambient_occlusion = (-(y - 1.0).max(0.0) / 5.5).exp().max(0.06);
            vertex.emission = lights.iter().map(from).sum();
            vertex.colour *=
                Vec3::ONE.lerp(tint, vertex.emission / (vertex.emission + vertex.ambient_occlusion));
        });
    }
}
