//! Tile, patch and sample coordinates. Each counts east and north from the origin, and may be negative.

use std::fmt::{self, Display};

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::lava::Area;

pub(crate) const TILE_METRES: f64 = 256.0;
pub(crate) const PATCH_METRES: f64 = 32.0;
pub(crate) const PATCHES_PER_SIDE: i32 = 8;
/// The limit on a map's side, and on a tile's distance from the origin along each axis, in tiles.
pub(super) const MAX_TILES: i32 = 256;

/// The distance between samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub(crate) enum SampleStep {
    Metre,
    HalfMetre,
}

impl SampleStep {
    pub fn metres(self) -> f64 {
        PATCH_METRES / self.patch_side() as f64
    }

    /// The samples that a patch owns along one side.
    pub fn patch_side(self) -> usize {
        match self {
            Self::Metre => 32,
            Self::HalfMetre => 64,
        }
    }

    pub fn patch_samples(self) -> usize {
        self.patch_side().pow(2)
    }

    pub fn tile_side(self) -> usize {
        self.patch_side() * PATCHES_PER_SIDE as usize
    }

    /// The patch that owns a sample, and the sample's index there: rows from the south, each from the west.
    pub fn locate(self, sample: IVec2) -> (PatchCoord, usize) {
        let bits = self.patch_side().trailing_zeros();
        let patch = sample >> bits;
        let local = sample & (self.patch_side() as i32 - 1);
        (PatchCoord::new(patch.x, patch.y), (local.y << bits | local.x) as usize)
    }
}

impl TryFrom<f64> for SampleStep {
    type Error = Error;

    fn try_from(metres: f64) -> Result<Self> {
        let step = [Self::Metre, Self::HalfMetre].into_iter().find(|step| step.metres() == metres);
        step.ok_or_else(|| Error::new(format_args!("`step` is {metres}, but must be 1 or 0.5")))
    }
}

impl From<SampleStep> for f64 {
    fn from(step: SampleStep) -> Self {
        step.metres()
    }
}

/// Every pair from `min` to `max` inclusive, row by row.
fn cells(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct TileCoord {
    pub x: i32,
    pub y: i32,
}

/// Formats the coordinate as in the tile's file names.
impl Display for TileCoord {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}_{}", self.x, self.y)
    }
}

impl TryFrom<String> for TileCoord {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        let is_in_range = |tile: &Self| tile.x.unsigned_abs().max(tile.y.unsigned_abs()) <= MAX_TILES as u32;
        Self::parse(&name)
            .filter(is_in_range)
            .ok_or_else(|| Error::new(format_args!("{name:?} is not a tile, such as \"3_-1\"")))
    }
}

impl From<TileCoord> for String {
    fn from(tile: TileCoord) -> Self {
        tile.to_string()
    }
}

impl TileCoord {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// Parses a name such as `3_-1`. Only the exact form that `Display` writes is accepted.
    pub fn parse(name: &str) -> Option<Self> {
        let (x, y) = name.split_once('_')?;
        Some(Self::new(x.parse().ok()?, y.parse().ok()?)).filter(|tile| tile.to_string() == name)
    }

    pub fn containing(point: DVec2) -> Self {
        let IVec2 { x, y } = (point / TILE_METRES).floor().as_ivec2();
        Self { x, y }
    }

    pub fn south_west(self) -> DVec2 {
        IVec2::new(self.x, self.y).as_dvec2() * TILE_METRES
    }

    pub fn centre(self) -> DVec2 {
        self.south_west() + TILE_METRES / 2.0
    }

    pub fn area(self) -> Area {
        Area { min: self.south_west(), max: self.south_west() + TILE_METRES }
    }

    pub fn offset(self, east: i32, north: i32) -> Self {
        Self::new(self.x + east, self.y + north)
    }

    /// This tile and its eight neighbours.
    pub fn neighbourhood(self) -> impl Iterator<Item = Self> {
        self.offset(-1, -1).range_to(self.offset(1, 1))
    }

    pub fn patches(self) -> impl Iterator<Item = PatchCoord> {
        (0..PATCHES_PER_SIDE.pow(2) as usize).map(move |index| self.patch(index))
    }

    /// The samples that it owns.
    pub fn samples(self, step: SampleStep) -> SampleRect {
        let min = self.patch(0).samples(step).min;
        SampleRect { min, max: min + step.tile_side() as i32 - 1 }
    }

    /// The patch at an index of [`PatchCoord::index_in_tile`].
    pub fn patch(self, index: usize) -> PatchCoord {
        let (column, row) = (index as i32 % PATCHES_PER_SIDE, index as i32 / PATCHES_PER_SIDE);
        PatchCoord::new(self.x * PATCHES_PER_SIDE + column, self.y * PATCHES_PER_SIDE + row)
    }

    /// The tiles that an area overlaps.
    pub fn covering(area: Area) -> impl Iterator<Item = Self> {
        Self::containing(area.min).range_to(Self::containing(area.max))
    }

    /// The rectangle of tiles from this one to `last`, inclusive.
    pub fn range_to(self, last: Self) -> impl Iterator<Item = Self> {
        cells(IVec2::new(self.x, self.y), IVec2::new(last.x, last.y)).map(|cell| Self::new(cell.x, cell.y))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PatchCoord {
    pub x: i32,
    pub y: i32,
}

impl PatchCoord {
    /// The radius of a patch's bounding circle, in metres.
    pub const BOUNDING_RADIUS: f64 = 0.71 * PATCH_METRES;

    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn offset(self, east: i32, north: i32) -> Self {
        Self::new(self.x + east, self.y + north)
    }

    pub fn containing(point: DVec2) -> Self {
        let IVec2 { x, y } = (point / PATCH_METRES).floor().as_ivec2();
        Self { x, y }
    }

    pub fn tile(self) -> TileCoord {
        TileCoord::new(self.x.div_euclid(PATCHES_PER_SIDE), self.y.div_euclid(PATCHES_PER_SIDE))
    }

    pub fn index_in_tile(self) -> usize {
        (self.y.rem_euclid(PATCHES_PER_SIDE) * PATCHES_PER_SIDE + self.x.rem_euclid(PATCHES_PER_SIDE))
            as usize
    }

    pub fn south_west(self) -> DVec2 {
        IVec2::new(self.x, self.y).as_dvec2() * PATCH_METRES
    }

    pub fn centre(self) -> DVec2 {
        self.south_west() + PATCH_METRES / 2.0
    }

    pub fn area(self) -> Area {
        Area { min: self.south_west(), max: self.south_west() + PATCH_METRES }
    }

    /// The samples that it owns: its south and west edges, but not the other two.
    pub fn samples(self, step: SampleStep) -> SampleRect {
        let side = step.patch_side() as i32;
        let min = IVec2::new(self.x, self.y) * side;
        SampleRect { min, max: min + side - 1 }
    }

    /// The rectangle of patches from this one to `last`, inclusive.
    pub fn range_to(self, last: Self) -> impl Iterator<Item = Self> {
        cells(IVec2::new(self.x, self.y), IVec2::new(last.x, last.y)).map(|cell| Self::new(cell.x, cell.y))
    }

    /// This patch and its eight neighbours.
    pub fn neighbourhood(self) -> impl Iterator<Item = Self> {
        self.offset(-1, -1).range_to(self.offset(1, 1))
    }
}

/// A rectangle of samples, with both corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SampleRect {
    pub min: IVec2,
    pub max: IVec2,
}

impl SampleRect {
    pub fn size(self) -> IVec2 {
        self.max - self.min + 1
    }

    pub fn expanded(self, samples: i32) -> Self {
        Self { min: self.min - samples, max: self.max + samples }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmple(max).all().then_some(Self { min, max })
    }

    pub fn contains(self, sample: IVec2) -> bool {
        sample.cmpge(self.min).all() && sample.cmple(self.max).all()
    }

    pub fn closest_sample(self, sample: IVec2) -> IVec2 {
        sample.clamp(self.min, self.max)
    }

    /// A sample's index in [`Self::samples`].
    pub fn index_of(self, sample: IVec2) -> usize {
        let offset = sample - self.min;
        (offset.y * self.size().x + offset.x) as usize
    }

    pub fn samples(self) -> impl Iterator<Item = IVec2> {
        cells(self.min, self.max)
    }

    pub fn patches(self, step: SampleStep) -> impl Iterator<Item = PatchCoord> {
        step.locate(self.min).0.range_to(step.locate(self.max).0)
    }
}
