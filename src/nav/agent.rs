//! The agent that navigation data is baked for.

use std::ops::RangeInclusive;

use crate::error::{Result, within};

/// An upright cylinder. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NavAgent {
    pub radius: f32,
    /// The headroom that it needs under a prop.
    pub height: f32,
    /// The steepest walkable slope, in degrees.
    pub slope_limit: f32,
    pub step_height: f32,
}

impl NavAgent {
    pub const RADIUS: RangeInclusive<f32> = 0.0..=10.0;
    pub const HEIGHT: RangeInclusive<f32> = 0.1..=20.0;
    pub const SLOPE_LIMIT: RangeInclusive<f32> = crate::world::MapHeader::SLOPE_LIMIT;
    pub const STEP_HEIGHT: RangeInclusive<f32> = 0.0..=5.0;

    /// A human-sized agent with this slope limit.
    pub fn humanoid(slope_limit: f32) -> Self {
        Self { radius: 0.5, height: 1.8, slope_limit, step_height: 0.45 }
    }

    pub fn check(self) -> Result<()> {
        within("agent radius", self.radius, Self::RADIUS)?;
        within("agent height", self.height, Self::HEIGHT)?;
        within("slope limit", self.slope_limit, Self::SLOPE_LIMIT)?;
        within("step height", self.step_height, Self::STEP_HEIGHT)
    }

    /// The rise per metre at its slope limit.
    pub fn max_gradient(self) -> f32 {
        libm::tanf(self.slope_limit.to_radians())
    }
}
