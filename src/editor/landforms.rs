//! The settings of the tools that make landforms.

use glam::DVec2;

use crate::edit::{CopyLand, Edit, Island, Mountain, Polygon, River, Road, Style};
use crate::world::{MaterialKey, Materials, Rules};

/// Which rules paint a mountain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Palette {
    Map,
    Desert,
    Volcanic,
    Bare,
}

pub(crate) struct MountainSettings {
    pub height: f32,
    /// Whether the height follows the outline's size.
    pub is_height_fitted: bool,
    pub style: Style,
    pub palette: Palette,
}

pub(crate) struct IslandSettings {
    pub depth: f32,
    pub height: Option<f32>,
    pub gap: Option<f32>,
}

pub(crate) struct PasteSettings {
    pub turn: f32,
    pub lift: f32,
    pub feather: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct BedSettings {
    pub width: f32,
    pub banks: f32,
    pub material: MaterialKey,
}

pub(crate) struct Landforms {
    /// Of the next mountain, island, chasm, stamp, or brush over an area.
    pub seed: u64,
    pub mountain: MountainSettings,
    pub island: IslandSettings,
    pub paste: PasteSettings,
    pub road: BedSettings,
    pub river: BedSettings,
    pub river_depth: f32,
    pub river_has_lava: bool,
}

impl Default for Landforms {
    fn default() -> Self {
        Self {
            seed: 1,
            mountain: MountainSettings {
                height: 120.0,
                is_height_fitted: true,
                style: Style::Alpine,
                palette: Palette::Map,
            },
            island: IslandSettings { depth: 60.0, height: None, gap: None },
            paste: PasteSettings { turn: 0.0, lift: 0.0, feather: 12.0 },
            road: BedSettings { width: 6.0, banks: 6.0, material: MaterialKey::built_in("gravel") },
            river: BedSettings { width: 10.0, banks: 10.0, material: MaterialKey::built_in("basalt") },
            river_depth: 3.0,
            river_has_lava: true,
        }
    }
}

impl MountainSettings {
    pub(super) fn fit_height(&mut self, outline: &[DVec2]) {
        let steepness = match self.style {
            Style::Alpine => 0.65,
            Style::Volcano => 0.55,
            Style::Mesa => 0.35,
            Style::Downs => 0.22,
        };
        if let Some(polygon) = Polygon::new(outline).ok().filter(|_| self.is_height_fitted) {
            self.height = (steepness * polygon.heart().1).ceil();
        }
    }

    pub fn set_style(&mut self, style: Style) {
        self.style = style;
        self.palette = match style {
            _ if self.palette == Palette::Bare => Palette::Bare,
            Style::Alpine | Style::Downs => Palette::Map,
            Style::Mesa => Palette::Desert,
            Style::Volcano => Palette::Volcanic,
        };
    }
}

impl Landforms {
    pub(super) fn forget_unlisted(&mut self, materials: &Materials) {
        for bed in
            [&mut self.road, &mut self.river].into_iter().filter(|bed| materials.get(bed.material).is_none())
        {
            bed.material = MaterialKey::GRASS;
        }
    }

    pub(super) fn mountain(&self, outline: Vec<DVec2>) -> Edit {
        let MountainSettings { height, style, palette, .. } = self.mountain;
        let rules = match palette {
            Palette::Map => None,
            Palette::Desert => Some(Rules::desert()),
            Palette::Volcanic => Some(Rules::volcanic()),
            Palette::Bare => Some(Rules(Vec::new())),
        };
        Edit::Mountain(Mountain { outline, height, style, seed: self.seed, rules })
    }

    pub(super) fn island(&self, outline: Vec<DVec2>) -> Edit {
        let IslandSettings { depth, height, gap } = self.island;
        Edit::Island(Island { outline, depth, seed: self.seed, height, gap })
    }

    pub(super) fn paste(&self, outline: Vec<DVec2>, to: DVec2) -> CopyLand {
        let PasteSettings { turn, lift, feather } = self.paste;
        CopyLand { outline, to, turn, lift, feather }
    }

    pub(super) fn road(&self, path: Vec<DVec2>, materials: &Materials) -> Edit {
        let BedSettings { width, banks, material } = self.road;
        let material = Some(materials.name_of(material).into());
        Edit::Road(Road { name: String::new(), path, width, banks: Some(banks), material })
    }

    pub(super) fn river(&self, path: Vec<DVec2>, materials: &Materials) -> Edit {
        let BedSettings { width, banks, material } = self.river;
        Edit::River(River {
            name: String::new(),
            path,
            width,
            banks: Some(banks),
            material: Some(materials.name_of(material).into()),
            depth: self.river_depth,
            lava: self.river_has_lava,
        })
    }
}
