//! The brush tip: which samples a dab reaches, and how strongly.

use glam::DVec2;

use super::dabs::Dab;
use crate::edit::kernels::simd;
use crate::edit::{Brush, BrushAlpha, Stroke, TipShape};
use crate::error::Result;
use crate::math::interpolate;
use crate::world::{Grid, PatchCoord, SampleRect};

/// The range of a patch's side, in samples. Runs of a known length unroll into whole SIMD vectors.
const MIN_PATCH_SIDE: usize = 32;
const MAX_PATCH_SIDE: usize = 64;

pub(crate) struct BrushTip {
    pub grid: Grid,
    pub radius: f32,
    hardness: f32,
    /// A round tip has no alpha.
    alpha: Option<BrushAlpha>,
    /// The alpha's lower bound. Only a stamp may use negative values, which lower the ground.
    min_alpha: f32,
}

impl BrushTip {
    pub fn from_stroke(stroke: &Stroke, grid: Grid) -> Result<Self> {
        let alpha = if stroke.tip == TipShape::Round {
            None
        } else {
            Some(BrushAlpha::new(&stroke.tip, stroke.seed())?)
        };
        Ok(Self {
            grid,
            radius: stroke.radius,
            hardness: if matches!(stroke.brush, Brush::CutHole | Brush::FillHole) {
                1.0
            } else {
                stroke.hardness
            },
            alpha,
            min_alpha: if matches!(stroke.brush, Brush::Stamp(_)) { f32::MIN } else { 0.0 },
        })
    }

    /// Returns the strength at `distance` from the centre, given as a fraction of the radius.
    pub fn falloff(&self, distance: f32) -> f32 {
        let inside = ((1.0 - distance) * (1.0 / (1.0 - self.hardness).max(1e-4))).clamp(0.0, 1.0);
        interpolate::smooth(inside)
    }

    fn accumulate_alpha(&self, alpha: &BrushAlpha, dab: Dab, patch: PatchCoord, seconds: &mut [f32]) {
        for (total, sample) in seconds.iter_mut().zip(self.grid.clamped_samples(patch)) {
            let offset = (self.grid.position(sample) - dab.centre) / f64::from(self.radius);
            if offset.length_squared() < 1.0 {
                let shape =
                    alpha.sample(DVec2::from(dab.axes.map(|axis| axis.dot(offset)))).max(self.min_alpha);
                *total += dab.seconds * shape * self.falloff(offset.length() as f32);
            }
        }
    }

    /// Returns the bounds of the map's samples that the dab may reach.
    pub fn sample_bounds(&self, dab: Dab) -> Option<SampleRect> {
        let radius = f64::from(self.radius);
        self.grid.samples_between(dab.centre - radius, dab.centre + radius)
    }

    pub fn patches(&self, dab: Dab) -> impl Iterator<Item = PatchCoord> {
        let touches = move |patch: &PatchCoord| {
            let SampleRect { min, max } = patch.samples(self.grid.step);
            let nearest = dab.centre.clamp(self.grid.position(min), self.grid.position(max));
            nearest.distance(dab.centre) < f64::from(self.radius)
        };
        self.sample_bounds(dab).into_iter().flat_map(move |rect| rect.patches(self.grid.step)).filter(touches)
    }

    /// Adds the dab's seconds, weighted by the tip's alpha and falloff, to each sample of a patch.
    pub fn accumulate(&self, dab: Dab, patch: PatchCoord, seconds: &mut [f32]) {
        if let Some(alpha) = &self.alpha {
            self.accumulate_alpha(alpha, dab, patch, seconds);
            return;
        }
        let side = self.grid.step.patch_side();
        let first = patch.samples(self.grid.step).min;
        let (mut x_squared, mut y_squared) = ([0.0; MAX_PATCH_SIDE], [0.0; MAX_PATCH_SIDE]);
        let map = self.grid.samples();
        for i in 0..side {
            let offset = (self.grid.position(map.closest_sample(first + i as i32)) - dab.centre)
                / f64::from(self.radius);
            (x_squared[i], y_squared[i]) = (offset * offset).as_vec2().into();
        }
        let steepness = 1.0 / (1.0 - self.hardness).max(1e-4);
        simd::with_simd(
            #[inline(always)]
            move || {
                let runs = x_squared[..side].as_chunks::<MIN_PATCH_SIDE>().0;
                for (row, y_squared) in seconds.chunks_exact_mut(side).zip(y_squared) {
                    for (run, x_squared) in row.as_chunks_mut::<MIN_PATCH_SIDE>().0.iter_mut().zip(runs) {
                        let mut sums = *run;
                        for (sum, x_squared) in sums.iter_mut().zip(x_squared) {
                            let inside = ((1.0 - (x_squared + y_squared).sqrt()) * steepness).clamp(0.0, 1.0);
                            *sum += dab.seconds * inside * inside * (3.0 - 2.0 * inside);
                        }
                        *run = sums;
                    }
                }
            },
        );
    }
}
