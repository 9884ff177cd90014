//! What a map is made of: coordinates, tiles, splat and materials, and queries on them. Knows nothing of files.

mod contents;
mod coords;
mod distance;
mod grid;
mod ground;
mod material;
mod splat;
mod stage;
mod tile;

pub(crate) use contents::{Contents, Header};
pub(crate) use coords::{
    PATCH_METRES, PATCHES_PER_SIDE, PatchCoord, SampleRect, Step, TILE_METRES, TileCoord,
};
pub(crate) use grid::Grid;
pub(crate) use ground::{Ground, HeightField, Tiles, slope_degrees};
pub(crate) use material::{Material, MaterialKey, Materials};
pub(crate) use splat::{LAYERS_PER_SAMPLE, MAX_PATCH_MATERIALS, SplatPatch, plane_of};
pub(crate) use stage::Stage;
pub(crate) use tile::{
    HEIGHT_STEPS_PER_METRE, HeightPatch, MAX_HEIGHT, PATCHES_PER_TILE, Tile, round_height,
};

#[cfg(all(test, feature = "editor"))]
mod tests;
