//! How a map's lava looks.

pub(super) mod flow;
pub(super) mod ramp;

use std::ops::RangeInclusive;

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize};

use super::Ramp;
use crate::error::within;

/// The maximum number of noise octaves.
pub(crate) const OCTAVES: usize = 6;

/// How the shader generates heat. This is a setting of the machine that renders, not of the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "editor", derive(clap::ValueEnum))]
pub(crate) enum LavaRenderMode {
    /// Noise worked out in the shader, which never repeats
    #[default]
    Simplex,
    /// Four textures sliding over one another, for weak hardware
    Classic,
}

/// Declares each parameter of a look once, with its range and its default. Each is validated as it is read, so that
/// an error can name its line.
macro_rules! look {
    ($($(#[$doc:meta])* $field:ident: $type:ty = $value:expr, $range:ident = $limits:expr, $reader:literal, $default:literal;)+) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct Look {
            $($(#[$doc])* #[serde(default = $default, deserialize_with = $reader)] pub $field: $type,)+
            pub ramp: Ramp,
        }

        impl Look {
            $(pub const $range: RangeInclusive<$type> = $limits;)+
        }

        mod defaults {
            $(pub fn $field() -> $type { $value })+
        }

        mod read {
            use super::*;
            $(pub fn $field<'de, D: Deserializer<'de>>(from: D) -> Result<$type, D::Error> {
                let value = <$type>::deserialize(from)?;
                within(stringify!($field), value, Look::$range).map_err(<D::Error as serde::de::Error>::custom)?;
                Ok(value)
            })+
        }
    };
}

look! {
    /// A factor on the size of every feature.
    scale: f32 = 1.0, SCALE = 0.1..=10.0, "read::scale", "defaults::scale";
    speed: f32 = 1.0, SPEED = 0.0..=10.0, "read::speed", "defaults::speed";
    /// The direction of flow, in degrees clockwise from north.
    direction: f32 = 60.0, DIRECTION = 0.0..=360.0, "read::direction", "defaults::direction";
    octaves: u8 = 6, OCTAVES = 1..=OCTAVES as u8, "read::octaves", "defaults::octaves";
    /// How much the broad currents swirl the finer detail.
    warp: f32 = 1.0, WARP = 0.0..=3.0, "read::warp", "defaults::warp";
    /// From open lava at 0 to closed plates at 1.
    crust: f32 = 0.5, CRUST = 0.0..=1.0, "read::crust", "defaults::crust";
    /// The width of cooled lava along the shore, in metres.
    rim: f32 = 1.2, RIM = 0.0..=12.0, "read::rim", "defaults::rim";
    /// A factor on the light that the lava casts on the shore.
    glow: f32 = 1.0, GLOW = 0.0..=5.0, "read::glow", "defaults::glow";
}

impl Look {
    /// The colour of the light that the lava casts on the shore, in linear RGB.
    pub fn glow_colour(&self) -> Vec3 {
        let stops = [0.45, 0.55, 0.65, 0.75].map(|heat| self.ramp.evaluate(heat));
        stops.iter().map(|stop| stop.colour.to_linear() * stop.intensity).sum::<Vec3>() * 2.2 * self.glow
    }
}
