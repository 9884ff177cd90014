//! The ramp that turns heat into colour.

use std::ops::RangeInclusive;

use glam::FloatExt;
use serde::{Deserialize, Serialize, Serializer};

use crate::error::{Error, Result, within};
use crate::lava::{Colour, ColourSpace};
use crate::math::interpolate::smooth;

/// The interpolation from one stop to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum RampInterpolation {
    Constant,
    #[default]
    Linear,
    Smooth,
}

impl RampInterpolation {
    pub fn apply(self, t: f32) -> f32 {
        match self {
            Self::Constant => 0.0,
            Self::Linear => t,
            Self::Smooth => smooth(t),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(from = "StopTuple")]
pub(crate) struct Stop {
    pub heat: f32,
    pub colour: Colour,
    /// At 1 the colour is drawn as it is. Above that it is brighter, and glows.
    pub intensity: f32,
    pub blend: RampInterpolation,
    /// The colour space in which it mixes with the next stop.
    pub space: ColourSpace,
}

/// A stop's serialised form. The fields after the colour are optional.
#[derive(Deserialize)]
#[serde(rename = "Stop", expecting = "a stop such as (0.5, \"#d02800\")")]
struct StopTuple(
    f32,
    Colour,
    #[serde(default)] Option<f32>,
    #[serde(default)] RampInterpolation,
    #[serde(default)] ColourSpace,
);

impl From<StopTuple> for Stop {
    fn from(StopTuple(heat, colour, intensity, blend, space): StopTuple) -> Self {
        Self { heat, colour, intensity: intensity.unwrap_or(1.0), blend, space }
    }
}

impl Serialize for Stop {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { heat, colour, intensity, blend, space } = *self;
        if *self == Self::plain(heat, colour) {
            (heat, colour).serialize(serializer)
        } else {
            (heat, colour, intensity, blend, space).serialize(serializer)
        }
    }
}

impl Stop {
    pub const INTENSITY: RangeInclusive<f32> = 1.0..=16.0;

    pub fn plain(heat: f32, colour: Colour) -> Self {
        Self { heat, colour, intensity: 1.0, blend: RampInterpolation::Linear, space: ColourSpace::Srgb }
    }

    /// The stop at a heat between this one and the next.
    pub fn towards(self, next: Self, heat: f32) -> Self {
        let t = if next.heat > self.heat {
            self.blend.apply((heat - self.heat) / (next.heat - self.heat))
        } else {
            0.0
        };
        let colour = self.space.mix(self.colour, next.colour, t);
        Self { heat, colour, intensity: self.intensity.lerp(next.intensity, t), ..self }
    }
}

/// Stops sorted by heat, from 0 to 1; never empty. Two stops at the same heat make a sharp step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Stop>", into = "Vec<Stop>")]
pub(crate) struct Ramp(Vec<Stop>);

impl Ramp {
    pub const MAX_STOPS: usize = 256;
    /// The width of the lookup texture: enough to keep `MAX_STOPS` stops apart.
    pub const TEXELS: u32 = 1024;

    pub fn stops(&self) -> &[Stop] {
        &self.0
    }

    /// A stop with the colour and intensity that the ramp has at this heat.
    pub fn evaluate(&self, heat: f32) -> Stop {
        let next = self.0.partition_point(|stop| stop.heat <= heat);
        let (low, high) = (self.0[next.saturating_sub(1)], self.0[next.min(self.0.len() - 1)]);
        low.towards(high, heat)
    }

    /// Bakes `count` texels for heats from 0 to 1. RGB is the sRGB colour; the intensity is 16 to the power of alpha.
    pub fn texels(&self, count: u32) -> Vec<[u8; 4]> {
        let texel = |index: u32| {
            let Stop { colour: Colour([r, g, b]), intensity, .. } =
                self.evaluate(index as f32 / (count - 1) as f32);
            [r, g, b, (libm::log2f(intensity) / 4.0 * 255.0).round() as u8]
        };
        (0..count).map(texel).collect()
    }

    /// Returns the ramp reversed.
    pub fn flipped(&self) -> Self {
        let stops = &self.0;
        let flip = |index: usize| {
            let stop = stops[index];
            let earlier = stops[index.checked_sub(1).unwrap_or(stops.len() - 1)];
            // A constant span takes the colour of its first stop, and reversing swaps its ends.
            let source =
                if earlier.blend == RampInterpolation::Constant && index > 0 { earlier } else { stop };
            Stop { heat: 1.0 - stop.heat, blend: earlier.blend, space: earlier.space, ..source }
        };
        let mut flipped: Vec<Stop> = Vec::new();
        for index in (0..stops.len()).rev() {
            let stop = stops[index];
            let shown = flip(index);
            let is_covered = flipped.last().is_some_and(|before| before.blend == RampInterpolation::Constant)
                || (index + 1 == stops.len() && stop.heat == 1.0);
            // The preceding span must still end in this stop's own colour.
            if (stop.colour, stop.intensity) != (shown.colour, shown.intensity)
                && !is_covered
                && flipped.len() + index + 1 < Self::MAX_STOPS
            {
                flipped.push(Stop { heat: shown.heat, ..stop });
            }
            flipped.push(shown);
        }
        Self(flipped)
    }

    /// Returns the ramp with its stops evenly spaced from 0 to 1. A constant last stop gets a band of its own.
    pub fn distributed(&self) -> Self {
        let has_last_band = self.0.last().is_some_and(|last| last.blend == RampInterpolation::Constant);
        let spans = (self.0.len() - usize::from(!has_last_band)).max(1) as f32;
        Self(
            (0_u16..)
                .zip(&self.0)
                .map(|(index, &stop)| Stop { heat: f32::from(index) / spans, ..stop })
                .collect(),
        )
    }
}

impl TryFrom<Vec<Stop>> for Ramp {
    type Error = Error;

    fn try_from(mut stops: Vec<Stop>) -> Result<Self> {
        within("number of stops", stops.len(), 1..=Self::MAX_STOPS)?;
        for stop in &stops {
            within("stop position", stop.heat, 0.0..=1.0)?;
            within("stop intensity", stop.intensity, Stop::INTENSITY)?;
        }
        stops.sort_by(|a, b| a.heat.total_cmp(&b.heat));
        Ok(Self(stops))
    }
}

impl From<Ramp> for Vec<Stop> {
    fn from(ramp: Ramp) -> Self {
        ramp.0
    }
}
