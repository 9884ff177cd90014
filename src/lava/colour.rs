//! An sRGB colour, written as `"#rrggbb"`.

use glam::Vec3;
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
