//! Baked land in memory, to be looked at. It holds what a bake would write.

use std::sync::Arc;

use super::light::{Lighting, Lightmap};
use super::mesh::{COARSENESS, Coat, Land, SheetMesh};
use super::{Key, Settings, Source, side_by_side};
use crate::error::Result;
use crate::progress::Monitor;
use crate::world::TileCoord;

pub(crate) struct BakedSheet {
    pub coat: Coat,
    pub levels: [SheetMesh; COARSENESS.len()],
}

#[derive(Clone)]
pub(crate) struct BakedTile {
    pub coord: TileCoord,
    /// Of the mesh and of the light.
    pub keys: [Key; 2],
    pub sheets: Arc<[BakedSheet]>,
    pub lightmaps: Arc<[Option<Lightmap>; 2]>,
}

#[derive(Clone, Default)]
pub(crate) struct BakedLand {
    pub tiles: Vec<BakedTile>,
    pub max_error: f32,
}

impl BakedLand {
    /// Takes from this one what is still right.
    pub fn renewed(
        &self,
        tiles: &[TileCoord],
        source: Source,
        settings: &Settings,
        monitor: &Monitor,
    ) -> Result<Self> {
        let (lighting, max_error) = (Lighting::new(source, settings.sun), settings.max_error);
        let bake = |&coord: &TileCoord| {
            let (land, scene) = (Land::of(coord, source, max_error)?, lighting.scene(coord)?);
            let keys = [land.key(), scene.key()];
            let earlier = |part: usize| {
                self.tiles.iter().find(|tile| tile.coord == coord && tile.keys[part] == keys[part])
            };
            let sheets = || {
                land.coats().into_iter().map(|coat| BakedSheet { levels: land.levels(&coat), coat }).collect()
            };
            Ok(BakedTile {
                coord,
                keys,
                sheets: earlier(0).map_or_else(sheets, |tile| tile.sheets.clone()),
                lightmaps: earlier(1)
                    .map_or_else(|| Arc::new(scene.lightmaps()), |tile| tile.lightmaps.clone()),
            })
        };
        Ok(Self { tiles: side_by_side(tiles, monitor, bake)?, max_error })
    }
}
