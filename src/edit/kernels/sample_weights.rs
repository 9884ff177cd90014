//! One sample's materials in any proportions, and their rounding to what a map can hold.

use crate::world::{MATERIALS_PER_SAMPLE, MaterialKey, SplatPatch, plane_or_insert};

#[derive(Clone, Default)]
pub(crate) struct SampleWeights(Vec<(MaterialKey, f32)>);

impl SampleWeights {
    pub fn from_weights(layers: impl IntoIterator<Item = (MaterialKey, f32)>) -> Self {
        Self(layers.into_iter().filter(|&(_, weight)| weight > 0.0).collect())
    }

    pub fn at(splat: &SplatPatch, index: usize) -> Self {
        Self::from_weights(splat.weights_at(index).map(|(material, weight)| (material, weight.into())))
    }

    pub fn iter(&self) -> impl Iterator<Item = (MaterialKey, f32)> {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn filtered(mut self, mut keeps: impl FnMut(MaterialKey) -> bool) -> Self {
        self.0.retain(|&(material, _)| keeps(material));
        self
    }

    pub fn weight_of(&self, material: MaterialKey) -> f32 {
        self.0.iter().find(|layer| layer.0 == material).map_or(0.0, |layer| layer.1)
    }

    fn total(&self) -> f32 {
        self.0.iter().map(|layer| layer.1).sum()
    }

    pub fn add(&mut self, material: MaterialKey, weight: f32) {
        match self.0.iter_mut().find(|layer| layer.0 == material) {
            Some(layer) => layer.1 += weight,
            None => self.0.push((material, weight)),
        }
    }

    /// Adds `weight` in all, in the proportions of `other`.
    pub fn add_scaled(&mut self, other: &Self, weight: f32) {
        other.0.iter().for_each(|&(material, part)| self.add(material, weight * part / other.total()));
    }

    /// At most four weights that sum to 255. The weakest materials make way, but never `favoured`.
    fn quantise(mut self, favoured: Option<MaterialKey>) -> impl Iterator<Item = (MaterialKey, u8)> {
        let rank = |&(material, weight): &(MaterialKey, f32)| {
            if Some(material) == favoured { f32::MAX } else { weight }
        };
        self.0.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        self.0.truncate(MATERIALS_PER_SAMPLE);
        // Rounding the running total, not each weight, makes the sum exact.
        let (total, mut running, mut given) = (self.total(), 0.0, 0);
        self.0.into_iter().map(move |(material, weight)| {
            running += weight;
            let before = std::mem::replace(&mut given, (running / total * 255.0 + 0.5) as u8);
            (material, given.saturating_sub(before))
        })
    }
}

/// A patch from the mix of each of its samples, none of them empty.
pub(crate) fn build_splat(
    samples: usize,
    favoured: Option<MaterialKey>,
    mut mix_at: impl FnMut(usize) -> SampleWeights,
) -> SplatPatch {
    let mut planes: Vec<(MaterialKey, Vec<u8>)> = Vec::new();
    for index in 0..samples {
        for (material, weight) in mix_at(index).quantise(favoured) {
            plane_or_insert(&mut planes, material, samples)[index] = weight;
        }
    }
    SplatPatch::from_planes(planes)
}
