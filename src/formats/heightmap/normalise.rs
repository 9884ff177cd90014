//! Any heightmap as shades from black to white, for a brush tip, a stamp, a mask or a material's height.

use super::voids;
use crate::error::{Result, ensure};
use crate::formats::raster::{Raster, SampleBuffer};

impl Raster {
    /// An ordinary picture stays as it is, with its colours and its alpha. Heights are stretched from their lowest
    /// to their highest, and voids are black.
    pub(in crate::formats) fn into_normalised(mut self) -> Result<Self> {
        self.drop_unused_alpha();
        let is_survey = self.scale.is_some() && !matches!(self.values, SampleBuffer::U8(_));
        let is_real = matches!(self.values, SampleBuffer::F32(_));
        if self.is_shape_in_alpha() && !is_survey {
            self.retain_channels(&[self.channels() - 1]);
        } else if is_survey || is_real || self.likely_encoding().is_some() {
            self.multiply_floats_by_alpha();
            self = self.into_single_channel(None)?;
        } else if let Some(only) = self.only_varying_channel() {
            self.retain_channels(&Vec::from_iter([only].into_iter().chain(self.alpha())));
        }
        if self.channels() == 1 {
            self.normalise()?;
        }
        self.put_north_up()?;
        Ok(self)
    }

    /// As the shades of other pictures are when they are used.
    fn multiply_floats_by_alpha(&mut self) {
        let ((least, most), channels) = (self.values.range(), self.channels());
        if let (Some(alpha), SampleBuffer::F32(codes)) = (self.alpha(), &mut self.values)
            && Self::is_normalised_range(least, most)
        {
            for pixel in codes.chunks_exact_mut(channels) {
                let opacity = pixel[alpha];
                pixel[..alpha].iter_mut().for_each(|code| *code *= opacity);
            }
        }
    }

    fn normalise(&mut self) -> Result<()> {
        voids::mask_undeclared_no_data(self);
        ensure!(voids::mark(self) < self.values.len(), "every sample of it is a void");
        let ((least, most), full) = (self.values.range(), self.full_scale as f32);
        let (black, white) = match self.scale {
            // A GIS writes a mask as 0 and 1.
            Some(_) if self.full_scale > 1.0 && (least >= 0.0 && most == 1.0) => (0.0, 1.0),
            _ if self.full_scale == 1.0 && Self::is_normalised_range(least, most) => (0.0, 1.0),
            _ if self.full_scale != 1.0
                && (self.scale.is_none() || self.full_scale == 255.0)
                && self.full_scale <= 65_535.0 =>
            {
                (0.0, full)
            }
            _ if least == most => (0.0, most.max(f32::MIN_POSITIVE)),
            Some(scale) if scale.factor < 0.0 => (most, least),
            _ => (least, most),
        };
        let is_plain =
            matches!((&self.values, white), (SampleBuffer::U8(_), 255.0) | (SampleBuffer::U16(_), 65_535.0));
        if !is_plain || black != 0.0 {
            let shade = |code: f32| (65_535.0 * (code - black) / (white - black) + 0.5) as u16;
            (self.values, self.full_scale) =
                (SampleBuffer::U16(self.values.iter().map(shade).collect()), 65_535.0);
        }
        Ok(())
    }
}
