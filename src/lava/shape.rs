//! One lava shape: control points around a centre, stored at wire precision, and its keyframe tracks.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::keyframes::SECONDS;
use super::{
    Keyframe, KeyframeChannel, KeyframeTrack, MAX_PULL, MAX_SCALE, MAX_TURN, MIN_PULL, Outline, REPEAT,
    ShapeId, WARNING, check_positions,
};
use crate::error::{Result, ensure, within};
use crate::math::hash::Random;

pub(crate) const CONTROL_POINT_COUNT: RangeInclusive<usize> = 6..=64;
pub(crate) const MAX_SIZE: f64 = 100_000.0;
const MAX_LEVEL: f64 = 16_000.0;
/// The limit for all of a shape's tracks together.
pub(super) const MAX_SHAPE_KEYFRAMES: usize = 1024;
pub(super) const STEPS_PER_METRE: f64 = 64.0;
pub(super) const STEPS_PER_TURN: f64 = 65536.0;

/// Where a shape puts lava.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// Lava inside.
    Puddle,
    /// Lava outside, out to its reach or the map's edge.
    Arena,
    /// No lava inside.
    Clearing,
}

/// A smooth outline around a centre, which keyframes may animate.
///
/// A map checks a shape's limits when the shape is added, and rounds its lengths to 1/64 m.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    pub(crate) kind: Kind,
    pub(crate) centre: DVec2,
    /// The largest control radius.
    pub(crate) size: f64,
    /// The angle of the first control point, anticlockwise from east, in 65536ths of a turn.
    pub(crate) rotation: u16,
    /// The control radii in anticlockwise order, in 255ths of `size`.
    pub(crate) radii: Vec<u8>,
    /// The height of a flat pool; without one the lava lies on the ground.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) level: Option<f64>,
    /// How far an arena's lava extends from its centre.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reach: Option<f64>,
    #[serde(default, skip_serializing_if = "KeyframeTrack::is_empty")]
    pub(crate) scale: KeyframeTrack,
    #[serde(default, skip_serializing_if = "KeyframeTrack::is_empty")]
    pub(crate) shift: KeyframeTrack<Vec2>,
    #[serde(default, skip_serializing_if = "KeyframeTrack::is_empty")]
    pub(crate) turn: KeyframeTrack,
    /// The position that it turns about, before any shift. Without one it turns about its centre.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pivot: Option<DVec2>,
    #[serde(default, skip_serializing_if = "KeyframeTrack::is_empty")]
    pub(crate) rise: KeyframeTrack,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) pulls: BTreeMap<u8, KeyframeTrack>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) appears: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) ends: Option<f32>,
    /// Its keyframes start again every so many seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) repeat: Option<f32>,
    /// For how many seconds the ground shows a warning before this shape burns it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) warning: Option<f32>,
    /// One of the map's named looks; without one it has the map's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) look: Option<ShapeId>,
}

/// Control radii of `radius` × (1 ± up to `roughness`), as a shape's `size` and `radii`.
pub(crate) fn rough_radii(radius: f64, points: usize, roughness: f32, seed: u64) -> (f64, Vec<u8>) {
    let mut random = Random::new(seed);
    let factors: Vec<f32> = (0..points).map(|_| 1.0 + roughness * random.range(-1.0, 1.0)).collect();
    let largest = factors.iter().copied().fold(f32::EPSILON, f32::max);
    let radii = factors.iter().map(|factor| (factor / largest * 255.0).round() as u8).collect();
    (radius * f64::from(largest), radii)
}

/// Rounds to wire precision. Adding zero turns −0 into 0, so that equal shapes serialise identically.
pub(crate) fn quantise(metres: f64) -> f64 {
    (metres * STEPS_PER_METRE).round() / STEPS_PER_METRE + 0.0
}

impl Shape {
    pub(crate) fn kind_name(&self) -> &'static str {
        match self.kind {
            Kind::Puddle if self.level.is_some() => "Pool",
            Kind::Puddle => "Puddle",
            Kind::Arena => "Arena",
            Kind::Clearing => "Clearing",
        }
    }

    /// Checks the limits, rounds to wire precision and sorts the keyframes.
    pub(crate) fn normalised(mut self) -> Result<Self> {
        check_positions("centre", &[self.centre])?;
        within("size", self.size, 0.0..=MAX_SIZE)?;
        within("points", self.radii.len(), CONTROL_POINT_COUNT)?;
        within("level", self.level.unwrap_or(0.0), -MAX_LEVEL..=MAX_LEVEL)?;
        within("reach", self.reach.unwrap_or(0.0), 0.0..=MAX_SIZE)?;
        self.centre = self.centre.map(quantise);
        self.size = quantise(self.size);
        self.level = self.level.map(quantise);
        self.reach = self.reach.map(quantise);
        check_positions("pivot", self.pivot.as_slice())?;
        self.pivot = self.pivot.map(|pivot| pivot.map(quantise));
        within("repeat", self.repeat.unwrap_or(*REPEAT.start()), REPEAT)?;
        within("warning", self.warning.unwrap_or(0.0), WARNING)?;
        self.warning = self.warning.filter(|&seconds| seconds > 0.0);
        ensure!(
            self.warning.is_none() || self.kind != Kind::Clearing,
            "a Clearing burns nothing, so it has no `warning`; give that to the lava under it"
        );
        self.normalise_keyframes()?;
        Ok(self)
    }

    fn normalise_keyframes(&mut self) -> Result<()> {
        self.scale.normalise("scale", 0.0..=MAX_SCALE)?;
        self.shift.normalise("shift", -MAX_SIZE as f32..=MAX_SIZE as f32)?;
        self.turn.normalise("turn", -MAX_TURN..=MAX_TURN)?;
        self.rise.normalise("rise", -MAX_LEVEL as f32..=MAX_LEVEL as f32)?;
        ensure!(self.rise.is_empty() || self.level.is_some(), "only a shape with a `level` can `rise`");
        self.pulls.retain(|_, track| !track.is_empty());
        for (&point, track) in &mut self.pulls {
            within("pulled point", usize::from(point), 0..=self.radii.len() - 1)?;
            track.normalise("pull", MIN_PULL..=MAX_PULL)?;
        }
        within(
            "number of keyframes",
            self.tracks().map(|(_, keys)| keys.len()).sum(),
            0..=MAX_SHAPE_KEYFRAMES,
        )?;
        let appears = self.appears.unwrap_or(*SECONDS.start());
        let ends = self.ends.unwrap_or(*SECONDS.end());
        within("appears", appears, SECONDS)?;
        within("ends", ends, appears..=*SECONDS.end())
    }

    pub(crate) fn keyframes(&self, channel: KeyframeChannel) -> Vec<Keyframe> {
        match channel {
            KeyframeChannel::Scale => self.scale.to_keyframes(),
            KeyframeChannel::Shift => self.shift.to_keyframes(),
            KeyframeChannel::Turn => self.turn.to_keyframes(),
            KeyframeChannel::Rise => self.rise.to_keyframes(),
            KeyframeChannel::Pull(point) => {
                self.pulls.get(&point).map(KeyframeTrack::to_keyframes).unwrap_or_default()
            }
        }
    }

    pub(crate) fn edit_keyframes(
        &mut self,
        channel: KeyframeChannel,
        change: impl FnOnce(&mut Vec<Keyframe>),
    ) {
        let mut keys = self.keyframes(channel);
        change(&mut keys);
        match channel {
            KeyframeChannel::Scale => self.scale = KeyframeTrack::from_keyframes(&keys),
            KeyframeChannel::Shift => self.shift = KeyframeTrack::from_keyframes(&keys),
            KeyframeChannel::Turn => self.turn = KeyframeTrack::from_keyframes(&keys),
            KeyframeChannel::Rise => self.rise = KeyframeTrack::from_keyframes(&keys),
            KeyframeChannel::Pull(point) if keys.is_empty() => {
                self.pulls.remove(&point);
            }
            KeyframeChannel::Pull(point) => {
                self.pulls.insert(point, KeyframeTrack::from_keyframes(&keys));
            }
        }
    }

    /// The channels that have keyframes, each with its keyframes.
    pub(crate) fn tracks(&self) -> impl Iterator<Item = (KeyframeChannel, Vec<Keyframe>)> {
        let channels = KeyframeChannel::OF_WHOLE_SHAPE
            .into_iter()
            .chain(self.pulls.keys().copied().map(KeyframeChannel::Pull));
        channels.map(|channel| (channel, self.keyframes(channel))).filter(|(_, keys)| !keys.is_empty())
    }

    /// Returns a copy with `other`'s outline, keeping its own kind, level and keyframes.
    pub(crate) fn with_outline_of(&self, other: &Self) -> Self {
        let Self { centre, size, rotation, ref radii, .. } = *other;
        let mut shape = self.clone();
        shape.set_point_count(radii.len());
        Self { centre, size, rotation, radii: radii.clone(), ..shape }
    }

    /// Clearing the level also clears the `rise` track, since lava on the ground cannot rise.
    pub(crate) fn set_level(&mut self, level: Option<f64>) {
        self.level = level;
        if level.is_none() {
            self.rise.0.clear();
        }
    }

    /// A control point's angle in turns, anticlockwise from east.
    pub(crate) fn point_angle_turns(&self, point: usize) -> f64 {
        f64::from(self.rotation) / STEPS_PER_TURN + point as f64 / self.radii.len() as f64
    }

    pub(crate) fn rotate(&mut self, turns: f64) {
        self.rotation = self.rotation.wrapping_add((turns * STEPS_PER_TURN).round() as i64 as u16);
    }

    /// The control radii in metres, without animation.
    pub(crate) fn control_radii(&self) -> Vec<f64> {
        self.radii.iter().map(|&radius| self.size * f64::from(radius) / 255.0).collect()
    }

    pub(crate) fn set_control_radii(&mut self, metres: &[f64]) {
        self.size = metres.iter().copied().fold(0.0, f64::max);
        self.radii =
            metres.iter().map(|radius| (radius / self.size * 255.0).round().max(1.0) as u8).collect();
    }

    pub(crate) fn mean_radius(&self) -> f64 {
        let total: f64 = self.radii.iter().copied().map(f64::from).sum();
        self.size * total / (255.0 * self.radii.len() as f64)
    }

    pub(crate) fn set_mean_radius(&mut self, radius: f64) {
        self.size = 1.0;
        self.size = radius / self.mean_radius();
    }

    /// The radius of the circle with the outline's area, without animation. The outline is smoothed, so it lies inside
    /// the control points.
    pub(crate) fn shore_radius(&self) -> f64 {
        let still = Self { radii: self.radii.clone(), ..Self::new(self.kind, 0.0, 0.0, self.size) };
        (Outline::of(&still, 0.0).area() / std::f64::consts::PI).sqrt()
    }

    pub(crate) fn set_shore_radius(&mut self, radius: f64) {
        self.size = 1.0;
        self.size = radius / self.shore_radius();
    }

    /// Moves it with its pivot.
    pub(crate) fn move_to(&mut self, centre: DVec2) {
        self.pivot = self.pivot.map(|pivot| pivot + (centre - self.centre));
        self.centre = centre;
    }

    /// Picks new random control radii with the same mean.
    pub(crate) fn randomise_radii(&mut self, roughness: f32, seed: u64) {
        let radius = self.mean_radius();
        self.radii = rough_radii(radius, self.radii.len(), roughness, seed).1;
        self.set_mean_radius(radius);
    }

    /// The middle of the radii's range, and half of that range.
    fn radius_midrange_and_spread(&self) -> (f64, f64) {
        let [min, max] =
            [self.radii.iter().min(), self.radii.iter().max()].map(|end| f64::from(*end.unwrap_or(&0)));
        (min.midpoint(max), (max - min) / 2.0)
    }

    /// How far the radii deviate from the middle of their range, as a fraction of that middle.
    pub(crate) fn roughness(&self) -> f32 {
        let (middle, spread) = self.radius_midrange_and_spread();
        (spread / middle.max(1.0)) as f32
    }

    /// Exaggerates or flattens the existing variation in the radii, keeping their mean.
    pub(crate) fn set_roughness(&mut self, roughness: f32) {
        let mean = self.mean_radius();
        let (middle, spread) = self.radius_midrange_and_spread();
        let scaled =
            |&radius: &u8| 1.0 + f64::from(roughness) * (f64::from(radius) - middle) / spread.max(0.5);
        self.set_control_radii(&self.radii.iter().map(scaled).collect::<Vec<_>>());
        self.set_mean_radius(mean);
    }

    /// Resamples the outline to `count` control points. A point's keyframes move to the nearest new point.
    pub(crate) fn set_point_count(&mut self, count: usize) {
        let old = self.control_radii();
        let old_count = self.radii.len();
        let radius = |point: usize| {
            let index = point * old_count / count;
            let t = (point * old_count % count) as f64 / count as f64;
            old[index] + (old[(index + 1) % old_count] - old[index]) * t
        };
        self.set_control_radii(&(0..count).map(radius).collect::<Vec<_>>());
        let nearest = |point: u8| ((usize::from(point) * count + old_count / 2) / old_count % count) as u8;
        self.pulls = std::mem::take(&mut self.pulls)
            .into_iter()
            .map(|(point, track)| (nearest(point), track))
            .collect();
    }
}
