//! One patch's splat weights as floats, for any number of materials, used while several are painted at once.

use std::sync::Arc;

use crate::world::sample_weights::{self, SampleWeights};
use crate::world::{MATERIALS_PER_SAMPLE, MaterialKey, SplatPatch};

/// One plane of weights per material. A sample's weights sum to about 255.
#[derive(Clone)]
pub(crate) struct WeightPlanes(Vec<(MaterialKey, Vec<f32>)>);

impl WeightPlanes {
    pub fn from_splat(splat: &SplatPatch) -> Self {
        let plane = |(material, weights): &(MaterialKey, Vec<u8>)| {
            (*material, weights.iter().copied().map(f32::from).collect())
        };
        Self(splat.planes().iter().map(plane).collect())
    }

    fn sample_count(&self) -> usize {
        self.0[0].1.len()
    }

    pub fn plane_mut(&mut self, material: MaterialKey) -> &mut [f32] {
        let index = self.0.iter().position(|plane| plane.0 == material).unwrap_or_else(|| {
            self.0.push((material, vec![0.0; self.sample_count()]));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }

    /// Scales each sample's weights by `1 - opacity`. The caller fills the remainder.
    pub fn attenuate(&mut self, opacity: &[f32]) {
        for (_, weights) in &mut self.0 {
            weights.iter_mut().zip(opacity).for_each(|(weight, opacity)| *weight *= 1.0 - opacity);
        }
    }

    pub fn paint(&mut self, material: MaterialKey, opacity: &[f32]) {
        if opacity.iter().any(|&opacity| opacity > 0.0) {
            self.attenuate(opacity);
            self.plane_mut(material)
                .iter_mut()
                .zip(opacity)
                .for_each(|(weight, opacity)| *weight += 255.0 * opacity);
        }
    }

    pub fn blend(&mut self, other: &Self, opacity: &[f32]) {
        self.attenuate(opacity);
        for (material, weights) in &other.0 {
            let added = weights.iter().zip(opacity).map(|(weight, opacity)| weight * opacity);
            self.plane_mut(*material).iter_mut().zip(added).for_each(|(weight, added)| *weight += added);
        }
    }

    fn take(&mut self, material: MaterialKey, opacity: &[f32]) -> Vec<f32> {
        let take = |(weight, opacity): (&mut f32, &f32)| {
            let taken = *weight * opacity;
            *weight -= taken;
            taken
        };
        self.plane_mut(material).iter_mut().zip(opacity).map(take).collect()
    }

    pub fn replace(&mut self, old: MaterialKey, new: MaterialKey, opacity: &[f32]) {
        let taken = self.take(old, opacity);
        self.plane_mut(new).iter_mut().zip(taken).for_each(|(weight, taken)| *weight += taken);
    }

    /// Removes `material` by `opacity`. A sample's other materials grow in proportion to their weights, and `beneath`
    /// fills the rest.
    pub fn erase(&mut self, material: MaterialKey, beneath: MaterialKey, opacity: &[f32]) {
        let original = self.plane_mut(material).to_vec();
        let taken = self.take(material, opacity);
        for (_, weights) in self.0.iter_mut().filter(|plane| plane.0 != material) {
            weights.iter_mut().zip(&taken).for_each(|(weight, taken)| *weight *= 1.0 + taken / 255.0);
        }
        let rest = original.iter().zip(&taken).map(|(original, taken)| original * taken / 255.0);
        self.plane_mut(beneath).iter_mut().zip(rest).for_each(|(weight, rest)| *weight += rest);
    }

    /// Quantises the weights to what a sample can store; untouched samples come back exactly. The patch may still
    /// exceed the material limit.
    pub fn quantise(mut self) -> Arc<SplatPatch> {
        let sample_count = self.sample_count();
        self.0.retain(|(_, weights)| weights.iter().any(|&weight| weight >= 0.5));
        if self.0.len() > MATERIALS_PER_SAMPLE {
            let weights_at = |index: usize| {
                SampleWeights::from_weights(
                    self.0.iter().map(|(material, weights)| (*material, weights[index])),
                )
            };
            return Arc::new(sample_weights::build_splat(sample_count, None, weights_at));
        }
        // Each sample's heaviest material absorbs the rounding error, so no material appears from nothing.
        let round = |(material, weights): &(MaterialKey, Vec<f32>)| {
            (*material, weights.iter().map(|weight| (weight + 0.5) as u8).collect())
        };
        let mut planes: Vec<(MaterialKey, Vec<u8>)> = self.0.iter().map(round).collect();
        for index in 0..sample_count {
            let total = planes.iter().fold(0_u8, |total, plane| total.wrapping_add(plane.1[index]));
            if total != u8::MAX
                && let Some((_, heaviest)) = planes.iter_mut().max_by_key(|plane| plane.1[index])
            {
                heaviest[index] = heaviest[index].wrapping_add(u8::MAX - total);
            }
        }
        Arc::new(SplatPatch::from_planes(planes))
    }
}
