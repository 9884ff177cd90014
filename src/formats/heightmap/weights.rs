//! A weight map: how much of one material, or of up to four, lies where.

use glam::{DVec2, FloatExt};

use super::Encoding;
use super::raster::Raster;
use crate::error::{Result, ensure};

pub(crate) struct Weights(Raster);

impl Weights {
    /// For each layer that a file seems to have, whether anything is painted in it.
    pub fn layers_in(raster: &Raster) -> Vec<bool> {
        let has_alpha = raster.channels() == 4 && raster.channel(3).any(|code| f64::from(code) < raster.full);
        if raster.is_grey() && !has_alpha {
            return vec![true];
        }
        (0..3 + usize::from(has_alpha))
            .map(|channel| raster.channel(channel).any(|code| code > 0.0))
            .collect()
    }

    /// Its layers are its channels, in order.
    pub fn new(raster: Raster, layers: usize) -> Result<Self> {
        let channels = raster.channels();
        ensure!(layers <= channels, "{layers} materials need as many channels, and it has {channels}");
        let found = Self::layers_in(&raster);
        ensure!(layers > 1 || found.len() == 1, "it is in colour, so it needs a material for each channel");
        ensure!(
            layers < 4 || found.len() == 4 || !found.contains(&true),
            "its alpha is opaque everywhere, so it holds three materials, not four"
        );
        Ok(Self(if layers == 1 { raster.flattened(Some(Encoding::Grey))? } else { raster }))
    }

    /// From 0 to 1, at a place that runs from 0 to 1 along the rows and down them.
    pub fn at(&self, layer: usize, place: DVec2) -> f32 {
        let (Raster { size, codes, full, .. }, channels) = (&self.0, self.0.channels());
        let at = place.clamp(DVec2::ZERO, DVec2::ONE) * (size - 1).as_dvec2();
        let low = at.as_usizevec2().min(size - 2);
        let past = (at - low.as_dvec2()).as_vec2();
        let weight = |x: usize, y: usize| {
            let weight = codes.at((y * size.x + x) * channels + layer) / *full as f32;
            if weight > 0.0 { weight.min(1.0) } else { 0.0 }
        };
        let row = |y| weight(low.x, y).lerp(weight(low.x + 1, y), past.x);
        row(low.y).lerp(row(low.y + 1), past.y)
    }
}
