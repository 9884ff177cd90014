//! One lava shape: control points round a centre, held at wire precision.

use std::ops::RangeInclusive;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::error::{Result, within};
use crate::hash::Random;

pub(crate) const POINTS: RangeInclusive<usize> = 6..=64;
/// No place in a map, an edit or a shape lies further from 0,0 along either axis.
pub(crate) const MAX_COORDINATE: f64 = 100_000.0;
pub(crate) const MAX_SIZE: f64 = 100_000.0;
const MAX_LEVEL: f64 = 16_000.0;
const MAX_KEYS: usize = 256;
const MAX_KEY_SECONDS: f32 = 1e7;
const MAX_SCALE: f32 = 1000.0;
pub(super) const STEPS_PER_METRE: f64 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    /// Lava inside.
    Puddle,
    /// Lava outside, out to its reach or the map's edge.
    Arena,
    /// No lava inside.
    Clearing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Shape {
    pub kind: Kind,
    pub centre: DVec2,
    /// The largest control radius.
    pub size: f64,
    /// Of the first control point, anticlockwise from east, in 65536ths of a turn.
    pub rotation: u16,
    /// In 255ths of `size`, anticlockwise.
    pub radii: Vec<u8>,
    /// The height of a flat pool; without one the lava lies on the ground.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<f64>,
    /// How far from its centre an arena burns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reach: Option<f64>,
    /// Keys of seconds and factor.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scale: Vec<(f32, f32)>,
}

/// Control radii of `radius` × (1 ± up to `roughness`), as a shape's `size` and `radii`.
pub(crate) fn rough_radii(radius: f64, points: usize, roughness: f32, seed: u64) -> (f64, Vec<u8>) {
    let mut random = Random::new(seed);
    let factors: Vec<f32> = (0..points).map(|_| 1.0 + roughness * random.between(-1.0, 1.0)).collect();
    let largest = factors.iter().copied().fold(f32::EPSILON, f32::max);
    let radii = factors.iter().map(|factor| (factor / largest * 255.0).round() as u8).collect();
    (radius * f64::from(largest), radii)
}

impl Shape {
    /// Checks the limits, rounds to wire precision and sorts the keys.
    pub(super) fn normalised(mut self) -> Result<Self> {
        for coordinate in self.centre.to_array() {
            within("centre", coordinate, -MAX_COORDINATE..=MAX_COORDINATE)?;
        }
        within("size", self.size, 0.0..=MAX_SIZE)?;
        within("points", self.radii.len(), POINTS)?;
        within("level", self.level.unwrap_or(0.0), -MAX_LEVEL..=MAX_LEVEL)?;
        within("reach", self.reach.unwrap_or(0.0), 0.0..=MAX_SIZE)?;
        within("number of scale keys", self.scale.len(), 0..=MAX_KEYS)?;
        for &(seconds, factor) in &self.scale {
            within("scale time", seconds, -MAX_KEY_SECONDS..=MAX_KEY_SECONDS)?;
            within("scale", factor, 0.0..=MAX_SCALE)?;
        }
        // Adding zero turns −0 into 0, so that equal shapes are written alike.
        let snap = |metres: f64| (metres * STEPS_PER_METRE).round() / STEPS_PER_METRE + 0.0;
        self.centre = self.centre.map(snap);
        self.size = snap(self.size);
        self.level = self.level.map(snap);
        self.reach = self.reach.map(snap);
        self.scale.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(self)
    }

    pub fn mean_radius(&self) -> f64 {
        let total: f64 = self.radii.iter().copied().map(f64::from).sum();
        self.size * total / (255.0 * self.radii.len() as f64)
    }

    pub fn set_mean_radius(&mut self, radius: f64) {
        self.size = 1.0;
        self.size = radius / self.mean_radius();
    }

    /// Draws new control radii about the same mean.
    pub fn reroll(&mut self, roughness: f32, seed: u64) {
        let radius = self.mean_radius();
        self.radii = rough_radii(radius, self.radii.len(), roughness, seed).1;
        self.set_mean_radius(radius);
    }

    /// Linear between keys, constant outside them.
    pub fn scale_at(&self, seconds: f64) -> f64 {
        let Some(last) = self.scale.len().checked_sub(1) else { return 1.0 };
        let key = |index: usize| (f64::from(self.scale[index].0), f64::from(self.scale[index].1));
        let next = self.scale.partition_point(|&(time, _)| f64::from(time) <= seconds);
        let ((start, from), (end, to)) = (key(next.saturating_sub(1)), key(next.min(last)));
        if end > start { from + (to - from) * (seconds - start) / (end - start) } else { from }
    }
}
