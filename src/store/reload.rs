//! Taking in what another program has saved, and merging it with the work that is not saved yet.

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
    /// The open map's contents before.
    pub before: Contents,
    /// What changed in the tiles that are in memory, or have been edited.
    pub tiles: BTreeMap<TileCoord, TileDirtyMask>,
    /// The files in which it overlaps unsaved work. Both versions are kept.
    pub conflicts: Vec<MapFile>,
    /// Why some file could not be taken in. The open map keeps its own version of that.
    pub problem: Option<Error>,
}

impl Document {
    pub fn reload(&mut self) -> ReloadReport {
        let mut reloaded = ReloadReport {
            before: self.contents.clone(),
            tiles: BTreeMap::new(),
            conflicts: Vec::new(),
            problem: None,
        };
        let Some(root) = self.root().map(Path::to_owned) else { return reloaded };
        if let Err(cause) = recover(&root).and_then(|()| self.reload_ron_files(&root, &mut reloaded)) {
            reloaded.problem = Some(cause);
        }
        if root.is_dir() {
            self.tiles.reload(&root, self.contents.header.material_limit, &mut reloaded);
        }
        reloaded
    }

    /// The look on disk, if no other RON file has changed there, and ours has not. It counts as saved from now on.
    pub fn reload_look_only(&mut self) -> Option<Arc<Look>> {
        let (root, saved) = self.saved.as_mut()?;
        let found = RonFiles::read(root).ok()?.contents;
        let is_alone = found == Contents { look: found.look.clone(), ..saved.clone() };
        (is_alone && found.look != saved.look && self.contents.look == saved.look).then(|| {
            saved.look = found.look.clone();
            found.look
        })
    }

    fn reload_ron_files(&mut self, root: &Path, reloaded: &mut ReloadReport) -> Result<()> {
        let RonFiles { contents: mut theirs, format } = RonFiles::read(root)?;
        let is_same_step = theirs.grid().step == self.tiles.step;
        ensure!(is_same_step, Error::new("the map there has another step now; open it again").in_file(root));
        if let Some((_, base)) = &mut self.saved {
            for (part, damage) in BTreeMap::clone(&theirs.damaged) {
                if base.damaged.get(&part) != Some(&damage) {
                    reloaded.problem.get_or_insert(damage.cause);
                }
                // What was read before is better than what can be salvaged.
                theirs.copy_part(part, base);
                Arc::make_mut(&mut theirs.conflicts).extend(part.conflicts(base).cloned());
                // Unsaved work stays a change of its own, which a save will not write over the file.
                if self.contents.differs_in(part, base) && !base.damaged.contains_key(&part) {
                    Arc::make_mut(&mut theirs.damaged).remove(&part);
                }
            }
            self.contents = merge::contents([base, &self.contents, &theirs]);
            let is_new =
                |rival: &&_| !theirs.conflicts.contains(rival) && !reloaded.before.conflicts.contains(rival);
            let parts =
                self.contents.conflicts.iter().filter(is_new).map(|rival| MapPart::containing(&rival.id));
            reloaded.conflicts.extend(BTreeSet::from_iter(parts).into_iter().map(MapFile::Text));
            (*base, self.format) = (theirs, format);
        }

        self.load_new_attachments();
        Ok(())
    }
}

impl TileCache {
    fn reload(&self, root: &Path, limit: usize, reloaded: &mut ReloadReport) {
        let disk = &mut *locked(&self.disk);
        locked(&self.memory).remove_failed();
        let drifted = std::mem::take(&mut disk.changed_externally);
        let watched: BTreeSet<TileCoord> =
            locked(&self.memory).coords().into_iter().chain(disk.edited.clone()).collect();
        // Nothing rests on the other tiles as they were.
        disk.checksums.retain(|coord, _| watched.contains(coord));
        disk.epoch += 1;
        for coord in watched {
            if disk.checksums.get(&coord)
                != Some(&TileFileKind::BOTH.map(|file| file.checksum_on_disk(root, coord)))
                && let Err(cause) = self.reload_tile(coord, root, limit, disk, reloaded)
            {
                reloaded.problem.get_or_insert(cause);
            }
        }
        reloaded.tiles.extend(drifted.into_iter().map(|coord| (coord, TileDirtyMask::ALL)));
    }

    fn reload_tile(
        &self,
        coord: TileCoord,
        root: &Path,
        limit: usize,
        disk: &mut CacheDiskState,
        reloaded: &mut ReloadReport,
    ) -> Result<()> {
        let packed = EncodedTile::read(root, coord);
        let theirs = packed.decode(root, coord, self.step);
        let (old, new) = match disk.unsaved.get(&coord) {
            None => (self.peek(coord).and_then(Result::ok), theirs),
            Some(UnsavedTile { ours, base }) => {
                let ([base, ours, theirs], name) =
                    ([base.load()?, ours.load()?, theirs?], TileFileKind::Land.name(coord));
                let merged = merge::tiles(coord, [&base, &ours, &theirs], limit).in_file(&root.join(name))?;
                let files = merge::files_with_new_conflicts(&merged, [&ours, &theirs]);
                reloaded.conflicts.extend(files.map(|file| MapFile::Tile(file, coord)));
                let merged = Arc::new(merged);
                disk.unsaved.insert(coord, UnsavedTile { ours: merged.clone().into(), base: theirs.into() });
                (Some(ours), Ok(merged))
            }
        };
        disk.checksums.insert(coord, packed.checksums());
        let (touched, new) = match (old, new) {
            (Some(old), Ok(new)) => {
                // The patches that are the same stay the very same, so they are not drawn anew.
                let (touched, mut kept) = (TileDirtyMask::between(&old, &new), Tile::clone(&old));
                touched.swap(&mut kept, &mut Arc::unwrap_or_clone(new));
                (touched, Ok(Arc::new(kept)))
            }
            (_, new) => (TileDirtyMask::ALL, new),
        };
        reloaded.tiles.extend((!touched.is_empty()).then_some((coord, touched)));
        self.insert_and_evict(disk, [(coord, Some(new))]);
        Ok(())
    }
}
