//! One height from a pixel of several channels.

use super::Encoding;
use crate::error::{Result, ensure};
use crate::formats::ImportNote;
use crate::formats::note::{BAND, ENCODING, VERTICAL_UNIT};
use crate::formats::raster::{HeightScale, Raster, SampleBuffer};

impl Encoding {
    /// Black would be 10 km under the sea or more, and stands for no data.
    fn metres(self, pixel: &[u8]) -> f32 {
        let code = f64::from(u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]]));
        match self {
            _ if code == 0.0 || pixel.get(3) == Some(&0) => f32::NAN,
            Self::Terrarium => (code / 256.0 - 32_768.0) as f32,
            _ => (code / 10.0 - 10_000.0) as f32,
        }
    }
}

impl Raster {
    pub(super) fn is_byte_colour(&self) -> bool {
        self.colour_channels() == 3 && matches!(self.values, SampleBuffer::U8(_))
    }

    fn varies(&self, channel: usize) -> bool {
        let mut codes = self.visible(channel).filter(|code| !code.is_nan());
        codes.next().is_some_and(|first| codes.any(|code| code != first))
    }

    pub(super) fn is_grey(&self) -> bool {
        let bits = |index: usize| self.values.at(index).to_bits();
        let is_grey = |red: usize| bits(red) == bits(red + 1) && bits(red) == bits(red + 2);
        self.colour_channels() == 1 || self.visible_pixels().all(is_grey)
    }

    /// Whether it is one colour on transparency, so that all it shows is in its alpha.
    pub(super) fn is_shape_in_alpha(&self) -> bool {
        let Some(alpha) = self.alpha() else { return false };
        let first = self.values.at(alpha);
        self.channel(alpha).any(|code| code != first) && !(0..alpha).any(|channel| self.varies(channel))
    }

    /// Some programs leave alpha at 0 when they do not use it.
    pub(super) fn drop_unused_alpha(&mut self) {
        if let Some(alpha) = self.alpha().filter(|&alpha| self.channel(alpha).all(|code| code == 0.0)) {
            self.retain_channels(&Vec::from_iter(0..alpha));
        }
    }

    /// The encoding in which every pixel is a height on Earth, as those of a picture seldom are.
    pub(super) fn likely_encoding(&self) -> Option<Encoding> {
        let (SampleBuffer::U8(bytes), 3) = (&self.values, self.colour_channels()) else { return None };
        let is_earthly = |encoding: &Encoding| {
            let least = if *encoding == Encoding::Terrarium { -11_000.0 } else { -3_000.0 };
            let mut heights = bytes.chunks_exact(self.channels()).map(|pixel| encoding.metres(pixel));
            heights.all(|metres| metres.is_nan() || (least..9_000.0).contains(&metres))
        };
        let mut encodings = [Encoding::TerrainRgb, Encoding::Terrarium].into_iter();
        encodings.find(is_earthly).filter(|_| !self.is_grey() && self.has_digit_carries(bytes))
    }

    /// Whether red and green behave as digits: where red changes, green wraps round. In a photograph it does not.
    fn has_digit_carries(&self, bytes: &[u8]) -> bool {
        const LEAST_MEAN_JUMP: u64 = 48;
        let pixels = bytes.chunks_exact(self.channels());
        let pairs =
            [1, self.size.x].into_iter().flat_map(|apart| pixels.clone().zip(pixels.clone().skip(apart)));
        let is_known = |pixel: &[u8]| !Encoding::Terrarium.metres(pixel).is_nan();
        let changes = pairs.filter(|(one, next)| one[0] != next[0] && is_known(one) && is_known(next));
        let (count, jumps) = changes.fold((0, 0), |(count, jumps), (one, next)| {
            (count + 1, jumps + u64::from(one[1].abs_diff(next[1])))
        });
        jumps >= LEAST_MEAN_JUMP * count
    }

    /// The one of red, green and blue that holds anything.
    pub(super) fn only_varying_channel(&self) -> Option<usize> {
        match Vec::from_iter((0..self.colour_channels()).filter(|&channel| self.varies(channel)))[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// Leaves one channel, with NaN where it was transparent.
    pub(super) fn into_single_channel(mut self, mut encoding: Option<Encoding>) -> Result<Self> {
        self.drop_unused_alpha();
        let channels = self.channels();
        if encoding.is_none() {
            encoding = self.likely_encoding();
            let assumed = |encoding: Encoding| format!("Its colours are assumed to be {}", encoding.name());
            self.notes.extend(encoding.map(|encoding| ImportNote::with_option(ENCODING, assumed(encoding))));
        }
        if let Some(encoding @ (Encoding::TerrainRgb | Encoding::Terrarium)) = encoding {
            ensure!(self.is_byte_colour(), "it is not in 8-bit colour, as {} is", encoding.name());
            if let SampleBuffer::U8(bytes) = &self.values {
                self.values = SampleBuffer::F32(
                    bytes.chunks_exact(channels).map(|pixel| encoding.metres(pixel)).collect(),
                );
            }
            self.notes.retain(|note| note.option != Some(VERTICAL_UNIT));
            return Ok(Self { full_scale: 1.0, scale: Some(HeightScale::METRES), unit: 1.0, ..self });
        }
        if channels == 1 {
            return Ok(self);
        }
        // Alpha of two levels is only the outline of level land.
        let opaque = self.channel(channels - 1).fold(0.0, f32::max);
        let is_between = |code: f32| code > 0.0 && code < opaque;
        if self.is_shape_in_alpha() && self.scale.is_none() && self.channel(channels - 1).any(is_between) {
            self.retain_channels(&[channels - 1]);
            self.notes
                .push(ImportNote::with_option(BAND, "It is all one colour, so its alpha is taken as height"));
            return Ok(self);
        }
        let codes = if self.is_grey() {
            self.values.collect_same_type(self.channel(0))
        } else {
            self.brightness(encoding)
        };
        let is_void = self.alpha().map(|alpha| Vec::from_iter(self.channel(alpha).map(|code| code <= 0.0)));
        self.values = codes;
        is_void.inspect(|is_void| self.mask_where(|_, sample| is_void[sample]));
        Ok(self)
    }

    fn brightness(&mut self, encoding: Option<Encoding>) -> SampleBuffer {
        // Measurements in several bands are several things, and their mean is none.
        let is_measured =
            !self.is_byte_colour() && (self.scale.is_some() || matches!(self.values, SampleBuffer::F32(_)));
        let (taken, codes) = match self.only_varying_channel().or(is_measured.then_some(0)) {
            Some(only) => (["red", "green", "blue"][only], self.values.collect_same_type(self.channel(only))),
            None => {
                let pixels = self.channel(0).zip(self.channel(1)).zip(self.channel(2));
                (
                    "brightness",
                    self.values
                        .collect_same_type(pixels.map(|((red, green), blue)| (red + green + blue) / 3.0)),
                )
            }
        };
        if encoding.is_none() {
            let option = if self.is_byte_colour() { ENCODING } else { BAND };
            self.notes.push(ImportNote::with_option(
                option,
                format!("It is in colour, and its {taken} is taken as height"),
            ));
        }
        codes
    }
}
