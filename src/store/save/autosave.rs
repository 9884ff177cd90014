//! A copy of the work that is not saved, for after a crash. It is a folder of files named by their hashes, and a
//! list that says which of them each file of the map was, and is now. The list is replaced whole.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::error::{Error, InFile, Result};
use crate::math::hash;
use crate::store::cache::UnsavedTile;
use crate::store::codec::map_file::EncodedTile;
use crate::store::folder::{self, PRIVATE};
use crate::store::{Document, FORMAT, MapFile, RonFiles, TileFileKind, TileHandle, attachments, merge, text};
use crate::world::{Contents, MapPart, TileCoord};

const RECOVERY_DIR: &str = "journals";
const MANIFEST_FILE: &str = "list.ron";
const LOCK: &str = "lock";

/// By name in the map: the hash of the file as it was saved, and as it is.
type AutosaveManifest = BTreeMap<PathBuf, (Option<u64>, Option<u64>)>;

/// All that is not saved at one moment. It shares the tiles, so it is cheap to take.
pub(crate) struct AutosaveSnapshot {
    contents: Contents,
    saved: Option<(PathBuf, Contents)>,
    tiles: BTreeMap<TileCoord, UnsavedTile>,
}

impl Document {
    pub fn autosave_snapshot(&self) -> AutosaveSnapshot {
        AutosaveSnapshot {
            contents: self.contents.clone(),
            saved: self.saved.clone(),
            tiles: self.tiles.unsaved(),
        }
    }
}

/// Whoever has one holds its lock, so a journal that is not locked has been abandoned.
pub(crate) struct AutosaveJournal {
    folder: PathBuf,
    lock: File,
    /// The hashes of each version of a tile that is written already, by its serial.
    written: HashMap<u64, [Option<u64>; 2]>,
}

/// What a journal holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct AutosaveSummary {
    pub saved_at: SystemTime,
    pub tiles: usize,
}

impl AutosaveJournal {
    /// Where a map's journals lie.
    pub fn recovery_dir(root: &Path) -> Result<PathBuf> {
        folder::safe_join(root, Path::new(PRIVATE).join(RECOVERY_DIR))
    }

    /// The same, to tell the user: without a look at the disk.
    pub fn recovery_dir_unchecked(root: &Path) -> PathBuf {
        root.join(PRIVATE).join(RECOVERY_DIR)
    }

    fn lock(folder: PathBuf) -> Result<Self> {
        let lock = File::create(folder::safe_join(&folder, LOCK)?).in_file(&folder)?;
        lock.try_lock().in_file(&folder)?;
        Ok(Self { folder, lock, written: HashMap::new() })
    }

    pub fn start(shelf: &Path) -> Result<Self> {
        let ignore = folder::safe_join(shelf, ".gitignore")?;
        fs::create_dir_all(shelf).and_then(|()| fs::write(ignore, "*\n")).in_file(shelf)?;
        Self::lock(tempfile::Builder::new().prefix("").tempdir_in(shelf).in_file(shelf)?.keep())
    }

    /// The latest that no running program has.
    pub fn find_abandoned(shelf: &Path) -> Option<(Self, AutosaveSummary)> {
        let folders =
            folder::list(shelf, "").ok()?.into_iter().filter_map(|name| folder::safe_join(shelf, name).ok());
        let found = folders.filter(|folder| folder.join(MANIFEST_FILE).exists()).filter_map(|folder| {
            let (written, journal) =
                (fs::metadata(folder.join(MANIFEST_FILE)).ok()?.modified().ok()?, Self::lock(folder).ok()?);
            let tiles =
                journal.read_manifest().ok()?.keys().filter(|name| name.starts_with(folder::TILES)).count();
            Some((journal, AutosaveSummary { saved_at: written, tiles }))
        });
        found.max_by_key(|(_, summary)| summary.saved_at)
    }

    pub fn discard(self) {
        // Without its list it is never offered, even if the rest cannot be deleted.
        let _ = fs::remove_file(self.folder.join(MANIFEST_FILE));
        drop(self.lock);
        let _ = fs::remove_dir_all(&self.folder);
    }

    fn write_file(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.folder).in_file(&self.folder)?;
        file.write_all(bytes).and_then(|()| file.as_file().sync_all()).in_file(&self.folder)?;
        file.persist(self.folder.join(name)).map(drop).in_file(&self.folder)
    }

    fn write_blob(&self, bytes: &[u8]) -> Result<u64> {
        let hash = hash::of_bytes(bytes);
        if !self.folder.join(hash.to_string()).exists() {
            self.write_file(&hash.to_string(), bytes)?;
        }
        Ok(hash)
    }

    pub fn write(&mut self, AutosaveSnapshot { mut contents, saved, tiles }: AutosaveSnapshot) -> Result<()> {
        let (mut list, mut written, step) = (AutosaveManifest::new(), HashMap::new(), contents.grid().step);
        for part in MapPart::ALL {
            let keep = |contents: &Contents| self.write_blob(&part.encode(contents, FORMAT)?);
            let base = saved.as_ref().map(|(_, saved)| keep(saved)).transpose()?;
            list.insert(part.file_name().into(), (base, Some(keep(&contents)?)));
        }
        for (name, file) in attachments::listed_files(&mut contents) {
            if !saved.as_ref().is_some_and(|(root, _)| root.join(&name).exists()) {
                list.insert(
                    name,
                    (None, file.bytes.as_deref().map(|bytes| self.write_blob(bytes)).transpose()?),
                );
            }
        }
        for (coord, UnsavedTile { ours, base }) in tiles {
            let mut keep = |held: &TileHandle| {
                let of = |file| held.bytes(file, step)?.map(|bytes| self.write_blob(&bytes)).transpose();
                let hashes = match self.written.get(&held.serial) {
                    Some(&hashes) => hashes,
                    None => [of(TileFileKind::Land)?, of(TileFileKind::Props)?],
                };
                written.insert(held.serial, hashes);
                Ok::<_, Error>(hashes)
            };
            let (base, ours) = (if saved.is_some() { keep(&base)? } else { [None; 2] }, keep(&ours)?);
            list.extend(
                TileFileKind::BOTH.map(|file| (file.name(coord), (base[file as usize], ours[file as usize]))),
            );
        }
        self.write_file(MANIFEST_FILE, text::to_ron(&list, 1)?.as_bytes())?;
        self.written = written;
        let hashes = list.values().flat_map(|&(base, ours)| base.into_iter().chain(ours));
        let needed: HashSet<PathBuf> = hashes
            .map(|hash| hash.to_string())
            .chain([MANIFEST_FILE, LOCK].map(Into::into))
            .map(Into::into)
            .collect();
        let mut stale = folder::list(&self.folder, "")?.into_iter().filter(|name| !needed.contains(name));
        stale.try_for_each(|name| fs::remove_file(self.folder.join(name))).in_file(&self.folder)
    }

    fn read_manifest(&self) -> Result<AutosaveManifest> {
        let bytes = folder::read(&self.folder, MANIFEST_FILE)?.unwrap_or_default();
        text::from_ron(&text::decode(&bytes)).in_file(&self.folder.join(MANIFEST_FILE))
    }

    fn read_blob(&self, hash: Option<u64>) -> Result<Option<Vec<u8>>> {
        hash.map(|hash| attachments::read(&self.folder, Path::new(&hash.to_string()))).transpose()
    }

    fn contents(&self, hash_of: impl Fn(&Path) -> Option<u64>) -> Result<Contents> {
        let mut texts = RonFiles::placeholder();
        for part in MapPart::ALL {
            let bytes = self.read_blob(hash_of(part.file_name().as_ref()))?.unwrap_or_default();
            texts.parse_or_salvage(part, &bytes, part.file_name().as_ref()).in_file(&self.folder)?;
        }
        for (name, file) in attachments::listed_files(&mut texts.contents) {
            file.bytes = self.read_blob(hash_of(&name))?.map(Into::into);
        }
        Ok(texts.contents)
    }

    /// The map in `root` with the work merged in, or else the untitled map that the work was done on.
    pub fn restore(&self, root: Option<&Path>) -> Result<Document> {
        let list = self.read_manifest()?;
        let [base, ours] = [false, true].map(|is_ours| {
            let list = &list;
            move |name: &Path| list.get(name).and_then(|&(base, ours)| if is_ours { ours } else { base })
        });
        let mut document = Document::untitled(self.contents(ours)?);
        if let Some(root) = root {
            let contents = std::mem::replace(&mut document, Document::open(root)?).contents;
            document.contents = merge::contents([&self.contents(base)?, &contents, &document.contents]);
        }
        let (step, limit) = (document.tiles.step, document.contents.header.material_limit);

        for file in list.keys().filter_map(|name| MapFile::from_relative_path(name)) {
            let MapFile::Tile(TileFileKind::Land, coord) = file else { continue };
            let [base, ours] =
                [base, ours].map(|hash_of| {
                    EncodedTile(TileFileKind::BOTH.map(|file| self.read_blob(hash_of(&file.name(coord)))))
                        .decode(&self.folder, coord, step)
                });
            let merged =
                merge::tiles(coord, [&*base?, &*ours?, &*document.tiles.load_uncached(coord)?], limit)?;
            document.tiles.replace(vec![(coord, Arc::new(merged).into())])?;
        }
        Ok(document.with_attachments())
    }
}
