//! An open map.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::codec::map_file::{EncodedTile, TileFileKind};
use super::{FORMAT, RonFiles, TileCache, attachments, folder, recover};
use crate::error::{Error, Result};
use crate::world::{Attachment, Contents, Ground, LavaQuery, MapPart};

pub(crate) struct Document {
    pub contents: Contents,
    pub tiles: Arc<TileCache>,
    /// Of its files. An older one is kept until a RON file has to change.
    pub format: u32,
    /// Its folder and what the RON files there hold; none before the first save.
    pub(super) saved: Option<(PathBuf, Contents)>,
    pub(super) reads_attachments: bool,
}

impl Document {
    /// A map of blank tiles that has no folder yet.
    pub fn untitled(contents: Contents) -> Self {
        Self {
            tiles: Arc::new(TileCache::new(None, contents.grid().step)),
            contents,
            format: FORMAT,
            saved: None,
            reads_attachments: true,
        }
    }

    /// A map that has no folder, from the files that one would hold.
    pub fn from_files<'a>(file: impl Fn(&Path) -> Option<&'a [u8]>) -> Result<Self> {
        let mut texts = RonFiles::placeholder();
        for part in MapPart::ALL {
            file(part.file_name().as_ref()).map_or(Ok(()), |bytes| texts.parse(part, bytes))?;
        }
        let document = Self::untitled(texts.contents);
        let tile = |coord| {
            let packed =
                EncodedTile(TileFileKind::BOTH.map(|kind| Ok(file(&kind.name(coord)).map(Vec::from))));
            Ok((coord, packed.decode(Path::new(""), coord, document.tiles.step)?.into()))
        };
        document.tiles.replace(document.contents.grid().stored_tiles().map(tile).collect::<Result<_>>()?)?;
        Ok(document)
    }

    /// Takes a map's folder or its `map.ron`. Tiles are read when they are needed.
    pub fn open(path: &Path) -> Result<Self> {
        let (document, unread) = Self::open_leniently(path)?;
        unread.into_iter().next().map_or(Ok(document), |(_, cause)| Err(cause))
    }

    /// To look at, and never to save: with the RON files that keep it from opening, which it takes to be bare.
    pub fn open_leniently(path: &Path) -> Result<(Self, Vec<(MapPart, Error)>)> {
        let root = Self::folder_of(path);
        recover(root)?;
        let (RonFiles { contents, format }, unread) = RonFiles::read_leniently(root)?;
        let (tiles, saved) = (
            Arc::new(TileCache::new(Some(root), contents.grid().step)),
            Some((root.into(), contents.clone())),
        );
        Ok((Self { saved, contents, tiles, format, reads_attachments: false }, unread))
    }

    pub fn folder_of(path: &Path) -> &Path {
        match path.parent().filter(|_| path.ends_with(MapPart::Header.file_name())) {
            Some(parent) if parent.as_os_str().is_empty() => Path::new("."),
            parent => parent.unwrap_or(path),
        }
    }

    /// Reads the images and models, which only drawing needs.
    pub fn with_attachments(mut self) -> Self {
        self.reads_attachments = true;
        self.load_new_attachments();
        self
    }

    pub fn load_new_attachments(&mut self) {
        if let Some((root, _)) = self.saved.as_ref().filter(|_| self.reads_attachments) {
            attachments::load_missing(&mut self.contents, root);
        }
    }

    /// Puts an image or a model back if the map lists it and has lost it. Returns whether it had.
    pub fn restore_attachment(&mut self, found: &Attachment) -> Result<bool> {
        let Some((root, _)) = &self.saved else { return Ok(false) };
        attachments::restore(&mut self.contents, found, root)
    }

    pub fn root(&self) -> Option<&Path> {
        self.saved.as_ref().map(|(root, _)| root.as_path())
    }

    pub fn is_stored_in(&self, folder: &Path) -> bool {
        matches!((self.root().map(Path::canonicalize), folder.canonicalize()), (Some(Ok(own)), Ok(other)) if own == other)
    }

    pub fn ground(&self) -> Ground<'_> {
        Ground::new(self.contents.grid(), &*self.tiles)
    }

    pub fn lava_query(&self) -> LavaQuery<'_> {
        LavaQuery { ground: self.ground(), shapes: &self.contents.lava }
    }

    pub fn model_file(&self, file: &Attachment) -> Option<PathBuf> {
        self.root().map(|root| root.join(folder::MODELS).join(&file.name))
    }
}
