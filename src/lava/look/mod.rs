//! How lava looks.

pub(super) mod flow;
mod migrate;
pub(super) mod named;
pub(super) mod ramp;

use std::ops::RangeInclusive;

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize};

use super::Ramp;
use crate::error::{Error, ErrorKind, Result, ensure, within};

/// The map format from which a stop is drawn in its own colour. A stored look without it is converted as it is read.
pub(crate) const LOOK_FORMAT: u32 = 6;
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
        #[serde(try_from = "LookFields", into = "LookFields")]
        pub(crate) struct Look {
            $($(#[$doc])* pub $field: $type,)+
            pub ramp: Ramp,
        }

        /// A look as it is written. A file has a `format`, and an edit may have a `name`.
        #[derive(Serialize, Deserialize)]
        #[serde(deny_unknown_fields, rename = "Look")]
        pub(crate) struct LookFields {
            #[serde(default, skip_serializing_if = "Option::is_none")]
            pub format: Option<u32>,
            #[serde(default, skip_serializing_if = "String::is_empty")]
            pub name: String,
            $(#[serde(default = $default, deserialize_with = $reader)] $field: $type,)+
            ramp: Ramp,
        }

        impl LookFields {
            pub fn of(look: Look) -> Self {
                Self { format: None, name: String::new(), $($field: look.$field,)+ ramp: look.ramp }
            }

            /// The look as it is typed, whatever the `format`.
            pub fn into_look(self) -> Look {
                Look { $($field: self.$field,)+ ramp: self.ramp }
            }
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
    /// The direction of flow on level ground, in degrees clockwise from north.
    direction: f32 = 60.0, DIRECTION = 0.0..=360.0, "read::direction", "defaults::direction";
    octaves: u8 = 6, OCTAVES = 1..=OCTAVES as u8, "read::octaves", "defaults::octaves";
    /// How much the broad currents swirl the finer detail.
    warp: f32 = 1.0, WARP = 0.0..=3.0, "read::warp", "defaults::warp";
    /// From open lava at 0 to closed plates at 1.
    crust: f32 = 0.5, CRUST = 0.0..=1.0, "read::crust", "defaults::crust";
    /// The width of cooled lava behind the lip, in metres.
    rim: f32 = 1.2, RIM = 0.0..=12.0, "read::rim", "defaults::rim";
    /// A factor on the width of the hot line along the lava's edge.
    lip: f32 = 1.0, LIP = 0.0..=4.0, "read::lip", "defaults::lip";
    /// A factor on the light that the lava casts on the shore.
    glow: f32 = 1.0, GLOW = 0.0..=5.0, "read::glow", "defaults::glow";
    embers: f32 = 0.0, EMBERS = 0.0..=1.0, "read::embers", "defaults::embers";
    smoke: f32 = 0.0, SMOKE = 0.0..=1.0, "read::smoke", "defaults::smoke";
    heat_haze: f32 = 0.0, HEAT_HAZE = 0.0..=1.0, "read::heat_haze", "defaults::heat_haze";
}

impl TryFrom<LookFields> for Look {
    type Error = Error;

    fn try_from(fields: LookFields) -> Result<Self> {
        ensure!(fields.name.is_empty(), "a look in a file has no `name`; only the `Look` edit has");
        let format = fields.format.unwrap_or(0);
        ensure!(
            format <= LOOK_FORMAT,
            ErrorKind::NewerFormat
                .error(format_args!("the look has format {format}, which needs a newer Caldera"))
        );
        let look = fields.into_look();
        Ok(if format < LOOK_FORMAT {
            Self { ramp: migrate::with_typed_colours(&look.ramp), ..look }
        } else {
            look
        })
    }
}

impl From<Look> for LookFields {
    fn from(look: Look) -> Self {
        Self { format: Some(LOOK_FORMAT), ..Self::of(look) }
    }
}

impl Look {
    /// The mean colour of open lava, in linear RGB as it is drawn.
    fn molten_colour(&self) -> Vec3 {
        [0.5, 0.6, 0.7, 0.8].map(|heat| self.ramp.evaluate(heat).colour.to_linear()).iter().sum::<Vec3>()
            / 4.0
    }

    /// The light that the lava casts. Crust shuts some of it in.
    pub fn glow_colour(&self) -> Vec3 {
        self.molten_colour() * self.glow * (9.0 - 6.0 * self.crust)
    }

    /// The most of that light that a surface may reflect, and still be dimmer than the lava.
    pub fn glow_limit(&self) -> f32 {
        self.molten_colour().max_element() * (0.65 - 0.45 * self.crust)
    }
}
