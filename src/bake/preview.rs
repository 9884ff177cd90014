//! Baked land in memory, to be looked at. It holds what a bake would write.

use std::sync::Arc;

use super::light::{LightBaker, Lightmap};
use super::mesh::{LOD_ERROR_FACTORS, MeshInputs, SheetMesh, SheetTextures};
use super::{BakeKey, BakeSettings, MapSource, parallel_map};
use crate::error::Result;
use crate::progress::Progress;
use crate::world::TileCoord;

pub(crate) struct BakedSheet {
    pub textures: SheetTextures,
    pub lods: [SheetMesh; LOD_ERROR_FACTORS.len()],
}

#[derive(Clone)]
pub(crate) struct BakedTile {
    pub coord: TileCoord,
    /// Of the mesh and of the light.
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
    /// Takes from this one what is still right.
    pub fn rebaked(
        &self,
        tiles: &[TileCoord],
        source: MapSource,
        settings: &BakeSettings,
        monitor: &Progress,
    ) -> Result<Self> {
        let (lighting, max_error) = (LightBaker::new(source, settings.sun), settings.max_error);
        let bake = |&coord: &TileCoord| {
            let (land, scene) = (MeshInputs::of(coord, source, max_error)?, lighting.gather_inputs(coord)?);
            let keys = [land.key(), scene.key()];
            let earlier = |part: usize| {
                self.tiles.iter().find(|tile| tile.coord == coord && tile.keys[part] == keys[part])
            };
            let sheets = || {
                land.sheet_textures()
                    .into_iter()
                    .map(|coat| BakedSheet { lods: land.lods(&coat), textures: coat })
                    .collect()
            };
            Ok(BakedTile {
                coord,
                keys,
                sheets: earlier(0).map_or_else(sheets, |tile| tile.sheets.clone()),
                lightmaps: earlier(1)
                    .map_or_else(|| Arc::new(scene.bake_lightmaps()), |tile| tile.lightmaps.clone()),
            })
        };
        Ok(Self { tiles: parallel_map(tiles, monitor, bake)?, max_error })
    }
}
