//! Resolving a conflict between a crop and edits to the land that it removed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::ConflictSide;
use super::land::{FEATHER, height_in, offset_heights};
use super::props::PropResolver;
use crate::edit::Transaction;
use crate::edit::generate::resize;
use crate::error::Result;
use crate::math::interpolate::smoothstep;
use crate::vcs::UncroppedTile;
use crate::world::{
    Channel, CropMark, EntryKey, Grid, Item, ItemId, PatchSet, PlacedProp, SampleRect, Sheet, StackPosition,
    Tile, TileCoord, TileProps, TileSource,
};

/// Either discards the work beyond the map's edge in these tiles, or grows the map to hold all such work.
pub(super) fn resolve_crop_conflict(
    tiles: &[TileCoord],
    take: ConflictSide,
    keeps_unknown: bool,
    transaction: &mut Transaction,
) -> Result<()> {
    let grid = transaction.contents.grid();
    let mut keeps = None;
    for &coord in tiles {
        transaction.require_inside("the conflict", grid.nearest_point(coord.centre()))?;
        keeps = keeps
            .max(transaction.tile(coord)?.side_out_of_bounds(coord, grid).map(|side| side == take as usize));
    }
    let mut conflicted = BTreeSet::new();
    for &coord in tiles {
        conflicted.extend(
            transaction.tile(coord)?.conflicted_props_outside(coord, grid).map(|(_, prop)| (prop.id, coord)),
        );
    }
    let grows = !tiles.is_empty() && take != ConflictSide::AsItIs && keeps.unwrap_or(keeps_unknown);
    if grows {
        transaction.require_whole_map("growing the map")?;
        grow_to_fit_cropped_work(transaction)?;
    }
    for (id, coord) in conflicted {
        if let Some(resolver) = PropResolver::find(id, coord, transaction) {
            resolver.resolve(take.winner(), transaction)?;
        }
    }
    if grows {
        return Ok(());
    }
    for &coord in tiles {
        let tile = transaction.tile(coord)?.cropped_to(coord, grid.samples());
        transaction.changed.insert(coord, Arc::new(tile).into())?;
        if transaction.props(coord).is_ok() {
            for patch in coord.patches() {
                transaction.remove_props(patch, |prop| !grid.contains(prop.at))?;
            }
        }
    }
    Ok(())
}

/// A merge may bring a crop's mark without the crop's new size. A later merge would then treat work on that land as
/// cropped, so the mark is cleared.
pub(super) fn clear_stale_crop_mark(coord: TileCoord, transaction: &mut Transaction) -> Result<()> {
    let grid = transaction.contents.grid();
    let Ok(tile) = transaction.tile(coord) else { return Ok(()) };
    let Some(land) = grid.samples().intersection(coord.samples(grid.step)) else { return Ok(()) };
    let is_stale = |mark: CropMark| mark.kept_samples(grid.step).intersection(land) != Some(land);
    if tile.cropped.is_some_and(is_stale) {
        transaction.tile_mut(coord)?.cropped = None;
    }
    if tile.props.as_ref().is_ok_and(|props| props.cropped.is_some_and(is_stale)) {
        transaction.props_mut(coord)?.set_cropped(None);
    }
    Ok(())
}

/// A tile as the side that edited it had it. `land` is `None` if that side changed only props.
struct CroppedWork {
    land: Option<Tile>,
    props: TileProps,
    /// The furthest east and north that its props stand.
    max_prop_position: DVec2,
}

impl CroppedWork {
    fn of(coord: TileCoord, tile: &Tile, grid: Grid) -> Result<Self> {
        let side = tile
            .conflicts
            .iter()
            .rev()
            .find_map(|conflict| Some(&conflict.sides[conflict.side_out_of_bounds(coord, grid)?]));
        let mut props = Arc::unwrap_or_clone(tile.props.clone()?);
        props.set_cropped(None);
        let conflicted = tile.conflicted_props_outside(coord, grid).map(|(_, prop)| prop.at);
        let max_prop_position =
            props.all().map(|prop| prop.at).chain(conflicted).fold(coord.south_west(), DVec2::max);
        Ok(Self {
            land: side.or(Some(tile).filter(|tile| tile.has_land_outside(coord, grid))).cloned(),
            props,
            max_prop_position,
        })
    }

    /// The west, south, east and north bounds, in tiles, that hold the work. A tile that holds only the map's east or
    /// north edge does not need its full width.
    fn bounds(&self, coord: TileCoord, grid: Grid) -> [i32; 4] {
        let own = coord.samples(grid.step);
        let [east, north] = [0, 1].map(|axis| {
            let mut edge = own;
            edge.max[axis] = own.min[axis];
            let is_wider = |land: &Tile| !land.cropped_to(coord, edge).has_same_samples(land);
            i32::from(
                self.land.iter().any(is_wider) || self.max_prop_position[axis] > coord.south_west()[axis],
            )
        });
        [coord.x, coord.y, coord.x + east, coord.y + north]
    }
}

fn grow_to_fit_cropped_work(transaction: &mut Transaction) -> Result<()> {
    let old = transaction.contents.grid();
    let base = transaction.base.clone();
    let mut works = BTreeMap::new();
    let [mut west, mut south, mut east, mut north] = old.bounds();
    for coord in base.all_with_content().into_iter().filter(|&coord| base.has_work_outside(coord, old)) {
        let work = CroppedWork::of(coord, &*base.tile(coord)?, old)?;
        let own = work.bounds(coord, old);
        west = west.min(own[0]);
        south = south.min(own[1]);
        east = east.max(own[2]);
        north = north.max(own[3]);
        works.insert(coord, work);
    }
    transaction.contents.set(&ItemId::Bounds, Some(Item::Bounds { west, south, east, north }))?;
    resize::resize_tiles(old, true, transaction)?;
    let grown = transaction.clone();
    let new = transaction.contents.grid();
    let cropped_props = add_uncropped(&mut works, old, transaction)?;
    for (&coord, CroppedWork { land, props, .. }) in &works {
        let merged = base.tile(coord)?;
        let mut tile = land.clone().unwrap_or(Tile::clone(&*grown.tile(coord)?));
        if merged.stack.is_none() && tile.stack.is_none() {
            keep_heights(&merged, coord, old.samples(), &mut tile);
        } else {
            for key in BTreeSet::from_iter(merged.hand_keys().chain(tile.hand_keys())) {
                let mut land = tile.projected(key);
                keep_heights(merged.land_of(key), coord, old.samples(), &mut land);
                tile.unproject(key, &land);
            }
            Channel::all().for_each(|channel| {
                transaction.restack.mark(coord, channel, PatchSet::ALL, StackPosition::BOTTOM)
            });
        }
        tile = tile.cropped_to(coord, new.samples());
        tile.conflicts = merged.cropped_to(coord, old.samples()).conflicts;
        tile.props = Ok(Arc::new(props.clone()));
        tile.cropped = None;
        tile.unknown_sections = merged.unknown_sections.clone();
        transaction.changed.insert(coord, Arc::new(tile).into())?;
    }
    for prop in cropped_props {
        // One side may have moved the prop, or it may be in conflict.
        let has_prop = |tile| {
            let props = transaction.props(tile);
            props.is_ok_and(|props| {
                props.get_or_moved_out(prop.id).is_some() || props.conflicts.contains_key(&prop.id)
            })
        };
        if !has_prop(prop.home_tile()) && !has_prop(prop.tile()) {
            transaction.props_mut(prop.tile())?.tombstones.remove(&prop.id);
            transaction.put_prop(prop, None)?;
        }
    }
    works.retain(|_, work| work.land.is_some());
    let restored = Vec::from_iter(works.into_keys());
    let whole = transaction.clone();
    transaction.on_projection(EntryKey::BEDROCK, |bedrock| {
        blend_into_restored(&restored, old, [&grown, &whole], bedrock)
    })
}

/// Adds the unedited land that comes back onto the map, and returns the props that were cropped with it.
fn add_uncropped(
    works: &mut BTreeMap<TileCoord, CroppedWork>,
    old: Grid,
    transaction: &Transaction,
) -> Result<Vec<PlacedProp>> {
    let new = transaction.contents.grid();
    let part = |grid: Grid, coord: TileCoord| grid.samples().intersection(coord.samples(grid.step));
    let tiles = Vec::from_iter(new.stored_tiles().filter(|&coord| part(old, coord) != part(new, coord)));
    let mut props = Vec::new();
    for (done, &coord) in tiles.iter().enumerate() {
        transaction.progress.report(done as f32 / tiles.len() as f32)?;
        let merged = transaction.base.tile(coord)?;
        let uncropped = UncroppedTile::from_history(coord, [old, new], &transaction.base)?;
        props.extend(uncropped.props);
        if let Some(land) = uncropped.land {
            works.entry(coord).or_insert(CroppedWork::of(coord, &merged, old)?).land.get_or_insert(land);
        }
    }
    Ok(props)
}

/// Copies the heights of the samples that never left the map from `merged` to `tile`.
fn keep_heights(merged: &Tile, coord: TileCoord, kept: SampleRect, tile: &mut Tile) {
    for (index, own) in coord.patches().map(|patch| patch.samples(merged.step())).enumerate() {
        if own.intersection(kept).is_none() {
            continue;
        }
        for sheet in Sheet::BOTH {
            let (old, new) = (&merged.sheet(sheet).heights[index], &mut tile.sheet_mut(sheet).heights[index]);
            *new = own
                .samples()
                .enumerate()
                .map(|(i, sample)| if kept.contains(sample) { old[i] } else { new[i] })
                .collect();
        }
    }
}

/// Offsets the newly `grown` land so that it meets the `restored` tiles without a step.
fn blend_into_restored(
    restored: &[TileCoord],
    old: Grid,
    [grown, whole]: [&Transaction; 2],
    transaction: &mut Transaction,
) -> Result<()> {
    let grid = transaction.contents.grid();
    let around = restored.iter().flat_map(|tile| tile.patches()).flat_map(|patch| patch.neighbourhood());
    let around = around.filter(|&patch| grid.stores_patch(patch) && !restored.contains(&patch.tile()));
    for patch in BTreeSet::from_iter(around) {
        let near = Vec::from_iter(patch.tile().neighbourhood().filter(|tile| restored.contains(tile)));
        let source = |sample: IVec2| {
            let edges = near
                .iter()
                .map(|tile| grid.samples().closest_sample(tile.samples(grid.step).closest_sample(sample)));
            let edge = edges.min_by_key(|edge| edge.distance_squared(sample)).unwrap_or(sample);
            let distance = grid.position(edge).distance(grid.position(sample)) - grid.step.metres();
            let weight = if old.samples().contains(sample) {
                0.0
            } else {
                smoothstep(FEATHER as f32, 0.0, distance as f32)
            };
            (edge, weight)
        };
        let sources = Vec::from_iter(grid.clamped_samples(patch).map(source));
        for sheet in Sheet::BOTH {
            let rise = |_, edge| {
                Ok(height_in(whole, sheet, edge, grid.step)? - height_in(grown, sheet, edge, grid.step)?)
            };
            offset_heights(patch, sheet, &sources, rise, transaction)?;
        }
    }
    Ok(())
}
