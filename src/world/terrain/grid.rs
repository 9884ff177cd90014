//! A map's bounds, its floor and the spacing of its samples.

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use crate::error::{Result, within};
use crate::lava::Area;
use crate::world::{PatchCoord, SampleRect, SampleStep, TILE_METRES, TileCoord};

/// The datum that the underside's heights are measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum MapFloor {
    /// A floor at height 0, so that unedited ground has no thickness and is empty sky.
    Sky,
    /// A floor at this height in metres. An unedited underside is absent.
    At(i16),
}

impl MapFloor {
    /// The floor for a new map whose lowest ground is at this height.
    pub fn under(lowest: f32) -> Self {
        Self::At((lowest - 256.0).floor() as i16)
    }

    pub fn height(self) -> f32 {
        match self {
            Self::Sky => 0.0,
            Self::At(metres) => metres.into(),
        }
    }

    /// Whether there is an underside where a tile holds this offset.
    pub fn has_underside(self, offset: f32) -> bool {
        self == Self::Sky || offset != 0.0
    }

    /// The distance from the underside up to the ground; land exists where it is positive. Matches
    /// `shaders/common/frame.wgsl`.
    pub fn thickness(self, ground: f32, offset: f32) -> f32 {
        let between = ground - (self.height() + offset);
        if self.has_underside(offset) { between } else { between.max(1.0) }
    }
}

impl Default for MapFloor {
    fn default() -> Self {
        Self::under(0.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    /// The south-west tile.
    pub origin: TileCoord,
    /// The number of tiles to the east and north.
    pub size: IVec2,
    pub step: SampleStep,
    pub floor: MapFloor,
}

impl Grid {
    pub const MAX_TILES: i32 = super::coords::MAX_TILES;

    pub fn new(origin: TileCoord, size: IVec2, step: SampleStep) -> Result<Self> {
        for (start, tiles) in [(origin.x, size.x), (origin.y, size.y)] {
            within("tiles", tiles, 1..=Self::MAX_TILES)?;
            within("origin", start, -Self::MAX_TILES..=Self::MAX_TILES - tiles)?;
        }
        Ok(Self { origin, size, step, floor: MapFloor::default() })
    }

    /// Its west, south, east and north edges, in tiles.
    pub fn bounds(self) -> [i32; 4] {
        let TileCoord { x, y } = self.origin;
        [x, y, x + self.size.x, y + self.size.y]
    }

    pub fn south_west(self) -> DVec2 {
        self.origin.south_west()
    }

    pub fn north_east(self) -> DVec2 {
        self.south_west() + self.size.as_dvec2() * TILE_METRES
    }

    pub fn area(self) -> Area {
        Area { min: self.south_west(), max: self.north_east() }
    }

    pub fn centre(self) -> DVec2 {
        self.area().centre()
    }

    pub fn contains(self, point: DVec2) -> bool {
        self.area().contains(point)
    }

    pub fn nearest_point(self, point: DVec2) -> DVec2 {
        point.clamp(self.south_west(), self.north_east())
    }

    /// Every sample of the map, including those on all four edges.
    pub fn samples(self) -> SampleRect {
        let side = self.step.tile_side() as i32;
        let min = IVec2::new(self.origin.x, self.origin.y) * side;
        SampleRect { min, max: min + self.size * side }
    }

    /// The map's samples within a rectangle in metres.
    pub fn samples_between(self, low: DVec2, high: DVec2) -> Option<SampleRect> {
        let step = self.step.metres();
        SampleRect { min: (low / step).ceil().as_ivec2(), max: (high / step).floor().as_ivec2() }
            .intersection(self.samples())
    }

    pub fn position(self, sample: IVec2) -> DVec2 {
        sample.as_dvec2() * self.step.metres()
    }

    pub fn tiles(self) -> impl Iterator<Item = TileCoord> {
        self.origin.range_to(self.origin.offset(self.size.x - 1, self.size.y - 1))
    }

    /// The map's tiles, and those just outside it that own its north and east edges.
    pub fn stored_tiles(self) -> impl Iterator<Item = TileCoord> {
        self.origin.range_to(TileCoord::new(self.origin.x + self.size.x, self.origin.y + self.size.y))
    }

    pub fn stores_tile(self, tile: TileCoord) -> bool {
        self.stores_patch(tile.patch(0))
    }

    /// The map's patches that an area overlaps, or the nearest ones if it overlaps none.
    pub fn patches_in(self, area: Area) -> impl Iterator<Item = PatchCoord> {
        let [first, last] =
            [area.min, area.max].map(|corner| PatchCoord::containing(self.nearest_point(corner)));
        first.range_to(last)
    }

    /// Whether the patch owns any sample of the map.
    pub fn stores_patch(self, patch: PatchCoord) -> bool {
        patch.samples(self.step).intersection(self.samples()).is_some()
    }

    /// A patch's samples, each clamped to the map. Edits work on these, so a patch past the north or east edge
    /// repeats that edge, and invisible paint never counts against its material limit.
    pub fn clamped_samples(self, patch: PatchCoord) -> impl Iterator<Item = IVec2> {
        let map = self.samples();
        patch.samples(self.step).samples().map(move |sample| map.closest_sample(sample))
    }
}
