//! Reloading what another program has saved, and merging it with unsaved work.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::cache::{CacheDiskState, UnsavedTile};
use super::codec::map_file::{EncodedTile, MapFile, TileFileKind};
use super::{Document, RonFiles, TileCache, locked, merge, recover};
use crate::error::{Error, InFile, Result, ensure};
use crate::lava::Look;
use crate::world::{Contents, MapPart, Tile, TileCoord, TileDirtyMask};

pub(crate) struct ReloadReport {
    /// The open map's contents before the reload.
    pub before: Contents,
    /// What changed in the tiles that are in memory, or have been edited.
    pub tiles: BTreeMap<TileCoord, TileDirtyMask>,
    /// The files in which the reloaded changes conflict with unsaved work. Both versions are kept.
    pub conflicts: Vec<MapFile>,
    /// The first error from a file that could not be reloaded. The open map keeps its own version of that file.
    pub problem: Option<Error>,
}

impl Document {
    pub fn reload(&mut self) -> ReloadReport {
        let mut report = ReloadReport {
            before: self.contents.clone(),
            tiles: BTreeMap::new(),
            conflicts: Vec::new(),
            problem: None,
        };
        let Some(root) = self.root().map(Path::to_owned) else { return report };
        if let Err(cause) = recover(&root).and_then(|()| self.reload_ron_files(&root, &mut report)) {
            report.problem = Some(cause);
        }
        self.tiles.follow_layers(&self.contents);
        if root.is_dir() {
            self.tiles.reload(&root, self.contents.header.material_limit, &mut report);
        }
        report
    }

    /// Returns the look on disk if it is the only RON file that has changed, and the open map's look has no unsaved
    /// changes. The returned look then counts as saved.
    pub fn reload_look_only(&mut self) -> Option<Arc<Look>> {
        let (root, saved) = self.saved.as_mut()?;
        let found = RonFiles::read(root).ok()?.contents;
        let is_rest_unchanged = found == Contents { look: found.look.clone(), ..saved.clone() };
        if !is_rest_unchanged || found.look == saved.look || self.contents.look != saved.look {
            return None;
        }
        saved.look = found.look.clone();
        Some(found.look)
    }

    fn reload_ron_files(&mut self, root: &Path, report: &mut ReloadReport) -> Result<()> {
        let RonFiles { contents: mut theirs, format } = RonFiles::read(root)?;
        let is_same_step = theirs.grid().step == self.tiles.step;
        ensure!(
            is_same_step,
            Error::new("the map's sample spacing has changed on disk; open it again").in_file(root)
        );
        if let Some((_, base)) = &mut self.saved {
            for (part, damage) in BTreeMap::clone(&theirs.damaged) {
                if base.damaged.get(&part) != Some(&damage) {
                    report.problem.get_or_insert(damage.cause);
                }
                // The version loaded earlier is better than what can be salvaged.
                theirs.copy_part(part, base);
                Arc::make_mut(&mut theirs.conflicts).extend(part.conflicts(base).cloned());
                // Unsaved work stays a separate change, which a save will refuse to write over the damaged file.
                if self.contents.differs_in(part, base) && !base.damaged.contains_key(&part) {
                    Arc::make_mut(&mut theirs.damaged).remove(&part);
                }
            }
            self.contents = merge::contents([base, &self.contents, &theirs]);
            let is_new = |conflict: &&_| {
                !theirs.conflicts.contains(conflict) && !report.before.conflicts.contains(conflict)
            };
            let parts = self
                .contents
                .conflicts
                .iter()
                .filter(is_new)
                .map(|conflict| MapPart::containing(&conflict.id));
            report.conflicts.extend(BTreeSet::from_iter(parts).into_iter().map(MapFile::Text));
            *base = theirs;
            self.format = format;
        }

        self.load_new_attachments();
        Ok(())
    }
}

impl TileCache {
    fn reload(&self, root: &Path, material_limit: usize, report: &mut ReloadReport) {
        let disk = &mut *locked(&self.disk);
        locked(&self.memory).remove_failed();
        let changed_externally = std::mem::take(&mut disk.changed_externally);
        let watched: BTreeSet<TileCoord> =
            locked(&self.memory).coords().into_iter().chain(disk.edited.clone()).collect();
        // Nothing depends on the old contents of the other tiles.
        disk.checksums.retain(|coord, _| watched.contains(coord));
        disk.epoch += 1;
        for coord in watched {
            if disk.checksums.get(&coord)
                != Some(&TileFileKind::BOTH.map(|file| file.checksum_on_disk(root, coord)))
                && let Err(cause) = self.reload_tile(coord, root, material_limit, disk, report)
            {
                report.problem.get_or_insert(cause);
            }
        }
        report.tiles.extend(changed_externally.into_iter().map(|coord| (coord, TileDirtyMask::ALL)));
    }

    fn reload_tile(
        &self,
        coord: TileCoord,
        root: &Path,
        material_limit: usize,
        disk: &mut CacheDiskState,
        report: &mut ReloadReport,
    ) -> Result<()> {
        let encoded = EncodedTile::read(root, coord);
        let theirs = encoded.decode(root, coord, self.step);
        let (old, new) = match disk.unsaved.get(&coord) {
            None => {
                let up_to_date = |tile: Arc<Tile>| {
                    tile.updated_to(&disk.layers, coord, material_limit).map_or(tile, Arc::new)
                };
                (self.peek(coord).and_then(Result::ok), theirs.map(up_to_date))
            }
            Some(UnsavedTile { ours, base }) => {
                let [base, ours, theirs] = [base.load()?, ours.load()?, theirs?];
                let name = TileFileKind::Land.name(coord);
                let merged =
                    merge::tiles(coord, [&base, &ours, &theirs], material_limit).in_file(&root.join(name))?;
                let files = merge::files_with_new_conflicts(&merged, [&ours, &theirs]);
                report.conflicts.extend(files.map(|file| MapFile::Tile(file, coord)));
                let merged = Arc::new(merged);
                disk.unsaved.insert(coord, UnsavedTile { ours: merged.clone().into(), base: theirs.into() });
                (Some(ours), Ok(merged))
            }
        };
        disk.checksums.insert(coord, encoded.checksums());
        let (dirty, new) = match (old, new) {
            (Some(old), Ok(new)) => {
                // Unchanged patches keep their `Arc` identity, so the renderer does not upload them again.
                let dirty = TileDirtyMask::between(&old, &new);
                let mut kept = Tile::clone(&old);
                dirty.swap(&mut kept, &mut Arc::unwrap_or_clone(new));
                (dirty, Ok(Arc::new(kept)))
            }
            (_, new) => (TileDirtyMask::ALL, new),
        };
        if !dirty.is_empty() {
            report.tiles.insert(coord, dirty);
        }
        self.insert_and_evict(disk, [(coord, Some(new))]);
        Ok(())
    }
}
