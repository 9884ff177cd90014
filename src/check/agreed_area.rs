//! Checks that a contractor's copy of a map differs from its base only inside the agreed area.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::diff;
use super::inputs::{AgreedArea, MapToCheck, TileToCheck};
use super::problem::{Problem, pluralise};
use crate::edit::WORK_AREA_MARGIN;
use crate::error::Result;
use crate::lava::Area;
use crate::store::{TileFileKind, folder, text};
use crate::world::{Channel, EntryKey, ItemChange, MapPart, Sheet, Tile, TileDirtyMask, TilePart, WorkArea};

/// The largest height change allowed at the area's border, in metres.
const MAX_BORDER_STEP: f32 = 0.5;

impl TileToCheck<'_> {
    /// Returns this tile in the base map, and the agreed area left unbounded where it meets the map's edge.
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
    MapToCheck { contents, agreed_area, unreadable_files, .. }: &MapToCheck,
) -> Vec<Problem> {
    let Some(AgreedArea { base, area }) = agreed_area else { return Vec::new() };
    let problem = |change: ItemChange| {
        let position = change.versions().find_map(|item| item.position());
        let fault = if position.is_some() {
            "reaches outside the agreed area"
        } else {
            "belongs to the whole map, not to the agreed area"
        };
        Problem::error(
            MapPart::containing(&change.id).file_name(),
            format!("{} was {}, and {fault}", change.name(), change.verb()),
        )
        .at(position)
    };
    let changes = ItemChange::between(&base.contents, contents).into_iter().filter(|change| {
        let part = MapPart::containing(&change.id);
        !unreadable_files.contains(&part)
            && contents.require(&[part]).and(base.contents.require(&[part])).is_ok()
    });
    changes.filter(|change| !change.is_within(*area, base.contents.grid())).map(problem).collect()
}

/// Reports a changed `.gitattributes`, which could turn merging off for everybody once it is accepted.
pub(super) fn changed_gitattributes(MapToCheck { root, agreed_area, .. }: &MapToCheck) -> Vec<Problem> {
    let name = ".gitattributes";
    let lines = |root: Option<&Path>| {
        Some(Vec::from_iter(text::decode(&folder::read(root?, name).ok()??).lines().map(str::to_owned)))
    };
    let differs = lines(agreed_area.as_ref().and_then(|agreed| agreed.base.root()))
        .zip(lines(root.as_deref()))
        .is_some_and(|(base, submitted)| base != submitted);
    if !differs {
        return Vec::new();
    }
    vec![Problem::error(name, "it was changed, and belongs to the whole map, not to the agreed area")]
}

pub(super) fn changes_outside(target: &TileToCheck) -> Result<Vec<Problem>> {
    let &TileToCheck { coord, tile, ground, .. } = target;
    let Some((base, area)) = target.base_tile_and_area() else { return Ok(Vec::new()) };
    let [land, props] = TileFileKind::BOTH.map(|file| file.name(coord));
    let centre = ground.grid.nearest_point(coord.centre());
    let base = match base.and_then(|base| base.props.clone().map(|_| base)) {
        Ok(base) => base,
        Err(cause) => {
            return Ok(vec![
                Problem::error(land, format!("there is nothing to compare it with: {cause}")).at(centre),
            ]);
        }
    };
    let outside = |file, what: &str, positions: Vec<DVec2>, noun| {
        let message = format!("{what} changed outside the agreed area: {}", pluralise(positions.len(), noun));
        let furthest =
            positions.into_iter().max_by(|&a, &b| area.distance(a).total_cmp(&area.distance(b)))?;
        Some(Problem::error(file, message).at(furthest))
    };
    // The finished land does not show what was done on a hidden layer.
    let hidden = BTreeSet::from_iter([&*base, tile].into_iter().flat_map(|tile| {
        let is_hidden = |key: &EntryKey| {
            tile.stack
                .as_ref()
                .and_then(|stack| stack.layers.get(&key.layer))
                .is_some_and(|blend| blend.opacity == 0.0)
        };
        tile.entries().map(|(key, _)| key).filter(is_hidden)
    }));
    let land_problems = Channel::all().filter_map(|channel| {
        let lands = hidden.iter().map(|&key| [base.land_of(key), tile.land_of(key)]).chain([[&*base, tile]]);
        let samples = lands.flat_map(|lands| diff::changed_samples(channel, lands, coord));
        let samples = BTreeSet::from_iter(samples.map(|(sample, _)| sample.to_array()));
        let positions = samples.into_iter().map(|sample| ground.grid.position(sample.into()));
        outside(
            &land,
            channel.name(),
            positions.filter(|&position| !area.contains(position)).collect(),
            "sample",
        )
    });
    let moved = diff::changed_props([&base, tile]).into_iter();
    let props_outside = moved.filter_map(|versions| {
        versions.into_iter().flatten().map(|prop| prop.at).find(|&at| !area.contains(at))
    });
    let mut problems =
        Vec::from_iter(land_problems.chain(outside(&props, "props", props_outside.collect(), "prop")));
    // Invisible data is checked per tile: it may change only in tiles that the area overlaps.
    let dirty = TileDirtyMask::between(&base, tile);
    if problems.is_empty()
        && (dirty.has(TilePart::SplineDeltas) || dirty.has(TilePart::UnknownSections))
        && area.intersection(coord.area()).is_none()
    {
        problems
            .push(Problem::error(&land, "the tile's metadata changed outside the agreed area").at(centre));
    }
    Ok(problems)
}

pub(super) fn steps_at_the_border(target: &TileToCheck) -> Result<Vec<Problem>> {
    let grid = target.ground.grid;
    let is_near = |agreed: &AgreedArea| agreed.area.intersection(target.coord.area()).is_some();
    if !target.map.agreed_area.as_ref().is_some_and(is_near) {
        return Ok(Vec::new());
    }
    let Some((base, area)) = target.base_tile_and_area() else { return Ok(Vec::new()) };
    let is_at_border = |&(sample, _): &(IVec2, f32)| {
        let position = grid.position(sample);
        (0.0..=WORK_AREA_MARGIN).contains(&(position - area.min).min(area.max - position).min_element())
    };
    let base = base?;
    let problem = |channel: Channel| {
        let steps = diff::changed_samples(channel, [&base, target.tile], target.coord).filter(is_at_border);
        let (sample, metres) = steps
            .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
            .filter(|step| step.1.abs() > MAX_BORDER_STEP)?;
        let message = format!(
            "{} has a step of {:.1} m at the border of the agreed area",
            channel.name(),
            metres.abs()
        );
        Some(Problem::error(TileFileKind::Land.name(target.coord), message).at(grid.position(sample)))
    };
    Ok(Sheet::BOTH.map(Channel::heights).into_iter().filter_map(problem).collect())
}
