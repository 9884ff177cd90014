//! One sample's splat weights as floats, and their quantisation to what a map can store.

use crate::world::{MATERIALS_PER_SAMPLE, MaterialKey, SplatPatch, plane_or_insert};

#[derive(Clone, Default)]
pub(crate) struct SampleWeights(Vec<(MaterialKey, f32)>);

impl SampleWeights {
    pub fn from_weights(weights: impl IntoIterator<Item = (MaterialKey, f32)>) -> Self {
        Self(weights.into_iter().filter(|&(_, weight)| weight > 0.0).collect())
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

    pub fn filtered(mut self, mut keep: impl FnMut(MaterialKey) -> bool) -> Self {
        self.0.retain(|&(material, _)| keep(material));
        self
    }

    pub fn weight_of(&self, material: MaterialKey) -> f32 {
        self.0.iter().find(|entry| entry.0 == material).map_or(0.0, |entry| entry.1)
    }

    fn total(&self) -> f32 {
        self.0.iter().map(|entry| entry.1).sum()
    }

    pub fn add(&mut self, material: MaterialKey, weight: f32) {
        match self.0.iter_mut().find(|entry| entry.0 == material) {
            Some(entry) => entry.1 += weight,
            None => self.0.push((material, weight)),
        }
    }

    /// Adds a total of `weight`, divided among the materials of `other` in their proportions.
    pub fn add_scaled(&mut self, other: &Self, weight: f32) {
        for &(material, part) in &other.0 {
            self.add(material, weight * part / other.total());
        }
    }

    /// Returns at most four weights that sum to 255. The lightest materials are dropped, but never `favoured`.
    fn quantise(mut self, favoured: Option<MaterialKey>) -> impl Iterator<Item = (MaterialKey, u8)> {
        let rank = |&(material, weight): &(MaterialKey, f32)| {
            if Some(material) == favoured { f32::MAX } else { weight }
        };
        self.0.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        self.0.truncate(MATERIALS_PER_SAMPLE);
        // Rounding the running total, not each weight, makes the sum exact.
        let total = self.total();
        let mut running = 0.0;
        let mut assigned = 0;
        self.0.into_iter().map(move |(material, weight)| {
            running += weight;
            let before = std::mem::replace(&mut assigned, (running / total * 255.0 + 0.5) as u8);
            (material, assigned.saturating_sub(before))
        })
    }
}

/// Builds a patch from the weights of each of its samples, none of which may be empty.
pub(crate) fn build_splat(
    sample_count: usize,
    favoured: Option<MaterialKey>,
    mut weights_at: impl FnMut(usize) -> SampleWeights,
) -> SplatPatch {
    let mut planes: Vec<(MaterialKey, Vec<u8>)> = Vec::new();
    for index in 0..sample_count {
        for (material, weight) in weights_at(index).quantise(favoured) {
            plane_or_insert(&mut planes, material, sample_count)[index] = weight;
        }
    }
    SplatPatch::from_planes(planes)
}
