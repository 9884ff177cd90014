//! Growing and cropping a map. New land continues the old edge, and evens out away from it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, IVec2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::edit::Transaction;
use crate::edit::brush::mask::smoothstep;
use crate::edit::kernels::sample_weights::{self, SampleWeights};
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::error::{Result, ensure, within};
use crate::math::hash::value_noise;
use crate::world::{
    Contents, CropMark, Grid, Ground, HeightField, HeightPatch, Item, ItemId, MaterialKey, PatchCoord,
    SampleRect, Sheet, SplatPatch, SplineDelta, Tile, TileCoord, TileSource, is_default, round_height,
};

const TILES_PER_BATCH: usize = 16;
/// The old edge's paint has given way to its commonest material this many metres out.
const PAINT_FADE_METRES: f32 = 30.0;

/// Tiles to add on each side; fewer than none crop it.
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
        self.check().map(|()| Self {
            west: -self.west,
            east: -self.east,
            south: -self.south,
            north: -self.north,
        })
    }

    fn check(self) -> Result<()> {
        self.sides()
            .into_iter()
            .try_for_each(|(side, tiles)| within(side, tiles, -Grid::MAX_TILES..=Grid::MAX_TILES))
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
        let (west, south) = (x - self.west, y - self.south);
        let bounds =
            Item::Bounds { west, south, east: x + size.x + self.east, north: y + size.y + self.north };
        contents.set(&ItemId::Bounds, Some(bounds))
    }
}

/// One sheet along the old map's edges.
struct MapBorder {
    rect: SampleRect,
    /// Running sums of the stored heights along the west, east, south and north edges.
    prefix_sums: [Vec<f64>; 4],
    /// The one height of a rim that is level all round.
    flat_patch: Option<HeightPatch>,
    dominant_material: MaterialKey,
}

impl MapBorder {
    fn from_ground(ground: Ground) -> Result<Self> {
        let (grid, rect @ SampleRect { min, max }) = (ground.grid, ground.grid.samples());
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
        let (mut profiles, mut totals) = (<[Vec<f32>; 4]>::default(), BTreeMap::<MaterialKey, u64>::new());
        for (profile, (min, max)) in profiles.iter_mut().zip(edges) {
            *profile = HeightField::gather(grid, SampleRect { min, max }, stored)?.heights;
            for sample in (SampleRect { min, max }).samples().step_by(4) {
                let layers = ground.splat_weights(grid.position(sample))?;
                layers
                    .into_iter()
                    .for_each(|(material, weight)| *totals.entry(material).or_default() += u64::from(weight));
            }
        }
        let first = profiles[0][0];
        let is_level = profiles.iter().flatten().all(|&height| height == first);
        let running = |profile: Vec<f32>| {
            let mut sums = vec![0.0];
            profile.into_iter().for_each(|height| sums.push(sums[sums.len() - 1] + f64::from(height)));
            sums
        };
        Ok(Self {
            rect,
            prefix_sums: profiles.map(running),
            flat_patch: is_level.then(|| vec![first; grid.step.patch_samples()].into()),
            dominant_material: totals
                .into_iter()
                .max_by_key(|total| total.1)
                .map_or(MaterialKey::GRASS, |total| total.0),
        })
    }

    /// For a sample outside the rim: the mean of a stretch of it, as long as the sample is far.
    fn extrapolated_height(&self, sample: IVec2) -> f32 {
        let nearest = self.rect.closest_sample(sample);
        let (away, along) = ((sample - nearest).as_dvec2(), nearest - self.rect.min);
        let mean = |sums: &[f64], middle: i32| {
            let (reach, last) = (away.length().round() as i32 - 1, sums.len() as i32 - 1);
            let [from, to] = [middle - reach, middle + reach + 1].map(|end| end.clamp(0, last) as usize);
            (sums[to] - sums[from]) / (to - from) as f64
        };
        let means = DVec2::new(
            mean(&self.prefix_sums[usize::from(away.x > 0.0)], along.y),
            mean(&self.prefix_sums[2 + usize::from(away.y > 0.0)], along.x),
        );
        round_height((means.dot(away.abs()) / away.abs().element_sum()) as f32)
    }
}

struct MapResizer<'a> {
    old: Ground<'a>,
    new: Grid,
    borders: [MapBorder; 2],
    material_limit: usize,
    keeps_conflicts: bool,
}

impl MapResizer<'_> {
    fn keeps(&self, sample: IVec2) -> bool {
        [self.old.grid, self.new].iter().all(|grid| grid.samples().closest_sample(sample) == sample)
    }

    fn resized_tile(&self, coord: TileCoord) -> Result<Tile> {
        let (step, old) = (self.new.step, self.old.tiles.tile(coord)?);
        let is_settled = !old.has_conflicts() && !old.has_work_outside(coord, self.old.grid);
        ensure!(is_settled || self.keeps_conflicts, "the tile {coord} has a conflict; settle that first");
        let (mut tile, mut props) = (Tile::clone(Tile::blank(step)), old.props.clone()?);
        if self.old.grid.stores_tile(coord) && self.new.stores_tile(coord) {
            tile.spline_deltas =
                old.spline_deltas.iter().map(|(id, trace)| (*id, self.resized_trace(trace, coord))).collect();
            tile.unknown_sections.clone_from(&old.unknown_sections);
            tile.conflicts.clone_from(&old.conflicts);
        }
        // A tile off the map is still the home of the props that have left it.
        if props.count() > 0 {
            let props = Arc::make_mut(&mut props);
            coord
                .patches()
                .for_each(|patch| drop(props.remove_from(patch, |prop| !self.new.contains(prop.at))));
        }
        tile.props = Ok(props);
        coord
            .patches()
            .filter(|&patch| self.new.stores_patch(patch))
            .try_for_each(|patch| self.fill_patch(patch, &mut tile))?;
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

    /// Only an edge is left of the old land in a tile that is made anew, and that is all that a spline can give back.
    fn resized_trace(&self, old: &SplineDelta, coord: TileCoord) -> Arc<SplineDelta> {
        let mut trace = SplineDelta::blank(self.new.step);
        for (index, patch) in coord
            .patches()
            .enumerate()
            .filter(|&(_, patch)| self.old.grid.stores_patch(patch) && self.new.stores_patch(patch))
        {
            let samples = patch.samples(self.new.step).samples().zip(old.change.heights[index].iter());
            let kept = |(sample, &change)| if self.keeps(sample) { change } else { 0.0 };
            trace.change.heights[index] = samples.map(kept).collect();
        }
        Arc::new(trace)
    }

    fn fill_patch(&self, patch: PatchCoord, tile: &mut Tile) -> Result<()> {
        let (step, old, index) = (self.new.step, self.old.grid.samples(), patch.index_in_tile());
        let (source, _) = step.locate(old.closest_sample(patch.samples(step).min));
        let (from, there) = (self.old.tiles.tile(source.tile())?, source.index_in_tile());
        let is_far = patch.neighbourhood().all(|other| !self.old.grid.stores_patch(other));
        let samples = || self.new.clamped_samples(patch).map(|sample| (sample, old.closest_sample(sample)));
        let origin = |nearest| step.locate(nearest).1;
        if !is_far {
            tile.holes[index] = samples()
                .map(|(sample, nearest)| sample == nearest && from.holes[there][origin(nearest)])
                .collect();
        }
        for (sheet, rim) in Sheet::BOTH.into_iter().zip(&self.borders) {
            let (from, to) = (from.sheet(sheet), tile.sheet_mut(sheet));
            let height = |(sample, nearest)| {
                if sample == nearest {
                    from.heights[there][origin(nearest)]
                } else {
                    rim.extrapolated_height(sample)
                }
            };
            to.heights[index] =
                rim.flat_patch.clone().filter(|_| is_far).unwrap_or_else(|| samples().map(height).collect());
            if is_far {
                if rim.dominant_material != sheet.default_material() {
                    to.splats[index] =
                        Arc::new(SplatPatch::filled(rim.dominant_material, step.patch_samples()));
                }
                continue;
            }
            let origins = Vec::from_iter(samples().map(|(_, nearest)| origin(nearest)));
            let edge = sample_weights::build_splat(origins.len(), None, |index| {
                SampleWeights::at(&from.splats[there], origins[index])
            });
            let cover = |(sample, nearest): (IVec2, IVec2)| {
                let place = self.new.position(sample);
                let reach = PAINT_FADE_METRES * (0.3 + 0.7 * value_noise(place / 9.0, 1));
                smoothstep(0.0, reach, place.distance(self.new.position(nearest)) as f32)
            };
            let mut shares = WeightPlanes::from_splat(&edge);
            shares.paint(rim.dominant_material, &Vec::from_iter(samples().map(cover)));
            // An eviction would change the old land.
            to.splats[index] = Some(shares.quantise())
                .filter(|splat| splat.materials().len() <= self.material_limit)
                .unwrap_or(Arc::new(edge));
        }
        Ok(())
    }
}

/// Brings the tiles of a map that had the `old` bounds into line with the transaction's. Only the settling
/// of a conflict `keeps_conflicts`; for any other edit they are an error.
pub(crate) fn resize_tiles(old: Grid, keeps_conflicts: bool, transaction: &mut Transaction) -> Result<()> {
    let (new, limit, base) =
        (transaction.contents.grid(), transaction.contents.header.material_limit, transaction.base.clone());
    let ground = Ground::new(old, &*base);
    let growth = MapResizer {
        old: ground,
        new,
        material_limit: limit,
        keeps_conflicts,
        borders: [
            MapBorder::from_ground(ground)?,
            MapBorder::from_ground(ground.with_sheet(Sheet::Underside))?,
        ],
    };
    let all = new.stored_tiles().chain(old.stored_tiles().filter(|&coord| !new.stores_tile(coord)));
    let is_alike = |coord: TileCoord| {
        let [was, is] = [old, new].map(|grid| grid.samples().intersection(coord.samples(new.step)));
        was == is
    };
    let (coords, mut cropped) = (Vec::from_iter(all.filter(|&coord| !is_alike(coord))), Vec::new());
    for (done, some) in coords.chunks(TILES_PER_BATCH).enumerate() {
        transaction.progress.report((done * TILES_PER_BATCH) as f32 / coords.len() as f32)?;
        let remade = |&coord: &TileCoord| Ok((coord, base.tile(coord)?, growth.resized_tile(coord)?));
        for (coord, old, tile) in some.par_iter().map(remade).collect::<Result<Vec<_>>>()? {
            let props = old.props.iter().flat_map(|props| props.iter());
            cropped.extend(props.filter(|prop| prop.from.is_some() && !new.contains(prop.at)));
            if tile != *old {
                transaction.changed.insert(coord, Arc::new(tile).into())?;
            }
        }
    }
    cropped.iter().try_for_each(|prop| transaction.remove_from_home(prop, true))
}
