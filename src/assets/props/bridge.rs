//! Generates a single-arch humpbacked stone bridge that runs north.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::mesh_builder::{MeshBuilder, ShapeStyle};
use super::prop_texture::PropTexture;
use crate::lava::Colour;

const SLICES: u8 = 24;
/// The ends of the deck dip under the ground, so that there is no step on to it.
const END_DEPTH: f32 = 0.25;
const WALL: f32 = 0.42;
const PARAPET: f32 = 0.85;

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Bridge {
    length: f32,
    /// The width between the parapets.
    width: f32,
    /// The height of the deck's middle.
    rise: f32,
    /// How far the piers extend below the ground at the ends.
    depth: f32,
    colour: Colour,
}

impl Bridge {
    /// The bridge at another width, length and rise. A long one has deep piers, so that its arch keeps a curve.
    pub fn resized(self, size: Vec3) -> Self {
        Self { width: size.x, length: size.y, rise: size.z, depth: (size.y / 5.0).max(3.0), ..self }
    }

    /// The corners of the ground that a bridge of this size covers.
    pub fn footprint(size: Vec3) -> [Vec2; 2] {
        let corner = size.truncate() / 2.0 + Vec2::new(0.8, 0.5);
        [-corner, corner]
    }

    fn deck(&self, y: f32) -> f32 {
        (self.rise + END_DEPTH) * (1.0 - (2.0 * y / self.length).powi(2)) - END_DEPTH
    }

    /// The height of the underside of the arch, or of the piers beside it.
    fn soffit(&self, y: f32) -> f32 {
        (self.depth + self.rise - 0.75) * (1.0 - (y / (self.length / 3.0)).powi(2)).max(0.0).sqrt()
            - self.depth
    }

    pub fn build(&self, builder: &mut MeshBuilder) {
        let stone = ShapeStyle::new(PropTexture::Masonry, self.colour);
        let half = self.width / 2.0;
        let station = |slice: u8| self.length * (f32::from(slice) / f32::from(SLICES) - 0.5);
        for (near, far) in (0..SLICES).map(|slice| (station(slice), station(slice + 1))) {
            let slab = |builder: &mut MeshBuilder,
                        style,
                        [west, east]: [f32; 2],
                        [low, high]: [&dyn Fn(f32) -> f32; 2]| {
                let corners = [
                    [west, near, low(near)],
                    [west, far, low(far)],
                    [west, far, high(far)],
                    [west, near, high(near)],
                ];
                builder.prism(style, &corners.map(Vec3::from), Vec3::X * (east - west));
            };
            let (deck, soffit) = (|y| self.deck(y), |y| self.soffit(y));
            slab(builder, stone.dimmed(0.85), [-half, half], [&soffit, &deck]);
            for side in [-1.0, 1.0] {
                let across = |inner: f32, outer: f32| [side * (half + inner), side * (half + outer)];
                slab(builder, stone, across(0.0, WALL), [&soffit, &|y| deck(y) + PARAPET]);
                let trim = ShapeStyle {
                    texture: PropTexture::Rock,
                    ..stone.dimmed(builder.random_range(1.0, 1.4)).without_collision()
                };
                slab(
                    builder,
                    trim,
                    across(-0.06, WALL + 0.08),
                    [&|y| deck(y) + PARAPET, &|y| deck(y) + PARAPET + 0.14],
                );
                if near.midpoint(far).abs() < self.length / 3.0 {
                    slab(
                        builder,
                        trim,
                        across(0.1, WALL + 0.07),
                        [&|y| soffit(y) - 0.04, &|y| soffit(y) + 0.55 + 7.26 * (y / self.length).powi(2)],
                    );
                }
            }
        }
        for (x, y) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)]
            .map(|(x, y)| (x * (half + 0.35), y * self.length / 2.0))
        {
            builder.cuboid(stone, [x - 0.42, y - 0.42, -self.depth], [x + 0.42, y + 0.42, 1.15]);
            builder.cuboid(
                ShapeStyle { texture: PropTexture::Rock, ..stone.dimmed(1.3) },
                [x - 0.5, y - 0.5, 1.15],
                [x + 0.5, y + 0.5, 1.35],
            );
        }
        builder.modify_vertices(|_, vertex| {
            vertex.ambient_occlusion = if vertex.normal.z < -0.1 { 0.4 } else { 0.9 }
        });
    }
}
