//! Merges that are not finished.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{MapToCheck, Problem, QuickFix, files, pluralise};
use crate::bake::MapSource;
use crate::error::{Error, Result};
use crate::lava::Area;
use crate::store::folder::FOLDERS;
use crate::store::{MapFile, TileFileKind, is_half_saved};
use crate::vcs;
use crate::world::{
    Conflict, Contents, Item, ItemConflict, ItemId, MapPart, PatchCoord, PatchRegion, PropId, Sheet, Tile,
    TileConflict, TileCoord,
};

/// One tile's share of the conflicts. Those of the land may go on in the next tile.
#[derive(Default)]
pub(super) struct TileConflictSummary {
    /// Each with the bits of all its samples.
    patches: Vec<(PatchCoord, u8)>,
    /// Each with whether this tile is its home, which has all its versions.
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
        // That is one conflict, of its own kind.
        if tile.has_work_outside(coord, contents.grid()) {
            return Self { is_cropped: true, ..Self::default() };
        }
        let contested = tile.conflicts.iter().flat_map(|dispute| &dispute.mask);
        let patches =
            contested.map(|(&index, bits)| (coord.patch(index), bits.iter().fold(0, |all, bits| all | bits)));
        let props = tile.conflicted_props().map(|(id, versions)| {
            let rival = tile.props.as_ref().ok().and_then(|props| props.conflicts.get(&id));
            let prop = versions.iter().chain(rival.map(|rival| &rival.base)).flatten().next();
            let name = prop.map_or("a prop".into(), |prop| {
                format!("the prop {:?}", contents.models.name_of(prop.model))
            });
            let at = prop.map_or(coord.centre(), |prop| prop.at);
            let area =
                Area::from_points(versions.iter().flatten().map(|prop| prop.at).chain([at])).expanded(4.0);
            let near = if TileCoord::containing(at) == coord { at } else { coord.centre() };
            let problem = Problem::conflict(
                TileFileKind::Props.name(coord),
                conflict_message(&name, versions.map(|prop| prop.is_some())),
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
            let has = |bit: fn(Sheet) -> u8| Sheet::BOTH.iter().any(|&sheet| bits & bit(sheet) != 0);
            let did = match [TileConflict::heights_bit, TileConflict::paint_bit].map(has) {
                [true, true] => "sculpted and painted",
                [true, false] => "sculpted",
                _ => "painted",
            };
            let (at, size) = (region.central_position(), pluralise(region.0.len(), "patch"));
            Problem::conflict(
                TileFileKind::Land.name(TileCoord::containing(at)),
                format!("both sides {did} {size} here"),
            )
            .at(contents.grid().nearest_point(at))
            .with_fix(QuickFix::ResolveConflict(Conflict::Land { at }, Some(region.area())))
        });
    // Settling a road or river settles its lava and its bed, so it comes first.
    let (splines, others): (Vec<_>, Vec<_>) =
        contents.conflicts.iter().partition(|rival| matches!(rival.id, ItemId::Spline(_)));
    let of_rivers = splines.iter().flat_map(|rival| rival.versions(contents)).flat_map(|item| match item {
        Item::Spline(spline) => spline.shapes,
        _ => Vec::new(),
    });
    let of_rivers = HashSet::<ItemId>::from_iter(of_rivers.map(ItemId::Shape));
    let item = |rival @ ItemConflict { id, theirs, .. }: &ItemConflict| {
        let (versions, story) = match rival.river(contents) {
            Some(river) => {
                let river = Item::Spline(river.clone());
                let story = conflict_message(&format!("the lava of {}", river.name()), [true; 2]);
                (vec![river], story)
            }
            None => {
                let versions = Vec::from_iter(rival.versions(contents));
                let name = versions.first().map_or("an item".into(), Item::name);
                (versions, conflict_message(&name, [contents.item(id).is_some(), theirs.is_some()]))
            }
        };
        let story = if *id == ItemId::Bounds {
            story + "; land that either cropped away does not come back"
        } else {
            story
        };
        let area = versions
            .iter()
            .filter_map(Item::area)
            .reduce(Area::union)
            .and_then(|area| area.intersection(contents.grid().area()));
        Problem::conflict(MapPart::containing(id).file_name(), story)
            .at(versions.first().and_then(Item::position))
            .with_fix(QuickFix::ResolveConflict(Conflict::Item(id.clone()), area))
    };
    let props = || tiles.iter().flat_map(|tile| &tile.props);
    let at_home = HashSet::<_>::from_iter(props().filter(|prop| prop.1).map(|prop| prop.0));
    let props =
        props().filter(|(id, is_home, _)| *is_home || !at_home.contains(id)).map(|prop| prop.2.clone());
    let mut chains = HashSet::new();
    let others = others.into_iter().filter(|rival| {
        !of_rivers.contains(&rival.id) && rival.river_group(contents).is_none_or(|chain| chains.insert(chain))
    });
    splines.iter().copied().map(item).chain(land).chain(props).chain(others.map(item)).collect()
}

fn tiles_with_work_outside(MapSource { contents, tiles }: MapSource) -> impl Iterator<Item = TileCoord> {
    tiles.all_with_content().into_iter().filter(move |&coord| tiles.has_work_outside(coord, contents.grid()))
}

/// Work that one side did on land which the other side cropped away, and the conflicts of props whose home was cropped.
pub(super) fn cropped_conflicts(subject: &MapToCheck) -> Vec<Problem> {
    let grid = subject.contents.grid();
    let problem = |coord: TileCoord| {
        let tile = subject.tiles.load_uncached(coord).ok()?;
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
        let story = match tile.side_out_of_bounds(coord, grid) {
            Some(0) => format!("we worked on {work} in a tile that they cropped; ours grows the map again"),
            Some(_) => format!("they worked on {work} in a tile that we cropped; theirs grows the map again"),
            None => {
                format!("a cropped tile holds work on {work}; ours drops it, and theirs grows the map again")
            }
        };
        let (file, at) = (if is_land { TileFileKind::Land } else { TileFileKind::Props }, coord.centre());
        let problem = Problem::conflict(file.name(coord), story).at(grid.nearest_point(at));
        let area = Area::from_points([coord, coord.offset(1, 1)].map(TileCoord::south_west));
        Some(problem.with_fix(QuickFix::ResolveConflict(Conflict::Cropped { at }, Some(area))))
    };
    let cropped = subject.tiles.all_with_content().into_iter().filter(|&coord| !grid.stores_tile(coord));
    let homes = cropped.filter_map(|coord| {
        Some(TileConflictSummary::in_tile(
            coord,
            &*subject.tiles.load_uncached(coord).ok()?,
            &subject.contents,
        ))
    });
    let props = homes.flat_map(|home| home.props).map(|prop| prop.2);
    tiles_with_work_outside(subject.source()).filter_map(problem).chain(props).collect()
}

/// Refuses a map that holds only one side's version of something, or half of a save. It decodes no tile on the map.
/// `root` is the map's folder, and `override_by` says how to go on all the same.
pub(crate) fn require_no_conflicts(source: MapSource, root: Option<&Path>, override_by: &str) -> Result<()> {
    let refuse = |name: &Path, fault: &str| {
        let path = root.unwrap_or(Path::new("")).join(name);
        Err(Error::new(format_args!("{fault}; mend that first, or {override_by}")).in_file(&path))
    };
    if root.is_some_and(is_half_saved) {
        return refuse(MapPart::Header.file_name().as_ref(), "the map was copied or committed half saved");
    }
    let in_tile = |coord| Some(source.tiles.file_in_conflict(coord)?.name(coord));
    let is_of_the_map = |name: &PathBuf| {
        MapFile::from_relative_path(name).is_some() || FOLDERS.map(Path::new).contains(&name.as_path())
    };
    let name =
        (source.contents.conflicts.first().map(|rival| MapPart::containing(&rival.id).file_name().into()))
            .or_else(|| source.tiles.all_with_content().into_iter().find_map(in_tile))
            .or_else(|| tiles_with_work_outside(source).next().map(|coord| TileFileKind::Land.name(coord)))
            .or_else(|| vcs::unmerged(root?)?.1.into_iter().find(is_of_the_map));
    name.map_or(Ok(()), |name| refuse(&name, "a merge has left a conflict that is not settled"))
}

pub(super) fn unmerged_files(subject: &MapToCheck) -> Vec<Problem> {
    let Some((system, names)) = subject.root.as_deref().and_then(vcs::unmerged) else { return Vec::new() };
    let problem = |name: PathBuf| {
        let message = format!("{system} has it down as in conflict; run `caldera vcs resolve` on the map");
        Problem::error(&name, message)
            .at(files::position_of_file(&name, subject))
            .with_fix(QuickFix::VcsResolve)
    };
    names.into_iter().map(problem).collect()
}
