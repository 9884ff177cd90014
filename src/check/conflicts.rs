//! Merges that are not finished.

use std::path::PathBuf;

use super::{Cure, Problem, Subject, counted, files};
use crate::lava::Area;
use crate::store::{Part, TileFile};
use crate::vcs;
use crate::world::{
    Conflict, Contents, Dispute, Item, ItemId, PatchCoord, Region, Rival, Sheet, Tile, TileCoord,
};

/// One tile's share of the conflicts. Those of the land may go on in the next tile.
#[derive(Default)]
pub(super) struct Contested {
    /// Each with the bits of all its samples.
    patches: Vec<(PatchCoord, u8)>,
    props: Vec<Problem>,
}

fn story(name: &str, [has_ours, has_theirs]: [bool; 2]) -> String {
    match (has_ours, has_theirs) {
        (false, _) => format!("conflict: we removed {name}, and they changed it"),
        (_, false) => format!("conflict: we changed {name}, and they removed it"),
        _ => format!("conflict: both sides changed {name}"),
    }
}

impl Contested {
    pub fn has_land(&self) -> bool {
        !self.patches.is_empty()
    }

    pub fn is_any(&self) -> bool {
        self.has_land() || !self.props.is_empty()
    }

    pub fn in_tile(coord: TileCoord, tile: &Tile, contents: &Contents) -> Self {
        let contested = tile.disputes.iter().flat_map(|dispute| &dispute.contested);
        let patches =
            contested.map(|(&index, bits)| (coord.patch(index), bits.iter().fold(0, |all, bits| all | bits)));
        let props = tile.contested_props().map(|(id, versions)| {
            let prop = versions.iter().flatten().next();
            let name = prop.map_or("a prop".into(), |prop| {
                format!("the prop {:?}", contents.models.name_of(prop.model))
            });
            let (near, places) =
                (prop.map_or(coord.centre(), |prop| prop.at), versions.iter().flatten().map(|prop| prop.at));
            let area = Area::around(places.chain([near])).grown(4.0);
            Problem::error(TileFile::Props.name(coord), story(&name, versions.map(|prop| prop.is_some())))
                .at(near)
                .cured(Cure::Choose(Conflict::Prop { id, near }, Some(area)))
        });
        Self { patches: patches.collect(), props: props.collect() }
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
        Problem::error(
            TileFile::Land.name(TileCoord::containing(at)),
            format!("conflict: both sides {did} {size} here"),
        )
        .at(contents.grid().nearest_point(at))
        .cured(Cure::Choose(Conflict::Land { at }, Some(region.area())))
    });
    let items = contents.rivals.iter().map(|rival @ Rival { id, theirs }| {
        let versions = Vec::from_iter(rival.versions(contents));
        let story = story(
            &versions.first().map_or("an item".into(), Item::name),
            [contents.item(id).is_some(), theirs.is_some()],
        );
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
        Problem::error(Part::holding(id).name(), story)
            .at(versions.first().and_then(Item::place))
            .cured(Cure::Choose(Conflict::Item(id.clone()), area))
    });
    land.chain(tiles.iter().flat_map(|tile| tile.props.clone())).chain(items).collect()
}

pub(super) fn in_version_control(subject: &Subject) -> Vec<Problem> {
    let Some((system, names)) = subject.root.as_deref().and_then(vcs::unmerged) else { return Vec::new() };
    let problem = |name: PathBuf| {
        let message = format!("{system} has it down as in conflict; run `caldera vcs resolve` on the map");
        Problem::error(&name, message).at(files::place_of(&name, subject)).cured(Cure::Merge)
    };
    names.into_iter().map(problem).collect()
}
