//! Clicking out an outline or a path in the context's draft, and applying the edit that a tool makes of it.

use glam::DVec2;

use super::lasso::Lasso;
use super::{DragThreshold, reroll};
use crate::edit::Edit;
use crate::editor::commands::ToolAction;
use crate::editor::tools::{CANCEL, Drag, Hint, Tool, hints, spline};
use crate::editor::viewport::{LineStyle, Overlay, OverlayIcon};
use crate::editor::{Command, EDIT_REFUSED, Notice, ToolContext};
use crate::error::Result;
use crate::math::polygon;
use crate::world::{MaterialKey, SplinePoint, sample_spline};

/// How far past the map's edge an outline may reach, in metres.
const MAX_OVERHANG: f64 = 512.0;

/// The point that a click would add, to 10 cm. It may lie outside the active region.
pub(crate) fn point_at_pointer(cx: &ToolContext) -> Option<DVec2> {
    let position = cx.view.hover.or_else(|| cx.projector().pointer_anywhere())?.truncate();
    if let Some(junction) = spline::junction_near(position, cx) {
        return Some(junction);
    }
    let position = if cx.tool.info().lays_out { cx.snap.position(position) } else { position };
    let edge = cx.map.contents_without_preview().grid().nearest_point(position);
    let overhang = (position - edge).clamp_length_max(if cx.draft.is_outline() { MAX_OVERHANG } else { 0.0 });
    Some(((edge + overhang) * 10.0).round() / 10.0)
}

/// Takes a point, or adds one: on the line between two, or else at the end. With Ctrl it removes one.
pub(crate) fn press<T: Tool>(cx: &mut ToolContext) -> Option<Box<dyn Drag<T>>> {
    let points = &cx.draft.points;
    let hovered = cx.projector().pick_point(points.iter().copied());
    if cx.view.modifiers.ctrl {
        cx.draft.points.remove(hovered?);
        return None;
    }
    if points.is_empty() && cx.draft.is_outline() {
        cx.draft.points.push(point_at_pointer(cx)?);
        return Some(Box::new(Lasso::new(cx)));
    }
    let index = match hovered {
        Some(index) => index,
        None => {
            let segment = points.windows(2).position(|pair| cx.projector().is_on_segment(pair[0], pair[1]));
            let index = segment.map_or(points.len(), |segment| segment + 1);
            let point = point_at_pointer(cx)?;
            cx.draft.points.insert(index, point);
            index
        }
    };
    Some(Box::new(DraftPointDrag { index, threshold: DragThreshold::new(cx) }))
}

struct DraftPointDrag {
    index: usize,
    threshold: DragThreshold,
}

impl<T: Tool> Drag<T> for DraftPointDrag {
    fn update(&mut self, _tool: &mut T, cx: &mut ToolContext) {
        if self.threshold.update(cx)
            && let Some(to) = point_at_pointer(cx)
            && let Some(point) = cx.draft.points.get_mut(self.index)
        {
            *point = to;
        }
    }

    fn hints(&self, _tool: &T, _cx: &ToolContext) -> Vec<Hint> {
        hints(&[("Drag", "move the point")])
    }
}

/// Reports an error unless the preview already shows one. Returns whether there was none.
pub(crate) fn accept(checked: Result<()>, cx: &mut ToolContext) -> bool {
    let Err(cause) = checked else { return true };
    if cx.map.preview_error().is_none() {
        cx.map.notices.push(Notice::failed(EDIT_REFUSED, cause));
    }
    false
}

/// Returns whether the edit was applied. One that is refused keeps its points, so that they can be corrected.
pub(crate) fn apply(edit: Edit, cx: &mut ToolContext) -> bool {
    let is_accepted = accept(cx.map.check(&edit), cx);
    if is_accepted {
        cx.draft.take();
        cx.map.apply(edit);
    }
    is_accepted
}

/// Confirm and Reroll, for a tool whose preview is a seeded edit over the outline.
pub(crate) fn command<T: Tool>(command: Command, cx: &ToolContext) -> Option<ToolAction<T>> {
    match command {
        Command::Confirm => Some(
            ToolAction::<T>::new(|tool, cx| {
                if tool.preview(cx).is_some_and(|edit| apply(edit, cx)) {
                    cx.reroll_seed();
                }
            })
            .enabled_if(cx.draft.complete().is_some()),
        ),
        Command::Reroll => Some(reroll()),
        _ => None,
    }
}

/// `verb` says what Enter does.
pub(crate) fn click_hints(verb: &str, cx: &ToolContext) -> Vec<Hint> {
    if cx.draft.points.is_empty() {
        let freehand = cx.draft.is_outline().then_some(("Drag", "draw freehand"));
        hints(&Vec::from_iter([("Click", "place the first point")].into_iter().chain(freehand)))
    } else {
        hints(&[("Click", "add a point"), ("Backspace", "remove one"), ("Enter", verb), CANCEL])
    }
}

pub(crate) fn draw(cx: &ToolContext, overlay: &mut Overlay) {
    let projector = cx.projector();
    let points = &cx.draft.points;
    let (Some(&first), Some(&last)) = (points.first(), points.last()) else { return };
    let style =
        if cx.map.preview_error().is_some() { LineStyle::Warning } else { LineStyle::SelectedOutline };
    if cx.draft.is_outline() || points.len() == 1 {
        overlay.draw(style, &projector.polygon(&polygon::outline(points, cx.draft.is_smooth)));
    } else {
        let point =
            |&at| SplinePoint { at, width: 0.0, banks: 0.0, material: MaterialKey::GRASS, height: None };
        let samples = sample_spline(&Vec::from_iter(points.iter().map(point)));
        overlay.draw(
            style,
            &Vec::from_iter(samples.iter().map(|sample| projector.control_point(sample.position))),
        );
    }
    let hovered = projector.pick_point(points.iter().copied());
    if cx.view.is_idle
        && hovered.is_none()
        && let Some(next) = point_at_pointer(cx)
    {
        let closes = cx.draft.is_outline() && first != last;
        overlay
            .draw(LineStyle::Ghost, &projector.polyline(&[last, next, first][..if closes { 3 } else { 2 }]));
    }
    draw_points(points, hovered, None, cx, overlay);
}

pub(crate) fn draw_points(
    points: &[DVec2],
    hovered: Option<usize>,
    selected: Option<usize>,
    cx: &ToolContext,
    overlay: &mut Overlay,
) {
    for (index, &point) in points.iter().enumerate() {
        let icon =
            OverlayIcon::Point { is_hot: hovered == Some(index), is_selected: selected == Some(index) };
        overlay.icon(icon, cx.projector().control_point(point));
    }
}
