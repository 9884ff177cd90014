//! Keyframe tracks. They use only basic arithmetic, which gives the same bits on every platform.

use std::ops::RangeInclusive;

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::error::{Result, within};
use crate::math::interpolate::smooth;

/// The limit for one track.
const MAX_KEYFRAMES: usize = 256;
pub(super) const SECONDS: RangeInclusive<f32> = -1e7..=1e7;
pub(crate) const MAX_SCALE: f32 = 1000.0;
pub(crate) const MIN_PULL: f32 = 0.01;
pub(crate) const MAX_PULL: f32 = 100.0;
/// A thousand turns, in degrees.
pub(crate) const MAX_TURN: f32 = 360_000.0;

/// The easing from one keyframe to the next.
// The order of the variants gives their numbers on the wire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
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
    /// Holds the value, then jumps at the next keyframe.
    Hold,
}

impl Ease {
    pub(crate) fn apply(self, t: f64) -> f64 {
        match self {
            Self::Linear => t,
            Self::In => t * t,
            Self::Out => t * (2.0 - t),
            Self::Smooth => smooth(t),
            Self::Hold => 0.0,
        }
    }

    fn is_linear(&self) -> bool {
        *self == Self::Linear
    }
}

/// The property that a track animates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum KeyframeChannel {
    /// A factor on the whole outline.
    Scale,
    /// Metres east and north of the centre.
    Shift,
    /// Degrees anticlockwise about the pivot.
    Turn,
    /// Metres above the level.
    Rise,
    /// A factor on one control point's radius.
    Pull(u8),
}

impl KeyframeChannel {
    pub const OF_WHOLE_SHAPE: [Self; 4] = [Self::Scale, Self::Shift, Self::Turn, Self::Rise];

    /// The value of a track with no keyframes. A scalar channel uses only `x`.
    pub fn default_value(self) -> Vec2 {
        if matches!(self, Self::Scale | Self::Pull(_)) { Vec2::X } else { Vec2::ZERO }
    }
}

/// A time in seconds, a value, and the easing to the next keyframe.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Keyframe<V = Vec2>(
    pub f32,
    pub V,
    #[serde(default, skip_serializing_if = "Ease::is_linear")] pub Ease,
);

/// A keyframe's value: a scalar or a 2D vector.
pub(crate) trait KeyframeValue: Copy {
    fn to_vec2(self) -> Vec2;
    fn from_vec2(vector: Vec2) -> Self;
}

impl KeyframeValue for f32 {
    fn to_vec2(self) -> Vec2 {
        Vec2::new(self, 0.0)
    }

    fn from_vec2(vector: Vec2) -> Self {
        vector.x
    }
}

impl KeyframeValue for Vec2 {
    fn to_vec2(self) -> Vec2 {
        self
    }

    fn from_vec2(vector: Vec2) -> Self {
        vector
    }
}

/// Keyframes sorted by time. The first and last values hold before and after them.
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
                .map(|&Keyframe(seconds, vector, ease)| Keyframe(seconds, V::from_vec2(vector), ease))
                .collect(),
        );
        track.sort();
        track
    }

    fn sort(&mut self) {
        self.0.sort_by(|a, b| a.0.total_cmp(&b.0));
    }

    /// Checks the limits and sorts the keyframes.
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

    /// The value at a time, or `None` if the track is empty.
    pub(super) fn evaluate(&self, seconds: f64) -> Option<DVec2> {
        let last = self.0.len().checked_sub(1)?;
        let next = self.0.partition_point(|key| f64::from(key.0) <= seconds);
        let Keyframe(start, from, ease) = self.0[next.saturating_sub(1)];
        let Keyframe(end, to, _) = self.0[next.min(last)];
        let [start, end] = [start, end].map(f64::from);
        let [from, to] = [from, to].map(|value| value.to_vec2().as_dvec2());
        Some(if end > start {
            from + (to - from) * ease.apply((seconds - start) / (end - start))
        } else {
            from
        })
    }

    /// The minimum and maximum values from `from` to `until`. No ease overshoots, so they lie at keyframes or at the
    /// ends.
    pub(super) fn value_range(&self, from: f64, until: f64) -> Option<[DVec2; 2]> {
        let ends = [self.evaluate(from)?, self.evaluate(until)?];
        let later = &self.0[self.0.partition_point(|key| f64::from(key.0) < from)..];
        let between = later.iter().take_while(|key| f64::from(key.0) <= until);
        let values = between.map(|key| key.1.to_vec2().as_dvec2()).chain(ends);
        Some(values.fold([ends[0]; 2], |[low, high], value| [low.min(value), high.max(value)]))
    }
}
