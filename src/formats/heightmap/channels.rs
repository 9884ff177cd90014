//! Reduces a raster with several channels to one channel of heights.

use super::Encoding;
use crate::error::{Result, ensure};
use crate::formats::ImportNote;
use crate::formats::note::{BAND, ENCODING, VERTICAL_UNIT};
use crate::formats::raster::{HeightScale, Raster, SampleBuffer};

impl Encoding {
    /// Decodes a pixel to metres. Black would be at least 10 km below sea level, so it means no data.
    fn metres(self, pixel: &[u8]) -> f32 {
        let value = f64::from(u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]]));
        match self {
            _ if value == 0.0 || pixel.get(3) == Some(&0) => f32::NAN,
            Self::Terrarium => (value / 256.0 - 32_768.0) as f32,
            _ => (value / 10.0 - 10_000.0) as f32,
        }
    }
}

impl Raster {
    pub(super) fn is_byte_colour(&self) -> bool {
        self.colour_channels() == 3 && matches!(self.values, SampleBuffer::U8(_))
    }

    fn varies(&self, channel: usize) -> bool {
        let mut values = self.visible(channel).filter(|value| !value.is_nan());
        values.next().is_some_and(|first| values.any(|value| value != first))
    }

    pub(super) fn is_grey(&self) -> bool {
        let bits = |index: usize| self.values.at(index).to_bits();
        let is_grey = |red: usize| bits(red) == bits(red + 1) && bits(red) == bits(red + 2);
        self.colour_channels() == 1 || self.visible_pixels().all(is_grey)
    }

    /// Whether the image is a single colour on transparency, so that only its alpha carries information.
    pub(super) fn is_shape_in_alpha(&self) -> bool {
        let Some(alpha) = self.alpha() else { return false };
        let first = self.values.at(alpha);
        self.channel(alpha).any(|value| value != first) && !(0..alpha).any(|channel| self.varies(channel))
    }

    /// Some programs leave alpha at 0 when they do not use it.
    pub(super) fn drop_unused_alpha(&mut self) {
        if let Some(alpha) = self.alpha().filter(|&alpha| self.channel(alpha).all(|value| value == 0.0)) {
            self.retain_channels(&Vec::from_iter(0..alpha));
        }
    }

    /// Guesses the encoding under which every pixel is a plausible height on Earth, which is rare for ordinary images.
    pub(super) fn likely_encoding(&self) -> Option<Encoding> {
        let (SampleBuffer::U8(bytes), 3) = (&self.values, self.colour_channels()) else { return None };
        let is_plausible = |encoding: &Encoding| {
            let lowest = if *encoding == Encoding::Terrarium { -11_000.0 } else { -3_000.0 };
            let mut heights = bytes.chunks_exact(self.channels()).map(|pixel| encoding.metres(pixel));
            heights.all(|metres| metres.is_nan() || (lowest..9_000.0).contains(&metres))
        };
        let encoding = [Encoding::TerrainRgb, Encoding::Terrarium].into_iter().find(is_plausible)?;
        (!self.is_grey() && self.has_digit_carries(bytes)).then_some(encoding)
    }

    /// Whether red and green behave as digits of one number: green wraps around where red changes. In a photograph it
    /// does not.
    fn has_digit_carries(&self, bytes: &[u8]) -> bool {
        const MIN_MEAN_JUMP: u64 = 48;
        let pixels = bytes.chunks_exact(self.channels());
        let pairs =
            [1, self.size.x].into_iter().flat_map(|stride| pixels.clone().zip(pixels.clone().skip(stride)));
        let is_known = |pixel: &[u8]| !Encoding::Terrarium.metres(pixel).is_nan();
        let changes = pairs.filter(|(one, next)| one[0] != next[0] && is_known(one) && is_known(next));
        let (count, jumps) = changes.fold((0, 0), |(count, jumps), (one, next)| {
            (count + 1, jumps + u64::from(one[1].abs_diff(next[1])))
        });
        jumps >= MIN_MEAN_JUMP * count
    }

    /// The only colour channel that varies, if exactly one does.
    pub(super) fn only_varying_channel(&self) -> Option<usize> {
        match Vec::from_iter((0..self.colour_channels()).filter(|&channel| self.varies(channel)))[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// Reduces the raster to one channel, with NaN where it was transparent.
    pub(super) fn into_single_channel(mut self, mut encoding: Option<Encoding>) -> Result<Self> {
        self.drop_unused_alpha();
        let channels = self.channels();
        if encoding.is_none() {
            encoding = self.likely_encoding();
            if let Some(encoding) = encoding {
                let assumed = format!("Its colours are assumed to be {}", encoding.name());
                self.notes.push(ImportNote::with_option(ENCODING, assumed));
            }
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
        // Alpha with only two levels is the outline of flat terrain, and holds no heights.
        let opaque = self.channel(channels - 1).fold(0.0, f32::max);
        let is_between = |value: f32| value > 0.0 && value < opaque;
        if self.is_shape_in_alpha() && self.scale.is_none() && self.channel(channels - 1).any(is_between) {
            self.retain_channels(&[channels - 1]);
            self.notes
                .push(ImportNote::with_option(BAND, "It is all one colour, so its alpha is taken as height"));
            return Ok(self);
        }
        let values = if self.is_grey() {
            self.values.collect_same_type(self.channel(0))
        } else {
            self.brightness(encoding)
        };
        let is_void = self.alpha().map(|alpha| Vec::from_iter(self.channel(alpha).map(|value| value <= 0.0)));
        self.values = values;
        if let Some(is_void) = is_void {
            self.mask_where(|_, sample| is_void[sample]);
        }
        Ok(self)
    }

    fn brightness(&mut self, encoding: Option<Encoding>) -> SampleBuffer {
        // Bands of measured data hold different quantities, so their mean would be meaningless.
        let is_measured =
            !self.is_byte_colour() && (self.scale.is_some() || matches!(self.values, SampleBuffer::F32(_)));
        let (taken, values) = match self.only_varying_channel().or(is_measured.then_some(0)) {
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
        values
    }
}
