//! Occluders stored as height maps, with a top and a bottom at each sample.

use glam::IVec2;

use super::min_max::{fast_max, fast_min};
use crate::bake::{BakeKey, SampleGrid, TerrainSamples};
use crate::world::{Grid, SampleRect, TILE_METRES, Tile, TileCoord};

/// Terrain more than this many tiles away occludes neither sun nor sky.
pub(super) const OCCLUSION_RANGE_TILES: i32 = 8;
/// Occluders up to this distance are traced from every texel.
pub(super) const NEAR_METRES: f64 = 32.0;
/// The spacing of the far horizon's lattice, and of the samples of distant terrain.
pub(super) const COARSE_METRES: f64 = 8.0;
/// The top of an empty sample, and the bottom of terrain without an underside. It is below any real height, but safe to
/// interpolate.
pub(super) const NO_HEIGHT: f32 = -1e5;

pub(super) struct OccluderMap {
    pub tops: SampleGrid<f32>,
    pub bottoms: SampleGrid<f32>,
    /// The fraction of light that it blocks.
    pub opacity: f32,
}

impl OccluderMap {
    pub fn empty(rect: SampleRect, opacity: f32) -> Self {
        Self {
            tops: SampleGrid::filled(rect, NO_HEIGHT),
            bottoms: SampleGrid::filled(rect, NO_HEIGHT),
            opacity,
        }
    }

    pub fn from_terrain(terrain: &TerrainSamples, rect: SampleRect) -> Self {
        let mut map = Self::empty(rect, 1.0);
        let source_rect = terrain.tops.rect;
        let floor = terrain.grid.floor;
        let width = source_rect.size().x as usize;
        let rows = [&terrain.tops, &terrain.underside_offsets, &terrain.holes]
            .map(|field| field.heights.chunks(width));
        let [tops, offsets, holes] = rows;
        for (y, ((tops, offsets), holes)) in (source_rect.min.y..).zip(tops.zip(offsets).zip(holes)) {
            let start = source_rect.min.with_y(y);
            let columns = map.tops.row_mut(start, width).iter_mut().zip(map.bottoms.row_mut(start, width));
            for ((top, bottom), ((&ground, &offset), &hole)) in
                columns.zip(tops.iter().zip(offsets).zip(holes))
            {
                let is_solid = floor.thickness(ground, offset) > 0.0 && hole == 0.0;
                *top = if is_solid { ground } else { NO_HEIGHT };
                *bottom =
                    if is_solid && floor.has_underside(offset) { floor.height() + offset } else { NO_HEIGHT };
            }
        }
        map
    }

    /// Each sample bounds all the terrain in one square of [`COARSE_METRES`], so that no wall or spire is lost.
    pub fn downsampled(coord: TileCoord, tile: &Tile, grid: Grid) -> Self {
        let side = (TILE_METRES / COARSE_METRES) as i32;
        let floor = grid.floor;
        let first = IVec2::new(coord.x, coord.y) * side;
        let shift = (grid.step.tile_side() as i32 / side).ilog2();
        let mut coarse = Self::empty(SampleRect { min: first, max: first + side - 1 }, 1.0);
        for (index, patch) in coord.patches().enumerate() {
            let values = tile.ground.heights[index]
                .iter()
                .zip(&*tile.underside.heights[index])
                .zip(&*tile.holes[index]);
            for (sample, ((&top, &offset), &is_hole)) in patch.samples(grid.step).samples().zip(values) {
                if floor.thickness(top, offset) > 0.0 && !is_hole {
                    coarse.include(
                        sample >> shift,
                        if floor.has_underside(offset) { floor.height() + offset } else { NO_HEIGHT },
                        top,
                    );
                }
            }
        }
        coarse
    }

    pub fn include(&mut self, sample: IVec2, bottom: f32, top: f32) {
        if let Some((low, high)) = self.bottoms.get_mut(sample).zip(self.tops.get_mut(sample)) {
            (*low, *high) = if *high == NO_HEIGHT {
                (bottom, top)
            } else {
                (fast_min(*low, bottom), fast_max(*high, top))
            };
        }
    }

    pub fn paste(&mut self, part: &Self) {
        for (whole, part) in [(&mut self.tops, &part.tops), (&mut self.bottoms, &part.bottoms)] {
            for (y, row) in (part.rect.min.y..).zip(part.values.chunks(part.width())) {
                whole.row_mut(part.rect.min.with_y(y), row.len()).copy_from_slice(row);
            }
        }
    }

    /// Returns the map upside down.
    pub fn inverted(&self) -> Self {
        let mut inverted = Self::empty(self.tops.rect, self.opacity);
        for (index, (&top, &bottom)) in self
            .tops
            .values
            .iter()
            .zip(&self.bottoms.values)
            .enumerate()
            .filter(|column| *column.1.0 != NO_HEIGHT)
        {
            inverted.tops.values[index] = -bottom;
            inverted.bottoms.values[index] = -top;
        }
        inverted
    }

    /// The highest top and the highest bottom.
    pub fn max_heights(&self) -> [f32; 2] {
        // Eight at a time, since one running maximum cannot vectorise.
        [&self.tops, &self.bottoms].map(|plane| {
            let (eights, rest) = plane.values.as_chunks::<8>();
            let lanes = eights.iter().fold([NO_HEIGHT; 8], |max, next| {
                std::array::from_fn(|lane| fast_max(max[lane], next[lane]))
            });
            lanes.iter().chain(rest).copied().fold(NO_HEIGHT, fast_max)
        })
    }

    pub fn hash_into(&self, part: SampleRect, key: &mut BakeKey) {
        key.add(&[self.opacity]);
        for start in (part.min.y..=part.max.y).map(|y| part.min.with_y(y)) {
            for plane in [&self.tops, &self.bottoms] {
                key.add(plane.row(start, part.size().x as usize));
            }
        }
    }
}
