//! Making room in a full patch, and hiding the border that this would show.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, FloatExt, IVec2};
use rayon::prelude::*;

use crate::edit::Transaction;
use crate::edit::brush::mask::smoothstep;
use crate::edit::kernels::distance_transform::nearest_marked;
use crate::edit::kernels::sample_weights::{self, Mix};
use crate::error::Result;
use crate::math::hash::value_noise;
use crate::world::{Contents, Ground, MaterialKey, PatchCoord, SampleRect, Sheet, SplatPatch, TileCoord};

const NARROWEST_FADE: f32 = 4.0;
const WIDEST_FADE: f32 = 8.0;
/// The size in metres of the wobbles in a fade.
const WOBBLE: f64 = 4.5;

pub(crate) struct Eviction {
    evicted: Vec<MaterialKey>,
    pub survivors: Arc<SplatPatch>,
}

/// Paint that covers less of every sample than this cannot be seen, and evicts nothing.
pub(crate) const VISIBLE_WEIGHT: u8 = 12;

/// The lowest goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    FaintNewcomer,
    Ordinary,
    Protected,
    BeingPainted,
    /// The surface of a road or the bed of a river.
    OnASpline,
}

fn standing(material: MaterialKey, on_splines: &[MaterialKey], contents: &Contents) -> Standing {
    if on_splines.contains(&material) {
        Standing::OnASpline
    } else if contents.materials.get(material).is_some_and(|listed| listed.protected) {
        Standing::Protected
    } else {
        Standing::Ordinary
    }
}

/// The materials that roads and rivers have laid in a patch, and that still show where they were laid.
fn on_splines(patch: PatchCoord, ground: Ground, contents: &Contents) -> Result<Vec<MaterialKey>> {
    let (tile, index, mut found) = (ground.tiles.tile(patch.tile())?, patch.index_in_tile(), Vec::new());
    for (&id, trace) in tile.traces.iter().filter(|_| ground.sheet == Sheet::Ground) {
        if trace.laid[index] == trace.change.splats[index] {
            continue;
        }
        let points = contents.splines.get(id).map_or(&[][..], |spline| &spline.points);
        for (material, weights) in tile.ground.splats[index].planes() {
            let shows = |i: usize| {
                weights[i] >= VISIBLE_WEIGHT
                    && Mix::at(&trace.laid[index], i).weight_of(*material)
                        > Mix::at(&trace.change.splats[index], i).weight_of(*material)
            };
            if points.iter().any(|point| point.material == *material) && (0..weights.len()).any(shows) {
                found.push(*material);
            }
        }
    }
    Ok(found)
}

/// All but the `kept` materials with the best standing and the most weight.
fn weakest(
    splat: &SplatPatch,
    kept: usize,
    standing: impl Fn(MaterialKey, &[u8]) -> Standing,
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
pub(crate) fn doomed(patch: PatchCoord, ground: Ground, contents: &Contents) -> Result<Vec<MaterialKey>> {
    let (splat, on_splines) = (ground.splat(patch)?, on_splines(patch, ground, contents)?);
    Ok(weakest(&splat, contents.header.material_limit - 1, |material, _| {
        standing(material, &on_splines, contents)
    }))
}

/// A material that a patch has lost.
pub(crate) type Evicted = (MaterialKey, Sheet, PatchCoord);

impl Transaction {
    /// Each material that could be seen and has been evicted, with where from.
    pub fn evictions(&self) -> Result<Vec<String>> {
        let (mut lost, mut evicted) =
            (BTreeMap::<MaterialKey, BTreeSet<PatchCoord>>::new(), self.evicted.clone());
        evicted.sort_by_key(|&(_, _, patch)| patch.tile());
        for (material, sheet, patch) in evicted {
            let (before, now) = (self.before().on(sheet).splat(patch)?, self.now().on(sheet).splat(patch)?);
            let showed = |(key, weights): &(MaterialKey, Vec<u8>)| {
                *key == material && weights.iter().any(|&weight| weight >= VISIBLE_WEIGHT)
            };
            if before.planes().iter().any(showed) && !now.holds(material) {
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

pub(crate) type Wishes = BTreeMap<PatchCoord, Arc<SplatPatch>>;

/// Brings paint that may hold too many materials within the limit. Returns it, with the patches of `ground` that
/// have to fade for it; and what was evicted.
pub(crate) fn within_limit(
    wishes: &Wishes,
    painted: &[MaterialKey],
    ground: Ground,
    contents: &Contents,
) -> Result<(Wishes, Vec<Evicted>)> {
    let limit = contents.header.material_limit;
    let evict = |(&patch, splat): (&PatchCoord, &Arc<SplatPatch>)| {
        let (old, on_splines) = (ground.splat(patch)?, on_splines(patch, ground, contents)?);
        let standing = |material, weights: &[u8]| match weights.iter().any(|&weight| weight >= VISIBLE_WEIGHT)
        {
            false if !old.holds(material) => Standing::FaintNewcomer,
            true if painted.contains(&material) && !on_splines.contains(&material) => Standing::BeingPainted,
            _ => standing(material, &on_splines, contents),
        };
        Ok((patch, Eviction::without(weakest(splat, limit, standing), patch, splat, contents)))
    };
    let crowded = wishes.par_iter().filter(|(_, splat)| splat.materials().len() > limit);
    let evictions: BTreeMap<PatchCoord, Eviction> = crowded.map(evict).collect::<Result<_>>()?;
    let around =
        evictions.keys().flat_map(|patch| patch.neighbourhood()).filter(|&patch| ground.grid.stores(patch));
    let fade = |patch: PatchCoord| {
        let own = evictions.get(&patch).map(|eviction| &eviction.survivors).or(wishes.get(&patch));
        let splat = own.cloned().map_or_else(|| ground.splat(patch), Ok)?;
        Ok((patch, fade_towards_neighbours(patch, splat, &evictions, None, ground, contents)?))
    };
    let faded: Vec<_> = BTreeSet::from_iter(around).into_par_iter().map(fade).collect::<Result<_>>()?;
    let evicted = evictions.iter().flat_map(|(&patch, eviction)| eviction.listed(patch, ground.sheet));
    Ok((wishes.clone().into_iter().chain(faded).collect(), evicted.collect()))
}

/// Gives the transaction's sheet this paint, within the limit.
pub(crate) fn lay_paint(
    wishes: &Wishes,
    painted: &[MaterialKey],
    transaction: &mut Transaction,
) -> Result<()> {
    let (settled, evicted) = within_limit(wishes, painted, transaction.now(), &transaction.contents)?;
    transaction.evicted.extend(evicted);
    settled.into_iter().try_for_each(|(patch, splat)| transaction.set_splat(patch, splat))
}

impl Eviction {
    /// Evicts the lightest materials, protected ones and roads last, until the patch has room for one more.
    pub fn of(patch: PatchCoord, ground: Ground, contents: &Contents) -> Result<Self> {
        Ok(Self::without(doomed(patch, ground, contents)?, patch, &*ground.splat(patch)?, contents))
    }

    pub fn listed(&self, patch: PatchCoord, sheet: Sheet) -> impl Iterator<Item = Evicted> {
        self.evicted.iter().map(move |&material| (material, sheet, patch))
    }

    fn without(
        evicted: Vec<MaterialKey>,
        patch: PatchCoord,
        splat: &SplatPatch,
        contents: &Contents,
    ) -> Self {
        let (grid, rect) = (contents.grid(), patch.samples(contents.grid().step));
        let left = |index: usize| Mix::at(splat, index).only(|material| !evicted.contains(&material));
        let samples: Vec<IVec2> = grid.samples_of(patch).collect();
        let survives: Vec<bool> =
            (0..samples.len()).map(|i| splat.layers(i).any(|(key, _)| !evicted.contains(&key))).collect();
        let nearest = nearest_marked(rect, &survives);
        let survivors = sample_weights::splat_of(samples.len(), None, |index| {
            if survives[index] {
                return left(index);
            }
            // Looking from a little to one side bends the straight lines between two survivors' shares.
            let aside = [1, 2].map(|seed| {
                (3.0 * value_noise(grid.position(samples[index]) / WOBBLE, seed) - 1.5).round() as i32
            });
            left(rect.index_of(nearest[rect.index_of(rect.nearest(samples[index] + IVec2::from(aside)))]))
        });
        Self { evicted, survivors: Arc::new(survivors) }
    }
}

/// How much of an evicted material stays, `distance` metres from a place on the border of the patch that lost it.
fn share_kept(border: DVec2, distance: f32) -> f32 {
    // Noise alone can stay level for many metres, and that stretch would be straight. A wave cannot.
    let turns =
        border.element_sum() / (2.4 * WOBBLE) + 1.1 * f64::from(value_noise(border / (2.0 * WOBBLE), 3));
    let wave = libm::sin(TAU * turns) as f32;
    // Both ends of the fade move together, so its middle wanders as far as it can.
    let retreat = 0.35 * (1.0 + wave) + 0.3 * value_noise(border / (0.5 * WOBBLE), 4);
    smoothstep(NARROWEST_FADE * retreat, NARROWEST_FADE.lerp(WIDEST_FADE, retreat), distance)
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
    let spared = on_splines(patch, ground, contents)?;
    let mut held: Vec<MaterialKey> = splat.materials().collect();
    let room =
        contents.header.material_limit - usize::from(painted.is_some_and(|painted| !splat.holds(painted)));
    let unevicted = splat.materials().find(|&material| !is_evicted(material));
    let last_resort =
        Mix::of(unevicted.or(painted.filter(|_| held.len() <= room)).map(|material| (material, 1.0)));
    let samples: Vec<IVec2> = grid.samples_of(patch).collect();
    Ok(Arc::new(sample_weights::splat_of(samples.len(), None, |index| {
        let (sample, mut mix) = (samples[index], Mix::at(&splat, index));
        for (rect, eviction) in &nearby {
            let across = rect.nearest(sample);
            let distance = grid.position(across).distance(grid.position(sample)) as f32;
            for &material in eviction
                .evicted
                .iter()
                .filter(|material| distance < WIDEST_FADE && !spared.contains(material))
            {
                let lost = mix.weight_of(material) * (1.0 - share_kept(grid.position(across), distance));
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
                    Mix::at(&eviction.survivors, rect.index_of(across))
                        .only(|other| !is_evicted(other) && fits(other)),
                    mix.clone().only(|other| !is_evicted(other)),
                    last_resort.clone(),
                ];
                if let Some(filler) = fillers.iter().find(|filler| !filler.is_empty()) {
                    mix.add(material, -lost);
                    mix.pour(filler, lost);
                }
            }
        }
        mix
    })))
}

/// Evicts from a tile's patches until they are within the limit.
pub(crate) fn enforce_limit(near: DVec2, transaction: &mut Transaction) -> Result<()> {
    let grid = transaction.contents.grid();
    let tile = TileCoord::containing(grid.nearest_point(near));
    for sheet in Sheet::BOTH {
        transaction.sheet = sheet;
        let own = tile
            .patches()
            .filter(|&patch| grid.stores(patch))
            .map(|patch| Ok((patch, transaction.now().splat(patch)?)));
        lay_paint(&own.collect::<Result<_>>()?, &[], transaction)?;
    }
    Ok(())
}
