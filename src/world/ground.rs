//! Questions about the ground that cross patch and tile borders.

use std::cmp::Reverse;
use std::sync::Arc;

use glam::{DVec2, IVec2, Vec2};

use super::{Grid, HeightPatch, MaterialKey, PatchCoord, SampleRect, SplatPatch, Tile, TileCoord};
use crate::error::Result;

/// Wherever tiles come from.
pub(crate) trait Tiles: Sync {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>>;
}

/// Outside the map, every query answers for the nearest place inside it.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub grid: Grid,
    pub tiles: &'a dyn Tiles,
}

impl Ground<'_> {
    pub fn heights(self, patch: PatchCoord) -> Result<HeightPatch> {
        Ok(self.tiles.tile(patch.tile())?.heights[patch.index_in_tile()].clone())
    }

    pub fn splat(self, patch: PatchCoord) -> Result<Arc<SplatPatch>> {
        Ok(self.tiles.tile(patch.tile())?.splats[patch.index_in_tile()].clone())
    }

    fn sample_height(self, sample: IVec2) -> Result<f64> {
        let (patch, index) = self.grid.step.locate(sample);
        Ok(self.tiles.tile(patch.tile())?.heights[patch.index_in_tile()][index].into())
    }

    fn nearest_sample(self, point: DVec2) -> IVec2 {
        (self.grid.nearest_point(point) / self.grid.step.metres()).round().as_ivec2()
    }

    /// On the triangles that are drawn: each cell is split from its south-west corner to its north-east one.
    pub fn height(self, point: DVec2) -> Result<f64> {
        let at = self.grid.nearest_point(point) / self.grid.step.metres();
        let (corner, within) = (at.floor().as_ivec2(), at - at.floor());
        let side = if within.x > within.y { IVec2::X } else { IVec2::Y };
        let (low, high) = (within.min_element(), within.max_element());
        [(corner, 1.0 - high), (corner + side, high - low), (corner + 1, low)]
            .into_iter()
            .filter(|&(_, share)| share > 0.0)
            .map(|(sample, share)| Ok(self.sample_height(sample)? * share))
            .sum()
    }

    /// In degrees, at the nearest sample.
    pub fn slope(self, point: DVec2) -> Result<f32> {
        let sample = self.nearest_sample(point);
        Ok(slope_degrees(self.field(SampleRect { min: sample, max: sample }.grown(1))?.gradient(sample, 1)))
    }

    /// Of the nearest sample, heaviest first.
    pub fn layers(self, point: DVec2) -> Result<Vec<(MaterialKey, u8)>> {
        let (patch, index) = self.grid.step.locate(self.nearest_sample(point));
        let mut layers: Vec<_> = self.splat(patch)?.layers(index).collect();
        layers.sort_by_key(|&(_, weight)| Reverse(weight));
        Ok(layers)
    }

    pub fn field(self, rect: SampleRect) -> Result<HeightField> {
        HeightField::gather(self.grid, rect, |patch| self.heights(patch))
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
        let rect = SampleRect { min: map.nearest(wanted.min), max: map.nearest(wanted.max) };
        let mut heights = vec![0.0; rect.size().element_product() as usize];
        for patch in rect.patches(grid.step) {
            let (owned, source) = (patch.samples(grid.step), heights_of(patch)?);
            let Some(part) = owned.overlap(rect) else { continue };
            let width = part.size().x as usize;
            for start in (part.min.y..=part.max.y).map(|y| IVec2::new(part.min.x, y)) {
                heights[rect.index_of(start)..][..width]
                    .copy_from_slice(&source.as_ref()[owned.index_of(start)..][..width]);
            }
        }
        Ok(Self { rect, heights, step: grid.step.metres() as f32 })
    }

    pub fn at(&self, sample: IVec2) -> f32 {
        self.heights[self.rect.index_of(self.rect.nearest(sample))]
    }

    /// The rise per metre east and north, between the samples `reach` away on either side.
    pub fn gradient(&self, sample: IVec2, reach: i32) -> Vec2 {
        let along = |axis: IVec2| {
            let (from, to) =
                (self.rect.nearest(sample - axis * reach), self.rect.nearest(sample + axis * reach));
            (self.at(to) - self.at(from)) / ((to - from).max_element().max(1) as f32 * self.step)
        };
        Vec2::new(along(IVec2::X), along(IVec2::Y))
    }
}
