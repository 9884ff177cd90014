//! Taking props away over an area.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::region::{Piece, Region};
use crate::assets::props::{self};
use crate::edit::Transaction;
use crate::error::Result;
use crate::world::is_default;
use crate::world::{Contents, ModelKey, Prop};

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
}

impl ClearProps {
    pub(in crate::edit) fn check(&self, contents: &Contents) -> Result<()> {
        self.resolved(contents).map(drop)
    }

    fn resolved(&self, contents: &Contents) -> Result<(Region, Vec<ModelKey>)> {
        let models = self.models.iter().map(|name| props::key_named(name, &contents.models));
        Ok((
            Region::new(&self.outline, &self.path, self.radius, contents.grid())?,
            models.collect::<Result<_>>()?,
        ))
    }

    pub(in crate::edit) fn apply(&self, transaction: &mut Transaction) -> Result<()> {
        let (grid, (region, models)) = (transaction.contents.grid(), self.resolved(&transaction.contents)?);
        let goes = |prop: &Prop, piece: &Piece| {
            piece.holds(prop.at) && (models.is_empty() || models.contains(&prop.model))
        };
        for piece in region.pieces(grid) {
            transaction.monitor.proceed()?;
            for patch in grid.patches_in(piece.area) {
                if transaction.now().props(patch)?.iter().any(|prop| goes(prop, &piece)) {
                    transaction.props_mut(patch.tile())?.remove_from(patch, |prop| goes(prop, &piece));
                }
            }
        }
        Ok(())
    }
}
