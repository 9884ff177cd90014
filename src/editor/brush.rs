//! The brushes' settings, and the strokes that they make.

use serde::{Deserialize, Serialize};

use super::{Modifiers, ToolId};
use crate::edit::{BRUSH_RADIUS_RANGE, Brush, MAX_SECONDS, Stroke, TipShape};
use crate::world::{Attachment, MaterialKey, Materials, Sheet, TerrainFilter, round_height};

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

/// What each brush has of its own: slopes chosen for Paint would make Raise seem broken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct BrushOptions {
    pub spread: ApplyMode,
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
    /// Erode is thermal, and leaves slopes of this many degrees.
    pub talus: Option<f32>,
    pub sediment: Option<MaterialKey>,
    pub fills_holes: bool,
    pub painting: PaintMode,
    pub replaced: MaterialKey,
}

impl Default for BrushOptions {
    fn default() -> Self {
        Self {
            spread: ApplyMode::Pointer,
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
        }
    }
}

impl BrushOptions {
    fn usual(tool: ToolId) -> Self {
        let plain = Self::default();
        match tool {
            ToolId::Raise | ToolId::Lower | ToolId::Noise => Self { strength: 0.5, ..plain },
            ToolId::Erode => {
                Self { feature_size: 50.0, sediment: Some(MaterialKey::built_in("dirt")), ..plain }
            }
            ToolId::Sharpen => Self { strength: 0.4, feature_size: 12.0, ..plain },
            ToolId::Terrace => Self { metres: 6.0, ..plain },
            ToolId::Stamp => Self { tip: TipShape::Peak, metres: 16.0, ..plain },
            ToolId::Auto => Self { strength: 1.0, ..plain },
            _ => plain,
        }
    }
}

pub(crate) struct BrushSettings {
    pub radius: f32,
    pub hardness: f32,
    /// The metres inside an outline over which a brush fades in.
    pub feather: f32,
    pub sheet: Sheet,
    /// Without one, Flatten takes the height where the stroke begins.
    pub flatten_to: Option<f32>,
    pub material: MaterialKey,
    pub shows_mask: bool,
    pub makes_land: bool,
    /// The tips that have been loaded.
    pub images: Vec<Attachment>,
    manners: Vec<BrushOptions>,
}

impl Default for BrushSettings {
    fn default() -> Self {
        let mut manners = vec![BrushOptions::default(); ToolId::COUNT];
        ToolId::SHELVES[0].1.iter().for_each(|&tool| manners[tool as usize] = BrushOptions::usual(tool));
        Self {
            radius: 24.0,
            hardness: 0.2,
            feather: 12.0,
            sheet: Sheet::Ground,
            flatten_to: None,
            material: MaterialKey::ROCK,
            shows_mask: true,
            makes_land: true,
            images: Vec::new(),
            manners,
        }
    }
}

impl BrushSettings {
    pub fn of(&self, tool: ToolId) -> &BrushOptions {
        &self.manners[tool as usize]
    }

    pub fn of_mut(&mut self, tool: ToolId) -> &mut BrushOptions {
        &mut self.manners[tool as usize]
    }

    pub(super) fn resize(&mut self, steps: f32) {
        self.radius = (self.radius * 1.15_f32.powf(steps))
            .clamp(*BRUSH_RADIUS_RANGE.start(), *BRUSH_RADIUS_RANGE.end());
    }

    pub(super) fn strengthen(&mut self, tool: ToolId, steps: f32) {
        let manner = self.of_mut(tool);
        if tool == ToolId::Stamp {
            manner.metres = (manner.metres * 1.15_f32.powf(steps)).clamp(0.1, 2000.0);
        } else {
            // A trackpad's small steps must add up, and a wheel's whole ones land on round numbers.
            let twentieths = manner.strength * 20.0 + steps;
            manner.strength =
                (if steps.fract() == 0.0 { twentieths.round() } else { twentieths } / 20.0).clamp(0.01, 1.0);
        }
    }

    pub fn use_image(&mut self, tool: ToolId, image: Attachment) {
        self.of_mut(tool).tip = TipShape::Image(image.clone());
        self.images.retain(|other| *other != image);
        self.images.push(image);
    }

    pub(super) fn forget_unlisted(&mut self, materials: &Materials) {
        let is_gone = |key: &mut MaterialKey| materials.get(*key).is_none();
        let to_grass = |key: &mut MaterialKey| *key = if is_gone(key) { MaterialKey::GRASS } else { *key };
        to_grass(&mut self.material);
        for BrushOptions { on, not_on, sediment, replaced, .. } in &mut self.manners {
            [on, not_on, sediment].into_iter().for_each(|key| _ = key.take_if(is_gone));
            to_grass(replaced);
        }
    }

    /// A stroke with no path yet, which begins at this `height`; none for a tool that is no brush.
    pub(super) fn stroke(
        &self,
        tool: ToolId,
        held: Modifiers,
        height: f64,
        materials: &Materials,
    ) -> Option<Stroke> {
        let (own, acting) = (self.of(tool), tool.with(held));
        let name = |key: MaterialKey| materials.name_of(key).to_owned();
        let brush = match acting {
            ToolId::Raise => Brush::Raise,
            ToolId::Lower => Brush::Lower,
            ToolId::Smooth => Brush::Smooth,
            ToolId::Flatten => Brush::Flatten(self.flatten_to.unwrap_or(round_height(height as f32))),
            ToolId::Noise => Brush::Noise,
            ToolId::Gullies => Brush::Gullies,
            ToolId::Erode => own.talus.map_or(Brush::Erode, Brush::Thermal),
            ToolId::Sharpen => Brush::Sharpen,
            ToolId::Terrace => Brush::Terrace(own.metres),
            ToolId::Ramp => Brush::Ramp,
            ToolId::Stamp => Brush::Stamp(if held.ctrl { -own.metres } else { own.metres }),
            ToolId::Hole if own.fills_holes == held.ctrl => Brush::CutHole,
            ToolId::Hole => Brush::FillHole,
            ToolId::Auto => Brush::AutoPaint,
            ToolId::Paint => match self.painting(held) {
                PaintMode::Lay => Brush::Paint(name(self.material)),
                PaintMode::Erase => Brush::Erase(name(self.material)),
                PaintMode::Replace => Brush::Replace(name(own.replaced), name(self.material)),
            },
            _ => return None,
        };
        let TerrainFilter { slope, height, curvature, patchy, softness } = own.limits;
        let has_features =
            matches!(acting, ToolId::Noise | ToolId::Gullies | ToolId::Erode | ToolId::Sharpen);
        Some(Stroke {
            sheet: if acting == ToolId::Hole { Sheet::Ground } else { self.sheet },
            strength: self.of(acting).strength,
            // A stamp's shape has its own edge.
            hardness: if acting == ToolId::Stamp { 0.85 } else { self.hardness },
            size: has_features.then_some(own.feature_size),
            tip: own.tip.clone(),
            rotation: own.rotation,
            jitter: own.jitter,
            slope,
            height,
            curvature,
            patchy,
            softness: Some(softness).filter(|&softness| softness != TerrainFilter::NONE.softness),
            makes_land: self.makes_land && acting.can_make_land(),
            on: own.on.map(name),
            not_on: own.not_on.map(name),
            sediment: own.sediment.filter(|_| acting == ToolId::Erode).map(name),
            ..Stroke::new(brush, self.radius, Vec::new())
        })
    }

    pub(super) fn painting(&self, held: Modifiers) -> PaintMode {
        match (self.of(ToolId::Paint).painting, held.ctrl) {
            (PaintMode::Erase, true) => PaintMode::Lay,
            (_, true) => PaintMode::Erase,
            (painting, false) => painting,
        }
    }

    /// As [`Self::stroke`], for an area that it has yet to be given.
    pub(super) fn stroke_over_area(
        &self,
        tool: ToolId,
        height: f64,
        materials: &Materials,
    ) -> Option<Stroke> {
        let (own, stroke) = (self.of(tool), self.stroke(tool, Modifiers::default(), height, materials)?);
        let stroke = Stroke {
            radius: self.feather,
            size: Some(own.feature_size),
            tip: TipShape::Round,
            rotation: 0.0,
            jitter: 0.0,
            ..stroke
        };
        // They move the ground by their radius each second.
        let seconds = f64::from(own.metres / self.feather).min(MAX_SECONDS);
        let is_by_height = matches!(tool, ToolId::Raise | ToolId::Lower);
        Some(if is_by_height { Stroke { strength: 1.0, seconds: Some(seconds), ..stroke } } else { stroke })
    }
}
