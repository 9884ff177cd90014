//! The RON files that hold everything in a map but its tiles.

use std::path::Path;
use std::sync::Arc;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{folder, text};
use crate::error::{Error, InFile, Result, ensure};
use crate::world::{Budgets, Contents, Floor, Grid, Header, ItemId, Material, Rival, Step, TileCoord};

pub(crate) const FORMAT: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Header,
    Materials,
    Models,
    Lava,
    Spawns,
    Look,
    Splines,
    Rules,
    Outlook,
    Budgets,
}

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

/// The contents of a map's RON files, and the format that those have.
#[derive(Clone)]
pub(crate) struct Texts {
    pub contents: Contents,
    pub format: u32,
}

impl Part {
    /// The header comes first: it says which others there are.
    pub const ALL: [Self; 10] = {
        use Part::*;
        [Header, Materials, Models, Lava, Spawns, Look, Splines, Rules, Outlook, Budgets]
    };

    /// Its file, and the first format that must have it.
    fn row(self) -> (&'static str, u32) {
        match self {
            Self::Header => ("map.ron", 0),
            Self::Materials => ("materials.ron", 0),
            Self::Models => ("models.ron", 4),
            Self::Lava => ("lava.ron", 0),
            Self::Spawns => ("spawns.ron", 2),
            Self::Look => ("look.ron", 0),
            Self::Splines => ("splines.ron", 3),
            Self::Rules => ("rules.ron", 3),
            Self::Outlook => ("outlook.ron", 3),
            Self::Budgets => ("budgets.ron", u32::MAX),
        }
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn holding(id: &ItemId) -> Self {
        match id {
            ItemId::Bounds | ItemId::Step | ItemId::Floor | ItemId::MaterialLimit | ItemId::SlopeLimit => {
                Self::Header
            }
            ItemId::Material(_) => Self::Materials,
            ItemId::Model(_) => Self::Models,
            ItemId::Shape(_) => Self::Lava,
            ItemId::Spawn(_) => Self::Spawns,
            ItemId::Spline(_) => Self::Splines,
            ItemId::Look => Self::Look,
            ItemId::Rules => Self::Rules,
            ItemId::Daylight | ItemId::Bookmark(_) => Self::Outlook,
            ItemId::Budgets => Self::Budgets,
        }
    }

    /// Whether a map with these contents does without its file.
    pub(super) fn is_left_out(self, contents: &Contents) -> bool {
        self == Self::Budgets
            && contents.budgets == Budgets::default()
            && self.rivals(contents).next().is_none()
    }

    pub(super) fn rivals(self, contents: &Contents) -> impl Iterator<Item = &Rival> {
        contents.rivals.iter().filter(move |rival| Self::holding(&rival.id) == self)
    }

    pub(super) fn text(self, contents: &Contents, format: u32) -> Result<String> {
        let Header { grid: Grid { origin, size: tiles, step, floor }, material_limit, slope_limit } =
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
            Self::Outlook => text::to_ron(&contents.outlook, 2),
            Self::Budgets => text::to_ron(&contents.budgets, 1),
        };
        Ok(own? + &text::conflict_lines(self.rivals(contents))?)
    }
}

impl Texts {
    /// What stands in for the files that are not read.
    pub fn bare() -> Self {
        let grid = Grid {
            origin: TileCoord::default(),
            size: IVec2::ONE,
            step: Step::Metre,
            floor: Floor::default(),
        };
        let grass = vec![Material { name: String::new(), ..Material::built_in("grass") }];
        let look = text::from_ron(r##"(ramp: [(0, "#000000")])"##).expect("a plain look");
        Self { contents: Contents::new(grid, grass.try_into().expect("grass alone"), look), format: FORMAT }
    }

    /// Takes in one file's text.
    pub(super) fn parse(&mut self, part: Part, text: &str) -> Result<()> {
        let mut contents = self.contents.clone();
        match part {
            Part::Header => (contents.header, self.format) = parse_header(text)?,
            Part::Materials => contents.materials = text::from_ron(text)?,
            Part::Models => contents.models = text::from_ron(text)?,
            Part::Lava => contents.lava = text::from_ron(text)?,
            Part::Spawns => contents.spawns = text::from_ron(text)?,
            Part::Look => contents.look = text::from_ron(text)?,
            Part::Splines => contents.splines = text::from_ron(text)?,
            Part::Rules => contents.rules = text::from_ron(text)?,
            Part::Outlook => contents.outlook = text::from_ron(text)?,
            Part::Budgets => contents.budgets = text::from_ron(text)?,
        }
        contents.outlook.check().and(contents.budgets.check())?;
        let checked = |rival: Rival| {
            let is_whole = rival.theirs.as_ref().is_none_or(|item| item.id() == rival.id);
            ensure!(
                is_whole && Part::holding(&rival.id) == part,
                "the conflict is not of this file, or has two ids"
            );
            Self::bare().contents.set(&rival.id, rival.theirs.clone()).map(|()| rival)
        };
        Arc::make_mut(&mut contents.rivals).extend(text::conflicts_in(text, checked)?);
        self.contents = contents;
        Ok(())
    }

    pub fn require_map(root: &Path) -> Result<()> {
        let header = Part::Header.name();
        ensure!(root.exists(), "{}: there is no such folder", root.display());
        ensure!(
            root.join(header).exists(),
            "{}: not a map, which is a folder with a {header} in it",
            root.display()
        );
        Ok(())
    }

    /// Fails if the header does. Any other file that cannot be read is left bare, and listed with the cause.
    pub fn read_leniently(root: &Path) -> Result<(Self, Vec<(Part, Error)>)> {
        Self::require_map(root)?;
        let mut texts = Self::bare();
        let mut read = |part: Part| {
            let path = folder::inside(root, part.name())?;
            if texts.format < part.row().1 && !(part == Part::Budgets && path.exists()) {
                return Ok(());
            }
            texts.parse(part, &text::read(&path)?).in_file(&path)
        };
        read(Part::Header)?;
        let unread = Part::ALL[1..].iter().filter_map(|&part| Some((part, read(part).err()?))).collect();
        Ok((texts, unread))
    }

    pub(super) fn read(root: &Path) -> Result<Self> {
        let (texts, unread) = Self::read_leniently(root)?;
        unread.into_iter().next().map_or(Ok(texts), |(_, cause)| Err(cause))
    }
}

fn parse_header(text: &str) -> Result<(Header, u32)> {
    let FormatOnly { format } = text::from_ron(text)?;
    ensure!(format <= FORMAT, "the map has format {format}, which needs a newer version of Caldera");
    let HeaderFile { origin: (x, y), tiles, step, material_limit, floor, slope_limit, .. } =
        text::from_ron(text)?;
    let header = Header {
        grid: Grid { floor, ..Grid::new(TileCoord::new(x, y), tiles, step)? },
        material_limit,
        slope_limit,
    };
    header.check().map(|()| (header, format))
}
