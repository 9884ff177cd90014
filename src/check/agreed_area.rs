//! Whether a delivery has kept to the area that was agreed.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::diff::{self, DiffChannel};
use super::{MapToCheck, Problem, TileToCheck, pluralise};
use crate::edit::WORK_AREA_MARGIN;
use crate::error::Result;
use crate::lava::Area;
use crate::store::{Document, TileFileKind, folder, text};
use crate::world::{ItemChange, MapPart, Tile, TileDirtyMask, WorkArea};

/// The metres by which the land at the border may have moved.
const MAX_BORDER_STEP: f32 = 0.5;

#[derive(Clone)]
pub(crate) struct AgreedArea {
    /// The map as it was handed out.
    pub base: Arc<Document>,
    pub area: Area,
}

impl TileToCheck<'_> {
    /// The tile as it was, and the area without the sides that are the map's edge.
    fn base_tile_and_area(&self) -> Option<(Result<Arc<Tile>>, Area)> {
        let AgreedArea { base, area } =
            self.map.agreed_area.as_ref().filter(|agreed| agreed.base.tiles.step == self.tile.step())?;
        Some((
            base.tiles.load_uncached(self.coord),
            WorkArea::unbounded_at_map_edges(*area, self.ground.grid),
        ))
    }
}

pub(super) fn items_outside(
    MapToCheck { contents, agreed_area: agreement, unreadable_files: unread, .. }: &MapToCheck,
) -> Vec<Problem> {
    let Some(AgreedArea { base, area }) = agreement else { return Vec::new() };
    let problem = |change: ItemChange| {
        let place = change.versions().find_map(|item| item.position());
        let fault = if place.is_some() {
            "reaches outside the agreed area"
        } else {
            "belongs to the whole map, not to the agreed area"
        };
        Problem::error(
            MapPart::containing(&change.id).file_name(),
            format!("{} was {}, and {fault}", change.name(), change.verb()),
        )
        .at(place)
    };
    let changes = ItemChange::between(&base.contents, contents).into_iter().filter(|change| {
        let part = MapPart::containing(&change.id);
        !unread.contains(&part) && contents.require(&[part]).and(base.contents.require(&[part])).is_ok()
    });
    changes.filter(|change| !change.is_within(*area, base.contents.grid())).map(problem).collect()
}

/// Taken in with a delivery, other settings could turn merging off for everybody.
pub(super) fn changed_gitattributes(
    MapToCheck { root, agreed_area: agreement, .. }: &MapToCheck,
) -> Vec<Problem> {
    let name = ".gitattributes";
    let lines = |root: Option<&Path>| {
        Some(Vec::from_iter(text::decode(&folder::read(root?, name).ok()??).lines().map(str::to_owned)))
    };
    let differs = lines(agreement.as_ref().and_then(|agreed| agreed.base.root()))
        .zip(lines(root.as_deref()))
        .is_some_and(|(base, own)| base != own);
    Vec::from_iter(differs.then(|| {
        Problem::error(name, "it was changed, and belongs to the whole map, not to the agreed area")
    }))
}

pub(super) fn changes_outside(site: &TileToCheck) -> Result<Vec<Problem>> {
    let (&TileToCheck { coord, tile, ground, .. }, Some((base, area))) = (site, site.base_tile_and_area())
    else {
        return Ok(Vec::new());
    };
    let ([land, props], centre) =
        (TileFileKind::BOTH.map(|file| file.name(coord)), ground.grid.nearest_point(coord.centre()));
    let base = match base.and_then(|base| base.props.clone().map(|_| base)) {
        Ok(base) => base,
        Err(cause) => {
            return Ok(vec![
                Problem::error(land, format!("there is nothing to compare it with: {cause}")).at(centre),
            ]);
        }
    };
    let outside = |file, what: &str, places: Vec<DVec2>, noun| {
        let message = format!("{what} changed outside the agreed area: {}", pluralise(places.len(), noun));
        let furthest = places.into_iter().max_by(|&a, &b| area.distance(a).total_cmp(&area.distance(b)))?;
        Some(Problem::error(file, message).at(furthest))
    };
    let of_land = DiffChannel::ALL.into_iter().filter_map(|aspect| {
        let places = diff::changed_samples(aspect, [&base, tile], coord)
            .map(|(sample, _)| ground.grid.position(sample));
        outside(&land, aspect.name(), places.filter(|&place| !area.contains(place)).collect(), "sample")
    });
    let moved = diff::changed_props([&base, tile]).into_iter();
    let strayed = moved.filter_map(|versions| {
        versions.into_iter().flatten().map(|prop| prop.at).find(|&at| !area.contains(at))
    });
    let mut problems = Vec::from_iter(of_land.chain(outside(&props, "props", strayed.collect(), "prop")));
    // What nobody can see is held only to the tiles that the area reaches.
    let unseen = TileDirtyMask::between(&base, tile);
    if problems.is_empty()
        && (unseen.spline_deltas || unseen.unknown_sections)
        && area.intersection(coord.area()).is_none()
    {
        problems.push(Problem::error(&land, "the tile's records changed outside the agreed area").at(centre));
    }
    Ok(problems)
}

pub(super) fn steps_at_the_border(site: &TileToCheck) -> Result<Vec<Problem>> {
    let grid = site.ground.grid;
    let is_near = |agreed: &AgreedArea| agreed.area.intersection(site.coord.area()).is_some();
    let Some((base, area)) =
        site.map.agreed_area.as_ref().is_some_and(is_near).then(|| site.base_tile_and_area()).flatten()
    else {
        return Ok(Vec::new());
    };
    let is_at_border = |&(sample, _): &(IVec2, f32)| {
        let place = grid.position(sample);
        (0.0..=WORK_AREA_MARGIN).contains(&(place - area.min).min(area.max - place).min_element())
    };
    let base = base?;
    let problem = |aspect: DiffChannel| {
        let steps = diff::changed_samples(aspect, [&base, site.tile], site.coord).filter(is_at_border);
        let (sample, metres) = steps
            .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
            .filter(|step| step.1.abs() > MAX_BORDER_STEP)?;
        let message =
            format!("{} has a step of {:.1} m at the border of the agreed area", aspect.name(), metres.abs());
        Some(Problem::error(TileFileKind::Land.name(site.coord), message).at(grid.position(sample)))
    };
    Ok([DiffChannel::Ground, DiffChannel::Underside].into_iter().filter_map(problem).collect())
}
