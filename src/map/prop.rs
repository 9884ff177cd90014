//! A prop, as a game sees it.

use std::path::{Path, PathBuf};

use crate::world::{PropId, PropTransform};

/// A tree, a house or any other model, standing on the map. [`Map::props`](crate::Map::props) lists them.
///
/// A point of the model reaches the map by its scale, then its rotation, then its position. A model's own axes are
/// the map's, with z up; a point (x, y, z) of a glTF file is (x, −z, y) in them.
#[derive(Clone, Debug)]
pub struct Prop {
    pub(super) id: PropId,
    pub(super) model: String,
    pub(super) file: Option<PathBuf>,
    pub(super) placement: PropTransform,
}

impl Prop {
    /// It stays the same when the prop is moved, turned or scaled.
    pub fn id(&self) -> u64 {
        self.id.0
    }

    /// The name of its model.
    pub fn model(&self) -> &str {
        &self.model
    }

    /// The `.glb` of an imported model; none for a built-in one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Of the model's origin, in metres.
    pub fn position(&self) -> [f64; 3] {
        self.placement.position.into()
    }

    /// A unit quaternion, as x, y, z and w. It holds both the turn and any lean.
    pub fn rotation(&self) -> [f64; 4] {
        self.placement.rotation.into()
    }

    /// The same along every axis.
    pub fn scale(&self) -> f64 {
        self.placement.scale
    }
}
