//! The files that make up a map: their names, their stamps, and a tile's bytes.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{prop_file, tile_file};
use crate::error::{Error, InFile, Result};
use crate::store::folder::{IMAGES, MODELS, PROPS, TILES, list, read, safe_join};
use crate::store::text;
use crate::world::{MapPart, SampleStep, Tile, TileCoord, TileDirtyMask};

/// A file that is part of a map.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MapFile {
    Text(MapPart),
    Tile(TileFileKind, TileCoord),
    /// An image or a model.
    Attachment(PathBuf),
}

impl MapFile {
    /// By its name in the map's folder.
    pub fn from_relative_path(name: &Path) -> Option<Self> {
        let parts: Vec<&str> = name.iter().map(|part| part.to_str()).collect::<Option<_>>()?;
        match parts[..] {
            [file] => MapPart::ALL.into_iter().find(|part| part.file_name() == file).map(Self::Text),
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

    /// With the folder of the map that it would belong to.
    pub fn from_path(path: &Path) -> Option<(&Path, Self)> {
        path.ancestors()
            .skip(1)
            .take(2)
            .find_map(|root| Some((root, Self::from_relative_path(path.strip_prefix(root).ok()?)?)))
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Tile(TileFileKind::Props, _))
    }

    /// Without decoding the file.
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

/// Tells one content of a file from another: its checksum, or none where there is no file.
pub(crate) type FileChecksum = Option<u32>;

impl TileFileKind {
    pub const BOTH: [Self; 2] = [Self::Land, Self::Props];

    /// Relative to the map's folder.
    pub fn name(self, coord: TileCoord) -> PathBuf {
        match self {
            Self::Land => Path::new(TILES).join(format!("{coord}.tile")),
            Self::Props => Path::new(PROPS).join(format!("{coord}.ron")),
        }
    }

    /// None for props that could not be read, whose file must be left as it is.
    pub fn encode(self, tile: &Tile, step: SampleStep) -> Result<Option<Vec<u8>>> {
        match self {
            Self::Land => Ok(Some(tile_file::encode(tile, step))),
            Self::Props => tile.props.as_deref().ok().map(prop_file::encode).transpose(),
        }
    }

    pub fn differs(self, one: &Tile, other: &Tile) -> bool {
        let touched = TileDirtyMask::between(one, other);
        if self == Self::Props {
            touched.props
        } else {
            !TileDirtyMask { props: false, ..touched }.is_empty()
        }
    }

    pub(crate) fn checksum(self, bytes: &[u8]) -> FileChecksum {
        match self {
            Self::Land => Some(bytes.last_chunk().copied().map_or(0, u32::from_le_bytes)),
            Self::Props => Some(crc32fast::hash(bytes)),
        }
    }

    /// The land's is at its file's end, so the rest is not read. A file that cannot be read has none.
    pub(crate) fn checksum_on_disk(self, root: &Path, coord: TileCoord) -> FileChecksum {
        let (mut file, mut bytes) = (File::open(safe_join(root, self.name(coord)).ok()?).ok()?, Vec::new());
        if self == Self::Land {
            // One too short for that is read whole.
            let _ = file.seek(SeekFrom::End(-4));
        }
        file.take(text::MAX_MAP_FILE_MEGABYTES << 20)
            .read_to_end(&mut bytes)
            .ok()
            .and_then(|_| self.checksum(&bytes))
    }

    /// For every such file in the map, a number that changes when it does. Props go by size and time, since their
    /// checksum would take reading them all.
    pub fn scan_fingerprints(self, root: &Path) -> BTreeMap<TileCoord, u32> {
        let stamp = |name: &PathBuf| {
            let MapFile::Tile(_, coord) = MapFile::from_relative_path(name)? else { return None };
            let of_props = || {
                let found = fs::symlink_metadata(root.join(name)).ok()?;
                Some(crc32fast::hash(format!("{} {:?}", found.len(), found.modified().ok()).as_bytes()))
            };
            Some((coord, if self == Self::Land { self.checksum_on_disk(root, coord) } else { of_props() }?))
        };
        list(root, [TILES, PROPS][self as usize]).unwrap_or_default().iter().filter_map(stamp).collect()
    }
}

/// What a tile's two files hold, not yet decoded.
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

    /// Errors name the files as in `root`.
    pub fn decode(&self, root: &Path, coord: TileCoord, step: SampleStep) -> Result<Arc<Tile>> {
        let ([land, props], path) = (&self.0, |file: TileFileKind| root.join(file.name(coord)));
        let mut tile = match land.as_ref().map_err(Clone::clone)? {
            Some(bytes) => Arc::new(
                tile_file::decode(bytes, step)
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
