//! Removing the props in an area.

use std::collections::BTreeMap;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Scatter;
use super::region::{ScatterChunk, ScatterRegion};
use crate::assets::props;
use crate::edit::{BrushMask, Transaction, woods};
use crate::error::Result;
use crate::lava::{Area, ShapeId, Symmetry};
use crate::math::hash;
use crate::world::{
    Contents, ModelKey, Ownership, Patchy, PlacedProp, PropAlignment, TILE_METRES, TileCoord, ValueRange,
    is_default,
};

const MAX_KNOWN_PATCHES: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ClearProps {
    /// The models to remove. If empty, props of every model are removed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub models: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub outline: Vec<DVec2>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub radius: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub path: Vec<DVec2>,
    /// This field and the next seven are a mask, as on a stroke. Props outside the mask stay.
    #[serde(default, skip_serializing_if = "is_default")]
    pub slope: Option<ValueRange>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub height: Option<ValueRange>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub curvature: Option<ValueRange>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub patchy: Option<Patchy>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub softness: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub not_on: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub symmetry: Option<Symmetry>,
}

impl ClearProps {
    pub(in crate::edit) fn check(&self, contents: &Contents) -> Result<()> {
        self.region_and_models(contents)?;
        self.mask(contents)?;
        self.symmetry.map_or(Ok(()), Symmetry::check)
    }

    fn mask(&self, contents: &Contents) -> Result<Option<BrushMask>> {
        let Self { slope, height, curvature, patchy, softness, on, not_on, seed, .. } = self.clone();
        let stroke =
            Scatter { slope, height, curvature, patchy, softness, on, not_on, seed, ..Scatter::default() }
                .mask_stroke();
        stroke.terrain_filter().check()?;
        BrushMask::from_stroke(&stroke, &contents.materials)
    }

    fn region_and_models(&self, contents: &Contents) -> Result<(ScatterRegion, Vec<ModelKey>)> {
        let models = self.models.iter().map(|name| props::key_named(name, &contents.models));
        Ok((
            ScatterRegion::new(&self.outline, &self.path, self.radius, contents.grid())?,
            models.collect::<Result<_>>()?,
        ))
    }

    pub(in crate::edit) fn apply(&self, transaction: &mut Transaction) -> Result<()> {
        self.clear(transaction)?;
        for copy in Symmetry::copies_of(self.symmetry).into_iter().skip(1) {
            let [outline, path] = [&self.outline, &self.path]
                .map(|points| points.iter().map(|&point| copy.transform_point(point)).collect());
            let copy = Self { outline, path, ..self.clone() };
            // A copy may lie off the map.
            if copy.check(&transaction.contents).is_ok() {
                copy.clear(transaction)?;
            }
        }
        Ok(())
    }

    fn clear(&self, transaction: &mut Transaction) -> Result<()> {
        let grid = transaction.contents.grid();
        let (region, models) = self.region_and_models(&transaction.contents)?;
        let is_target = |prop: &PlacedProp, chunk: &ScatterChunk| {
            chunk.holds(prop.at) && (models.is_empty() || models.contains(&prop.model))
        };
        let mask = self.mask(&transaction.contents)?;
        // A stroke's discs meet each patch many times.
        let mut known_sites = BTreeMap::new();
        for chunk in region.chunks(grid) {
            if known_sites.len() > MAX_KNOWN_PATCHES {
                known_sites.clear();
            }
            transaction.progress.check_cancelled()?;
            for patch in grid.patches_in(chunk.bounds) {
                let sites =
                    &*known_sites.entry(patch).or_insert_with(|| woods::erasable_sites(patch, transaction));
                if !transaction
                    .ground_now()
                    .props(patch)?
                    .iter()
                    .chain(sites)
                    .any(|prop| is_target(prop, &chunk))
                {
                    continue;
                }
                let weights = mask
                    .as_ref()
                    .map(|mask| mask.weights(patch, 1, transaction.ground_before()))
                    .transpose()?;
                let is_in_mask = |prop: &PlacedProp| {
                    let samples = patch.samples(grid.step);
                    let index = samples
                        .index_of(samples.closest_sample((prop.at / grid.step.metres()).round().as_ivec2()));
                    // Where the mask fades, that fraction of the props is removed.
                    weights.as_ref().is_none_or(|weights| {
                        weights[index] >= hash::unit_float(prop.id.0 ^ self.seed, 0).max(0.01)
                    })
                };
                let is_erased = |prop: &PlacedProp| is_target(prop, &chunk) && is_in_mask(prop);
                // A clearing stays one when its wood is made denser.
                let props = transaction.props(patch.tile())?;
                for site in
                    sites.iter().filter(|site| is_erased(site) && props.get_or_moved_out(site.id).is_none())
                {
                    transaction.props_mut(patch.tile())?.felled.insert(site.id);
                }
                transaction.erase_props(patch, is_erased)?;
            }
        }
        Ok(())
    }
}

/// Takes out of view the props in an area whose ground a landform has just removed, and brings back those that have
/// ground again. A bridge needs land under both ends.
pub(in crate::edit) fn update_support(
    landform: ShapeId,
    area: Area,
    transaction: &mut Transaction,
) -> Result<()> {
    let contents = transaction.contents.clone();
    let grid = contents.grid();
    let is_listed = contents.landforms.get(landform).is_some();
    // A bridge may lie in the next tile.
    for coord in
        TileCoord::covering(area.expanded(TILE_METRES / 2.0)).filter(|&coord| grid.stores_tile(coord))
    {
        let Ok(props) = transaction.props(coord) else { continue };
        let mut changed = BTreeMap::new();
        // What a wood or a road makes finds its own footing.
        for prop in props.all().filter(|prop| prop.owner.is_none() || prop.ownership == Ownership::Pinned) {
            let half_span = match prop.stance {
                PropAlignment::Spanning(metres) => {
                    prop.heading().perp() * f64::from(metres * prop.scale) / 2.0
                }
                _ => DVec2::ZERO,
            };
            let feet = [prop.at - half_span, prop.at + half_span];
            if !feet.iter().any(|&foot| area.contains(foot)) {
                continue;
            }
            let (mut has_lost_land, mut has_land) = (false, true);
            for foot in feet {
                let is_land = transaction.ground_now().column(foot)?.is_land;
                has_lost_land |= !is_land && transaction.ground_before().column(foot)?.is_land;
                has_land &= is_land;
            }
            // It may wait for several landforms, and names only the first.
            let is_waiting = prop.cleared_by.is_some_and(|by| contents.layers.get(by).is_none());
            let may_return = is_listed
                || contents.landforms.list().iter().any(|other| {
                    other.form.cuts_land() && feet.iter().any(|&foot| other.bounds().contains(foot))
                });
            if is_waiting && has_land {
                changed.insert(prop.id, Some(PlacedProp { cleared_by: None, ..prop.clone() }));
            } else if prop.cleared_by.is_none() && has_lost_land || is_waiting && !may_return {
                transaction.unsupported_props_removed +=
                    usize::from(!is_waiting && transaction.allows(prop.patch()));
                changed.insert(
                    prop.id,
                    is_listed.then(|| PlacedProp { cleared_by: Some(landform), ..prop.clone() }),
                );
            }
        }
        transaction.change_props(
            coord,
            |prop| changed.contains_key(&prop.id),
            |prop| changed[&prop.id].clone(),
        )?;
    }
    Ok(())
}
