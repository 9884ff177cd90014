//! Bakes what a game ships: meshes, lightmaps and navigation data. Nothing here uses the GPU.
//!
//! Each baker first gathers all that it reads for a tile, and hashes that into a key. Its result depends on nothing
//! else, so an equal key means equal bytes.

mod deck;
mod folder;
mod key;
pub(super) mod lava_raster;
pub(crate) mod light;
pub(crate) mod mesh;
pub(super) mod navigation;
pub(crate) mod parallel;
mod preview;
mod run;
mod sample_grid;
mod settings;

use std::sync::Arc;

use glam::DVec3;
pub(crate) use key::BakeKey;
pub(crate) use preview::{BakedSheet, BakedTerrain, BakedTile};
pub(crate) use run::bake;
pub(crate) use sample_grid::{SampleGrid, TerrainSamples};
pub(crate) use settings::{BakeSettings, Baker, Shard, SunAngles};

use crate::assets::props::{self, Model};
use crate::error::{Result, ensure};
use crate::lava::Area;
use crate::store::MapSource;
use crate::world::{ModelVariant, PropAlignment, PropId, PropTransform, TileCoord};

/// A prop with its model and world transform resolved.
pub(crate) struct BakeProp {
    pub id: PropId,
    pub variant: ModelVariant,
    pub model: Arc<Model>,
    pub placement: PropTransform,
    /// Whether it spans between two ends instead of standing on the ground.
    pub is_bridge: bool,
}

impl MapSource<'_> {
    /// The props on a tile and its neighbours that may overlap an area.
    pub fn props_near(self, tile: TileCoord, area: Area) -> Result<Vec<BakeProp>> {
        let ground = self.ground();
        let mut models = std::collections::HashMap::new();
        let mut found = Vec::new();
        for neighbour in tile.neighbourhood().filter(|&neighbour| ground.grid.stores_tile(neighbour)) {
            for prop in ground.tiles.tile(neighbour)?.props.clone()?.iter() {
                let model = models
                    .entry(prop.variant())
                    .or_insert_with(|| props::model(prop.variant(), &self.contents.models));
                ensure!(
                    model.problem.is_none(),
                    "the model {:?} is missing or cannot be read; `caldera check` says more",
                    self.contents.models.name_of(prop.model)
                );
                if area.distance(prop.at) <= f64::from((model.centre().length() + model.radius) * prop.scale)
                {
                    found.push(BakeProp {
                        id: prop.id,
                        variant: prop.variant(),
                        model: model.clone(),
                        placement: prop.transform(ground)?,
                        is_bridge: matches!(prop.stance, PropAlignment::Spanning(_)),
                    });
                }
            }
        }
        Ok(found)
    }
}

impl BakeProp {
    /// Returns the centre and the radius.
    pub fn bounding_sphere(&self) -> (DVec3, f64) {
        (
            self.placement.local_to_world(self.model.centre().as_dvec3()),
            f64::from(self.model.radius) * self.placement.scale,
        )
    }
}

#[cfg(test)]
mod tests;
