//! Taking props away over an area.

use std::collections::BTreeSet;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Scatter;
use super::region::{ScatterChunk, ScatterRegion};
use crate::assets::props;
use crate::edit::{BrushMask, Transaction};
use crate::error::Result;
use crate::math::hash;
use crate::world::{
    Contents, ModelKey, PatchCoord, Patchy, PlacedProp, PropAlignment, TileCoord, TileSource, ValueRange,
    is_default,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ClearProps {
    /// Without any, props of every model go.
    #[serde(default, skip_serializing_if = "is_default")]
    pub models: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub outline: Vec<DVec2>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub radius: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub path: Vec<DVec2>,
    /// These eight are a stroke's limits. Props that they leave out stay.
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
}

impl ClearProps {
    pub(in crate::edit) fn check(&self, contents: &Contents) -> Result<()> {
        self.region_and_models(contents).and(self.mask(contents)).map(drop)
    }

    fn mask(&self, contents: &Contents) -> Result<Option<BrushMask>> {
        let Self { slope, height, curvature, patchy, softness, on, not_on, seed, .. } = self.clone();
        let stroke =
            Scatter { slope, height, curvature, patchy, softness, on, not_on, seed, ..Scatter::default() }
                .mask_stroke();
        stroke.limits().check()?;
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
        let (grid, (region, models)) =
            (transaction.contents.grid(), self.region_and_models(&transaction.contents)?);
        let goes = |prop: &PlacedProp, piece: &ScatterChunk| {
            piece.holds(prop.at) && (models.is_empty() || models.contains(&prop.model))
        };
        let mask = self.mask(&transaction.contents)?;
        for piece in region.chunks(grid) {
            transaction.progress.check_cancelled()?;
            for patch in grid.patches_in(piece.bounds) {
                if !transaction.ground_now().props(patch)?.iter().any(|prop| goes(prop, &piece)) {
                    continue;
                }
                let shares = mask
                    .as_ref()
                    .map(|mask| mask.weights(patch, 1, transaction.ground_before()))
                    .transpose()?;
                let is_in_limits = |prop: &PlacedProp| {
                    let own = patch.samples(grid.step);
                    let index =
                        own.index_of(own.closest_sample((prop.at / grid.step.metres()).round().as_ivec2()));
                    // Where a limit fades, it takes that share of them.
                    shares.as_ref().is_none_or(|shares| {
                        shares[index] >= hash::unit_float(prop.id.0 ^ self.seed, 0).max(0.01)
                    })
                };
                transaction.remove_props(patch, |prop| goes(prop, &piece) && is_in_limits(prop))?;
            }
        }
        Ok(())
    }
}

/// Takes away the props that stood on land in these patches, which the transaction has taken. A bridge stands on
/// its two ends.
pub(in crate::edit) fn remove_unsupported(
    patches: &[PatchCoord],
    transaction: &mut Transaction,
) -> Result<()> {
    let grid = transaction.contents.grid();
    let tiles = BTreeSet::from_iter(patches.iter().map(|patch| patch.tile()));
    // A bridge may lie in the next tile.
    let around = BTreeSet::from_iter(tiles.iter().flat_map(|tile| tile.neighbourhood()));
    for coord in around.into_iter().filter(|&coord| grid.stores_tile(coord)) {
        let Ok(props) = transaction.tile(coord).and_then(|tile| tile.props.clone()) else { continue };
        for prop in props.iter() {
            let reach = match prop.stance {
                PropAlignment::Spanning(metres) => {
                    prop.heading().perp() * f64::from(metres * prop.scale) / 2.0
                }
                _ => DVec2::ZERO,
            };
            for foot in [prop.at - reach, prop.at + reach]
                .into_iter()
                .filter(|&foot| tiles.contains(&TileCoord::containing(foot)))
            {
                if transaction.ground_before().column(foot)?.is_land
                    && !transaction.ground_now().column(foot)?.is_land
                {
                    transaction.remove_props(prop.patch(), |other| other.id == prop.id)?;
                    transaction.unsupported_props_removed += usize::from(transaction.allows(prop.patch()));
                    break;
                }
            }
        }
    }
    Ok(())
}
