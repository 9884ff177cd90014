//! Making, moving, copying and deleting the selected shapes' keys.

use std::collections::BTreeMap;

use glam::{DVec2, Vec2};

use crate::edit::Edit;
use crate::editor::Editor;
use crate::editor::timeline::to_tick;
use crate::lava::{Ease, Keyframe, KeyframeChannel, Kind, Shape};

/// What is left of an arena that has closed in.
const CLOSED: f64 = 0.25;
const SPREAD_SECONDS: f64 = 40.0;

/// Replaces any key at the same time.
fn put(keys: &mut Vec<Keyframe>, key: Keyframe) {
    keys.retain(|other| other.0 != key.0);
    keys.push(key);
}

/// The first key of a track gets one at the start too, so that the change takes time.
pub(crate) fn set_key(shape: &mut Shape, channel: KeyframeChannel, seconds: f64, value: DVec2) {
    let (start, seconds) = (shape.appears.unwrap_or(0.0), seconds as f32);
    shape.edit_keyframes(channel, |keys| {
        if keys.is_empty() && seconds > start {
            keys.push(Keyframe(start, channel.default_value(), Ease::Linear));
        }
        let ease = keys.iter().rfind(|key| key.0 <= seconds).map_or(Ease::Linear, |key| key.2);
        put(keys, Keyframe(seconds, (value * 1000.0).round().as_vec2() / 1000.0 + 0.0, ease));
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

impl Editor {
    pub fn timeline_length(&self) -> f64 {
        self.timeline.min_length.max(self.map.settled().lava.end_time())
    }

    /// The selected shapes' tracks. Where several have a key at one time, it is the lowest shape's.
    pub fn lanes(&self) -> BTreeMap<KeyframeChannel, Vec<Keyframe>> {
        let mut lanes: BTreeMap<KeyframeChannel, Vec<Keyframe>> = BTreeMap::new();
        for shape in self.selected_shapes().iter().rev().map(|placed| &placed.shape) {
            let usual = [KeyframeChannel::Scale, KeyframeChannel::Shift, KeyframeChannel::Rise]
                .into_iter()
                .filter(|&channel| has_channel(shape, channel));
            for (channel, keys) in usual.map(|channel| (channel, Vec::new())).chain(shape.tracks()) {
                let lane = lanes.entry(channel).or_default();
                keys.into_iter().for_each(|key| put(lane, key));
                lane.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        lanes
    }

    /// With the value that the track has there.
    pub fn add_key(&mut self, channel: KeyframeChannel, seconds: f64) {
        let seconds = to_tick(seconds);
        self.map.apply_if_some(self.reshaped(&points_of([channel].into_iter()), |shape| {
            if has_channel(shape, channel) {
                set_key(shape, channel, seconds, shape.evaluate(channel, seconds));
            }
        }));
        self.selection.keys = vec![(channel, seconds as f32)];
    }

    /// `change` gives what stands in place of each selected key.
    fn with_keys_changed<I: IntoIterator<Item = Keyframe>>(
        &self,
        change: impl Fn(Keyframe) -> I,
    ) -> Option<Edit> {
        let selected = &self.selection.keys;
        self.reshaped(&points_of(selected.iter().map(|key| key.0)), |shape| {
            for (channel, before) in shape.tracks().collect::<Vec<_>>() {
                let (chosen, mut rest): (Vec<Keyframe>, Vec<Keyframe>) =
                    before.into_iter().partition(|key| selected.contains(&(channel, key.0)));
                chosen.into_iter().flat_map(&change).for_each(|key| put(&mut rest, key));
                shape.edit_keyframes(channel, |keys| *keys = rest);
            }
        })
    }

    /// Where a key at this time lands when the selection is dragged by `seconds`.
    pub fn landing(&self, key: f32, seconds: f64) -> f32 {
        let earliest = self.selection.keys.iter().map(|key| f64::from(key.1)).fold(f64::MAX, f64::min);
        if seconds == 0.0 { key } else { to_tick(f64::from(key) + seconds.max(-earliest.max(0.0))) as f32 }
    }

    /// Shows the selected keys moved, or copies of them.
    pub fn drag_keys(&mut self, seconds: f64, copies: bool) {
        self.map.preview(self.with_keys_changed(|key| {
            copies.then_some(key).into_iter().chain([Keyframe(self.landing(key.0, seconds), key.1, key.2)])
        }));
    }

    pub fn drop_keys(&mut self, seconds: f64) {
        self.map.apply_preview();
        self.selection.keys =
            self.selection.keys.iter().map(|&(channel, key)| (channel, self.landing(key, seconds))).collect();
    }

    pub fn set_ease(&mut self, ease: Ease) {
        self.map.apply_if_some(self.with_keys_changed(|key| [Keyframe(key.0, key.1, ease)]));
    }

    pub fn set_key_value(&mut self, value: Vec2) {
        self.map.preview(self.with_keys_changed(|key| [Keyframe(key.0, value, key.2)]));
    }

    pub fn remove_key(&mut self, channel: KeyframeChannel, seconds: f32) {
        self.selection.keys = vec![(channel, seconds)];
        self.delete_keys();
    }

    pub(crate) fn delete_keys(&mut self) {
        self.map.apply_if_some(self.with_keys_changed(|_| None));
        self.selection.keys.clear();
    }

    pub fn selected_keys(&self) -> Vec<(KeyframeChannel, Keyframe)> {
        let keys = self
            .lanes()
            .into_iter()
            .flat_map(|(channel, keys)| keys.into_iter().map(move |key| (channel, key)));
        keys.filter(|(channel, key)| self.selection.keys.contains(&(*channel, key.0))).collect()
    }

    pub(crate) fn copy_keys(&mut self) {
        let keys = self.selected_keys();
        let earliest = keys.iter().map(|(_, key)| key.0).fold(f32::MAX, f32::min);
        self.timeline.copied = keys
            .into_iter()
            .map(|(channel, Keyframe(seconds, value, ease))| {
                (channel, Keyframe(seconds - earliest, value, ease))
            })
            .collect();
    }

    /// At the playhead, into whichever shapes are selected now.
    pub(crate) fn paste_keys(&mut self) {
        let at_playhead = |&(channel, Keyframe(after, value, ease)): &(KeyframeChannel, Keyframe)| {
            (channel, Keyframe(to_tick(self.timeline.seconds + f64::from(after)) as f32, value, ease))
        };
        let pasted: Vec<(KeyframeChannel, Keyframe)> = self.timeline.copied.iter().map(at_playhead).collect();
        self.map.apply_if_some(self.reshaped(&points_of(pasted.iter().map(|key| key.0)), |shape| {
            for &(channel, key) in &pasted {
                if has_channel(shape, channel) {
                    shape.edit_keyframes(channel, |keys| put(keys, key));
                }
            }
        }));
        self.selection.keys = pasted.iter().map(|&(channel, key)| (channel, key.0)).collect();
    }

    pub fn selects_an_arena(&self) -> bool {
        self.selected_shapes().iter().any(|placed| placed.shape.kind == Kind::Arena)
    }

    /// Replaces the scale keys: an arena closes in, and anything else spreads.
    pub(crate) fn animate(&mut self) {
        if self.selects_an_arena() {
            self.close_in()
        } else {
            self.spread_out()
        }
        self.selection.keys.clear();
    }

    /// Over the whole timeline. The pieces of an arena's group move in with it.
    fn close_in(&mut self) {
        let (length, pivot) = (self.timeline_length() as f32, self.pivot(&self.editable()));
        self.map.apply_if_some(self.reshaped(&[], |shape| {
            let track = |channel: KeyframeChannel, last: DVec2| {
                vec![
                    Keyframe(0.0, channel.default_value(), Ease::Linear),
                    Keyframe(length, last.as_vec2(), Ease::Linear),
                ]
            };
            if shape.kind != Kind::Arena {
                let inwards = (pivot - shape.centre) * (1.0 - CLOSED);
                shape.edit_keyframes(KeyframeChannel::Shift, |keys| {
                    *keys = track(KeyframeChannel::Shift, inwards)
                });
            }
            shape.edit_keyframes(KeyframeChannel::Scale, |keys| {
                *keys = track(KeyframeChannel::Scale, DVec2::X * CLOSED)
            });
        }));
    }

    /// From the playhead on, which then goes to where the shapes are whole. The pieces of a group grow one after
    /// another, so a stream flows the way that it was drawn.
    fn spread_out(&mut self) {
        let length = self.timeline_length();
        let start = to_tick(self.timeline.seconds.min(length - SPREAD_SECONDS / 4.0)).max(0.0);
        let (span, rows) = (SPREAD_SECONDS.min(length - start), self.selected_rows());
        let turn_of = |shape: &Shape| {
            rows.iter()
                .find_map(|row| Some((row.iter().position(|placed| placed.shape == *shape)?, row.len())))
        };
        let edit = self.reshaped(&[], |shape| {
            let (turn, turns) = turn_of(shape).unwrap_or((0, 1));
            let [from, to] =
                [turn, turn + 2].map(|step| to_tick(start + span * step as f64 / (turns + 1) as f64) as f32);
            shape.edit_keyframes(KeyframeChannel::Scale, |keys| {
                *keys = vec![Keyframe(from, Vec2::ZERO, Ease::Out), Keyframe(to, Vec2::X, Ease::Linear)]
            });
        });
        self.map.apply_if_some(edit);
        self.timeline.seconds = start + span;
    }
}
