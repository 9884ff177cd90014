//! Adding, moving, copying and deleting the selected shapes' keyframes.

use std::collections::BTreeMap;

use glam::{DVec2, Vec2};

use super::{reshape, selecting, transform};
use crate::edit::Edit;
use crate::editor::ToolContext;
use crate::editor::context::to_tick;
use crate::lava::{Ease, Keyframe, KeyframeChannel, Kind, Shape};

/// Adds a key, replacing any at the same time.
fn insert_key(keys: &mut Vec<Keyframe>, key: Keyframe) {
    keys.retain(|other| other.0 != key.0);
    keys.push(key);
}

/// Where on a shape's keys the playhead lies. The end of a cycle is told from its start, so that it can be keyed.
pub(crate) fn key_time(shape: &Shape, seconds: f64) -> f64 {
    let Some(period) = shape.repeat else { return seconds };
    let in_cycle = to_tick(shape.cycle_time(seconds));
    if in_cycle == 0.0 && seconds > 0.0 { period.into() } else { in_cycle }
}

/// The value that a key at the playhead would start with.
pub(crate) fn value_at(shape: &Shape, channel: KeyframeChannel, seconds: f64) -> DVec2 {
    shape.evaluate_in_cycle(channel, key_time(shape, seconds))
}

/// Sets a key. An empty track also gets one at the start, so that the change is animated.
pub(crate) fn set_key(shape: &mut Shape, channel: KeyframeChannel, seconds: f64, value: DVec2) {
    let start =
        shape.appears.filter(|_| shape.repeat.is_none() || shape.has_repeating_lifetime()).unwrap_or(0.0);
    let seconds = key_time(shape, seconds) as f32;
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
        KeyframeChannel::Scale | KeyframeChannel::Shift | KeyframeChannel::Turn => true,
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
        let default_channels =
            KeyframeChannel::OF_WHOLE_SHAPE.into_iter().filter(|&channel| has_channel(shape, channel));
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
    let pivot = transform::turn_pivot(cx);
    cx.map.apply_if_some(reshape::edit(cx, &points_of([channel].into_iter()), |shape| {
        if channel == KeyframeChannel::Turn {
            transform::adopt_pivot(shape, pivot, seconds);
        }
        if has_channel(shape, channel) {
            set_key(shape, channel, seconds, value_at(shape, channel, seconds));
        }
    }));
    let keyframes = selecting::selected(cx)
        .iter()
        .map(|placed| (channel, key_time(&placed.shape, seconds) as f32))
        .collect();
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
    cx.timeline.key_offset = seconds;
    cx.map.preview(edit_selected(cx, |key| {
        copies.then_some(key).into_iter().chain([Keyframe(dragged_time(cx, key.0, seconds), key.1, key.2)])
    }));
}

pub(crate) fn finish_drag(cx: &mut ToolContext) {
    let seconds = std::mem::take(&mut cx.timeline.key_offset);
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

/// An arena's shore that pauses after a key goes on pausing, at the new size.
pub(crate) fn set_value(cx: &mut ToolContext, value: Vec2) {
    let selected = cx.selection.keyframes();
    let edit = reshape::edit(cx, &points_of(selected.iter().map(|key| key.0)), |shape| {
        for (channel, before) in Vec::from_iter(shape.tracks()) {
            let is_selected = |key: &Keyframe| selected.contains(&(channel, key.0));
            let is_shore = shape.kind == Kind::Arena && channel == KeyframeChannel::Scale;
            let ends_a_pause = |index: usize| {
                is_shore
                    && index > 0
                    && is_selected(&before[index - 1])
                    && before[index - 1].1 == before[index].1
            };
            shape.edit_keyframes(channel, |keys| {
                for (_, key) in keys
                    .iter_mut()
                    .enumerate()
                    .filter(|(index, key)| is_selected(key) || ends_a_pause(*index))
                {
                    key.1 = value;
                }
            });
        }
    });
    cx.map.preview(edit);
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
    keys.filter(|(channel, key)| is_selected(cx, *channel, key.0)).collect()
}

/// Whether the key that is shown at this time is selected. A drag may have moved it there.
pub(crate) fn is_selected(cx: &ToolContext, channel: KeyframeChannel, seconds: f32) -> bool {
    let is_there = |&(other, key): &(_, f32)| {
        other == channel && dragged_time(cx, key, cx.timeline.key_offset) == seconds
    };
    cx.selection.keyframes().iter().any(is_there)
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
    let playhead = cx.timeline.seconds;
    let start = selecting::selected(cx).first().map_or(playhead, |placed| placed.shape.cycle_time(playhead));
    let at_playhead = |&(channel, Keyframe(after, value, ease)): &(KeyframeChannel, Keyframe)| {
        (channel, Keyframe(to_tick(start + f64::from(after)) as f32, value, ease))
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

/// Changes how often a shape repeats. A whole turn is stretched, so that a rotor changes speed. Other keys keep their
/// spacing, so that an eruption keeps its length, and the cycle is at least as long as that.
pub(crate) fn set_repeat(shape: &mut Shape, repeat: Option<f32>) {
    let has_repeating_lifetime = shape.has_repeating_lifetime();
    let (Some(old), Some(new)) = (std::mem::replace(&mut shape.repeat, repeat), repeat) else { return };
    let lifetime = [shape.appears, shape.ends].into_iter().flatten().filter(|_| has_repeating_lifetime);
    let times = Vec::from_iter(shape.tracks().flat_map(|(_, keys)| keys).map(|key| key.0).chain(lifetime));
    let [first, last] = [f32::min, f32::max].map(|pick| times.iter().copied().reduce(pick).unwrap_or(0.0));
    let (later, factor) = if shape.turn.0.last().is_some_and(|key| key.0 == old) {
        (0.0, f64::from(new) / f64::from(old))
    } else {
        let new = *shape.repeat.insert(new.max(last - first));
        let ends_its_cycle = last == old && first > 0.0;
        (if ends_its_cycle || last > new { new - last } else { 0.0 }, 1.0)
    };
    let retimed = |seconds: f32| ((f64::from(seconds + later) * factor * 1000.0).round() / 1000.0) as f32;
    for (channel, keys) in Vec::from_iter(shape.tracks()) {
        shape.edit_keyframes(channel, |new| {
            new.clear();
            keys.iter().for_each(|key| insert_key(new, Keyframe(retimed(key.0), key.1, key.2)));
        });
    }
    if has_repeating_lifetime {
        (shape.appears, shape.ends) = (shape.appears.map(retimed), shape.ends.map(retimed));
    }
}
