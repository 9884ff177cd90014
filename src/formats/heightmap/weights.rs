//! A weight map: how much of one material, or of up to four, lies where.

use glam::{DVec2, FloatExt};

use super::require_min_size;
use crate::error::{Result, ensure};
use crate::formats::raster::{BandRequest, Raster};

pub(crate) struct WeightRaster {
    raster: Raster,
    /// Of one material, whose weight is the grey times the alpha.
    is_mask: bool,
}

impl WeightRaster {
    /// What is read for so many materials.
    pub fn bands(layers: usize) -> BandRequest<'static> {
        if layers == 1 { BandRequest::Height } else { BandRequest::Colour }
    }

    /// For each layer that a file seems to have, whether anything is painted in it. Only a name can tell black on
    /// transparency from a splat map with nothing but its fourth layer.
    pub fn layers_in(raster: &Raster, is_named_splat: bool) -> Vec<bool> {
        let layers = Self::channels_used(raster);
        let is_mask = raster.is_grey() || raster.is_shape_in_alpha() || raster.likely_encoding().is_some();
        if layers.len() < 3 || (is_mask && !(is_named_splat && (layers.len() == 4 || !raster.is_grey()))) {
            return vec![true];
        }
        layers
    }

    /// Alpha that is opaque everywhere is no layer.
    fn channels_used(raster: &Raster) -> Vec<bool> {
        let is_used = |alpha| raster.channel(alpha).any(|code| f64::from(code) < raster.full_scale);
        let layers = raster.colour_channels() + usize::from(raster.alpha().is_some_and(is_used));
        (0..layers).map(|channel| raster.channel(channel).any(|code| code > 0.0)).collect()
    }

    /// Several layers are its channels, in order.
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

    /// From 0 to 1, at a place that runs from 0 to 1 along the rows and down them.
    pub fn at(&self, layer: usize, place: DVec2) -> f32 {
        let (Raster { size, values: codes, full_scale: full, .. }, channels) =
            (&self.raster, self.raster.channels());
        let at = place.clamp(DVec2::ZERO, DVec2::ONE) * (size - 1).as_dvec2();
        let low = at.as_usizevec2().min(size - 2);
        let past = (at - low.as_dvec2()).as_vec2();
        let alpha = self.raster.alpha().filter(|_| self.is_mask);
        let weight = |x: usize, y: usize| {
            let share = |channel: usize| codes.at((y * size.x + x) * channels + channel) / *full as f32;
            let weight = share(layer) * alpha.map_or(1.0, share);
            if weight > 0.0 { weight.min(1.0) } else { 0.0 }
        };
        let row = |y| weight(low.x, y).lerp(weight(low.x + 1, y), past.x);
        row(low.y).lerp(row(low.y + 1), past.y)
    }
}
