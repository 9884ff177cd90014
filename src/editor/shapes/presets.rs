//! Animations made in one step: an arena that closes in, and lava that spreads.

use glam::{DVec2, Vec2};

use super::{reshape, selecting};
use crate::edit::Edit;
use crate::editor::context::to_tick;
use crate::editor::{ClosingPlan, ToolContext, phases};
use crate::lava::{Ease, Keyframe, KeyframeChannel, Kind, Shape};

const SPREAD_SECONDS: f64 = 40.0;

pub(crate) fn selects_an_arena(cx: &ToolContext) -> bool {
    selecting::selected(cx).iter().any(|placed| placed.shape.kind == Kind::Arena)
}

/// Replaces the scale keys: an arena closes in, and anything else spreads.
pub(super) fn animate(cx: &mut ToolContext) {
    if selects_an_arena(cx) {
        close_in(cx);
    } else {
        spread_out(cx);
    }
    cx.selection.set_keyframes(Vec::new());
}

/// One movement of the shore.
pub(crate) struct ClosingStep {
    /// When its phase starts, and with it the warning.
    pub announced: f32,
    pub moves: [f32; 2],
}

impl ClosingPlan {
    /// The timeline is cut into an opening and a part for each phase. Each warns, moves, and then pauses.
    pub fn steps(self, length: f64) -> Vec<ClosingStep> {
        if !self.has_phases {
            return vec![ClosingStep { announced: 0.0, moves: [0.0, length as f32] }];
        }
        let exact = length / f64::from(self.phases + 1);
        let part = if exact >= 5.0 { exact.floor() } else { exact };
        let [warning, moving] = [self.warning_seconds, self.moving_seconds].map(f64::from);
        // On a short timeline both shrink, and leave a pause.
        let share = (0.9 * part / (warning + moving)).min(1.0);
        let step = |phase: u8| {
            let after = |seconds: f64| {
                (((f64::from(phase) * part + seconds * share) * 1000.0).round() / 1000.0) as f32
            };
            ClosingStep { announced: after(0.0), moves: [after(warning), after(warning + moving)] }
        };
        (1..=self.phases).map(step).collect()
    }
}

/// Shrinks the selection by even steps. The pieces of an arena's group move in with it.
fn close_in(cx: &mut ToolContext) {
    let plan = cx.timeline.closing;
    let steps = plan.steps(cx.timeline_length());
    let ease = if plan.has_phases { Ease::Smooth } else { Ease::Linear };
    let warning = if plan.has_phases { steps[0].moves[0] - steps[0].announced } else { plan.warning_seconds };
    let scale_after =
        |step: usize| 1.0 - f64::from(1.0 - plan.final_scale) * step as f64 / steps.len() as f64;
    let track = |value: &dyn Fn(f64) -> DVec2| {
        let key = |seconds, step, ease| {
            Keyframe(seconds, (value(scale_after(step)) * 1000.0).round().as_vec2() / 1000.0 + 0.0, ease)
        };
        let pairs = steps.iter().enumerate().map(|(index, step)| {
            [key(step.moves[0], index, ease), key(step.moves[1], index + 1, Ease::Linear)]
        });
        Vec::from_iter(pairs.flatten())
    };
    let pivot = reshape::pivot(cx, &reshape::editable(cx));
    let shapes = reshape::edit(cx, &[], |shape| {
        let inwards = pivot - shape.centre;
        if shape.kind == Kind::Arena {
            shape.warning = Some((warning * 1000.0).round() / 1000.0);
        } else {
            shape.edit_keyframes(KeyframeChannel::Shift, |keys| {
                *keys = track(&|scale| inwards * (1.0 - scale))
            });
        }
        shape.edit_keyframes(KeyframeChannel::Scale, |keys| *keys = track(&|scale| DVec2::X * scale));
    });
    let starts = Vec::from_iter(steps.iter().filter(|_| plan.has_phases).map(|step| step.announced));
    let phases = phases::of_closing(&starts, cx.map.contents_without_preview());
    cx.map.apply_if_some(Edit::together(shapes.into_iter().chain(phases)));
}

/// Grows the selection from the playhead on, and moves the playhead to where it is full size. The pieces of a group
/// grow one after another, so a stream flows in the direction that it was drawn.
fn spread_out(cx: &mut ToolContext) {
    let length = cx.timeline_length();
    let start = to_tick(cx.timeline.seconds.min(length - SPREAD_SECONDS / 4.0)).max(0.0);
    let span = SPREAD_SECONDS.min(length - start);
    let rows = selecting::selected_rows(cx);
    let index_in_group = |shape: &Shape| {
        rows.iter().find_map(|row| Some((row.iter().position(|placed| placed.shape == *shape)?, row.len())))
    };
    let edit = reshape::edit(cx, &[], |shape| {
        let (index, count) = index_in_group(shape).unwrap_or((0, 1));
        let [from, to] =
            [index, index + 2].map(|step| to_tick(start + span * step as f64 / (count + 1) as f64) as f32);
        shape.edit_keyframes(KeyframeChannel::Scale, |keys| {
            *keys = vec![Keyframe(from, Vec2::ZERO, Ease::Out), Keyframe(to, Vec2::X, Ease::Linear)]
        });
    });
    cx.map.apply_if_some(edit);
    cx.timeline.seconds = start + span;
}
