//! What cropping does to a tile, and the work that a merge may leave in the part that was cropped away.

use std::sync::Arc;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::world::{
    Grid, PATCHES_PER_TILE, PlacedProp, SampleRect, SampleStep, Sheet, SplatPatch, SplineDelta, Tile,
    TileConflict, TileCoord,
};

/// A crop leaves this in both files of each tile that it cuts. Version control then sees that the files changed, even
/// if the tile was blank, and a merge sees which side cropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CropMark {
    /// It also makes each tile's files differ, so that git takes none for another renamed.
    pub tile: TileCoord,
    /// The map's west, south, east and north edges after the crop, in tiles.
    pub to: [i32; 4],
}

impl CropMark {
    /// The map's samples after the crop.
    pub fn kept_samples(self, step: SampleStep) -> SampleRect {
        let [west, south, east, north] = self.to.map(|edge| edge.saturating_mul(step.tile_side() as i32));
        SampleRect { min: IVec2::new(west, south), max: IVec2::new(east, north) }
    }

    /// Of the base, ours and theirs: the mark of each side that has cropped since the base.
    pub fn new_since_base([base, ours, theirs]: [Option<Self>; 3]) -> [Option<Self>; 2] {
        [ours, theirs].map(|mark| mark.filter(|_| mark != base))
    }
}

impl TileConflict {
    /// The contested samples that are among the `kept` ones; none if there are none.
    pub fn clipped_to(&self, coord: TileCoord, kept: SampleRect) -> Option<Self> {
        let step = self.sides[0].step();
        let mut dispute = self.clone();
        for (&index, bits) in &mut dispute.mask {
            let samples = coord.patch(index).samples(step).samples().zip(bits.iter());
            *bits = samples.map(|(sample, &bits)| if kept.contains(sample) { bits } else { 0 }).collect();
        }
        dispute.mask.retain(|_, bits| bits.iter().any(|&bits| bits != 0));
        (!dispute.mask.is_empty()).then_some(dispute)
    }

    /// The side, 0 for ours, that worked on land which the other side cropped away.
    pub fn side_out_of_bounds(&self, coord: TileCoord, grid: Grid) -> Option<usize> {
        if self.clipped_to(coord, grid.samples()).is_some_and(|within| within.mask == self.mask) {
            return None;
        }
        let [ours, theirs] = self.sides.each_ref().map(|side| {
            (side.cropped.is_none_or(|mark| mark.to != grid.bounds()), side.has_land_outside(coord, grid))
        });
        (ours != theirs).then_some(usize::from(theirs > ours))
    }
}

impl Tile {
    pub fn has_land_outside(&self, coord: TileCoord, grid: Grid) -> bool {
        let blank = Self::blank(grid.step);
        (0..PATCHES_PER_TILE).filter(|&index| !grid.stores_patch(coord.patch(index))).any(|index| {
            let is_changed = |&sheet: &Sheet| {
                let (own, bare) = (self.sheet(sheet), blank.sheet(sheet));
                own.heights[index] != bare.heights[index] || own.splats[index] != bare.splats[index]
            };
            Sheet::BOTH.iter().any(is_changed) || self.holes[index] != blank.holes[index]
        })
    }

    /// Whether it holds land, props or a side of a conflict beyond the map's edge.
    pub fn has_work_outside(&self, coord: TileCoord, grid: Grid) -> bool {
        if grid.contains(coord.centre()) {
            return false;
        }
        let mut props = self.props.iter().flat_map(|props| props.iter());
        let is_off_the_map = |dispute: &Arc<TileConflict>| dispute.side_out_of_bounds(coord, grid).is_some();
        props.any(|prop| !grid.contains(prop.at))
            || self.conflicted_props_outside(coord, grid).next().is_some()
            || !grid.stores_tile(coord) && !self.conflicts.is_empty()
            || self.conflicted_patches(coord).any(|patch| !grid.stores_patch(patch))
            || self.conflicts.iter().any(is_off_the_map)
            || self.has_land_outside(coord, grid)
    }

    /// The side, 0 for ours, whose work lies beyond the map's edge; none if no conflict says.
    pub fn side_out_of_bounds(&self, coord: TileCoord, grid: Grid) -> Option<usize> {
        let of_land = self.conflicts.iter().find_map(|dispute| dispute.side_out_of_bounds(coord, grid));
        of_land.or_else(|| self.conflicted_props_outside(coord, grid).map(|(side, _)| side).next())
    }

    /// The versions of props in conflict that stand in this tile, beyond the map's edge. Each with its side, 0 for ours.
    pub fn conflicted_props_outside(
        &self,
        coord: TileCoord,
        grid: Grid,
    ) -> impl Iterator<Item = (usize, PlacedProp)> {
        let versions = self.conflicted_props().flat_map(|(_, versions)| versions.into_iter().enumerate());
        versions.filter_map(move |(side, prop)| {
            Some((side, prop.filter(|prop| prop.tile() == coord && !grid.contains(prop.at))?))
        })
    }

    /// With only the land at the `kept` samples. As on any map, a patch along the edge repeats that edge.
    pub fn cropped_to(&self, coord: TileCoord, kept: SampleRect) -> Self {
        let (step, mut tile) = (self.step(), self.clone());
        let blank = Self::blank(step);
        for (index, patch) in coord.patches().enumerate() {
            let own = patch.samples(step);
            if own.intersection(kept).is_none() {
                for sheet in Sheet::BOTH {
                    tile.sheet_mut(sheet).copy_patch(index, blank.sheet(sheet));
                }
                tile.holes[index] = blank.holes[index].clone();
                for trace in tile.spline_deltas.values_mut().map(Arc::make_mut) {
                    trace.change.copy_patch(index, &blank.ground);
                    trace.applied_splats[index] = blank.ground.splats[index].clone();
                }
                continue;
            }
            let sources =
                Vec::from_iter(own.samples().map(|sample| own.index_of(kept.closest_sample(sample))));
            let repeated = |splat: &SplatPatch| {
                let planes =
                    splat.planes().iter().map(|(material, weights)| (*material, gather(weights, &sources)));
                Arc::new(SplatPatch::from_planes(planes.collect()))
            };
            tile.holes[index] = gather(&tile.holes[index], &sources).into();
            let traces = tile.spline_deltas.values_mut().map(Arc::make_mut);
            let mut surfaces = vec![&mut tile.ground, &mut tile.underside];
            for SplineDelta { change, applied_splats: laid } in traces {
                laid[index] = repeated(&laid[index]);
                surfaces.push(change);
            }
            for surface in surfaces {
                surface.heights[index] = gather(&surface.heights[index], &sources).into();
                surface.splats[index] = repeated(&surface.splats[index]);
            }
        }
        tile.drop_blank_spline_deltas();
        tile.conflicts = self
            .conflicts
            .iter()
            .filter_map(|dispute| dispute.clipped_to(coord, kept))
            .map(Arc::new)
            .collect();
        tile
    }
}

fn gather<T: Copy>(values: &[T], indices: &[usize]) -> Vec<T> {
    indices.iter().map(|&index| values[index]).collect()
}
