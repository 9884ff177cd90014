//! The Smooth brush: each tick draws the ground towards a blur of itself.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::blur::Blur;
use super::brushwork::{Exposure, PATCHES_PER_JOB};
use super::dabs::Dab;
use super::tip::Tip;
use super::{Mask, Transaction};
use crate::error::Result;
use crate::world::{Ground, HeightPatch, PatchCoord, SampleRect, round_height};

/// How much of the way to the blur a second at full strength would go.
const RATE: f32 = 30.0;
const BLURS_PER_RADIUS: f32 = 6.0;
/// Bounds the area that is blurred at once, however fast the brush moves.
const DABS_PER_BLUR: usize = 16;

#[derive(Default)]
pub(super) struct Smoother {
    pub patches: BTreeMap<PatchCoord, Smoothed>,
}

pub(super) struct Smoothed {
    /// Not rounded, so that weak ticks add up.
    heights: Vec<f32>,
    exposure: Exposure,
}

impl Smoother {
    pub fn run(
        &mut self,
        ticks: impl Iterator<Item = Vec<Dab>>,
        tip: &Tip,
        mask: Option<&Mask>,
        strength: f32,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let mut touched = BTreeSet::new();
        for tick in ticks {
            transaction.monitor.proceed()?;
            for dabs in tick.chunks(DABS_PER_BLUR) {
                touched.extend(self.smooth(dabs, tip, mask, strength, transaction.before())?);
            }
        }
        let round = |patch: PatchCoord| {
            (patch, self.patches[&patch].heights.iter().copied().map(round_height).collect())
        };
        let rounded: Vec<_> =
            Vec::from_iter(touched).into_par_iter().with_min_len(PATCHES_PER_JOB).map(round).collect();
        rounded.into_iter().try_for_each(|(patch, heights)| transaction.set_heights(patch, heights))
    }

    fn smooth(
        &mut self,
        dabs: &[Dab],
        tip: &Tip,
        mask: Option<&Mask>,
        strength: f32,
        before: Ground,
    ) -> Result<BTreeSet<PatchCoord>> {
        let patches: BTreeSet<PatchCoord> = dabs.iter().flat_map(|&dab| tip.patches(dab)).collect();
        let Some(area) = dabs.iter().filter_map(|&dab| tip.reach(dab)).reduce(SampleRect::union) else {
            return Ok(patches);
        };
        let reach = (tip.radius / BLURS_PER_RADIUS / tip.grid.step.metres() as f32).max(1.0) as i32;
        let blur = Blur::of(area, reach, tip.grid, |patch| match self.patches.get(&patch) {
            Some(smoothed) => Ok(Heights::Smoothed(&smoothed.heights)),
            None => before.heights(patch).map(Heights::Untouched),
        })?;
        let jobs: Vec<_> = patches.iter().map(|&patch| (patch, self.patches.remove(&patch))).collect();
        let smoothed = jobs.into_par_iter().with_min_len(PATCHES_PER_JOB).map(|(patch, so_far)| {
            let Smoothed { mut heights, mut exposure } = match so_far {
                Some(smoothed) => smoothed,
                None => Smoothed {
                    heights: before.heights(patch)?.to_vec(),
                    exposure: Exposure::new(mask, patch, before)?,
                },
            };
            exposure.seconds.fill(0.0);
            dabs.iter().for_each(|&dab| tip.expose(dab, patch, &mut exposure.seconds));
            let shares = exposure.effect(strength, |dose| (dose * RATE).min(1.0));
            for ((height, blurred), share) in heights.iter_mut().zip(blur.over(patch)).zip(shares) {
                *height += (blurred - *height) * share;
            }
            Ok((patch, Smoothed { heights, exposure }))
        });
        self.patches.extend(smoothed.collect::<Result<Vec<_>>>()?);
        Ok(patches)
    }
}

enum Heights<'a> {
    Smoothed(&'a [f32]),
    Untouched(HeightPatch),
}

impl AsRef<[f32]> for Heights<'_> {
    fn as_ref(&self) -> &[f32] {
        match self {
            Self::Smoothed(heights) => heights,
            Self::Untouched(heights) => heights,
        }
    }
}
