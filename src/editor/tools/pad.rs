//! The Pad tool.

use glam::DVec2;
use lucide_icons::Icon;

use super::shared::outline_tool::OutlineTool;
use super::{ToolInfo, ToolMode};
use crate::edit::{Edit, Pad};
use crate::editor::{ToolContext, ToolId, landforms};
use crate::world::{Contents, HeightBlend, MaterialKey};

pub(super) const INFO: ToolInfo = ToolInfo {
    search_words: "level flat plateau foundation site",
    lesson_of: Some(ToolId::Mountain),
    ..ToolInfo::new("Pad", Icon::LandPlot, ToolMode::Landforms, "Levels an outline, and keeps it level.")
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct PadTool {
    /// Without one it takes the ground's mean height along its outline.
    pub height: Option<f32>,
    pub banks: f32,
    pub blend: HeightBlend,
    pub material: Option<MaterialKey>,
}

impl Default for PadTool {
    fn default() -> Self {
        Self { height: None, banks: Pad::DEFAULT_BANKS, blend: HeightBlend::Replace, material: None }
    }
}

impl OutlineTool for PadTool {
    fn follow_map(&mut self, contents: &Contents) {
        self.material = self.material.filter(|&key| contents.materials.get(key).is_some());
    }

    fn edit(&self, outline: Vec<DVec2>, cx: &ToolContext) -> Edit {
        let materials = &cx.map.contents_without_preview().materials;
        Edit::Pad(Pad {
            name: landforms::fresh_name("Pad", cx),
            outline,
            smooth: cx.draft.is_smooth,
            height: self.height,
            banks: Some(self.banks),
            blend: Some(self.blend),
            material: self.material.and_then(|key| materials.get(key)).map(|material| material.name.clone()),
        })
    }
}
