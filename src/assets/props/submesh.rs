//! The part of a model that is drawn with one material.

use std::sync::Arc;

use crate::assets::Texture;
use crate::formats::mesh::{Mesh, WrapMode};

#[derive(Clone)]
pub(crate) struct MeshMaterial {
    pub texture: Arc<Texture>,
    pub wrap: [WrapMode; 2],
    pub is_alpha_tested: bool,
    pub is_two_sided: bool,
    /// Foliage is translucent, and uses the same normal on both sides.
    pub is_foliage: bool,
}

pub(crate) struct Submesh {
    pub mesh: Mesh,
    pub material: MeshMaterial,
}
