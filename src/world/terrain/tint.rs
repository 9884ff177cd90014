//! A colour laid over the ground's materials.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::channel_data::Sample;
use crate::lava::Colour;

/// The tint of one sample. The colour is not premultiplied, so that a faint tint keeps it exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tint {
    colour: [u8; 3],
    /// From 0, for no tint, to 255.
    pub strength: u8,
}

pub(crate) type TintPatch = Arc<[Tint]>;

impl Tint {
    pub const NONE: Self = Self { colour: [0; 3], strength: 0 };

    pub fn full(Colour(colour): Colour) -> Self {
        Self { colour, strength: u8::MAX }
    }

    pub fn colour(self) -> Option<Colour> {
        (self.strength > 0).then_some(Colour(self.colour))
    }

    /// The sRGB colour times the strength, and then the strength, each from 0 to 1. This form can be interpolated.
    pub fn premultiplied(self) -> Vec4 {
        Colour(self.colour).to_unit().extend(1.0) * (f32::from(self.strength) / 255.0)
    }

    pub fn premultiplied_bytes(self) -> [u8; 4] {
        self.premultiplied().to_array().map(|unit| (unit * 255.0 + 0.5) as u8)
    }

    /// The sRGB colour, and then the strength as its alpha.
    pub fn to_rgba(self) -> [u8; 4] {
        let [red, green, blue] = self.colour;
        [red, green, blue, self.strength]
    }

    pub fn from_premultiplied(value: Vec4) -> Self {
        let byte = |unit: f32| (unit * 255.0 + 0.5) as u8;
        match byte(value.w) {
            0 => Self::NONE,
            strength => Self { colour: (value.truncate() / value.w).to_array().map(byte), strength },
        }
    }

    /// Lays this tint over another (Porter and Duff's *over*).
    pub fn over(self, below: Self, opacity: f32) -> Self {
        if self.strength == 0 {
            return below;
        }
        let top = self.premultiplied() * opacity;
        Self::from_premultiplied(top + below.premultiplied() * (1.0 - top.w))
    }

    /// Tints a linear albedo. Matches `tinted` in `shaders/common/tint.wgsl`.
    pub fn apply(premultiplied: Vec4, albedo: Vec3) -> Vec3 {
        const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);
        if premultiplied.w <= 0.0 {
            return albedo;
        }
        let colour = (premultiplied.truncate() / premultiplied.w).map(|channel| libm::powf(channel, 2.2));
        let brightness = libm::powf(albedo.dot(LUMINANCE) / colour.dot(LUMINANCE).max(0.02), 0.75);
        albedo.lerp((colour * brightness).min(Vec3::ONE), premultiplied.w)
    }
}

impl Sample for Tint {
    const BYTES: usize = 4;

    fn write(self, bytes: &mut [u8]) {
        bytes[..3].copy_from_slice(&self.colour);
        bytes[3] = self.strength;
    }

    fn read(bytes: &[u8]) -> Self {
        if bytes[3] == 0 {
            Self::NONE
        } else {
            Self { colour: [bytes[0], bytes[1], bytes[2]], strength: bytes[3] }
        }
    }

    fn blend(self, other: Self, weight: f32) -> Self {
        if weight <= 0.0 {
            return self;
        }
        Self::from_premultiplied(self.premultiplied().lerp(other.premultiplied(), weight))
    }
}
