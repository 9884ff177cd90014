//! Making room in a full patch, and hiding the border that this would show.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, FloatExt, IVec2};
use rayon::prelude::*;

use crate::edit::Transaction;
use crate::edit::brush::mask::smoothstep;
use crate::edit::kernels::distance_transform::nearest_marked;
use crate::edit::kernels::sample_weights::{self, SampleWeights};
use crate::error::Result;
use crate::math::hash::value_noise;
use crate::world::{Contents, Ground, MaterialKey, PatchCoord, SampleRect, Sheet, SplatPatch, TileCoord};

const MIN_FADE_METRES: f32 = 4.0;
const MAX_FADE_METRES: f32 = 8.0;
/// The size in metres of the wobbles in a fade.
const FADE_NOISE_METRES: f64 = 4.5;

pub(crate) struct Eviction {
    evicted: Vec<MaterialKey>,
    pub remaining_splat: Arc<SplatPatch>,
}

/// Paint that covers less of every sample than this cannot be seen, and evicts nothing.
pub(crate) const VISIBLE_WEIGHT: u8 = 12;

/// The lowest goes first.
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

/// The materials that roads and rivers have laid in a patch, and that still show where they were laid.
fn spline_materials(patch: PatchCoord, ground: Ground, contents: &Contents) -> Result<Vec<MaterialKey>> {
    let (tile, index, mut found) = (ground.tiles.tile(patch.tile())?, patch.index_in_tile(), Vec::new());
    for (&id, trace) in tile.spline_deltas.iter().filter(|_| ground.sheet == Sheet::Ground) {
        if trace.applied_splats[index] == trace.change.splats[index] {
            continue;
        }
        let points = contents.splines.get(id).map_or(&[][..], |spline| &spline.points);
        for (material, weights) in tile.ground.splats[index].planes() {
            let shows = |i: usize| {
                weights[i] >= VISIBLE_WEIGHT
                    && SampleWeights::at(&trace.applied_splats[index], i).weight_of(*material)
                        > SampleWeights::at(&trace.change.splats[index], i).weight_of(*material)
            };
            if points.iter().any(|point| point.material == *material) && (0..weights.len()).any(shows) {
                found.push(*material);
            }
        }
    }
    Ok(found)
}

/// All but the `kept` materials with the best standing and the most weight.
fn lowest_priority_materials(
    splat: &SplatPatch,
    kept: usize,
    standing: impl Fn(MaterialKey, &[u8]) -> EvictionPriority,
) -> Vec<MaterialKey> {
    let claim = |(material, weights): &(MaterialKey, Vec<u8>)| {
        (standing(*material, weights), weights.iter().copied().map(u32::from).sum::<u32>(), *material)
    };
    let mut claims: Vec<_> = splat.planes().iter().map(claim).collect();
    claims.sort();
    claims.truncate(claims.len().saturating_sub(kept));
    claims.into_iter().map(|(_, _, material)| material).collect()
}

/// What a patch would lose if one more material came.
pub(crate) fn eviction_candidates(
    patch: PatchCoord,
    ground: Ground,
    contents: &Contents,
) -> Result<Vec<MaterialKey>> {
    let (splat, on_splines) = (ground.splat(patch)?, spline_materials(patch, ground, contents)?);
    Ok(lowest_priority_materials(&splat, contents.header.material_limit - 1, |material, _| {
        eviction_priority(material, &on_splines, contents)
    }))
}

/// A material that a patch has lost.
pub(crate) type EvictedMaterial = (MaterialKey, Sheet, PatchCoord);

impl Transaction {
    /// Each material that could be seen and has been evicted, with where from.
    pub fn describe_evictions(&self) -> Result<Vec<String>> {
        let (mut lost, mut evicted) =
            (BTreeMap::<MaterialKey, BTreeSet<PatchCoord>>::new(), self.evicted.clone());
        evicted.sort_by_key(|&(_, _, patch)| patch.tile());
        for (material, sheet, patch) in evicted {
            let (before, now) = (
                self.ground_before().with_sheet(sheet).splat(patch)?,
                self.ground_now().with_sheet(sheet).splat(patch)?,
            );
            let showed = |(key, weights): &(MaterialKey, Vec<u8>)| {
                *key == material && weights.iter().any(|&weight| weight >= VISIBLE_WEIGHT)
            };
            if before.planes().iter().any(showed) && !now.contains(material) {
                lost.entry(material).or_default().insert(patch);
            }
        }
        let in_words = |(material, patches): (MaterialKey, BTreeSet<PatchCoord>)| {
            let (name, DVec2 { x, y }) =
                (self.contents.materials.name_of(material), patches.first()?.centre());
            Some(match patches.len() {
                1 => format!("{name:?} from the patch at {x},{y}"),
                count => format!("{name:?} from {count} patches, such as the one at {x},{y}"),
            })
        };
        Ok(lost.into_iter().filter_map(in_words).collect())
    }
}

pub(crate) type PendingSplats = BTreeMap<PatchCoord, Arc<SplatPatch>>;

/// Brings paint that may hold too many materials within the limit. Returns it, with the patches of `ground` that
/// have to fade for it; and what was evicted.
pub(crate) fn fit_to_material_limit(
    wishes: &PendingSplats,
    painted: &[MaterialKey],
    ground: Ground,
    contents: &Contents,
) -> Result<(PendingSplats, Vec<EvictedMaterial>)> {
    let limit = contents.header.material_limit;
    let evict = |(&patch, splat): (&PatchCoord, &Arc<SplatPatch>)| {
        let (old, on_splines) = (ground.splat(patch)?, spline_materials(patch, ground, contents)?);
        let standing = |material, weights: &[u8]| match weights.iter().any(|&weight| weight >= VISIBLE_WEIGHT)
        {
            false if !old.contains(material) => EvictionPriority::NewAndInvisible,
            true if painted.contains(&material) && !on_splines.contains(&material) => {
                EvictionPriority::BeingPainted
            }
            _ => eviction_priority(material, &on_splines, contents),
        };
        Ok((
            patch,
            Eviction::without(lowest_priority_materials(splat, limit, standing), patch, splat, contents),
        ))
    };
    let crowded = wishes.par_iter().filter(|(_, splat)| splat.materials().len() > limit);
    let evictions: BTreeMap<PatchCoord, Eviction> = crowded.map(evict).collect::<Result<_>>()?;
    let around = evictions
        .keys()
        .flat_map(|patch| patch.neighbourhood())
        .filter(|&patch| ground.grid.stores_patch(patch));
    let fade = |patch: PatchCoord| {
        let own = evictions.get(&patch).map(|eviction| &eviction.remaining_splat).or(wishes.get(&patch));
        let splat = own.cloned().map_or_else(|| ground.splat(patch), Ok)?;
        Ok((patch, fade_towards_neighbours(patch, splat, &evictions, None, ground, contents)?))
    };
    let faded: Vec<_> = BTreeSet::from_iter(around).into_par_iter().map(fade).collect::<Result<_>>()?;
    let evicted =
        evictions.iter().flat_map(|(&patch, eviction)| eviction.evicted_materials(patch, ground.sheet));
    Ok((wishes.clone().into_iter().chain(faded).collect(), evicted.collect()))
}

/// Gives the transaction's sheet this paint, within the limit.
pub(crate) fn apply_splats(
    wishes: &PendingSplats,
    painted: &[MaterialKey],
    transaction: &mut Transaction,
) -> Result<()> {
    let (settled, evicted) =
        fit_to_material_limit(wishes, painted, transaction.ground_now(), &transaction.contents)?;
    transaction.evicted.extend(evicted);
    settled.into_iter().try_for_each(|(patch, splat)| transaction.set_splat(patch, splat))
}

impl Eviction {
    /// Evicts the lightest materials, protected ones and roads last, until the patch has room for one more.
    pub fn for_one_more(patch: PatchCoord, ground: Ground, contents: &Contents) -> Result<Self> {
        Ok(Self::without(
            eviction_candidates(patch, ground, contents)?,
            patch,
            &*ground.splat(patch)?,
            contents,
        ))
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
        let (grid, rect) = (contents.grid(), patch.samples(contents.grid().step));
        let left =
            |index: usize| SampleWeights::at(splat, index).filtered(|material| !evicted.contains(&material));
        let samples: Vec<IVec2> = grid.clamped_samples(patch).collect();
        let survives: Vec<bool> =
            (0..samples.len()).map(|i| splat.weights_at(i).any(|(key, _)| !evicted.contains(&key))).collect();
        let nearest = nearest_marked(rect, &survives);
        let survivors =
            sample_weights::build_splat(samples.len(), None, |index| {
                if survives[index] {
                    return left(index);
                }
                // Looking from a little to one side bends the straight lines between two survivors' shares.
                let aside = [1, 2].map(|seed| {
                    (3.0 * value_noise(grid.position(samples[index]) / FADE_NOISE_METRES, seed) - 1.5).round()
                        as i32
                });
                left(rect.index_of(
                    nearest[rect.index_of(rect.closest_sample(samples[index] + IVec2::from(aside)))],
                ))
            });
        Self { evicted, remaining_splat: Arc::new(survivors) }
    }
}

/// How much of an evicted material stays, `distance` metres from a place on the border of the patch that lost it.
fn fade_weight(border: DVec2, distance: f32) -> f32 {
    // Noise alone can stay level for many metres, and that stretch would be straight. A wave cannot.
    let turns = border.element_sum() / (2.4 * FADE_NOISE_METRES)
        + 1.1 * f64::from(value_noise(border / (2.0 * FADE_NOISE_METRES), 3));
    let wave = libm::sin(TAU * turns) as f32;
    // Both ends of the fade move together, so its middle wanders as far as it can.
    let retreat = 0.35 * (1.0 + wave) + 0.3 * value_noise(border / (0.5 * FADE_NOISE_METRES), 4);
    smoothstep(MIN_FADE_METRES * retreat, MIN_FADE_METRES.lerp(MAX_FADE_METRES, retreat), distance)
}

/// Fades out whatever the patch's neighbours evicted. The gap takes the mix from across the border, as far as that
/// fits beside the material being `painted`: a fade never evicts. It spares roads and rivers.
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
    let mut held: Vec<MaterialKey> = splat.materials().collect();
    let room =
        contents.header.material_limit - usize::from(painted.is_some_and(|painted| !splat.contains(painted)));
    let unevicted = splat.materials().find(|&material| !is_evicted(material));
    let last_resort = SampleWeights::from_weights(
        unevicted.or(painted.filter(|_| held.len() <= room)).map(|material| (material, 1.0)),
    );
    let samples: Vec<IVec2> = grid.clamped_samples(patch).collect();
    Ok(Arc::new(sample_weights::build_splat(samples.len(), None, |index| {
        let (sample, mut mix) = (samples[index], SampleWeights::at(&splat, index));
        for (rect, eviction) in &nearby {
            let across = rect.closest_sample(sample);
            let distance = grid.position(across).distance(grid.position(sample)) as f32;
            for &material in eviction
                .evicted
                .iter()
                .filter(|material| distance < MAX_FADE_METRES && !spared.contains(material))
            {
                let lost = mix.weight_of(material) * (1.0 - fade_weight(grid.position(across), distance));
                if lost <= 0.0 {
                    continue;
                }
                let mut fits = |other| {
                    if !held.contains(&other) && held.len() < room {
                        held.push(other);
                    }
                    held.contains(&other)
                };
                let fillers = [
                    SampleWeights::at(&eviction.remaining_splat, rect.index_of(across))
                        .filtered(|other| !is_evicted(other) && fits(other)),
                    mix.clone().filtered(|other| !is_evicted(other)),
                    last_resort.clone(),
                ];
                if let Some(filler) = fillers.iter().find(|filler| !filler.is_empty()) {
                    mix.add(material, -lost);
                    mix.add_scaled(filler, lost);
                }
            }
        }
        mix
    })))
}

/// Evicts from a tile's patches until they are within the limit.
pub(crate) fn enforce_material_limit(near: DVec2, transaction: &mut Transaction) -> Result<()> {
    let grid = transaction.contents.grid();
    let tile = TileCoord::containing(grid.nearest_point(near));
    for sheet in Sheet::BOTH {
        transaction.sheet = sheet;
        let own = tile
            .patches()
            .filter(|&patch| grid.stores_patch(patch))
            .map(|patch| Ok((patch, transaction.ground_now().splat(patch)?)));
        apply_splats(&own.collect::<Result<_>>()?, &[], transaction)?;
    }
    Ok(())
}
