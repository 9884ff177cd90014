//! Growing and cropping a map. New land continues the old edge, and smooths out with distance from it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec2, IVec2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::edit::stack::{Restack, TILES_PER_BATCH};
use crate::edit::transaction::tile_view::TileView;
use crate::edit::{Transaction, layers};
use crate::error::{Result, ensure, within};
use crate::lava::Area;
use crate::math::hash::value_noise;
use crate::math::interpolate::smoothstep;
use crate::world::sample_weights::{self, SampleWeights};
use crate::world::{
    Channel, Contents, CropMark, EntryKey, Grid, Ground, HeightField, HeightPatch, Item, ItemId,
    MAX_PATCH_MATERIALS, MaterialKey, PatchCoord, PatchSet, SampleRect, Sheet, SplatPatch, SplineDelta,
    StackPosition, Tile, TileCoord, TileSource, is_default, round_height,
};

/// The distance over which the old edge's paint fades to its most common material.
const PAINT_FADE_METRES: f32 = 30.0;

/// The number of tiles to add on each side. Negative numbers crop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Grow {
    #[serde(skip_serializing_if = "is_default")]
    pub west: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub east: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub south: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub north: i32,
}

impl Grow {
    pub fn sides(self) -> [(&'static str, i32); 4] {
        [("west", self.west), ("east", self.east), ("south", self.south), ("north", self.north)]
    }

    pub fn reversed(self) -> Result<Self> {
        self.check()?;
        Ok(Self { west: -self.west, east: -self.east, south: -self.south, north: -self.north })
    }

    fn check(self) -> Result<()> {
        for (side, tiles) in self.sides() {
            within(side, tiles, -Grid::MAX_TILES..=Grid::MAX_TILES)?;
        }
        Ok(())
    }

    pub fn apply(self, contents: &mut Contents) -> Result<()> {
        self.check()?;
        let Grid { origin: TileCoord { x, y }, size, .. } = contents.grid();
        let cut = IVec2::new(self.west, self.south).min(IVec2::ZERO)
            + IVec2::new(self.east, self.north).min(IVec2::ZERO);
        ensure!(
            (size + cut).min_element() > 0,
            "that would crop away the whole map, which has {}×{} tiles",
            size.x,
            size.y
        );
        let west = x - self.west;
        let south = y - self.south;
        let bounds =
            Item::Bounds { west, south, east: x + size.x + self.east, north: y + size.y + self.north };
        contents.set(&ItemId::Bounds, Some(bounds))
    }
}

/// One sheet's heights and paint along the old map's edges.
struct MapBorder {
    rect: SampleRect,
    /// Prefix sums of the stored heights along the west, east, south and north edges.
    prefix_sums: [Vec<f64>; 4],
    /// A flat patch at the border's height, if the whole border is level.
    flat_patch: Option<HeightPatch>,
    dominant_material: MaterialKey,
}

impl MapBorder {
    fn from_ground(ground: Ground) -> Result<Self> {
        let grid = ground.grid;
        let rect @ SampleRect { min, max } = ground.grid.samples();
        let edges = [
            (min, max.with_x(min.x)),
            (min.with_x(max.x), max),
            (min, max.with_y(min.y)),
            (min.with_y(max.y), max),
        ];
        let stored = |patch| {
            if ground.sheet == Sheet::Ground {
                ground.heights(patch)
            } else {
                ground.underside_offsets(patch)
            }
        };
        let mut profiles = <[Vec<f32>; 4]>::default();
        let mut totals = BTreeMap::<MaterialKey, u64>::new();
        for (profile, (min, max)) in profiles.iter_mut().zip(edges) {
            *profile = HeightField::gather(grid, SampleRect { min, max }, stored)?.heights;
            for sample in (SampleRect { min, max }).samples().step_by(4) {
                for (material, weight) in ground.splat_weights(grid.position(sample))? {
                    *totals.entry(material).or_default() += u64::from(weight);
                }
            }
        }
        let first = profiles[0][0];
        let is_level = profiles.iter().flatten().all(|&height| height == first);
        let prefix_sum = |profile: Vec<f32>| {
            let mut sums = vec![0.0];
            for height in profile {
                sums.push(sums[sums.len() - 1] + f64::from(height));
            }
            sums
        };
        Ok(Self {
            rect,
            prefix_sums: profiles.map(prefix_sum),
            flat_patch: is_level.then(|| vec![first; grid.step.patch_samples()].into()),
            dominant_material: totals
                .into_iter()
                .max_by_key(|total| total.1)
                .map_or(MaterialKey::GRASS, |total| total.0),
        })
    }

    /// Extrapolates to a sample outside the old map by averaging a stretch of the border, which lengthens with the
    /// sample's distance.
    fn extrapolated_height(&self, sample: IVec2) -> f32 {
        let nearest = self.rect.closest_sample(sample);
        let away = (sample - nearest).as_dvec2();
        let along = nearest - self.rect.min;
        let mean = |sums: &[f64], centre: i32| {
            let radius = away.length().round() as i32 - 1;
            let last = sums.len() as i32 - 1;
            let [from, to] = [centre - radius, centre + radius + 1].map(|end| end.clamp(0, last) as usize);
            (sums[to] - sums[from]) / (to - from) as f64
        };
        let means = DVec2::new(
            mean(&self.prefix_sums[usize::from(away.x > 0.0)], along.y),
            mean(&self.prefix_sums[2 + usize::from(away.y > 0.0)], along.x),
        );
        round_height((means.dot(away.abs()) / away.abs().element_sum()) as f32)
    }
}

/// Resizes the bedrock, or the hand work at one place in the stack.
struct LandResizer {
    key: EntryKey,
    land: TileView,
    old: Grid,
    new: Grid,
    borders: [MapBorder; 2],
    material_limit: usize,
}

struct MapResizer<'a> {
    old: Ground<'a>,
    new: Grid,
    bedrock: LandResizer,
    /// One for each entry of hand work along the old border.
    entries: Vec<LandResizer>,
    keeps_conflicts: bool,
}

impl MapResizer<'_> {
    fn keeps(&self, sample: IVec2) -> bool {
        [self.old.grid, self.new].iter().all(|grid| grid.samples().closest_sample(sample) == sample)
    }

    fn resized_tile(&self, coord: TileCoord) -> Result<Tile> {
        let step = self.new.step;
        let old = self.old.tiles.tile(coord)?;
        let is_resolved = !old.has_conflicts() && !old.has_work_outside(coord, self.old.grid);
        ensure!(is_resolved || self.keeps_conflicts, "the tile {coord} has a conflict; resolve it first");
        let mut tile = self.bedrock.resized(coord)?;
        let mut props = old.props.clone()?;
        if self.old.grid.stores_tile(coord) && self.new.stores_tile(coord) {
            tile.spline_deltas =
                old.spline_deltas.iter().map(|(id, delta)| (*id, self.resized_delta(delta, coord))).collect();
            tile.unknown_sections.clone_from(&old.unknown_sections);
            tile.conflicts.clone_from(&old.conflicts);
        }
        // A tile off the map still owns the props that have moved out of it.
        if props.all().next().is_some() {
            let props = Arc::make_mut(&mut props);
            for patch in coord.patches() {
                props.remove_from(patch, |prop| !self.new.contains(prop.at));
            }
        }
        tile.props = Ok(props);
        if self.new.stores_tile(coord) {
            // What landforms and roads give the new land is generated afterwards.
            let kept = old.stack.as_ref().and_then(|_| old.cropped_to(coord, self.new.samples()).stack);
            if let Some(kept) = kept.filter(|_| self.old.grid.stores_tile(coord)) {
                tile.stack_mut().entries.clone_from(&kept.entries);
            }
            for entry in &self.entries {
                tile.unproject(entry.key, &entry.resized(coord)?);
            }
            tile.tidy_stack();
        }
        tile.drop_blank_spline_deltas();
        let [had, has] =
            [self.old.grid, self.new].map(|grid| grid.samples().intersection(coord.samples(step)));
        let is_cut = had.is_some_and(|had| has.is_none_or(|has| had.union(has) != has));
        tile.cropped = is_cut.then_some(CropMark { tile: coord, to: self.new.bounds() });
        if let Ok(props) = &mut tile.props
            && props.cropped != tile.cropped
        {
            Arc::make_mut(props).set_cropped(tile.cropped);
        }
        Ok(tile)
    }

    /// Keeps a spline's height delta only where old land remains. In a rebuilt tile that is just an edge, and it is all
    /// that the spline can restore.
    fn resized_delta(&self, old: &SplineDelta, coord: TileCoord) -> Arc<SplineDelta> {
        let mut delta = SplineDelta::blank(self.new.step);
        for (index, patch) in coord
            .patches()
            .enumerate()
            .filter(|&(_, patch)| self.old.grid.stores_patch(patch) && self.new.stores_patch(patch))
        {
            let samples = patch.samples(self.new.step).samples().zip(old.change.heights[index].iter());
            let kept = |(sample, &change)| if self.keeps(sample) { change } else { 0.0 };
            delta.change.heights[index] = samples.map(kept).collect();
        }
        Arc::new(delta)
    }
}

impl LandResizer {
    fn new(key: EntryKey, old: Grid, transaction: &Transaction) -> Result<Self> {
        let base = transaction.base.clone();
        let land = TileView::new(move |coord| Ok(Arc::new(base.tile(coord)?.projected(key))));
        let [ground, underside] =
            Sheet::BOTH.map(|sheet| MapBorder::from_ground(Ground::new(old, &land).with_sheet(sheet)));
        let material_limit = if key == EntryKey::BEDROCK {
            transaction.contents.header.material_limit
        } else {
            MAX_PATCH_MATERIALS
        };
        Ok(Self {
            key,
            old,
            new: transaction.contents.grid(),
            borders: [ground?, underside?],
            land,
            material_limit,
        })
    }

    fn resized(&self, coord: TileCoord) -> Result<Tile> {
        let mut tile = Tile::clone(self.key.blank(self.new.step));
        for patch in coord.patches().filter(|&patch| self.new.stores_patch(patch)) {
            self.fill_patch(patch, &mut tile)?;
            if self.old.stores_patch(patch) {
                tile.hand_paint.0[patch.index_in_tile()] =
                    self.land.tile(coord)?.hand_paint.0[patch.index_in_tile()];
            }
        }
        Ok(tile)
    }

    fn fill_patch(&self, patch: PatchCoord, tile: &mut Tile) -> Result<()> {
        let step = self.new.step;
        let old = self.old.samples();
        let index = patch.index_in_tile();
        let (source, _) = step.locate(old.closest_sample(patch.samples(step).min));
        let from = self.land.tile(source.tile())?;
        let source_index = source.index_in_tile();
        let is_far = patch.neighbourhood().all(|other| !self.old.stores_patch(other));
        let samples = || self.new.clamped_samples(patch).map(|sample| (sample, old.closest_sample(sample)));
        let origin = |nearest| step.locate(nearest).1;
        // New land is blank in the plain channels.
        if self.old.stores_patch(patch) {
            let origins = Vec::from_iter(samples().map(|(_, nearest)| origin(nearest)));
            let is_new = Vec::from_iter(samples().map(|(sample, nearest)| sample != nearest));
            for channel in Channel::plain() {
                let data = tile.channel_mut(channel);
                data.copy_patch(from.channel(channel), index);
                data.rearrange(index, &origins);
                data.take_samples(Tile::blank(step).channel(channel), index, &is_new);
            }
        }
        for (sheet, border) in Sheet::BOTH.into_iter().zip(&self.borders) {
            let from = from.sheet(sheet);
            let to = tile.sheet_mut(sheet);
            let height = |(sample, nearest)| {
                if sample == nearest {
                    from.heights[source_index][origin(nearest)]
                } else {
                    border.extrapolated_height(sample)
                }
            };
            to.heights[index] = match &border.flat_patch {
                Some(flat) if is_far => flat.clone(),
                _ => samples().map(height).collect(),
            };
            if is_far {
                if !self.key.blank(step).sheet(sheet).splats[0].contains(border.dominant_material) {
                    to.splats[index] =
                        Arc::new(SplatPatch::filled(border.dominant_material, step.patch_samples()));
                }
                continue;
            }
            let origins = Vec::from_iter(samples().map(|(_, nearest)| origin(nearest)));
            let edge = sample_weights::build_splat(origins.len(), None, |index| {
                SampleWeights::at(&from.splats[source_index], origins[index])
            });
            let opacity = |(sample, nearest): (IVec2, IVec2)| {
                let position = self.new.position(sample);
                let radius = PAINT_FADE_METRES * (0.3 + 0.7 * value_noise(position / 9.0, 1));
                smoothstep(0.0, radius, position.distance(self.new.position(nearest)) as f32)
            };
            let mut weights = WeightPlanes::from_splat(&edge);
            weights.paint(border.dominant_material, &Vec::from_iter(samples().map(opacity)));
            // Skip the fade if it exceeds the material limit, since an eviction would change the old land.
            let faded = weights.quantise();
            to.splats[index] =
                if faded.materials().len() <= self.material_limit { faded } else { Arc::new(edge) };
        }
        Ok(())
    }
}

/// Updates the tiles of a map whose bounds have changed from `old` to the transaction's. Conflicts in those tiles are
/// an error unless `keeps_conflicts` is set, which only conflict resolution does.
pub(crate) fn resize_tiles(old: Grid, keeps_conflicts: bool, transaction: &mut Transaction) -> Result<()> {
    let new = transaction.contents.grid();
    let base = transaction.base.clone();
    let ground = Ground::new(old, &*base);
    let mut keys = BTreeSet::new();
    for coord in old.stored_tiles().filter(|coord| !coord.neighbourhood().all(|near| old.stores_tile(near))) {
        keys.extend(base.tile(coord)?.hand_keys().skip(1));
    }
    let entries =
        keys.into_iter().map(|key| LandResizer::new(key, old, transaction)).collect::<Result<_>>()?;
    let resizer = MapResizer {
        old: ground,
        new,
        keeps_conflicts,
        bedrock: LandResizer::new(EntryKey::BEDROCK, old, transaction)?,
        entries,
    };
    let all = new.stored_tiles().chain(old.stored_tiles().filter(|&coord| !new.stores_tile(coord)));
    let is_unchanged = |coord: TileCoord| {
        let [was, is] = [old, new].map(|grid| grid.samples().intersection(coord.samples(new.step)));
        was == is
    };
    let coords = Vec::from_iter(all.filter(|&coord| !is_unchanged(coord)));
    let mut cropped = Vec::new();
    for (done, batch) in coords.chunks(TILES_PER_BATCH).enumerate() {
        transaction.progress.report((done * TILES_PER_BATCH) as f32 / coords.len() as f32)?;
        let resize = |&coord: &TileCoord| Ok((coord, base.tile(coord)?, resizer.resized_tile(coord)?));
        for (coord, old, tile) in batch.par_iter().map(resize).collect::<Result<Vec<_>>>()? {
            let props = old.props.iter().flat_map(|props| props.all());
            cropped.extend(props.filter(|prop| prop.from.is_some() && !new.contains(prop.at)).cloned());
            for channel in Channel::all().filter(|_| new.stores_tile(coord)) {
                let mark = if tile.stack.is_some() { Restack::mark } else { Restack::mark_moved };
                mark(&mut transaction.restack, coord, channel, PatchSet::ALL, StackPosition::BOTTOM);
            }
            if !new.stores_tile(coord) {
                layers::record_tile(coord, &BTreeSet::new(), &mut transaction.contents);
            }
            if tile != *old {
                transaction.changed.insert(coord, Arc::new(tile).into())?;
            }
        }
    }
    let crosses_border = |bounds: Area| bounds.intersection(old.area()) != bounds.intersection(new.area());
    let landforms = transaction
        .contents
        .landforms
        .list()
        .iter()
        .filter(|landform| crosses_border(landform.bounds()))
        .map(|landform| landform.id);
    let woods = transaction
        .contents
        .woods
        .list()
        .iter()
        .filter(|wood| crosses_border(wood.bounds()))
        .map(|wood| wood.id);
    transaction.restack.forced.extend(landforms.chain(woods));
    for prop in &cropped {
        transaction.remove_from_home(prop, true)?;
    }
    Ok(())
}
