//! A prop, as a game sees it.

use std::path::{Path, PathBuf};

use crate::world::{PropId, PropTransform};

/// A tree, a house or any other model, standing on the map. [`Map::props`](crate::Map::props) lists them.
///
/// The model-to-world transform applies the scale, then the rotation, then the position. Model space has the map's
/// axes, with z up; a point (x, y, z) in a glTF file is (x, −z, y) in it.
#[derive(Clone, Debug)]
pub struct Prop {
    pub(super) id: PropId,
    pub(super) model: String,
    pub(super) file: Option<PathBuf>,
    pub(super) transform: PropTransform,
}

impl Prop {
    /// The prop's id, which stays the same when it is moved, rotated or scaled.
    pub fn id(&self) -> u64 {
        self.id.0
    }

    /// The name of its model.
    pub fn model(&self) -> &str {
        &self.model
    }

    /// The `.glb` file of an imported model, or `None` for a built-in one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The position of the model's origin, in metres.
    pub fn position(&self) -> [f64; 3] {
        self.transform.position.into()
    }

    /// The rotation as a unit quaternion (x, y, z, w). It includes both yaw and any tilt.
    pub fn rotation(&self) -> [f64; 4] {
        self.transform.rotation.into()
    }

    /// The uniform scale.
    pub fn scale(&self) -> f64 {
        self.transform.scale
    }
}
