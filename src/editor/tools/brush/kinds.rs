//! What sets each brush apart.

use lucide_icons::Icon;

use super::{BrushOptions, BrushTool, PaintMode};
use crate::edit::{Brush, TipShape};
use crate::editor::tools::ToolId;
use crate::editor::tools::framework::{ToolInfo, ToolMode};
use crate::world::{MaterialKey, Materials, round_height};

/// How a brush is put on the terrain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BrushGesture {
    /// By dragging, or over an outline or the whole map.
    Stroke,
    /// Between two points.
    Line,
    Click,
}

/// What a brush may depend on when a stroke begins.
pub(crate) struct BrushInput<'a> {
    pub tool: &'a BrushTool,
    pub options: &'a BrushOptions,
    pub materials: &'a Materials,
    /// Ctrl is held.
    pub is_inverted: bool,
    /// The height where the stroke begins.
    pub height: f64,
}

pub(crate) struct BrushKind {
    pub brush: fn(BrushInput) -> Brush,
    pub defaults: fn() -> BrushOptions,
    pub gesture: BrushGesture,
    /// What the status bar says of a drag. Without one it gives the brush's name.
    pub verb: Option<&'static str>,
    /// The brush that Ctrl turns it into.
    pub inverse: Option<ToolId>,
    pub has_strength: bool,
    pub has_hardness: bool,
    pub has_feature_size: bool,
    /// Whether it can build out into a gap.
    pub can_make_land: bool,
    /// Whether it can work on the underside.
    pub has_sheet: bool,
}

impl BrushKind {
    pub(super) const PLAIN: Self = Self {
        brush: |_| Brush::Raise,
        defaults: BrushOptions::default,
        gesture: BrushGesture::Stroke,
        verb: None,
        inverse: None,
        has_strength: true,
        has_hardness: true,
        has_feature_size: false,
        can_make_land: false,
        has_sheet: true,
    };
}

const fn sculpting(name: &'static str, icon: Icon, purpose: &'static str) -> ToolInfo {
    ToolInfo { lesson_of: Some(ToolId::Raise), ..ToolInfo::new(name, icon, ToolMode::Sculpt, purpose) }
}

fn half_strength() -> BrushOptions {
    BrushOptions { strength: 0.5, ..BrushOptions::default() }
}

pub(crate) const RAISE: ToolInfo = ToolInfo {
    keys: &["1"],
    lesson: "Drag on the ground to sculpt it; Ctrl inverts, and Shift smooths.",
    brush: Some(BrushKind {
        brush: |_| Brush::Raise,
        defaults: half_strength,
        inverse: Some(ToolId::Lower),
        can_make_land: true,
        ..BrushKind::PLAIN
    }),
    ..sculpting("Raise", Icon::ArrowUpFromLine, "Builds the ground up.")
};

pub(crate) const LOWER: ToolInfo = ToolInfo {
    keys: &["2"],
    brush: Some(BrushKind {
        brush: |_| Brush::Lower,
        defaults: half_strength,
        inverse: Some(ToolId::Raise),
        can_make_land: true,
        ..BrushKind::PLAIN
    }),
    ..sculpting("Lower", Icon::ArrowDownToLine, "Digs the ground out.")
};

pub(crate) const SMOOTH: ToolInfo = ToolInfo {
    keys: &["3"],
    brush: Some(BrushKind { brush: |_| Brush::Smooth, ..BrushKind::PLAIN }),
    ..sculpting("Smooth", Icon::Spline, "Evens out bumps and edges.")
};

pub(crate) const FLATTEN: ToolInfo = ToolInfo {
    keys: &["4"],
    brush: Some(BrushKind {
        brush: |input| Brush::Flatten(input.tool.flatten_to.unwrap_or(round_height(input.height as f32))),
        ..BrushKind::PLAIN
    }),
    ..sculpting("Flatten", Icon::FoldVertical, "Brings the ground to one height.")
};

pub(crate) const NOISE: ToolInfo = ToolInfo {
    keys: &["6"],
    brush: Some(BrushKind {
        brush: |_| Brush::Noise,
        defaults: half_strength,
        verb: Some("roughen"),
        has_feature_size: true,
        ..BrushKind::PLAIN
    }),
    ..sculpting("Noise", Icon::Activity, "Roughens the ground.")
};

pub(crate) const GULLIES: ToolInfo = ToolInfo {
    keys: &["7"],
    brush: Some(BrushKind {
        brush: |_| Brush::Gullies,
        verb: Some("cut gullies"),
        has_feature_size: true,
        ..BrushKind::PLAIN
    }),
    ..sculpting("Gullies", Icon::GitFork, "Cuts branching gullies down slopes.")
};

pub(crate) const ERODE: ToolInfo = ToolInfo {
    keys: &["0"],
    search_words: "erosion hydraulic thermal weathering",
    brush: Some(BrushKind {
        brush: |input| input.options.talus.map_or(Brush::Erode, Brush::Thermal),
        defaults: || BrushOptions {
            feature_size: 50.0,
            sediment: Some(MaterialKey::built_in("dirt")),
            ..BrushOptions::default()
        },
        has_feature_size: true,
        ..BrushKind::PLAIN
    }),
    ..sculpting("Erode", Icon::Droplets, "Wears slopes, and leaves sediment.")
};

pub(crate) const SHARPEN: ToolInfo = ToolInfo {
    brush: Some(BrushKind {
        brush: |_| Brush::Sharpen,
        defaults: || BrushOptions { strength: 0.4, feature_size: 12.0, ..BrushOptions::default() },
        has_feature_size: true,
        ..BrushKind::PLAIN
    }),
    ..sculpting("Sharpen", Icon::Triangle, "Brings out ridges and edges.")
};

pub(crate) const TERRACE: ToolInfo = ToolInfo {
    brush: Some(BrushKind {
        brush: |input| Brush::Terrace(input.options.metres),
        defaults: || BrushOptions { metres: 6.0, ..BrushOptions::default() },
        ..BrushKind::PLAIN
    }),
    ..sculpting("Terrace", Icon::ChartNoAxesColumnIncreasing, "Cuts slopes into steps.")
};

pub(crate) const RAMP: ToolInfo = ToolInfo {
    lesson: "Drag from one point to the other, or click each end.",
    brush: Some(BrushKind {
        brush: |_| Brush::Ramp,
        gesture: BrushGesture::Line,
        has_strength: false,
        ..BrushKind::PLAIN
    }),
    ..ToolInfo::new("Ramp", Icon::TriangleRight, ToolMode::Sculpt, "Joins two points by an even slope.")
};

pub(crate) const STAMP: ToolInfo = ToolInfo {
    lesson: "Choose a shape on the right, and click the ground. Hold Ctrl to press it in.",
    brush: Some(BrushKind {
        brush: |input| {
            Brush::Stamp(if input.is_inverted { -input.options.metres } else { input.options.metres })
        },
        defaults: || BrushOptions { tip: TipShape::Peak, metres: 16.0, ..BrushOptions::default() },
        gesture: BrushGesture::Click,
        has_strength: false,
        has_hardness: false,
        can_make_land: true,
        ..BrushKind::PLAIN
    }),
    ..ToolInfo::new("Stamp", Icon::Stamp, ToolMode::Sculpt, "Presses a shape into the ground.")
};

pub(crate) const PAINT: ToolInfo = ToolInfo {
    keys: &["5"],
    search_words: "texture splat layers",
    lesson: "Choose a material on the right, and drag. A 32 m patch holds four; a fifth replaces the least used.",
    brush: Some(BrushKind {
        brush: |input| {
            let name = |key| input.materials.name_of(key).to_owned();
            match input.options.painting.inverted_if(input.is_inverted) {
                PaintMode::Lay => Brush::Paint(name(input.tool.material)),
                PaintMode::Erase => Brush::Erase(name(input.tool.material)),
                PaintMode::Replace => Brush::Replace(name(input.options.replaced), name(input.tool.material)),
            }
        },
        ..BrushKind::PLAIN
    }),
    ..ToolInfo::new("Paint", Icon::Paintbrush, ToolMode::Paint, "Paints a material on the ground.")
};

pub(crate) const AUTO_PAINT: ToolInfo = ToolInfo {
    search_words: "texture splat layers",
    lesson: "Drag to paint by slope and height, or choose Whole map on the right. The rules are saved with the map.",
    brush: Some(BrushKind {
        brush: |_| Brush::AutoPaint,
        defaults: || BrushOptions { strength: 1.0, ..BrushOptions::default() },
        ..BrushKind::PLAIN
    }),
    ..ToolInfo::new(
        "Auto-paint",
        Icon::WandSparkles,
        ToolMode::Paint,
        "Paints by slope, height and curvature.",
    )
};

pub(crate) const HOLE: ToolInfo = ToolInfo {
    search_words: "cave tunnel",
    lesson: "Drag on the ground to cut a hole, and with Ctrl to fill one.",
    brush: Some(BrushKind {
        brush: |input| {
            if input.options.fills_holes == input.is_inverted { Brush::CutHole } else { Brush::FillHole }
        },
        has_strength: false,
        has_hardness: false,
        has_sheet: false,
        ..BrushKind::PLAIN
    }),
    ..ToolInfo::new("Hole", Icon::CircleDashed, ToolMode::Paint, "Cuts openings, and fills them again.")
};

pub(crate) const TINT: ToolInfo = ToolInfo {
    search_words: "colour color autumn season wash",
    lesson: "Choose a colour on the right, and drag. It uses no material slot, and trees take it too. Ctrl erases it.",
    brush: Some(BrushKind {
        brush: |input| match input.options.painting.inverted_if(input.is_inverted) {
            PaintMode::Erase => Brush::EraseTint,
            PaintMode::Lay | PaintMode::Replace => Brush::Tint(input.options.tint),
        },
        defaults: || BrushOptions { strength: 0.4, ..BrushOptions::default() },
        has_sheet: false,
        ..BrushKind::PLAIN
    }),
    ..ToolInfo::new("Tint", Icon::Palette, ToolMode::Paint, "Colours the ground, and the trees on it.")
};

pub(crate) const ERASE_LAYER: ToolInfo = ToolInfo {
    search_words: "eraser remove revert",
    lesson: "Choose a layer under Layers, and drag to erase its sculpting, paint, tint and props.",
    brush: Some(BrushKind { brush: |_| Brush::EraseLayer, has_sheet: false, ..BrushKind::PLAIN }),
    ..ToolInfo::new("Erase Layer", Icon::Eraser, ToolMode::Paint, "Erases the chosen layer's work.")
};
