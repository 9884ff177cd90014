//! What cropping does to a tile, and the work that a merge may leave in the part that was cropped away.

use std::sync::Arc;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::world::{
    Dispute, Grid, PATCHES_PER_TILE, Prop, SampleRect, Sheet, SplatPatch, Step, Tile, TileCoord, Trace,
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
    pub fn kept(self, step: Step) -> SampleRect {
        let [west, south, east, north] = self.to.map(|edge| edge.saturating_mul(step.tile_side() as i32));
        SampleRect { min: IVec2::new(west, south), max: IVec2::new(east, north) }
    }

    /// Of the base, ours and theirs: the mark of each side that has cropped since the base.
    pub fn since([base, ours, theirs]: [Option<Self>; 3]) -> [Option<Self>; 2] {
        [ours, theirs].map(|mark| mark.filter(|_| mark != base))
    }
}

impl Dispute {
    /// The contested samples that are among the `kept` ones; none if there are none.
    pub fn within(&self, coord: TileCoord, kept: SampleRect) -> Option<Self> {
        let step = self.sides[0].step();
        let mut dispute = self.clone();
        for (&index, bits) in &mut dispute.contested {
            let samples = coord.patch(index).samples(step).samples().zip(bits.iter());
            *bits = samples.map(|(sample, &bits)| if kept.contains(sample) { bits } else { 0 }).collect();
        }
        dispute.contested.retain(|_, bits| bits.iter().any(|&bits| bits != 0));
        (!dispute.contested.is_empty()).then_some(dispute)
    }

    /// The side, 0 for ours, that worked on land which the other side cropped away.
    pub fn side_off_the_map(&self, coord: TileCoord, grid: Grid) -> Option<usize> {
        if self.within(coord, grid.samples()).is_some_and(|within| within.contested == self.contested) {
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
        (0..PATCHES_PER_TILE).filter(|&index| !grid.stores(coord.patch(index))).any(|index| {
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
        let is_off_the_map = |dispute: &Arc<Dispute>| dispute.side_off_the_map(coord, grid).is_some();
        props.any(|prop| !grid.contains(prop.at))
            || self.contested_outside(coord, grid).next().is_some()
            || !grid.stores_tile(coord) && !self.disputes.is_empty()
            || self.contested_patches(coord).any(|patch| !grid.stores(patch))
            || self.disputes.iter().any(is_off_the_map)
            || self.has_land_outside(coord, grid)
    }

    /// The side, 0 for ours, whose work lies beyond the map's edge; none if no conflict says.
    pub fn side_off_the_map(&self, coord: TileCoord, grid: Grid) -> Option<usize> {
        let of_land = self.disputes.iter().find_map(|dispute| dispute.side_off_the_map(coord, grid));
        of_land.or_else(|| self.contested_outside(coord, grid).map(|(side, _)| side).next())
    }

    /// The versions of props in conflict that stand in this tile, beyond the map's edge. Each with its side, 0 for ours.
    pub fn contested_outside(&self, coord: TileCoord, grid: Grid) -> impl Iterator<Item = (usize, Prop)> {
        let versions = self.contested_props().flat_map(|(_, versions)| versions.into_iter().enumerate());
        versions.filter_map(move |(side, prop)| {
            Some((side, prop.filter(|prop| prop.tile() == coord && !grid.contains(prop.at))?))
        })
    }

    /// With only the land at the `kept` samples. As on any map, a patch along the edge repeats that edge.
    pub fn cut_to(&self, coord: TileCoord, kept: SampleRect) -> Self {
        let (step, mut tile) = (self.step(), self.clone());
        let blank = Self::blank(step);
        for (index, patch) in coord.patches().enumerate() {
            let own = patch.samples(step);
            if own.overlap(kept).is_none() {
                for sheet in Sheet::BOTH {
                    tile.sheet_mut(sheet).copy_patch(index, blank.sheet(sheet));
                }
                tile.holes[index] = blank.holes[index].clone();
                for trace in tile.traces.values_mut().map(Arc::make_mut) {
                    trace.change.copy_patch(index, &blank.ground);
                    trace.laid[index] = blank.ground.splats[index].clone();
                }
                continue;
            }
            let sources = Vec::from_iter(own.samples().map(|sample| own.index_of(kept.nearest(sample))));
            let repeated = |splat: &SplatPatch| {
                let planes =
                    splat.planes().iter().map(|(material, weights)| (*material, picked(weights, &sources)));
                Arc::new(SplatPatch::from_planes(planes.collect()))
            };
            tile.holes[index] = picked(&tile.holes[index], &sources).into();
            let traces = tile.traces.values_mut().map(Arc::make_mut);
            let mut surfaces = vec![&mut tile.ground, &mut tile.underside];
            for Trace { change, laid } in traces {
                laid[index] = repeated(&laid[index]);
                surfaces.push(change);
            }
            for surface in surfaces {
                surface.heights[index] = picked(&surface.heights[index], &sources).into();
                surface.splats[index] = repeated(&surface.splats[index]);
            }
        }
        tile.drop_blank_traces();
        tile.disputes =
            self.disputes.iter().filter_map(|dispute| dispute.within(coord, kept)).map(Arc::new).collect();
        tile
    }
}

fn picked<T: Copy>(values: &[T], indices: &[usize]) -> Vec<T> {
    indices.iter().map(|&index| values[index]).collect()
}
