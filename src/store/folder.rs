//! Where a map's files lie, and what each holds.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::IVec2;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{prop_file, text, tile_file};
use crate::error::{InFile, Result, ensure, within};
use crate::world::{
    Contents, Floor, Grid, Header, LAYERS_PER_SAMPLE, MAX_HEIGHT, MAX_PATCH_MATERIALS, Step, Tile, TileCoord,
};

pub(crate) const FORMAT: u32 = 4;
pub(super) const HEADER: &str = "map.ron";
pub(super) const TILES: &str = "tiles";
pub(super) const IMAGES: &str = "images";
pub(super) const PROPS: &str = "props";
pub(super) const MODELS: &str = "models";
/// Holds what version control should ignore.
pub(super) const PRIVATE: &str = ".caldera";
const MATERIALS: &str = "materials.ron";
const LAVA: &str = "lava.ron";
const SPAWNS: &str = "spawns.ron";
pub(super) const LOOK: &str = "look.ron";
const SPLINES: &str = "splines.ron";
const RULES: &str = "rules.ron";
const OUTLOOK: &str = "outlook.ron";
const MODEL_LIST: &str = "models.ron";
pub(super) const RON_FILES: [&str; 9] =
    [HEADER, MATERIALS, MODEL_LIST, LAVA, SPAWNS, LOOK, SPLINES, RULES, OUTLOOK];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Map")]
struct HeaderFile {
    format: u32,
    origin: (i32, i32),
    tiles: IVec2,
    step: Step,
    material_limit: usize,
    #[serde(default)]
    floor: Floor,
    #[serde(default = "Header::usual_slope_limit")]
    slope_limit: f32,
}

/// Read first and alone, because a newer file may have fields that this version does not know.
#[derive(Deserialize)]
#[serde(rename = "Map")]
struct FormatOnly {
    format: u32,
}

fn parse_header(text: &str) -> Result<(Header, u32)> {
    let FormatOnly { format } = text::from_ron(text)?;
    ensure!(format <= FORMAT, "the map has format {format}, which needs a newer version of Caldera");
    let HeaderFile { origin: (x, y), tiles, step, material_limit, floor, slope_limit, .. } =
        text::from_ron(text)?;
    within("material_limit", material_limit, LAYERS_PER_SAMPLE..=MAX_PATCH_MATERIALS)?;
    within("slope_limit", slope_limit, Header::SLOPE_LIMIT)?;
    within("floor", floor.height(), -MAX_HEIGHT..=MAX_HEIGHT)?;
    Ok((
        Header {
            grid: Grid { floor, ..Grid::new(TileCoord::new(x, y), tiles, step)? },
            material_limit,
            slope_limit,
        },
        format,
    ))
}

pub(super) fn read_ron<T: DeserializeOwned>(path: &Path) -> Result<Arc<T>> {
    text::from_ron(&text::read(path)?).map(Arc::new).in_file(path)
}

fn read_if<T: DeserializeOwned + Default>(format_has_it: bool, path: &Path) -> Result<Arc<T>> {
    if format_has_it { read_ron(path) } else { Ok(Arc::default()) }
}

/// With the format that the files have.
pub(super) fn read_contents(root: &Path) -> Result<(Contents, u32)> {
    let header = root.join(HEADER);
    ensure!(root.exists(), "{}: there is no such folder", root.display());
    ensure!(header.exists(), "{}: not a map, which is a folder with a {HEADER} in it", root.display());
    let (header, format) = parse_header(&text::read(&header)?).in_file(&header)?;
    let contents = Contents {
        header,
        materials: read_ron(&root.join(MATERIALS))?,
        models: read_if(format >= 4, &root.join(MODEL_LIST))?,
        lava: read_ron(&root.join(LAVA))?,
        spawns: read_if(format >= 2, &root.join(SPAWNS))?,
        look: read_ron(&root.join(LOOK))?,
        splines: read_if(format >= 3, &root.join(SPLINES))?,
        rules: read_if(format >= 3, &root.join(RULES))?,
        outlook: read_if(format >= 3, &root.join(OUTLOOK))?,
    };
    contents.outlook.check().in_file(&root.join(OUTLOOK))?;
    Ok((contents, format))
}

/// The name and text of each RON file.
pub(super) fn contents_files(contents: &Contents) -> Result<[(&'static str, String); RON_FILES.len()]> {
    let Header { grid: Grid { origin, size, step, floor }, material_limit, slope_limit } = contents.header;
    let header = HeaderFile {
        format: FORMAT,
        origin: (origin.x, origin.y),
        tiles: size,
        step,
        material_limit,
        floor,
        slope_limit,
    };
    Ok([
        (HEADER, text::to_ron(&header, 1)?),
        (MATERIALS, text::to_ron(&contents.materials, 1)?),
        (MODEL_LIST, text::to_ron(&contents.models, 1)?),
        (LAVA, text::to_ron(&contents.lava, 1)?),
        (SPAWNS, text::to_ron(&contents.spawns, 1)?),
        (LOOK, text::to_ron(&contents.look, 2)?),
        (SPLINES, text::to_ron(&contents.splines, 3)?),
        (RULES, text::to_ron(&contents.rules, 1)?),
        (OUTLOOK, text::to_ron(&contents.outlook, 2)?),
    ])
}

/// The two files that a tile may have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum TileFile {
    Land,
    Props,
}

/// Tells one content of a file from another: its checksum, or none where there is no file.
pub(super) type Stamp = Option<[u8; 4]>;

impl TileFile {
    pub const BOTH: [Self; 2] = [Self::Land, Self::Props];

    /// Relative to the map's folder.
    pub fn name(self, TileCoord { x, y }: TileCoord) -> PathBuf {
        match self {
            Self::Land => Path::new(TILES).join(format!("{x}_{y}.tile")),
            Self::Props => Path::new(PROPS).join(format!("{x}_{y}.ron")),
        }
    }

    /// None for props that could not be read, whose file must be left as it is.
    pub fn encode(self, tile: &Tile, step: Step) -> Result<Option<Vec<u8>>> {
        match self {
            Self::Land => Ok(Some(tile_file::encode(tile, step))),
            Self::Props => tile.props.as_deref().ok().map(prop_file::encode).transpose(),
        }
    }

    pub fn stamp(self, bytes: &[u8]) -> Stamp {
        match self {
            Self::Land => bytes.last_chunk().copied(),
            Self::Props => Some(crc32fast::hash(bytes).to_le_bytes()),
        }
    }
}

/// With the stamps of its files.
pub(super) fn read_tile(root: &Path, coord: TileCoord, step: Step) -> Result<(Arc<Tile>, [Stamp; 2])> {
    let mut stamps = [None; 2];
    let mut read = |file: TileFile| {
        let path = root.join(file.name(coord));
        let bytes = path.try_exists().in_file(&path)?.then(|| text::read_bytes(&path)).transpose()?;
        stamps[file as usize] = bytes.as_deref().and_then(|bytes| file.stamp(bytes));
        Ok(bytes.map(|bytes| (bytes, path)))
    };
    let mut tile = match read(TileFile::Land)? {
        Some((bytes, path)) => Arc::new(tile_file::decode(&bytes, step).in_file(&path)?),
        None => Tile::blank(step).clone(),
    };
    if let Some(found) = Result::transpose(read(TileFile::Props)) {
        let props = found.and_then(|(bytes, path)| prop_file::decode(&bytes, coord).in_file(&path));
        Arc::make_mut(&mut tile).props = props.map(Arc::new);
    }
    Ok((tile, stamps))
}
