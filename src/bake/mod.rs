//! What a game ships: meshes, lightmaps and navigation data. Knows nothing of the GPU.
//!
//! Each baker first gathers all that it reads for a tile, and hashes that into a key. Its result depends on nothing
//! else, so an equal key means equal bytes.

mod deck;
mod folder;
pub(super) mod lava_raster;
pub(crate) mod light;
pub(crate) mod mesh;
pub(super) mod navigation;
mod preview;
mod run;
mod sample_grid;
mod settings;

use std::sync::Arc;

use bytemuck::NoUninit;
use glam::DVec3;

pub(crate) use preview::{BakedSheet, BakedTerrain, BakedTile};
pub(crate) use run::{bake, parallel_map};
pub(crate) use sample_grid::{SampleGrid, TerrainSamples};
pub(crate) use settings::{BakeSettings, Baker, Shard, SunAngles};

use crate::assets::props::{self, Model};
use crate::error::{Result, ensure};
use crate::lava::Area;
use crate::math::hash;
use crate::store::{Document, TileCache};
use crate::world::{Contents, Ground, ModelKey, PropAlignment, PropTransform, TileCoord};

/// A map to bake, saved or not.
#[derive(Clone, Copy)]
pub(crate) struct MapSource<'a> {
    pub contents: &'a Contents,
    pub tiles: &'a TileCache,
}

/// A prop where it stands.
pub(crate) struct BakeProp {
    pub key: ModelKey,
    pub model: Arc<Model>,
    pub placement: PropTransform,
    /// As a bridge does.
    pub is_bridge: bool,
}

impl<'a> MapSource<'a> {
    pub fn of(document: &'a Document) -> Self {
        Self { contents: &document.contents, tiles: &document.tiles }
    }

    pub fn ground(self) -> Ground<'a> {
        Ground::new(self.contents.grid(), self.tiles)
    }

    /// The props of a tile and of those round it that may reach into an area.
    fn props_near(self, tile: TileCoord, area: Area) -> Result<Vec<BakeProp>> {
        let (ground, mut models, mut fixtures) =
            (self.ground(), std::collections::HashMap::new(), Vec::new());
        for near in tile.neighbourhood().filter(|&near| ground.grid.stores_tile(near)) {
            for prop in ground.tiles.tile(near)?.props.clone()?.iter() {
                let model = models
                    .entry(prop.model)
                    .or_insert_with(|| props::model(prop.model, &self.contents.models));
                ensure!(
                    model.problem.is_none(),
                    "the model {:?} is missing or cannot be read; `caldera check` says more",
                    self.contents.models.name_of(prop.model)
                );
                if area.distance(prop.at) <= f64::from((model.centre().length() + model.radius) * prop.scale)
                {
                    fixtures.push(BakeProp {
                        key: prop.model,
                        model: model.clone(),
                        placement: prop.transform(ground)?,
                        is_bridge: matches!(prop.stance, PropAlignment::Spanning(_)),
                    });
                }
            }
        }
        Ok(fixtures)
    }
}

impl BakeProp {
    /// The centre and radius of the ball that holds it.
    fn bounding_sphere(&self) -> (DVec3, f64) {
        (
            self.placement.local_to_world(self.model.centre().as_dvec3()),
            f64::from(self.model.radius) * self.placement.scale,
        )
    }
}

/// A hash of all that a result depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BakeKey(u64);

impl BakeKey {
    /// Raise it whenever a baker would give other bytes.
    const REVISION: u64 = 1;

    fn new() -> Self {
        Self(Self::REVISION)
    }

    fn add<T: NoUninit>(&mut self, values: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        self.0 = hash::mix(self.0 ^ u64::from(crc32fast::hash(bytes)) ^ (bytes.len() as u64) << 32);
    }
}

#[cfg(test)]
mod tests;
