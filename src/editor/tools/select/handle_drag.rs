//! What dragging each handle does. With Auto Key on, it makes keyframes at the playhead.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use glam::{DVec2, DVec3};

use super::SelectTool;
use super::handles::{ARM_LENGTH, ShapeHandle};
use crate::edit::Edit;
use crate::editor::ToolContext;
use crate::editor::shapes::keyframes::{self, set_key};
use crate::editor::shapes::{self, reshape};
use crate::editor::tools::shared::DragThreshold;
use crate::editor::tools::{CANCEL, Drag, Hint, hints};
use crate::editor::viewport::Overlay;
use crate::lava::{
    KeyframeChannel, Kind, MAX_PULL, MAX_SCALE, MIN_PULL, Outline, Shape, ShapePose, SymmetryCopy,
};

const SNAP_TURNS: f64 = 15.0 / 360.0;
/// A little height floods much ground, so Shift slows the level's handle by this factor.
const FINE_SPEED: f64 = 0.1;
/// A shape that is scaled to nothing is taken to have this scale.
const INVISIBLE_SCALE: f64 = 0.5;
const RADIUS_RANGE: RangeInclusive<f64> = 0.25..=10_000.0;

pub(super) struct HandleDrag {
    handle: ShapeHandle,
    threshold: DragThreshold,
    /// The position under the pointer at the press. The drag stays at its height.
    grabbed: DVec3,
    pivot: DVec3,
}

impl HandleDrag {
    /// `position` is where the handle lies.
    pub fn new(handle: ShapeHandle, position: DVec3, cx: &mut ToolContext) -> Self {
        if cx.timeline.auto_key {
            cx.timeline.pause_on_tick();
        }
        Self {
            handle,
            threshold: DragThreshold::new(cx),
            grabbed: cx
                .view
                .pointer_ray()
                .and_then(|ray| ray.intersect_height(position.z))
                .unwrap_or(position),
            pivot: reshape::pivot(cx, &reshape::editable(cx)).extend(position.z),
        }
    }

    /// The outer none means that the pointer is above the horizon, and the inner that nothing changes.
    fn edit(&self, cx: &ToolContext) -> Option<Option<Edit>> {
        let Self { grabbed, pivot, .. } = *self;
        let moved = cx.view.pointer? - self.threshold.pressed_at;
        let seconds = cx.timeline.seconds;
        let auto_key = cx.timeline.auto_key;
        let pointed = || Some(cx.view.pointer_ray()?.intersect_height(grabbed.z)?.truncate());
        let add_to = move |shape: &mut Shape, channel, offset: DVec2| {
            set_key(shape, channel, seconds, shape.evaluate(channel, seconds) + offset);
        };
        Some(match self.handle {
            ShapeHandle::Move => {
                let grid = cx.map.contents().grid();
                let by = grid.nearest_point(pointed()?) - grid.nearest_point(grabbed.truncate());
                let stays_centred = keyframes::selects_an_arena(cx) && !auto_key;
                let by = (cx.symmetry.snap(pivot + by.extend(0.0), stays_centred, cx.projector()) - pivot)
                    .truncate();
                reshape::edit(cx, &[], |shape| {
                    if auto_key { add_to(shape, KeyframeChannel::Shift, by) } else { shape.centre += by }
                })
            }
            ShapeHandle::Scale => {
                let factor = f64::from(moved.x / (2.0 * ARM_LENGTH)).exp2();
                reshape::edit(cx, &[], |shape| {
                    if auto_key {
                        key_scale(shape, pivot.truncate(), factor, seconds)
                    } else {
                        scale(shape, pivot.truncate(), factor)
                    }
                })
            }
            ShapeHandle::Turn => {
                let turns = (grabbed - pivot).truncate().angle_to(pointed()? - pivot.truncate()) / TAU;
                let turns =
                    if cx.view.modifiers.shift { (turns / SNAP_TURNS).round() * SNAP_TURNS } else { turns };
                let rotation =
                    turns.is_finite().then(|| SymmetryCopy::from_rotation(pivot.truncate(), turns))?;
                reshape::edit(cx, &[], |shape| *shape = rotation.transform_shape(shape))
            }
            ShapeHandle::Level => {
                let speed = if cx.view.modifiers.shift { FINE_SPEED } else { 1.0 };
                let metres = f64::from(-moved.y) * cx.projector().metres_per_point(pivot) * speed;
                reshape::edit(cx, &[], |shape| match &mut shape.level {
                    Some(_) if auto_key => add_to(shape, KeyframeChannel::Rise, DVec2::X * metres),
                    Some(level) => *level += metres,
                    None => {}
                })
            }
            ShapeHandle::Point(point) => {
                let by = pointed()? - grabbed.truncate();
                reshape::edit(cx, &[point], |shape| pull(shape, point, by, seconds, auto_key))
            }
        })
    }
}

impl Drag<SelectTool> for HandleDrag {
    fn update(&mut self, _tool: &mut SelectTool, cx: &mut ToolContext) {
        if self.threshold.update(cx)
            && let Some(edit) = self.edit(cx)
        {
            cx.map.preview(edit);
        }
    }

    fn hints(&self, _tool: &SelectTool, cx: &ToolContext) -> Vec<Hint> {
        let shape =
            shapes::selected(cx).pop().map(|placed| (&placed.shape, placed.shape.pose(cx.timeline.seconds)));
        match (self.handle, shape) {
            (ShapeHandle::Turn, _) => hints(&[("Shift", "turn by 15°"), CANCEL]),
            (ShapeHandle::Level, Some((_, ShapePose { level: Some(level), .. }))) => {
                hints(&[("Release", &format!("level {level:.2} m")), ("Shift", "finely"), CANCEL])
            }
            (ShapeHandle::Scale, Some((shape, pose))) => {
                hints(&[("Release", &format!("{:.1} m in radius", shape.mean_radius() * pose.scale)), CANCEL])
            }
            _ => hints(&[("Release", "finish"), CANCEL]),
        }
    }

    fn overlay(&self, _tool: &SelectTool, cx: &ToolContext, overlay: &mut Overlay) {
        super::draw(Some(self.handle), cx, overlay);
    }
}

/// The path that its keyframes give it scales too.
fn scale(shape: &mut Shape, pivot: DVec2, factor: f64) {
    let size = (shape.size * factor).clamp(*RADIUS_RANGE.start(), *RADIUS_RANGE.end());
    let factor = size / shape.size.max(f64::MIN_POSITIVE);
    shape.centre = pivot + (shape.centre - pivot) * factor;
    shape.size *= factor;
    shape.reach =
        if shape.kind == Kind::Arena { shape.reach.map(|reach| reach.max(shape.size)) } else { None };
    for key in &mut shape.shift.0 {
        key.1 *= factor as f32;
    }
}

fn visible_scale(pose: ShapePose) -> f64 {
    if pose.scale > 0.0 { pose.scale } else { INVISIBLE_SCALE }
}

fn key_scale(shape: &mut Shape, pivot: DVec2, factor: f64, seconds: f64) {
    let pose = shape.pose(seconds);
    set_key(
        shape,
        KeyframeChannel::Scale,
        seconds,
        DVec2::X * (visible_scale(pose) * factor).min(MAX_SCALE.into()),
    );
    if pose.centre != pivot {
        set_key(
            shape,
            KeyframeChannel::Shift,
            seconds,
            pivot + (pose.centre - pivot) * factor - shape.centre,
        );
    }
}

/// Moves a control point along its radius, by the part of `by` that lies in that direction.
fn pull(shape: &mut Shape, point: usize, by: DVec2, seconds: f64, auto_key: bool) {
    let mut radii = shape.control_radii();
    let channel = KeyframeChannel::Pull(point as u8);
    let Some(&at) = Outline::control_points(shape, seconds).get(point) else { return };
    let wanted = at.length() + by.dot(at.normalize_or_zero()) / visible_scale(shape.pose(seconds));
    let wanted = wanted.clamp(shape.size / 20.0, shape.size * 20.0);
    if auto_key {
        let factor = (wanted / radii[point]).clamp(f64::from(MIN_PULL) * 2.0, MAX_PULL.into());
        set_key(shape, channel, seconds, DVec2::X * factor);
    } else {
        radii[point] = wanted / shape.evaluate(channel, seconds).x;
        shape.set_control_radii(&radii);
    }
}
