//! The ramp that turns heat into colour, and the look that holds it.

use serde::{Deserialize, Serialize};

use super::Colour;
use crate::error::{Error, Result, within};

/// How a map's lava looks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Look {
    pub ramp: Ramp,
}

/// Stops of heat (0 to 1) and colour, in order of heat; never empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<(f32, Colour)>", into = "Vec<(f32, Colour)>")]
pub(crate) struct Ramp(Vec<(f32, Colour)>);

impl Ramp {
    pub const MAX_STOPS: usize = 256;

    pub fn stops(&self) -> &[(f32, Colour)] {
        &self.0
    }

    /// Blends in sRGB, as paint programs do.
    pub fn colour_at(&self, heat: f32) -> Colour {
        let next = self.0.partition_point(|&(position, _)| position <= heat);
        let (from, low) = self.0[next.saturating_sub(1)];
        let (to, high) = self.0[next.min(self.0.len() - 1)];
        let share = if to > from { (heat - from) / (to - from) } else { 0.0 };
        Colour::from_unit(low.to_unit().lerp(high.to_unit(), share))
    }
}

impl TryFrom<Vec<(f32, Colour)>> for Ramp {
    type Error = Error;

    fn try_from(mut stops: Vec<(f32, Colour)>) -> Result<Self> {
        within("number of stops", stops.len(), 1..=Self::MAX_STOPS)?;
        stops.iter().try_for_each(|&(position, _)| within("stop position", position, 0.0..=1.0))?;
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(Self(stops))
    }
}

impl From<Ramp> for Vec<(f32, Colour)> {
    fn from(ramp: Ramp) -> Self {
        ramp.0
    }
}
