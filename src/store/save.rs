//! Saving a map: all of its changed files, or none.

use std::fs;
use std::path::Path;

use super::Document;
use super::commit::{self, Commit};
use super::folder::{self, FOLDERS, PRIVATE, PROPS, TILES};
use super::map_file::{Packed, Stamp, TileFile};
use super::{FORMAT, Ledger, Part, Texts, attachments};
use crate::error::{Error, InFile, Result, ensure};
use crate::world::{Tile, TileCoord};

/// The tiles that a save has written, with their files' new stamps.
type Written = Vec<(TileCoord, [Stamp; 2])>;

impl Document {
    /// Writes the files whose content changed: all of them or none. It refuses to undo what another program saved.
    pub fn save(&mut self) -> Result<()> {
        self.save_after(|_| Ok(()))
    }

    /// As [`Self::save`]. No other save comes between `first` and this one, so a reload there is up to date.
    pub fn save_after(&mut self, first: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let no_folder = || Error::new("the map has no folder yet");
        let (root, saved) = self.saved.clone().ok_or_else(no_folder)?;
        if self.tiles.unsaved().is_empty() && saved == self.contents {
            return Ok(());
        }
        let (commit, mut ledger) = (Commit::begin(&root)?, Ledger::of(&root));
        first(self)?;
        let (_, saved) = self.saved.as_ref().ok_or_else(no_folder)?;
        let unreadable = |cause| Error::new(format_args!("{cause}; mend that, or use Save As"));
        let Texts { contents: found, format } = Texts::read(&root).map_err(unreadable)?;
        let mut stage =
            |name: &Path, bytes: &[u8]| commit.stage(name, bytes).and_then(|()| ledger.follow(name, bytes));

        let (step, mut written, mut has_new_props) = (self.tiles.step, Written::new(), false);
        for (coord, unsaved) in self.tiles.unsaved() {
            let packed = Packed::read(&root, coord);
            // Decoding the files first keeps a damaged one from being overwritten.
            let (on_disk, mut stamps) = (packed.decode(&root, coord, step)?, self.tiles.stamps(coord));
            let ours = unsaved.ours.fetch()?;
            for file in
                TileFile::BOTH.into_iter().filter(|&file| file == TileFile::Land || ours.props.is_ok())
            {
                let name = file.name(coord);
                require_unchanged(
                    packed.stamps()[file as usize] == stamps[file as usize],
                    &root.join(&name),
                )?;
                if let Some(bytes) = file
                    .differs(&ours, &on_disk)
                    .then(|| unsaved.ours.bytes(file, step))
                    .transpose()?
                    .flatten()
                {
                    stage(&name, &bytes)?;
                    stamps[file as usize] = file.stamp(&bytes);
                    has_new_props |= file == TileFile::Props;
                }
            }
            written.push((coord, stamps));
        }
        let upgrades = format < FORMAT && (*saved != self.contents || has_new_props);
        for part in Part::ALL {
            let [ours, before, on_disk] =
                [&self.contents, saved, &found].map(|contents| part.text(contents, FORMAT));
            let (ours, before, on_disk, name) = (ours?, before?, on_disk?, Path::new(part.name()));
            if ours != before {
                require_unchanged(on_disk == before, &root.join(name))?;
                stage(name, ours.as_bytes())?;
            } else if upgrades && !part.is_left_out(&found) {
                stage(name, on_disk.as_bytes())?;
            }
        }
        self.finish(commit, &root, written, if upgrades { FORMAT } else { format })
    }

    /// Writes the whole map where there is none, and goes on working there.
    pub fn save_as(&mut self, root: &Path) -> Result<()> {
        if self.lies_in(root) {
            return self.save();
        }
        Self::require_vacant(root)?;
        let existed = root.exists();
        let written = self.write_copy(root);
        if written.is_err() && !commit::is_pending(root) && !root.join(Part::Header.name()).exists() {
            // Only what this save made is cleared away; the error that matters is the first.
            let _ = fs::remove_dir_all(root.join(PRIVATE));
            FOLDERS.iter().for_each(|folder| drop(fs::remove_dir(root.join(folder))));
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
        let has_files = Part::ALL.iter().any(|part| root.join(part.name()).exists());
        ensure!(!has_tiles && !has_files, "{place}: there is a map here already; choose another name");
        Ok(())
    }

    fn write_copy(&mut self, root: &Path) -> Result<()> {
        let commit = Commit::begin(root)?;
        // Subversion cannot merge a folder that two people have added.
        for folder in FOLDERS {
            fs::create_dir_all(folder::inside(root, folder)?).in_file(root)?;
        }
        for part in Part::ALL.into_iter().filter(|part| !part.is_left_out(&self.contents)) {
            commit.stage(Path::new(part.name()), part.text(&self.contents, FORMAT)?.as_bytes())?;
        }
        let (grid, unsaved, mut written) = (self.contents.grid(), self.tiles.unsaved(), Written::new());
        let Packed(blank) = Packed::of(Tile::blank(grid.step), grid.step);
        let outside = unsaved.keys().copied().filter(|&coord| !grid.stores_tile(coord));
        written.extend(outside.map(|coord| (coord, [None; 2])));
        for coord in grid.stored_tiles() {
            let mut stamps = [None; 2];
            for file in TileFile::BOTH {
                let ours = unsaved
                    .get(&coord)
                    .map(|unsaved| unsaved.ours.bytes(file, grid.step))
                    .transpose()?
                    .flatten();
                let original = self.root().filter(|old| old.join(file.name(coord)).exists());
                let bytes = match (ours, original) {
                    (ours, None) => {
                        ours.filter(|ours| blank[file as usize].as_ref() != Ok(&Some(ours.clone())))
                    }
                    (Some(ours), _) => Some(ours),
                    // Byte for byte, so that even a damaged file is not lost.
                    (None, Some(old)) => folder::read(old, file.name(coord))?,
                };
                bytes.iter().try_for_each(|bytes| commit.stage(&file.name(coord), bytes))?;
                stamps[file as usize] = bytes.and_then(|bytes| file.stamp(&bytes));
            }
            written.extend(unsaved.contains_key(&coord).then_some((coord, stamps)));
        }
        self.finish(commit, root, written, FORMAT)
    }

    fn finish(&mut self, commit: Commit, root: &Path, written: Written, format: u32) -> Result<()> {
        attachments::stage(&self.contents, self.root(), root, &commit)?;
        commit.finish()?;
        self.format = format;
        self.tiles.mark_saved(root, written);
        self.tiles.allow(&self.contents.materials);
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
