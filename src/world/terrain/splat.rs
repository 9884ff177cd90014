//! The splat map of one patch.

use crate::world::MaterialKey;

/// How many materials one sample may hold.
pub(crate) const MATERIALS_PER_SAMPLE: usize = 4;
/// The highest material limit that a map may set.
pub(crate) const MAX_PATCH_MATERIALS: usize = 8;

/// One plane of weights for each material present, sorted by key so that equal splat maps compare equal. A sample's
/// weights sum to 255, and at most [`MATERIALS_PER_SAMPLE`] of them are above zero. The planar layout lets a brush
/// use vector instructions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SplatPatch {
    planes: Vec<(MaterialKey, Vec<u8>)>,
}

impl SplatPatch {
    pub fn filled(material: MaterialKey, samples: usize) -> Self {
        Self { planes: vec![(material, vec![u8::MAX; samples])] }
    }

    /// Builds a patch, dropping planes that are all zero.
    pub fn from_planes(mut planes: Vec<(MaterialKey, Vec<u8>)>) -> Self {
        planes.retain(|(_, weights)| weights.iter().fold(0, |any, weight| any | weight) != 0);
        planes.sort_by_key(|&(material, _)| material);
        Self { planes }
    }

    pub fn planes(&self) -> &[(MaterialKey, Vec<u8>)] {
        &self.planes
    }

    pub fn materials(&self) -> impl ExactSizeIterator<Item = MaterialKey> {
        self.planes.iter().map(|&(material, _)| material)
    }

    pub fn contains(&self, material: MaterialKey) -> bool {
        self.materials().any(|present| present == material)
    }

    /// The materials of one sample with their weights, none of them zero.
    pub fn weights_at(&self, index: usize) -> impl Iterator<Item = (MaterialKey, u8)> {
        self.planes
            .iter()
            .map(move |(material, weights)| (*material, weights[index]))
            .filter(|&(_, weight)| weight > 0)
    }
}

/// Returns a material's plane, first adding one of `samples` zeros if it has none.
pub(crate) fn plane_or_insert(
    planes: &mut Vec<(MaterialKey, Vec<u8>)>,
    material: MaterialKey,
    samples: usize,
) -> &mut [u8] {
    let index = planes.iter().position(|plane| plane.0 == material).unwrap_or_else(|| {
        planes.push((material, vec![0; samples]));
        planes.len() - 1
    });
    &mut planes[index].1
}
