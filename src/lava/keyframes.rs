//! Time keys. They use only the four operations of arithmetic, which give the same bits on every platform.

use std::ops::RangeInclusive;

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::error::{Result, within};

/// In one track.
const MAX_KEYFRAMES: usize = 256;
pub(super) const SECONDS: RangeInclusive<f32> = -1e7..=1e7;
pub(crate) const MAX_SCALE: f32 = 1000.0;
pub(crate) const MIN_PULL: f32 = 0.01;
pub(crate) const MAX_PULL: f32 = 100.0;

/// How a value goes from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ease {
    /// At an even speed.
    #[default]
    Linear,
    /// Starting slowly.
    In,
    /// Ending slowly.
    Out,
    /// Starting and ending slowly.
    Smooth,
    /// Not at all, until it jumps at the next key.
    Hold,
}

impl Ease {
    /// In the order of their numbers on the wire.
    pub(crate) const ALL: [Self; 5] = [Self::Linear, Self::In, Self::Out, Self::Smooth, Self::Hold];

    pub(crate) fn apply(self, share: f64) -> f64 {
        match self {
            Self::Linear => share,
            Self::In => share * share,
            Self::Out => share * (2.0 - share),
            Self::Smooth => share * share * (3.0 - 2.0 * share),
            Self::Hold => 0.0,
        }
    }

    fn is_linear(&self) -> bool {
        *self == Self::Linear
    }
}

/// What a track changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum KeyframeChannel {
    /// A factor on the whole outline.
    Scale,
    /// Metres east and north of the centre.
    Shift,
    /// Metres above the level.
    Rise,
    /// A factor on one control point's radius.
    Pull(u8),
}

impl KeyframeChannel {
    /// The value of a track without keys. A channel of one number uses only `x`.
    pub fn default_value(self) -> Vec2 {
        if matches!(self, Self::Scale | Self::Pull(_)) { Vec2::X } else { Vec2::ZERO }
    }
}

/// Seconds, a value, and the way to the next key.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Keyframe<V = Vec2>(
    pub f32,
    pub V,
    #[serde(default, skip_serializing_if = "Ease::is_linear")] pub Ease,
);

/// What a key holds: one number or two.
pub(crate) trait KeyframeValue: Copy {
    fn to_vec2(self) -> Vec2;
    fn from_vec2(pair: Vec2) -> Self;
}

impl KeyframeValue for f32 {
    fn to_vec2(self) -> Vec2 {
        Vec2::new(self, 0.0)
    }

    fn from_vec2(pair: Vec2) -> Self {
        pair.x
    }
}

impl KeyframeValue for Vec2 {
    fn to_vec2(self) -> Vec2 {
        self
    }

    fn from_vec2(pair: Vec2) -> Self {
        pair
    }
}

/// Keys in order of time. The first and last values hold outside them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct KeyframeTrack<V = f32>(pub Vec<Keyframe<V>>);

impl<V: KeyframeValue> KeyframeTrack<V> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn to_keyframes(&self) -> Vec<Keyframe> {
        self.0
            .iter()
            .map(|&Keyframe(seconds, value, ease)| Keyframe(seconds, value.to_vec2(), ease))
            .collect()
    }

    pub(super) fn from_keyframes(keys: &[Keyframe]) -> Self {
        let mut track = Self(
            keys.iter()
                .map(|&Keyframe(seconds, pair, ease)| Keyframe(seconds, V::from_vec2(pair), ease))
                .collect(),
        );
        track.sort();
        track
    }

    fn sort(&mut self) {
        self.0.sort_by(|a, b| a.0.total_cmp(&b.0));
    }

    /// Checks the limits, and sorts the keys.
    pub(super) fn normalise(&mut self, field: &str, values: RangeInclusive<f32>) -> Result<()> {
        within(&format!("number of {field} keys"), self.0.len(), 0..=MAX_KEYFRAMES)?;
        let time = format!("{field} time");
        for &Keyframe(seconds, value, _) in &self.0 {
            within(&time, seconds, SECONDS)?;
            let numbers = value.to_vec2().to_array();
            for &number in &numbers[..size_of::<V>() / size_of::<f32>()] {
                within(field, number, values.clone())?;
            }
        }
        self.sort();
        Ok(())
    }

    /// None without keys.
    pub(super) fn evaluate(&self, seconds: f64) -> Option<DVec2> {
        let last = self.0.len().checked_sub(1)?;
        let next = self.0.partition_point(|key| f64::from(key.0) <= seconds);
        let (Keyframe(start, from, ease), Keyframe(end, to, _)) =
            (self.0[next.saturating_sub(1)], self.0[next.min(last)]);
        let ([start, end], [from, to]) =
            ([start, end].map(f64::from), [from, to].map(|value| value.to_vec2().as_dvec2()));
        Some(if end > start {
            from + (to - from) * ease.apply((seconds - start) / (end - start))
        } else {
            from
        })
    }

    /// The least and the greatest value from one time to another. No ease overshoots, so they lie at keys or ends.
    pub(super) fn value_range(&self, from: f64, until: f64) -> Option<[DVec2; 2]> {
        let ends = [self.evaluate(from)?, self.evaluate(until)?];
        let between = self.0.iter().filter(|key| (from..=until).contains(&f64::from(key.0)));
        let values = between.map(|key| key.1.to_vec2().as_dvec2()).chain(ends);
        Some(values.fold([ends[0]; 2], |[low, high], value| [low.min(value), high.max(value)]))
    }
}
