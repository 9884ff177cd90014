//! Selecting by a click, or by dragging a box.

use glam::Vec2;

use crate::editor::ToolContext;
use crate::editor::tools::{Drag, Tool};
use crate::editor::viewport::{LineStyle, Overlay};
use crate::math::area::Area;

pub(crate) struct BoxSelect {
    pub from: Vec2,
    /// Is given the box, in points from the view's top left.
    pub on_box: fn(Area, &mut ToolContext),
    pub on_click: fn(&mut ToolContext),
}

impl<T: Tool> Drag<T> for BoxSelect {
    fn update(&mut self, _tool: &mut T, _cx: &mut ToolContext) {}

    fn finish(self: Box<Self>, _tool: &mut T, cx: &mut ToolContext) {
        match cx.view.pointer {
            Some(to) if cx.view.has_moved_from(self.from) => {
                (self.on_box)(Area::from_points([self.from.as_dvec2(), to.as_dvec2()]), cx);
            }
            _ => (self.on_click)(cx),
        }
    }

    fn overlay(&self, tool: &T, cx: &ToolContext, overlay: &mut Overlay) {
        tool.overlay(cx, overlay);
        let from = self.from;
        let to = cx.view.pointer.unwrap_or(from);
        overlay
            .lines
            .push((LineStyle::HoveredOutline, vec![from, from.with_x(to.x), to, from.with_y(to.y), from]));
    }
}
