//! The files that make up a map: their names, their checksums, and a tile's encoded bytes.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{prop_file, tile_file};
use crate::error::{Error, InFile, Result};
use crate::store::folder::{IMAGES, MODELS, PROPS, TILES, list, read, safe_join};
use crate::store::text;
use crate::world::{Layers, MapPart, SampleStep, Tile, TileCoord, TileDirtyMask, TilePart};

/// A file that is part of a map.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MapFile {
    Text(MapPart),
    Tile(TileFileKind, TileCoord),
    /// An image or a model.
    Attachment(PathBuf),
}

impl MapFile {
    /// Identifies a file by its path relative to the map's folder.
    pub fn from_relative_path(name: &Path) -> Option<Self> {
        let parts: Vec<&str> = name.iter().map(|part| part.to_str()).collect::<Option<_>>()?;
        match parts[..] {
            [file] => MapPart::all().find(|part| part.file_name() == file).map(Self::Text),
            [folder @ (IMAGES | MODELS), file] => {
                let kind = if folder == IMAGES { "png" } else { "glb" };
                (!file.starts_with('.') && name.extension()? == kind).then(|| Self::Attachment(name.into()))
            }
            [_, file] => {
                let coord = TileCoord::try_from(file.split_once('.')?.0.to_owned()).ok()?;
                TileFileKind::BOTH
                    .into_iter()
                    .find(|file| file.name(coord) == name)
                    .map(|file| Self::Tile(file, coord))
            }
            _ => None,
        }
    }

    /// Identifies a file by its full path, and returns it with the folder of the map that it would belong to.
    pub fn from_path(path: &Path) -> Option<(&Path, Self)> {
        path.ancestors()
            .skip(1)
            .take(2)
            .find_map(|root| Some((root, Self::from_relative_path(path.strip_prefix(root).ok()?)?)))
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Tile(TileFileKind::Props, _))
    }

    /// Whether the file holds conflicts. It does not decode the file.
    pub fn has_conflicts(&self, bytes: &[u8]) -> bool {
        match self {
            Self::Tile(TileFileKind::Land, _) => tile_file::has_conflicts(bytes),
            Self::Text(_) | Self::Tile(TileFileKind::Props, _) => {
                text::decode(bytes).lines().any(|line| line.starts_with(text::CONFLICT_PREFIX))
            }
            Self::Attachment(_) => false,
        }
    }

    pub fn name(&self) -> PathBuf {
        match self {
            Self::Text(part) => part.file_name().into(),
            Self::Tile(file, coord) => file.name(*coord),
            Self::Attachment(name) => name.clone(),
        }
    }
}

/// The two files that a tile may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum TileFileKind {
    Land,
    Props,
}

/// A file's checksum, or `None` if there is no such file.
pub(crate) type FileChecksum = Option<u32>;

impl TileFileKind {
    pub const BOTH: [Self; 2] = [Self::Land, Self::Props];

    /// The file's path relative to the map's folder.
    pub fn name(self, coord: TileCoord) -> PathBuf {
        match self {
            Self::Land => Path::new(TILES).join(format!("{coord}.tile")),
            Self::Props => Path::new(PROPS).join(format!("{coord}.ron")),
        }
    }

    /// Returns `None` for props that could not be read, whose file must be left untouched.
    pub fn encode(self, tile: &Tile, step: SampleStep) -> Result<Option<Vec<u8>>> {
        match self {
            Self::Land => Ok(Some(tile_file::encode(tile, step))),
            Self::Props => tile.props.as_deref().ok().map(prop_file::encode).transpose(),
        }
    }

    pub fn differs(self, one: &Tile, other: &Tile) -> bool {
        let dirty = TileDirtyMask::between(one, other);
        if self == Self::Props {
            dirty.has(TilePart::Props)
        } else {
            !dirty.without(TilePart::Props).is_empty()
        }
    }

    pub(crate) fn checksum(self, bytes: &[u8]) -> FileChecksum {
        match self {
            Self::Land => Some(bytes.last_chunk().copied().map_or(0, u32::from_le_bytes)),
            Self::Props => Some(crc32fast::hash(bytes)),
        }
    }

    /// Reads a file's checksum, or returns `None` if it cannot be read. A land file stores its checksum in its last
    /// four bytes, so the rest is not read.
    pub(crate) fn checksum_on_disk(self, root: &Path, coord: TileCoord) -> FileChecksum {
        let mut file = File::open(safe_join(root, self.name(coord)).ok()?).ok()?;
        if self == Self::Land {
            // If the file is too short to seek in, all of it is read.
            let _ = file.seek(SeekFrom::End(-4));
        }
        let mut bytes = Vec::new();
        file.take(text::MAX_MAP_FILE_MEGABYTES << 20).read_to_end(&mut bytes).ok()?;
        self.checksum(&bytes)
    }

    /// For every file of this kind in the map, a number that changes when the file does. Prop files use their size and
    /// modification time, since a checksum would mean reading them all.
    pub fn scan_fingerprints(self, root: &Path) -> BTreeMap<TileCoord, u32> {
        let fingerprint = |name: &PathBuf| {
            let MapFile::Tile(_, coord) = MapFile::from_relative_path(name)? else { return None };
            if self == Self::Land {
                return Some((coord, self.checksum_on_disk(root, coord)?));
            }
            let metadata = fs::symlink_metadata(root.join(name)).ok()?;
            let size_and_time = format!("{} {:?}", metadata.len(), metadata.modified().ok());
            Some((coord, crc32fast::hash(size_and_time.as_bytes())))
        };
        list(root, [TILES, PROPS][self as usize]).unwrap_or_default().iter().filter_map(fingerprint).collect()
    }
}

/// The bytes of a tile's two files, not yet decoded.
pub(crate) struct EncodedTile(pub [Result<Option<Vec<u8>>>; 2]);

impl EncodedTile {
    pub fn read(root: &Path, coord: TileCoord) -> Self {
        Self(TileFileKind::BOTH.map(|file| read(root, file.name(coord))))
    }

    pub fn encode(tile: &Tile, step: SampleStep) -> Self {
        let props = tile.props.clone().and_then(|props| prop_file::encode(&props));
        Self([Ok(Some(tile_file::encode(tile, step))), props.map(Some)])
    }

    pub fn checksums(&self) -> [FileChecksum; 2] {
        TileFileKind::BOTH.map(|file| file.checksum(self.0[file as usize].as_ref().ok()?.as_ref()?))
    }

    /// Decodes the tile. `root` is only used to name the files in errors.
    pub fn decode(&self, root: &Path, coord: TileCoord, step: SampleStep) -> Result<Arc<Tile>> {
        self.decode_for(root, coord, step, None)
    }

    /// See [`tile_file::decode_for`].
    pub fn decode_for(
        &self,
        root: &Path,
        coord: TileCoord,
        step: SampleStep,
        finished_with: Option<&Layers>,
    ) -> Result<Arc<Tile>> {
        let [land, props] = &self.0;
        let path = |file: TileFileKind| root.join(file.name(coord));
        let mut tile = match land.as_ref().map_err(Clone::clone)? {
            Some(bytes) => Arc::new(
                tile_file::decode_for(bytes, step, finished_with)
                    .map_err(Error::into_damage)
                    .in_file(&path(TileFileKind::Land))?,
            ),
            None => Tile::blank(step).clone(),
        };
        if let Some(found) = props.as_ref().map(Option::as_ref).map_err(Clone::clone).transpose() {
            let props = found.and_then(|bytes| {
                prop_file::decode(bytes, coord)
                    .map_err(Error::into_damage)
                    .in_file(&path(TileFileKind::Props))
            });
            Arc::make_mut(&mut tile).props = props.map(Arc::new);
        }
        Ok(tile)
    }
}
