//! Limits on where a stroke acts. Each fades, so that none leaves a jagged edge.

use std::ops::RangeInclusive;

use glam::{DVec2, FloatExt};
use serde::{Deserialize, Serialize};

use super::{FEATURE_SIZE, Stroke};
use crate::error::{Result, ensure, within};
use crate::hash::value_noise;
use crate::world::{Ground, PatchCoord, slope_degrees};

const SLOPE_FADE_DEGREES: f32 = 5.0;
/// A height limit fades over this much rise, plus that of the ground over [`HEIGHT_FADE_RUN`].
const HEIGHT_FADE: f32 = 0.5;
const HEIGHT_FADE_RUN: f32 = 4.0;

/// From a low value to a high one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Band(pub (f32, f32));

impl Band {
    pub(super) fn check(self, field: &str, limits: RangeInclusive<f32>) -> Result<()> {
        let Self((low, high)) = self;
        within(field, low, limits.clone())?;
        within(field, high, limits)?;
        ensure!(low <= high, "`{field}` is ({low}, {high}), but the lower value must come first");
        Ok(())
    }

    fn share(self, value: f32, fade: f32) -> f32 {
        let Self((low, high)) = self;
        smoothstep(low - fade, low + fade, value) * (1.0 - smoothstep(high - fade, high + fade, value))
    }

    /// A band that reaches level or sheer ground does not fade there.
    fn open_at_extreme_slopes(self) -> Self {
        let Self((low, high)) = self;
        Self((if low > 0.0 { low } else { -90.0 }, if high < 90.0 { high } else { 180.0 }))
    }
}

/// Random blotches: their size in metres, and about what share of the ground they cover.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Patchy(pub (f32, f32));

impl Patchy {
    pub(super) fn check(self) -> Result<()> {
        let Self((size, cover)) = self;
        within("patchy size", size, FEATURE_SIZE)?;
        within("patchy cover", cover, 0.0..=1.0)
    }

    fn share(self, place: DVec2, seed: u64) -> f32 {
        let Self((size, cover)) = self;
        let (mut at, mut noise) = (place / f64::from(size), 0.0);
        for (octave, weight) in (1..).zip([0.45, 0.27, 0.17, 0.11]) {
            at = at.rotate(DVec2::new(0.8, 0.6));
            noise += weight * value_noise(at, seed.wrapping_add(octave));
            at *= 2.3;
        }
        // The sum clusters round a half; this spreads it about evenly.
        let rank = smoothstep(0.2, 0.8, noise);
        let threshold = (-0.2).lerp(1.2, cover);
        1.0 - smoothstep(threshold - 0.2, threshold + 0.2, rank)
    }
}

pub(super) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// For each sample of a patch, how far the stroke may act, from 0 to 1; none if the stroke has no limits.
pub(super) fn of(stroke: &Stroke, patch: PatchCoord, ground: Ground) -> Result<Option<Vec<f32>>> {
    let Stroke { slope, height, patchy, seed, .. } = *stroke;
    if slope.is_none() && height.is_none() && patchy.is_none() {
        return Ok(None);
    }
    let field = ground.field(patch.samples(ground.grid.step).grown(1))?;
    let kaleidoscope = stroke.kaleidoscope();
    let share = |sample| {
        let gradient = field.gradient(sample, 1);
        let by_slope = slope
            .map(|band| band.open_at_extreme_slopes().share(slope_degrees(gradient), SLOPE_FADE_DEGREES));
        let by_height = height
            .map(|band| band.share(field.at(sample), HEIGHT_FADE + HEIGHT_FADE_RUN * gradient.length()));
        let so_far = by_slope.unwrap_or(1.0) * by_height.unwrap_or(1.0);
        let blotches = patchy.filter(|_| so_far > 0.0);
        so_far
            * blotches.map_or(1.0, |patchy| {
                kaleidoscope
                    .read(ground.grid.position(sample), |place, _| patchy.share(place, seed.unwrap_or(0)))
            })
    };
    Ok(Some(ground.grid.samples_of(patch).map(share).collect()))
}
