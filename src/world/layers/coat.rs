//! Coats of paint. A coat is a splat map in which [`MaterialKey::BELOW`] stands for what it leaves uncovered.

use crate::world::sample_weights::{self, SampleWeights};
use crate::world::{
    MATERIALS_PER_SAMPLE, MAX_PATCH_MATERIALS, MaterialKey, SplatPatch, lowest_ranked, plane_or_insert,
};

/// The product of two fractions of 255, rounded to the nearest.
#[inline(always)]
fn times(one: u8, other: u8) -> u8 {
    let product = u16::from(one) * u16::from(other) + 128;
    ((product + (product >> 8)) >> 8) as u8
}

/// Composites coats from the top down (Porter and Duff's *under*). Every sample's weights sum to exactly 255.
pub(crate) struct Undercoater {
    planes: Vec<(MaterialKey, Vec<u8>)>,
    /// The share of each sample that no coat has covered yet.
    uncovered: Vec<u8>,
    scratch: [Vec<u8>; 2],
}

impl Undercoater {
    pub fn new(samples: usize) -> Self {
        Self {
            planes: Vec::new(),
            uncovered: vec![u8::MAX; samples],
            scratch: [vec![0; samples], vec![0; samples]],
        }
    }

    /// Adds a coat under all the earlier ones.
    #[inline(always)]
    pub fn add(&mut self, coat: &SplatPatch) {
        let Self { planes, uncovered, scratch: [totals, taken] } = self;
        totals.fill(0);
        taken.fill(0);
        // Rounding the running total, not each weight, lets nothing show through an opaque coat.
        for (material, weights) in
            coat.planes().iter().filter(|(material, _)| *material != MaterialKey::BELOW)
        {
            let plane = plane_or_insert(planes, *material, uncovered.len());
            let samples =
                plane.iter_mut().zip(weights).zip(totals.iter_mut().zip(taken.iter_mut())).zip(&*uncovered);
            for (((result, &weight), (total, taken)), &uncovered) in samples {
                *total += weight;
                let share = times(*total, uncovered);
                *result += share - *taken;
                *taken = share;
            }
        }
        for (uncovered, taken) in uncovered.iter_mut().zip(&*taken) {
            *uncovered -= taken;
        }
    }

    /// Adds coats that fade together, as those of one layer do.
    #[inline(always)]
    pub fn add_faded<'a>(&mut self, coats: impl Iterator<Item = &'a SplatPatch>, opacity: f32) {
        let mut withheld = Vec::new();
        if opacity < 1.0 {
            let share = ((1.0 - opacity) * 255.0 + 0.5) as u8;
            withheld.extend(self.uncovered.iter().map(|&uncovered| times(uncovered, share)));
        }
        for (uncovered, withheld) in self.uncovered.iter_mut().zip(&withheld) {
            *uncovered -= withheld;
        }
        for coat in coats {
            self.add(coat);
        }
        for (uncovered, withheld) in self.uncovered.iter_mut().zip(&withheld) {
            *uncovered += withheld;
        }
    }

    /// The result may hold more materials than a sample or a patch can store.
    pub fn finish(mut self) -> SplatPatch {
        self.planes.push((MaterialKey::BELOW, self.uncovered));
        SplatPatch::from_planes(self.planes)
    }
}

/// Drops the lightest weights of each sample that has too many.
pub(crate) fn with_storable_samples(splat: SplatPatch) -> SplatPatch {
    if splat.planes().len() <= MATERIALS_PER_SAMPLE {
        return splat;
    }
    let mut counts = vec![0_u8; splat.planes()[0].1.len()];
    for (_, weights) in splat.planes() {
        for (count, &weight) in counts.iter_mut().zip(weights) {
            *count += u8::from(weight > 0);
        }
    }
    if counts.iter().all(|&count| usize::from(count) <= MATERIALS_PER_SAMPLE) {
        return splat;
    }
    sample_weights::build_splat(counts.len(), None, |index| SampleWeights::at(&splat, index))
}

/// Fits a splat map into what a file can store, whatever the map's limit. The lightest materials go first and the
/// `favoured` ones last, and their weight goes to what is below, or else to the heaviest.
pub(crate) fn storable(splat: SplatPatch, favoured: impl Fn(MaterialKey) -> bool) -> SplatPatch {
    if splat.planes().len() <= MAX_PATCH_MATERIALS {
        return with_storable_samples(splat);
    }
    let priority = |material, _: &[u8]| (material == MaterialKey::BELOW, favoured(material));
    let dropped = lowest_ranked(&splat, MAX_PATCH_MATERIALS, priority);
    let heir = lowest_ranked(&splat, 0, |material, _| {
        (material == MaterialKey::BELOW, !dropped.contains(&material))
    })
    .pop();
    let mut planes = Vec::new();
    for (material, weights) in splat.planes() {
        let material = heir.filter(|_| dropped.contains(material)).unwrap_or(*material);
        for (sum, weight) in plane_or_insert(&mut planes, material, weights.len()).iter_mut().zip(weights) {
            *sum += weight;
        }
    }
    with_storable_samples(SplatPatch::from_planes(planes))
}

/// Lays a coat over another coat, or over opaque paint.
#[inline(always)]
pub(crate) fn over(top: &SplatPatch, opacity: f32, bottom: &SplatPatch) -> SplatPatch {
    let mut undercoater = Undercoater::new(top.planes()[0].1.len());
    undercoater.add_faded([top].into_iter(), opacity);
    undercoater.add(bottom);
    storable(undercoater.finish(), |material| top.contains(material))
}

/// The most transparent coat that turns `old` into `new`. It ignores differences of up to `tolerance` in
/// a material that both have, and is `None` if there are no others.
pub(crate) fn between(old: &SplatPatch, new: &SplatPatch, tolerance: u8) -> Option<SplatPatch> {
    let samples = old.planes()[0].1.len();
    let zeros = vec![0; samples];
    let plane_of =
        |splat: &'_ SplatPatch, material| splat.planes().iter().position(|plane| plane.0 == material);
    let mut kept = vec![1.0_f32; samples];
    for (material, before) in old.planes() {
        let (after, tolerance) =
            plane_of(new, *material).map_or((&zeros, 0), |index| (&new.planes()[index].1, tolerance));
        for ((kept, &before), &after) in kept.iter_mut().zip(before).zip(after) {
            if before > after.saturating_add(tolerance) {
                *kept = kept.min(f32::from(after) / f32::from(before));
            }
        }
    }
    if kept.iter().all(|&kept| kept == 1.0) {
        return None;
    }
    let coat = sample_weights::build_splat(samples, None, |index| {
        let mut weights = SampleWeights::from_weights([(MaterialKey::BELOW, 255.0 * kept[index])]);
        for (material, after) in new.weights_at(index).filter(|_| kept[index] < 1.0) {
            let before = plane_of(old, material).map_or(0, |plane| old.planes()[plane].1[index]);
            let added = f32::from(after) - kept[index] * f32::from(before);
            if added > 0.0 {
                weights.add(material, added);
            }
        }
        weights
    });
    Some(storable(coat, |_| false))
}

/// Makes a coat more transparent, by a weight from 0 to 1 at each sample.
pub(crate) fn erased(coat: &SplatPatch, weights: &[f32]) -> SplatPatch {
    let mut uncovered = vec![u8::MAX; weights.len()];
    let mut planes =
        Vec::from_iter(coat.planes().iter().filter(|plane| plane.0 != MaterialKey::BELOW).cloned());
    for (_, plane) in &mut planes {
        for ((own, uncovered), weight) in plane.iter_mut().zip(&mut uncovered).zip(weights) {
            *own = (f32::from(*own) * (1.0 - weight) + 0.5) as u8;
            *uncovered -= *own;
        }
    }
    planes.push((MaterialKey::BELOW, uncovered));
    storable(SplatPatch::from_planes(planes), |_| false)
}

/// A coat of one material, with an opacity from 0 to 1 at each sample.
pub(crate) fn of_material(material: MaterialKey, opacity: &[f32]) -> SplatPatch {
    let weights = Vec::from_iter(opacity.iter().map(|opacity| (255.0 * opacity + 0.5) as u8));
    let uncovered = weights.iter().map(|weight| u8::MAX - weight).collect();
    SplatPatch::from_planes(vec![(material, weights), (MaterialKey::BELOW, uncovered)])
}

/// The share of each sample that a coat covers, from 0 to 1.
pub(crate) fn opacity(coat: &SplatPatch) -> Vec<f32> {
    match coat.planes().iter().find(|plane| plane.0 == MaterialKey::BELOW) {
        Some((_, uncovered)) => {
            uncovered.iter().map(|&uncovered| 1.0 - f32::from(uncovered) / 255.0).collect()
        }
        None => vec![1.0; coat.planes()[0].1.len()],
    }
}
