//! The Mountain tool.

use glam::DVec2;
use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::shared::outline_tool::OutlineTool;
use crate::edit::{Edit, Mountain, MountainStyle, Polygon};
use crate::editor::{ToolContext, landforms};
use crate::world::AutoPaintRules;

pub(super) const INFO: ToolInfo = ToolInfo {
    search_words: "hill peak volcano mesa",
    lesson: "Click points around the area, or drag to draw it. Change the settings while you watch the preview, and then \
             Apply.",
    ..ToolInfo::new("Mountain", Icon::MountainSnow, ToolMode::Landforms, "Raises a mountain in an outline.")
};

/// Which rules paint a mountain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MountainPaint {
    Map,
    Desert,
    Volcanic,
    Bare,
}

impl MountainPaint {
    pub fn of_style(style: MountainStyle) -> Self {
        match style {
            MountainStyle::Alpine | MountainStyle::Downs => Self::Map,
            MountainStyle::Mesa => Self::Desert,
            MountainStyle::Volcano => Self::Volcanic,
        }
    }

    /// `None` stands for the map's own.
    pub fn rules(self) -> Option<AutoPaintRules> {
        match self {
            Self::Map => None,
            Self::Desert => Some(AutoPaintRules::desert()),
            Self::Volcanic => Some(AutoPaintRules::volcanic()),
            Self::Bare => Some(AutoPaintRules(Vec::new())),
        }
    }
}

pub(crate) struct MountainTool {
    pub height: f32,
    /// Whether the height follows the outline's size.
    pub is_height_fitted: bool,
    pub style: MountainStyle,
    pub paint: MountainPaint,
}

impl Default for MountainTool {
    fn default() -> Self {
        Self {
            height: 120.0,
            is_height_fitted: true,
            style: MountainStyle::Alpine,
            paint: MountainPaint::Map,
        }
    }
}

impl MountainTool {
    /// The paint follows the style, unless there is none.
    pub fn set_style(&mut self, style: MountainStyle) {
        self.style = style;
        if self.paint != MountainPaint::Bare {
            self.paint = MountainPaint::of_style(style);
        }
    }
}

impl OutlineTool for MountainTool {
    fn edit(&self, outline: Vec<DVec2>, cx: &ToolContext) -> Edit {
        let Self { height, style, paint, .. } = *self;
        Edit::Mountain(Mountain {
            name: landforms::fresh_name("Mountain", cx),
            outline,
            smooth: cx.draft.is_smooth,
            height,
            style,
            seed: cx.seed,
            rules: paint.rules(),
        })
    }

    fn fit(&mut self, outline: &[DVec2]) {
        let steepness = match self.style {
            MountainStyle::Alpine => 0.65,
            MountainStyle::Volcano => 0.55,
            MountainStyle::Mesa => 0.35,
            MountainStyle::Downs => 0.22,
        };
        if self.is_height_fitted
            && let Ok(polygon) = Polygon::new(outline)
        {
            self.height = (steepness * polygon.largest_inscribed_circle().1).ceil();
        }
    }
}
