//! A brush stroke as data, and its limits.

use std::ops::RangeInclusive;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Band, Patchy};
use crate::error::{Result, ensure, within};
use crate::lava::{Kaleidoscope, MAX_COORDINATE, Symmetry};
use crate::world::{MAX_HEIGHT, Materials};

pub(crate) const RADIUS: RangeInclusive<f32> = 0.5..=512.0;
pub(crate) const FEATURE_SIZE: RangeInclusive<f32> = 1.0..=1024.0;
pub(crate) const MAX_SECONDS: f64 = 600.0;
pub(crate) const MAX_LENGTH: f64 = 20_000.0;
pub(crate) const MAX_POINTS: usize = 100_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Brush {
    Raise,
    Lower,
    Smooth,
    Flatten(f32),
    Paint(String),
    Noise,
    Gullies,
}

impl Brush {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Raise => "Raise",
            Self::Lower => "Lower",
            Self::Smooth => "Smooth",
            Self::Flatten(_) => "Flatten",
            Self::Paint(_) => "Paint",
            Self::Noise => "Noise",
            Self::Gullies => "Gullies",
        }
    }
}

fn default_strength() -> f32 {
    0.5
}

fn default_hardness() -> f32 {
    0.3
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stroke {
    pub brush: Brush,
    pub radius: f32,
    #[serde(default = "default_strength")]
    pub strength: f32,
    /// The share of the radius that has the full strength.
    #[serde(default = "default_hardness")]
    pub hardness: f32,
    /// Metres between the bumps of Noise or between the largest Gullies; half the radius by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Acts only on these slopes, in degrees.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slope: Option<Band>,
    /// Acts only at these heights.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<Band>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patchy: Option<Patchy>,
    /// The brush also acts at each image of its path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symmetry: Option<Symmetry>,
    pub path: Vec<DVec2>,
    /// How long the brush takes over the path, at an even speed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// When the brush is at each point.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub times: Option<Vec<f64>>,
}

impl Stroke {
    pub fn new(brush: Brush, radius: f32, path: Vec<DVec2>) -> Self {
        Self {
            brush,
            radius,
            strength: default_strength(),
            hardness: default_hardness(),
            size: None,
            seed: None,
            slope: None,
            height: None,
            patchy: None,
            symmetry: None,
            path,
            seconds: None,
            times: None,
        }
    }

    pub(super) fn feature_size(&self) -> f32 {
        self.size.unwrap_or(self.radius / 2.0)
    }

    pub(super) fn kaleidoscope(&self) -> Kaleidoscope {
        Kaleidoscope::new(self.symmetry)
    }

    pub fn length(&self) -> f64 {
        self.path.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }

    pub(super) fn check(&self, materials: &Materials) -> Result<()> {
        match &self.brush {
            Brush::Flatten(height) => within("Flatten", *height, -MAX_HEIGHT..=MAX_HEIGHT)?,
            Brush::Paint(material) => drop(materials.named(material)?),
            _ => {}
        }
        within("radius", self.radius, RADIUS)?;
        within("strength", self.strength, 0.0..=1.0)?;
        within("hardness", self.hardness, 0.0..=1.0)?;
        self.size.map_or(Ok(()), |size| within("size", size, FEATURE_SIZE))?;
        self.slope.map_or(Ok(()), |band| band.check("slope", 0.0..=90.0))?;
        self.height.map_or(Ok(()), |band| band.check("height", -MAX_HEIGHT..=MAX_HEIGHT))?;
        self.patchy.map_or(Ok(()), Patchy::check)?;
        self.symmetry.map_or(Ok(()), Symmetry::check)?;
        self.check_path()?;
        self.check_timing()
    }

    fn check_path(&self) -> Result<()> {
        let points = self.path.len();
        ensure!(
            (1..=MAX_POINTS).contains(&points),
            "`path` has {points} points, but must have 1 to {MAX_POINTS}"
        );
        for coordinate in self.path.iter().flat_map(DVec2::to_array) {
            within("path", coordinate, -MAX_COORDINATE..=MAX_COORDINATE)?;
        }
        let length = self.length();
        ensure!(
            length <= MAX_LENGTH,
            "`path` is {length:.0} m long, but a stroke may be {MAX_LENGTH} m at most"
        );
        Ok(())
    }

    fn check_timing(&self) -> Result<()> {
        let Some(times) = &self.times else {
            return within("seconds", self.seconds.unwrap_or(1.0), 0.0..=MAX_SECONDS);
        };
        ensure!(self.seconds.is_none(), "a stroke has `seconds` or `times`, not both");
        let (count, points) = (times.len(), self.path.len());
        ensure!(count == points, "`times` has {count} values, but `path` has {points} points");
        ensure!(times.iter().all(|time| time.is_finite()), "`times` must be finite numbers");
        ensure!(times.is_sorted(), "`times` must not run backwards");
        let span = times[count - 1] - times[0];
        ensure!(
            span <= MAX_SECONDS,
            "`times` spans {span:?} s, but a stroke may last {MAX_SECONDS} s at most"
        );
        Ok(())
    }
}
