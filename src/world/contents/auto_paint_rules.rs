//! Auto-paint rules, and the terrain filter that they share with brushes.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::item::{Item, ItemId};
use super::part::{Part, Settings};
use crate::error::{Result, ensure, within};
use crate::world::{MAX_HEIGHT, Materials, PaintRule};

pub(crate) const FEATURE_SIZE: RangeInclusive<f32> = 1.0..=1024.0;
pub(crate) const SOFTNESS: RangeInclusive<f32> = 0.1..=10.0;

/// A range of values, written as `(low, high)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ValueRange(pub (f32, f32));

impl ValueRange {
    pub(crate) fn check(self, field: &str, limits: RangeInclusive<f32>) -> Result<()> {
        let Self((low, high)) = self;
        within(field, low, limits.clone())?;
        within(field, high, limits)?;
        ensure!(low <= high, "`{field}` is ({low}, {high}), but the lower value must come first");
        Ok(())
    }
}

/// A noise mask: the size of its blotches in metres, and the approximate fraction of the ground that they cover.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Patchy(pub (f32, f32));

/// Restricts a stroke or a rule by the shape of the terrain.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TerrainFilter {
    /// The slope range, in degrees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slope: Option<ValueRange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<ValueRange>,
    /// Curvature runs from −1 on a sharp ridge to 1 in a narrow gully.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curvature: Option<ValueRange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patchy: Option<Patchy>,
    /// Multiplies the width over which each limit fades.
    pub softness: f32,
}

impl Default for TerrainFilter {
    fn default() -> Self {
        Self::NONE
    }
}

impl TerrainFilter {
    pub const NONE: Self = Self { slope: None, height: None, curvature: None, patchy: None, softness: 1.0 };

    pub fn is_unrestricted(self) -> bool {
        self == Self { softness: self.softness, ..Self::NONE }
    }

    pub fn check(self) -> Result<()> {
        if let Some(range) = self.slope {
            range.check("slope", 0.0..=90.0)?;
        }
        if let Some(range) = self.height {
            range.check("height", -MAX_HEIGHT..=MAX_HEIGHT)?;
        }
        if let Some(range) = self.curvature {
            range.check("curvature", -1.0..=1.0)?;
        }
        if let Some(Patchy((size, cover))) = self.patchy {
            within("patchy size", size, FEATURE_SIZE)?;
            within("patchy cover", cover, 0.0..=1.0)?;
        }
        within("softness", self.softness, SOFTNESS)
    }
}

/// Paints a material wherever its filter passes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AutoPaintRule {
    pub material: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    slope: Option<ValueRange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    height: Option<ValueRange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    curvature: Option<ValueRange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    patchy: Option<Patchy>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    softness: Option<f32>,
}

impl AutoPaintRule {
    pub fn new(material: &str, filter: TerrainFilter) -> Self {
        let TerrainFilter { slope, height, curvature, patchy, softness } = filter;
        let softness = (softness != TerrainFilter::NONE.softness).then_some(softness);
        Self { material: material.into(), slope, height, curvature, patchy, softness }
    }

    pub fn terrain_filter(&self) -> TerrainFilter {
        let Self { slope, height, curvature, patchy, softness, .. } = *self;
        TerrainFilter {
            slope,
            height,
            curvature,
            patchy,
            softness: softness.unwrap_or(TerrainFilter::NONE.softness),
        }
    }
}

/// Each rule paints over those before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<AutoPaintRule>", into = "Vec<AutoPaintRule>")]
pub(crate) struct AutoPaintRules(pub Vec<AutoPaintRule>);

fn slopes(low: f32, high: f32) -> TerrainFilter {
    TerrainFilter { slope: Some(ValueRange((low, high))), ..TerrainFilter::NONE }
}

fn curved(low: f32, high: f32, filter: TerrainFilter) -> TerrainFilter {
    TerrainFilter { curvature: Some(ValueRange((low, high))), ..filter }
}

impl AutoPaintRules {
    pub const MAX: usize = 32;

    /// The rules, each with its material's key in place of its name.
    pub fn keyed(&self, materials: &Materials) -> Result<Vec<PaintRule>> {
        self.0.iter().map(|rule| Ok((materials.named(&rule.material)?.key, rule.terrain_filter()))).collect()
    }

    pub fn alpine() -> Self {
        let snow_line = Some(ValueRange((140.0, MAX_HEIGHT)));
        Self(vec![
            AutoPaintRule::new("grass", TerrainFilter::NONE),
            AutoPaintRule::new("dirt", curved(0.35, 1.0, slopes(26.0, 90.0))),
            AutoPaintRule::new("rock", slopes(43.0, 90.0)),
            AutoPaintRule::new("rock", curved(-1.0, -0.45, slopes(26.0, 90.0))),
            AutoPaintRule::new(
                "rock",
                TerrainFilter {
                    height: Some(ValueRange((115.0, MAX_HEIGHT))),
                    softness: 4.0,
                    ..TerrainFilter::NONE
                },
            ),
            AutoPaintRule::new(
                "snow",
                TerrainFilter { height: snow_line, softness: 2.5, ..slopes(0.0, 57.0) },
            ),
        ])
    }

    pub fn desert() -> Self {
        Self(vec![
            AutoPaintRule::new("sand", TerrainFilter::NONE),
            AutoPaintRule::new("dirt", TerrainFilter { softness: 2.0, ..slopes(16.0, 90.0) }),
            AutoPaintRule::new("rock", slopes(44.0, 90.0)),
        ])
    }

    pub fn volcanic() -> Self {
        Self(vec![
            AutoPaintRule::new("ash", TerrainFilter::NONE),
            AutoPaintRule::new("basalt", TerrainFilter { softness: 1.5, ..slopes(36.0, 90.0) }),
            AutoPaintRule::new("rock", curved(-1.0, -0.35, TerrainFilter::NONE)),
        ])
    }
}

impl Default for AutoPaintRules {
    fn default() -> Self {
        Self::alpine()
    }
}

impl TryFrom<Vec<AutoPaintRule>> for AutoPaintRules {
    type Error = crate::Error;

    fn try_from(list: Vec<AutoPaintRule>) -> Result<Self> {
        within("number of rules", list.len(), 0..=Self::MAX)?;
        for rule in &list {
            rule.terrain_filter().check()?;
        }
        Ok(Self(list))
    }
}

impl From<AutoPaintRules> for Vec<AutoPaintRule> {
    fn from(rules: AutoPaintRules) -> Self {
        rules.0
    }
}

impl Part for AutoPaintRules {
    fn items(&self) -> Vec<Item> {
        vec![Item::Rules(self.clone())]
    }

    fn set(&mut self, id: &ItemId, item: Option<Item>) -> Result<()> {
        let Some(Item::Rules(new)) = item else { return Err(id.cannot_be_removed()) };
        *self = new;
        Ok(())
    }
}

impl Settings for AutoPaintRules {}
