//! Generates half-timbered houses. The ridge runs east, and the door faces south.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec2, Vec3};
use serde::Deserialize;

use super::mesh_builder::{MeshBuilder, ShapeStyle};
use super::prop_texture::PropTexture;
use crate::lava::Colour;

/// The plinth goes deep, so that a house on a slope does not hang in the air.
const FOUNDATION_BOTTOM: f32 = -2.0;
const SILL: f32 = 0.6;
const STOREY: f32 = 2.55;
/// How far each storey juts out over the one below.
const STOREY_OVERHANG: f32 = 0.3;
const BAY: f32 = 1.7;
const EAVES: f32 = 0.6;
const TIMBER: f32 = 0.2;
const STONE: Colour = Colour([0x8c, 0x86, 0x7a]);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct House {
    /// The footprint's size, east and north.
    size: Vec2,
    /// Each storey's walls, from the ground up. Plaster walls get a timber frame.
    storeys: Vec<(PropTexture, Colour)>,
    /// The roof's texture, colour and pitch, as rise per metre.
    roof: (PropTexture, Colour, f32),
    timber: Colour,
    shutters: Colour,
}

impl House {
    pub fn build(&self, builder: &mut MeshBuilder) {
        let stone = ShapeStyle::new(PropTexture::Masonry, STONE);
        let plinth = self.size / 2.0 + 0.12;
        builder.cuboid(stone, (-plinth).extend(FOUNDATION_BOTTOM).into(), plinth.extend(SILL).into());
        let mut half = self.size / 2.0 - STOREY_OVERHANG;
        let mut floor = SILL;
        for &(texture, colour) in &self.storeys {
            half += STOREY_OVERHANG;
            builder.cuboid(
                ShapeStyle::new(texture, colour),
                (-half).extend(floor).into(),
                half.extend(floor + STOREY).into(),
            );
            for side in 0..4_u8 {
                let (half_width, out) = if side % 2 == 0 { (half.x, half.y) } else { (half.y, half.x) };
                builder.transform = Affine3A::from_rotation_z(FRAC_PI_2 * f32::from(side))
                    * Affine3A::from_translation(Vec3::new(0.0, -out, floor));
                self.wall(half_width, texture == PropTexture::Plaster, side == 0 && floor == SILL, builder);
            }
            builder.transform = Affine3A::IDENTITY;
            floor += STOREY;
        }
        self.roof(half, floor, builder);
        builder.modify_vertices(|texture, vertex| {
            let height = vertex.position.z;
            let is_roof = texture == self.roof.0;
            let is_under_eaves = !is_roof && (floor - 0.4..floor + 0.2).contains(&height);
            vertex.ambient_occlusion = if is_under_eaves || vertex.normal.z < -0.3 {
                0.45
            } else {
                (0.75 + 0.2 * height).clamp(0.3, 1.0)
            };
        });
    }

    fn wood(&self) -> ShapeStyle {
        ShapeStyle::new(PropTexture::Planks, self.timber).without_collision()
    }

    /// Adds one wall's framing and openings in the plane y = 0, facing south, with its floor at z = 0.
    fn wall(&self, half_width: f32, is_framed: bool, has_door: bool, builder: &mut MeshBuilder) {
        let wood = self.wood();
        let bays = ((half_width / BAY - 0.5).round() as i32 * 2 + 1).max(3);
        let edge = |bay: i32| half_width * (2.0 * bay as f32 / bays as f32 - 1.0);
        if is_framed {
            for height in [0.08, STOREY - 0.1] {
                builder.beam(
                    wood,
                    [-half_width - 0.13, 0.0, height],
                    [half_width + 0.13, 0.0, height],
                    TIMBER + 0.03,
                );
            }
        }
        for bay in 0..bays {
            let left = edge(bay);
            let right = edge(bay + 1);
            let from_middle = bay - bays / 2;
            if is_framed {
                builder.beam(
                    wood,
                    [left, 0.0, 0.0],
                    [left, 0.0, STOREY],
                    if bay == 0 { 1.4 * TIMBER } else { 0.8 * TIMBER },
                );
            }
            if has_door && from_middle == 0 {
                self.door(builder);
            } else if (from_middle % 2 == 0) != has_door && (bays == 3 || from_middle.abs() < 2 || !is_framed)
            {
                self.window(Vec2::new(left.midpoint(right), 1.4), builder);
                if is_framed {
                    builder.beam(wood, [left, 0.0, 0.78], [right, 0.0, 0.78], 0.6 * TIMBER);
                }
            } else if is_framed {
                let (foot, head) = if from_middle < 0 { (right, left) } else { (left, right) };
                builder.beam(wood, [foot, 0.0, 0.1], [head, 0.0, STOREY - 0.2], 0.65 * TIMBER);
            }
        }
    }

    fn window(&self, Vec2 { x, y: z }: Vec2, builder: &mut MeshBuilder) {
        let wood = self.wood();
        let shutter = ShapeStyle::new(PropTexture::Planks, self.shutters).without_collision();
        let glass = if builder.random_range(0.0, 1.0) < 0.45 {
            ShapeStyle::plain(0xd89a48).with_emission(1.1)
        } else {
            ShapeStyle::plain(0x222c38)
        };
        builder.cuboid(glass.without_collision(), [x - 0.36, -0.03, z - 0.45], [x + 0.36, 0.1, z + 0.45]);
        for side in [-1.0, 1.0] {
            builder.cuboid(shutter, [x + 0.4 * side, -0.12, z - 0.48], [x + 0.72 * side, 0.0, z + 0.48]);
        }
        if builder.is_high_detail {
            for (height, width) in [(-0.5, 0.2), (0.08, 0.09), (0.5, 0.16)] {
                builder.beam(wood, [x - 0.44, -0.02, z + height], [x + 0.44, -0.02, z + height], 0.8 * width);
            }
            builder.beam(wood, [x, -0.02, z - 0.45], [x, -0.02, z + 0.45], 0.06);
        }
    }

    /// Adds a door with its steps, and a canopy if the eaves are more than a storey up.
    fn door(&self, builder: &mut MeshBuilder) {
        let wood = self.wood();
        let stone = ShapeStyle::new(PropTexture::Masonry, STONE);
        builder.cuboid(
            ShapeStyle::new(PropTexture::Planks, self.shutters).dimmed(0.7),
            [-0.52, -0.14, 0.0],
            [0.52, 0.1, 1.95],
        );
        for side in [-0.6, 0.6] {
            builder.beam(wood, [side, -0.1, 0.0], [side, -0.1, 2.0], 0.9 * TIMBER);
        }
        builder.beam(wood, [-0.8, -0.1, 2.05], [0.8, -0.1, 2.05], TIMBER);
        builder.sphere(ShapeStyle::plain(0xb89850).without_collision(), Vec3::new(0.34, -0.18, 0.95), 0.05);
        for (out, top) in [(0.65, -0.04), (1.1, -0.32)] {
            builder.cuboid(
                stone.dimmed(1.15),
                [-0.55 - 0.4 * out, -out, FOUNDATION_BOTTOM],
                [0.55 + 0.4 * out, 0.0, top],
            );
        }
        if self.storeys.len() > 1 {
            let canopy = [[-1.2, -1.3, 2.15], [-1.2, -1.3, 2.25], [-1.2, 0.0, 2.85], [-1.2, 0.0, 2.75]];
            builder.prism(
                ShapeStyle::new(self.roof.0, self.roof.1).without_collision(),
                &canopy.map(Vec3::from),
                Vec3::X * 2.4,
            );
            for side in [-1.0, 1.0] {
                builder.beam(wood, [side, 0.0, 1.4], [side, -1.1, 2.25], 0.11);
            }
        }
    }

    fn roof(&self, half: Vec2, base: f32, builder: &mut MeshBuilder) {
        let (texture, colour, pitch) = self.roof;
        let wood = self.wood();
        let cover = ShapeStyle::new(texture, colour);
        let thickness = if texture == PropTexture::Thatch { 0.55 } else { 0.2 };
        let ridge = base + pitch * half.y;
        let end = half.x + 0.8 * EAVES;
        let (walls, colour) = self.storeys[self.storeys.len() - 1];
        let gable = [[-half.x, -half.y, base], [-half.x, half.y, base], [-half.x, 0.0, ridge]];
        builder.prism(ShapeStyle::new(walls, colour), &gable.map(Vec3::from), Vec3::X * 2.0 * half.x);
        for side in [-1.0, 1.0] {
            // The eaves kick out at a gentler slope.
            let [top, knee, lip] = [
                (0.0, ridge),
                (0.75 * half.y, base + 0.25 * pitch * half.y),
                (half.y + EAVES, base - 0.55 * pitch * EAVES + 0.12),
            ]
            .map(|(out, height)| Vec3::new(-end, side * out, height));
            for (high, low) in [(top, knee), (knee, lip)] {
                builder.prism(
                    cover,
                    &[high, low, low + Vec3::Z * thickness, high + Vec3::Z * thickness],
                    Vec3::X * 2.0 * end,
                );
                if texture != PropTexture::Thatch {
                    for x in [-end, end] {
                        builder.beam(wood, high.with_x(x).into(), low.with_x(x).into(), 1.1 * TIMBER);
                    }
                }
            }
            builder.transform = Affine3A::from_rotation_z(side * FRAC_PI_2)
                * Affine3A::from_translation(Vec3::new(0.0, -half.x, base));
            self.window(Vec2::new(0.0, 0.85), builder);
            let collar = half.y - 1.55 / pitch;
            builder.beam(wood, [-collar, 0.0, 1.55], [collar, 0.0, 1.55], 0.8 * TIMBER);
            builder.beam(wood, [0.0, 0.0, 1.55], [0.0, 0.0, ridge - base], 0.7 * TIMBER);
            builder.transform = Affine3A::IDENTITY;
        }
        let crest = |x: f32, radius: f32| {
            (Vec3::new(x, 0.0, ridge + 0.65 * thickness), radius * (0.08 + 0.55 * thickness))
        };
        builder.tube(
            cover.dimmed(0.75).without_collision(),
            &[crest(-end - 0.1, 0.0), crest(-end, 1.0), crest(end, 1.0), crest(end + 0.1, 0.0)],
            6,
        );
        let stone = ShapeStyle::new(PropTexture::Masonry, STONE);
        let x = 0.55 * half.x;
        let top = ridge + thickness + 0.8;
        builder.cuboid(stone, [x - 0.45, 0.3, base], [x + 0.45, 1.2, top]);
        builder.cuboid(stone.dimmed(0.7), [x - 0.55, 0.2, top], [x + 0.55, 1.3, top + 0.16]);
        builder.tube(
            ShapeStyle::plain(0x8a4a30).without_collision(),
            &[
                (Vec3::new(x, 0.75, top), 0.2),
                (Vec3::new(x, 0.75, top + 0.55), 0.15),
                (Vec3::new(x, 0.75, top + 0.5), 0.0),
            ],
            7,
        );
    }
}
