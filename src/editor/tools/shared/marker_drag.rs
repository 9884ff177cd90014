//! What dragging a marker or one of its handles does.

use glam::DVec2;

use super::DragThreshold;
use crate::edit::Edit;
use crate::editor::markers::handles::MarkerHandle;
use crate::editor::tools::{CANCEL, Drag, Hint, Tool, hints};
use crate::editor::viewport::to_millimetres;
use crate::editor::{Selection, ToolContext, markers};
use crate::lava::ShapeId;
use crate::view::pick_sheet;
use crate::world::{PlacedMarker, Sheet};

/// Selects a marker, and begins to drag a part of it.
pub(crate) fn press<T: Tool>(
    id: ShapeId,
    handle: MarkerHandle,
    cx: &mut ToolContext,
) -> Option<Box<dyn Drag<T>>> {
    cx.selection = Selection::Marker(id);
    Some(Box::new(MarkerDrag { handle, threshold: DragThreshold::new(cx) }))
}

/// Where the pointer is, level with a marker.
pub(crate) fn pointed(marker: &PlacedMarker, cx: &ToolContext) -> Option<DVec2> {
    Some(cx.view.pointer_ray()?.intersect_height(cx.projector().height_anywhere(marker.at))?.truncate())
}

/// The turn at which a marker or a prop faces along `direction`.
pub(crate) fn facing(direction: DVec2) -> f32 {
    direction.perp().to_angle().to_degrees() as f32
}

/// The radius that reaches a position, to 10 cm or on the grid.
pub(crate) fn radius_to(rim: DVec2, marker: &PlacedMarker, cx: &ToolContext) -> f64 {
    let metres = cx.snap.to_step(cx.snap.metres, (rim.distance(marker.at) * 10.0).round() / 10.0);
    to_millimetres(metres).clamp(0.5, *PlacedMarker::RADIUS.end())
}

struct MarkerDrag {
    handle: MarkerHandle,
    threshold: DragThreshold,
}

impl MarkerDrag {
    /// The outer none means that the pointer is off the ground, and the inner that nothing changes.
    fn edit(&self, cx: &ToolContext) -> Option<Option<Edit>> {
        let marker = markers::editable(cx)?;
        let grid = cx.map.contents().grid();
        let corner = || Some(cx.snap.position(cx.view.hover?.truncate()));
        Some(match self.handle {
            MarkerHandle::Move => {
                let ray = cx.view.ray(
                    cx.projector().control_point(marker.at)? + cx.view.pointer? - self.threshold.pressed_at,
                );
                let to = pick_sheet(ray, Sheet::Ground, cx.map.committed())?;
                // On the centre, its copies would all lie on one spot.
                let is_alone = markers::with_copies(marker, cx).len() == 1;
                let to =
                    if is_alone { cx.snapped(to, false).truncate() } else { cx.snap.position(to.truncate()) };
                markers::edit(cx, |marker| marker.move_to(grid.nearest_point(to)))
            }
            MarkerHandle::Turn => {
                let turn = cx.snap.angle(facing(pointed(marker, cx)? - marker.at).round());
                markers::edit(cx, |marker| marker.turn = turn)
            }
            MarkerHandle::Radius => {
                let radius = radius_to(cx.view.hover?.truncate(), marker, cx);
                markers::edit(cx, |marker| marker.radius = Some(radius))
            }
            MarkerHandle::Corner(index) => {
                let to = corner()?;
                markers::edit(cx, |marker| {
                    marker.outline.iter_mut().skip(index).take(1).for_each(|corner| *corner = to)
                })
            }
            MarkerHandle::Side(index) => {
                let to = corner()?;
                markers::edit(cx, |marker| marker.outline.insert((index + 1).min(marker.outline.len()), to))
            }
        })
    }
}

impl<T: Tool> Drag<T> for MarkerDrag {
    /// Where an outline would cross itself, it stays as it last was.
    fn update(&mut self, _tool: &mut T, cx: &mut ToolContext) {
        let is_valid = |edit: &Edit| cx.map.check(edit).is_ok();
        if self.threshold.update(cx)
            && let Some(edit) = self.edit(cx).filter(|edit| edit.as_ref().is_none_or(is_valid))
        {
            cx.map.preview(edit);
        }
    }

    fn hints(&self, _tool: &T, cx: &ToolContext) -> Vec<Hint> {
        let readout = match (self.handle, markers::selected(cx)) {
            (MarkerHandle::Turn, Some(marker)) => format!("{:.0}°", marker.turn),
            (MarkerHandle::Radius, Some(PlacedMarker { radius: Some(radius), .. })) => {
                format!("{radius:.1} m in radius")
            }
            _ => "finish".into(),
        };
        hints(&[("Release", &readout), CANCEL])
    }
}
