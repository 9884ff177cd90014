//! Moving, scaling and turning the selected shapes, for the handles and the panel alike. With Auto Key on, each makes
//! keyframes at the playhead.

use std::ops::RangeInclusive;

use glam::DVec2;

use super::keyframes::{set_key, value_at};
use super::{hazards, reshape};
use crate::edit::Edit;
use crate::editor::ToolContext;
use crate::lava::{KeyframeChannel, Kind, MAX_SCALE, POSITION_TOLERANCE, PlacedShape, Shape, SymmetryCopy};

/// A shape that is scaled to nothing is taken to have this scale.
const INVISIBLE_SCALE: f64 = 0.5;
const RADIUS_RANGE: RangeInclusive<f64> = 0.25..=10_000.0;

/// Adds to a channel's value at the playhead, as a key.
pub(crate) fn add_key(shape: &mut Shape, channel: KeyframeChannel, seconds: f64, offset: DVec2) {
    set_key(shape, channel, seconds, value_at(shape, channel, seconds) + offset);
}

pub(crate) fn visible_scale(shape: &Shape, seconds: f64) -> f64 {
    Some(shape.visible_pose(seconds).scale).filter(|&scale| scale > 0.0).unwrap_or(INVISIBLE_SCALE)
}

/// The radius at the playhead: of one shape's shore, or of the circle round several.
pub(crate) fn radius(cx: &ToolContext, shapes: &[&PlacedShape]) -> f64 {
    let seconds = cx.timeline.seconds;
    let scale =
        |placed: &PlacedShape| Some(placed.shape.visible_pose(seconds).scale).filter(|&scale| scale > 0.0);
    if let [only] = shapes
        && hazards::pivot_of_single_blade(shapes, seconds).is_none()
    {
        return only.shape.shore_radius() * scale(only).unwrap_or(1.0);
    }
    let centre = reshape::pivot(cx, shapes);
    let reach = |placed: &&PlacedShape| {
        let own = placed.outline(seconds).outer_radius * scale(placed).unwrap_or(1.0);
        placed.shape.pose(seconds).centre.distance(centre) + own
    };
    shapes.iter().map(reach).fold(0.0, f64::max)
}

pub(crate) fn moved(cx: &ToolContext, by: DVec2) -> Option<Edit> {
    reshape::edit(cx, &[], |shape| {
        if cx.timeline.auto_key {
            add_key(shape, KeyframeChannel::Shift, cx.timeline.seconds, by);
        } else {
            shape.move_to(shape.centre + by);
        }
    })
}

pub(crate) fn scaled(cx: &ToolContext, factor: f64) -> Option<Edit> {
    let pivot = reshape::pivot(cx, &reshape::editable(cx));
    reshape::edit(cx, &[], |shape| {
        if cx.timeline.auto_key {
            key_scale(shape, pivot, factor, cx.timeline.seconds)
        } else {
            scale(shape, pivot, factor)
        }
    })
}

/// The edit that gives the selection this [`radius`].
pub(crate) fn with_radius(cx: &ToolContext, metres: f64) -> Option<Edit> {
    let seconds = cx.timeline.seconds;
    match reshape::editable(cx)[..] {
        [only] if hazards::pivot_of_single_blade(&[only], seconds).is_none() => {
            reshape::edit(cx, &[], |shape| {
                let factor = metres / shape.shore_radius();
                match shape.visible_pose(seconds).scale {
                    _ if cx.timeline.auto_key => set_key(
                        shape,
                        KeyframeChannel::Scale,
                        seconds,
                        DVec2::X * factor.min(MAX_SCALE.into()),
                    ),
                    0.0 => resize(shape, factor),
                    scale => resize(shape, factor / scale),
                }
            })
        }
        ref several => scaled(cx, metres / radius(cx, several)),
    }
}

fn resize(shape: &mut Shape, factor: f64) {
    shape.size = (shape.size * factor).clamp(*RADIUS_RANGE.start(), *RADIUS_RANGE.end());
    shape.reach =
        if shape.kind == Kind::Arena { shape.reach.map(|reach| reach.max(shape.size)) } else { None };
}

/// The path that its keyframes give it scales too.
fn scale(shape: &mut Shape, pivot: DVec2, factor: f64) {
    let before = shape.size.max(f64::MIN_POSITIVE);
    resize(shape, factor);
    let factor = shape.size / before;
    shape.centre = pivot + (shape.centre - pivot) * factor;
    shape.pivot = shape.pivot.map(|own| pivot + (own - pivot) * factor);
    for key in &mut shape.shift.0 {
        key.1 *= factor as f32;
    }
}

fn key_scale(shape: &mut Shape, pivot: DVec2, factor: f64, seconds: f64) {
    let from_pivot = shape.pose(seconds).centre - pivot;
    let scale = (visible_scale(shape, seconds) * factor).min(MAX_SCALE.into());
    set_key(shape, KeyframeChannel::Scale, seconds, DVec2::X * scale);
    if from_pivot != DVec2::ZERO {
        add_key(shape, KeyframeChannel::Shift, seconds, from_pivot * (factor - 1.0));
    }
}

/// Where a shape's own pivot is at a time.
pub(crate) fn own_pivot(shape: &Shape, seconds: f64) -> Option<DVec2> {
    Some(shape.pivot? + shape.evaluate(KeyframeChannel::Shift, seconds))
}

/// What these shapes turn about at the playhead.
pub(crate) fn pivot_of(cx: &ToolContext, shapes: &[&PlacedShape]) -> DVec2 {
    let own = shapes.iter().find_map(|placed| own_pivot(&placed.shape, cx.timeline.seconds));
    own.unwrap_or_else(|| reshape::pivot(cx, shapes))
}

pub(crate) fn turn_pivot(cx: &ToolContext) -> DVec2 {
    pivot_of(cx, &reshape::editable(cx))
}

fn set_pivot(shape: &mut Shape, pivot: DVec2, seconds: f64) {
    let unshifted = pivot - shape.evaluate(KeyframeChannel::Shift, seconds);
    shape.pivot = (unshifted.distance(shape.centre) > POSITION_TOLERANCE).then_some(unshifted);
}

/// Gives a shape that does not turn yet the selection's pivot, so that several turn as one.
pub(super) fn adopt_pivot(shape: &mut Shape, pivot: DVec2, seconds: f64) {
    if shape.turn.is_empty() && shape.pivot.is_none() {
        set_pivot(shape, pivot, seconds);
    }
}

pub(crate) fn with_pivot(cx: &ToolContext, pivot: DVec2) -> Option<Edit> {
    reshape::edit(cx, &[], |shape| set_pivot(shape, pivot, cx.timeline.seconds))
}

/// `turns` is anticlockwise, and may be more than one.
pub(crate) fn turned(cx: &ToolContext, turns: f64) -> Option<Edit> {
    let pivot = turn_pivot(cx);
    reshape::edit(cx, &[], |shape| {
        if cx.timeline.auto_key {
            adopt_pivot(shape, pivot, cx.timeline.seconds);
            add_key(
                shape,
                KeyframeChannel::Turn,
                cx.timeline.seconds,
                DVec2::X * (turns * 3600.0).round() / 10.0,
            );
        } else {
            *shape = SymmetryCopy::from_rotation(pivot, turns).transform_shape(shape);
        }
    })
}
