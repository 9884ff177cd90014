//! What dragging each handle does. With Auto Key on, it makes keyframes at the playhead.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::SelectTool;
use super::handles::{ARM_LENGTH, ShapeHandle};
use crate::edit::Edit;
use crate::editor::ToolContext;
use crate::editor::shapes::keyframes::set_key;
use crate::editor::shapes::{self, presets, reshape, transform};
use crate::editor::tools::shared::DragThreshold;
use crate::editor::tools::{CANCEL, Drag, Hint, hints};
use crate::editor::viewport::Overlay;
use crate::lava::{KeyframeChannel, MAX_PULL, MIN_PULL, Outline, Shape, ShapePose};

/// A little height floods much ground, so Shift slows the level's handle by this factor.
const FINE_SPEED: f64 = 0.1;

pub(super) struct HandleDrag {
    handle: ShapeHandle,
    threshold: DragThreshold,
    /// The position under the pointer at the press. The drag stays at its height.
    grabbed: DVec3,
    pivot: DVec3,
    /// How far the pointer has gone round the pivot. It may go round more than once.
    turns: f64,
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
            turns: 0.0,
        }
    }

    fn follow_turn(&mut self, cx: &ToolContext) {
        let pivot = transform::turn_pivot(cx);
        let Some(pointed) = cx.view.pointer_ray().and_then(|ray| ray.intersect_height(self.grabbed.z)) else {
            return;
        };
        let turns = (self.grabbed.truncate() - pivot).angle_to(pointed.truncate() - pivot) / TAU;
        if turns.is_finite() {
            self.turns = turns + (self.turns - turns).round();
        }
    }

    /// The outer none means that the pointer is above the horizon, and the inner that nothing changes.
    fn edit(&self, cx: &ToolContext) -> Option<Option<Edit>> {
        let Self { grabbed, pivot, .. } = *self;
        let moved = cx.view.pointer? - self.threshold.pressed_at;
        let seconds = cx.timeline.seconds;
        let auto_key = cx.timeline.auto_key;
        let pointed = || Some(cx.view.pointer_ray()?.intersect_height(grabbed.z)?.truncate());
        Some(match self.handle {
            ShapeHandle::Move => {
                let grid = cx.map.contents().grid();
                let by = grid.nearest_point(pointed()?) - grid.nearest_point(grabbed.truncate());
                let stays_centred = presets::selects_an_arena(cx) && !auto_key;
                transform::moved(cx, (cx.snapped(pivot + by.extend(0.0), stays_centred) - pivot).truncate())
            }
            ShapeHandle::Scale => transform::scaled(cx, f64::from(moved.x / (2.0 * ARM_LENGTH)).exp2()),
            ShapeHandle::Turn if cx.view.modifiers.shift || cx.snap.is_on => {
                let step = f64::from(cx.snap.degrees) / 360.0;
                transform::turned(cx, (self.turns / step).round() * step)
            }
            ShapeHandle::Turn => transform::turned(cx, self.turns),
            ShapeHandle::Pivot => {
                transform::with_pivot(cx, cx.snapped(pointed()?.extend(grabbed.z), false).truncate())
            }
            ShapeHandle::Level => {
                let speed = if cx.view.modifiers.shift { FINE_SPEED } else { 1.0 };
                let metres = f64::from(-moved.y) * cx.projector().metres_per_point(pivot) * speed;
                reshape::edit(cx, &[], |shape| match &mut shape.level {
                    Some(_) if auto_key => {
                        transform::add_key(shape, KeyframeChannel::Rise, seconds, DVec2::X * metres)
                    }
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
        if self.handle == ShapeHandle::Turn {
            self.follow_turn(cx);
        }
        if self.threshold.update(cx)
            && let Some(edit) = self.edit(cx)
        {
            cx.map.preview(edit);
        }
    }

    fn hints(&self, _tool: &SelectTool, cx: &ToolContext) -> Vec<Hint> {
        let selected = shapes::selected(cx);
        match (self.handle, selected.last().map(|placed| placed.shape.pose(cx.timeline.seconds))) {
            (ShapeHandle::Turn, _) => hints(&[
                ("Release", &format!("turn by {:.0}°", 360.0 * self.turns)),
                ("Shift", "snap"),
                CANCEL,
            ]),
            (ShapeHandle::Level, Some(ShapePose { level: Some(level), .. })) => {
                hints(&[("Release", &format!("level {level:.2} m")), ("Shift", "finely"), CANCEL])
            }
            (ShapeHandle::Scale, Some(_)) => {
                hints(&[("Release", &format!("{:.1} m in radius", transform::radius(cx, &selected))), CANCEL])
            }
            _ => hints(&[("Release", "finish"), CANCEL]),
        }
    }

    fn overlay(&self, _tool: &SelectTool, cx: &ToolContext, overlay: &mut Overlay) {
        super::draw(Some(self.handle), cx, overlay);
    }
}

/// Moves a control point along its radius, by the part of `by` that lies in that direction.
fn pull(shape: &mut Shape, point: usize, by: DVec2, seconds: f64, auto_key: bool) {
    let mut radii = shape.control_radii();
    let channel = KeyframeChannel::Pull(point as u8);
    let Some(&at) = Outline::control_points(shape, seconds).get(point) else { return };
    let wanted = at.length()
        + shape.pose(seconds).unturned(by).dot(at.normalize_or_zero())
            / transform::visible_scale(shape, seconds);
    let wanted = wanted.clamp(shape.size / 20.0, shape.size * 20.0);
    if auto_key {
        let factor = (wanted / radii[point]).clamp(f64::from(MIN_PULL) * 2.0, MAX_PULL.into());
        set_key(shape, channel, seconds, DVec2::X * factor);
    } else {
        radii[point] = wanted / shape.evaluate(channel, seconds).x;
        shape.set_control_radii(&radii);
    }
}
