//! The handles on the selected shapes.

use glam::{DVec3, Vec2};

use crate::editor::ToolContext;
use crate::editor::shapes::{self, reshape, transform};
use crate::editor::viewport::{HandleIcon, LineStyle, Overlay, OverlayIcon};
use crate::lava::Outline;

/// From the move handle to the others, in points. They keep that distance so that they are in view on any shape.
pub(super) const ARM_LENGTH: f32 = 64.0;
const HANDLE_RADIUS: f32 = 13.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShapeHandle {
    Move,
    Scale,
    Turn,
    Level,
    /// What keyed turns go round.
    Pivot,
    Point(usize),
}

pub(crate) struct PlacedHandle {
    pub handle: ShapeHandle,
    pub position: DVec3,
    pub on_screen: Vec2,
}

/// The move handle comes first.
pub(crate) fn all(cx: &ToolContext) -> Vec<PlacedHandle> {
    let projector = cx.projector();
    let seconds = cx.timeline.seconds;
    let mut shapes = shapes::selected(cx);
    shapes.retain(|placed| !placed.label.locked && !placed.label.hidden);
    if shapes.is_empty() {
        return Vec::new();
    }
    let level = shapes.iter().find_map(|placed| placed.shape.pose(seconds).level);
    let pivot = reshape::pivot(cx, &shapes);
    let pivot = projector.on_surface(pivot, level).unwrap_or(pivot.extend(level.unwrap_or(0.0)));
    let Some(middle) = projector.to_screen(pivot) else { return Vec::new() };
    let arm = |handle, direction: Vec2| PlacedHandle {
        handle,
        position: pivot,
        on_screen: middle + direction * ARM_LENGTH,
    };
    let mut handles = vec![
        arm(ShapeHandle::Move, Vec2::ZERO),
        arm(ShapeHandle::Scale, Vec2::X),
        arm(ShapeHandle::Turn, Vec2::NEG_X),
    ];
    if level.is_some() {
        handles.push(arm(ShapeHandle::Level, Vec2::NEG_Y));
    }
    if cx.timeline.auto_key
        || shapes.iter().any(|placed| placed.shape.pivot.is_some() || !placed.shape.turn.is_empty())
    {
        let position = projector.on_surface(transform::pivot_of(cx, &shapes), level).unwrap_or(pivot);
        // In the middle it would bury the move handle.
        handles.push(
            match projector.to_screen(position).filter(|point| point.distance(middle) > HANDLE_RADIUS) {
                Some(on_screen) => PlacedHandle { handle: ShapeHandle::Pivot, position, on_screen },
                None => arm(ShapeHandle::Pivot, Vec2::Y),
            },
        );
    }
    let [only] = shapes[..] else { return handles };
    let pose = only.shape.visible_pose(seconds);
    for (index, point) in Outline::control_points(&only.shape, seconds).into_iter().enumerate() {
        let point = pose.to_world(point);
        let position = projector.on_surface(point, pose.level).unwrap_or(point.extend(pivot.z));
        // On a small shape they would bury the move handle.
        if let Some(on_screen) = projector.to_screen(position)
            && on_screen.distance(middle) > HANDLE_RADIUS
        {
            handles.push(PlacedHandle { handle: ShapeHandle::Point(index), position, on_screen });
        }
    }
    handles
}

pub(super) fn under_pointer(cx: &ToolContext) -> Option<PlacedHandle> {
    let pointer = cx.view.pointer?;
    let distance = |placed: &PlacedHandle| placed.on_screen.distance(pointer);
    all(cx)
        .into_iter()
        .filter(|placed| distance(placed) < HANDLE_RADIUS)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

pub(super) fn draw(hot: Option<ShapeHandle>, cx: &ToolContext, overlay: &mut Overlay) {
    let handles = all(cx);
    for &PlacedHandle { handle, on_screen, .. } in handles.iter().rev() {
        let is_hot = Some(handle) == hot;
        let (icon, has_arm) = match handle {
            ShapeHandle::Move => (HandleIcon::Move, false),
            ShapeHandle::Scale => (HandleIcon::Scale, true),
            ShapeHandle::Turn => (HandleIcon::Turn, true),
            ShapeHandle::Level => (HandleIcon::Level, true),
            ShapeHandle::Pivot => (HandleIcon::Pivot, true),
            // Its arm is the radius that it slides on.
            ShapeHandle::Point(_) => (HandleIcon::Point, is_hot),
        };
        if has_arm {
            overlay.lines.push((LineStyle::HandleArm, vec![handles[0].on_screen, on_screen]));
        }
        overlay.icons.push((OverlayIcon::Handle { handle: icon, is_hot }, on_screen));
    }
}
