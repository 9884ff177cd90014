//! Saving a map: all of its changed files, or none.

pub(super) mod atomic_write;
pub(super) mod autosave;
pub(super) mod commit;
pub(super) mod install;
pub(super) mod lock;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use commit::SaveTransaction;

use super::codec::map_file::{EncodedTile, FileChecksum, TileFileKind};
use super::codec::{prop_file, tile_file};
use super::folder::{self, FOLDERS, PRIVATE, PROPS, TILES};
use super::{Document, FORMAT, MapFile, MergeId, RonFiles, attachments, recover};
use crate::error::{Error, InFile, Result, ensure};
use crate::math::hash;
use crate::store::migrate;
use crate::world::{Contents, MapPart, Tile, TileCoord};

/// The folder in `.caldera` that keeps a copy of each damaged file that an edit has replaced.
const DAMAGED_BACKUP_DIR: &str = "damaged";

/// The tiles that a save has written, with their files' new checksums.
type SavedTiles = Vec<(TileCoord, [FileChecksum; 2])>;

impl Document {
    /// Writes the changed files atomically. It refuses to overwrite what another program has saved.
    pub fn save(&mut self) -> Result<()> {
        self.save_after(|_| Ok(()))
    }

    /// Like [`Self::save`], but runs `first` under the map's lock, so a reload there is still current when the save
    /// runs.
    pub fn save_after(&mut self, first: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.write_changes(false, first)
    }

    /// Like [`Self::save`], for changes that are part of a merge and belong in its commit.
    pub fn save_merged(&mut self) -> Result<()> {
        self.write_changes(true, |_| Ok(()))
    }

    fn write_changes(&mut self, is_merging: bool, first: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let no_folder = || Error::new("the map has no folder yet");
        let (root, saved) = self.saved.clone().ok_or_else(no_folder)?;
        if self.tiles.unsaved().is_empty() && saved == self.contents {
            return Ok(());
        }
        let commit = SaveTransaction::begin(&root)?;
        first(self)?;
        let unreadable = |cause: Error| cause.reworded(|cause| format!("{cause}; fix that, or use Save As"));
        let found = RonFiles::read(&root).map_err(unreadable)?;
        let mut stager = SaveStager {
            is_resolving_merge: is_merging || self.resolves_merge_conflict(&root),
            commit,
            root: &root,
        };
        let (written, has_new_props) = self.stage_tiles(&mut stager)?;
        let (_, saved) = self.saved.as_ref().ok_or_else(no_folder)?;
        let upgrades = migrate::needs_upgrade(found.format, *saved != self.contents || has_new_props);
        for part in MapPart::all() {
            let [ours, before, on_disk] =
                [&self.contents, saved, &found.contents].map(|contents| part.encode(contents, FORMAT));
            let [ours, before, on_disk] = [ours?, before?, on_disk?];
            let path = root.join(part.file_name());
            if ours != before {
                if on_disk != before {
                    found.contents.require(&[part]).map_err(unreadable)?;
                }
                require_unchanged(on_disk == before, &path)?;
                require_readable(part, &ours, &self.contents).in_file(&path)?;
                back_up_damaged_file(part, &found.contents, &root)?;
                stager.stage(&MapFile::Text(part), &ours)?;
            } else if upgrades
                && (part == MapPart::Header || !path.exists() && !part.is_omitted(&found.contents))
            {
                stager.stage(&MapFile::Text(part), &on_disk)?;
            }
        }
        self.finish(stager.commit, &root, written, if upgrades { FORMAT } else { found.format })
    }

    /// Whether this save changes a file in which version control's merge has left a conflict.
    fn resolves_merge_conflict(&self, root: &Path) -> bool {
        let tiles = self
            .tiles
            .unsaved()
            .into_keys()
            .flat_map(|coord| TileFileKind::BOTH.map(|file| MapFile::Tile(file, coord)));
        let conflicts = self.saved.iter().flat_map(|(_, saved)| saved.conflicts.iter());
        let resolved = conflicts.filter(|conflict| !self.contents.conflicts.contains(conflict));
        resolved.map(|conflict| MapFile::Text(MapPart::containing(&conflict.id))).chain(tiles).any(|file| {
            let bytes = folder::read(root, file.name()).ok().flatten().unwrap_or_default();
            file.has_conflicts(&bytes) && MergeId::read_from(&file, &bytes).is_some()
        })
    }

    /// Stages the changed tiles. Also returns whether any props changed.
    fn stage_tiles(&self, stager: &mut SaveStager) -> Result<(SavedTiles, bool)> {
        let root = stager.root;
        let step = self.tiles.step;
        let mut written = SavedTiles::new();
        let mut has_new_props = false;
        for (coord, unsaved) in self.tiles.unsaved() {
            let encoded = EncodedTile::read(root, coord);
            // Decoding the files first keeps a damaged one from being overwritten.
            let on_disk = encoded.decode(root, coord, step)?;
            let mut checksums = self.tiles.checksums(coord);
            let ours = unsaved.ours.load()?;
            for file in TileFileKind::BOTH {
                if file == TileFileKind::Props && ours.props.is_err() {
                    continue;
                }
                let path = root.join(file.name(coord));
                require_unchanged(encoded.checksums()[file as usize] == checksums[file as usize], &path)?;
                if !file.differs(&ours, &on_disk) {
                    continue;
                }
                let bytes = match unsaved.ours.bytes(file, step)? {
                    Some(bytes) => bytes,
                    None => file.encode(&ours, step)?.unwrap_or_default(),
                };
                match file {
                    TileFileKind::Land => tile_file::require_readable(&ours).in_file(&path)?,
                    TileFileKind::Props => {
                        prop_file::decode(&bytes, coord).in_file(&path)?;
                    }
                }
                checksums[file as usize] = file.checksum(&stager.stage(&MapFile::Tile(file, coord), &bytes)?);
                has_new_props |= file == TileFileKind::Props;
            }
            written.push((coord, checksums));
        }
        Ok((written, has_new_props))
    }

    /// Writes the whole map to a folder that holds no map, which becomes this map's folder.
    pub fn save_as(&mut self, root: &Path) -> Result<()> {
        if self.is_stored_in(root) {
            return self.save();
        }
        Self::require_vacant(root)?;
        let existed = root.exists();
        let written = self.write_copy(root);
        if written.is_err() && !install::is_pending(root) && !root.join(MapPart::Header.file_name()).exists()
        {
            // Remove only what this save created. Errors here are ignored, since the first is the one to report.
            let _ = fs::remove_dir_all(root.join(PRIVATE));
            for folder in FOLDERS {
                let _ = fs::remove_dir(root.join(folder));
            }
            if !existed {
                let _ = fs::remove_dir(root);
            }
        }
        written
    }

    /// Fails if a new map at `root` would replace something.
    pub fn require_vacant(root: &Path) -> Result<()> {
        recover(root)?;
        let location = root.display();
        ensure!(!root.is_file(), "{location}: it is a file, and a map is a folder; choose another name");
        let has_tiles = [TILES, PROPS]
            .iter()
            .any(|folder| fs::read_dir(root.join(folder)).is_ok_and(|mut files| files.next().is_some()));
        let has_files = MapPart::all().any(|part| root.join(part.file_name()).exists());
        ensure!(!has_tiles && !has_files, "{location}: there is a map here already; choose another name");
        Ok(())
    }

    fn write_copy(&mut self, root: &Path) -> Result<()> {
        let mut commit = SaveTransaction::begin(root)?;
        // Subversion cannot merge a folder that two people have added.
        for folder in FOLDERS {
            fs::create_dir_all(folder::safe_join(root, folder)?).in_file(root)?;
        }
        for part in MapPart::all().filter(|part| !part.is_omitted(&self.contents)) {
            let bytes = part.encode(&self.contents, FORMAT)?;
            require_readable(part, &bytes, &self.contents).in_file(&root.join(part.file_name()))?;
            commit.stage(Path::new(part.file_name()), &bytes)?;
        }
        let grid = self.contents.grid();
        let unsaved = self.tiles.unsaved();
        let mut written = SavedTiles::new();
        let EncodedTile(blank) = EncodedTile::encode(Tile::blank(grid.step), grid.step);
        // A tile outside the map's bounds gets a file only if it holds what a merge has left or will need.
        let is_needed = |&coord: &TileCoord| {
            let matters = |tile: Arc<Tile>| {
                let owns_moved_props = tile.props.as_ref().is_ok_and(|props| !props.moved_out.is_empty());
                owns_moved_props || tile.has_conflicts() || tile.has_work_outside(coord, grid)
            };
            grid.stores_tile(coord) || self.tiles.load_uncached(coord).map_or(true, matters)
        };
        let (needed, outside): (Vec<_>, Vec<_>) =
            self.tiles.all_with_content().into_iter().partition(is_needed);
        written.extend(outside.into_iter().map(|coord| (coord, [None; 2])));
        for coord in needed {
            let mut checksums = [None; 2];
            for file in TileFileKind::BOTH {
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
                    // Copy the bytes without decoding, so that even a damaged file is not lost.
                    (None, Some(old)) => folder::read(old, file.name(coord))?,
                };
                let bytes = bytes.map(|bytes| commit.stage(&file.name(coord), &bytes)).transpose()?;
                checksums[file as usize] = bytes.and_then(|bytes| file.checksum(&bytes));
            }
            if unsaved.contains_key(&coord) {
                written.push((coord, checksums));
            }
        }
        self.finish(commit, root, written, FORMAT)
    }

    fn finish(
        &mut self,
        mut commit: SaveTransaction,
        root: &Path,
        written: SavedTiles,
        format: u32,
    ) -> Result<()> {
        stage_attachments(&self.contents, self.root(), root, &mut commit)?;
        commit.finish()?;
        self.format = format;
        self.tiles.mark_saved(root, written);

        self.saved = Some((root.to_owned(), self.contents.clone()));
        Ok(())
    }
}

struct SaveStager<'a> {
    commit: SaveTransaction,
    root: &'a Path,
    /// If set, every staged file is marked, so that `vcs resolve` hands version control all that the resolution
    /// changed.
    is_resolving_merge: bool,
}

impl SaveStager<'_> {
    fn stage(&mut self, file: &MapFile, bytes: &[u8]) -> Result<Vec<u8>> {
        if self.is_resolving_merge {
            return self
                .commit
                .stage(&file.name(), &MergeId::write_into(Some(MergeId::SIDE_EFFECT), file, bytes));
        }
        self.commit.stage(&file.name(), bytes)
    }
}

/// Stages the attachments that `root` lacks, from memory or from `old_root`. One that is missing stays listed.
fn stage_attachments(
    contents: &Contents,
    old_root: Option<&Path>,
    root: &Path,
    commit: &mut SaveTransaction,
) -> Result<()> {
    for (name, file) in attachments::listed_files(&mut contents.clone()) {
        if root.join(&name).exists() {
            continue;
        }
        if let Some(bytes) = &file.bytes {
            commit.stage(&name, bytes)?;
        } else if let Some(old_root) = old_root
            && old_root.join(&name).exists()
        {
            commit.stage(&name, &attachments::read(old_root, &name)?)?;
        }
    }
    Ok(())
}

/// Checks that a file will parse before it is written.
fn require_readable(part: MapPart, bytes: &[u8], contents: &Contents) -> Result<()> {
    if contents.damaged.contains_key(&part) { Ok(()) } else { RonFiles::placeholder().parse(part, bytes) }
}

/// Where a save keeps a damaged file that it replaces, relative to the map's folder.
pub(crate) fn damaged_backup_path(part: MapPart, contents: &Contents) -> Option<PathBuf> {
    let damage = contents.damaged.get(&part).filter(|damage| !damage.bytes.is_empty())?;
    Some(Path::new(PRIVATE).join(DAMAGED_BACKUP_DIR).join(format!(
        "{:08x}-{}",
        hash::of_bytes(&damage.bytes) as u32,
        part.file_name()
    )))
}

fn back_up_damaged_file(part: MapPart, on_disk: &Contents, root: &Path) -> Result<()> {
    let Some(name) = damaged_backup_path(part, on_disk) else { return Ok(()) };
    let path = folder::safe_join(root, name)?;
    fs::create_dir_all(path.with_file_name(""))
        .and_then(|()| fs::write(&path, &on_disk.damaged[&part].bytes))
        .in_file(&path)
}

fn require_unchanged(is_unchanged: bool, file: &Path) -> Result<()> {
    let cure = "saving would undo that, so use Save As to keep both";
    ensure!(
        is_unchanged,
        Error::new(format_args!("something else has changed this file since it was read; {cure}"))
            .in_file(file)
    );
    Ok(())
}
