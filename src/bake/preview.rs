//! Baked terrain held in memory for the preview. It has the same data that a bake would write.

use std::sync::Arc;

use super::light::{LightBaker, Lightmap};
use super::mesh::{LOD_ERROR_FACTORS, MeshInputs, SheetMesh, SheetTextures};
use super::{BakeKey, BakeSettings};
use crate::bake::parallel::parallel_map;
use crate::error::Result;
use crate::progress::Progress;
use crate::store::MapSource;
use crate::world::TileCoord;

pub(crate) struct BakedSheet {
    pub textures: SheetTextures,
    pub lods: [SheetMesh; LOD_ERROR_FACTORS.len()],
}

#[derive(Clone)]
pub(crate) struct BakedTile {
    pub coord: TileCoord,
    /// The keys of the mesh and of the lightmaps.
    pub keys: [BakeKey; 2],
    pub sheets: Arc<[BakedSheet]>,
    pub lightmaps: Arc<[Option<Lightmap>; 2]>,
}

#[derive(Clone, Default)]
pub(crate) struct BakedTerrain {
    pub tiles: Vec<BakedTile>,
    pub max_error: f32,
}

impl BakedTerrain {
    /// Bakes `tiles`, reusing the meshes and lightmaps of `self` whose keys still match.
    pub fn rebaked(
        &self,
        tiles: &[TileCoord],
        source: MapSource,
        settings: &BakeSettings,
        progress: &Progress,
    ) -> Result<Self> {
        let light_baker = LightBaker::new(source, settings.sun);
        let max_error = settings.max_error;
        let bake = |&coord: &TileCoord| {
            let mesh_inputs = MeshInputs::of(coord, source, max_error)?;
            let light_inputs = light_baker.gather_inputs(coord)?;
            let keys = [mesh_inputs.key(), light_inputs.key()];
            let cached = |part: usize| {
                self.tiles.iter().find(|tile| tile.coord == coord && tile.keys[part] == keys[part])
            };
            let sheets = || {
                mesh_inputs
                    .sheet_textures()
                    .into_iter()
                    .map(|textures| BakedSheet { lods: mesh_inputs.lods(&textures), textures })
                    .collect()
            };
            Ok(BakedTile {
                coord,
                keys,
                sheets: cached(0).map_or_else(sheets, |tile| tile.sheets.clone()),
                lightmaps: cached(1)
                    .map_or_else(|| Arc::new(light_inputs.bake_lightmaps()), |tile| tile.lightmaps.clone()),
            })
        };
        Ok(Self { tiles: parallel_map(tiles, progress, bake)?, max_error })
    }
}
