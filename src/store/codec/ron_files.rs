//! The RON files that hold everything in a map but its tiles.

use std::path::Path;
use std::sync::Arc;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::salvage;
use crate::error::{Error, ErrorKind, InFile, Result, ensure};
use crate::store::{folder, text};
use crate::world::{
    Budgets, Contents, DamagedFile, Grid, ItemConflict, MapFloor, MapHeader, MapPart, Material, SampleStep,
    TileCoord,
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

/// Read first and alone, because a newer file may have fields that this version does not know.
#[derive(Deserialize)]
#[serde(rename = "Map")]
struct FormatOnly {
    format: u32,
}

/// The contents of a map's RON files, and the format that those have.
#[derive(Clone)]
pub(crate) struct RonFiles {
    pub contents: Contents,
    pub format: u32,
}

impl MapPart {
    /// The first format that must have its file.
    fn first_format(self) -> u32 {
        match self {
            Self::Header | Self::Materials | Self::Lava | Self::Look => 0,
            Self::Spawns => 2,
            Self::Splines | Self::Rules | Self::Environment => 3,
            Self::Models => 4,
            Self::Budgets => u32::MAX,
        }
    }

    /// Whether a map with these contents does without its file.
    pub(crate) fn is_omitted(self, contents: &Contents) -> bool {
        self == Self::Budgets
            && contents.budgets == Budgets::default()
            && self.conflicts(contents).next().is_none()
            && !contents.damaged.contains_key(&self)
    }

    pub(crate) fn conflicts(self, contents: &Contents) -> impl Iterator<Item = &ItemConflict> {
        contents.conflicts.iter().filter(move |rival| Self::containing(&rival.id) == self)
    }

    /// Of its file. A damaged one has the bytes that it had.
    pub(crate) fn encode(self, contents: &Contents, format: u32) -> Result<Vec<u8>> {
        if let Some(damage) = contents.damaged.get(&self) {
            return Ok(damage.bytes.to_vec());
        }
        let MapHeader { grid: Grid { origin, size: tiles, step, floor }, material_limit, slope_limit } =
            contents.header;
        let origin = (origin.x, origin.y);
        let own = match self {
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
        Ok((own? + &text::conflict_lines(self.conflicts(contents))?).into_bytes())
    }
}

impl RonFiles {
    /// What stands in for the files that are not read.
    pub fn placeholder() -> Self {
        let grid = Grid {
            origin: TileCoord::default(),
            size: IVec2::ONE,
            step: SampleStep::Metre,
            floor: MapFloor::default(),
        };
        let grass = vec![Material { name: String::new(), ..Material::built_in("grass") }];
        let look = text::from_ron(r##"(ramp: [(0, "#0c0202"), (0.5, "#c42203"), (1, "#ffb838")])"##)
            .expect("a plain look");
        Self { contents: Contents::new(grid, grass.try_into().expect("grass alone"), look), format: FORMAT }
    }

    /// Of one file, with the rest bare.
    pub fn from_part(part: MapPart, bytes: &[u8]) -> Result<Self> {
        let mut texts = Self::placeholder();
        texts.parse(part, bytes).map(|()| texts)
    }

    /// Takes in one file.
    pub(crate) fn parse(&mut self, part: MapPart, bytes: &[u8]) -> Result<()> {
        let (mut contents, text) = (self.contents.clone(), &text::decode(bytes));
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
        let checked = |rival: ItemConflict| {
            ensure!(MapPart::containing(&rival.id) == part, "the conflict is not of this file");
            Self::placeholder().contents.set(&rival.id, rival.theirs.clone())?;
            ensure!(
                rival.theirs.iter().chain(&rival.base).all(|item| item.id() == rival.id),
                "the conflict has two ids"
            );
            Ok(rival)
        };
        Arc::make_mut(&mut contents.conflicts).extend(text::conflicts_in(text, checked)?);
        self.contents = contents;
        Ok(())
    }

    /// As [`Self::parse`], but a file that the map can do without is taken as damaged. Errors name `path`.
    pub(crate) fn parse_or_salvage(&mut self, part: MapPart, bytes: &[u8], path: &Path) -> Result<()> {
        match self.parse(part, bytes).map_err(Error::into_damage).in_file(path) {
            // Both sides of the merge are in that file, and `vcs resolve` gets them back.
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

    /// Fails if the header does. Any other file that keeps the map from opening is left bare, and listed with the cause.
    pub fn read_leniently(root: &Path) -> Result<(Self, Vec<(MapPart, Error)>)> {
        Self::require_map(root)?;
        let mut texts = Self::placeholder();
        let mut read = |part: MapPart| {
            let path = root.join(part.file_name());
            match folder::read(root, part.file_name())? {
                Some(bytes) => texts.parse_or_salvage(part, &bytes, &path),
                None if texts.format < part.first_format() => Ok(()),
                None => {
                    let cause = ErrorKind::NotFound
                        .error("the file is missing; restore it from a backup or version control")
                        .in_file(&path);
                    ensure!(!part.is_essential(), cause);
                    Arc::make_mut(&mut texts.contents.damaged)
                        .insert(part, DamagedFile { cause, bytes: Arc::default() });
                    Ok(())
                }
            }
        };
        read(MapPart::Header)?;
        let unread = MapPart::ALL[1..].iter().filter_map(|&part| Some((part, read(part).err()?))).collect();
        Ok((texts, unread))
    }

    pub(crate) fn read(root: &Path) -> Result<Self> {
        let (texts, unread) = Self::read_leniently(root)?;
        unread.into_iter().next().map_or(Ok(texts), |(_, cause)| Err(cause))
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
    header.check().map(|()| (header, format))
}
