//! An open map.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::codec::map_file::{EncodedTile, TileFileKind};
use super::{FORMAT, RonFiles, TileCache, attachments, folder};
use crate::error::Result;
use crate::world::{Attachment, Contents, Form, Ground, Landform, LavaQuery, MapPart, TipShape};

pub(crate) struct Document {
    pub contents: Contents,
    pub tiles: Arc<TileCache>,
    /// The format version of the map's files. An older version is kept until a RON file has to change.
    pub format: u32,
    /// The map's folder and the contents of the RON files there. `None` before the first save.
    pub(super) saved: Option<(PathBuf, Contents)>,
    pub(super) reads_attachments: bool,
}

impl Document {
    /// A map of blank tiles that has no folder yet.
    pub fn untitled(contents: Contents) -> Self {
        let tiles = Arc::new(TileCache::new(None, contents.grid().step));
        tiles.follow_layers(&contents);
        Self { tiles, contents, format: FORMAT, saved: None, reads_attachments: true }
    }

    /// Builds an untitled map from files in memory. `file` looks one up by its path relative to the map's folder.
    pub fn from_files<'a>(file: impl Fn(&Path) -> Option<&'a [u8]>) -> Result<Self> {
        let mut ron_files = RonFiles::placeholder();
        for part in MapPart::all() {
            if let Some(bytes) = file(part.file_name().as_ref()) {
                ron_files.parse(part, bytes)?;
            }
        }
        let document = Self::untitled(ron_files.contents);
        let tile = |coord| {
            let encoded =
                EncodedTile(TileFileKind::BOTH.map(|kind| Ok(file(&kind.name(coord)).map(Vec::from))));
            Ok((coord, encoded.decode(Path::new(""), coord, document.tiles.step)?.into()))
        };
        document.tiles.replace(document.contents.grid().stored_tiles().map(tile).collect::<Result<_>>()?)?;
        Ok(document)
    }

    pub fn folder_of(path: &Path) -> &Path {
        if !path.ends_with(MapPart::Header.file_name()) {
            return path;
        }
        match path.parent() {
            Some(parent) if parent.as_os_str().is_empty() => Path::new("."),
            parent => parent.unwrap_or(path),
        }
    }

    /// Loads the images and models, which only rendering needs.
    pub fn with_attachments(mut self) -> Self {
        self.reads_attachments = true;
        self.load_new_attachments();
        self
    }

    /// Like [`Self::with_attachments`], if a land stamp needs its image to be generated again.
    pub fn with_stamp_images(self) -> Self {
        let has_image =
            |landform: &Landform| matches!(landform.form, Form::Stamp { shape: TipShape::Image(_), .. });
        if self.contents.landforms.list().iter().any(has_image) { self.with_attachments() } else { self }
    }

    pub fn load_new_attachments(&mut self) {
        if self.reads_attachments
            && let Some((root, _)) = &self.saved
        {
            attachments::load_missing(&mut self.contents, root);
        }
    }

    /// Restores an image or a model that the map lists but has lost. Returns whether anything was restored.
    pub fn restore_attachment(&mut self, found: &Attachment) -> Result<bool> {
        let Some((root, _)) = &self.saved else { return Ok(false) };
        attachments::restore(&mut self.contents, found, root)
    }

    pub fn root(&self) -> Option<&Path> {
        self.saved.as_ref().map(|(root, _)| root.as_path())
    }

    pub fn is_stored_in(&self, folder: &Path) -> bool {
        let Some(root) = self.root() else { return false };
        matches!((root.canonicalize(), folder.canonicalize()), (Ok(own), Ok(other)) if own == other)
    }

    pub fn ground(&self) -> Ground<'_> {
        Ground::new(self.contents.grid(), &*self.tiles)
    }

    pub fn lava_query(&self) -> LavaQuery<'_> {
        LavaQuery::new(self.ground(), &self.contents)
    }

    pub fn model_file(&self, file: &Attachment) -> Option<PathBuf> {
        self.root().map(|root| root.join(folder::MODELS).join(&file.name))
    }
}
