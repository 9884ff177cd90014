//! Autosave, for recovery after a crash. A journal is a content-addressed folder of blobs, with a manifest that gives
//! the saved and the current blob of each of the map's files. The manifest is replaced atomically.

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

/// For each path in the map, the hashes of the saved file and of its current contents.
type AutosaveManifest = BTreeMap<PathBuf, (Option<u64>, Option<u64>)>;

/// A snapshot of all unsaved work. It shares its tiles with the map, so it is cheap to take.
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

/// An autosave folder. Its owner holds its lock, so an unlocked journal has been abandoned.
pub(crate) struct AutosaveJournal {
    folder: PathBuf,
    lock: File,
    /// The blob hashes of each tile version that has already been written, by its serial.
    written: HashMap<u64, [Option<u64>; 2]>,
}

/// What a journal holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct AutosaveSummary {
    pub saved_at: SystemTime,
    pub tiles: usize,
}

impl AutosaveJournal {
    /// The folder that holds a map's journals.
    pub fn recovery_dir(root: &Path) -> Result<PathBuf> {
        folder::safe_join(root, Path::new(PRIVATE).join(RECOVERY_DIR))
    }

    /// The same path, for messages. It does not touch the disk.
    pub fn recovery_dir_unchecked(root: &Path) -> PathBuf {
        root.join(PRIVATE).join(RECOVERY_DIR)
    }

    fn lock(folder: PathBuf) -> Result<Self> {
        let lock = File::create(folder::safe_join(&folder, LOCK)?).in_file(&folder)?;
        lock.try_lock().in_file(&folder)?;
        Ok(Self { folder, lock, written: HashMap::new() })
    }

    pub fn start(recovery_dir: &Path) -> Result<Self> {
        let ignore = folder::safe_join(recovery_dir, ".gitignore")?;
        fs::create_dir_all(recovery_dir).and_then(|()| fs::write(ignore, "*\n")).in_file(recovery_dir)?;
        Self::lock(tempfile::Builder::new().prefix("").tempdir_in(recovery_dir).in_file(recovery_dir)?.keep())
    }

    /// Finds the newest journal that no running program has locked.
    pub fn find_abandoned(recovery_dir: &Path) -> Option<(Self, AutosaveSummary)> {
        let folders = folder::list(recovery_dir, "")
            .ok()?
            .into_iter()
            .filter_map(|name| folder::safe_join(recovery_dir, name).ok());
        let found = folders.filter(|folder| folder.join(MANIFEST_FILE).exists()).filter_map(|folder| {
            let saved_at = fs::metadata(folder.join(MANIFEST_FILE)).ok()?.modified().ok()?;
            let journal = Self::lock(folder).ok()?;
            let tiles =
                journal.read_manifest().ok()?.keys().filter(|name| name.starts_with(folder::TILES)).count();
            Some((journal, AutosaveSummary { saved_at, tiles }))
        });
        found.max_by_key(|(_, summary)| summary.saved_at)
    }

    pub fn discard(self) {
        // Without its manifest the journal is never offered, even if the rest cannot be deleted.
        let _ = fs::remove_file(self.folder.join(MANIFEST_FILE));
        drop(self.lock);
        let _ = fs::remove_dir_all(&self.folder);
    }

    fn write_file(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.folder).in_file(&self.folder)?;
        file.write_all(bytes).and_then(|()| file.as_file().sync_all()).in_file(&self.folder)?;
        file.persist(self.folder.join(name)).in_file(&self.folder)?;
        Ok(())
    }

    fn write_blob(&self, bytes: &[u8]) -> Result<u64> {
        let hash = hash::of_bytes(bytes);
        if !self.folder.join(hash.to_string()).exists() {
            self.write_file(&hash.to_string(), bytes)?;
        }
        Ok(hash)
    }

    pub fn write(&mut self, AutosaveSnapshot { mut contents, saved, tiles }: AutosaveSnapshot) -> Result<()> {
        let mut manifest = AutosaveManifest::new();
        let mut written = HashMap::new();
        let step = contents.grid().step;
        for part in MapPart::all() {
            let store = |contents: &Contents| self.write_blob(&part.encode(contents, FORMAT)?);
            let base = saved.as_ref().map(|(_, saved)| store(saved)).transpose()?;
            manifest.insert(part.file_name().into(), (base, Some(store(&contents)?)));
        }
        for (name, file) in attachments::listed_files(&mut contents) {
            if !saved.as_ref().is_some_and(|(root, _)| root.join(&name).exists()) {
                manifest.insert(
                    name,
                    (None, file.bytes.as_deref().map(|bytes| self.write_blob(bytes)).transpose()?),
                );
            }
        }
        for (coord, UnsavedTile { ours, base }) in tiles {
            let mut store = |handle: &TileHandle| {
                let store_file =
                    |file| handle.bytes(file, step)?.map(|bytes| self.write_blob(&bytes)).transpose();
                let hashes = match self.written.get(&handle.serial) {
                    Some(&hashes) => hashes,
                    None => [store_file(TileFileKind::Land)?, store_file(TileFileKind::Props)?],
                };
                written.insert(handle.serial, hashes);
                Ok::<_, Error>(hashes)
            };
            let base = if saved.is_some() { store(&base)? } else { [None; 2] };
            let ours = store(&ours)?;
            manifest.extend(
                TileFileKind::BOTH.map(|file| (file.name(coord), (base[file as usize], ours[file as usize]))),
            );
        }
        self.write_file(MANIFEST_FILE, text::to_ron(&manifest, 1)?.as_bytes())?;
        self.written = written;
        let hashes = manifest.values().flat_map(|&(base, ours)| base.into_iter().chain(ours));
        let needed: HashSet<PathBuf> = hashes
            .map(|hash| hash.to_string())
            .chain([MANIFEST_FILE, LOCK].map(Into::into))
            .map(Into::into)
            .collect();
        for name in folder::list(&self.folder, "")? {
            if !needed.contains(&name) {
                fs::remove_file(self.folder.join(name)).in_file(&self.folder)?;
            }
        }
        Ok(())
    }

    fn read_manifest(&self) -> Result<AutosaveManifest> {
        let bytes = folder::read(&self.folder, MANIFEST_FILE)?.unwrap_or_default();
        text::from_ron(&text::decode(&bytes)).in_file(&self.folder.join(MANIFEST_FILE))
    }

    fn read_blob(&self, hash: Option<u64>) -> Result<Option<Vec<u8>>> {
        hash.map(|hash| attachments::read(&self.folder, Path::new(&hash.to_string()))).transpose()
    }

    fn contents(&self, hash_of: impl Fn(&Path) -> Option<u64>) -> Result<Contents> {
        let mut ron_files = RonFiles::placeholder();
        for part in MapPart::all() {
            let bytes = self.read_blob(hash_of(part.file_name().as_ref()))?.unwrap_or_default();
            ron_files.parse_or_salvage(part, &bytes, part.file_name().as_ref()).in_file(&self.folder)?;
        }
        for (name, file) in attachments::listed_files(&mut ron_files.contents) {
            file.bytes = self.read_blob(hash_of(&name))?.map(Into::into);
        }
        Ok(ron_files.contents)
    }

    /// Returns the map in `root` with the autosaved work merged in. Without a `root`, returns the autosaved untitled
    /// map.
    pub fn restore(&self, root: Option<&Path>) -> Result<Document> {
        let manifest = self.read_manifest()?;
        let [base, ours] = [false, true].map(|is_ours| {
            let manifest = &manifest;
            move |name: &Path| manifest.get(name).and_then(|&(base, ours)| if is_ours { ours } else { base })
        });
        let mut document = Document::untitled(self.contents(ours)?);
        if let Some(root) = root {
            let contents = std::mem::replace(&mut document, Document::open(root)?).contents;
            document.contents = merge::contents([&self.contents(base)?, &contents, &document.contents]);
        }
        document.tiles.follow_layers(&document.contents);
        let step = document.tiles.step;
        let limit = document.contents.header.material_limit;

        for file in manifest.keys().filter_map(|name| MapFile::from_relative_path(name)) {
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
