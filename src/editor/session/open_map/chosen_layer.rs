//! The layer that new work goes on. Each working copy remembers its own.

use std::path::Path;

use super::OpenMap;
use crate::lava::ShapeId;
use crate::store::folder::{self, PRIVATE};
use crate::store::{text, write_atomic};
use crate::world::BASE_LAYER;

const FILE: &str = "layer.ron";

pub(super) fn remembered_layer(root: Option<&Path>) -> ShapeId {
    let bytes = root.and_then(|root| folder::read(root, Path::new(PRIVATE).join(FILE)).ok()?);
    bytes.and_then(|bytes| text::from_ron(&text::decode(&bytes)).ok()).unwrap_or(BASE_LAYER)
}

impl OpenMap {
    /// The layer that was chosen last, of those that the map still has.
    pub fn layer_id(&self) -> ShapeId {
        let exists =
            |id: &ShapeId| *id == BASE_LAYER || self.contents_without_preview.layers.get(*id).is_some();
        self.chosen_layers.iter().copied().rfind(exists).unwrap_or(BASE_LAYER)
    }

    pub fn choose_layer(&mut self, id: ShapeId) {
        self.chosen_layers.retain(|&earlier| earlier != id);
        self.chosen_layers.push(id);
        self.peeked_layer = None;
    }

    pub(super) fn remember_layer(&self) {
        let layer = self.layer_id();
        let Some(root) = self.root().filter(|&root| remembered_layer(Some(root)) != layer) else { return };
        let write = || write_atomic(&folder::private_path(root, FILE)?, text::to_ron(&layer, 0)?.as_bytes());
        if let Err(cause) = write() {
            log::warn!("the chosen layer was not remembered: {cause}");
        }
    }
}
