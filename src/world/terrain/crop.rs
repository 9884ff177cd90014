//! Cropping a tile, and finding edits that a merge left in the part that was cropped away.

use std::sync::Arc;

use super::channel::Channel;
use crate::world::{
    Grid, PATCHES_PER_TILE, PlacedProp, SampleRect, SplineDelta, Tile, TileConflict, TileCoord,
};

impl TileConflict {
    /// Clips the conflict to the `kept` samples. Returns `None` if nothing remains.
    pub fn clipped_to(&self, coord: TileCoord, kept: SampleRect) -> Option<Self> {
        let step = self.sides[0].step();
        let mut conflict = self.clone();
        for (&index, bits) in &mut conflict.mask {
            let samples = coord.patch(index).samples(step).samples().zip(bits.iter());
            *bits = samples.map(|(sample, &bits)| if kept.contains(sample) { bits } else { 0 }).collect();
        }
        conflict.mask.retain(|_, bits| bits.iter().any(|&bits| bits != 0));
        (!conflict.mask.is_empty()).then_some(conflict)
    }

    /// The side (0 for ours, 1 for theirs) that edited terrain which the other side cropped away.
    pub fn side_out_of_bounds(&self, coord: TileCoord, grid: Grid) -> Option<usize> {
        if self.clipped_to(coord, grid.samples()).is_some_and(|clipped| clipped.mask == self.mask) {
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
        let differs_outside = |land: &Self, blank: &Self| {
            (0..PATCHES_PER_TILE).filter(|&index| !grid.stores_patch(coord.patch(index))).any(|index| {
                Channel::all().any(|channel| land.channel(channel).differs_in(blank.channel(channel), index))
            })
        };
        differs_outside(self, Self::blank(grid.step))
            || self.entries().any(|(_, entry)| differs_outside(&entry.land, Self::transparent(grid.step)))
    }

    /// Whether it holds land, props or a side of a conflict beyond the map's edge.
    pub fn has_work_outside(&self, coord: TileCoord, grid: Grid) -> bool {
        if grid.contains(coord.centre()) {
            return false;
        }
        let mut props = self.props.iter().flat_map(|props| props.all());
        let is_out_of_bounds =
            |conflict: &Arc<TileConflict>| conflict.side_out_of_bounds(coord, grid).is_some();
        props.any(|prop| !grid.contains(prop.at))
            || self.conflicted_props_outside(coord, grid).next().is_some()
            || !grid.stores_tile(coord) && !self.conflicts.is_empty()
            || self.conflicted_patches(coord).any(|patch| !grid.stores_patch(patch))
            || self.conflicts.iter().any(is_out_of_bounds)
            || self.has_land_outside(coord, grid)
    }

    /// The side (0 for ours, 1 for theirs) whose edits lie beyond the map's edge, or `None` if no conflict shows it.
    pub fn side_out_of_bounds(&self, coord: TileCoord, grid: Grid) -> Option<usize> {
        let terrain_side =
            self.conflicts.iter().find_map(|conflict| conflict.side_out_of_bounds(coord, grid));
        terrain_side.or_else(|| self.conflicted_props_outside(coord, grid).map(|(side, _)| side).next())
    }

    /// The versions of conflicted props that stand in this tile beyond the map's edge, each with its side (0 for
    /// ours).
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

    /// Returns the tile with only the terrain at the `kept` samples. As on any map, a patch along the edge repeats
    /// that edge.
    pub fn cropped_to(&self, coord: TileCoord, kept: SampleRect) -> Self {
        let blank = Self::blank(self.step());
        let mut tile = self.cropped_with(blank, coord, kept);
        if let Some(stack) = tile.stack.as_mut().map(Arc::make_mut) {
            stack.base = stack.base.cropped_with(blank, coord, kept);
            for entry in stack.entries.values_mut().map(Arc::make_mut) {
                entry.land = entry.land.cropped_with(Self::transparent(self.step()), coord, kept);
                entry.crop_mask(coord, kept);
            }
        }
        tile.tidy_stack();
        tile
    }

    /// Crops all but the stack, and fills what is cut away from `blank`.
    fn cropped_with(&self, blank: &Self, coord: TileCoord, kept: SampleRect) -> Self {
        let step = self.step();
        let mut tile = self.clone();
        let blank_delta = SplineDelta::blank(step);
        for (index, patch) in coord.patches().enumerate() {
            let owned = patch.samples(step);
            if owned.intersection(kept).is_none() {
                tile.hand_paint.0[index] = 0;
                for channel in Channel::all() {
                    tile.channel_mut(channel).copy_patch(blank.channel(channel), index);
                }
                for delta in tile.spline_deltas.values_mut() {
                    Arc::make_mut(delta).copy_patch(&blank_delta, index);
                }
                continue;
            }
            let sources =
                Vec::from_iter(owned.samples().map(|sample| owned.index_of(kept.closest_sample(sample))));
            for channel in Channel::all() {
                tile.channel_mut(channel).rearrange(index, &sources);
            }
            for delta in tile.spline_deltas.values_mut() {
                for channel in Arc::make_mut(delta).channels_mut() {
                    channel.rearrange(index, &sources);
                }
            }
        }
        tile.drop_blank_spline_deltas();
        tile.conflicts = self
            .conflicts
            .iter()
            .filter_map(|conflict| conflict.clipped_to(coord, kept))
            .map(Arc::new)
            .collect();
        tile
    }
}
