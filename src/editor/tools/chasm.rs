//! The Chasm tool.

use glam::DVec2;
use lucide_icons::Icon;

use super::ToolId;
use super::framework::{ToolInfo, ToolMode};
use super::shared::outline_tool::OutlineTool;
use crate::edit::{Chasm, Edit};
use crate::editor::{ToolContext, landforms};

pub(super) const INFO: ToolInfo = ToolInfo {
    lesson_of: Some(ToolId::Mountain),
    ..ToolInfo::new(
        "Chasm",
        Icon::SquareSplitHorizontal,
        ToolMode::Landforms,
        "Removes the land in an outline.",
    )
};

#[derive(Default)]
pub(crate) struct ChasmTool;

impl OutlineTool for ChasmTool {
    fn edit(&self, outline: Vec<DVec2>, cx: &ToolContext) -> Edit {
        Edit::Chasm(Chasm {
            name: landforms::fresh_name("Chasm", cx),
            outline,
            smooth: cx.draft.is_smooth,
            seed: cx.seed,
        })
    }
}
