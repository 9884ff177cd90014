//! The handles on the selected shapes, and what dragging each one does.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec2};

use super::Editor;
use super::shapes::keyframes::set_key;
use crate::edit::Edit;
use crate::lava::{
    KeyframeChannel, Kind, MAX_PULL, MAX_SCALE, MIN_PULL, Outline, Shape, ShapePose, SymmetryCopy,
};

/// From the move handle to the others, in points. They keep that distance so that they are in view on any shape.
const ARM: f32 = 64.0;
const REACH: f32 = 13.0;
const SNAP_TURNS: f64 = 15.0 / 360.0;
/// A little height floods much ground, so Shift slows the level's handle.
const FINE_PACE: f64 = 0.1;
/// A shape scaled to nothing is taken to be this large.
const UNSEEN_SCALE: f64 = 0.5;
const RADIUS: std::ops::RangeInclusive<f64> = 0.25..=10_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShapeHandle {
    Move,
    Scale,
    Turn,
    Level,
    Point(usize),
}

/// A handle as it was taken.
#[derive(Clone, Copy)]
pub(super) struct Grip {
    pub handle: ShapeHandle,
    pub pressed_at: Vec2,
    /// The place under the pointer. The drag goes on at its height.
    grabbed: DVec3,
    pivot: DVec3,
}

impl Editor {
    /// Each with its place on the map and in the view.
    pub(super) fn handles(&self) -> Vec<(ShapeHandle, DVec3, Vec2)> {
        let (mut shapes, seconds) = (self.selected_shapes(), self.timeline.seconds);
        shapes.retain(|placed| !placed.label.locked && !placed.label.hidden);
        let level = shapes.iter().find_map(|placed| placed.shape.pose(seconds).level);
        let pivot = self.pivot(&shapes);
        let pivot = self.on_surface(pivot, level).unwrap_or(pivot.extend(level.unwrap_or(0.0)));
        let Some(middle) = self.in_view(pivot).filter(|_| !shapes.is_empty()) else { return Vec::new() };
        let arms = [
            (ShapeHandle::Move, Vec2::ZERO),
            (ShapeHandle::Scale, Vec2::X),
            (ShapeHandle::Turn, Vec2::NEG_X),
        ];
        let arms = arms.into_iter().chain(level.map(|_| (ShapeHandle::Level, Vec2::NEG_Y)));
        let mut handles: Vec<_> = arms.map(|(handle, arm)| (handle, pivot, middle + arm * ARM)).collect();
        if let [only] = shapes[..] {
            let pose = only.shape.pose(seconds);
            let handle = |(index, point): (usize, DVec2)| {
                let point = pose.centre + point * pose.scale;
                let place = self.on_surface(point, pose.level).unwrap_or(point.extend(pivot.z));
                // On a small shape they would bury the move handle.
                Some((ShapeHandle::Point(index), place, self.in_view(place)?))
                    .filter(|handle| handle.2.distance(middle) > REACH)
            };
            handles.extend(
                Outline::control_points(&only.shape, seconds).into_iter().enumerate().filter_map(handle),
            );
        }
        handles
    }

    pub(super) fn handle_under_pointer(&self) -> Option<(ShapeHandle, DVec3)> {
        let pointer = self.pointer?;
        let near =
            self.handles().into_iter().map(|(handle, place, point)| (point.distance(pointer), handle, place));
        near.filter(|found| found.0 < REACH)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, handle, place)| (handle, place))
    }

    /// `place` is where the handle lies.
    pub(super) fn grip(&mut self, handle: ShapeHandle, place: DVec3) -> Option<Grip> {
        if self.timeline.auto_key {
            self.timeline.pause_on_tick();
        }
        let grabbed = self.pointer_ray()?.intersect_height(place.z).unwrap_or(place);
        Some(Grip {
            handle,
            pressed_at: self.pointer?,
            grabbed,
            pivot: self.pivot(&self.editable()).extend(place.z),
        })
    }

    /// Returns none where the pointer is above the horizon. With Auto Key on, a drag makes keys at the playhead.
    pub(super) fn dragged(&self, Grip { handle, pressed_at, grabbed, pivot }: Grip) -> Option<Option<Edit>> {
        let (pointer, seconds, records) = (self.pointer?, self.timeline.seconds, self.timeline.auto_key);
        let place = || Some(self.pointer_ray()?.intersect_height(grabbed.z)?.truncate());
        let add_to = move |shape: &mut Shape, channel, more: DVec2| {
            set_key(shape, channel, seconds, shape.evaluate(channel, seconds) + more)
        };
        Some(match handle {
            ShapeHandle::Move => {
                let grid = self.map.contents().grid();
                let by = grid.nearest_point(place()?) - grid.nearest_point(grabbed.truncate());
                let keeps_to_the_centre = self.selects_an_arena() && !records;
                let by = (self.snapped(pivot + by.extend(0.0), keeps_to_the_centre) - pivot).truncate();
                self.reshaped(&[], |shape| {
                    if records { add_to(shape, KeyframeChannel::Shift, by) } else { shape.centre += by }
                })
            }
            ShapeHandle::Scale => {
                let factor = f64::from((pointer.x - pressed_at.x) / (2.0 * ARM)).exp2();
                self.reshaped(&[], |shape| {
                    if records {
                        key_scale(shape, pivot.truncate(), factor, seconds)
                    } else {
                        scale(shape, pivot.truncate(), factor)
                    }
                })
            }
            ShapeHandle::Turn => {
                let turns = (grabbed - pivot).truncate().angle_to(place()? - pivot.truncate()) / TAU;
                let turns = if self.held.shift { (turns / SNAP_TURNS).round() * SNAP_TURNS } else { turns };
                turns.is_finite().then(|| {
                    self.reshaped(&[], |shape| {
                        *shape = SymmetryCopy::from_rotation(pivot.truncate(), turns).transform_shape(shape)
                    })
                })?
            }
            ShapeHandle::Level => {
                let pace = if self.held.shift { FINE_PACE } else { 1.0 };
                let metres = f64::from(pressed_at.y - pointer.y) * self.metres_per_point(pivot) * pace;
                self.reshaped(&[], |shape| match &mut shape.level {
                    Some(_) if records => add_to(shape, KeyframeChannel::Rise, DVec2::X * metres),
                    Some(level) => *level += metres,
                    None => {}
                })
            }
            ShapeHandle::Point(point) => {
                let by = place()? - grabbed.truncate();
                self.reshaped(&[point], |shape| pull(shape, point, by, seconds, records))
            }
        })
    }
}

/// Its path grows with it.
fn scale(shape: &mut Shape, pivot: DVec2, factor: f64) {
    let factor =
        (shape.size * factor).clamp(*RADIUS.start(), *RADIUS.end()) / shape.size.max(f64::MIN_POSITIVE);
    shape.centre = pivot + (shape.centre - pivot) * factor;
    shape.size *= factor;
    shape.reach = shape.reach.filter(|_| shape.kind == Kind::Arena).map(|reach| reach.max(shape.size));
    shape.shift.0.iter_mut().for_each(|key| key.1 *= factor as f32);
}

fn seen_scale(pose: ShapePose) -> f64 {
    if pose.scale > 0.0 { pose.scale } else { UNSEEN_SCALE }
}

fn key_scale(shape: &mut Shape, pivot: DVec2, factor: f64, seconds: f64) {
    let pose = shape.pose(seconds);
    set_key(
        shape,
        KeyframeChannel::Scale,
        seconds,
        DVec2::X * (seen_scale(pose) * factor).min(MAX_SCALE.into()),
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

/// Moves a control point along its radius, by the part of `by` that lies that way.
fn pull(shape: &mut Shape, point: usize, by: DVec2, seconds: f64, records: bool) {
    let (mut radii, channel) = (shape.control_radii(), KeyframeChannel::Pull(point as u8));
    let Some(&at) = Outline::control_points(shape, seconds).get(point) else { return };
    let wanted = at.length() + by.dot(at.normalize_or_zero()) / seen_scale(shape.pose(seconds));
    let wanted = wanted.clamp(shape.size / 20.0, shape.size * 20.0);
    if records {
        set_key(
            shape,
            channel,
            seconds,
            DVec2::X * (wanted / radii[point]).clamp(f64::from(MIN_PULL) * 2.0, MAX_PULL.into()),
        );
    } else {
        radii[point] = wanted / shape.evaluate(channel, seconds).x;
        shape.set_control_radii(&radii);
    }
}
