//! Taking materials out of a patch, and fading them out in the patches around it so that no seam shows.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, FloatExt, IVec2};

use super::sample_weights::{self, SampleWeights};
use crate::math::hash::value_noise;
use crate::math::interpolate::smoothstep;
use crate::world::{Grid, MaterialKey, PatchCoord, SampleRect, SplatPatch, nearest_marked};

const MIN_FADE_METRES: f32 = 4.0;
const MAX_FADE_METRES: f32 = 8.0;
/// The feature size of the noise that distorts a fade, in metres.
const FADE_NOISE_METRES: f64 = 4.5;

/// A material whose weight is below this at every sample is invisible, and evicts nothing.
pub(crate) const VISIBLE_WEIGHT: u8 = 12;

pub(crate) fn is_visible(weights: &[u8]) -> bool {
    weights.iter().any(|&weight| weight >= VISIBLE_WEIGHT)
}

/// Ranks a patch's materials by priority and then by total weight, and returns all but the top `keep_count`.
pub(crate) fn lowest_ranked<P: Ord>(
    splat: &SplatPatch,
    keep_count: usize,
    priority: impl Fn(MaterialKey, &[u8]) -> P,
) -> Vec<MaterialKey> {
    let rank = |(material, weights): &(MaterialKey, Vec<u8>)| {
        (priority(*material, weights), weights.iter().copied().map(u32::from).sum::<u32>(), *material)
    };
    let mut ranked: Vec<_> = splat.planes().iter().map(rank).collect();
    ranked.sort();
    ranked.truncate(ranked.len().saturating_sub(keep_count));
    ranked.into_iter().map(|(_, _, material)| material).collect()
}

pub(crate) struct Eviction {
    pub evicted: Vec<MaterialKey>,
    pub remaining_splat: Arc<SplatPatch>,
}

impl Eviction {
    pub fn new(evicted: Vec<MaterialKey>, patch: PatchCoord, splat: &SplatPatch, grid: Grid) -> Self {
        let rect = patch.samples(grid.step);
        let remaining_weights =
            |index: usize| SampleWeights::at(splat, index).filtered(|material| !evicted.contains(&material));
        let samples: Vec<IVec2> = grid.clamped_samples(patch).collect();
        let survives: Vec<bool> =
            (0..samples.len()).map(|i| splat.weights_at(i).any(|(key, _)| !evicted.contains(&key))).collect();
        let nearest = nearest_marked(rect, &survives);
        let remaining_splat = sample_weights::build_splat(samples.len(), None, |index| {
            if survives[index] {
                return remaining_weights(index);
            }
            // Jittering the lookup bends the straight Voronoi borders between the remaining materials.
            let jitter = [1, 2].map(|seed| {
                (3.0 * value_noise(grid.position(samples[index]) / FADE_NOISE_METRES, seed) - 1.5).round()
                    as i32
            });
            let jittered = rect.closest_sample(samples[index] + IVec2::from(jitter));
            remaining_weights(rect.index_of(nearest[rect.index_of(jittered)]))
        });
        Self { evicted, remaining_splat: Arc::new(remaining_splat) }
    }
}

/// The fraction of an evicted material that remains `distance` metres from `border`, a point on the edge of the patch
/// that lost it.
fn fade_weight(border: DVec2, distance: f32) -> f32 {
    // Noise alone can stay level for many metres, which would leave a straight edge. A sine wave cannot.
    let turns = border.element_sum() / (2.4 * FADE_NOISE_METRES)
        + 1.1 * f64::from(value_noise(border / (2.0 * FADE_NOISE_METRES), 3));
    let wave = libm::sin(TAU * turns) as f32;
    // Both ends of the fade move together, so its middle wanders as far as it can.
    let retreat = 0.35 * (1.0 + wave) + 0.3 * value_noise(border / (0.5 * FADE_NOISE_METRES), 4);
    smoothstep(MIN_FADE_METRES * retreat, MIN_FADE_METRES.lerp(MAX_FADE_METRES, retreat), distance)
}

/// The evictions in and around one patch.
pub(crate) struct NeighbourFade<'a> {
    patch: PatchCoord,
    grid: Grid,
    nearby: Vec<(SampleRect, &'a Eviction)>,
}

impl<'a> NeighbourFade<'a> {
    pub fn around(patch: PatchCoord, evictions: &'a BTreeMap<PatchCoord, Eviction>, grid: Grid) -> Self {
        let nearby = patch
            .neighbourhood()
            .filter_map(|other| Some((other.samples(grid.step), evictions.get(&other)?)));
        Self { patch, grid, nearby: nearby.collect() }
    }

    fn is_evicted(&self, material: MaterialKey) -> bool {
        self.nearby.iter().any(|(_, eviction)| eviction.evicted.contains(&material))
    }

    pub fn affects(&self, splat: &SplatPatch) -> bool {
        splat.materials().any(|material| self.is_evicted(material))
    }

    /// Fades out the evicted materials, except the `spared` ones. The gap is filled with the weights from across the
    /// border, as far as they fit the `limit` beside the `painted` material: a fade never evicts.
    pub fn apply(
        &self,
        splat: &SplatPatch,
        spared: &[MaterialKey],
        painted: Option<MaterialKey>,
        limit: usize,
    ) -> SplatPatch {
        let Self { patch, grid, ref nearby } = *self;
        let is_evicted = |material| self.is_evicted(material);
        let mut present: Vec<MaterialKey> = splat.materials().collect();
        let capacity = limit - usize::from(painted.is_some_and(|painted| !splat.contains(painted)));
        let unevicted = splat.materials().find(|&material| !is_evicted(material));
        let painted_if_room = if present.len() <= capacity { painted } else { None };
        let fallback =
            SampleWeights::from_weights(unevicted.or(painted_if_room).map(|material| (material, 1.0)));
        let samples: Vec<IVec2> = grid.clamped_samples(patch).collect();
        sample_weights::build_splat(samples.len(), None, |index| {
            let sample = samples[index];
            let mut weights = SampleWeights::at(splat, index);
            for (rect, eviction) in nearby {
                let across = rect.closest_sample(sample);
                let distance = grid.position(across).distance(grid.position(sample)) as f32;
                if distance >= MAX_FADE_METRES {
                    continue;
                }
                for &material in eviction.evicted.iter().filter(|material| !spared.contains(material)) {
                    let lost =
                        weights.weight_of(material) * (1.0 - fade_weight(grid.position(across), distance));
                    if lost <= 0.0 {
                        continue;
                    }
                    let mut fits = |other| {
                        if !present.contains(&other) && present.len() < capacity {
                            present.push(other);
                        }
                        present.contains(&other)
                    };
                    let fillers = [
                        SampleWeights::at(&eviction.remaining_splat, rect.index_of(across))
                            .filtered(|other| !is_evicted(other) && fits(other)),
                        weights.clone().filtered(|other| !is_evicted(other)),
                        fallback.clone(),
                    ];
                    if let Some(filler) = fillers.iter().find(|filler| !filler.is_empty()) {
                        weights.add(material, -lost);
                        weights.add_scaled(filler, lost);
                    }
                }
            }
            weights
        })
    }
}
