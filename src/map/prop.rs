//! A prop, as a game sees it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::world::{PropDetails, PropId, PropTransform, Property};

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
    pub(super) details: Option<Arc<PropDetails>>,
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

    /// Its name, or its model's if it has none.
    pub fn name(&self) -> &str {
        self.details
            .as_ref()
            .map(|details| &details.name)
            .filter(|name| !name.is_empty())
            .unwrap_or(&self.model)
    }

    /// One of its properties.
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.details.as_ref()?.properties.0.get(name)
    }

    /// Its properties, in order of name.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &Property)> {
        self.details.iter().flat_map(|details| details.properties.iter())
    }

    /// The width, depth and height of a pillar, a wall, a block or a ramp, in metres before its scale. Its origin is
    /// in the middle of its base. Any other model has none.
    pub fn size(&self) -> Option<[f64; 3]> {
        self.details.as_ref()?.size.map(|size| ((size.as_dvec3() * 100.0).round() / 100.0).into())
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
