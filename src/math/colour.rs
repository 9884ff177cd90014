//! An sRGB colour, written as `"#rrggbb"`, and the colour spaces used to interpolate it.

use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Colour(pub [u8; 3]);

impl Colour {
    /// The channels from 0 to 1, still gamma-encoded.
    pub fn to_unit(self) -> Vec3 {
        Vec3::from_array(self.0.map(f32::from)) / 255.0
    }

    pub fn from_unit(channels: Vec3) -> Self {
        Self(channels.to_array().map(|channel| (channel * 255.0).round() as u8))
    }

    pub fn to_linear(self) -> Vec3 {
        self.to_unit().map(|c| if c <= 0.04045 { c / 12.92 } else { libm::powf((c + 0.055) / 1.055, 2.4) })
    }

    pub fn from_linear(linear: Vec3) -> Self {
        Self::from_unit(
            linear
                .map(|c| if c <= 0.003_130_8 { c * 12.92 } else { 1.055 * libm::powf(c, 1.0 / 2.4) - 0.055 }),
        )
    }
}

/// Converts linear sRGB to the LMS cone responses of Ottosson's Oklab. The columns are red, green and blue.
const LINEAR_TO_LMS: Mat3 = Mat3::from_cols(
    Vec3::new(0.412_221_46, 0.211_903_5, 0.088_302_46),
    Vec3::new(0.536_332_55, 0.680_699_5, 0.281_718_85),
    Vec3::new(0.051_445_995, 0.107_396_96, 0.629_978_7),
);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ColourSpace {
    /// Mixes gamma-encoded values, as paint programs do.
    #[default]
    Srgb,
    /// Mixes linear light.
    Linear,
    /// Mixes in perceptually even steps.
    Oklab,
}

impl ColourSpace {
    pub fn mix(self, from: Colour, to: Colour, t: f32) -> Colour {
        match self {
            Self::Srgb => Colour::from_unit(from.to_unit().lerp(to.to_unit(), t)),
            Self::Linear => Colour::from_linear(from.to_linear().lerp(to.to_linear(), t)),
            Self::Oklab => {
                // Oklab is a linear map of these cube roots, so mixing them is mixing in it.
                let [from, to] =
                    [from, to].map(|colour| (LINEAR_TO_LMS * colour.to_linear()).map(libm::cbrtf));
                Colour::from_linear(LINEAR_TO_LMS.inverse() * from.lerp(to, t).map(|root| root * root * root))
            }
        }
    }
}

impl TryFrom<String> for Colour {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let digits = text.trim().trim_start_matches('#');
        let digits: Option<Vec<u8>> = digits.chars().map(|c| c.to_digit(16).map(|d| d as u8)).collect();
        match digits.as_deref() {
            Some(&[r, g, b]) => Ok(Self([r * 17, g * 17, b * 17])),
            Some(long @ [_, _, _, _, _, _]) => Ok(Self([0, 2, 4].map(|i| long[i] * 16 + long[i + 1]))),
            _ => Err(Error::new(format_args!("{text:?} is not a colour such as \"#d02800\""))),
        }
    }
}

impl From<Colour> for String {
    fn from(Colour([r, g, b]): Colour) -> Self {
        format!("#{r:02x}{g:02x}{b:02x}")
    }
}
