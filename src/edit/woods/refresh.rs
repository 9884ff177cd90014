//! Making a wood's props again wherever it, or anything that it makes way for, has changed.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::sites::{Site, Sites};
use crate::edit::props::PlacementFilter;
use crate::edit::stack::TILES_PER_BATCH;
use crate::edit::{Transaction, spline};
use crate::error::Result;
use crate::lava::{Area, ShapeId, Symmetry};
use crate::world::{
    BASE_LAYER, Channel, Contents, Grid, Item, ItemChange, MapPart, PATCH_METRES, PatchCoord, PatchSet,
    PlacedProp, TileCoord, TileSource, Wood,
};

type Patches = BTreeMap<TileCoord, PatchSet>;

fn add_area(area: Area, grid: Grid, patches: &mut Patches) {
    let Some(area) = area.intersection(grid.area()) else { return };
    for coord in TileCoord::covering(area) {
        let inside = PatchSet::from_fn(|index| coord.patch(index).area().intersection(area).is_some());
        let known = patches.entry(coord).or_default();
        *known = known.union(inside);
    }
}

/// Adds some patches of a tile, with those up to `reach` patches from them.
fn add_around(coord: TileCoord, changed: PatchSet, reach: i32, patches: &mut Patches) {
    for patch in changed.indices().map(|index| coord.patch(index)) {
        for near in patch.offset(-reach, -reach).range_to(patch.offset(reach, reach)) {
            patches.entry(near.tile()).or_default().insert(near.index_in_tile());
        }
    }
}

/// The patches at and around what an edit has changed, as far as they may hold a wood.
fn disturbed_patches(before: &Contents, bounds: &[Area], transaction: &Transaction) -> Result<Patches> {
    let contents = &transaction.contents;
    let grid = contents.grid();
    let mut patches = Patches::new();
    let is_near_wood = |coord: &&TileCoord| {
        bounds.iter().any(|bounds| bounds.intersection(coord.area().expanded(2.0 * PATCH_METRES)).is_some())
    };
    for &coord in transaction.changed.tiles.keys().filter(is_near_wood) {
        let (old, new) = (transaction.base.tile(coord)?, transaction.tile(coord)?);
        for channel in Channel::all().filter(|&channel| channel != Channel::Tint) {
            add_around(coord, old.channel(channel).differing_patches(new.channel(channel)), 1, &mut patches);
        }
        if let (Ok(old), Ok(new)) = (&old.props, &new.props) {
            add_around(
                coord,
                PatchSet::from_fn(|index| {
                    old.in_patch(coord.patch(index)) != new.in_patch(coord.patch(index))
                }),
                2,
                &mut patches,
            );
        }
    }
    let mut obstacles = before.clone();
    for part in [MapPart::Splines, MapPart::Lava, MapPart::Pours, MapPart::Layers] {
        obstacles.copy_part(part, contents);
    }
    for item in ItemChange::between(before, &obstacles).iter().flat_map(ItemChange::versions) {
        let splines = match item {
            Item::Spline(spline) => vec![spline],
            Item::Layer(layer)
                if before.layers.is_hidden(layer.id) != contents.layers.is_hidden(layer.id) =>
            {
                contents.splines.list().iter().filter(|spline| spline.layer == layer.id).collect()
            }
            Item::Layer(_) => Vec::new(),
            _ => {
                item.area()
                    .into_iter()
                    .for_each(|area| add_area(area.expanded(PATCH_METRES), grid, &mut patches));
                Vec::new()
            }
        };
        for patch in splines.into_iter().flat_map(|spline| spline::footprint(spline, grid)) {
            add_around(patch.tile(), PatchSet::of(patch), 1, &mut patches);
        }
    }
    Ok(patches)
}

/// The strokes that were added to a wood, as a wood of their own, if nothing else about it has changed.
fn added_strokes(old: &Wood, new: &Wood) -> Option<Wood> {
    let added = new.strokes.strip_prefix(&old.strokes[..]).filter(|added| !added.is_empty())?;
    old.has_same_props(&Wood { strokes: old.strokes.clone(), ..new.clone() }).then(|| Wood {
        outline: Vec::new(),
        strokes: added.to_vec(),
        ..new.clone()
    })
}

/// The props that a wood has in some patches of a tile.
fn standing_props(
    wood: &Wood,
    sites: &Sites,
    coord: TileCoord,
    patches: PatchSet,
    transaction: &Transaction,
) -> Result<Vec<PlacedProp>> {
    let contents = &transaction.contents;
    let ground = transaction.ground_now();
    let area = patches.indices().map(|index| coord.patch(index).area()).reduce(Area::union);
    let Some(area) = area.and_then(|area| area.intersection(wood.bounds())).filter(|_| !wood.hidden) else {
        return Ok(Vec::new());
    };
    let mut found = sites.in_area(area);
    found.retain(|site| {
        site.prop.tile() == coord
            && patches.contains(site.prop.patch().index_in_tile())
            && site.thresholds[0] <= wood.density * site.cover
    });
    if found.is_empty() {
        return Ok(Vec::new());
    }
    let is_earlier = BTreeMap::from_iter(
        contents.woods.list().iter().map(|other| (other.id, (other.order, other.id) < (wood.order, wood.id))),
    );
    let mut filter = PlacementFilter::new(wood, contents);
    // Either all the copies of a site stand or none does, so that the wood is symmetric.
    for copy in &sites.copies {
        let position = |site: &Site| copy.transform_point(site.original);
        let Some(area) = Area::from_points(found.iter().map(position)).intersection(ground.grid.area())
        else {
            continue;
        };
        let mut obstacles = sites.candidates.obstacles(area, contents);
        for patch in ground.grid.patches_in(obstacles.search_area(area)) {
            let props = ground.props(patch)?;
            let counts =
                |prop: &&PlacedProp| prop.owner.and_then(|owner| is_earlier.get(&owner)) != Some(&false);
            props.iter().filter(counts).for_each(|prop| obstacles.add(prop));
        }
        let mut fitting = Vec::new();
        for site in found {
            let at = position(&site);
            if !ground.grid.contains(at)
                || obstacles.has_room(at, site.radius) && filter.is_safe(at, site.radius, ground)?
            {
                fitting.push(site);
            }
        }
        found = fitting;
    }
    let mut props = Vec::new();
    for Site { prop, original, thresholds, .. } in found {
        if ground.grid.contains(prop.at)
            && filter.is_in_mask(ground.grid.nearest_point(original), thresholds[1], ground)?
        {
            props.push(prop);
        }
    }
    Ok(props)
}

/// The patches in which a wood may have to answer the `disturbed` ones: within its spacing of them, and at their copies.
fn affected_patches(wood: &Wood, disturbed: &Patches, grid: Grid) -> Patches {
    let bounds = wood.bounds();
    let reach = (f64::from(wood.spacing) - PATCH_METRES).max(0.0);
    let mut affected = Patches::new();
    let is_near = |(coord, _): &(&TileCoord, _)| {
        grid.stores_tile(**coord) && coord.area().expanded(reach).intersection(bounds).is_some()
    };
    for (&coord, &patches) in disturbed.iter().filter(is_near) {
        if reach == 0.0 && wood.symmetry.is_none() {
            affected.insert(coord, patches);
            continue;
        }
        let area = patches.indices().map(|index| coord.patch(index).area()).reduce(Area::union);
        for copy in Symmetry::copies_of(wood.symmetry) {
            area.into_iter()
                .for_each(|area| add_area(copy.transform_area(area.expanded(reach)), grid, &mut affected));
        }
    }
    affected
}

/// Forgets that the props at a wood's sites were removed by hand.
fn forget_felled(wood: &Wood, transaction: &mut Transaction) -> Result<()> {
    let models = transaction.contents.models.clone();
    let sites = Sites::new(wood, &models);
    for coord in wood
        .bounds()
        .intersection(transaction.contents.grid().area())
        .into_iter()
        .flat_map(TileCoord::covering)
    {
        let props = transaction.props(coord)?;
        for site in if !props.felled.is_empty() { sites.in_area(coord.area()) } else { Default::default() } {
            if props.felled.contains(&site.prop.id) && transaction.allows(site.prop.patch()) {
                transaction.props_mut(coord)?.felled.remove(&site.prop.id);
            }
        }
    }
    Ok(())
}

/// Brings the props of every wood up to date with what has changed since `before`, and those of the `forced` woods with
/// everything.
pub(in crate::edit) fn refresh(
    before: &Contents,
    forced: &BTreeSet<ShapeId>,
    transaction: &mut Transaction,
) -> Result<()> {
    let contents = transaction.contents.clone();
    let grid = contents.grid();
    if before.woods.list().is_empty() && contents.woods.list().is_empty() {
        return Ok(());
    }
    for gone in before.woods.list().iter().filter(|old| contents.woods.get(old.id).is_none()) {
        forget_felled(gone, transaction)?;
        for coord in gone.bounds().intersection(grid.area()).into_iter().flat_map(TileCoord::covering) {
            transaction.set_owned_props(gone.id, coord, PatchSet::ALL, Vec::new())?;
        }
    }
    let reaches =
        Vec::from_iter(contents.woods.list().iter().map(|wood| wood.bounds().expanded(wood.spacing.into())));
    let mut disturbed = disturbed_patches(before, &reaches, transaction)?;
    for wood in contents.woods.list().iter().filter(|wood| !contents.layers.is_hidden(wood.layer)) {
        let old = before.woods.get(wood.id);
        let mut due = affected_patches(wood, &disturbed, grid);
        if let Some(added) =
            old.and_then(|old| added_strokes(old, wood)).filter(|_| !forced.contains(&wood.id))
        {
            forget_felled(&added, transaction)?;
            add_area(added.bounds(), grid, &mut due);
        } else if forced.contains(&wood.id)
            || before.layers.is_hidden(wood.layer)
            || old.is_none_or(|old| !old.has_same_props(wood))
        {
            old.into_iter().chain([wood]).for_each(|wood| add_area(wood.bounds(), grid, &mut due));
        }
        if due.is_empty() {
            continue;
        }
        contents.require(&[MapPart::Lava, MapPart::Pours, MapPart::Splines])?;
        let sites = Sites::new(wood, &contents.models);
        let due = Vec::from_iter(due);
        for batch in due.chunks(TILES_PER_BATCH) {
            transaction.progress.check_cancelled()?;
            let grown = batch
                .par_iter()
                .map(|&(coord, patches)| standing_props(wood, &sites, coord, patches, transaction));
            for (&(coord, patches), props) in batch.iter().zip(grown.collect::<Result<Vec<_>>>()?) {
                add_around(
                    coord,
                    transaction.set_owned_props(wood.id, coord, patches, props)?,
                    1,
                    &mut disturbed,
                );
            }
        }
    }
    Ok(())
}

/// The props that the woods which the edit may change could have in a patch, at their full density.
pub(in crate::edit) fn erasable_sites(patch: PatchCoord, transaction: &Transaction) -> Vec<PlacedProp> {
    let contents = &transaction.contents;
    let is_erasable = |wood: &&Wood| {
        [BASE_LAYER, wood.layer].contains(&transaction.layer)
            && contents.layers.is_editable(wood.layer)
            && !wood.hidden
            && wood.bounds().intersection(patch.area()).is_some()
    };
    let woods = contents.woods.list().iter().filter(|_| transaction.allows(patch)).filter(is_erasable);
    woods
        .flat_map(|wood| Sites::new(wood, &contents.models).in_area(patch.area()))
        .map(|site| site.prop)
        .filter(|prop| prop.patch() == patch)
        .collect()
}
