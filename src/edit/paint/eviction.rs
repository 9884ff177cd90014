//! Evicts materials from patches that exceed the material limit, and fades them out in neighbouring patches so that no
//! seam shows.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;

use crate::edit::Transaction;
use crate::edit::transaction::EvictedMaterial;
use crate::error::Result;
use crate::world::sample_weights::SampleWeights;
use crate::world::{
    Compositor, Contents, Eviction, Ground, MaterialKey, NeighbourFade, PatchCoord, Sheet, SplatPatch,
    TileCoord, VISIBLE_WEIGHT, is_visible, lowest_ranked,
};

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
    let stacked = Compositor::new(&tile, &contents.layers).spline_paint(index);
    found.extend(stacked.filter(|&material| tile.ground.splats[index].contains(material)));
    Ok(found)
}

/// Returns the materials that a patch would lose to make room for one more.
pub(crate) fn eviction_candidates(
    patch: PatchCoord,
    ground: Ground,
    contents: &Contents,
) -> Result<Vec<MaterialKey>> {
    let splat = ground.splat(patch)?;
    let on_splines = spline_materials(patch, ground, contents)?;
    Ok(lowest_ranked(&splat, contents.header.material_limit - 1, |material, _| {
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
            let was_visible =
                |(key, weights): &(MaterialKey, Vec<u8>)| *key == material && is_visible(weights);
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
            let is_visible = is_visible(weights);
            if !is_visible && !old.contains(material) {
                EvictionPriority::NewAndInvisible
            } else if is_visible && painted.contains(&material) && !on_splines.contains(&material) {
                EvictionPriority::BeingPainted
            } else {
                eviction_priority(material, &on_splines, contents)
            }
        };
        let evicted = lowest_ranked(splat, limit, priority);
        Ok((patch, Eviction::new(evicted, patch, splat, ground.grid)))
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
        evictions.iter().flat_map(|(&patch, eviction)| evicted_materials(eviction, patch, ground.sheet));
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

/// Evicts the lightest materials, protected ones and roads last, until the patch has room for one more.
pub(crate) fn make_room(patch: PatchCoord, ground: Ground, contents: &Contents) -> Result<Eviction> {
    let evicted = eviction_candidates(patch, ground, contents)?;
    Ok(Eviction::new(evicted, patch, &*ground.splat(patch)?, ground.grid))
}

pub(crate) fn evicted_materials(
    eviction: &Eviction,
    patch: PatchCoord,
    sheet: Sheet,
) -> impl Iterator<Item = EvictedMaterial> {
    eviction.evicted.iter().map(move |&material| (material, sheet, patch))
}

/// Fades out the materials that the patch's neighbours evicted, except those of roads and rivers.
pub(crate) fn fade_towards_neighbours(
    patch: PatchCoord,
    splat: Arc<SplatPatch>,
    evictions: &BTreeMap<PatchCoord, Eviction>,
    painted: Option<MaterialKey>,
    ground: Ground,
    contents: &Contents,
) -> Result<Arc<SplatPatch>> {
    let fade = NeighbourFade::around(patch, evictions, contents.grid());
    if !fade.affects(&splat) {
        return Ok(splat);
    }
    let spared = spline_materials(patch, ground, contents)?;
    Ok(Arc::new(fade.apply(&splat, &spared, painted, contents.header.material_limit)))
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
