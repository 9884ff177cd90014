//! A vent: all that a poured flow depends on besides the ground.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure, within};
use crate::lava::check_positions;
use crate::math::hash;

/// Basalt's density times gravity, in pascals for each metre of depth.
const WEIGHT: f32 = 2700.0 * 9.81;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Vent {
    pub at: DVec2,
    /// In m³/s.
    pub rate: f32,
    /// How long it stays open.
    pub seconds: f32,
    /// In Pa·s.
    pub viscosity: f32,
    /// In Pa.
    pub yield_strength: f32,
    /// The seconds for which the lava may keep moving after the vent has closed.
    pub runs_on: f32,
    /// How much the yield strength varies from place to place, which breaks the front into lobes.
    pub roughness: f32,
}

impl Vent {
    pub const RATE: RangeInclusive<f32> = 0.001..=10_000.0;
    pub const SECONDS: RangeInclusive<f32> = 0.1..=36_000.0;
    pub const VISCOSITY: RangeInclusive<f32> = 1.0..=1e9;
    pub const YIELD_STRENGTH: RangeInclusive<f32> = 0.0..=1e6;
    pub const RUNS_ON: RangeInclusive<f32> = 0.0..=36_000.0;
    /// In m³.
    pub const MAX_VOLUME: f64 = 1e6;
    /// In m². A flow that spreads this far stops.
    pub const MAX_AREA: usize = 500_000;

    pub fn check(&self) -> Result<()> {
        check_positions("at", &[self.at])?;
        within("rate", self.rate, Self::RATE)?;
        within("seconds", self.seconds, Self::SECONDS)?;
        within("viscosity", self.viscosity, Self::VISCOSITY)?;
        within("yield_strength", self.yield_strength, Self::YIELD_STRENGTH)?;
        within("runs_on", self.runs_on, Self::RUNS_ON)?;
        within("roughness", self.roughness, 0.0..=1.0)?;
        let volume = self.volume();
        ensure!(
            volume <= Self::MAX_VOLUME,
            "the pour's volume, its rate times its duration, is {volume:.0} m³, but the limit is {} m³",
            Self::MAX_VOLUME
        );
        let area = self.area_on_the_level();
        ensure!(
            area <= Self::MAX_AREA as f64,
            "the pour would cover {:.2} km² of level ground, but the limit is {} km²; pour less, or make it stiffer",
            area / 1e6,
            Self::MAX_AREA as f64 / 1e6
        );
        Ok(())
    }

    pub fn volume(&self) -> f64 {
        f64::from(self.rate) * f64::from(self.seconds)
    }

    /// In metres. A stronger vent is wider, so that its lava can get away.
    pub fn radius(&self) -> f64 {
        1.0 + 0.45 * f64::from(self.rate).sqrt()
    }

    /// The longest that the lava may move, in seconds.
    pub fn duration(&self) -> f32 {
        self.seconds + self.runs_on
    }

    /// K = ρg / 3μ. Lava of depth h on a slope S carries K h³ S, if it has no yield strength.
    pub fn mobility(&self) -> f32 {
        WEIGHT / (3.0 * self.viscosity)
    }

    /// τ / ρg, in metres. Lava stands still while its depth times its slope is less.
    pub fn yield_depth(&self) -> f32 {
        self.yield_strength / WEIGHT
    }

    /// The smaller of Huppert's spreading drop and the dome that the yield strength holds up (Nye), in m².
    fn area_on_the_level(&self) -> f64 {
        let volume = self.volume();
        let spread = f64::from(self.mobility()) * volume.powi(3) * f64::from(self.duration());
        let dome = volume / (8.0 * PI / 15.0 * (2.0 * f64::from(self.yield_depth())).sqrt());
        PI * (0.894 * libm::pow(spread, 0.125)).min(libm::pow(dome, 0.4)).powi(2)
    }

    pub fn key(&self) -> u64 {
        let Self { at, rate, seconds, viscosity, yield_strength, runs_on, roughness } = *self;
        let numbers = [rate, seconds, viscosity, yield_strength, runs_on, roughness].map(f64::from);
        hash::of_bytes(&Vec::from_iter(numbers.into_iter().chain(at.to_array()).flat_map(f64::to_le_bytes)))
    }
}
