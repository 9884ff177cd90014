//! The base of a criss-cross merge.

use std::path::Path;
use std::sync::Arc;

use super::Git;
use crate::error::Result;
use crate::store::{MapFile, RonFiles, TileFileKind, decode_tile, merge};
use crate::world::{Item, ItemConflict, ItemId, MapPart, TileCoord};

impl Git {
    /// A file's version in the recursive merge of several `ancestors`, which is the base of a criss-cross merge. git
    /// builds that too, but without the driver it merges by lines, or not at all.
    pub fn virtual_merge_base(&self, ancestors: &[String], file: &MapFile) -> Result<Vec<u8>> {
        let name = file.name();
        let mut merged = Vec::new();
        let mut commits = Vec::new();
        for ancestor in ancestors {
            let theirs = self.file_at_commit(ancestor, &name)?;
            commits.insert(0, ancestor.as_str());
            merged = if commits.len() == 1 || merged == theirs {
                theirs
            } else {
                let base = self.virtual_merge_base(&self.common_ancestors(&commits), file)?;
                merge::file(file, [&base, &merged, &theirs], merge::material_limit(&self.root))?.bytes
            };
        }
        if *file == MapFile::Text(MapPart::Layers) && ancestors.len() > 1 {
            return self.with_contested_layers(merged, ancestors);
        }
        Ok(merged)
    }

    /// Adds a conflict for each layer that one ancestor removed and another worked on. Only the tiles show that work.
    fn with_contested_layers(&self, merged: Vec<u8>, ancestors: &[String]) -> Result<Vec<u8>> {
        let part = MapPart::Layers;
        let read = |bytes: &[u8]| {
            if bytes.is_empty() { Ok(RonFiles::placeholder()) } else { RonFiles::from_part(part, bytes) }
        };
        let mut base = read(&merged)?;
        let known = base.contents.conflicts.len();
        for ancestor in ancestors {
            for layer in
                read(&self.file_at_commit(ancestor, part.file_name().as_ref())?)?.contents.layers.above_base()
            {
                let id = ItemId::Layer(layer.id);
                let has_work = |&coord: &TileCoord| {
                    let bytes = self.virtual_merge_base(ancestors, &MapFile::Tile(TileFileKind::Land, coord));
                    bytes.and_then(|bytes| decode_tile(&bytes)).is_ok_and(|tile| tile.has_layer(layer.id))
                };
                let is_removed = base.contents.item(&id).is_none()
                    && base.contents.conflicts.iter().all(|conflict| conflict.id != id);
                if is_removed && layer.tiles.iter().any(has_work) {
                    let item = Some(Item::Layer(layer.clone()));
                    Arc::make_mut(&mut base.contents.conflicts).push(ItemConflict {
                        id,
                        theirs: item.clone(),
                        base: item,
                    });
                }
            }
        }
        if base.contents.conflicts.len() == known {
            Ok(merged)
        } else {
            part.encode(&base.contents, base.format)
        }
    }
}

/// The merge driver's base for a criss-cross merge of these `sides`. git's own base misses an ancestor's deletion of
/// the file.
pub(crate) fn criss_cross_base(root: &Path, file: &MapFile, sides: [&[u8]; 2]) -> Option<Vec<u8>> {
    // `git merge` passes the other commit in the name of an environment variable.
    let theirs = std::env::vars_os()
        .find_map(|(name, _)| Some(name.to_str()?.strip_prefix("GITHEAD_")?.to_owned()))?;
    let git = Git::new(root);
    let commits = ["HEAD", &theirs];
    let ancestors = git.common_ancestors(&commits);
    // The driver is also called to merge the ancestors.
    let has_side =
        |side: usize| git.file_at_commit(commits[side], &file.name()).is_ok_and(|bytes| bytes == sides[side]);
    if ancestors.len() > 1 && has_side(0) && has_side(1) {
        git.virtual_merge_base(&ancestors, file).ok()
    } else {
        None
    }
}
