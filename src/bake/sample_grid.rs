//! A 2D grid of values, and the terrain samples that the bakers read.

use glam::{DVec2, IVec2};

use super::key::BakeKey;
use crate::error::Result;
use crate::world::{Grid, Ground, HeightField, SampleRect, TileCoord};

/// One value for each sample of a rectangle, in rows from the south.
#[derive(Clone)]
pub(crate) struct SampleGrid<T> {
    pub rect: SampleRect,
    pub values: Vec<T>,
}

impl<T: Copy> SampleGrid<T> {
    pub fn filled(rect: SampleRect, value: T) -> Self {
        Self { rect, values: vec![value; rect.size().element_product() as usize] }
    }

    pub fn from_fn(rect: SampleRect, mut value: impl FnMut(IVec2) -> T) -> Self {
        let mut values = Vec::with_capacity(rect.size().element_product() as usize);
        for y in rect.min.y..rect.max.y + 1 {
            values.extend((rect.min.x..rect.max.x + 1).map(|x| value(IVec2::new(x, y))));
        }
        Self { rect, values }
    }

    pub fn width(&self) -> usize {
        self.rect.size().x as usize
    }

    pub fn at(&self, sample: IVec2) -> T {
        self.values[self.rect.index_of(sample)]
    }

    pub fn get_mut(&mut self, sample: IVec2) -> Option<&mut T> {
        (self.rect.closest_sample(sample) == sample).then(|| &mut self.values[self.rect.index_of(sample)])
    }

    pub fn row(&self, start: IVec2, length: usize) -> &[T] {
        &self.values[self.rect.index_of(start)..][..length]
    }

    pub fn row_mut(&mut self, start: IVec2, length: usize) -> &mut [T] {
        &mut self.values[self.rect.index_of(start)..][..length]
    }

    pub fn map<U>(&self, change: impl FnMut(T) -> U) -> SampleGrid<U> {
        SampleGrid { rect: self.rect, values: self.values.iter().copied().map(change).collect() }
    }

    /// The values in image order, with the northern row first.
    pub fn to_image_order(&self) -> Vec<T> {
        self.values.rchunks(self.width()).flatten().copied().collect()
    }
}

/// A tile's samples, with all four of its edges.
fn samples_of(tile: TileCoord, grid: Grid) -> SampleRect {
    let SampleRect { min, max } = tile.samples(grid.step);
    SampleRect { min, max: max + 1 }
}

/// Both sheets and the holes, over a tile and a margin around it.
pub(crate) struct TerrainSamples {
    pub grid: Grid,
    /// The tile's samples, without the margin.
    pub tile_rect: SampleRect,
    pub tops: HeightField,
    /// The underside's heights above the floor.
    pub underside_offsets: HeightField,
    /// 1 in a hole, and 0 elsewhere.
    pub holes: HeightField,
}

impl TerrainSamples {
    pub fn around(tile: TileCoord, metres: f64, ground: Ground) -> Result<Self> {
        let grid = ground.grid;
        let tile_rect = samples_of(tile, ground.grid);
        let rect = tile_rect.expanded((metres / grid.step.metres()).ceil() as i32);
        let underside_offsets = HeightField::gather(grid, rect, |patch| ground.underside_offsets(patch))?;
        Ok(Self {
            grid,
            tile_rect,
            tops: ground.heightfield(rect)?,
            underside_offsets,
            holes: ground.hole_mask(rect)?,
        })
    }

    pub fn hash_into(&self, key: &mut BakeKey) {
        key.add(&[self.tops.rect.min, self.tops.rect.max]);
        key.add(&[
            self.grid.step.metres(),
            self.grid.floor.height().into(),
            self.grid.floor.has_underside(0.0).into(),
        ]);
        for field in [&self.tops, &self.underside_offsets, &self.holes] {
            key.add(&field.heights);
        }
    }

    pub fn bottom(&self, sample: IVec2) -> f32 {
        self.grid.floor.height() + self.underside_offsets.at(sample)
    }

    /// Land exists where this is above zero.
    pub fn thickness(&self, sample: IVec2) -> f32 {
        self.grid.floor.thickness(self.tops.at(sample), self.underside_offsets.at(sample))
    }

    pub fn has_underside(&self, sample: IVec2) -> bool {
        self.grid.floor.has_underside(self.underside_offsets.at(sample))
    }

    pub fn is_solid(&self, sample: IVec2) -> bool {
        self.thickness(sample) > 0.0 && self.holes.at(sample) == 0.0
    }

    /// Matches [`crate::world::TerrainColumn::support_height`], for a position in metres.
    pub fn surface_height(&self, position: DVec2) -> f32 {
        let at = position / self.grid.step.metres();
        let floored = |at: DVec2| at.as_ivec2() - IVec2::from(at.cmplt(at.as_ivec2().as_dvec2()));
        let corner = floored(at);
        let nearest = floored(at + 0.5);
        let fraction = (at - corner.as_dvec2()).as_vec2();
        let (low, high) = (fraction.min_element(), fraction.max_element());
        let between = corner + if fraction.x > fraction.y { IVec2::X } else { IVec2::Y };
        let interpolate = |value: &dyn Fn(IVec2) -> f32| {
            value(corner) * (1.0 - high) + value(between) * (high - low) + value(corner + 1) * low
        };
        let is_solid = self.holes.at(nearest) == 0.0 && interpolate(&|sample| self.thickness(sample)) > 0.0;
        if is_solid { interpolate(&|sample| self.tops.at(sample)) } else { f32::NEG_INFINITY }
    }
}
