//! Whether a delivery has kept to the area that was agreed.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::diff::{self, Aspect};
use super::{Problem, Site, Subject, counted};
use crate::edit::UNTOUCHED_RIM;
use crate::error::Result;
use crate::lava::Area;
use crate::store::{Document, TileFile, folder, text};
use crate::world::{ItemChange, Part, Tile, Touched, WorkArea};

/// The metres by which the land at the border may have moved.
const MOST_STEP: f32 = 0.5;

#[derive(Clone)]
pub(crate) struct Agreement {
    /// The map as it was handed out.
    pub base: Arc<Document>,
    pub area: Area,
}

impl Site<'_> {
    /// The tile as it was, and the area without the sides that are the map's edge.
    fn agreed(&self) -> Option<(Result<Arc<Tile>>, Area)> {
        let Agreement { base, area } =
            self.subject.agreement.as_ref().filter(|agreed| agreed.base.tiles.step == self.tile.step())?;
        Some((base.tiles.glance(self.coord), WorkArea::opened(*area, self.ground.grid)))
    }
}

pub(super) fn items_outside(Subject { contents, agreement, unread, .. }: &Subject) -> Vec<Problem> {
    let Some(Agreement { base, area }) = agreement else { return Vec::new() };
    let problem = |change: ItemChange| {
        let place = change.versions().find_map(|item| item.place());
        let fault = if place.is_some() {
            "reaches outside the agreed area"
        } else {
            "belongs to the whole map, not to the agreed area"
        };
        Problem::error(
            Part::holding(&change.id).name(),
            format!("{} was {}, and {fault}", change.name(), change.verb()),
        )
        .at(place)
    };
    let changes = ItemChange::between(&base.contents, contents).into_iter().filter(|change| {
        let part = Part::holding(&change.id);
        !unread.contains(&part) && contents.require(&[part]).and(base.contents.require(&[part])).is_ok()
    });
    changes.filter(|change| !change.keeps_within(*area, base.contents.grid())).map(problem).collect()
}

/// Taken in with a delivery, other settings could turn merging off for everybody.
pub(super) fn settings_of_git(Subject { root, agreement, .. }: &Subject) -> Vec<Problem> {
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

pub(super) fn changes_outside(site: &Site) -> Result<Vec<Problem>> {
    let (&Site { coord, tile, ground, .. }, Some((base, area))) = (site, site.agreed()) else {
        return Ok(Vec::new());
    };
    let ([land, props], centre) =
        (TileFile::BOTH.map(|file| file.name(coord)), ground.grid.nearest_point(coord.centre()));
    let base = match base.and_then(|base| base.props.clone().map(|_| base)) {
        Ok(base) => base,
        Err(cause) => {
            return Ok(vec![
                Problem::error(land, format!("there is nothing to compare it with: {cause}")).at(centre),
            ]);
        }
    };
    let outside = |file, what: &str, places: Vec<DVec2>, noun| {
        let message = format!("{what} changed outside the agreed area: {}", counted(places.len(), noun));
        let furthest = places.into_iter().max_by(|&a, &b| area.distance(a).total_cmp(&area.distance(b)))?;
        Some(Problem::error(file, message).at(furthest))
    };
    let of_land = Aspect::ALL.into_iter().filter_map(|aspect| {
        let places =
            diff::samples(aspect, [&base, tile], coord).map(|(sample, _)| ground.grid.position(sample));
        outside(&land, aspect.name(), places.filter(|&place| !area.contains(place)).collect(), "sample")
    });
    let moved = diff::props([&base, tile]).into_iter();
    let strayed = moved.filter_map(|versions| {
        versions.into_iter().flatten().map(|prop| prop.at).find(|&at| !area.contains(at))
    });
    let mut problems = Vec::from_iter(of_land.chain(outside(&props, "props", strayed.collect(), "prop")));
    // What nobody can see is held only to the tiles that the area reaches.
    let unseen = Touched::between(&base, tile);
    if problems.is_empty() && (unseen.traces || unseen.foreign) && area.overlap(coord.area()).is_none() {
        problems.push(Problem::error(&land, "the tile's records changed outside the agreed area").at(centre));
    }
    Ok(problems)
}

pub(super) fn steps_at_the_border(site: &Site) -> Result<Vec<Problem>> {
    let grid = site.ground.grid;
    let is_near = |agreed: &Agreement| agreed.area.overlap(site.coord.area()).is_some();
    let Some((base, area)) =
        site.subject.agreement.as_ref().is_some_and(is_near).then(|| site.agreed()).flatten()
    else {
        return Ok(Vec::new());
    };
    let is_at_border = |&(sample, _): &(IVec2, f32)| {
        let place = grid.position(sample);
        (0.0..=UNTOUCHED_RIM).contains(&(place - area.min).min(area.max - place).min_element())
    };
    let base = base?;
    let problem = |aspect: Aspect| {
        let steps = diff::samples(aspect, [&base, site.tile], site.coord).filter(is_at_border);
        let (sample, metres) =
            steps.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).filter(|step| step.1.abs() > MOST_STEP)?;
        let message =
            format!("{} has a step of {:.1} m at the border of the agreed area", aspect.name(), metres.abs());
        Some(Problem::error(TileFile::Land.name(site.coord), message).at(grid.position(sample)))
    };
    Ok([Aspect::Ground, Aspect::Underside].into_iter().filter_map(problem).collect())
}
