//! The gizmo on the selected props.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec2};

use super::selected_instances;
use crate::editor::ToolContext;
use crate::editor::viewport::{HandleIcon, LineStyle, Overlay, OverlayIcon, PICK_RADIUS};

/// In points.
const ARM_LENGTH: f64 = 92.0;
const KNOB_RADIUS: f32 = 12.0;
/// As a fraction of an arm.
const RING_RADIUS: f64 = 0.62;
const RING_POINTS: u32 = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GizmoHandle {
    /// Moves over the ground.
    Free,
    /// East, north or up.
    Axis(usize),
    Turn,
    Scale,
}

/// A handle on the screen.
struct GizmoPart {
    handle: GizmoHandle,
    line: Vec<Vec2>,
    knob: Vec2,
}

pub(super) fn pivot(cx: &ToolContext) -> Option<DVec3> {
    let positions = Vec::from_iter(selected_instances(cx).map(|(_, instance)| instance.placement.position));
    (!positions.is_empty()).then(|| positions.iter().sum::<DVec3>() / positions.len() as f64)
}

fn parts(cx: &ToolContext) -> Vec<GizmoPart> {
    let projector = cx.projector();
    let Some(pivot) = pivot(cx) else { return Vec::new() };
    let Some(middle) = projector.to_screen(pivot) else { return Vec::new() };
    let arm = ARM_LENGTH * projector.metres_per_point(pivot);
    let project = |offset: DVec3| projector.to_screen(pivot + offset * arm);
    let mut parts = Vec::new();
    for (axis, direction) in DVec3::AXES.into_iter().enumerate() {
        // Seen from its end, an axis could not be dragged.
        if let Some(knob) = project(direction).filter(|knob| knob.distance(middle) > 2.2 * KNOB_RADIUS) {
            parts.push(GizmoPart { handle: GizmoHandle::Axis(axis), line: vec![middle, knob], knob });
        }
    }
    let on_ring = |step| {
        project(DVec2::from_angle(TAU * f64::from(step) / f64::from(RING_POINTS)).extend(0.0) * RING_RADIUS)
    };
    parts.extend([
        GizmoPart { handle: GizmoHandle::Free, line: Vec::new(), knob: middle },
        GizmoPart {
            handle: GizmoHandle::Scale,
            line: Vec::new(),
            knob: middle + Vec2::new(0.62, 0.5) * ARM_LENGTH as f32,
        },
        GizmoPart {
            handle: GizmoHandle::Turn,
            line: (0..=RING_POINTS).filter_map(on_ring).collect(),
            knob: project(-cx.view.camera().right() * RING_RADIUS).unwrap_or(middle),
        },
    ]);
    parts
}

pub(crate) fn under_pointer(cx: &ToolContext) -> Option<GizmoHandle> {
    let pointer = cx.view.pointer?;
    let parts = parts(cx);
    let is_on_line = |part: &&GizmoPart| {
        part.line
            .windows(2)
            .any(|ends| cx.projector().distance_to_segment(ends[0], ends[1]) < 0.7 * PICK_RADIUS)
    };
    let on_knob = parts.iter().rfind(|part| part.knob.distance(pointer) < KNOB_RADIUS);
    on_knob.or(parts.iter().find(is_on_line)).map(|part| part.handle)
}

pub(super) fn draw(hot: Option<GizmoHandle>, cx: &ToolContext, overlay: &mut Overlay) {
    for GizmoPart { handle, line, knob } in parts(cx) {
        let is_hot = hot == Some(handle);
        let (style, icon) = match handle {
            GizmoHandle::Axis(axis) => (
                LineStyle::Axis(axis),
                OverlayIcon::Arrow { axis, heading: (knob - line[0]).normalize(), is_hot },
            ),
            GizmoHandle::Free => {
                (LineStyle::HandleArm, OverlayIcon::Handle { handle: HandleIcon::Move, is_hot })
            }
            GizmoHandle::Turn => {
                (LineStyle::GizmoRing, OverlayIcon::Handle { handle: HandleIcon::Turn, is_hot })
            }
            GizmoHandle::Scale => {
                (LineStyle::HandleArm, OverlayIcon::Handle { handle: HandleIcon::Scale, is_hot })
            }
        };
        overlay.lines.push((if is_hot { LineStyle::HoveredOutline } else { style }, line));
        overlay.icons.push((icon, knob));
    }
}
