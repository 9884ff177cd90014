//! An open map, and saving it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::Written;
use super::commit::{self, Commit, FOLDERS};
use super::folder::{self, FORMAT, HEADER, LOOK, PRIVATE, PROPS, TILES, TileFile};
use super::{TileCache, attachments, text};
use crate::error::{Error, Result, ensure};
use crate::lava::Look;
use crate::world::{Attachment, Contents, Ground, Stage, Tile};

pub(crate) struct Document {
    pub contents: Contents,
    pub tiles: Arc<TileCache>,
    /// Of its files. An older one is kept until a RON file has to change.
    pub format: u32,
    /// Its folder and what the RON files there hold; none before the first save.
    saved: Option<(PathBuf, Contents)>,
}

impl Document {
    /// A map of blank tiles that has no folder yet.
    pub fn untitled(contents: Contents) -> Self {
        Self { tiles: Arc::new(TileCache::new(None, &contents)), contents, format: FORMAT, saved: None }
    }

    /// Takes a map's folder or its `map.ron`. Tiles are read when they are needed.
    pub fn open(path: &Path) -> Result<Self> {
        let root = match path.parent() {
            Some(parent) if path.ends_with(HEADER) && parent.as_os_str().is_empty() => Path::new("."),
            Some(parent) if path.ends_with(HEADER) => parent,
            _ => path,
        };
        commit::recover(root)?;
        let (contents, format) = folder::read_contents(root)?;
        let tiles = Arc::new(TileCache::new(Some(root), &contents));
        Ok(Self { saved: Some((root.to_owned(), contents.clone())), contents, tiles, format })
    }

    /// Reads the images and models, which only drawing needs.
    pub fn with_attachments(mut self) -> Self {
        if let Some((root, _)) = &self.saved {
            attachments::fetch(&mut self.contents, root);
        }
        self
    }

    /// Puts an image or a model back if the map lists it and has lost it. Returns whether it had.
    pub fn mend(&mut self, found: &Attachment) -> Result<bool> {
        let Some((root, _)) = &self.saved else { return Ok(false) };
        attachments::mend(&mut self.contents, found, root)
    }

    pub fn root(&self) -> Option<&Path> {
        self.saved.as_ref().map(|(root, _)| root.as_path())
    }

    pub fn ground(&self) -> Ground<'_> {
        Ground::new(self.contents.grid(), &*self.tiles)
    }

    pub fn stage(&self) -> Stage<'_> {
        Stage { ground: self.ground(), shapes: &self.contents.lava }
    }

    pub fn look_file(root: &Path) -> PathBuf {
        root.join(LOOK)
    }

    pub fn model_file(&self, file: &Attachment) -> Option<PathBuf> {
        self.root().map(|root| root.join(folder::MODELS).join(&file.name))
    }

    /// The look in the map's folder, if another program has changed it. It counts as the saved one from now on.
    pub fn reread_look(&mut self) -> Result<Option<Arc<Look>>> {
        let Some((root, saved)) = &mut self.saved else { return Ok(None) };
        let look: Arc<Look> = folder::read_ron(&Self::look_file(root))?;
        Ok((std::mem::replace(&mut saved.look, look.clone()) != look).then_some(look))
    }

    /// Writes the files whose content changed: all of them or none.
    pub fn save(&mut self) -> Result<()> {
        let (root, saved) = self.saved.clone().ok_or_else(|| Error::new("the map has no folder yet"))?;
        let unsaved = self.tiles.unsaved();
        if unsaved.is_empty() && saved == self.contents {
            return Ok(());
        }
        let commit = Commit::begin(&root)?;
        let unreadable = |cause| Error::new(format_args!("{cause}; mend that, or use Save As"));
        let (found, format) = folder::read_contents(&root).map_err(unreadable)?;
        let (step, mut written) = (self.contents.grid().step, Written::new());
        for coord in unsaved {
            // Reading the files first also keeps a damaged one from being overwritten.
            let (on_disk, stamps) = folder::read_tile(&root, coord, step)?;
            for file in TileFile::BOTH {
                let Some(bytes) = self.tiles.encoded(coord, file)? else { continue };
                require_unchanged(
                    stamps[file as usize] == self.tiles.stamp(coord, file),
                    &root.join(file.name(coord)),
                )?;
                if file.encode(&on_disk, step)?.as_ref() != Some(&bytes) {
                    commit.stage(&file.name(coord), &bytes)?;
                    written.push(((coord, file), file.stamp(&bytes)));
                }
            }
        }
        let has_new_props = written.iter().any(|((_, file), _)| *file == TileFile::Props);
        let upgrades = format < FORMAT && (saved != self.contents || has_new_props);
        let [ours, before, on_disk] = [&self.contents, &saved, &found].map(folder::contents_files);
        for (((name, ours), (_, before)), (_, on_disk)) in ours?.into_iter().zip(before?).zip(on_disk?) {
            if ours != before {
                require_unchanged(on_disk == before, &root.join(name))?;
                commit.stage(Path::new(name), ours.as_bytes())?;
            } else if upgrades {
                commit.stage(Path::new(name), on_disk.as_bytes())?;
            }
        }
        self.finish(commit, &root, written, if upgrades { FORMAT } else { format })
    }

    /// Writes the whole map where there is none, and goes on working there.
    pub fn save_as(&mut self, root: &Path) -> Result<()> {
        if self.root().is_some_and(|own| is_same_folder(own, root)) {
            return self.save();
        }
        Self::require_vacant(root)?;
        let existed = root.exists();
        let written = self.write_copy(root);
        if written.is_err() && !root.join(HEADER).exists() {
            // Only what this save made is cleared away; the error that matters is the first.
            let _ = fs::remove_dir_all(root.join(PRIVATE));
            FOLDERS
                .iter()
                .filter(|folder| !folder.is_empty())
                .for_each(|folder| drop(fs::remove_dir(root.join(folder))));
            if !existed {
                let _ = fs::remove_dir(root);
            }
        }
        written
    }

    /// Refuses a place where a new map would replace something.
    pub fn require_vacant(root: &Path) -> Result<()> {
        commit::recover(root)?;
        let place = root.display();
        ensure!(!root.is_file(), "{place}: it is a file, and a map is a folder; choose another name");
        let has_tiles = [TILES, PROPS]
            .iter()
            .any(|folder| fs::read_dir(root.join(folder)).is_ok_and(|mut files| files.next().is_some()));
        let has_files = folder::RON_FILES.iter().any(|name| root.join(name).exists());
        ensure!(!has_tiles && !has_files, "{place}: there is a map here already; choose another name");
        Ok(())
    }

    fn write_copy(&mut self, root: &Path) -> Result<()> {
        let commit = Commit::begin(root)?;
        for (name, text) in folder::contents_files(&self.contents)? {
            commit.stage(Path::new(name), text.as_bytes())?;
        }
        let (grid, unsaved, mut written) = (self.contents.grid(), self.tiles.unsaved(), Written::new());
        for file in TileFile::BOTH {
            let blank = file.encode(Tile::blank(grid.step), grid.step)?;
            for coord in grid.stored_tiles() {
                let original = self.root().map(|old| old.join(file.name(coord))).filter(|file| file.exists());
                let is_unsaved = unsaved.binary_search(&coord).is_ok();
                let bytes = match (
                    is_unsaved.then(|| self.tiles.encoded(coord, file)).transpose()?.flatten(),
                    original,
                ) {
                    (ours, None) => ours.filter(|ours| Some(ours) != blank.as_ref()),
                    (Some(ours), _) => Some(ours),
                    // Byte for byte, so that even a damaged file is not lost.
                    (None, Some(original)) => Some(text::read_bytes(&original)?),
                };
                bytes.iter().try_for_each(|bytes| commit.stage(&file.name(coord), bytes))?;
                written
                    .extend(is_unsaved.then(|| ((coord, file), bytes.and_then(|bytes| file.stamp(&bytes)))));
            }
        }
        self.finish(commit, root, written, FORMAT)
    }

    fn finish(&mut self, commit: Commit, root: &Path, written: Written, format: u32) -> Result<()> {
        attachments::stage(&self.contents, self.root(), root, &commit)?;
        commit.finish()?;
        self.format = format;
        self.tiles.mark_saved(root, &self.contents, written);
        self.saved = Some((root.to_owned(), self.contents.clone()));
        Ok(())
    }
}

fn require_unchanged(is_unchanged: bool, file: &Path) -> Result<()> {
    let cure = "saving would undo that, so use Save As to keep both";
    ensure!(
        is_unchanged,
        "{}: something else has changed this file since it was read; {cure}",
        file.display()
    );
    Ok(())
}

fn is_same_folder(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}
