//! Reports unresolved merge conflicts.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::files;
use super::inputs::MapToCheck;
use super::problem::{Problem, QuickFix, pluralise};
use crate::error::{Error, Result};
use crate::lava::Area;
use crate::store::folder::FOLDERS;
use crate::store::{MapFile, MapSource, TileFileKind, is_half_saved};
use crate::vcs;
use crate::world::{
    Channel, Conflict, Contents, Item, ItemConflict, ItemId, MapPart, PatchCoord, PatchRegion, PropId, Tile,
    TileCoord,
};

/// The conflicts in one tile. A terrain conflict may continue into the next tile.
#[derive(Default)]
pub(super) struct TileConflictSummary {
    /// Each conflicted patch, with the union of its samples' conflict bits.
    patches: Vec<(PatchCoord, u8)>,
    /// Each conflicted prop, with whether this is its owning tile, which holds all its versions.
    props: Vec<(PropId, bool, Problem)>,
    is_cropped: bool,
}

fn conflict_message(name: &str, [has_ours, has_theirs]: [bool; 2]) -> String {
    match (has_ours, has_theirs) {
        (false, _) => format!("we removed {name}, and they changed it"),
        (_, false) => format!("we changed {name}, and they removed it"),
        _ => format!("both sides changed {name}"),
    }
}

impl TileConflictSummary {
    pub fn has_land(&self) -> bool {
        !self.patches.is_empty()
    }

    pub fn has_any(&self) -> bool {
        self.has_land() || !self.props.is_empty() || self.is_cropped
    }

    pub fn in_tile(coord: TileCoord, tile: &Tile, contents: &Contents) -> Self {
        // Work outside the map's bounds counts as a single conflict, which `cropped_conflicts` reports.
        if tile.has_work_outside(coord, contents.grid()) {
            return Self { is_cropped: true, ..Self::default() };
        }
        let masks = tile.conflicts.iter().flat_map(|conflict| &conflict.mask);
        let patches =
            masks.map(|(&index, bits)| (coord.patch(index), bits.iter().fold(0, |all, bits| all | bits)));
        let props = tile.conflicted_props().map(|(id, versions)| {
            let conflict = tile.props.as_ref().ok().and_then(|props| props.conflicts.get(&id));
            let prop = versions.iter().chain(conflict.map(|conflict| &conflict.base)).flatten().next();
            let name = prop.map_or("a prop".into(), |prop| {
                format!("the prop {:?}", contents.models.name_of(prop.model))
            });
            let at = prop.map_or(coord.centre(), |prop| prop.at);
            let area =
                Area::from_points(versions.iter().flatten().map(|prop| prop.at).chain([at])).expanded(4.0);
            let near = if TileCoord::containing(at) == coord { at } else { coord.centre() };
            let problem = Problem::conflict(
                TileFileKind::Props.name(coord),
                conflict_message(&name, versions.each_ref().map(Option::is_some)),
            )
            .at(contents.grid().nearest_point(at))
            .with_fix(QuickFix::ResolveConflict(Conflict::Prop { id, near }, Some(area)));
            (id, prop.is_some_and(|prop| prop.home_tile() == coord), problem)
        });
        Self { patches: patches.collect(), props: props.collect(), is_cropped: false }
    }
}

pub(super) fn conflict_problems<'a>(
    tiles: impl Iterator<Item = &'a TileConflictSummary>,
    contents: &Contents,
) -> Vec<Problem> {
    let tiles = Vec::from_iter(tiles);
    let patches = || tiles.iter().flat_map(|tile| &tile.patches);
    let land = PatchRegion::connected_components(patches().map(|(patch, _)| *patch).collect())
        .into_iter()
        .map(|region| {
            let bits =
                patches().filter(|(patch, _)| region.0.contains(patch)).fold(0, |all, (_, bits)| all | bits);
            let height_bits = Channel::Ground.conflict_bit() | Channel::Underside.conflict_bit();
            let verb = match (bits & height_bits != 0, bits & !height_bits != 0) {
                (true, true) => "sculpted and painted",
                (true, false) => "sculpted",
                (false, _) => "painted",
            };
            let at = region.central_position();
            let size = pluralise(region.0.len(), "patch");
            Problem::conflict(
                TileFileKind::Land.name(TileCoord::containing(at)),
                format!("both sides {verb} {size} here"),
            )
            .at(contents.grid().nearest_point(at))
            .with_fix(QuickFix::ResolveConflict(Conflict::Land { at }, Some(region.area())))
        });
    // Resolving a road or river also resolves its lava and its carved terrain, so splines come first.
    let (splines, others): (Vec<_>, Vec<_>) =
        contents.conflicts.iter().partition(|conflict| matches!(conflict.id, ItemId::Spline(_)));
    let river_shapes =
        splines.iter().flat_map(|conflict| conflict.versions(contents)).flat_map(|item| match item {
            Item::Spline(spline) => spline.shapes,
            _ => Vec::new(),
        });
    let river_shapes = HashSet::<ItemId>::from_iter(river_shapes.map(ItemId::Shape));
    let item = |conflict @ ItemConflict { id, theirs, .. }: &ItemConflict| {
        let (versions, message) = match conflict.river(contents) {
            Some(river) => {
                let river = Item::Spline(river.clone());
                let message = conflict_message(&format!("the lava of {}", river.name()), [true; 2]);
                (vec![river], message)
            }
            None => {
                let versions = Vec::from_iter(conflict.versions(contents));
                let name = versions.first().map_or("an item".into(), Item::name);
                (versions, conflict_message(&name, [contents.item(id).is_some(), theirs.is_some()]))
            }
        };
        let message = if *id == ItemId::Bounds {
            message + "; land that either cropped away does not come back"
        } else {
            message
        };
        let area = versions
            .iter()
            .filter_map(Item::area)
            .reduce(Area::union)
            .and_then(|area| area.intersection(contents.grid().area()));
        Problem::conflict(MapPart::containing(id).file_name(), message)
            .at(versions.first().and_then(Item::position))
            .with_fix(QuickFix::ResolveConflict(Conflict::Item(id.clone()), area))
    };
    let props = || tiles.iter().flat_map(|tile| &tile.props);
    let at_home = HashSet::<_>::from_iter(props().filter(|prop| prop.1).map(|prop| prop.0));
    let props =
        props().filter(|(id, is_home, _)| *is_home || !at_home.contains(id)).map(|prop| prop.2.clone());
    let mut seen_groups = HashSet::new();
    let others = others.into_iter().filter(|conflict| {
        !river_shapes.contains(&conflict.id)
            && conflict.river_group(contents).is_none_or(|group| seen_groups.insert(group))
    });
    splines.iter().copied().map(item).chain(land).chain(props).chain(others.map(item)).collect()
}

fn tiles_with_work_outside(MapSource { contents, tiles }: MapSource) -> impl Iterator<Item = TileCoord> {
    tiles.all_with_content().into_iter().filter(move |&coord| tiles.has_work_outside(coord, contents.grid()))
}

/// Reports edits to terrain that the other side cropped away, and conflicts of props whose owning tile was cropped.
pub(super) fn cropped_conflicts(map: &MapToCheck) -> Vec<Problem> {
    let grid = map.contents.grid();
    let problem = |coord: TileCoord| {
        let tile = map.tiles.load_uncached(coord).ok()?;
        let is_land = !tile.conflicts.is_empty() || tile.has_land_outside(coord, grid);
        let props = tile.props.iter().flat_map(|props| props.iter().map(|prop| prop.id));
        let props = HashSet::<_>::from_iter(
            props.chain(tile.conflicted_props_outside(coord, grid).map(|(_, prop)| prop.id)),
        )
        .len();
        let work = match (is_land, props) {
            (_, 0) => "the land".into(),
            (true, _) => format!("the land and {}", pluralise(props, "prop")),
            _ => pluralise(props, "prop"),
        };
        let message = match tile.side_out_of_bounds(coord, grid) {
            Some(0) => format!("we worked on {work} in a tile that they cropped; ours grows the map again"),
            Some(_) => format!("they worked on {work} in a tile that we cropped; theirs grows the map again"),
            None => {
                format!("a cropped tile holds work on {work}; ours drops it, and theirs grows the map again")
            }
        };
        let file = if is_land { TileFileKind::Land } else { TileFileKind::Props };
        let at = coord.centre();
        let problem = Problem::conflict(file.name(coord), message).at(grid.nearest_point(at));
        let area = Area::from_points([coord, coord.offset(1, 1)].map(TileCoord::south_west));
        Some(problem.with_fix(QuickFix::ResolveConflict(Conflict::Cropped { at }, Some(area))))
    };
    let cropped = map.tiles.all_with_content().into_iter().filter(|&coord| !grid.stores_tile(coord));
    let homes = cropped.filter_map(|coord| {
        Some(TileConflictSummary::in_tile(coord, &*map.tiles.load_uncached(coord).ok()?, &map.contents))
    });
    let props = homes.flat_map(|home| home.props).map(|prop| prop.2);
    tiles_with_work_outside(map.source()).filter_map(problem).chain(props).collect()
}

/// Fails if the map has an unresolved conflict or is half saved. Decodes no tile within the map's bounds. `root` is the
/// map's folder, and `override_by` tells the user how to continue anyway.
pub(crate) fn require_no_conflicts(source: MapSource, root: Option<&Path>, override_by: &str) -> Result<()> {
    let refuse = |name: &Path, fault: &str| {
        let path = root.unwrap_or(Path::new("")).join(name);
        Err(Error::new(format_args!("{fault}; fix that first, or {override_by}")).in_file(&path))
    };
    if root.is_some_and(is_half_saved) {
        return refuse(MapPart::Header.file_name().as_ref(), "the map was copied or committed half saved");
    }
    let in_tile = |coord| Some(source.tiles.file_in_conflict(coord)?.name(coord));
    let is_map_file = |name: &PathBuf| {
        MapFile::from_relative_path(name).is_some() || FOLDERS.map(Path::new).contains(&name.as_path())
    };
    let name = (source
        .contents
        .conflicts
        .first()
        .map(|conflict| MapPart::containing(&conflict.id).file_name().into()))
    .or_else(|| source.tiles.all_with_content().into_iter().find_map(in_tile))
    .or_else(|| tiles_with_work_outside(source).next().map(|coord| TileFileKind::Land.name(coord)))
    .or_else(|| vcs::unmerged(root?)?.1.into_iter().find(is_map_file));
    match name {
        Some(name) => refuse(&name, "a merge has left an unresolved conflict"),
        None => Ok(()),
    }
}

pub(super) fn unmerged_files(map: &MapToCheck) -> Vec<Problem> {
    let Some((system, names)) = map.root.as_deref().and_then(vcs::unmerged) else { return Vec::new() };
    let problem = |name: PathBuf| {
        let message = format!("{system} marks it as conflicted; run `caldera vcs resolve` on the map");
        Problem::error(&name, message).at(files::position_of_file(&name, map)).with_fix(QuickFix::VcsResolve)
    };
    names.into_iter().map(problem).collect()
}
