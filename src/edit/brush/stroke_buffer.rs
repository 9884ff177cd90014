//! What a stroke has done to one patch.

use std::collections::BTreeMap;

use crate::edit::kernels::simd;
use crate::world::{HeightPatch, PatchCoord, SampleStep};

pub(super) type StrokeBuffers = BTreeMap<PatchCoord, StrokeBuffer>;

pub(crate) struct StrokeBuffer {
    /// For each sample, seconds at the brush's full strength.
    pub seconds: Vec<f32>,
    /// For each sample, how far the stroke's limits let it act; none where the stroke has no limits.
    mask: Option<Vec<f32>>,
    /// The metres that the brush would add to each sample, kept because it is slow to work out.
    pub height_pattern: Option<Vec<f32>>,
}

impl StrokeBuffer {
    pub fn new(mask: Option<Vec<f32>>, pattern: Option<Vec<f32>>, step: SampleStep) -> Self {
        Self { seconds: vec![0.0; step.patch_samples()], mask, height_pattern: pattern }
    }

    /// For each sample, the `response` to its dose, within the limits.
    pub fn influence(&self, strength: f32, response: impl Fn(f32) -> f32) -> Vec<f32> {
        effect(self.seconds.clone(), self.mask.as_deref(), strength, response)
    }

    /// The heights `before`, each raised by its effect times its part of the pattern.
    pub fn raise(&self, before: &[f32], strength: f32, response: impl Fn(f32) -> f32) -> HeightPatch {
        let Some(pattern) = &self.height_pattern else {
            return self.move_heights(before, strength, response, |height, rise| height + rise);
        };
        let effect = self.influence(strength, response);
        simd::map_heights(before, effect.iter().zip(pattern), |height, (share, metres)| {
            height + share * metres
        })
    }

    /// `moved` is given a height and its effect.
    pub fn move_heights(
        &self,
        before: &[f32],
        strength: f32,
        response: impl Fn(f32) -> f32,
        moved: impl Fn(f32, f32) -> f32,
    ) -> HeightPatch {
        match self.mask {
            None => simd::map_heights(before, &self.seconds, move |height, seconds| {
                moved(height, response(seconds * strength))
            }),
            Some(_) => {
                simd::map_heights(before, &self.influence(strength, response), move |height, &effect| {
                    moved(height, effect)
                })
            }
        }
    }
}

pub(super) fn effect(
    mut seconds: Vec<f32>,
    mask: Option<&[f32]>,
    strength: f32,
    response: impl Fn(f32) -> f32,
) -> Vec<f32> {
    simd::with_simd(
        #[inline(always)]
        move || {
            for sample in &mut seconds {
                *sample = response(*sample * strength);
            }
            for (sample, mask) in seconds.iter_mut().zip(mask.unwrap_or_default()) {
                *sample *= mask;
            }
            seconds
        },
    )
}

/// Quick at first, and complete at a dose of 1.
pub(super) fn ease_out_cubic(dose: f32) -> f32 {
    let left = 1.0 - dose.min(1.0);
    1.0 - left * left * left
}
