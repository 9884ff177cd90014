//! A stroke under way. It gathers how long the brush has lain on each sample; the result depends on that total and
//! on the ground before the stroke, and so not on how often it is worked out.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::dabs::{self, Dab, Tip, Track};
use super::mask;
use super::paint::Painter;
use super::sculpt::{self, sculpt};
use super::smooth::Smoother;
use super::{Brush, Stroke, Transaction};
use crate::error::Result;
use crate::world::{Contents, Ground, PatchCoord};

/// Fewer patches than this are not worth waking another thread for.
pub(super) const PATCHES_PER_JOB: usize = 8;

/// What a stroke has done to one patch.
pub(super) struct Exposure {
    /// For each sample, seconds at the brush's full strength.
    pub seconds: Vec<f32>,
    /// For each sample, how far the stroke's limits let it act; none where the stroke has no limits.
    mask: Option<Vec<f32>>,
    /// The shape that Noise or Gullies would give the patch, kept because it is slow to work out.
    pub pattern: Option<Vec<f32>>,
}

impl Exposure {
    pub fn new(stroke: &Stroke, patch: PatchCoord, before: Ground) -> Result<Self> {
        Ok(Self {
            seconds: vec![0.0; before.grid.step.patch_samples()],
            mask: mask::of(stroke, patch, before)?,
            pattern: sculpt::pattern(stroke, patch, before)?,
        })
    }

    /// For each sample, the `response` to its dose, within the limits.
    pub fn effect(&self, strength: f32, response: impl Fn(f32) -> f32) -> Vec<f32> {
        let mut effect: Vec<f32> = self.seconds.iter().map(|seconds| response(seconds * strength)).collect();
        if let Some(mask) = &self.mask {
            effect.iter_mut().zip(mask).for_each(|(effect, mask)| *effect *= mask);
        }
        effect
    }
}

/// Quick at first, and complete at a dose of 1.
pub(super) fn saturating(dose: f32) -> f32 {
    let left = 1.0 - dose.min(1.0);
    1.0 - left * left * left
}

pub(super) type Exposures = BTreeMap<PatchCoord, Exposure>;

enum Effect {
    Sculpt,
    Paint(Painter),
    Smooth(Smoother),
}

pub(crate) struct Brushwork {
    tip: Tip,
    effect: Effect,
    exposures: Exposures,
    ticks_done: usize,
}

impl Brushwork {
    pub fn new(stroke: &Stroke, contents: &Contents) -> Result<Self> {
        stroke.check(&contents.materials)?;
        let effect = match &stroke.brush {
            Brush::Paint(material) => Effect::Paint(Painter::new(contents.materials.named(material)?.key)),
            Brush::Smooth => Effect::Smooth(Smoother::default()),
            _ => Effect::Sculpt,
        };
        let tip = Tip { grid: contents.grid(), radius: stroke.radius, hardness: stroke.hardness };
        Ok(Self { tip, effect, exposures: Exposures::new(), ticks_done: 0 })
    }

    /// Catches up with a stroke whose path is still growing.
    pub fn advance(&mut self, stroke: &Stroke, transaction: &mut Transaction) -> Result<()> {
        let track = Track::of(stroke);
        self.run(&track, track.settled_ticks(), stroke, transaction)
    }

    pub fn finish(mut self, stroke: &Stroke, transaction: &mut Transaction) -> Result<()> {
        let track = Track::of(stroke);
        self.run(&track, track.ticks(), stroke, transaction)
    }

    fn run(
        &mut self,
        track: &Track,
        until: usize,
        stroke: &Stroke,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let ticks =
            (self.ticks_done..until).flat_map(|tick| dabs::repeated(track.dabs(tick, stroke.radius), stroke));
        self.ticks_done = self.ticks_done.max(until);
        let (tip, exposures, before) = (self.tip, &mut self.exposures, transaction.before());
        match &mut self.effect {
            Effect::Sculpt => {
                let heights = |patch, exposure: &Exposure| {
                    Ok((patch, sculpt(stroke, &before.heights(patch)?, exposure)))
                };
                let sculpted = expose(exposures, ticks.flatten(), tip, stroke, before, heights)?;
                sculpted.into_iter().try_for_each(|(patch, heights)| transaction.set_heights(patch, heights))
            }
            Effect::Paint(painter) => {
                let touched = expose(exposures, ticks.flatten(), tip, stroke, before, |patch, _| Ok(patch))?;
                painter.resolve(stroke.strength, exposures, &touched, transaction)
            }
            Effect::Smooth(smoother) => smoother.run(ticks, tip, stroke, transaction),
        }
    }
}

/// Lays dabs on the patches that they reach, and returns what `then` makes of each while it is in the cache.
fn expose<T: Send>(
    exposures: &mut Exposures,
    dabs: impl Iterator<Item = Dab>,
    tip: Tip,
    stroke: &Stroke,
    before: Ground,
    then: impl Fn(PatchCoord, &Exposure) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let dabs: Vec<Dab> = dabs.collect();
    let mut by_patch: BTreeMap<PatchCoord, Vec<u32>> = BTreeMap::new();
    for (index, &dab) in dabs.iter().enumerate() {
        tip.patches(dab).for_each(|patch| by_patch.entry(patch).or_default().push(index as u32));
    }
    let jobs: Vec<_> =
        by_patch.iter().map(|(&patch, indices)| (patch, indices, exposures.remove(&patch))).collect();
    let exposed = jobs.into_par_iter().with_min_len(PATCHES_PER_JOB).map(|(patch, indices, so_far)| {
        let mut exposure = match so_far {
            Some(exposure) => exposure,
            None => Exposure::new(stroke, patch, before)?,
        };
        indices.iter().for_each(|&index| tip.expose(dabs[index as usize], patch, &mut exposure.seconds));
        Ok((then(patch, &exposure)?, (patch, exposure)))
    });
    let (results, exposed): (Vec<T>, Vec<_>) = exposed.collect::<Result<_>>()?;
    exposures.extend(exposed);
    Ok(results)
}
