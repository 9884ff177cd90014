//! Picking markers, and the handles on the selected one.

use glam::Vec2;

use super::drawing::{self, ShownMarker};
use crate::editor::ToolContext;
use crate::editor::viewport::{HandleIcon, LineStyle, Overlay, OverlayIcon, PICK_RADIUS};
use crate::lava::ShapeId;
use crate::math::polygon;
use crate::world::PlacedMarker;

/// In points.
const BADGE_RADIUS: f32 = 14.0;
const ARM_LENGTH: f32 = 46.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MarkerHandle {
    Move,
    Turn,
    Radius,
    Corner(usize),
    /// The side that follows this corner.
    Side(usize),
}

impl MarkerHandle {
    /// What dragging it does.
    pub fn action(self) -> &'static str {
        match self {
            Self::Move => "move the marker",
            Self::Turn => "turn it",
            Self::Radius => "change its radius",
            Self::Corner(_) => "move the corner",
            Self::Side(_) => "add a corner",
        }
    }
}

/// The selected marker's handles on the screen.
pub(crate) fn all(cx: &ToolContext) -> Vec<(MarkerHandle, Vec2)> {
    let projector = cx.projector();
    let Some(marker) = super::selected(cx).filter(|marker| !marker.locked && !marker.hidden) else {
        return Vec::new();
    };
    let turn = || {
        let position = projector.on_ground(marker.at)?;
        let middle = projector.to_screen(position)?;
        Some(
            middle
                + (projector.to_screen(position + marker.facing().extend(0.0))? - middle).try_normalize()?
                    * ARM_LENGTH,
        )
    };
    let rim = marker.radius.and_then(|radius| {
        projector.ground_to_screen(marker.at + cx.view.camera().right().truncate() * radius)
    });
    let is_area = marker.is_zone() && !marker.is_spawn();
    let corners = marker
        .outline
        .iter()
        .enumerate()
        .map(|(index, &corner)| (MarkerHandle::Corner(index), projector.control_point(corner)));
    let others = [
        (MarkerHandle::Move, projector.ground_to_screen(marker.at).filter(|_| is_area)),
        (MarkerHandle::Turn, turn().filter(|_| !is_area)),
        (MarkerHandle::Radius, rim),
    ];
    corners.chain(others).filter_map(|(handle, point)| Some((handle, point?))).collect()
}

fn side_under_pointer(marker: &PlacedMarker, cx: &ToolContext) -> Option<MarkerHandle> {
    let side = polygon::edges(&marker.outline).position(|[from, to]| cx.projector().is_on_segment(from, to));
    side.map(MarkerHandle::Side)
}

/// The selected marker's handles come first, then badges, and then borders.
pub(crate) fn under_pointer(cx: &ToolContext) -> Option<(ShapeId, MarkerHandle)> {
    let pointer = cx.view.pointer.filter(|_| super::are_pickable(cx) && cx.draft.points.is_empty())?;
    let reach = |handle| if let MarkerHandle::Corner(_) = handle { PICK_RADIUS } else { BADGE_RADIUS };
    if let Some((handle, _)) =
        all(cx).into_iter().find(|&(handle, point)| point.distance(pointer) < reach(handle))
    {
        return Some((cx.selection.marker()?, handle));
    }
    let mut shown = drawing::with_badges(cx);
    shown.retain(|shown| !shown.marker.locked);
    let distance = |shown: &&ShownMarker| shown.badge.distance(pointer);
    let nearest = shown
        .iter()
        .filter(|shown| distance(shown) < BADGE_RADIUS)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)));
    if let Some(shown) = nearest {
        return Some((shown.marker.id, MarkerHandle::Move));
    }
    let side = super::editable(cx).and_then(|marker| Some((marker.id, side_under_pointer(marker, cx)?)));
    let is_hovered = |ends: &[Option<Vec2>]| matches!(*ends, [Some(from), Some(to)] if cx.projector().distance_to_segment(from, to) < 0.6 * PICK_RADIUS);
    side.or_else(|| {
        Some((
            shown.iter().find(|shown| shown.border.windows(2).any(is_hovered))?.marker.id,
            MarkerHandle::Move,
        ))
    })
}

pub(crate) fn is_over_locked(cx: &ToolContext) -> bool {
    let is_hovered =
        |badge: Vec2| cx.view.pointer.is_some_and(|pointer| badge.distance(pointer) < BADGE_RADIUS);
    let has_locked = || cx.map.contents().all_markers().any(|marker| marker.locked);
    cx.draft.points.is_empty()
        && has_locked()
        && drawing::with_badges(cx).iter().any(|shown| shown.marker.locked && is_hovered(shown.badge))
}

pub(crate) fn draw(cx: &ToolContext, overlay: &mut Overlay) {
    let Some(marker) = super::selected(cx) else { return };
    let hot = under_pointer(cx).filter(|found| found.0 == marker.id).map(|found| found.1);
    for (handle, point) in all(cx) {
        let icon = match handle {
            MarkerHandle::Move => HandleIcon::Move,
            MarkerHandle::Turn => HandleIcon::Turn,
            MarkerHandle::Radius => HandleIcon::Scale,
            MarkerHandle::Corner(_) | MarkerHandle::Side(_) => HandleIcon::Point,
        };
        if handle == MarkerHandle::Turn {
            overlay.draw(LineStyle::HandleArm, &[cx.projector().ground_to_screen(marker.at), Some(point)]);
        }
        overlay.icons.push((OverlayIcon::Handle { handle: icon, is_hot: hot == Some(handle) }, point));
    }
}
