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
    pub fn layer_id(&self) -> ShapeId {
        self.contents_without_preview.layers.get(self.current_layer).map_or(BASE_LAYER, |layer| layer.id)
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
