//! Confining an edit to the work area. Changes fade out towards the border, and an edit that cannot be clipped to the
//! area is skipped.

use std::sync::Arc;

use glam::DVec2;

use crate::edit::Transaction;
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::error::{Error, Result};
use crate::math::interpolate::smoothstep;
use crate::world::sample_weights::{self, SampleWeights};
use crate::world::{
    Channel, ChannelKind, Grid, PATCH_METRES, PatchCoord, PatchSet, SplatPatch, SplineDelta, Tile,
    TileSource, WorkArea,
};

/// The width in metres of the strip inside the border that never changes, so that the land outside also keeps its slope
/// and shading.
pub(crate) const WORK_AREA_MARGIN: f64 = 1.0;
const FULL_STRENGTH_DEPTH: f32 = 16.0;

/// The fraction of a change that each sample keeps, or `None` if the whole patch is at full strength.
pub(in crate::edit) fn border_falloff(area: WorkArea, patch: PatchCoord, grid: Grid) -> Option<Vec<f32>> {
    let weight = |sample| {
        smoothstep(
            WORK_AREA_MARGIN as f32,
            FULL_STRENGTH_DEPTH,
            area.depth_inside(grid.position(sample), grid) as f32,
        )
    };
    (area.depth_inside(patch.centre(), grid) < PATCH_METRES)
        .then(|| grid.clamped_samples(patch).map(weight).collect())
}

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

    /// The [`border_falloff`] of the work area, if there is one.
    pub(crate) fn border_falloff(&self, patch: PatchCoord) -> Option<Vec<f32>> {
        border_falloff(self.work_area?, patch, self.contents.grid())
    }

    /// Fades a patch that has just been written towards its old samples, near the border.
    pub(crate) fn confine(&mut self, channel: Channel, patch: PatchCoord) -> Result<()> {
        let Some(falloff) = self.border_falloff(patch) else { return Ok(()) };
        let index = patch.index_in_tile();
        let mut faded = Tile::clone(&*self.ground_before().tiles.tile(patch.tile())?);
        let written = self.tile(patch.tile())?;
        if let ChannelKind::Splats(sheet) = channel.kind() {
            let splat = &mut faded.sheet_mut(sheet).splats[index];
            if self.allows(patch) {
                *splat = self.faded_splat(splat, &written.sheet(sheet).splats[index], &falloff);
            }
        } else {
            faded.channel_mut(channel).blend_towards(written.channel(channel), index, &falloff);
        }
        drop(written);
        self.tile_mut(patch.tile())?.channel_mut(channel).copy_patch(faded.channel(channel), index);
        Ok(())
    }

    fn faded_splat(&self, old: &SplatPatch, new: &SplatPatch, falloff: &[f32]) -> Arc<SplatPatch> {
        let blended = |old: &SplatPatch| {
            let mut planes = WeightPlanes::from_splat(old);
            planes.blend(&WeightPlanes::from_splat(new), falloff);
            planes.quantise()
        };
        let mixed = blended(old);
        if mixed.materials().len() <= self.contents.header.material_limit {
            return mixed;
        }
        // Blending must not bring back a material that the edit evicted.
        let without_evicted = |index| {
            let remaining = SampleWeights::at(old, index).filtered(|material| new.contains(material));
            if remaining.is_empty() { SampleWeights::at(new, index) } else { remaining }
        };
        blended(&sample_weights::build_splat(falloff.len(), None, without_evicted))
    }

    /// Reverts whatever was written outside the area. Splines and props are written without being clipped.
    pub(in crate::edit) fn restore_outside(&mut self) -> Result<()> {
        for coord in Vec::from_iter(self.changed.tiles.keys().copied()) {
            let outside = PatchSet::from_fn(|index| !self.allows(coord.patch(index)));
            if outside.is_empty() {
                continue;
            }
            let old = self.ground_before().tiles.tile(coord)?;
            let tile = self.tile_mut(coord)?;
            for channel in Channel::all() {
                for index in outside.indices() {
                    tile.channel_mut(channel).copy_patch(old.channel(channel), index);
                }
            }
            let blank = Arc::new(SplineDelta::blank(old.step()));
            for id in Vec::from_iter(old.spline_deltas.keys().chain(tile.spline_deltas.keys()).copied()) {
                let delta = Arc::make_mut(tile.spline_deltas.entry(id).or_insert_with(|| blank.clone()));
                for index in outside.indices() {
                    delta.copy_patch(old.spline_deltas.get(&id).unwrap_or(&blank), index);
                }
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
