//! Making room in a full patch, and hiding the border that this would show.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, FloatExt, IVec2};

use super::mask::smoothstep;
use super::mix::{self, Mix};
use crate::hash::value_noise;
use crate::world::{Contents, MaterialKey, PatchCoord, SampleRect, SplatPatch};

const NARROWEST_FADE: f32 = 4.0;
const WIDEST_FADE: f32 = 8.0;
/// The size in metres of the wobbles in a fade.
const WOBBLE: f64 = 4.5;

pub(super) struct Eviction {
    evicted: Vec<MaterialKey>,
    pub survivors: Arc<SplatPatch>,
}

impl Eviction {
    /// Evicts the lightest materials, protected ones last, until the patch has room for one more.
    pub fn of(patch: PatchCoord, splat: &SplatPatch, contents: &Contents) -> Self {
        let claim = |(material, weights): &(MaterialKey, Vec<u8>)| {
            let protected = contents.materials.get(*material).is_some_and(|listed| listed.protected);
            (protected, weights.iter().copied().map(u32::from).sum::<u32>(), *material)
        };
        let mut claims: Vec<_> = splat.planes().iter().map(claim).collect();
        claims.sort();
        claims.truncate(claims.len() + 1 - contents.header.material_limit);
        let evicted: Vec<MaterialKey> = claims.into_iter().map(|(_, _, material)| material).collect();

        let (grid, rect) = (contents.grid(), patch.samples(contents.grid().step));
        let left = |index: usize| Mix::at(splat, index).only(|material| !evicted.contains(&material));
        let samples: Vec<IVec2> = grid.samples_of(patch).collect();
        let survives: Vec<bool> =
            (0..samples.len()).map(|i| splat.layers(i).any(|(key, _)| !evicted.contains(&key))).collect();
        let nearest = nearest_marked(rect, &survives);
        let survivors = mix::splat_of(samples.len(), None, |index| {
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

/// For each sample, the nearest marked one, by Danielsson's sweeps. At least one must be marked.
fn nearest_marked(rect: SampleRect, marked: &[bool]) -> Vec<IVec2> {
    let far_away = rect.max + 10_000;
    let samples: Vec<IVec2> = rect.samples().collect();
    let mut nearest: Vec<IVec2> =
        samples.iter().zip(marked).map(|(&at, &marked)| if marked { at } else { far_away }).collect();
    let unmarked = || samples.iter().zip(marked).filter(|(_, marked)| !**marked).map(|(&at, _)| at);
    for at in unmarked().chain(unmarked().rev()).chain(unmarked()) {
        let around = SampleRect { min: rect.nearest(at - 1), max: rect.nearest(at + 1) };
        let offers = around.samples().map(|neighbour| nearest[rect.index_of(neighbour)]);
        nearest[rect.index_of(at)] =
            offers.min_by_key(|offer| offer.distance_squared(at)).unwrap_or(far_away);
    }
    nearest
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
/// fits beside the material being `painted`: a fade never evicts.
pub(super) fn fade_towards_neighbours(
    patch: PatchCoord,
    splat: Arc<SplatPatch>,
    evictions: &BTreeMap<PatchCoord, Eviction>,
    painted: MaterialKey,
    contents: &Contents,
) -> Arc<SplatPatch> {
    let grid = contents.grid();
    let nearby: Vec<(SampleRect, &Eviction)> = patch
        .neighbourhood()
        .filter_map(|other| Some((other.samples(grid.step), evictions.get(&other)?)))
        .collect();
    let is_evicted = |material| nearby.iter().any(|(_, eviction)| eviction.evicted.contains(&material));
    if !splat.materials().any(is_evicted) {
        return splat;
    }
    let mut held: Vec<MaterialKey> = splat.materials().collect();
    let room = contents.header.material_limit - usize::from(!splat.holds(painted));
    let unevicted = splat.materials().find(|&material| !is_evicted(material));
    let last_resort =
        Mix::of(unevicted.or((held.len() <= room).then_some(painted)).map(|material| (material, 1.0)));
    let samples: Vec<IVec2> = grid.samples_of(patch).collect();
    Arc::new(mix::splat_of(samples.len(), None, |index| {
        let (sample, mut mix) = (samples[index], Mix::at(&splat, index));
        for (rect, eviction) in &nearby {
            let across = rect.nearest(sample);
            let distance = grid.position(across).distance(grid.position(sample)) as f32;
            for &material in eviction.evicted.iter().filter(|_| distance < WIDEST_FADE) {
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
    }))
}
