//! The square of tiles that is loaded and drawn in full detail.

use glam::{DVec2, IVec2};

use crate::lava::Area;
use crate::world::{Grid, PATCHES_PER_SIDE, PatchCoord, TILE_METRES, TileCoord};

pub(crate) const ACTIVE_REGION_TILES: i32 = 4;
/// More than half a tile, so that a camera hovering at a border does not move the region back and forth.
const HYSTERESIS_TILES: f64 = 0.65;

/// It always lies inside the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ActiveRegion {
    first: IVec2,
    size: IVec2,
}

impl ActiveRegion {
    pub fn around(position: DVec2, grid: Grid) -> Self {
        let size = grid.size.min(IVec2::splat(ACTIVE_REGION_TILES));
        let origin = IVec2::new(grid.origin.x, grid.origin.y);
        let first = (position / TILE_METRES - size.as_dvec2() / 2.0).round().as_ivec2();
        Self { first: first.clamp(origin, origin + grid.size - size), size }
    }

    pub fn following(self, position: DVec2, grid: Grid) -> Self {
        let is_far = (position - self.centre()).abs().cmpgt(DVec2::splat(HYSTERESIS_TILES * TILE_METRES));
        Self::around(DVec2::select(is_far, position, self.centre()), grid)
    }

    pub fn south_west(self) -> DVec2 {
        self.first.as_dvec2() * TILE_METRES
    }

    pub fn north_east(self) -> DVec2 {
        (self.first + self.size).as_dvec2() * TILE_METRES
    }

    pub fn area(self) -> Area {
        Area { min: self.south_west(), max: self.north_east() }
    }

    pub fn centre(self) -> DVec2 {
        self.south_west().midpoint(self.north_east())
    }

    pub fn contains(self, position: DVec2) -> bool {
        position.cmpge(self.south_west()).all() && position.cmple(self.north_east()).all()
    }

    /// The first patch that is drawn, and the first past the north-east corner.
    pub fn corner_patches(self) -> [PatchCoord; 2] {
        [self.first, self.first + self.size]
            .map(|tile| PatchCoord::new(tile.x * PATCHES_PER_SIDE, tile.y * PATCHES_PER_SIDE))
    }

    pub fn tiles(self) -> Vec<TileCoord> {
        let first = TileCoord::new(self.first.x, self.first.y);
        first.range_to(first.offset(self.size.x - 1, self.size.y - 1)).collect()
    }

    /// The region's tiles and the ring around them, which edges and normals read.
    pub fn tiles_with_border(self, grid: Grid) -> impl Iterator<Item = TileCoord> {
        let (first, last) = (self.first - 1, self.first + self.size);
        let tiles = TileCoord::new(first.x, first.y).range_to(TileCoord::new(last.x, last.y));
        tiles.filter(move |tile| grid.stores_patch(tile.patch(0)))
    }
}
