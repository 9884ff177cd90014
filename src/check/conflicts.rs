//! Merges that are not finished.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Cure, Problem, Subject, counted, files};
use crate::bake::Source;
use crate::error::{Error, Result};
use crate::lava::Area;
use crate::store::folder::FOLDERS;
use crate::store::{MapFile, TileFile, is_half_saved};
use crate::vcs;
use crate::world::{
    Conflict, Contents, Dispute, Item, ItemId, Part, PatchCoord, PropId, Region, Rival, Sheet, Tile,
    TileCoord,
};

/// One tile's share of the conflicts. Those of the land may go on in the next tile.
#[derive(Default)]
pub(super) struct Contested {
    /// Each with the bits of all its samples.
    patches: Vec<(PatchCoord, u8)>,
    /// Each with whether this tile is its home, which has all its versions.
    props: Vec<(PropId, bool, Problem)>,
    is_cropped: bool,
}

fn story(name: &str, [has_ours, has_theirs]: [bool; 2]) -> String {
    match (has_ours, has_theirs) {
        (false, _) => format!("we removed {name}, and they changed it"),
        (_, false) => format!("we changed {name}, and they removed it"),
        _ => format!("both sides changed {name}"),
    }
}

impl Contested {
    pub fn has_land(&self) -> bool {
        !self.patches.is_empty()
    }

    pub fn is_any(&self) -> bool {
        self.has_land() || !self.props.is_empty() || self.is_cropped
    }

    pub fn in_tile(coord: TileCoord, tile: &Tile, contents: &Contents) -> Self {
        // That is one conflict, of its own kind.
        if tile.has_work_outside(coord, contents.grid()) {
            return Self { is_cropped: true, ..Self::default() };
        }
        let contested = tile.disputes.iter().flat_map(|dispute| &dispute.contested);
        let patches =
            contested.map(|(&index, bits)| (coord.patch(index), bits.iter().fold(0, |all, bits| all | bits)));
        let props = tile.contested_props().map(|(id, versions)| {
            let rival = tile.props.as_ref().ok().and_then(|props| props.rivals.get(&id));
            let prop = versions.iter().chain(rival.map(|rival| &rival.base)).flatten().next();
            let name = prop.map_or("a prop".into(), |prop| {
                format!("the prop {:?}", contents.models.name_of(prop.model))
            });
            let at = prop.map_or(coord.centre(), |prop| prop.at);
            let area = Area::around(versions.iter().flatten().map(|prop| prop.at).chain([at])).grown(4.0);
            let near = if TileCoord::containing(at) == coord { at } else { coord.centre() };
            let problem = Problem::conflict(
                TileFile::Props.name(coord),
                story(&name, versions.map(|prop| prop.is_some())),
            )
            .at(contents.grid().nearest_point(at))
            .cured(Cure::Choose(Conflict::Prop { id, near }, Some(area)));
            (id, prop.is_some_and(|prop| prop.home() == coord), problem)
        });
        Self { patches: patches.collect(), props: props.collect(), is_cropped: false }
    }
}

pub(super) fn listed<'a>(tiles: impl Iterator<Item = &'a Contested>, contents: &Contents) -> Vec<Problem> {
    let tiles = Vec::from_iter(tiles);
    let patches = || tiles.iter().flat_map(|tile| &tile.patches);
    let land = Region::all_among(patches().map(|(patch, _)| *patch).collect()).into_iter().map(|region| {
        let bits =
            patches().filter(|(patch, _)| region.0.contains(patch)).fold(0, |all, (_, bits)| all | bits);
        let has = |bit: fn(Sheet) -> u8| Sheet::BOTH.iter().any(|&sheet| bits & bit(sheet) != 0);
        let did = match [Dispute::heights_bit, Dispute::paint_bit].map(has) {
            [true, true] => "sculpted and painted",
            [true, false] => "sculpted",
            _ => "painted",
        };
        let (at, size) = (region.heart(), counted(region.0.len(), "patch"));
        Problem::conflict(
            TileFile::Land.name(TileCoord::containing(at)),
            format!("both sides {did} {size} here"),
        )
        .at(contents.grid().nearest_point(at))
        .cured(Cure::Choose(Conflict::Land { at }, Some(region.area())))
    });
    // Settling a road or river settles its lava and its bed, so it comes first.
    let (splines, others): (Vec<_>, Vec<_>) =
        contents.rivals.iter().partition(|rival| matches!(rival.id, ItemId::Spline(_)));
    let of_rivers = splines.iter().flat_map(|rival| rival.versions(contents)).flat_map(|item| match item {
        Item::Spline(spline) => spline.shapes,
        _ => Vec::new(),
    });
    let of_rivers = HashSet::<ItemId>::from_iter(of_rivers.map(ItemId::Shape));
    let item = |rival @ Rival { id, theirs, .. }: &Rival| {
        let (versions, story) = match rival.river(contents) {
            Some(river) => {
                let river = Item::Spline(river.clone());
                let story = story(&format!("the lava of {}", river.name()), [true; 2]);
                (vec![river], story)
            }
            None => {
                let versions = Vec::from_iter(rival.versions(contents));
                let name = versions.first().map_or("an item".into(), Item::name);
                (versions, story(&name, [contents.item(id).is_some(), theirs.is_some()]))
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
            .and_then(|area| area.overlap(contents.grid().area()));
        Problem::conflict(Part::holding(id).name(), story)
            .at(versions.first().and_then(Item::place))
            .cured(Cure::Choose(Conflict::Item(id.clone()), area))
    };
    let props = || tiles.iter().flat_map(|tile| &tile.props);
    let at_home = HashSet::<_>::from_iter(props().filter(|prop| prop.1).map(|prop| prop.0));
    let props =
        props().filter(|(id, is_home, _)| *is_home || !at_home.contains(id)).map(|prop| prop.2.clone());
    let mut chains = HashSet::new();
    let others = others.into_iter().filter(|rival| {
        !of_rivers.contains(&rival.id) && rival.chain(contents).is_none_or(|chain| chains.insert(chain))
    });
    splines.iter().copied().map(item).chain(land).chain(props).chain(others.map(item)).collect()
}

fn tiles_with_work_outside(Source { contents, tiles }: Source) -> impl Iterator<Item = TileCoord> {
    tiles.all_with_content().into_iter().filter(move |&coord| tiles.has_work_outside(coord, contents.grid()))
}

/// Work that one side did on land which the other side cropped away, and the conflicts of props whose home was cropped.
pub(super) fn off_the_map(subject: &Subject) -> Vec<Problem> {
    let grid = subject.contents.grid();
    let problem = |coord: TileCoord| {
        let tile = subject.tiles.glance(coord).ok()?;
        let is_land = !tile.disputes.is_empty() || tile.has_land_outside(coord, grid);
        let props = tile.props.iter().flat_map(|props| props.iter().map(|prop| prop.id));
        let props = HashSet::<_>::from_iter(
            props.chain(tile.contested_outside(coord, grid).map(|(_, prop)| prop.id)),
        )
        .len();
        let work = match (is_land, props) {
            (_, 0) => "the land".into(),
            (true, _) => format!("the land and {}", counted(props, "prop")),
            _ => counted(props, "prop"),
        };
        let story = match tile.side_off_the_map(coord, grid) {
            Some(0) => format!("we worked on {work} in a tile that they cropped; ours grows the map again"),
            Some(_) => format!("they worked on {work} in a tile that we cropped; theirs grows the map again"),
            None => {
                format!("a cropped tile holds work on {work}; ours drops it, and theirs grows the map again")
            }
        };
        let (file, at) = (if is_land { TileFile::Land } else { TileFile::Props }, coord.centre());
        let problem = Problem::conflict(file.name(coord), story).at(grid.nearest_point(at));
        let area = Area::around([coord, coord.offset(1, 1)].map(TileCoord::south_west));
        Some(problem.cured(Cure::Choose(Conflict::Cropped { at }, Some(area))))
    };
    let cropped = subject.tiles.all_with_content().into_iter().filter(|&coord| !grid.stores_tile(coord));
    let homes = cropped.filter_map(|coord| {
        Some(Contested::in_tile(coord, &*subject.tiles.glance(coord).ok()?, &subject.contents))
    });
    let props = homes.flat_map(|home| home.props).map(|prop| prop.2);
    tiles_with_work_outside(subject.source()).filter_map(problem).chain(props).collect()
}

/// Refuses a map that holds only one side's version of something, or half of a save. It decodes no tile on the map.
/// `root` is the map's folder, and `override_by` says how to go on all the same.
pub(crate) fn require_settled(source: Source, root: Option<&Path>, override_by: &str) -> Result<()> {
    let refuse = |name: &Path, fault: &str| {
        let path = root.unwrap_or(Path::new("")).join(name);
        Err(Error::new(format_args!("{fault}; mend that first, or {override_by}")).in_file(&path))
    };
    if root.is_some_and(is_half_saved) {
        return refuse(Part::Header.name().as_ref(), "the map was copied or committed half saved");
    }
    let in_tile = |coord| Some(source.tiles.file_in_conflict(coord)?.name(coord));
    let is_of_the_map =
        |name: &PathBuf| MapFile::named(name).is_some() || FOLDERS.map(Path::new).contains(&name.as_path());
    let name = (source.contents.rivals.first().map(|rival| Part::holding(&rival.id).name().into()))
        .or_else(|| source.tiles.all_with_content().into_iter().find_map(in_tile))
        .or_else(|| tiles_with_work_outside(source).next().map(|coord| TileFile::Land.name(coord)))
        .or_else(|| vcs::unmerged(root?)?.1.into_iter().find(is_of_the_map));
    name.map_or(Ok(()), |name| refuse(&name, "a merge has left a conflict that is not settled"))
}

pub(super) fn in_version_control(subject: &Subject) -> Vec<Problem> {
    let Some((system, names)) = subject.root.as_deref().and_then(vcs::unmerged) else { return Vec::new() };
    let problem = |name: PathBuf| {
        let message = format!("{system} has it down as in conflict; run `caldera vcs resolve` on the map");
        Problem::error(&name, message).at(files::place_of(&name, subject)).cured(Cure::Merge)
    };
    names.into_iter().map(problem).collect()
}
