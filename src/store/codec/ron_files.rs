//! The RON files that hold everything in a map but its tiles.

use std::path::Path;
use std::sync::Arc;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::placeholder::placeholder_contents;
use super::salvage;
use crate::error::{Error, ErrorKind, InFile, Result, ensure};
use crate::store::{folder, text};
use crate::world::{
    Budgets, Contents, DamagedFile, Grid, ItemConflict, MapFloor, MapHeader, MapPart, SampleStep, TileCoord,
};

pub(crate) const FORMAT: u32 = 6;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Map")]
struct HeaderFile {
    format: u32,
    origin: (i32, i32),
    tiles: IVec2,
    step: SampleStep,
    material_limit: usize,
    #[serde(default)]
    floor: MapFloor,
    #[serde(default = "MapHeader::default_slope_limit")]
    slope_limit: f32,
}

/// The format version, which is parsed first and alone, because a newer file may have fields that this build does not
/// know.
#[derive(Deserialize)]
#[serde(rename = "Map")]
struct FormatOnly {
    format: u32,
}

/// The contents of a map's RON files, and their format version.
#[derive(Clone)]
pub(crate) struct RonFiles {
    pub contents: Contents,
    pub format: u32,
}

impl MapPart {
    /// The first format version in which this part's file is required.
    fn first_format(self) -> u32 {
        match self {
            Self::Header | Self::Materials | Self::Lava | Self::Look => 0,
            Self::Spawns => 2,
            Self::Splines | Self::Rules | Self::Environment => 3,
            Self::Models => 4,
            Self::Budgets => u32::MAX,
        }
    }

    /// Whether a map with these contents needs no file for this part.
    pub(crate) fn is_omitted(self, contents: &Contents) -> bool {
        self == Self::Budgets
            && contents.budgets == Budgets::default()
            && self.conflicts(contents).next().is_none()
            && !contents.damaged.contains_key(&self)
    }

    pub(crate) fn conflicts(self, contents: &Contents) -> impl Iterator<Item = &ItemConflict> {
        contents.conflicts.iter().filter(move |conflict| Self::containing(&conflict.id) == self)
    }

    /// Encodes this part's file. A damaged file keeps its original bytes.
    pub(crate) fn encode(self, contents: &Contents, format: u32) -> Result<Vec<u8>> {
        if let Some(damage) = contents.damaged.get(&self) {
            return Ok(damage.bytes.to_vec());
        }
        let MapHeader { grid: Grid { origin, size: tiles, step, floor }, material_limit, slope_limit } =
            contents.header;
        let origin = (origin.x, origin.y);
        let body = match self {
            Self::Header => text::to_ron(
                &HeaderFile { format, origin, tiles, step, material_limit, floor, slope_limit },
                1,
            ),
            Self::Materials => text::to_ron(&contents.materials, 1),
            Self::Models => text::to_ron(&contents.models, 1),
            Self::Lava => text::to_ron(&contents.lava, 1),
            Self::Spawns => text::to_ron(&contents.spawns, 1),
            Self::Look => text::to_ron(&contents.look, 2),
            Self::Splines => text::to_ron(&contents.splines, 3),
            Self::Rules => text::to_ron(&contents.rules, 1),
            Self::Environment => text::to_ron(&contents.environment, 2),
            Self::Budgets => text::to_ron(&contents.budgets, 1),
        };
        Ok((body? + &text::conflict_lines(self.conflicts(contents))?).into_bytes())
    }
}

impl RonFiles {
    /// Placeholder contents, which stand in for files that have not been read.
    pub fn placeholder() -> Self {
        Self { contents: placeholder_contents(), format: FORMAT }
    }

    /// Parses one file, with placeholders for the rest.
    pub fn from_part(part: MapPart, bytes: &[u8]) -> Result<Self> {
        let mut ron_files = Self::placeholder();
        ron_files.parse(part, bytes)?;
        Ok(ron_files)
    }

    /// Parses one file into these contents.
    pub(crate) fn parse(&mut self, part: MapPart, bytes: &[u8]) -> Result<()> {
        let mut contents = self.contents.clone();
        let text = &text::decode(bytes);
        let parsed = match part {
            MapPart::Header => parse_header(text).map(|found| (contents.header, self.format) = found),
            MapPart::Materials => text::from_ron(text).map(|found| contents.materials = found),
            MapPart::Models => text::from_ron(text).map(|found| contents.models = found),
            MapPart::Lava => text::from_ron(text).map(|found| contents.lava = found),
            MapPart::Spawns => text::from_ron(text).map(|found| contents.spawns = found),
            MapPart::Look => text::from_ron(text).map(|found| contents.look = found),
            MapPart::Splines => text::from_ron(text).map(|found| contents.splines = found),
            MapPart::Rules => text::from_ron(text).map(|found| contents.rules = found),
            MapPart::Environment => text::from_ron(text).map(|found| contents.environment = found),
            MapPart::Budgets => text::from_ron(text).map(|found| contents.budgets = found),
        };
        if let Err(cause) = parsed {
            contents = salvage::repair_line_merge(part, text, contents).ok_or(cause)?;
        }
        contents.environment.check().and(contents.budgets.check())?;
        let validate = |conflict: ItemConflict| {
            ensure!(MapPart::containing(&conflict.id) == part, "the conflict belongs to another file");
            Self::placeholder().contents.set(&conflict.id, conflict.theirs.clone())?;
            ensure!(
                conflict.theirs.iter().chain(&conflict.base).all(|item| item.id() == conflict.id),
                "the conflict has two ids"
            );
            Ok(conflict)
        };
        Arc::make_mut(&mut contents.conflicts).extend(text::conflicts_in(text, validate)?);
        self.contents = contents;
        Ok(())
    }

    /// Like [`Self::parse`], but a non-essential file that fails to parse is salvaged and marked as damaged. Errors
    /// name `path`.
    pub(crate) fn parse_or_salvage(&mut self, part: MapPart, bytes: &[u8], path: &Path) -> Result<()> {
        match self.parse(part, bytes).map_err(Error::into_damage).in_file(path) {
            // A file with conflict markers is not salvaged: it holds both sides, and `vcs resolve` recovers them.
            Err(cause) if !part.is_essential() && !text::has_conflict_markers(bytes) => {
                salvage::load_readable_items(part, &text::decode(bytes), &mut self.contents);
                Arc::make_mut(&mut self.contents.damaged)
                    .insert(part, DamagedFile { cause, bytes: bytes.into() });
                Ok(())
            }
            outcome => outcome,
        }
    }

    pub fn require_map(root: &Path) -> Result<()> {
        let header = MapPart::Header.file_name();
        ensure!(root.exists(), ErrorKind::NotFound.error("there is no such folder").in_file(root));
        ensure!(
            root.join(header).exists(),
            ErrorKind::NotFound
                .error(format_args!("not a map, which is a folder with a {header} in it"))
                .in_file(root)
        );
        Ok(())
    }

    /// Reads all the RON files, and fails only if the header does. Any other file that would keep the map from opening
    /// stays a placeholder, and is returned with its error.
    pub fn read_leniently(root: &Path) -> Result<(Self, Vec<(MapPart, Error)>)> {
        Self::require_map(root)?;
        let mut ron_files = Self::placeholder();
        let mut read = |part: MapPart| {
            let path = root.join(part.file_name());
            match folder::read(root, part.file_name())? {
                Some(bytes) => ron_files.parse_or_salvage(part, &bytes, &path),
                None if ron_files.format < part.first_format() => Ok(()),
                None => {
                    let cause = ErrorKind::NotFound
                        .error("the file is missing; restore it from a backup or version control")
                        .in_file(&path);
                    ensure!(!part.is_essential(), cause);
                    Arc::make_mut(&mut ron_files.contents.damaged)
                        .insert(part, DamagedFile { cause, bytes: Arc::default() });
                    Ok(())
                }
            }
        };
        read(MapPart::Header)?;
        let failures = MapPart::ALL[1..].iter().filter_map(|&part| Some((part, read(part).err()?))).collect();
        Ok((ron_files, failures))
    }

    pub(crate) fn read(root: &Path) -> Result<Self> {
        let (ron_files, failures) = Self::read_leniently(root)?;
        if let Some((_, cause)) = failures.into_iter().next() {
            return Err(cause);
        }
        Ok(ron_files)
    }
}

fn parse_header(text: &str) -> Result<(MapHeader, u32)> {
    let FormatOnly { format } = text::from_ron(text)?;
    ensure!(
        format <= FORMAT,
        ErrorKind::NewerFormat
            .error(format_args!("the map has format {format}, which needs a newer version of Caldera"))
    );
    let HeaderFile { origin: (x, y), tiles, step, material_limit, floor, slope_limit, .. } =
        text::from_ron(text)?;
    let header = MapHeader {
        grid: Grid { floor, ..Grid::new(TileCoord::new(x, y), tiles, step)? },
        material_limit,
        slope_limit,
    };
    header.check()?;
    Ok((header, format))
}
