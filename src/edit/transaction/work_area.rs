//! Confining an edit to the work area. Changes fade out towards the border, and an edit that cannot be clipped to the
//! area is skipped.

use std::sync::Arc;

use glam::{DVec2, FloatExt};

use crate::edit::Transaction;
use crate::edit::brush::mask::smoothstep;
use crate::edit::kernels::sample_weights::{self, SampleWeights};
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::error::{Error, Result};
use crate::world::{
    HeightPatch, HolePatch, PATCH_METRES, PatchCoord, PatchSet, SplatPatch, SplineDelta, Tile, TileDirtyMask,
    round_height,
};

/// The width in metres of the strip inside the border that never changes, so that the land outside also keeps its slope
/// and shading.
pub(crate) const WORK_AREA_MARGIN: f64 = 1.0;
const FULL_STRENGTH_DEPTH: f32 = 16.0;

impl Transaction {
    pub(crate) fn allows(&self, patch: PatchCoord) -> bool {
        self.work_area.is_none_or(|area| area.contains_patch(patch, self.contents.grid()))
    }

    pub(crate) fn filter_allowed(&self, mut patches: Vec<PatchCoord>) -> Vec<PatchCoord> {
        patches.retain(|&patch| {
            self.allows(patch)
                && self.base_without_splines.as_ref().is_none_or(|ground| ground.is_near_spline(patch))
        });
        patches
    }

    /// Rejects the whole edit if `position` is outside the work area. For changes that cannot be clipped.
    pub(crate) fn require_inside(&mut self, what: &str, position: DVec2) -> Result<()> {
        if !self.allows(PatchCoord::containing(position)) {
            let cause = format_args!("{what} at {},{} lies outside the work area", position.x, position.y);
            self.work_area_violation = Some(Error::new(cause));
        }
        self.work_area_violation.clone().map_or(Ok(()), Err)
    }

    /// Rejects the whole edit if there is a work area. For changes that affect the whole map.
    pub(crate) fn require_whole_map(&mut self, what: &str) -> Result<()> {
        if self.work_area.is_some() {
            self.work_area_violation =
                Some(Error::new(format_args!("{what} belongs to the whole map, not to the work area")));
        }
        self.work_area_violation.clone().map_or(Ok(()), Err)
    }

    /// The fraction of its change that each sample keeps, or `None` if the whole patch is at full strength.
    pub(crate) fn border_falloff(&self, patch: PatchCoord) -> Option<Vec<f32>> {
        let grid = self.contents.grid();
        let area = self.work_area.filter(|area| area.depth_inside(patch.centre(), grid) < PATCH_METRES)?;
        let weight = |sample| {
            smoothstep(
                WORK_AREA_MARGIN as f32,
                FULL_STRENGTH_DEPTH,
                area.depth_inside(grid.position(sample), grid) as f32,
            )
        };
        Some(grid.clamped_samples(patch).map(weight).collect())
    }

    /// Fades new heights towards the old ones near the border. Heights are as a tile stores them.
    pub(crate) fn confine_heights(&self, patch: PatchCoord, heights: HeightPatch) -> Result<HeightPatch> {
        let Some(falloff) = self.border_falloff(patch) else { return Ok(heights) };
        let tile = self.ground_before().tiles.tile(patch.tile())?;
        let samples =
            tile.sheet(self.sheet).heights[patch.index_in_tile()].iter().zip(heights.iter()).zip(falloff);
        Ok(samples.map(|((old, &new), weight)| round_height(old.lerp(new, weight))).collect())
    }

    pub(super) fn confine_splat(&self, patch: PatchCoord, splat: Arc<SplatPatch>) -> Result<Arc<SplatPatch>> {
        let Some(falloff) = self.border_falloff(patch) else { return Ok(splat) };
        let old = self.ground_before().splat(patch)?;
        let blended = |old: &SplatPatch| {
            let mut planes = WeightPlanes::from_splat(old);
            planes.blend(&WeightPlanes::from_splat(&splat), &falloff);
            planes.quantise()
        };
        // Blending must not bring back a material that the edit evicted.
        let without_evicted = |index| {
            let remaining = SampleWeights::at(&old, index).filtered(|material| splat.contains(material));
            if remaining.is_empty() { SampleWeights::at(&splat, index) } else { remaining }
        };
        let mixed = blended(&old);
        Ok(if !self.allows(patch) {
            old
        } else if mixed.materials().len() <= self.contents.header.material_limit {
            mixed
        } else {
            blended(&sample_weights::build_splat(falloff.len(), None, without_evicted))
        })
    }

    pub(super) fn confine_holes(&self, patch: PatchCoord, holes: HolePatch) -> Result<HolePatch> {
        let Some(falloff) = self.border_falloff(patch) else { return Ok(holes) };
        let old = self.ground_before().holes(patch)?;
        Ok((0..falloff.len())
            .map(|index| if falloff[index] > 0.0 { holes[index] } else { old[index] })
            .collect())
    }

    /// Reverts whatever was written outside the area. Splines and props are written without being clipped.
    pub(in crate::edit) fn restore_outside(&mut self) -> Result<()> {
        for coord in Vec::from_iter(self.changed.tiles.keys().copied()) {
            let outside = PatchSet::from_fn(|index| !self.allows(coord.patch(index)));
            if outside == PatchSet::default() {
                continue;
            }
            let mut old = Tile::clone(&*self.ground_before().tiles.tile(coord)?);
            let tile = self.tile_mut(coord)?;
            let blank = SplineDelta::blank(old.step());
            TileDirtyMask {
                heights: [outside; 2],
                splats: [outside; 2],
                holes: outside,
                ..TileDirtyMask::default()
            }
            .swap(tile, &mut old);
            for id in Vec::from_iter(old.spline_deltas.keys().chain(tile.spline_deltas.keys()).copied()) {
                let [mut old_delta, mut delta] = [&old, &*tile]
                    .map(|tile| tile.spline_deltas.get(&id).map_or(&blank, Arc::as_ref).clone());
                outside.swap(&mut delta.change.heights, &mut old_delta.change.heights);
                outside.swap(&mut delta.change.splats, &mut old_delta.change.splats);
                outside.swap(&mut delta.applied_splats, &mut old_delta.applied_splats);
                tile.spline_deltas.insert(id, Arc::new(delta));
            }
            tile.drop_blank_spline_deltas();
            if let (Ok(props), Ok(old)) = (&mut tile.props, &old.props) {
                for index in outside.indices() {
                    Arc::make_mut(props).copy_patch(coord.patch(index), old);
                }
            }
        }
        Ok(())
    }
}
