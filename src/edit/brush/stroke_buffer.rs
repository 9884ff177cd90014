//! The brush time that a stroke has accumulated on one patch. A sample's dose is that time multiplied by the strength.

use std::collections::BTreeMap;

use crate::edit::kernels::simd;
use crate::world::{HeightPatch, PatchCoord, SampleStep};

pub(super) type StrokeBuffers = BTreeMap<PatchCoord, StrokeBuffer>;

pub(crate) struct StrokeBuffer {
    /// The brush time at each sample, in seconds at full strength.
    pub seconds: Vec<f32>,
    /// The mask's weight at each sample, if the stroke has a mask.
    mask: Option<Vec<f32>>,
    /// The height in metres that the brush would add to each sample, cached because it is slow to compute.
    pub height_pattern: Option<Vec<f32>>,
}

impl StrokeBuffer {
    pub fn new(mask: Option<Vec<f32>>, height_pattern: Option<Vec<f32>>, step: SampleStep) -> Self {
        Self { seconds: vec![0.0; step.patch_samples()], mask, height_pattern }
    }

    /// Returns the brush's influence at each sample: the `response` to its dose, multiplied by the mask.
    pub fn influence(&self, strength: f32, response: impl Fn(f32) -> f32) -> Vec<f32> {
        brush_influence(self.seconds.clone(), self.mask.as_deref(), strength, response)
    }

    /// Raises each height in `before` by its influence, multiplied by the height pattern if there is one.
    pub fn raise(&self, before: &[f32], strength: f32, response: impl Fn(f32) -> f32) -> HeightPatch {
        let Some(height_pattern) = &self.height_pattern else {
            return self.move_heights(before, strength, response, |height, rise| height + rise);
        };
        let influence = self.influence(strength, response);
        simd::map_heights(before, influence.iter().zip(height_pattern), |height, (influence, metres)| {
            height + influence * metres
        })
    }

    /// Maps each height in `before` through `moved`, which takes the height and the brush's influence on it.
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
                simd::map_heights(before, &self.influence(strength, response), move |height, &influence| {
                    moved(height, influence)
                })
            }
        }
    }
}

/// Converts brush time to influence in place: the `response` to each dose, multiplied by the mask.
pub(super) fn brush_influence(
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

/// Rises quickly at first, and reaches 1 at a dose of 1.
pub(super) fn ease_out_cubic(dose: f32) -> f32 {
    let remaining = 1.0 - dose.min(1.0);
    1.0 - remaining * remaining * remaining
}
