//! Converts any heightmap to normalised greyscale, for a brush tip, a stamp, a mask or a material's height.

use super::voids;
use crate::error::{Result, ensure};
use crate::formats::raster::{Raster, SampleBuffer};

impl Raster {
    /// An ordinary image keeps its colours and alpha. Heights are stretched so that the lowest is black and the highest
    /// is white, and voids become black.
    pub(in crate::formats) fn into_normalised(mut self) -> Result<Self> {
        self.drop_unused_alpha();
        let is_dem = self.scale.is_some() && !matches!(self.values, SampleBuffer::U8(_));
        let is_float = matches!(self.values, SampleBuffer::F32(_));
        if self.is_shape_in_alpha() && !is_dem {
            self.retain_channels(&[self.channels() - 1]);
        } else if is_dem || is_float || self.likely_encoding().is_some() {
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

    /// Premultiplies normalised floats by alpha, as is done to integer images when they are used.
    fn multiply_floats_by_alpha(&mut self) {
        let (min, max) = self.values.range();
        let channels = self.channels();
        if let (Some(alpha), SampleBuffer::F32(values)) = (self.alpha(), &mut self.values)
            && Self::is_normalised_range(min, max)
        {
            for pixel in values.chunks_exact_mut(channels) {
                let opacity = pixel[alpha];
                for value in &mut pixel[..alpha] {
                    *value *= opacity;
                }
            }
        }
    }

    fn normalise(&mut self) -> Result<()> {
        voids::mask_undeclared_no_data(self);
        ensure!(voids::mark(self) < self.values.len(), "every sample of it is a void");
        let (min, max) = self.values.range();
        let full = self.full_scale as f32;
        let (black, white) = match self.scale {
            // A GIS writes a mask as 0 and 1.
            Some(_) if self.full_scale > 1.0 && (min >= 0.0 && max == 1.0) => (0.0, 1.0),
            _ if self.full_scale == 1.0 && Self::is_normalised_range(min, max) => (0.0, 1.0),
            _ if self.full_scale != 1.0
                && (self.scale.is_none() || self.full_scale == 255.0)
                && self.full_scale <= 65_535.0 =>
            {
                (0.0, full)
            }
            _ if min == max => (0.0, max.max(f32::MIN_POSITIVE)),
            Some(scale) if scale.factor < 0.0 => (max, min),
            _ => (min, max),
        };
        let is_full_range =
            matches!((&self.values, white), (SampleBuffer::U8(_), 255.0) | (SampleBuffer::U16(_), 65_535.0));
        if !is_full_range || black != 0.0 {
            let to_grey = |value: f32| (65_535.0 * (value - black) / (white - black) + 0.5) as u16;
            self.values = SampleBuffer::U16(self.values.iter().map(to_grey).collect());
            self.full_scale = 65_535.0;
        }
        Ok(())
    }
}
