//! The part of the terrain that is exported, read a row of tiles at a time.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, IVec2};
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::lava::Area;
use crate::progress::Progress;
use crate::store::MapSource;
use crate::world::{Contents, Ground, MapFloor, Material, MaterialKey, SampleRect, Tile, TileCoord, Tint};

#[derive(Clone, Copy)]
pub(super) struct TerrainSample<'a> {
    tile: &'a Tile,
    patch: usize,
    index: usize,
    floor: MapFloor,
}

impl TerrainSample<'_> {
    pub fn height(self) -> f32 {
        self.tile.ground.heights[self.patch][self.index]
    }

    fn underside_offset(self) -> f32 {
        self.tile.underside.heights[self.patch][self.index]
    }

    /// Whether the sample is in a hole, or the terrain has no thickness there.
    pub fn is_hole_or_void(self) -> bool {
        self.tile.holes[self.patch][self.index]
            || self.floor.thickness(self.height(), self.underside_offset()) <= 0.0
    }

    pub fn tint(self) -> Tint {
        self.tile.tint[self.patch][self.index]
    }

    pub fn splat_weights(self) -> impl Iterator<Item = (MaterialKey, u8)> {
        self.tile.ground.splats[self.patch].weights_at(self.index)
    }

    pub fn weight(self, material: MaterialKey) -> u8 {
        let planes = self.tile.ground.splats[self.patch].planes();
        planes.iter().find(|plane| plane.0 == material).map_or(0, |plane| plane.1[self.index])
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FirstRow {
    North,
    South,
}

/// Statistics from one pass over every sample.
pub(super) struct RegionStats {
    pub lowest: f32,
    pub highest: f32,
    pub has_holes: bool,
    pub has_tint: bool,
    pub has_underside: bool,
    pub max_materials_per_sample: usize,
    weights: BTreeMap<MaterialKey, u64>,
}

impl RegionStats {
    const NONE: Self = Self {
        lowest: f32::MAX,
        highest: f32::MIN,
        has_holes: false,
        has_tint: false,
        has_underside: false,
        max_materials_per_sample: 0,
        weights: BTreeMap::new(),
    };

    fn of(tile: &Tile, coord: TileCoord, rect: SampleRect, floor: MapFloor) -> Self {
        let mut stats = Self::NONE;
        let step = tile.step();
        for (number, patch) in coord.patches().enumerate() {
            let Some(part) = patch.samples(step).intersection(rect) else { continue };
            let indices = Vec::from_iter(part.samples().map(|sample| step.locate(sample).1));
            for sample in indices.iter().map(|&index| TerrainSample { tile, patch: number, index, floor }) {
                stats.lowest = stats.lowest.min(sample.height());
                stats.highest = stats.highest.max(sample.height());
                stats.has_holes |= sample.is_hole_or_void();
                stats.has_tint |= sample.tint() != Tint::NONE;
                stats.has_underside |=
                    floor.has_underside(sample.underside_offset()) && !sample.is_hole_or_void();
                stats.max_materials_per_sample =
                    stats.max_materials_per_sample.max(sample.splat_weights().count());
            }
            for (material, weights) in tile.ground.splats[number].planes() {
                *stats.weights.entry(*material).or_default() +=
                    indices.iter().map(|&index| u64::from(weights[index])).sum::<u64>();
            }
        }
        stats
    }

    fn merge(mut self, other: Self) -> Self {
        for (material, weight) in other.weights {
            *self.weights.entry(material).or_default() += weight;
        }
        Self {
            lowest: self.lowest.min(other.lowest),
            highest: self.highest.max(other.highest),
            has_holes: self.has_holes || other.has_holes,
            has_tint: self.has_tint || other.has_tint,
            has_underside: self.has_underside || other.has_underside,
            max_materials_per_sample: self.max_materials_per_sample.max(other.max_materials_per_sample),
            weights: self.weights,
        }
    }
}

pub(super) struct ExportRegion<'a> {
    pub source: MapSource<'a>,
    pub contents: &'a Contents,
    pub ground: Ground<'a>,
    pub rect: SampleRect,
    pub stats: RegionStats,
}

impl<'a> ExportRegion<'a> {
    /// Gathers statistics for `area`, widened to whole samples, or for the whole map.
    pub fn scan(source: MapSource<'a>, area: Option<Area>, progress: &Progress) -> Result<Self> {
        let contents = source.contents;
        let ground = source.ground();
        let grid = ground.grid;
        let step = ground.grid.step.metres();
        let area = area
            .unwrap_or(grid.area())
            .intersection(grid.area())
            .filter(|part| part.size().min_element() > 0.0);
        let area = area.ok_or_else(|| Error::new("the area to export lies off the map"))?;
        let rect = SampleRect {
            min: (area.min / step).floor().as_ivec2(),
            max: (area.max / step).ceil().as_ivec2(),
        };
        let mut region = Self { source, contents, ground, rect, stats: RegionStats::NONE };
        let tiles = region.tiles();
        let tile_stats =
            |&coord: &TileCoord| Ok(RegionStats::of(&*ground.tiles.tile(coord)?, coord, rect, grid.floor));
        for (done, batch) in tiles.chunks(32).enumerate() {
            progress.report(32.0 * done as f32 / tiles.len() as f32)?;
            let stats: Vec<RegionStats> = batch.par_iter().map(tile_stats).collect::<Result<_>>()?;
            region.stats = stats.into_iter().fold(region.stats, RegionStats::merge);
        }
        Ok(region)
    }

    pub fn step(&self) -> f64 {
        self.ground.grid.step.metres()
    }

    pub fn position(&self, sample: IVec2) -> DVec2 {
        self.ground.grid.position(sample)
    }

    pub fn area(&self) -> Area {
        Area { min: self.position(self.rect.min), max: self.position(self.rect.max) }
    }

    fn tile_of(&self, sample: IVec2) -> TileCoord {
        self.ground.grid.step.locate(sample).0.tile()
    }

    pub fn tiles(&self) -> Vec<TileCoord> {
        self.tile_of(self.rect.min).range_to(self.tile_of(self.rect.max)).collect()
    }

    pub fn require_listed_materials(&self) -> Result<()> {
        self.stats.weights.keys().try_for_each(|&key| self.contents.materials.require(key))
    }

    /// Returns the `max_count` most used materials in the region, in the map's order.
    pub fn used_materials(&self, max_count: usize) -> Vec<&'a Material> {
        let weight = |material: &Material| self.stats.weights.get(&material.key).copied().unwrap_or(0);
        let mut painted = Vec::from_iter(
            self.contents.materials.list().iter().enumerate().filter(|listed| weight(listed.1) > 0),
        );
        painted.sort_by_key(|listed| Reverse(weight(listed.1)));
        painted.truncate(max_count);
        painted.sort_by_key(|listed| listed.0);
        painted.into_iter().map(|listed| listed.1).collect()
    }

    /// Calls `visit` with each row of `rect`, west to east. Samples outside the region are clamped to its edge.
    pub fn for_each_row(
        &self,
        rect: SampleRect,
        first: FirstRow,
        progress: &Progress,
        mut visit: impl FnMut(&[TerrainSample]) -> Result<()>,
    ) -> Result<()> {
        let grid = self.ground.grid;
        let count = rect.size().y;
        let mut strip: Vec<Arc<Tile>> = Vec::new();
        let mut west = None;
        for row in 0..count {
            let y = if first == FirstRow::North { rect.max.y - row } else { rect.min.y + row };
            let nearest = |x: i32| self.rect.closest_sample(IVec2::new(x, y));
            let start = self.tile_of(nearest(rect.min.x));
            if west.replace(start) != Some(start) {
                progress.report(row as f32 / count as f32)?;
                let coords = start.range_to(self.tile_of(nearest(rect.max.x)));
                strip = coords.map(|coord| self.ground.tiles.tile(coord)).collect::<Result<_>>()?;
            }
            let sample = |x: i32| {
                let (patch, index) = grid.step.locate(nearest(x));
                let tile = &strip[(patch.tile().x - start.x) as usize];
                TerrainSample { tile, patch: patch.index_in_tile(), index, floor: grid.floor }
            };
            visit(&Vec::from_iter((rect.min.x..=rect.max.x).map(sample)))?;
        }
        Ok(())
    }
}
