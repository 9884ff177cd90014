//! Generates rolling hills from simplex fBm, painted by slope, one tile at a time.

use std::array;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use noise::SuperSimplex;

use crate::edit::kernels::fractal_noise::simplex_fbm;
use crate::math::hash::{self, value_noise};
use crate::math::interpolate::smoothstep;
use crate::world::{Grid, MaterialKey, PATCHES_PER_TILE, SplatPatch, Tile, TileCoord, round_height};

const HILL_SIZE: f64 = 520.0;
const HILL_HEIGHT: f32 = 46.0;
const SMALLEST_BUMP: f64 = 12.0;

pub(crate) fn generate_hills_tile(grid: Grid, coord: TileCoord, seed: u64) -> Tile {
    let noise = SuperSimplex::new(hash::mix(seed) as u32);
    let step = grid.step;
    let map = grid.samples();
    let rect =
        coord.patch(0).samples(step).union(coord.patch(PATCHES_PER_TILE - 1).samples(step)).expanded(1);
    let height = |sample| HILL_HEIGHT * simplex_fbm(&noise, grid.position(sample), HILL_SIZE, SMALLEST_BUMP);
    // A tile past the north or east edge needs only that edge.
    let rect = rect.intersection(map.expanded(1)).unwrap_or(rect);
    let field: Vec<f32> = rect.samples().map(height).collect();
    let height_at = |sample| field[rect.index_of(sample)];

    let paint = |sample: IVec2| {
        let rise = |axis: IVec2| {
            (height_at(sample + axis) - height_at(sample - axis)) / (2.0 * step.metres() as f32)
        };
        let gradient = Vec2::new(rise(IVec2::X), rise(IVec2::Y)).length();
        let position = grid.position(sample);
        let wear =
            gradient + 0.16 * value_noise(position / 37.0, seed) + 0.08 * value_noise(position / 9.0, !seed);
        let bare = (255.0 * smoothstep(0.46, 0.62, wear)) as u8;
        let rock = (f32::from(bare) * smoothstep(0.5, 0.64, wear)) as u8;
        [u8::MAX - bare, bare - rock, rock]
    };
    let mut tile = Tile::clone(Tile::blank(step));
    for index in 0..tile.ground.heights.len() {
        let patch = coord.patch(index);
        if grid.stores_patch(patch) {
            tile.ground.heights[index] =
                grid.clamped_samples(patch).map(|sample| round_height(height_at(sample))).collect();
            let weights: Vec<[u8; 3]> = grid.clamped_samples(patch).map(paint).collect();
            let keys = ["grass", "dirt", "rock"].map(MaterialKey::built_in);
            let planes: [_; 3] = array::from_fn(|layer| {
                (keys[layer], weights.iter().map(|sample_weights| sample_weights[layer]).collect())
            });
            tile.ground.splats[index] = Arc::new(SplatPatch::from_planes(planes.into()));
        }
    }
    tile
}
