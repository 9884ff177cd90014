//! Brush alphas: the built-in and image shapes of a brush tip or stamp.

use glam::{DVec2, IVec2};

use crate::edit::kernels::fractal_noise::{ridged_fbm, worley_noise};
use crate::edit::kernels::scalar_grid::ScalarGrid;
use crate::error::{Error, Result};
use crate::formats::images;
use crate::math::hash::value_noise;
use crate::math::interpolate::smoothstep;
use crate::world::{Attachment, SampleRect, TipShape};

/// A tip shape that can be sampled, with its image decoded.
pub(crate) struct BrushAlpha {
    shape: TipShape,
    pixels: Option<ScalarGrid>,
    seed: u64,
}

impl BrushAlpha {
    pub fn new(shape: &TipShape, seed: u64) -> Result<Self> {
        let decode = |Attachment { name, bytes: png }: &Attachment| {
            let png = png
                .as_ref()
                .ok_or_else(|| Error::new(format_args!("the tip's image {name:?} is missing")))?;
            let grey = images::decode(png)?.flipv().into_luma16();
            let rect = SampleRect {
                min: IVec2::ZERO,
                max: IVec2::new(grey.width() as i32, grey.height() as i32) - 1,
            };
            Ok::<_, Error>(ScalarGrid {
                rect,
                values: grey.iter().map(|&value| f32::from(value) / 65535.0).collect(),
            })
        };
        let pixels = if let TipShape::Image(image) = shape { Some(decode(image)?) } else { None };
        Ok(Self { shape: shape.clone(), pixels, seed })
    }

    /// Samples the alpha at `position`, in radii from the centre. Values reach 1, and are negative in a crater's bowl.
    pub fn sample(&self, position: DVec2) -> f32 {
        if let Some(pixels) = &self.pixels {
            return pixels.sample_bicubic((position + 1.0) / 2.0 * pixels.rect.size().as_dvec2() - 0.5).0;
        }
        let seed = self.seed;
        let radius = position.length() as f32;
        let wobble = |cycles: f64| value_noise(position * cycles + 7.5, seed) - 0.5;
        let fade = 1.0 - smoothstep(0.55, 1.0, radius);
        match self.shape {
            TipShape::Round | TipShape::Image(_) => 1.0,
            TipShape::Square => 1.0 - smoothstep(0.62, 0.7, position.abs().max_element() as f32),
            TipShape::Splatter => {
                fade * smoothstep(0.5, 0.2, worley_noise(position * 3.5, seed) + 0.35 * wobble(9.0))
            }
            TipShape::Peak => {
                let cone = (1.0 - radius * (1.1 + 0.5 * wobble(2.0))).max(0.0);
                cone * cone.sqrt()
                    * (1.0
                        - smoothstep(0.0, 0.35, radius) * 0.6 * (1.0 - ridged_fbm(position * 2.2, seed, 5)))
            }
            TipShape::Crater => {
                let distance = radius * (1.0 + 0.14 * wobble(3.0) + 0.05 * wobble(9.0)) / 0.55;
                let bowl = 1.8 * distance * distance * distance - 0.8;
                let ejecta = (1.0 - (distance - 1.0) / 0.75).max(0.0).powi(3);
                bowl.min(ejecta * (0.8 + 0.25 * ridged_fbm(position * 5.0, seed, 3)))
            }
            TipShape::Butte => {
                let distance = radius * (1.0 + 0.5 * wobble(2.2) + 0.2 * wobble(6.0) + 0.08 * wobble(15.0));
                0.6 * smoothstep(0.52, 0.44, distance)
                    + 0.4 * ((0.85 - distance) / 0.4).clamp(0.0, 1.0).powi(2)
            }
            TipShape::Dunes => {
                let phase = (2.6 * position.x as f32 + 1.1 * wobble(2.4)).rem_euclid(1.0);
                let profile = (phase / 0.72).min((1.0 - phase) / 0.28);
                fade * profile * profile.sqrt() * (0.75 + 0.5 * wobble(1.7))
            }
            TipShape::Boulders => {
                let from_centre = worley_noise(position * 3.0 + f64::from(0.3 * wobble(7.0)), seed) / 0.55;
                fade * (1.0 - from_centre * from_centre).max(0.0).sqrt() * (0.7 + 0.6 * wobble(3.0))
            }
        }
    }
}
