//! The tiles that are drawn.

use glam::{DVec2, IVec2};

use crate::lava::Area;
use crate::world::{Grid, PATCHES_PER_SIDE, PatchCoord, TILE_METRES, TileCoord};

pub(crate) const ACTIVE_REGION_TILES: i32 = 4;
/// Over half a tile, so that a camera that hovers at a border does not move the window to and fro.
const HYSTERESIS_TILES: f64 = 0.65;

/// Always inside the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ActiveRegion {
    first: IVec2,
    size: IVec2,
}

impl ActiveRegion {
    pub fn around(place: DVec2, grid: Grid) -> Self {
        let (size, origin) =
            (grid.size.min(IVec2::splat(ACTIVE_REGION_TILES)), IVec2::new(grid.origin.x, grid.origin.y));
        let first = (place / TILE_METRES - size.as_dvec2() / 2.0).round().as_ivec2();
        Self { first: first.clamp(origin, origin + grid.size - size), size }
    }

    pub fn following(self, place: DVec2, grid: Grid) -> Self {
        let strayed = (place - self.centre()).abs().cmpgt(DVec2::splat(HYSTERESIS_TILES * TILE_METRES));
        Self::around(DVec2::select(strayed, place, self.centre()), grid)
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

    pub fn contains(self, place: DVec2) -> bool {
        place.cmpge(self.south_west()).all() && place.cmple(self.north_east()).all()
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

    /// Its own tiles and the ring round them, which edges and normals read.
    pub fn tiles_with_border(self, grid: Grid) -> impl Iterator<Item = TileCoord> {
        let (first, last) = (self.first - 1, self.first + self.size);
        let tiles = TileCoord::new(first.x, first.y).range_to(TileCoord::new(last.x, last.y));
        tiles.filter(move |tile| grid.stores_patch(tile.patch(0)))
    }
}
