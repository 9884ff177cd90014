//! Confining an edit to the work area. Changes fade out towards the border, and an edit that cannot be clipped to the
//! area is skipped.

use std::sync::Arc;

use glam::{DVec2, FloatExt};
use serde::{Deserialize, Serialize};

use crate::edit::brush::mask::smoothstep;
use crate::edit::kernels::sample_weights::{self, SampleWeights};
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::edit::{Edit, Transaction};
use crate::error::{Error, Result};
use crate::store::Document;
use crate::world::{
    Contents, HeightPatch, HolePatch, ItemChange, PATCH_METRES, PatchCoord, PatchSet, SplatPatch,
    SplineDelta, Tile, TileDirtyMask, WorkArea, round_height,
};

/// The width in metres of the strip inside the border that never changes, so that the land outside also keeps its slope
/// and shading.
pub(crate) const WORK_AREA_MARGIN: f64 = 1.0;
const FULL_STRENGTH_DEPTH: f32 = 16.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Within {
    pub area: WorkArea,
    pub edit: Box<Edit>,
}

impl Edit {
    pub fn within(self, area: Option<WorkArea>) -> Self {
        match area {
            Some(area) => Self::Within(Within { area, edit: Box::new(self) }),
            None => self,
        }
    }
}

/// Returns an error for the first item whose change does not lie within the area.
fn work_area_violation(before: &Contents, after: &Contents, area: WorkArea) -> Option<Error> {
    let changes = ItemChange::between(before, after);
    let change = changes.iter().find(|change| !change.is_within(area.area(), before.grid()))?;
    let has_area = change.versions().all(|item| item.area().is_some());
    let fault = if has_area {
        "reaches outside the work area"
    } else {
        "belongs to the whole map, not to the work area"
    };
    Some(Error::new(format_args!("{} {fault}", change.name())))
}

impl Within {
    pub(crate) fn apply_to_contents(&self, contents: &mut Contents) -> Result<()> {
        let mut changed = contents.clone();
        self.edit.apply_to_contents(&mut changed)?;
        if work_area_violation(contents, &changed, self.area).is_none() {
            *contents = changed;
        }
        Ok(())
    }

    pub(crate) fn apply_to_transaction(
        &self,
        document: &Document,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let own_area = self.area.area();
        let mut contents = document.contents.clone();
        let shared =
            transaction.work_area.map_or(Some(own_area), |outer| outer.area().intersection(own_area));
        let Some(area) = shared.and_then(|area| WorkArea::inside(area).ok()) else {
            transaction.refusal = Some(Error::new("the edit's `Within` area lies outside the work area"));
            return Ok(());
        };
        self.edit.apply_to_contents(&mut contents)?;
        transaction.work_area = Some(area);
        transaction.refusal = work_area_violation(&document.contents, &contents, area);
        if transaction.refusal.is_some() {
            return Ok(());
        }
        let outcome = self.edit.apply_to_transaction(document, transaction);
        // A refusal stops the edit with an error, but a skipped edit is not a failure.
        if transaction.refusal.is_some() {
            return Ok(());
        }
        outcome?;
        transaction.restore_outside()
    }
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
            self.refusal = Some(Error::new(cause));
        }
        self.refusal.clone().map_or(Ok(()), Err)
    }

    /// Rejects the whole edit if there is a work area. For changes that affect the whole map.
    pub(crate) fn require_whole_map(&mut self, what: &str) -> Result<()> {
        if self.work_area.is_some() {
            self.refusal =
                Some(Error::new(format_args!("{what} belongs to the whole map, not to the work area")));
        }
        self.refusal.clone().map_or(Ok(()), Err)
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
    fn restore_outside(&mut self) -> Result<()> {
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
