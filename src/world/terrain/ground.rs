//! Terrain queries that cross patch and tile borders.

use std::cmp::Reverse;
use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, FloatExt, IVec2, Vec2};

use crate::error::{Error, Result};
use crate::world::{
    Grid, HeightPatch, HolePatch, MaterialKey, PatchCoord, PlacedProp, PropAlignment, PropTransform,
    SampleRect, Sheet, SplatPatch, Tile, TileCoord, Tint, TintPatch,
};

/// Provides tiles by coordinate.
pub(crate) trait TileSource: Sync {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>>;
}

/// The ground and the underside at one position.
#[derive(Clone, Copy)]
pub(crate) struct TerrainColumn {
    pub top: f64,
    /// The underside's height, or `None` where it is absent.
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

/// A read-only view of the terrain. Positions outside the map are clamped to it.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub grid: Grid,
    pub tiles: &'a dyn TileSource,
    /// The sheet whose heights and splat weights are queried.
    pub sheet: Sheet,
}

impl<'a> Ground<'a> {
    pub fn new(grid: Grid, tiles: &'a dyn TileSource) -> Self {
        Self { grid, tiles, sheet: Sheet::Ground }
    }

    pub fn with_sheet(self, sheet: Sheet) -> Self {
        Self { sheet, ..self }
    }

    /// A patch's absolute heights. For the underside, the floor's height is added in.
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

    pub fn tints(self, patch: PatchCoord) -> Result<TintPatch> {
        Ok(self.tiles.tile(patch.tile())?.tint[patch.index_in_tile()].clone())
    }

    /// The nearest sample's tint.
    pub fn tint(self, point: DVec2) -> Result<Tint> {
        let (patch, index) = self.grid.step.locate(self.nearest_sample(point));
        Ok(self.tints(patch)?[index])
    }

    pub fn props(self, patch: PatchCoord) -> Result<Arc<Vec<PlacedProp>>> {
        Ok(self.tiles.tile(patch.tile())?.props.clone()?.in_patch(patch).clone())
    }

    pub fn nearest_sample(self, point: DVec2) -> IVec2 {
        (self.grid.nearest_point(point) / self.grid.step.metres()).round().as_ivec2()
    }

    /// The samples around a point and their barycentric weights, on the rendered triangles: each cell is split from
    /// its south-west corner to its north-east one.
    fn barycentric_samples(self, point: DVec2) -> impl Iterator<Item = (IVec2, f64)> {
        let position = self.grid.nearest_point(point) / self.grid.step.metres();
        let corner = position.floor().as_ivec2();
        let fraction = position - position.floor();
        let side = if fraction.x > fraction.y { IVec2::X } else { IVec2::Y };
        let (low, high) = (fraction.min_element(), fraction.max_element());
        [(corner, 1.0 - high), (corner + side, high - low), (corner + 1, low)]
            .into_iter()
            .filter(|&(_, weight)| weight > 0.0)
    }

    pub fn height(self, point: DVec2) -> Result<f64> {
        let datum = if self.sheet == Sheet::Ground { 0.0 } else { self.grid.floor.height() };
        let part = |(sample, weight): (IVec2, f64)| {
            let (patch, index) = self.grid.step.locate(sample);
            let stored =
                self.tiles.tile(patch.tile())?.sheet(self.sheet).heights[patch.index_in_tile()][index];
            Ok(f64::from(datum + stored) * weight)
        };
        self.barycentric_samples(point).map(part).sum()
    }

    pub fn column(self, point: DVec2) -> Result<TerrainColumn> {
        let floor = self.grid.floor;
        let nearest = self.nearest_sample(point);
        let mut top = 0.0;
        let mut bottom = 0.0;
        let mut thickness = 0.0;
        let mut has_underside = false;
        let mut is_hole = false;
        for (sample, weight) in self.barycentric_samples(point) {
            let (patch, index) = self.grid.step.locate(sample);
            let tile = self.tiles.tile(patch.tile())?;
            let patch = patch.index_in_tile();
            let (ground, offset) = (tile.ground.heights[patch][index], tile.underside.heights[patch][index]);
            top += f64::from(ground) * weight;
            bottom += f64::from(floor.height() + offset) * weight;
            thickness += f64::from(floor.thickness(ground, offset)) * weight;
            has_underside |= floor.has_underside(offset);
            is_hole |= sample == nearest && tile.holes[patch][index];
        }
        Ok(TerrainColumn { top, bottom: has_underside.then_some(bottom), is_land: thickness > 0.0, is_hole })
    }

    /// The rise per metre east and north of the rendered triangle at a point.
    pub fn gradient(self, point: DVec2) -> Result<DVec2> {
        let step = self.grid.step.metres();
        let corner = (point / step).floor() * step;
        let rise = |from: DVec2, along: DVec2| -> Result<f64> {
            Ok((self.height(from + along * step)? - self.height(from)?) / step)
        };
        let offset = point - corner;
        let (east_from, north_from) = if offset.x > offset.y {
            (corner, corner + DVec2::X * step)
        } else {
            (corner + DVec2::Y * step, corner)
        };
        Ok(DVec2::new(rise(east_from, DVec2::X)?, rise(north_from, DVec2::Y)?))
    }

    /// The slope in degrees at the nearest sample.
    pub fn slope(self, point: DVec2) -> Result<f32> {
        let sample = self.nearest_sample(point);
        Ok(slope_degrees(
            self.heightfield(SampleRect { min: sample, max: sample }.expanded(1))?.gradient(sample, 1),
        ))
    }

    /// The nearest sample's materials and weights, heaviest first.
    pub fn splat_weights(self, point: DVec2) -> Result<Vec<(MaterialKey, u8)>> {
        let (patch, index) = self.grid.step.locate(self.nearest_sample(point));
        let mut weights: Vec<_> = self.splat(patch)?.weights_at(index).collect();
        weights.sort_by_key(|&(_, weight)| Reverse(weight));
        Ok(weights)
    }

    pub fn heightfield(self, rect: SampleRect) -> Result<HeightField> {
        HeightField::gather(self.grid, rect, |patch| self.heights(patch))
    }

    /// A field that is 1 in a hole and 0 elsewhere.
    pub fn hole_mask(self, rect: SampleRect) -> Result<HeightField> {
        HeightField::gather(self.grid, rect, |patch| {
            Ok(Vec::from_iter(self.holes(patch)?.iter().copied().map(f32::from)))
        })
    }
}

impl PlacedProp {
    pub fn transform(&self, ground: Ground) -> Result<PropTransform> {
        let yaw = DQuat::from_rotation_z(self.turn.to_radians().into());
        let scale = f64::from(self.scale);
        let heights_either_side =
            |reach: DVec2| Ok::<_, Error>((ground.height(self.at - reach)?, ground.height(self.at + reach)?));
        let (height, rotation) = match self.stance {
            PropAlignment::Upright => (ground.height(self.at)?, yaw),
            PropAlignment::Leaning => {
                let reach = scale.clamp(1.0, 8.0);
                let (west, east) = heights_either_side(DVec2::X * reach)?;
                let (south, north) = heights_either_side(DVec2::Y * reach)?;
                let normal = DVec3::new(west - east, south - north, 2.0 * reach).normalize();
                (ground.height(self.at)?, DQuat::from_rotation_arc(DVec3::Z, normal) * yaw)
            }
            PropAlignment::Spanning(metres) => {
                let length = f64::from(metres) * scale;
                let (near, far) = heights_either_side(self.heading().perp() * length / 2.0)?;
                (near.midpoint(far), yaw * DQuat::from_rotation_x(libm::atan2(far - near, length)))
            }
        };
        Ok(PropTransform { position: self.at.extend(height + f64::from(self.offset)), rotation, scale })
    }
}

pub(crate) fn slope_degrees(gradient: Vec2) -> f32 {
    libm::atanf(gradient.length()).to_degrees()
}

/// A rectangle of heights copied out of their patches, for work that looks at neighbours.
pub(crate) struct HeightField {
    /// The requested rectangle, clamped to the map.
    pub rect: SampleRect,
    pub heights: Vec<f32>,
    step: f32,
}

impl HeightField {
    pub fn gather<P: AsRef<[f32]>>(
        grid: Grid,
        requested: SampleRect,
        heights_of: impl Fn(PatchCoord) -> Result<P>,
    ) -> Result<Self> {
        let map = grid.samples();
        let rect =
            SampleRect { min: map.closest_sample(requested.min), max: map.closest_sample(requested.max) };
        let mut heights = vec![0.0; rect.size().element_product() as usize];
        for patch in rect.patches(grid.step) {
            let owned = patch.samples(grid.step);
            let source = heights_of(patch)?;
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

    /// Interpolates bilinearly at a position given in samples.
    pub fn bilinear(&self, position: DVec2) -> f32 {
        let corner = position.floor().as_ivec2();
        let fraction = (position - position.floor()).as_vec2();
        let row = |first: IVec2| self.at(first).lerp(self.at(first + IVec2::X), fraction.x);
        row(corner).lerp(row(corner + IVec2::Y), fraction.y)
    }

    /// The rise per metre east and north, by central differences of the samples `reach` away on either side.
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
