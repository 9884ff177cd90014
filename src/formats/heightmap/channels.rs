//! One height from a pixel of several channels.

use super::raster::{Codes, Raster, Scale};
use super::{Encoding, Note};
use crate::error::{Result, ensure};

const OPTION: &str = "--encoding grey|terrain-rgb|terrarium";

impl Encoding {
    fn metres(self, pixel: &[u8]) -> f32 {
        let code = f64::from(u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]]));
        match self {
            _ if pixel.get(3) == Some(&0) => f32::NAN,
            Self::Terrarium => (code / 256.0 - 32_768.0) as f32,
            _ => (code / 10.0 - 10_000.0) as f32,
        }
    }

    /// The encoding in which every pixel is a height on Earth, as those of a picture seldom are.
    fn guess(bytes: &[u8], channels: usize) -> Option<Self> {
        let is_earthly = |encoding: &Self| {
            let least = if *encoding == Self::Terrarium { -11_000.0 } else { -3_000.0 };
            let mut heights = bytes.chunks_exact(channels).map(|pixel| encoding.metres(pixel));
            heights.all(|metres| metres.is_nan() || (least..9_000.0).contains(&metres))
        };
        [Self::TerrainRgb, Self::Terrarium].into_iter().find(is_earthly)
    }
}

impl Raster {
    pub(super) fn is_grey(&self) -> bool {
        let same = |other| self.channel(0).map(f32::to_bits).eq(self.channel(other).map(f32::to_bits));
        self.channels() < 3 || (same(1) && same(2))
    }

    /// Leaves one channel.
    pub(super) fn flattened(mut self, mut encoding: Option<Encoding>) -> Result<Self> {
        let (channels, is_grey) = (self.channels(), self.is_grey());
        if let (None, false, Codes::Byte(bytes)) = (encoding, is_grey, &self.codes) {
            encoding = Encoding::guess(bytes, channels);
            let assumed = |encoding: Encoding| format!("Its colours are assumed to be {}", encoding.name());
            self.notes.extend(encoding.map(|encoding| Note::settled_by(OPTION, assumed(encoding))));
        }
        if let Some(encoding @ (Encoding::TerrainRgb | Encoding::Terrarium)) = encoding {
            let bytes = if let Codes::Byte(bytes) = &self.codes { &bytes[..] } else { &[] };
            ensure!(
                channels >= 3 && !bytes.is_empty(),
                "it is not in 8-bit colour, as {} is",
                encoding.name()
            );
            let codes =
                Codes::Real(bytes.chunks_exact(channels).map(|pixel| encoding.metres(pixel)).collect());
            return Ok(Self { codes, full: 1.0, scale: Some(Scale::METRES), ..self });
        }
        if channels > 1 {
            self.codes = if is_grey { self.codes.like(self.channel(0)) } else { self.brightness(encoding) };
        }
        Ok(self)
    }

    fn brightness(&mut self, encoding: Option<Encoding>) -> Codes {
        let varies = |&channel: &usize| self.channel(channel).any(|code| code != self.codes.at(channel));
        let (taken, codes) = match Vec::from_iter((0..3).filter(varies))[..] {
            [only] => (["red", "green", "blue"][only], self.codes.like(self.channel(only))),
            _ if matches!(self.codes, Codes::Real(_)) => ("first channel", self.codes.like(self.channel(0))),
            _ => {
                let pixels = self.channel(0).zip(self.channel(1)).zip(self.channel(2));
                ("brightness", self.codes.like(pixels.map(|((red, green), blue)| (red + green + blue) / 3.0)))
            }
        };
        if encoding.is_none() {
            self.notes.push(Note::settled_by(
                OPTION,
                format!("It is in colour, and its {taken} is taken as height"),
            ));
        }
        codes
    }
}
