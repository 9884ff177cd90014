//! The brushes that move the ground from where it was towards a shape of their own.

use std::collections::BTreeMap;

use glam::DVec2;
use noise::{NoiseFn, SuperSimplex};
use rayon::prelude::*;

use super::brushwork::{Exposure, Exposures, PATCHES_PER_JOB, saturating};
use super::{Brush, Stroke, Transaction, gullies};
use crate::error::Result;
use crate::world::{Ground, HeightPatch, PatchCoord, round_height};

/// The height of Noise's bumps after a second at full strength, as a share of their size.
const NOISE_RELIEF: f32 = 0.25;
const MAX_NOISE_OCTAVES: usize = 6;

#[derive(Default)]
pub(super) struct Sculptor {
    /// Of the brushes whose shape is slow to work out.
    patterns: BTreeMap<PatchCoord, Vec<f32>>,
}

impl Sculptor {
    pub fn resolve(
        &mut self,
        stroke: &Stroke,
        exposures: &Exposures,
        touched: &[PatchCoord],
        transaction: &mut Transaction,
    ) -> Result<()> {
        let before = transaction.before();
        let new = touched
            .par_iter()
            .with_min_len(PATCHES_PER_JOB)
            .filter(|patch| !self.patterns.contains_key(patch));
        let patterns: Vec<_> =
            new.map(|&patch| Ok((patch, pattern(stroke, patch, before)?))).collect::<Result<_>>()?;
        self.patterns.extend(patterns);
        let sculpted = touched.par_iter().with_min_len(PATCHES_PER_JOB).map(|patch| {
            Ok((*patch, sculpt(stroke, &before.heights(*patch)?, &exposures[patch], &self.patterns[patch])))
        });
        let sculpted: Vec<_> = sculpted.collect::<Result<_>>()?;
        sculpted.into_iter().try_for_each(|(patch, heights)| transaction.set_heights(patch, heights))
    }
}

fn sculpt(stroke: &Stroke, before: &[f32], exposure: &Exposure, pattern: &[f32]) -> HeightPatch {
    let mut rise = match stroke.brush {
        Brush::Raise => exposure.effect(stroke.strength, |dose| dose * stroke.radius),
        Brush::Lower => exposure.effect(stroke.strength, |dose| -dose * stroke.radius),
        Brush::Noise => exposure.effect(stroke.strength, |dose| dose),
        _ => exposure.effect(stroke.strength, saturating),
    };
    if let Brush::Flatten(target) = stroke.brush {
        rise.iter_mut().zip(before).for_each(|(rise, height)| *rise *= target - height);
    }
    rise.iter_mut().zip(pattern).for_each(|(rise, metres)| *rise *= metres);
    before.iter().zip(rise).map(|(height, rise)| round_height(height + rise)).collect()
}

/// Metres for each sample of the patch; empty for a brush without a pattern.
fn pattern(stroke: &Stroke, patch: PatchCoord, ground: Ground) -> Result<Vec<f32>> {
    let (size, seed) = (stroke.feature_size(), stroke.seed.unwrap_or(0));
    match stroke.brush {
        Brush::Gullies => gullies::cut(patch, ground, size, seed),
        Brush::Noise => {
            let (noise, grid) = (SuperSimplex::new(seed as u32), ground.grid);
            let bumps =
                |sample| fractal(&noise, grid.position(sample), size.into(), 3.0 * grid.step.metres());
            Ok(grid.samples_of(patch).map(|sample| bumps(sample) * size * NOISE_RELIEF).collect())
        }
        _ => Ok(Vec::new()),
    }
}

/// Octaves of noise, from about −1 to 1, with features from `largest` metres down to `smallest`.
pub(super) fn fractal(noise: &SuperSimplex, place: DVec2, largest: f64, smallest: f64) -> f32 {
    let (mut at, mut size, mut weight, mut sum) = (place / largest, largest, 0.7, 0.0);
    for _ in 0..MAX_NOISE_OCTAVES {
        sum += weight * noise.get(at.to_array());
        // Turning and shifting each octave keeps their lattices from lining up.
        at = at.rotate(DVec2::new(1.68, 1.26)) + 17.3;
        (size, weight) = (size / 2.1, weight * 0.42);
        if size < smallest {
            break;
        }
    }
    sum as f32
}
