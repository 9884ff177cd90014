//! The Smooth brush: each tick draws the ground towards a blur of itself.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::brushwork::Exposure;
use super::dabs::{Dab, Tip};
use super::{Stroke, Transaction, mask};
use crate::error::Result;
use crate::world::{Ground, HeightField, PatchCoord, SampleRect, round_height};

/// How much of the way to the blur a second at full strength would go.
const RATE: f32 = 30.0;
const BLURS_PER_RADIUS: f32 = 6.0;
/// Bounds the area that is blurred at once, however fast the brush moves.
const DABS_PER_BLUR: usize = 16;

#[derive(Default)]
pub(super) struct Smoother {
    patches: BTreeMap<PatchCoord, Smoothed>,
}

struct Smoothed {
    /// Not rounded, so that weak ticks add up.
    heights: Vec<f32>,
    exposure: Exposure,
}

impl Smoother {
    pub fn run(
        &mut self,
        ticks: impl Iterator<Item = Vec<Dab>>,
        tip: Tip,
        stroke: &Stroke,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let mut touched = BTreeSet::new();
        for tick in ticks {
            for dabs in tick.chunks(DABS_PER_BLUR) {
                touched.extend(self.smooth(dabs, tip, stroke, transaction.before())?);
            }
        }
        touched.into_iter().try_for_each(|patch| {
            transaction
                .set_heights(patch, self.patches[&patch].heights.iter().copied().map(round_height).collect())
        })
    }

    fn smooth(
        &mut self,
        dabs: &[Dab],
        tip: Tip,
        stroke: &Stroke,
        before: Ground,
    ) -> Result<BTreeSet<PatchCoord>> {
        let patches: BTreeSet<PatchCoord> = dabs.iter().flat_map(|&dab| tip.patches(dab)).collect();
        let Some(area) = dabs.iter().filter_map(|&dab| tip.reach(dab)).reduce(SampleRect::union) else {
            return Ok(patches);
        };
        let reach = (tip.radius / BLURS_PER_RADIUS / tip.grid.step.metres() as f32).max(1.0) as usize;
        let mut blurred = HeightField::gather(tip.grid, area.grown(reach as i32), |patch| {
            match self.patches.get(&patch) {
                Some(smoothed) => Ok(smoothed.heights.as_slice().into()),
                None => before.heights(patch),
            }
        })?;
        box_blur(&mut blurred, reach);
        for &patch in &patches {
            let Smoothed { heights, exposure } = match self.patches.entry(patch) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let heights = before.heights(patch)?.to_vec();
                    let exposure = Exposure {
                        seconds: vec![0.0; heights.len()],
                        mask: mask::of(stroke, patch, before)?,
                    };
                    entry.insert(Smoothed { heights, exposure })
                }
            };
            exposure.seconds.fill(0.0);
            dabs.iter().for_each(|&dab| tip.expose(dab, patch, &mut exposure.seconds));
            let shares = exposure.effect(stroke.strength, |dose| (dose * RATE).min(1.0));
            tip.grid.samples_of(patch).enumerate().for_each(|(index, sample)| {
                heights[index] += (blurred.at(sample) - heights[index]) * shares[index];
            });
        }
        Ok(patches)
    }
}

/// Replaces each height by the mean of the square that reaches `reach` samples each way.
fn box_blur(field: &mut HeightField, reach: usize) {
    let (width, height) = (field.rect.size().x as usize, field.rect.size().y as usize);
    let scale = 1.0 / ((2 * reach + 1) as f64).powi(2);
    let source = field.heights.clone();
    let row = |y: usize| &source[y.saturating_sub(reach).min(height - 1) * width..][..width];
    // Running sums need `f64`: in `f32` they would leave a trace of where the square began.
    let mut columns = vec![0.0_f64; width];
    for y in 0..2 * reach {
        columns.iter_mut().zip(row(y)).for_each(|(sum, &height)| *sum += f64::from(height));
    }
    for (y, blurred) in field.heights.chunks_exact_mut(width).enumerate() {
        columns.iter_mut().zip(row(y + 2 * reach)).for_each(|(sum, &height)| *sum += f64::from(height));
        let column = |x: usize| columns[x.saturating_sub(reach).min(width - 1)];
        let mut sum: f64 = (0..=2 * reach).map(column).sum();
        for (x, blurred) in blurred.iter_mut().enumerate() {
            *blurred = (sum * scale) as f32;
            sum += column(x + 2 * reach + 1) - column(x);
        }
        columns.iter_mut().zip(row(y)).for_each(|(sum, &height)| *sum -= f64::from(height));
    }
}
