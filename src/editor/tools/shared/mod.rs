//! Interactions that several tools are built from.

pub(super) mod box_select;
pub(super) mod landform_drag;
mod lasso;
pub(super) mod marker_drag;
pub(super) mod outline_tool;
pub(super) mod polyline;
pub(super) mod span;

use glam::Vec2;

use crate::edit::BRUSH_RADIUS_RANGE;
use crate::editor::ToolContext;
use crate::editor::commands::ToolAction;
use crate::editor::viewport::{LineStyle, Overlay};
use crate::view::PropInstance;

/// Tells a drag from a click. Once the pointer has moved away, it stays a drag.
#[derive(Clone, Copy)]
pub(crate) struct DragThreshold {
    pub pressed_at: Vec2,
    pub is_passed: bool,
}

impl DragThreshold {
    pub fn new(cx: &ToolContext) -> Self {
        Self { pressed_at: cx.view.pointer.unwrap_or_default(), is_passed: false }
    }

    /// Returns whether it is a drag by now.
    pub fn update(&mut self, cx: &ToolContext) -> bool {
        self.is_passed |= cx.view.has_moved_from(self.pressed_at);
        self.is_passed
    }
}

/// The Reroll command of a tool that uses the context's seed.
pub(crate) fn reroll<T>() -> ToolAction<T> {
    ToolAction::<T>::new(|_, cx| cx.reroll_seed())
}

/// Changes a radius by steps of the keys or the wheel.
pub(crate) fn resize(radius: &mut f32, steps: f32) {
    *radius = (*radius * 1.15_f32.powf(steps)).clamp(*BRUSH_RADIUS_RANGE.start(), *BRUSH_RADIUS_RANGE.end());
}

/// Marks a prop's bounding box by its corners, which hide little.
pub(crate) fn draw_prop_box(
    style: LineStyle,
    instance: &PropInstance,
    cx: &ToolContext,
    overlay: &mut Overlay,
) {
    let corners = instance.corners();
    for corner in 0..8 {
        for axis in [1, 2, 4] {
            let ends = [corners[corner], corners[corner].lerp(corners[corner ^ axis], 0.18)];
            overlay.draw(style, &ends.map(|end| cx.projector().to_screen(end)));
        }
    }
}

pub(crate) fn draw_hovered_prop(style: LineStyle, cx: &ToolContext, overlay: &mut Overlay) {
    if let Some(hovered) = cx.projector().pick_prop()
        && let Some((_, instance)) = cx.view.props.all().find(|(prop, _)| prop.id == hovered.id)
    {
        draw_prop_box(style, instance, cx, overlay);
    }
}
