//! How a map's lava looks.

pub(super) mod flow;
pub(super) mod ramp;

use std::ops::RangeInclusive;

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize};

use super::{OCTAVES, Ramp};
use crate::error::within;

/// How heat is made. It belongs to the machine that draws, not to the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "editor", derive(clap::ValueEnum))]
pub(crate) enum LavaRenderMode {
    /// Noise worked out in the shader, which never repeats
    #[default]
    Simplex,
    /// Four textures sliding over one another, for weak hardware
    Classic,
}

/// Declares each number of a look once: its range, and its value where a file leaves it out.
/// Each is checked as it is read, so that an error can name its line.
macro_rules! look {
    ($($(#[$doc:meta])* $field:ident: $type:ty = $usual:expr, $range:ident = $limits:expr, $reader:literal, $default:literal;)+) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct Look {
            $($(#[$doc])* #[serde(default = $default, deserialize_with = $reader)] pub $field: $type,)+
            pub ramp: Ramp,
        }

        impl Look {
            $(pub const $range: RangeInclusive<$type> = $limits;)+
        }

        mod usual {
            $(pub fn $field() -> $type { $usual })+
        }

        mod read {
            use super::*;
            $(pub fn $field<'de, D: Deserializer<'de>>(from: D) -> Result<$type, D::Error> {
                let value = <$type>::deserialize(from)?;
                within(stringify!($field), value, Look::$range).map(|()| value).map_err(serde::de::Error::custom)
            })+
        }
    };
}

look! {
    /// A factor on the size of every feature.
    scale: f32 = 1.0, SCALE = 0.1..=10.0, "read::scale", "usual::scale";
    speed: f32 = 1.0, SPEED = 0.0..=10.0, "read::speed", "usual::speed";
    /// Where it flows to, in degrees clockwise from north.
    direction: f32 = 60.0, DIRECTION = 0.0..=360.0, "read::direction", "usual::direction";
    octaves: u8 = 6, OCTAVES = 1..=OCTAVES as u8, "read::octaves", "usual::octaves";
    /// How much the broad currents swirl the finer detail.
    warp: f32 = 1.0, WARP = 0.0..=3.0, "read::warp", "usual::warp";
    /// From open lava at 0 to closed plates at 1.
    crust: f32 = 0.5, CRUST = 0.0..=1.0, "read::crust", "usual::crust";
    /// The metres of cooled lava along the shore.
    rim: f32 = 1.2, RIM = 0.0..=12.0, "read::rim", "usual::rim";
    /// A factor on the light that it throws on the shore.
    glow: f32 = 1.0, GLOW = 0.0..=5.0, "read::glow", "usual::glow";
}

impl Look {
    /// The linear light that it throws on the shore.
    pub fn glow_colour(&self) -> Vec3 {
        let stops = [0.45, 0.55, 0.65, 0.75].map(|heat| self.ramp.evaluate(heat));
        stops.iter().map(|stop| stop.colour.to_linear() * stop.intensity).sum::<Vec3>() * 2.2 * self.glow
    }
}
