//! The settings of the tools that make landforms.

use glam::DVec2;

use crate::edit::{CopyLand, Edit, Island, Mountain, MountainStyle, Polygon, River, Road};
use crate::world::{AutoPaintRules, MaterialKey, Materials};

/// Which rules paint a mountain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MountainPaint {
    Map,
    Desert,
    Volcanic,
    Bare,
}

pub(crate) struct MountainSettings {
    pub height: f32,
    /// Whether the height follows the outline's size.
    pub is_height_fitted: bool,
    pub style: MountainStyle,
    pub palette: MountainPaint,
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
                style: MountainStyle::Alpine,
                palette: MountainPaint::Map,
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
            MountainStyle::Alpine => 0.65,
            MountainStyle::Volcano => 0.55,
            MountainStyle::Mesa => 0.35,
            MountainStyle::Downs => 0.22,
        };
        if let Some(polygon) = Polygon::new(outline).ok().filter(|_| self.is_height_fitted) {
            self.height = (steepness * polygon.largest_inscribed_circle().1).ceil();
        }
    }

    pub fn set_style(&mut self, style: MountainStyle) {
        self.style = style;
        self.palette = match style {
            _ if self.palette == MountainPaint::Bare => MountainPaint::Bare,
            MountainStyle::Alpine | MountainStyle::Downs => MountainPaint::Map,
            MountainStyle::Mesa => MountainPaint::Desert,
            MountainStyle::Volcano => MountainPaint::Volcanic,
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
            MountainPaint::Map => None,
            MountainPaint::Desert => Some(AutoPaintRules::desert()),
            MountainPaint::Volcanic => Some(AutoPaintRules::volcanic()),
            MountainPaint::Bare => Some(AutoPaintRules(Vec::new())),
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
