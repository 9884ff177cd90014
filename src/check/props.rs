//! Reports props that are badly placed, lack a model, or share an id.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::inputs::{MapToCheck, TileToCheck};
use super::problem::{Problem, pluralise};
use crate::assets::props::{self, PlacementInfo};
use crate::edit::{Edit, SetProp};
use crate::error::Result;
use crate::store::TileFileKind;
use crate::world::{MapPart, ModelKey, PlacedProp, PropAlignment, PropId, TileCoord};

/// The largest gap allowed under a prop, and under a building's corner, in metres.
const MAX_GAP: f64 = 0.5;
const MAX_CORNER_GAP: f64 = 2.0;
/// The largest fraction of a prop's height that may be under the ground.
const MAX_BURIED_FRACTION: f64 = 0.6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PlacementFault {
    InLava,
    WithoutLand,
    Floating,
    Buried,
    Overhanging,
    InASlope,
}

fn removal(prop: &PlacedProp) -> Edit {
    Edit::RemoveProp { id: prop.id, near: Some(prop.at) }
}

impl PlacementFault {
    fn of(prop: &PlacedProp, target: &TileToCheck) -> Result<Option<Self>> {
        let contents = &target.map.contents;
        let scale = f64::from(prop.scale);
        let offset = f64::from(prop.offset);
        let info = PlacementInfo::of(prop.variant(), &contents.models);
        // A bridge is meant to cross lava or a chasm, and a cave to lie under the ground.
        if info.tunnel.is_some() || matches!(prop.stance, PropAlignment::Spanning(_)) {
            return Ok(None);
        }
        let [low, high] = target.model_bounds[&prop.variant()].map(|corner| f64::from(corner.z) * scale);
        let column = target.ground.column(prop.at)?;
        let foot = column.top + offset;
        let lava = contents.lava.lava_shape_at(prop.at, column.support_height(), 0.0);
        let [min, max] = info.footprint.map(|corner| corner.as_dvec2() * scale);
        let corners = [min, max, min.with_x(max.x), max.with_x(min.x)];
        let rise = |corner: DVec2| Ok(target.ground.height(prop.at + prop.heading().rotate(corner))? - foot);
        let rises: Vec<f64> = if info.needs_ground_fit() {
            corners.into_iter().map(rise).collect::<Result<_>>()?
        } else {
            Vec::new()
        };
        let faults = [
            (
                Self::InLava,
                lava.is_some_and(|lava| foot <= lava.shape.pose(0.0).level.unwrap_or(column.top + MAX_GAP)),
            ),
            (Self::WithoutLand, !column.is_solid()),
            (Self::Floating, offset.min(offset + low) > MAX_GAP),
            (Self::Buried, -offset > MAX_BURIED_FRACTION * high.max(MAX_GAP)),
            (Self::InASlope, rises.iter().any(|&rise| rise > MAX_BURIED_FRACTION * high)),
            (Self::Overhanging, rises.iter().any(|&rise| -rise > MAX_CORNER_GAP * scale)),
        ];
        Ok(faults.into_iter().find(|fault| fault.1).map(|fault| fault.0))
    }

    /// Returns the fault's description, its quick fix's label, and a function that makes the fix.
    fn message_and_fix(self) -> (&'static str, &'static str, fn(&PlacedProp) -> Edit) {
        fn changed(prop: &PlacedProp) -> SetProp {
            SetProp { id: prop.id, near: Some(prop.at), offset: Some(0.0), ..SetProp::default() }
        }
        let grounded = |prop: &PlacedProp| Edit::SetProp(changed(prop));
        let levelled = |prop: &PlacedProp| Edit::SetProp(SetProp { fit_ground: true, ..changed(prop) });
        match self {
            Self::InLava => ("in lava", "Remove", removal),
            Self::WithoutLand => ("floating where there is no land", "Remove", removal),
            Self::Floating => ("floating above the ground", "Snap to Ground", grounded),
            Self::Buried => ("buried", "Snap to Ground", grounded),
            Self::InASlope => ("buried in a slope", "Level the Ground", levelled),
            Self::Overhanging => ("floating at a corner, over a slope", "Level the Ground", levelled),
        }
    }
}

/// Reports one problem for each kind of fault, covering all of the tile's props that have it.
pub(super) fn misplaced(target: &TileToCheck) -> Result<Vec<Problem>> {
    let mut faulty: BTreeMap<PlacementFault, Vec<&PlacedProp>> = BTreeMap::new();
    for prop in target.tile.props.iter().flat_map(|props| props.iter()) {
        if let Ok(Some(fault)) = PlacementFault::of(prop, target) {
            faulty.entry(fault).or_default().push(prop);
        }
    }
    let problem = |(fault, props): (PlacementFault, Vec<&PlacedProp>)| {
        let (state, label, edit) = fault.message_and_fix();
        let name = target.map.contents.models.name_of(props[0].model);
        let message = match props.len() {
            1 => format!("the prop {name:?} is {state}"),
            count => format!("{count} props are {state}"),
        };
        Problem::warning(TileFileKind::Props.name(target.coord), message)
            .at(props[0].at)
            .fixed_by(label, Edit::together(props.into_iter().map(edit)))
    };
    Ok(faulty.into_iter().map(problem).collect())
}

pub(super) fn without_a_model(&TileToCheck { map, coord, tile, .. }: &TileToCheck) -> Result<Vec<Problem>> {
    if map.unreadable_files.contains(&MapPart::Models) {
        return Ok(Vec::new());
    }
    let all = || tile.props.iter().flat_map(|props| props.iter());
    let used: BTreeSet<ModelKey> = all().map(|prop| prop.model).collect();
    let problem = |model: ModelKey| {
        let props = Vec::from_iter(all().filter(|prop| prop.model == model));
        let message =
            format!("the model {model:?}, of {}, is missing from models.ron", pluralise(props.len(), "prop"));
        Problem::error(TileFileKind::Props.name(coord), message)
            .at(props[0].at)
            .fixed_by("Remove", Edit::together(props.into_iter().map(removal)))
            .restorable_in(map.root.as_deref())
    };
    Ok(used
        .into_iter()
        .filter(|model| !props::keys(&map.contents.models).any(|key| key == *model))
        .map(problem)
        .collect())
}

/// Reports ids that occur in two tiles, as when both sides of a merge move a prop to different tiles. Duplicates within
/// one file are reported when it is read.
pub(super) fn duplicate_ids<'a>(
    tiles: impl Iterator<Item = (TileCoord, &'a [PropId])> + Clone,
    map: &MapToCheck,
) -> Vec<Problem> {
    let mut ids = Vec::from_iter(tiles.clone().flat_map(|(_, ids)| ids.iter().copied()));
    ids.sort_unstable();
    let duplicates: BTreeSet<PropId> =
        ids.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
    let mut first_tiles = BTreeMap::new();
    let mut problems = Vec::new();
    for (coord, ids) in tiles.filter(|(_, ids)| ids.iter().any(|id| duplicates.contains(id))) {
        let Ok(props) = map.tiles.load_uncached(coord).and_then(|tile| tile.props.clone()) else {
            continue;
        };
        for prop in ids.iter().filter(|id| duplicates.contains(id)).filter_map(|&id| props.get(id)) {
            let first = *first_tiles.entry(prop.id).or_insert(coord);
            if first != coord {
                let message = format!("the id \"{}\" is used twice: also in the tile {first}", prop.id);
                let problem = Problem::error(TileFileKind::Props.name(coord), message).at(prop.at);
                problems.push(problem.fixed_by("Remove This One", removal(prop)));
            }
        }
    }
    problems
}
