//! The Area tool, which drags out the work area.

use glam::{DVec2, DVec3};
use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::shared::DragThreshold;
use super::{CANCEL, Drag, Hint, Tool, hints};
use crate::editor::{OpenMap, Request, ToolContext};
use crate::world::WorkArea;

pub(super) const INFO: ToolInfo = ToolInfo {
    lesson: "Drag a rectangle. No edit will change anything outside it.",
    ..ToolInfo::new("Area", Icon::SquareDashed, ToolMode::World, "Keeps every edit to one rectangle.")
};

#[derive(Default)]
pub(crate) struct AreaTool {
    dragged: Option<WorkArea>,
}

impl AreaTool {
    /// The area that is being dragged out, or else the map's.
    pub fn shown(&self, map: &OpenMap) -> Option<WorkArea> {
        self.dragged.or(map.work_area())
    }
}

impl Tool for AreaTool {
    fn hints(&self, _cx: &ToolContext) -> Vec<Hint> {
        hints(&[("Drag", "set the work area")])
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        let from = cx.view.controller.pivot_on(cx.view.pointer_ray()?, cx.map.committed());
        Some(Box::new(AreaDrag { from, threshold: DragThreshold::new(cx) }))
    }

    fn deactivate(&mut self) {
        self.dragged = None;
    }
}

struct AreaDrag {
    from: DVec3,
    threshold: DragThreshold,
}

impl Drag<AreaTool> for AreaDrag {
    fn update(&mut self, tool: &mut AreaTool, cx: &mut ToolContext) {
        // Outside the active region, the pointer meets a level plane.
        let to = cx.view.hover.or_else(|| cx.view.pointer_ray()?.intersect_height(self.from.z));
        if self.threshold.update(cx)
            && let Some(to) = to
        {
            tool.dragged =
                Some(WorkArea::nearest([self.from, to].map(DVec3::truncate), cx.map.committed().grid));
        }
    }

    fn finish(self: Box<Self>, tool: &mut AreaTool, cx: &mut ToolContext) {
        if let Some(area) = tool.dragged.take() {
            cx.map.send(Request::SetWorkArea(Some(area)));
        }
    }

    fn abort(self: Box<Self>, tool: &mut AreaTool, _cx: &mut ToolContext) {
        tool.dragged = None;
    }

    fn hints(&self, tool: &AreaTool, _cx: &ToolContext) -> Vec<Hint> {
        let size = tool.dragged.map_or(DVec2::ZERO, |area| area.area().size());
        hints(&[("Release", &format!("work on {} × {} m", size.x, size.y)), CANCEL])
    }
}
