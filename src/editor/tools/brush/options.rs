//! The settings that each brush has of its own. Presets hold them, so their serialised names are fixed.

use serde::{Deserialize, Serialize};

use crate::edit::{Stroke, TipShape};
use crate::lava::Colour;
use crate::world::{MaterialKey, Materials, TerrainFilter};

/// Where a brush is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ApplyMode {
    Pointer,
    Outline,
    WholeMap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum PaintMode {
    Lay,
    Erase,
    Replace,
}

impl PaintMode {
    pub(super) fn inverted_if(self, is_inverted: bool) -> Self {
        match (self, is_inverted) {
            (_, false) => self,
            (Self::Erase, true) => Self::Lay,
            (Self::Lay | Self::Replace, true) => Self::Erase,
        }
    }
}

/// Each brush has its own options, because slopes chosen for Paint would make Raise seem broken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct BrushOptions {
    #[serde(rename = "spread")]
    pub apply_mode: ApplyMode,
    pub strength: f32,
    pub feature_size: f32,
    /// The height of a terrace, of a stamp, or of what Raise and Lower do to an area.
    pub metres: f32,
    pub tip: TipShape,
    pub rotation: f32,
    pub jitter: f32,
    pub limits: TerrainFilter,
    pub on: Option<MaterialKey>,
    pub not_on: Option<MaterialKey>,
    /// With this, Erode is thermal and leaves slopes of this many degrees.
    pub talus: Option<f32>,
    pub sediment: Option<MaterialKey>,
    pub fills_holes: bool,
    pub painting: PaintMode,
    pub replaced: MaterialKey,
    pub tint: Colour,
    pub keeps_hand_paint: bool,
}

impl Default for BrushOptions {
    fn default() -> Self {
        Self {
            apply_mode: ApplyMode::Pointer,
            strength: 0.8,
            feature_size: 20.0,
            metres: 10.0,
            tip: TipShape::Round,
            rotation: 0.0,
            jitter: 0.0,
            limits: TerrainFilter::NONE,
            on: None,
            not_on: None,
            talus: None,
            sediment: None,
            fills_holes: false,
            painting: PaintMode::Lay,
            replaced: MaterialKey::GRASS,
            tint: Colour([0xb0, 0x7c, 0x38]),
            keeps_hand_paint: false,
        }
    }
}

impl BrushOptions {
    /// Gives a stroke these options' mask.
    pub fn masked(&self, stroke: Stroke, materials: &Materials) -> Stroke {
        let TerrainFilter { slope, height, curvature, patchy, softness } = self.limits;
        let name = |key: MaterialKey| materials.name_of(key).to_owned();
        Stroke {
            slope,
            height,
            curvature,
            patchy,
            softness: (softness != TerrainFilter::NONE.softness).then_some(softness),
            on: self.on.map(name),
            not_on: self.not_on.map(name),
            ..stroke
        }
    }

    pub fn forget_unlisted(&mut self, materials: &Materials) {
        for key in [&mut self.on, &mut self.not_on, &mut self.sediment] {
            key.take_if(|key| materials.get(*key).is_none());
        }
        if materials.get(self.replaced).is_none() {
            self.replaced = MaterialKey::GRASS;
        }
    }
}
