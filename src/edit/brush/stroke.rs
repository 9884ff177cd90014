//! A brush stroke as data, and its validation.

use std::ops::RangeInclusive;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::kinds::{Brush, BrushMethod};
use crate::edit::{Polygon, TipShape};
use crate::error::{Result, ensure, within};
use crate::lava::{SymmetricSampler, Symmetry, check_positions};
use crate::math::polygon;
use crate::world::{
    Contents, FEATURE_SIZE, MAX_HEIGHT, Patchy, Sheet, TerrainFilter, ValueRange, is_default,
};

pub(crate) const BRUSH_RADIUS_RANGE: RangeInclusive<f32> = 0.5..=512.0;
pub(crate) const TERRACE_HEIGHT_RANGE: RangeInclusive<f32> = 0.1..=1000.0;
pub(crate) const TALUS_DEGREES: RangeInclusive<f32> = 5.0..=80.0;
pub(crate) const MAX_SECONDS: f64 = 600.0;
pub(crate) const MAX_LENGTH: f64 = 20_000.0;
pub(crate) const MAX_POINTS: usize = 100_000;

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
    #[serde(default, skip_serializing_if = "is_default")]
    pub sheet: Sheet,
    /// The brush's radius in metres. With an `outline`, it is the width of the edge over which the brush fades in.
    pub radius: f32,
    #[serde(default = "default_strength")]
    pub strength: f32,
    /// The fraction of the radius that is at full strength.
    #[serde(default = "default_hardness")]
    pub hardness: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tip: TipShape,
    /// The tip's rotation, in degrees anticlockwise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: f32,
    /// How far each dab is rotated and shifted at random, from 0 to 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub jitter: f32,
    /// The size in metres of the largest features that the brush makes or acts on; half the radius by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Acts only on these slopes, in degrees.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slope: Option<ValueRange>,
    /// Acts only at these heights.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<ValueRange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patchy: Option<Patchy>,
    /// Acts only on ridges, below 0, or in hollows, above it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub curvature: Option<ValueRange>,
    /// Acts only on this material.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub not_on: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub softness: Option<f32>,
    /// The material that erosion paints where it deposits sediment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sediment: Option<String>,
    /// Whether moving a sheet outwards creates land at once where there is none, however far the sheets had crossed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub makes_land: bool,
    /// Repeats the stroke at each symmetry copy of its path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symmetry: Option<Symmetry>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub path: Vec<DVec2>,
    /// Applies the brush to the inside of this polygon, instead of along a path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outline: Option<Vec<DVec2>>,
    /// Whether the outline is a curve through its corners.
    #[serde(default, skip_serializing_if = "is_default")]
    pub smooth: bool,
    /// Whether Auto-paint leaves what was painted by hand.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keeps_hand_paint: bool,
    /// Applies the brush to the whole map, instead of along a path.
    #[serde(default, skip_serializing_if = "is_default")]
    pub everywhere: bool,
    /// The stroke's duration, with the brush moving at a constant speed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// The time of each point of the path, in seconds.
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
            sheet: Sheet::Ground,
            tip: TipShape::Round,
            rotation: 0.0,
            jitter: 0.0,
            curvature: None,
            on: None,
            not_on: None,
            softness: None,
            sediment: None,
            makes_land: false,
            outline: None,
            smooth: false,
            keeps_hand_paint: false,
            everywhere: false,
            path,
            seconds: None,
            times: None,
        }
    }

    pub(super) fn feature_size(&self) -> f32 {
        self.size.unwrap_or(self.radius / 2.0)
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    pub(crate) fn terrain_filter(&self) -> TerrainFilter {
        let Self { slope, height, curvature, patchy, softness, .. } = *self;
        TerrainFilter {
            slope,
            height,
            curvature,
            patchy,
            softness: softness.unwrap_or(TerrainFilter::NONE.softness),
        }
    }

    /// Whether the stroke covers an area all at once, rather than following a path.
    pub(super) fn is_area_fill(&self) -> bool {
        self.everywhere || self.outline.is_some()
    }

    pub(crate) fn symmetry_sampler(&self) -> SymmetricSampler {
        SymmetricSampler::new(self.symmetry)
    }

    pub fn length(&self) -> f64 {
        self.path.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }

    pub(crate) fn check(&self, contents: &Contents) -> Result<()> {
        let check_material = |name: &String| contents.materials.named(name).map(drop);
        match &self.brush {
            Brush::Flatten(height) => within("Flatten", *height, -MAX_HEIGHT..=MAX_HEIGHT)?,
            Brush::Stamp(height) => within("Stamp", *height, -MAX_HEIGHT..=MAX_HEIGHT)?,
            Brush::Terrace(metres) => within("Terrace", *metres, TERRACE_HEIGHT_RANGE)?,
            Brush::Thermal(degrees) => within("Thermal", *degrees, TALUS_DEGREES)?,
            Brush::Paint(material) | Brush::Erase(material) => check_material(material)?,
            Brush::Replace(old, new) => {
                check_material(old)?;
                check_material(new)?;
            }
            Brush::AutoPaint => {
                for rule in &contents.rules.0 {
                    check_material(&rule.material)?;
                }
            }
            Brush::Ramp => {
                ensure!(
                    self.path.len() == 2 && self.length() > 0.0,
                    "a Ramp's `path` is two different points"
                );
            }
            _ => {}
        }
        for name in [&self.on, &self.not_on, &self.sediment].into_iter().flatten() {
            check_material(name)?;
        }
        let erodes = matches!(self.brush, Brush::Erode | Brush::Thermal(_));
        ensure!(erodes || self.sediment.is_none(), "only Erode and Thermal leave `sediment`");
        ensure!(
            !self.keeps_hand_paint || self.brush == Brush::AutoPaint,
            "only AutoPaint has `keeps_hand_paint`"
        );
        ensure!(!self.smooth || self.outline.is_some(), "only a stroke with an `outline` is `smooth`");
        ensure!(
            self.sheet == Sheet::Ground || !matches!(self.brush.method(), BrushMethod::Tint(_)),
            "the underside has no tint"
        );
        within("rotation", self.rotation, -360.0..=360.0)?;
        within("jitter", self.jitter, 0.0..=1.0)?;
        within("radius", self.radius, BRUSH_RADIUS_RANGE)?;
        within("strength", self.strength, 0.0..=1.0)?;
        within("hardness", self.hardness, 0.0..=1.0)?;
        if let Some(size) = self.size {
            within("size", size, FEATURE_SIZE)?;
        }
        self.terrain_filter().check()?;
        if let Some(symmetry) = self.symmetry {
            symmetry.check()?;
        }
        if self.is_area_fill() {
            self.check_area_fill(contents)?;
        } else {
            self.check_path()?;
        }
        self.check_timing()
    }

    fn check_area_fill(&self, contents: &Contents) -> Result<()> {
        let extents = [!self.path.is_empty(), self.outline.is_some(), self.everywhere];
        ensure!(
            extents.iter().filter(|&&is_given| is_given).count() == 1,
            "a stroke has one of `path`, `outline` and `everywhere`"
        );
        ensure!(!matches!(self.brush, Brush::Stamp(_)), "a Stamp needs a `path`");
        ensure!(self.times.is_none(), "only a stroke along a `path` has `times`");
        ensure!(self.symmetry.is_none(), "only a stroke along a `path` has `symmetry`");
        if let Some(outline) = &self.outline {
            Polygon::on_map(&polygon::outline(outline, self.smooth), contents.grid())?;
        }
        Ok(())
    }

    pub(crate) fn check_path(&self) -> Result<()> {
        within("radius", self.radius, BRUSH_RADIUS_RANGE)?;
        let points = self.path.len();
        ensure!(
            (1..=MAX_POINTS).contains(&points),
            "`path` has {points} points, but must have 1 to {MAX_POINTS}"
        );
        check_positions("path", &self.path)?;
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
