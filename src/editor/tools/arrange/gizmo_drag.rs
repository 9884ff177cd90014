//! What dragging each of the gizmo's handles does to the selected props.

use glam::{DVec2, DVec3};

use super::ArrangeTool;
use super::copies::{self, PropFamily};
use super::gizmo::{self, GizmoHandle};
use crate::edit::Edit;
use crate::editor::tools::shared::DragThreshold;
use crate::editor::tools::{CANCEL, Drag, DragKind, Hint, hints};
use crate::editor::viewport::Overlay;
use crate::editor::{Snap, ToolContext};
use crate::view::pick_sheet;
use crate::world::{PlacedProp, Sheet};

const POINTS_PER_DOUBLING: f32 = 110.0;
/// The steps that a lift, in metres, and a scale snap to.
const LIFT_STEP: f32 = 0.25;
const SCALE_STEP: f32 = 0.1;

pub(super) struct GizmoDrag {
    handle: GizmoHandle,
    /// The props as they were at the press.
    props: Vec<PropFamily>,
    pivot: DVec3,
    threshold: DragThreshold,
    /// What the drag has done so far, as text.
    readout: String,
}

impl GizmoDrag {
    pub fn new(handle: GizmoHandle, cx: &ToolContext) -> Option<Self> {
        let pivot = gizmo::pivot(cx)?;
        Some(Self {
            handle,
            props: copies::families(&super::selected(cx), cx),
            pivot,
            threshold: DragThreshold::new(cx),
            readout: "finish".into(),
        })
    }

    /// Returns `None` where the pointer gives no position, as above the horizon. Snapping goes by the first prop, and
    /// Ctrl inverts it.
    fn edit(&mut self, cx: &ToolContext) -> Option<Edit> {
        let pointer = cx.view.pointer?;
        let pressed_at = self.threshold.pressed_at;
        let first = self.props.first()?.leader.clone();
        let snap = Snap { is_on: cx.snap.is_on != cx.view.modifiers.ctrl, ..cx.snap };
        let centre = self.pivot.truncate();
        let (mut shift, mut lift, mut turn, mut factor) = (DVec2::ZERO, 0.0, 0.0, 1.0);
        match self.handle {
            GizmoHandle::Free => {
                let ray = cx.view.ray(cx.projector().control_point(centre)? + pointer - pressed_at);
                let moved = pick_sheet(ray, Sheet::Ground, cx.map.committed())?.truncate() - centre;
                shift = snap.position(first.at + moved) - first.at;
            }
            GizmoHandle::Axis(axis) => {
                let along_axis = |point| {
                    let ray = cx.view.ray(point);
                    let across = DVec3::AXES[axis].reject_from_normalized(ray.direction);
                    (ray.origin - self.pivot).dot(across) / across.length_squared().max(1e-3)
                };
                let moved = along_axis(pointer) - along_axis(pressed_at);
                if axis == 2 {
                    lift = snap.to_step(LIFT_STEP, f64::from(first.offset) + moved) as f32 - first.offset;
                } else {
                    shift[axis] = snap.to_step(snap.metres, first.at[axis] + moved) - first.at[axis];
                }
            }
            GizmoHandle::Turn => {
                let angle = |point| {
                    Some((cx.view.ray(point).intersect_height(self.pivot.z)?.truncate() - centre).to_angle())
                };
                turn = snap.angle(first.turn + (angle(pointer)? - angle(pressed_at)?).to_degrees() as f32)
                    - first.turn;
            }
            GizmoHandle::Scale => {
                let wanted = first.scale * ((pointer.x - pressed_at.x) / POINTS_PER_DOUBLING).exp2();
                let scale =
                    if wanted > SCALE_STEP { snap.to_step(SCALE_STEP, wanted.into()) as f32 } else { wanted };
                factor = scale / first.scale;
            }
        }
        let rotation = DVec2::from_angle(turn.to_radians().into()) * f64::from(factor);
        let change = |prop: PlacedProp| PlacedProp {
            at: centre + shift + rotation.rotate(prop.at - centre),
            turn: prop.turn + turn,
            scale: prop.scale * factor,
            offset: prop.offset + lift,
            ..prop
        };
        let shown = change(first).rounded();
        self.readout = match self.handle {
            GizmoHandle::Axis(2) => format!("{:+.2} m from the ground", shown.offset),
            GizmoHandle::Free | GizmoHandle::Axis(_) => format!("{:.1} m away", shift.length()),
            GizmoHandle::Turn => format!("{:.0}°", shown.turn),
            GizmoHandle::Scale => format!("{:.2}×", shown.scale),
        };
        copies::edit(&self.props, cx, change)
    }
}

impl Drag<ArrangeTool> for GizmoDrag {
    fn update(&mut self, _tool: &mut ArrangeTool, cx: &mut ToolContext) {
        if self.threshold.update(cx)
            && let Some(edit) = self.edit(cx)
        {
            cx.map.preview(Some(edit));
        }
    }

    fn kind(&self) -> DragKind {
        DragKind::LocksCamera
    }

    fn hints(&self, _tool: &ArrangeTool, cx: &ToolContext) -> Vec<Hint> {
        hints(&[("Release", &self.readout), ("Ctrl", if cx.snap.is_on { "freely" } else { "snap" }), CANCEL])
    }

    fn overlay(&self, _tool: &ArrangeTool, cx: &ToolContext, overlay: &mut Overlay) {
        super::draw(Some(self.handle), cx, overlay);
    }
}
