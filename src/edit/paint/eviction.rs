//! Evicts materials from patches that exceed the material limit, and fades them out in neighbouring patches so that no
//! seam shows.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, FloatExt, IVec2};
use rayon::prelude::*;

use crate::edit::Transaction;
use crate::edit::kernels::distance_transform::nearest_marked;
use crate::edit::kernels::sample_weights::{self, SampleWeights};
use crate::edit::transaction::EvictedMaterial;
use crate::error::Result;
use crate::math::hash::value_noise;
use crate::math::interpolate::smoothstep;
use crate::world::{Contents, Ground, MaterialKey, PatchCoord, SampleRect, Sheet, SplatPatch, TileCoord};

const MIN_FADE_METRES: f32 = 4.0;
const MAX_FADE_METRES: f32 = 8.0;
/// The feature size of the noise that distorts a fade, in metres.
const FADE_NOISE_METRES: f64 = 4.5;

pub(crate) struct Eviction {
    evicted: Vec<MaterialKey>,
    pub remaining_splat: Arc<SplatPatch>,
}

/// A material whose weight is below this at every sample is invisible, and evicts nothing.
pub(crate) const VISIBLE_WEIGHT: u8 = 12;

/// Materials with the lowest priority are evicted first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum EvictionPriority {
    NewAndInvisible,
    Ordinary,
    Protected,
    BeingPainted,
    /// The surface of a road or the bed of a river.
    OnASpline,
}

fn eviction_priority(
    material: MaterialKey,
    on_splines: &[MaterialKey],
    contents: &Contents,
) -> EvictionPriority {
    if on_splines.contains(&material) {
        EvictionPriority::OnASpline
    } else if contents.materials.get(material).is_some_and(|listed| listed.protected) {
        EvictionPriority::Protected
    } else {
        EvictionPriority::Ordinary
    }
}

/// Returns the materials that roads and rivers have painted in a patch, and that are still visible there.
fn spline_materials(patch: PatchCoord, ground: Ground, contents: &Contents) -> Result<Vec<MaterialKey>> {
    let tile = ground.tiles.tile(patch.tile())?;
    if ground.sheet != Sheet::Ground {
        return Ok(Vec::new());
    }
    let index = patch.index_in_tile();
    let mut found = Vec::new();
    for (&id, delta) in &tile.spline_deltas {
        if delta.applied_splats[index] == delta.change.splats[index] {
            continue;
        }
        let points = contents.splines.get(id).map_or(&[][..], |spline| &spline.points);
        for (material, weights) in tile.ground.splats[index].planes() {
            let is_visible = |i: usize| {
                weights[i] >= VISIBLE_WEIGHT
                    && SampleWeights::at(&delta.applied_splats[index], i).weight_of(*material)
                        > SampleWeights::at(&delta.change.splats[index], i).weight_of(*material)
            };
            if points.iter().any(|point| point.material == *material) && (0..weights.len()).any(is_visible) {
                found.push(*material);
            }
        }
    }
    Ok(found)
}

/// Ranks a patch's materials by priority and then by total weight, and returns all but the top `keep_count`.
fn lowest_priority_materials(
    splat: &SplatPatch,
    keep_count: usize,
    priority: impl Fn(MaterialKey, &[u8]) -> EvictionPriority,
) -> Vec<MaterialKey> {
    let rank = |(material, weights): &(MaterialKey, Vec<u8>)| {
        (priority(*material, weights), weights.iter().copied().map(u32::from).sum::<u32>(), *material)
    };
    let mut ranked: Vec<_> = splat.planes().iter().map(rank).collect();
    ranked.sort();
    ranked.truncate(ranked.len().saturating_sub(keep_count));
    ranked.into_iter().map(|(_, _, material)| material).collect()
}

/// Returns the materials that a patch would lose to make room for one more.
pub(crate) fn eviction_candidates(
    patch: PatchCoord,
    ground: Ground,
    contents: &Contents,
) -> Result<Vec<MaterialKey>> {
    let splat = ground.splat(patch)?;
    let on_splines = spline_materials(patch, ground, contents)?;
    Ok(lowest_priority_materials(&splat, contents.header.material_limit - 1, |material, _| {
        eviction_priority(material, &on_splines, contents)
    }))
}

impl Transaction {
    /// Describes each visible material that this transaction evicted, and the patches that lost it.
    pub fn describe_evictions(&self) -> Result<Vec<String>> {
        let mut lost = BTreeMap::<MaterialKey, BTreeSet<PatchCoord>>::new();
        let mut evicted = self.evicted.clone();
        evicted.sort_by_key(|&(_, _, patch)| patch.tile());
        for (material, sheet, patch) in evicted {
            let before = self.ground_before().with_sheet(sheet).splat(patch)?;
            let now = self.ground_now().with_sheet(sheet).splat(patch)?;
            let was_visible = |(key, weights): &(MaterialKey, Vec<u8>)| {
                *key == material && weights.iter().any(|&weight| weight >= VISIBLE_WEIGHT)
            };
            if before.planes().iter().any(was_visible) && !now.contains(material) {
                lost.entry(material).or_default().insert(patch);
            }
        }
        let describe = |(material, patches): (MaterialKey, BTreeSet<PatchCoord>)| {
            let name = self.contents.materials.name_of(material);
            let DVec2 { x, y } = patches.first()?.centre();
            Some(match patches.len() {
                1 => format!("{name:?} from the patch at {x},{y}"),
                count => format!("{name:?} from {count} patches, such as the one at {x},{y}"),
            })
        };
        Ok(lost.into_iter().filter_map(describe).collect())
    }
}

pub(crate) type PendingSplats = BTreeMap<PatchCoord, Arc<SplatPatch>>;

/// Brings `pending` within the material limit. Returns the resulting splats, including the neighbouring patches of
/// `ground` that had to fade, and the evicted materials.
pub(crate) fn fit_to_material_limit(
    pending: &PendingSplats,
    painted: &[MaterialKey],
    ground: Ground,
    contents: &Contents,
) -> Result<(PendingSplats, Vec<EvictedMaterial>)> {
    let limit = contents.header.material_limit;
    let evict = |(&patch, splat): (&PatchCoord, &Arc<SplatPatch>)| {
        let old = ground.splat(patch)?;
        let on_splines = spline_materials(patch, ground, contents)?;
        let priority = |material, weights: &[u8]| {
            let is_visible = weights.iter().any(|&weight| weight >= VISIBLE_WEIGHT);
            if !is_visible && !old.contains(material) {
                EvictionPriority::NewAndInvisible
            } else if is_visible && painted.contains(&material) && !on_splines.contains(&material) {
                EvictionPriority::BeingPainted
            } else {
                eviction_priority(material, &on_splines, contents)
            }
        };
        let evicted = lowest_priority_materials(splat, limit, priority);
        Ok((patch, Eviction::without(evicted, patch, splat, contents)))
    };
    let over_limit = pending.par_iter().filter(|(_, splat)| splat.materials().len() > limit);
    let evictions: BTreeMap<PatchCoord, Eviction> = over_limit.map(evict).collect::<Result<_>>()?;
    let neighbours = evictions
        .keys()
        .flat_map(|patch| patch.neighbourhood())
        .filter(|&patch| ground.grid.stores_patch(patch));
    let fade = |patch: PatchCoord| {
        let own = evictions.get(&patch).map(|eviction| &eviction.remaining_splat).or(pending.get(&patch));
        let splat = own.cloned().map_or_else(|| ground.splat(patch), Ok)?;
        Ok((patch, fade_towards_neighbours(patch, splat, &evictions, None, ground, contents)?))
    };
    let faded: Vec<_> = BTreeSet::from_iter(neighbours).into_par_iter().map(fade).collect::<Result<_>>()?;
    let evicted =
        evictions.iter().flat_map(|(&patch, eviction)| eviction.evicted_materials(patch, ground.sheet));
    Ok((pending.clone().into_iter().chain(faded).collect(), evicted.collect()))
}

/// Writes `pending` to the transaction's current sheet, evicting materials as the limit requires.
pub(crate) fn apply_splats(
    pending: &PendingSplats,
    painted: &[MaterialKey],
    transaction: &mut Transaction,
) -> Result<()> {
    let (fitted, evicted) =
        fit_to_material_limit(pending, painted, transaction.ground_now(), &transaction.contents)?;
    transaction.evicted.extend(evicted);
    for (patch, splat) in fitted {
        transaction.set_splat(patch, splat)?;
    }
    Ok(())
}

impl Eviction {
    /// Evicts the lightest materials, protected ones and roads last, until the patch has room for one more.
    pub fn for_one_more(patch: PatchCoord, ground: Ground, contents: &Contents) -> Result<Self> {
        let evicted = eviction_candidates(patch, ground, contents)?;
        let splat = ground.splat(patch)?;
        Ok(Self::without(evicted, patch, &splat, contents))
    }

    pub fn evicted_materials(
        &self,
        patch: PatchCoord,
        sheet: Sheet,
    ) -> impl Iterator<Item = EvictedMaterial> {
        self.evicted.iter().map(move |&material| (material, sheet, patch))
    }

    fn without(
        evicted: Vec<MaterialKey>,
        patch: PatchCoord,
        splat: &SplatPatch,
        contents: &Contents,
    ) -> Self {
        let grid = contents.grid();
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

/// Fades out the materials that the patch's neighbours evicted, except those of roads and rivers. The gap is filled
/// with the weights from across the border, as far as they fit beside the `painted` material: a fade never evicts.
pub(crate) fn fade_towards_neighbours(
    patch: PatchCoord,
    splat: Arc<SplatPatch>,
    evictions: &BTreeMap<PatchCoord, Eviction>,
    painted: Option<MaterialKey>,
    ground: Ground,
    contents: &Contents,
) -> Result<Arc<SplatPatch>> {
    let grid = contents.grid();
    let nearby: Vec<(SampleRect, &Eviction)> = patch
        .neighbourhood()
        .filter_map(|other| Some((other.samples(grid.step), evictions.get(&other)?)))
        .collect();
    let is_evicted = |material| nearby.iter().any(|(_, eviction)| eviction.evicted.contains(&material));
    if !splat.materials().any(is_evicted) {
        return Ok(splat);
    }
    let spared = spline_materials(patch, ground, contents)?;
    let mut present: Vec<MaterialKey> = splat.materials().collect();
    let capacity =
        contents.header.material_limit - usize::from(painted.is_some_and(|painted| !splat.contains(painted)));
    let unevicted = splat.materials().find(|&material| !is_evicted(material));
    let painted_if_room = if present.len() <= capacity { painted } else { None };
    let fallback = SampleWeights::from_weights(unevicted.or(painted_if_room).map(|material| (material, 1.0)));
    let samples: Vec<IVec2> = grid.clamped_samples(patch).collect();
    Ok(Arc::new(sample_weights::build_splat(samples.len(), None, |index| {
        let sample = samples[index];
        let mut weights = SampleWeights::at(&splat, index);
        for (rect, eviction) in &nearby {
            let across = rect.closest_sample(sample);
            let distance = grid.position(across).distance(grid.position(sample)) as f32;
            if distance >= MAX_FADE_METRES {
                continue;
            }
            for &material in eviction.evicted.iter().filter(|material| !spared.contains(material)) {
                let lost = weights.weight_of(material) * (1.0 - fade_weight(grid.position(across), distance));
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
    })))
}

/// Evicts from a tile's patches until they are within the limit.
pub(crate) fn enforce_material_limit(near: DVec2, transaction: &mut Transaction) -> Result<()> {
    let grid = transaction.contents.grid();
    let tile = TileCoord::containing(grid.nearest_point(near));
    for sheet in Sheet::BOTH {
        transaction.sheet = sheet;
        let splats = tile
            .patches()
            .filter(|&patch| grid.stores_patch(patch))
            .map(|patch| Ok((patch, transaction.ground_now().splat(patch)?)));
        apply_splats(&splats.collect::<Result<_>>()?, &[], transaction)?;
    }
    Ok(())
}
