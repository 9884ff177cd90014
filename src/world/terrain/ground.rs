//! Questions about the ground that cross patch and tile borders.

use std::cmp::Reverse;
use std::sync::Arc;

use glam::{DVec2, FloatExt, IVec2, Vec2};

use crate::error::Result;
use crate::world::{
    Grid, HeightPatch, HolePatch, MaterialKey, PatchCoord, PlacedProp, SampleRect, Sheet, SplatPatch, Tile,
    TileCoord,
};

/// Wherever tiles come from.
pub(crate) trait TileSource: Sync {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>>;
}

/// Both sheets at one place.
#[derive(Clone, Copy)]
pub(crate) struct TerrainColumn {
    pub top: f64,
    /// None where the underside is absent.
    pub bottom: Option<f64>,
    /// Whether the ground is above the underside.
    pub is_land: bool,
    pub is_hole: bool,
}

impl TerrainColumn {
    pub fn is_solid(self) -> bool {
        self.is_land && !self.is_hole
    }

    /// The height to which something dropped here would fall.
    pub fn support_height(self) -> f64 {
        if self.is_solid() { self.top } else { f64::NEG_INFINITY }
    }
}

/// Outside the map, every query answers for the nearest place inside it.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub grid: Grid,
    pub tiles: &'a dyn TileSource,
    /// The one whose heights and paint are asked for.
    pub sheet: Sheet,
}

impl<'a> Ground<'a> {
    pub fn new(grid: Grid, tiles: &'a dyn TileSource) -> Self {
        Self { grid, tiles, sheet: Sheet::Ground }
    }

    pub fn with_sheet(self, sheet: Sheet) -> Self {
        Self { sheet, ..self }
    }

    /// Above zero, for the underside too.
    pub fn heights(self, patch: PatchCoord) -> Result<HeightPatch> {
        Ok(match self.sheet {
            Sheet::Ground => self.tiles.tile(patch.tile())?.ground.heights[patch.index_in_tile()].clone(),
            Sheet::Underside => self
                .underside_offsets(patch)?
                .iter()
                .map(|offset| self.grid.floor.height() + offset)
                .collect(),
        })
    }

    /// The underside's heights above the floor.
    pub fn underside_offsets(self, patch: PatchCoord) -> Result<HeightPatch> {
        Ok(self.tiles.tile(patch.tile())?.underside.heights[patch.index_in_tile()].clone())
    }

    pub fn splat(self, patch: PatchCoord) -> Result<Arc<SplatPatch>> {
        Ok(self.tiles.tile(patch.tile())?.sheet(self.sheet).splats[patch.index_in_tile()].clone())
    }

    pub fn holes(self, patch: PatchCoord) -> Result<HolePatch> {
        Ok(self.tiles.tile(patch.tile())?.holes[patch.index_in_tile()].clone())
    }

    pub fn props(self, patch: PatchCoord) -> Result<Arc<Vec<PlacedProp>>> {
        Ok(self.tiles.tile(patch.tile())?.props.clone()?.in_patch(patch).clone())
    }

    pub fn nearest_sample(self, point: DVec2) -> IVec2 {
        (self.grid.nearest_point(point) / self.grid.step.metres()).round().as_ivec2()
    }

    /// The samples round a point and their shares, on the triangles that are drawn: each cell is split from its
    /// south-west corner to its north-east one.
    fn barycentric_samples(self, point: DVec2) -> impl Iterator<Item = (IVec2, f64)> {
        let at = self.grid.nearest_point(point) / self.grid.step.metres();
        let (corner, within) = (at.floor().as_ivec2(), at - at.floor());
        let side = if within.x > within.y { IVec2::X } else { IVec2::Y };
        let (low, high) = (within.min_element(), within.max_element());
        [(corner, 1.0 - high), (corner + side, high - low), (corner + 1, low)]
            .into_iter()
            .filter(|&(_, share)| share > 0.0)
    }

    pub fn height(self, point: DVec2) -> Result<f64> {
        let datum = if self.sheet == Sheet::Ground { 0.0 } else { self.grid.floor.height() };
        let part = |(sample, share): (IVec2, f64)| {
            let (patch, index) = self.grid.step.locate(sample);
            let stored =
                self.tiles.tile(patch.tile())?.sheet(self.sheet).heights[patch.index_in_tile()][index];
            Ok(f64::from(datum + stored) * share)
        };
        self.barycentric_samples(point).map(part).sum()
    }

    pub fn column(self, point: DVec2) -> Result<TerrainColumn> {
        let (floor, nearest) = (self.grid.floor, self.nearest_sample(point));
        let (mut top, mut bottom, mut thickness, mut has_underside, mut is_hole) =
            (0.0, 0.0, 0.0, false, false);
        for (sample, share) in self.barycentric_samples(point) {
            let (patch, index) = self.grid.step.locate(sample);
            let (tile, patch) = (self.tiles.tile(patch.tile())?, patch.index_in_tile());
            let (ground, offset) = (tile.ground.heights[patch][index], tile.underside.heights[patch][index]);
            top += f64::from(ground) * share;
            bottom += f64::from(floor.height() + offset) * share;
            thickness += f64::from(floor.thickness(ground, offset)) * share;
            has_underside |= floor.has_underside(offset);
            is_hole |= sample == nearest && tile.holes[patch][index];
        }
        Ok(TerrainColumn { top, bottom: has_underside.then_some(bottom), is_land: thickness > 0.0, is_hole })
    }

    /// The rise per metre east and north, of the very triangle that is drawn.
    pub fn gradient(self, point: DVec2) -> Result<DVec2> {
        let step = self.grid.step.metres();
        let corner = (point / step).floor() * step;
        let rise =
            |from: DVec2, along: DVec2| Ok((self.height(from + along * step)? - self.height(from)?) / step);
        let (east, north) = match point - corner {
            within if within.x > within.y => (corner, corner + DVec2::X * step),
            _ => (corner + DVec2::Y * step, corner),
        };
        rise(east, DVec2::X).and_then(|east| Ok(DVec2::new(east, rise(north, DVec2::Y)?)))
    }

    /// In degrees, at the nearest sample.
    pub fn slope(self, point: DVec2) -> Result<f32> {
        let sample = self.nearest_sample(point);
        Ok(slope_degrees(
            self.heightfield(SampleRect { min: sample, max: sample }.expanded(1))?.gradient(sample, 1),
        ))
    }

    /// Of the nearest sample, heaviest first.
    pub fn splat_weights(self, point: DVec2) -> Result<Vec<(MaterialKey, u8)>> {
        let (patch, index) = self.grid.step.locate(self.nearest_sample(point));
        let mut layers: Vec<_> = self.splat(patch)?.weights_at(index).collect();
        layers.sort_by_key(|&(_, weight)| Reverse(weight));
        Ok(layers)
    }

    pub fn heightfield(self, rect: SampleRect) -> Result<HeightField> {
        HeightField::gather(self.grid, rect, |patch| self.heights(patch))
    }

    /// 1 in a hole, and 0 elsewhere.
    pub fn hole_mask(self, rect: SampleRect) -> Result<HeightField> {
        HeightField::gather(self.grid, rect, |patch| {
            Ok(Vec::from_iter(self.holes(patch)?.iter().copied().map(f32::from)))
        })
    }
}

pub(crate) fn slope_degrees(gradient: Vec2) -> f32 {
    libm::atanf(gradient.length()).to_degrees()
}

/// A rectangle of heights copied out of their patches, for work that looks at neighbours.
pub(crate) struct HeightField {
    /// What was asked for, cut to the map.
    pub rect: SampleRect,
    pub heights: Vec<f32>,
    step: f32,
}

impl HeightField {
    pub fn gather<P: AsRef<[f32]>>(
        grid: Grid,
        wanted: SampleRect,
        heights_of: impl Fn(PatchCoord) -> Result<P>,
    ) -> Result<Self> {
        let map = grid.samples();
        let rect = SampleRect { min: map.closest_sample(wanted.min), max: map.closest_sample(wanted.max) };
        let mut heights = vec![0.0; rect.size().element_product() as usize];
        for patch in rect.patches(grid.step) {
            let (owned, source) = (patch.samples(grid.step), heights_of(patch)?);
            let Some(part) = owned.intersection(rect) else { continue };
            let width = part.size().x as usize;
            for start in (part.min.y..=part.max.y).map(|y| IVec2::new(part.min.x, y)) {
                heights[rect.index_of(start)..][..width]
                    .copy_from_slice(&source.as_ref()[owned.index_of(start)..][..width]);
            }
        }
        Ok(Self { rect, heights, step: grid.step.metres() as f32 })
    }

    pub fn at(&self, sample: IVec2) -> f32 {
        self.heights[self.rect.index_of(self.rect.closest_sample(sample))]
    }

    /// Between samples, at a place that counts in samples.
    pub fn bilinear(&self, at: DVec2) -> f32 {
        let (corner, within) = (at.floor().as_ivec2(), (at - at.floor()).as_vec2());
        let row = |first: IVec2| self.at(first).lerp(self.at(first + IVec2::X), within.x);
        row(corner).lerp(row(corner + IVec2::Y), within.y)
    }

    /// The rise per metre east and north, between the samples `reach` away on either side.
    pub fn gradient(&self, sample: IVec2, reach: i32) -> Vec2 {
        let along = |axis: IVec2| {
            let (from, to) = (
                self.rect.closest_sample(sample - axis * reach),
                self.rect.closest_sample(sample + axis * reach),
            );
            (self.at(to) - self.at(from)) / ((to - from).max_element().max(1) as f32 * self.step)
        };
        Vec2::new(along(IVec2::X), along(IVec2::Y))
    }
}
