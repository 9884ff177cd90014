//! Adding, moving, copying and deleting the selected shapes' keyframes.

use std::collections::BTreeMap;

use glam::{DVec2, Vec2};

use super::{reshape, selecting};
use crate::edit::Edit;
use crate::editor::ToolContext;
use crate::editor::context::to_tick;
use crate::lava::{Ease, Keyframe, KeyframeChannel, Kind, Shape};

/// The scale of an arena that has closed in.
const CLOSED_SCALE: f64 = 0.25;
const SPREAD_SECONDS: f64 = 40.0;

/// Adds a key, replacing any at the same time.
fn insert_key(keys: &mut Vec<Keyframe>, key: Keyframe) {
    keys.retain(|other| other.0 != key.0);
    keys.push(key);
}

/// Sets a key. An empty track also gets one at the start, so that the change is animated.
pub(crate) fn set_key(shape: &mut Shape, channel: KeyframeChannel, seconds: f64, value: DVec2) {
    let start = shape.appears.unwrap_or(0.0);
    let seconds = seconds as f32;
    shape.edit_keyframes(channel, |keys| {
        if keys.is_empty() && seconds > start {
            keys.push(Keyframe(start, channel.default_value(), Ease::Linear));
        }
        let ease = keys.iter().rfind(|key| key.0 <= seconds).map_or(Ease::Linear, |key| key.2);
        insert_key(keys, Keyframe(seconds, (value * 1000.0).round().as_vec2() / 1000.0 + 0.0, ease));
    });
}

fn has_channel(shape: &Shape, channel: KeyframeChannel) -> bool {
    match channel {
        KeyframeChannel::Rise => shape.level.is_some(),
        KeyframeChannel::Pull(point) => usize::from(point) < shape.radii.len(),
        KeyframeChannel::Scale | KeyframeChannel::Shift => true,
    }
}

fn points_of(channels: impl Iterator<Item = KeyframeChannel>) -> Vec<usize> {
    channels
        .filter_map(
            |channel| if let KeyframeChannel::Pull(point) = channel { Some(point.into()) } else { None },
        )
        .collect()
}

/// The selected shapes' tracks. Where several have a key at one time, it is the lowest shape's.
pub(crate) fn tracks(cx: &ToolContext) -> BTreeMap<KeyframeChannel, Vec<Keyframe>> {
    let mut lanes: BTreeMap<KeyframeChannel, Vec<Keyframe>> = BTreeMap::new();
    for shape in selecting::selected(cx).iter().rev().map(|placed| &placed.shape) {
        let default_channels = [KeyframeChannel::Scale, KeyframeChannel::Shift, KeyframeChannel::Rise]
            .into_iter()
            .filter(|&channel| has_channel(shape, channel));
        for (channel, keys) in default_channels.map(|channel| (channel, Vec::new())).chain(shape.tracks()) {
            let lane = lanes.entry(channel).or_default();
            for key in keys {
                insert_key(lane, key);
            }
            lane.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
    }
    lanes
}

/// Adds a key with the value that the track already has at that time.
pub(crate) fn add(cx: &mut ToolContext, channel: KeyframeChannel, seconds: f64) {
    let seconds = to_tick(seconds);
    cx.map.apply_if_some(reshape::edit(cx, &points_of([channel].into_iter()), |shape| {
        if has_channel(shape, channel) {
            set_key(shape, channel, seconds, shape.evaluate(channel, seconds));
        }
    }));
    let keyframes = vec![(channel, seconds as f32)];
    cx.selection.set_keyframes(keyframes);
}

/// The edit that replaces each selected key with those that `change` returns for it.
fn edit_selected<I: IntoIterator<Item = Keyframe>>(
    cx: &ToolContext,
    change: impl Fn(Keyframe) -> I,
) -> Option<Edit> {
    let selected = cx.selection.keyframes();
    reshape::edit(cx, &points_of(selected.iter().map(|key| key.0)), |shape| {
        for (channel, before) in shape.tracks().collect::<Vec<_>>() {
            let (chosen, mut rest): (Vec<Keyframe>, Vec<Keyframe>) =
                before.into_iter().partition(|key| selected.contains(&(channel, key.0)));
            for key in chosen.into_iter().flat_map(&change) {
                insert_key(&mut rest, key);
            }
            shape.edit_keyframes(channel, |keys| *keys = rest);
        }
    })
}

/// Where a key at this time lands when the selection is dragged by `seconds`.
pub(crate) fn dragged_time(cx: &ToolContext, key: f32, seconds: f64) -> f32 {
    let earliest = cx.selection.keyframes().iter().map(|key| f64::from(key.1)).fold(f64::MAX, f64::min);
    if seconds == 0.0 { key } else { to_tick(f64::from(key) + seconds.max(-earliest.max(0.0))) as f32 }
}

/// Shows the selected keys moved, or copies of them.
pub(crate) fn drag(cx: &mut ToolContext, seconds: f64, copies: bool) {
    cx.map.preview(edit_selected(cx, |key| {
        copies.then_some(key).into_iter().chain([Keyframe(dragged_time(cx, key.0, seconds), key.1, key.2)])
    }));
}

pub(crate) fn finish_drag(cx: &mut ToolContext, seconds: f64) {
    cx.map.apply_preview();
    let keyframes = cx
        .selection
        .keyframes()
        .iter()
        .map(|&(channel, key)| (channel, dragged_time(cx, key, seconds)))
        .collect();
    cx.selection.set_keyframes(keyframes);
}

pub(crate) fn set_ease(cx: &mut ToolContext, ease: Ease) {
    cx.map.apply_if_some(edit_selected(cx, |key| [Keyframe(key.0, key.1, ease)]));
}

pub(crate) fn set_value(cx: &mut ToolContext, value: Vec2) {
    cx.map.preview(edit_selected(cx, |key| [Keyframe(key.0, value, key.2)]));
}

pub(crate) fn remove(cx: &mut ToolContext, channel: KeyframeChannel, seconds: f32) {
    let keyframes = vec![(channel, seconds)];
    cx.selection.set_keyframes(keyframes);
    delete_selected(cx);
}

pub(crate) fn delete_selected(cx: &mut ToolContext) {
    cx.map.apply_if_some(edit_selected(cx, |_| None));
    cx.selection.set_keyframes(Vec::new());
}

pub(crate) fn selected_keys(cx: &ToolContext) -> Vec<(KeyframeChannel, Keyframe)> {
    let keys =
        tracks(cx).into_iter().flat_map(|(channel, keys)| keys.into_iter().map(move |key| (channel, key)));
    keys.filter(|(channel, key)| cx.selection.keyframes().contains(&(*channel, key.0))).collect()
}

pub(crate) fn copy(cx: &mut ToolContext) {
    let keys = selected_keys(cx);
    let earliest = keys.iter().map(|(_, key)| key.0).fold(f32::MAX, f32::min);
    cx.timeline.copied = keys
        .into_iter()
        .map(|(channel, Keyframe(seconds, value, ease))| (channel, Keyframe(seconds - earliest, value, ease)))
        .collect();
}

/// Pastes the copied keys at the playhead, into whichever shapes are selected.
pub(crate) fn paste(cx: &mut ToolContext) {
    let at_playhead = |&(channel, Keyframe(after, value, ease)): &(KeyframeChannel, Keyframe)| {
        (channel, Keyframe(to_tick(cx.timeline.seconds + f64::from(after)) as f32, value, ease))
    };
    let pasted: Vec<(KeyframeChannel, Keyframe)> = cx.timeline.copied.iter().map(at_playhead).collect();
    cx.map.apply_if_some(reshape::edit(cx, &points_of(pasted.iter().map(|key| key.0)), |shape| {
        for &(channel, key) in &pasted {
            if has_channel(shape, channel) {
                shape.edit_keyframes(channel, |keys| insert_key(keys, key));
            }
        }
    }));
    let keyframes = pasted.iter().map(|&(channel, key)| (channel, key.0)).collect();
    cx.selection.set_keyframes(keyframes);
}

pub(crate) fn selects_an_arena(cx: &ToolContext) -> bool {
    selecting::selected(cx).iter().any(|placed| placed.shape.kind == Kind::Arena)
}

/// Replaces the scale keys: an arena closes in, and anything else spreads.
pub(crate) fn animate(cx: &mut ToolContext) {
    if selects_an_arena(cx) {
        close_in(cx);
    } else {
        spread_out(cx);
    }
    cx.selection.set_keyframes(Vec::new());
}

/// Shrinks the selection over the whole timeline. The pieces of an arena's group move in with it.
fn close_in(cx: &mut ToolContext) {
    let length = cx.timeline_length() as f32;
    let pivot = reshape::pivot(cx, &reshape::editable(cx));
    cx.map.apply_if_some(reshape::edit(cx, &[], |shape| {
        let track = |channel: KeyframeChannel, last: DVec2| {
            vec![
                Keyframe(0.0, channel.default_value(), Ease::Linear),
                Keyframe(length, last.as_vec2(), Ease::Linear),
            ]
        };
        if shape.kind != Kind::Arena {
            let inwards = (pivot - shape.centre) * (1.0 - CLOSED_SCALE);
            shape.edit_keyframes(KeyframeChannel::Shift, |keys| {
                *keys = track(KeyframeChannel::Shift, inwards)
            });
        }
        shape.edit_keyframes(KeyframeChannel::Scale, |keys| {
            *keys = track(KeyframeChannel::Scale, DVec2::X * CLOSED_SCALE)
        });
    }));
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
