//! A shaded relief image of the whole map.

use glam::{IVec2, UVec2, Vec2, Vec3};

use super::FarNode;
use super::node::interpolate_corners;
use crate::assets::hillshade::{HOLE, LAVA, shaded_relief};
use crate::store::pyramid::{PyramidNodeId, TEXELS};
use crate::world::Grid;

const MAX_SIDE_PIXELS: usize = 1400;

#[derive(Clone)]
pub(crate) struct WorldMapImage {
    pub grid: Grid,
    pub size: UVec2,
    /// sRGB, in rows from the north.
    pub pixels: Vec<[u8; 3]>,
    level: u32,
}

impl WorldMapImage {
    pub fn empty(grid: Grid) -> Self {
        let fits = |level: &u32| grid.size.max_element() as usize * (TEXELS >> level) <= MAX_SIDE_PIXELS;
        let level = (0..PyramidNodeId::TOP_LEVEL).find(fits).unwrap_or(PyramidNodeId::TOP_LEVEL);
        let size = grid.size.as_uvec2() * (TEXELS >> level) as u32;
        Self { grid, size, pixels: vec![HOLE; size.element_product() as usize], level }
    }

    /// The pyramid nodes that the image is drawn from.
    pub fn nodes(&self) -> impl Iterator<Item = PyramidNodeId> + use<> {
        PyramidNodeId::covering(self.grid, self.level)
    }

    pub fn draw(&mut self, node: &FarNode) {
        let first = node.id.south_west_tile;
        let origin = self.grid.origin;
        let corner = IVec2::new(first.x - origin.x, first.y - origin.y) * (TEXELS >> self.level) as i32;
        for (index, (&[red, green, blue, lava], &[x, y, ..])) in
            node.texels[0].iter().zip(&node.texels[1]).enumerate()
        {
            let pixel = (corner + IVec2::new((index % TEXELS) as i32, (index / TEXELS) as i32)).as_uvec2();
            if pixel.cmplt(self.size).all() {
                let sqrt_colour = Vec3::from([red, green, blue].map(f32::from)) / 255.0;
                let tilt = (Vec2::new(x.into(), y.into()) - 128.0) / 127.0;
                self.pixels[((self.size.y - 1 - pixel.y) * self.size.x + pixel.x) as usize] =
                    match interpolate_corners(&node.corners, index) {
                        _ if lava > 0 => LAVA,
                        [_, _, ..=0.0, _] => HOLE,
                        _ => shaded_relief(
                            sqrt_colour * sqrt_colour,
                            -tilt / (1.0 - tilt.length_squared()).max(0.01).sqrt(),
                        ),
                    };
            }
        }
    }
}
