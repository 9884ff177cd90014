//! Resolving terrain conflicts, where both sides changed the same samples.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::ConflictSide;
use crate::edit::Transaction;
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::error::{Error, Result};
use crate::lava::ShapeId;
use crate::math::interpolate::smoothstep;
use crate::world::sample_weights::{self, SampleWeights};
use crate::world::{
    Channel, ChannelData, EntryKey, Grid, PatchCoord, PatchRegion, SampleStep, Sheet, SplineDelta,
    TILE_METRES, Tile, TileConflict, TileCoord, TileSource, nearest_marked, round_height,
};

/// Around the conflicted samples, the chosen side fades into the merged land over this many metres.
pub(super) const FEATHER: f64 = 16.0;

/// The connected region of conflicted patches at a position.
pub(super) fn conflict_region(at: DVec2, transaction: &Transaction) -> Result<BTreeSet<PatchCoord>> {
    let grid = transaction.contents.grid();
    let is_conflicted = |patch: PatchCoord| {
        let is_in = |tile: Arc<Tile>| tile.conflicted_patches(patch.tile()).any(|other| other == patch);
        Ok::<_, Error>(grid.stores_patch(patch) && is_in(transaction.tile(patch.tile())?))
    };
    PatchRegion::flood_fill(
        PatchCoord::containing(grid.area().expanded(TILE_METRES).closest_point(at)),
        is_conflicted,
    )
    .map(|region| region.0)
}

pub(super) fn resolve_land_conflict(
    region: &BTreeSet<PatchCoord>,
    take: ConflictSide,
    transaction: &mut Transaction,
) -> Result<()> {
    for patch in region {
        transaction.require_inside("the conflict", patch.centre())?;
    }
    let grid = transaction.contents.grid();
    let mut resolver = RegionResolver::default();
    // Where several merges have left conflicts, each tile's latest is resolved first.
    for patch in region {
        let coord = patch.tile();
        let tile = transaction.tile(patch.tile())?;
        let overlaps_region = |conflict: &Arc<TileConflict>| {
            conflict.mask.keys().any(|&index| region.contains(&coord.patch(index)))
        };
        let Some(number) = tile.conflicts.iter().rposition(overlaps_region) else { continue };
        let conflict = &tile.conflicts[number];
        if let Some(bits) = conflict.mask.get(&patch.index_in_tile()) {
            resolver.conflict_masks.insert(*patch, bits.clone());
        }
        resolver.conflicts.insert(coord, (number, conflict.clone()));
    }
    if take != ConflictSide::AsItIs {
        let mut keys = BTreeSet::new();
        for (&coord, (_, conflict)) in &resolver.conflicts {
            let merged = transaction.tile(coord)?;
            keys.extend(
                conflict
                    .sides
                    .iter()
                    .chain([&*merged])
                    .flat_map(Tile::hand_keys)
                    .filter(|key| conflict.layers.contains(&key.layer)),
            );
        }
        for key in keys {
            let resolver = resolver.of_layer(key.layer);
            transaction.on_projection(key, |projected| resolver.take(region, key, take, projected))?;
        }
    }
    for (&coord, (number, _)) in &resolver.conflicts {
        let tile = transaction.tile_mut(coord)?;
        Arc::make_mut(&mut tile.conflicts[*number])
            .mask
            .retain(|&index, _| !region.contains(&coord.patch(index)));
        tile.conflicts.retain(|conflict| !conflict.mask.is_empty());
        tile.drop_blank_spline_deltas();
        // The chosen side may come from a map that extended past this one's edge.
        if take != ConflictSide::AsItIs && !grid.contains(coord.centre()) {
            *tile = tile.cropped_to(coord, grid.samples());
        }
    }
    Ok(())
}

/// The chosen side's version of each tile in conflict.
struct ChosenTiles(BTreeMap<TileCoord, Arc<Tile>>);

impl TileSource for ChosenTiles {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>> {
        self.0
            .get(&coord)
            .cloned()
            .ok_or_else(|| Error::new(format_args!("the tile {coord} has no conflict")))
    }
}

pub(super) fn height_in(
    tiles: &dyn TileSource,
    sheet: Sheet,
    sample: IVec2,
    step: SampleStep,
) -> Result<f32> {
    let (patch, index) = step.locate(sample);
    Ok(tiles.tile(patch.tile())?.sheet(sheet).heights[patch.index_in_tile()][index])
}

/// Raises each sample of a patch by `rise(sample, source)` times its weight. `sources` has both for each sample.
pub(super) fn offset_heights(
    patch: PatchCoord,
    sheet: Sheet,
    sources: &[(IVec2, f32)],
    rise: impl Fn(IVec2, IVec2) -> Result<f32>,
    transaction: &mut Transaction,
) -> Result<()> {
    let samples = transaction.contents.grid().clamped_samples(patch);
    let index = patch.index_in_tile();
    let mut heights = transaction.tile(patch.tile())?.sheet(sheet).heights[index].to_vec();
    for ((own, sample), &(source, strength)) in heights.iter_mut().zip(samples).zip(sources) {
        if strength > 0.0 {
            *own = round_height(*own + strength * rise(sample, source)?);
        }
    }
    transaction.tile_mut(patch.tile())?.sheet_mut(sheet).heights[index] = heights.into();
    Ok(())
}

/// The conflicts of one connected region.
#[derive(Clone, Default)]
struct RegionResolver {
    /// Each tile's conflict, with its index in the tile's list.
    conflicts: BTreeMap<TileCoord, (usize, Arc<TileConflict>)>,
    conflict_masks: BTreeMap<PatchCoord, Arc<[u8]>>,
}

impl RegionResolver {
    /// The conflicts that are about one layer's work.
    fn of_layer(&self, layer: ShapeId) -> Self {
        let mut resolver = self.clone();
        resolver.conflicts.retain(|_, (_, conflict)| conflict.layers.contains(&layer));
        resolver.conflict_masks.retain(|patch, _| resolver.conflicts.contains_key(&patch.tile()));
        resolver
    }

    /// Takes one side's land at one place in the stack, which the transaction must be a projection of.
    fn take(
        &self,
        region: &BTreeSet<PatchCoord>,
        key: EntryKey,
        take: ConflictSide,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let grid = transaction.contents.grid();
        let sides = self
            .conflicts
            .iter()
            .map(|(&coord, (_, conflict))| (coord, Arc::new(conflict.sides[take as usize].projected(key))));
        let merged = transaction.clone();
        let sides = ChosenTiles(sides.collect());
        let near =
            region.iter().flat_map(|patch| patch.neighbourhood()).filter(|&patch| grid.stores_patch(patch));
        for patch in BTreeSet::from_iter(near) {
            transaction.progress.check_cancelled()?;
            for sheet in Sheet::BOTH {
                match sides.0.get(&patch.tile()) {
                    Some(side) => self.take_side(patch, sheet, side, transaction)?,
                    None => self.blend_into_clean_tile(patch, sheet, [&merged, &sides], transaction)?,
                }
            }
            if let Some(side) = sides.0.get(&patch.tile()) {
                self.take_plain_channels(patch, side, transaction)?;
            }
        }
        Ok(())
    }

    /// For each sample of a patch, the nearest sample in conflict in the channel that `bit` selects, and the blend
    /// weight of the chosen side. Returns `None` if no such sample is near.
    fn blend_weights(&self, patch: PatchCoord, bit: u8, grid: Grid) -> Option<(Vec<IVec2>, Vec<f32>)> {
        let around = patch
            .samples(grid.step)
            .expanded((FEATHER / grid.step.metres()) as i32)
            .intersection(grid.samples())?;
        let is_marked = |(patch, index): (PatchCoord, usize)| {
            self.conflict_masks.get(&patch).is_some_and(|bits| bits[index] & bit != 0)
        };
        let marked = Vec::from_iter(around.samples().map(|sample| is_marked(grid.step.locate(sample))));
        if !marked.contains(&true) {
            return None;
        }
        let nearest = nearest_marked(around, &marked);
        let nearest_and_weight = |sample| {
            let nearest = nearest[around.index_of(sample)];
            let distance = grid.position(sample).distance(grid.position(nearest)) as f32;
            (nearest, 1.0 - smoothstep(0.0, FEATHER as f32, distance))
        };
        Some(grid.clamped_samples(patch).map(nearest_and_weight).unzip())
    }

    fn take_plain_channels(
        &self,
        patch: PatchCoord,
        side: &Tile,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let grid = transaction.contents.grid();
        for channel in Channel::plain() {
            if let Some(bit) = channel.info().conflict_bit
                && let Some((_, weights)) = self.blend_weights(patch, bit, grid)
            {
                let data = transaction.tile_mut(patch.tile())?.channel_mut(channel);
                data.blend_towards(side.channel(channel), patch.index_in_tile(), &weights);
            }
        }
        Ok(())
    }

    fn take_side(
        &self,
        patch: PatchCoord,
        sheet: Sheet,
        side: &Tile,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let header = transaction.contents.header;
        let index = patch.index_in_tile();
        let splines = transaction.contents.splines.clone();
        let tile = transaction.tile_mut(patch.tile())?;
        let blank = SplineDelta::blank(header.grid.step);
        let ids = BTreeSet::from_iter(side.spline_deltas.keys().chain(tile.spline_deltas.keys()).copied());
        let update_deltas = |tile: &mut Tile, change: &dyn Fn(&mut SplineDelta, &SplineDelta)| {
            for &id in ids.iter().filter(|&&id| {
                sheet == Sheet::Ground && (splines.get(id).is_some() || !side.spline_deltas.contains_key(&id))
            }) {
                let own = tile.spline_deltas.entry(id).or_insert_with(|| Arc::new(blank.clone()));
                change(Arc::make_mut(own), side.spline_deltas.get(&id).map_or(&blank, Arc::as_ref));
            }
        };
        if let Some((_, weights)) =
            self.blend_weights(patch, Channel::heights(sheet).conflict_bit(), header.grid)
        {
            tile.sheet_mut(sheet).heights.blend_towards(&side.sheet(sheet).heights, index, &weights);
            update_deltas(tile, &|own, taken| {
                own.change.heights.blend_towards(&taken.change.heights, index, &weights)
            });
        }
        let Some((_, weights)) =
            self.blend_weights(patch, Channel::splats(sheet).conflict_bit(), header.grid)
        else {
            return Ok(());
        };
        let now = &mut tile.sheet_mut(sheet).splats[index];
        let taken = &side.sheet(sheet).splats[index];
        let mut mixed = WeightPlanes::from_splat(now);
        let is_conflicted = weights.contains(&1.0);
        mixed.blend(&WeightPlanes::from_splat(taken), &weights);
        let blended = mixed.quantise();
        if blended.materials().len() <= header.material_limit {
            *now = blended;
        } else if is_conflicted {
            *now = taken.clone();
        }
        if is_conflicted {
            update_deltas(tile, &|own, taken| {
                own.change.splats[index] = taken.change.splats[index].clone();
                own.applied_splats[index] = taken.applied_splats[index].clone();
            });
        }
        Ok(())
    }

    /// A tile that merged cleanly stores no sides, so this extends the chosen side's change at the neighbouring tile's
    /// border into it. `versions` are the merged land and the chosen side.
    fn blend_into_clean_tile(
        &self,
        patch: PatchCoord,
        sheet: Sheet,
        versions: [&dyn TileSource; 2],
        transaction: &mut Transaction,
    ) -> Result<()> {
        let header = transaction.contents.header;
        let index = patch.index_in_tile();
        let grid = header.grid;
        let step = header.grid.step;
        let sources = |bit: u8| {
            let (nearest, weights) = self.blend_weights(patch, bit, grid)?;
            let border = |(sample, conflicted): (IVec2, IVec2)| {
                step.locate(conflicted).0.tile().samples(step).closest_sample(sample)
            };
            Some(Vec::from_iter(grid.clamped_samples(patch).zip(nearest).map(border).zip(weights)))
        };
        if let Some(sources) = sources(Channel::heights(sheet).conflict_bit()) {
            let [merged, side] = versions.map(|tiles| move |sample| height_in(tiles, sheet, sample, step));
            let rise = |sample: IVec2, border: IVec2| {
                let outwards = (sample - border).signum();
                let change = side(border)? - merged(border)?;
                // This tile may already hold the chosen side's work, in which case there is no gap to close.
                let gap = 2.0 * side(border)? - side(border - outwards)? - merged(border + outwards)?;
                Ok(gap.clamp(change.min(0.0), change.max(0.0)))
            };
            offset_heights(patch, sheet, &sources, rise, transaction)?;
        }
        let Some(sources) = sources(Channel::splats(sheet).conflict_bit()) else { return Ok(()) };
        let own = transaction.tile(patch.tile())?.sheet(sheet).splats[index].clone();
        let mut samples = Vec::new();
        for (i, (source, strength)) in sources.into_iter().enumerate() {
            let (there, sample) = step.locate(source);
            let mut mixed = SampleWeights::at(&own, i);
            for (tiles, strength) in versions.into_iter().zip([-strength, strength]) {
                let tile = tiles.tile(there.tile())?;
                for (material, weight) in tile.sheet(sheet).splats[there.index_in_tile()].weights_at(sample) {
                    mixed.add(material, strength * f32::from(weight));
                }
            }
            samples.push(SampleWeights::from_weights(mixed.iter().filter(|&(_, weight)| weight >= 0.5)));
        }
        let faded = sample_weights::build_splat(samples.len(), None, |i| samples[i].clone());
        // A fade never evicts a material.
        if faded.materials().len() <= header.material_limit {
            transaction.tile_mut(patch.tile())?.sheet_mut(sheet).splats[index] = Arc::new(faded);
        }
        Ok(())
    }
}
