//! A weight map: the coverage of one material, or of up to four.

use glam::{DVec2, FloatExt};

use super::require_min_size;
use crate::error::{Result, ensure};
use crate::formats::raster::{BandRequest, Raster};

pub(crate) struct WeightRaster {
    raster: Raster,
    /// Whether this is a mask for one material, whose weight is grey times alpha.
    is_mask: bool,
}

impl WeightRaster {
    /// The bands to read for this number of materials.
    pub fn bands(layers: usize) -> BandRequest<'static> {
        if layers == 1 { BandRequest::Height } else { BandRequest::Colour }
    }

    /// For each layer that a file seems to have, whether anything is painted in it. Only the file's name can
    /// distinguish black on transparency from a splat map that uses only its fourth layer.
    pub fn layers_in(raster: &Raster, is_named_splat: bool) -> Vec<bool> {
        let layers = Self::channels_used(raster);
        let is_mask = raster.is_grey() || raster.is_shape_in_alpha() || raster.likely_encoding().is_some();
        if layers.len() < 3 || (is_mask && !(is_named_splat && (layers.len() == 4 || !raster.is_grey()))) {
            return vec![true];
        }
        layers
    }

    /// Whether each channel has any weight. A fully opaque alpha channel does not count as a layer.
    fn channels_used(raster: &Raster) -> Vec<bool> {
        let is_used = |alpha| raster.channel(alpha).any(|value| f64::from(value) < raster.full_scale);
        let layers = raster.colour_channels() + usize::from(raster.alpha().is_some_and(is_used));
        (0..layers).map(|channel| raster.channel(channel).any(|value| value > 0.0)).collect()
    }

    /// With more than one layer, the layers are the raster's channels in order.
    pub fn new(mut raster: Raster, layers: usize) -> Result<Self> {
        let channels = raster.channels();
        ensure!(layers <= channels, "{layers} materials need as many channels, and it has {channels}");
        if layers == 1 {
            raster = raster.into_normalised()?;
            ensure!(raster.is_grey(), "it is in colour, so it needs a material for each channel");
        } else {
            let found = Self::channels_used(&raster);
            ensure!(
                layers < 4 || found.len() == 4 || !found.contains(&true),
                "its alpha is opaque everywhere, so it holds three materials, not four"
            );
            raster.put_north_up()?;
        }
        require_min_size(&raster)?;
        Ok(Self { raster, is_mask: layers == 1 })
    }

    /// The bilinearly filtered weight, from 0 to 1. `uv` runs from 0 to 1 along the rows and down them.
    pub fn at(&self, layer: usize, uv: DVec2) -> f32 {
        let Raster { size, values, full_scale, .. } = &self.raster;
        let channels = self.raster.channels();
        let at = uv.clamp(DVec2::ZERO, DVec2::ONE) * (size - 1).as_dvec2();
        let low = at.as_usizevec2().min(size - 2);
        let fraction = (at - low.as_dvec2()).as_vec2();
        let alpha = if self.is_mask { self.raster.alpha() } else { None };
        let weight = |x: usize, y: usize| {
            let normalised =
                |channel: usize| values.at((y * size.x + x) * channels + channel) / *full_scale as f32;
            let weight = normalised(layer) * alpha.map_or(1.0, normalised);
            if weight > 0.0 { weight.min(1.0) } else { 0.0 }
        };
        let row = |y| weight(low.x, y).lerp(weight(low.x + 1, y), fraction.x);
        row(low.y).lerp(row(low.y + 1), fraction.y)
    }
}
