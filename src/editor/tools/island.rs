//! The Island tool.

use glam::DVec2;
use lucide_icons::Icon;

use super::ToolId;
use super::framework::{ToolInfo, ToolMode};
use super::shared::outline_tool::OutlineTool;
use crate::edit::{Edit, Island};
use crate::editor::{ToolContext, landforms};

pub(super) const INFO: ToolInfo = ToolInfo {
    lesson_of: Some(ToolId::Mountain),
    ..ToolInfo::new("Island", Icon::Cloud, ToolMode::Landforms, "Makes a floating island in an outline.")
};

pub(crate) struct IslandTool {
    pub depth: f32,
    pub height: Option<f32>,
    pub gap: Option<f32>,
}

impl Default for IslandTool {
    fn default() -> Self {
        Self { depth: 60.0, height: None, gap: None }
    }
}

impl OutlineTool for IslandTool {
    fn edit(&self, outline: Vec<DVec2>, cx: &ToolContext) -> Edit {
        let Self { depth, height, gap } = *self;
        Edit::Island(Island {
            name: landforms::fresh_name("Island", cx),
            outline,
            smooth: cx.draft.is_smooth,
            depth,
            seed: cx.seed,
            height,
            gap,
        })
    }
}
