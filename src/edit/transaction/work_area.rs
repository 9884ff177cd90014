//! Keeping an edit to the work area. It eases off towards the border, and what would cross that is left out.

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

/// The metres inside the border that stay as they are, so that the land outside keeps its slope and shading too.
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

/// Why a change to the contents is not the area's to make.
fn work_area_violation(before: &Contents, after: &Contents, area: WorkArea) -> Option<Error> {
    let changes = ItemChange::between(before, after);
    let change = changes.iter().find(|change| !change.is_within(area.area(), before.grid()))?;
    let has_place = change.versions().all(|item| item.area().is_some());
    let fault = if has_place {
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
        let (own, mut contents) = (self.area.area(), document.contents.clone());
        let shared = transaction.work_area.map_or(Some(own), |outer| outer.area().intersection(own));
        let Some(area) = shared.and_then(|area| WorkArea::inside(area).ok()) else {
            transaction.refusal = Some(Error::new("its own area lies outside the work area"));
            return Ok(());
        };
        self.edit.apply_to_contents(&mut contents)?;
        (transaction.work_area, transaction.refusal) =
            (Some(area), work_area_violation(&document.contents, &contents, area));
        if transaction.refusal.is_some() {
            return Ok(());
        }
        match self.edit.apply_to_transaction(document, transaction) {
            _ if transaction.refusal.is_some() => Ok(()),
            outcome => outcome.and_then(|()| transaction.restore_outside()),
        }
    }
}

impl Transaction {
    pub(crate) fn allows(&self, patch: PatchCoord) -> bool {
        self.work_area.is_none_or(|area| area.contains_patch(patch, self.contents.grid()))
    }

    pub(crate) fn filter_allowed(&self, mut patches: Vec<PatchCoord>) -> Vec<PatchCoord> {
        patches.retain(|&patch| {
            self.allows(patch)
                && self.base_without_splines.as_ref().is_none_or(|bare| bare.is_near_spline(patch))
        });
        patches
    }

    /// For what cannot be done in part: it leaves the whole edit out.
    pub(crate) fn require_inside(&mut self, what: &str, place: DVec2) -> Result<()> {
        if !self.allows(PatchCoord::containing(place)) {
            let cause = format_args!("{what} at {},{} lies outside the work area", place.x, place.y);
            self.refusal = Some(Error::new(cause));
        }
        self.refusal.clone().map_or(Ok(()), Err)
    }

    /// As [`Self::require_inside`], for what belongs to no area.
    pub(crate) fn require_whole_map(&mut self, what: &str) -> Result<()> {
        if self.work_area.is_some() {
            self.refusal =
                Some(Error::new(format_args!("{what} belongs to the whole map, not to the work area")));
        }
        self.refusal.clone().map_or(Ok(()), Err)
    }

    /// How much of its change each sample takes; none where all take all of it.
    pub(crate) fn border_falloff(&self, patch: PatchCoord) -> Option<Vec<f32>> {
        let grid = self.contents.grid();
        let area = self.work_area.filter(|area| area.depth_inside(patch.centre(), grid) < PATCH_METRES)?;
        let share = |sample| {
            smoothstep(
                WORK_AREA_MARGIN as f32,
                FULL_STRENGTH_DEPTH,
                area.depth_inside(grid.position(sample), grid) as f32,
            )
        };
        Some(grid.clamped_samples(patch).map(share).collect())
    }

    /// Takes and gives heights as a tile stores them.
    pub(crate) fn confine_heights(&self, patch: PatchCoord, heights: HeightPatch) -> Result<HeightPatch> {
        let Some(ease) = self.border_falloff(patch) else { return Ok(heights) };
        let tile = self.ground_before().tiles.tile(patch.tile())?;
        let samples =
            tile.sheet(self.sheet).heights[patch.index_in_tile()].iter().zip(heights.iter()).zip(ease);
        Ok(samples.map(|((old, &new), share)| round_height(old.lerp(new, share))).collect())
    }

    pub(super) fn confine_splat(&self, patch: PatchCoord, splat: Arc<SplatPatch>) -> Result<Arc<SplatPatch>> {
        let Some(ease) = self.border_falloff(patch) else { return Ok(splat) };
        let old = self.ground_before().splat(patch)?;
        let blended = |old: &SplatPatch| {
            let mut shares = WeightPlanes::from_splat(old);
            shares.blend(&WeightPlanes::from_splat(&splat), &ease);
            shares.quantise()
        };
        // What the edit has evicted cannot come back.
        let without_evicted = |index| {
            let left = SampleWeights::at(&old, index).filtered(|material| splat.contains(material));
            if left.is_empty() { SampleWeights::at(&splat, index) } else { left }
        };
        let fitting = Some(blended(&old))
            .filter(|mixed| mixed.materials().len() <= self.contents.header.material_limit);
        Ok(match fitting {
            _ if !self.allows(patch) => old,
            Some(mixed) => mixed,
            None => blended(&sample_weights::build_splat(ease.len(), None, without_evicted)),
        })
    }

    pub(super) fn confine_holes(&self, patch: PatchCoord, holes: HolePatch) -> Result<HolePatch> {
        let Some(ease) = self.border_falloff(patch) else { return Ok(holes) };
        let old = self.ground_before().holes(patch)?;
        Ok((0..ease.len()).map(|index| if ease[index] > 0.0 { holes[index] } else { old[index] }).collect())
    }

    /// Puts back whatever was written outside the area, as splines and props are.
    fn restore_outside(&mut self) -> Result<()> {
        for coord in Vec::from_iter(self.changed.tiles.keys().copied()) {
            let outside = PatchSet::from_fn(|index| !self.allows(coord.patch(index)));
            if outside == PatchSet::default() {
                continue;
            }
            let mut old = Tile::clone(&*self.ground_before().tiles.tile(coord)?);
            let (tile, blank) = (self.tile_mut(coord)?, SplineDelta::blank(old.step()));
            TileDirtyMask {
                heights: [outside; 2],
                splats: [outside; 2],
                holes: outside,
                ..TileDirtyMask::default()
            }
            .swap(tile, &mut old);
            for id in Vec::from_iter(old.spline_deltas.keys().chain(tile.spline_deltas.keys()).copied()) {
                let [mut was, mut is] = [&old, &*tile]
                    .map(|tile| tile.spline_deltas.get(&id).map_or(&blank, Arc::as_ref).clone());
                outside.swap(&mut is.change.heights, &mut was.change.heights);
                outside.swap(&mut is.change.splats, &mut was.change.splats);
                outside.swap(&mut is.applied_splats, &mut was.applied_splats);
                tile.spline_deltas.insert(id, Arc::new(is));
            }
            tile.drop_blank_spline_deltas();
            if let (Ok(props), Ok(old)) = (&mut tile.props, &old.props) {
                outside.indices().for_each(|index| Arc::make_mut(props).copy_patch(coord.patch(index), old));
            }
        }
        Ok(())
    }
}
