//! The rules that auto-paint follows, and the limits that they share with brushes.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure, within};
use crate::world::MAX_HEIGHT;

pub(crate) const FEATURE_SIZE: RangeInclusive<f32> = 1.0..=1024.0;
pub(crate) const SOFTNESS: RangeInclusive<f32> = 0.1..=10.0;

/// From a low value to a high one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Band(pub (f32, f32));

impl Band {
    pub(crate) fn check(self, field: &str, limits: RangeInclusive<f32>) -> Result<()> {
        let Self((low, high)) = self;
        within(field, low, limits.clone())?;
        within(field, high, limits)?;
        ensure!(low <= high, "`{field}` is ({low}, {high}), but the lower value must come first");
        Ok(())
    }
}

/// Random blotches: their size in metres, and about what share of the ground they cover.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Patchy(pub (f32, f32));

/// Where a stroke or a rule acts, by the shape of the land.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limits {
    /// In degrees.
    pub slope: Option<Band>,
    pub height: Option<Band>,
    /// From −1 on a sharp ridge to 1 in a narrow gully.
    pub curvature: Option<Band>,
    pub patchy: Option<Patchy>,
    /// Multiplies the width over which each limit fades.
    pub softness: f32,
}

impl Limits {
    pub const NONE: Self = Self { slope: None, height: None, curvature: None, patchy: None, softness: 1.0 };

    pub fn are_none(self) -> bool {
        self == Self { softness: self.softness, ..Self::NONE }
    }

    pub fn check(self) -> Result<()> {
        self.slope.map_or(Ok(()), |band| band.check("slope", 0.0..=90.0))?;
        self.height.map_or(Ok(()), |band| band.check("height", -MAX_HEIGHT..=MAX_HEIGHT))?;
        self.curvature.map_or(Ok(()), |band| band.check("curvature", -1.0..=1.0))?;
        if let Some(Patchy((size, cover))) = self.patchy {
            within("patchy size", size, FEATURE_SIZE)?;
            within("patchy cover", cover, 0.0..=1.0)?;
        }
        within("softness", self.softness, SOFTNESS)
    }
}

/// Paints a material wherever all of its limits hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rule {
    pub material: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    slope: Option<Band>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    height: Option<Band>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    curvature: Option<Band>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    patchy: Option<Patchy>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    softness: Option<f32>,
}

impl Rule {
    pub fn new(material: &str, limits: Limits) -> Self {
        let Limits { slope, height, curvature, patchy, softness } = limits;
        let softness = Some(softness).filter(|&softness| softness != Limits::NONE.softness);
        Self { material: material.into(), slope, height, curvature, patchy, softness }
    }

    pub fn limits(&self) -> Limits {
        let Self { slope, height, curvature, patchy, softness, .. } = *self;
        Limits { slope, height, curvature, patchy, softness: softness.unwrap_or(Limits::NONE.softness) }
    }
}

/// Each rule paints over those before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Rule>", into = "Vec<Rule>")]
pub(crate) struct Rules(pub Vec<Rule>);

fn slopes(low: f32, high: f32) -> Limits {
    Limits { slope: Some(Band((low, high))), ..Limits::NONE }
}

fn curved(low: f32, high: f32, limits: Limits) -> Limits {
    Limits { curvature: Some(Band((low, high))), ..limits }
}

impl Rules {
    pub const MAX: usize = 32;

    pub fn alpine() -> Self {
        let snow_line = Some(Band((140.0, MAX_HEIGHT)));
        Self(vec![
            Rule::new("grass", Limits::NONE),
            Rule::new("dirt", curved(0.35, 1.0, slopes(26.0, 90.0))),
            Rule::new("rock", slopes(43.0, 90.0)),
            Rule::new("rock", curved(-1.0, -0.45, slopes(26.0, 90.0))),
            Rule::new(
                "rock",
                Limits { height: Some(Band((115.0, MAX_HEIGHT))), softness: 4.0, ..Limits::NONE },
            ),
            Rule::new("snow", Limits { height: snow_line, softness: 2.5, ..slopes(0.0, 57.0) }),
        ])
    }

    pub fn desert() -> Self {
        Self(vec![
            Rule::new("sand", Limits::NONE),
            Rule::new("dirt", Limits { softness: 2.0, ..slopes(16.0, 90.0) }),
            Rule::new("rock", slopes(44.0, 90.0)),
        ])
    }

    pub fn volcanic() -> Self {
        Self(vec![
            Rule::new("ash", Limits::NONE),
            Rule::new("basalt", Limits { softness: 1.5, ..slopes(36.0, 90.0) }),
            Rule::new("rock", curved(-1.0, -0.35, Limits::NONE)),
        ])
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::alpine()
    }
}

impl TryFrom<Vec<Rule>> for Rules {
    type Error = crate::Error;

    fn try_from(list: Vec<Rule>) -> Result<Self> {
        within("number of rules", list.len(), 0..=Self::MAX)?;
        list.iter().try_for_each(|rule| rule.limits().check()).map(|()| Self(list))
    }
}

impl From<Rules> for Vec<Rule> {
    fn from(rules: Rules) -> Self {
        rules.0
    }
}
