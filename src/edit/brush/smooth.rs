//! The Smooth brush: each tick blends the heights towards a blur of themselves.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::dabs::Dab;
use super::tip::BrushTip;
use super::{PATCHES_PER_JOB, stroke_buffer};
use crate::edit::kernels::box_blur::BoxBlur;
use crate::edit::kernels::simd;
use crate::edit::{BrushMask, Transaction};
use crate::error::Result;
use crate::world::{Ground, HeightPatch, PatchCoord, SampleRect};

/// The blend factor towards the blur, per second at full strength.
const RATE: f32 = 30.0;
const BLURS_PER_RADIUS: f32 = 6.0;
/// Bounds the area that is blurred at once, however fast the brush moves.
const DABS_PER_BLUR: usize = 16;

#[derive(Default)]
pub(super) struct Smoother {
    pub patches: BTreeMap<PatchCoord, SmoothedPatch>,
}

pub(super) struct SmoothedPatch {
    /// The heights are kept unrounded, so that weak ticks add up.
    heights: Vec<f32>,
    /// The mask's weight at each sample, if the stroke has a mask.
    mask: Option<Vec<f32>>,
}

impl Smoother {
    pub fn run(
        &mut self,
        ticks: impl Iterator<Item = Vec<Dab>>,
        tip: &BrushTip,
        mask: Option<&BrushMask>,
        strength: f32,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let mut rounded = BTreeMap::new();
        for tick in ticks {
            transaction.progress.check_cancelled()?;
            for dabs in tick.chunks(DABS_PER_BLUR) {
                rounded.extend(self.smooth(dabs, tip, mask, strength, transaction.ground_before())?);
            }
        }
        for (patch, heights) in rounded {
            transaction.set_heights(patch, heights)?;
        }
        Ok(())
    }

    fn smooth(
        &mut self,
        dabs: &[Dab],
        tip: &BrushTip,
        mask: Option<&BrushMask>,
        strength: f32,
        before: Ground,
    ) -> Result<Vec<(PatchCoord, HeightPatch)>> {
        let patches: BTreeSet<PatchCoord> = dabs.iter().flat_map(|&dab| tip.patches(dab)).collect();
        let Some(area) = dabs.iter().filter_map(|&dab| tip.sample_bounds(dab)).reduce(SampleRect::union)
        else {
            return Ok(Vec::new());
        };
        let radius = (tip.radius / BLURS_PER_RADIUS / tip.grid.step.metres() as f32).max(1.0) as i32;
        let blur = BoxBlur::compute(area, radius, tip.grid, |patch| match self.patches.get(&patch) {
            Some(smoothed) => Ok(BlurInput::Smoothed(&smoothed.heights)),
            None => before.heights(patch).map(BlurInput::Untouched),
        })?;
        let jobs: Vec<_> = patches.iter().map(|&patch| (patch, self.patches.remove(&patch))).collect();
        let smoothed = jobs.into_par_iter().with_min_len(PATCHES_PER_JOB).map(|(patch, cached)| {
            let mut smoothed = match cached {
                Some(smoothed) => smoothed,
                None => SmoothedPatch {
                    heights: before.heights(patch)?.to_vec(),
                    mask: mask.map(|mask| mask.weights(patch, 1, before)).transpose()?,
                },
            };
            let mut seconds = vec![0.0; smoothed.heights.len()];
            for &dab in dabs {
                tip.accumulate(dab, patch, &mut seconds);
            }
            let heights = smoothed.blend_towards(&blur.patch_values(patch), seconds, strength);
            Ok(((patch, heights), (patch, smoothed)))
        });
        let (rounded, smoothed): (Vec<_>, Vec<_>) = smoothed.collect::<Result<_>>()?;
        self.patches.extend(smoothed);
        Ok(rounded)
    }
}

impl SmoothedPatch {
    /// Blends the heights towards `blurred`, and returns them rounded for the map.
    fn blend_towards(&mut self, blurred: &[f32], seconds: Vec<f32>, strength: f32) -> HeightPatch {
        let factors = stroke_buffer::brush_influence(seconds, self.mask.as_deref(), strength, |dose| {
            (dose * RATE).min(1.0)
        });
        simd::with_simd(
            #[inline(always)]
            || {
                for ((height, blurred), factor) in self.heights.iter_mut().zip(blurred).zip(&factors) {
                    *height += (blurred - *height) * factor;
                }
            },
        );
        simd::map_heights(&self.heights, &self.heights, |height, _| height)
    }
}

enum BlurInput<'a> {
    Smoothed(&'a [f32]),
    Untouched(HeightPatch),
}

impl AsRef<[f32]> for BlurInput<'_> {
    fn as_ref(&self) -> &[f32] {
        match self {
            Self::Smoothed(heights) => heights,
            Self::Untouched(heights) => heights,
        }
    }
}
