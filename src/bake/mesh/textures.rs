//! The textures that go with a sheet's mesh.

use crate::bake::SampleGrid;
use crate::world::{MaterialKey, Sheet, Tint};

/// The weights of each material that is used, sorted by key.
pub(super) type SheetWeights = Vec<(MaterialKey, SampleGrid<u8>)>;

/// What a shader reads at each of a sheet's samples.
pub(crate) struct SheetTextures {
    pub sheet: Sheet,
    pub weights: SheetWeights,
    /// `None` if the sheet has no tint on this tile.
    pub tint: Option<SampleGrid<Tint>>,
    /// Normals and cavity, as [`crate::world::normal_cavity_texels`] encodes them.
    pub normal_map: SampleGrid<[u8; 4]>,
}
