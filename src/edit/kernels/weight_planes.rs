//! One patch's materials in any number and proportions, while several are painted at once.

use std::sync::Arc;

use super::sample_weights::{self, SampleWeights};
use crate::world::{MATERIALS_PER_SAMPLE, MaterialKey, SplatPatch};

/// A plane for each material. A sample's weights sum to about 255.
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

    /// Takes a share of each sample from all its materials, for the caller to fill.
    pub fn attenuate(&mut self, cover: &[f32]) {
        for (_, weights) in &mut self.0 {
            weights.iter_mut().zip(cover).for_each(|(weight, cover)| *weight *= 1.0 - cover);
        }
    }

    pub fn paint(&mut self, material: MaterialKey, cover: &[f32]) {
        if cover.iter().any(|&cover| cover > 0.0) {
            self.attenuate(cover);
            self.plane_mut(material)
                .iter_mut()
                .zip(cover)
                .for_each(|(weight, cover)| *weight += 255.0 * cover);
        }
    }

    pub fn blend(&mut self, other: &Self, cover: &[f32]) {
        self.attenuate(cover);
        for (material, weights) in &other.0 {
            let added = weights.iter().zip(cover).map(|(weight, cover)| weight * cover);
            self.plane_mut(*material).iter_mut().zip(added).for_each(|(weight, added)| *weight += added);
        }
    }

    fn take(&mut self, material: MaterialKey, cover: &[f32]) -> Vec<f32> {
        let take = |(weight, cover): (&mut f32, &f32)| {
            let taken = *weight * cover;
            *weight -= taken;
            taken
        };
        self.plane_mut(material).iter_mut().zip(cover).map(take).collect()
    }

    pub fn replace(&mut self, old: MaterialKey, new: MaterialKey, cover: &[f32]) {
        let taken = self.take(old, cover);
        self.plane_mut(new).iter_mut().zip(taken).for_each(|(weight, taken)| *weight += taken);
    }

    /// A sample's other materials fill the gap as far as they were there, and `beneath` fills the rest.
    pub fn erase(&mut self, material: MaterialKey, beneath: MaterialKey, cover: &[f32]) {
        let (held, taken) = (self.plane_mut(material).to_vec(), self.take(material, cover));
        for (_, weights) in self.0.iter_mut().filter(|plane| plane.0 != material) {
            weights.iter_mut().zip(&taken).for_each(|(weight, taken)| *weight *= 1.0 + taken / 255.0);
        }
        let rest = held.iter().zip(&taken).map(|(held, taken)| held * taken / 255.0);
        self.plane_mut(beneath).iter_mut().zip(rest).for_each(|(weight, rest)| *weight += rest);
    }

    /// What a sample can hold; the patch may still be over its limit. Untouched samples come back exactly.
    pub fn quantise(mut self) -> Arc<SplatPatch> {
        let samples = self.sample_count();
        self.0.retain(|(_, weights)| weights.iter().any(|&weight| weight >= 0.5));
        if self.0.len() > MATERIALS_PER_SAMPLE {
            let mix = |index: usize| {
                SampleWeights::from_weights(
                    self.0.iter().map(|(material, weights)| (*material, weights[index])),
                )
            };
            return Arc::new(sample_weights::build_splat(samples, None, mix));
        }
        // The heaviest material of each sample takes what rounding leaves over, so none appears from nothing.
        let round = |(material, weights): &(MaterialKey, Vec<f32>)| {
            (*material, weights.iter().map(|weight| (weight + 0.5) as u8).collect())
        };
        let mut planes: Vec<(MaterialKey, Vec<u8>)> = self.0.iter().map(round).collect();
        for index in 0..samples {
            let total = planes.iter().fold(0_u8, |total, plane| total.wrapping_add(plane.1[index]));
            if let Some((_, heaviest)) =
                planes.iter_mut().filter(|_| total != u8::MAX).max_by_key(|plane| plane.1[index])
            {
                heaviest[index] = heaviest[index].wrapping_add(u8::MAX - total);
            }
        }
        Arc::new(SplatPatch::from_planes(planes))
    }
}
