//! Props that stand badly, lack a model, or share an id.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::{MapToCheck, Problem, TileToCheck, pluralise};
use crate::assets::props::{self, PlacementInfo};
use crate::edit::{Edit, SetProp};
use crate::error::Result;
use crate::store::TileFileKind;
use crate::world::{MapPart, ModelKey, PlacedProp, PropAlignment, PropId, TileCoord};

/// The metres of air that may show under a prop, and under a building's corner.
const MAX_GAP: f64 = 0.5;
const MAX_CORNER_GAP: f64 = 2.0;
/// The share of its height that the ground may hide.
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
    fn of(prop: &PlacedProp, site: &TileToCheck) -> Result<Option<Self>> {
        let (contents, scale, offset) = (&site.map.contents, f64::from(prop.scale), f64::from(prop.offset));
        let habit = PlacementInfo::of(prop.model, &contents.models);
        // A bridge is meant to cross lava or a chasm, and a cave to lie under the ground.
        if habit.tunnel.is_some() || matches!(prop.stance, PropAlignment::Spanning(_)) {
            return Ok(None);
        }
        let ([low, high], column) = (
            site.model_bounds[&prop.model].map(|corner| f64::from(corner.z) * scale),
            site.ground.column(prop.at)?,
        );
        let (foot, lava) =
            (column.top + offset, contents.lava.lava_shape_at(prop.at, column.support_height(), 0.0));
        let [least, most] = habit.footprint.map(|corner| corner.as_dvec2() * scale);
        let corners = [least, most, least.with_x(most.x), most.with_x(least.x)]
            .into_iter()
            .filter(|_| habit.needs_ground_fit());
        let rise = |corner: DVec2| Ok(site.ground.height(prop.at + prop.heading().rotate(corner))? - foot);
        let rises: Vec<f64> = corners.map(rise).collect::<Result<_>>()?;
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

    /// What is said of it, and its cure with what that is called.
    fn message_and_fix(self) -> (&'static str, &'static str, fn(&PlacedProp) -> Edit) {
        fn changed(prop: &PlacedProp) -> SetProp {
            SetProp { id: prop.id, near: Some(prop.at), offset: Some(0.0), ..SetProp::default() }
        }
        let grounded = |prop: &PlacedProp| Edit::SetProp(changed(prop));
        let levelled = |prop: &PlacedProp| Edit::SetProp(SetProp { fit_ground: true, ..changed(prop) });
        match self {
            Self::InLava => ("in lava", "Remove", removal),
            Self::WithoutLand => ("floating where there is no land", "Remove", removal),
            Self::Floating => ("floating above the ground", "Set Down", grounded),
            Self::Buried => ("buried", "Dig Up", grounded),
            Self::InASlope => ("buried in a slope", "Level the Ground", levelled),
            Self::Overhanging => ("floating at a corner, over a slope", "Level the Ground", levelled),
        }
    }
}

/// A tile's props with one fault are one problem.
pub(super) fn misplaced(site: &TileToCheck) -> Result<Vec<Problem>> {
    let mut faulty: BTreeMap<PlacementFault, Vec<&PlacedProp>> = BTreeMap::new();
    for prop in site.tile.props.iter().flat_map(|props| props.iter()) {
        if let Ok(Some(fault)) = PlacementFault::of(prop, site) {
            faulty.entry(fault).or_default().push(prop);
        }
    }
    let problem = |(fault, props): (PlacementFault, Vec<&PlacedProp>)| {
        let ((state, cure, edit), name) =
            (fault.message_and_fix(), site.map.contents.models.name_of(props[0].model));
        let message = match props.len() {
            1 => format!("the prop {name:?} is {state}"),
            count => format!("{count} props are {state}"),
        };
        Problem::warning(TileFileKind::Props.name(site.coord), message)
            .at(props[0].at)
            .fixed_by(cure, Edit::together(props.into_iter().map(edit)))
    };
    Ok(faulty.into_iter().map(problem).collect())
}

pub(super) fn without_a_model(
    &TileToCheck { map: subject, coord, tile, .. }: &TileToCheck,
) -> Result<Vec<Problem>> {
    let all = || tile.props.iter().flat_map(|props| props.iter());
    let used: BTreeSet<ModelKey> = all()
        .map(|prop| prop.model)
        .filter(|_| !subject.unreadable_files.contains(&MapPart::Models))
        .collect();
    let problem = |model: ModelKey| {
        let props = Vec::from_iter(all().filter(|prop| prop.model == model));
        let message =
            format!("the model {model:?}, of {}, is missing from models.ron", pluralise(props.len(), "prop"));
        Problem::error(TileFileKind::Props.name(coord), message)
            .at(props[0].at)
            .fixed_by("Remove", Edit::together(props.into_iter().map(removal)))
            .restorable_in(subject.root.as_deref())
    };
    Ok(used
        .into_iter()
        .filter(|model| !props::keys(&subject.contents.models).any(|key| key == *model))
        .map(problem)
        .collect())
}

/// Two sides that move one prop to different tiles leave it in both. Within one file, reading it says so.
pub(super) fn duplicate_ids<'a>(
    tiles: impl Iterator<Item = (TileCoord, &'a [PropId])> + Clone,
    subject: &MapToCheck,
) -> Vec<Problem> {
    let mut ids = Vec::from_iter(tiles.clone().flat_map(|(_, ids)| ids.iter().copied()));
    ids.sort_unstable();
    let twice: BTreeSet<PropId> =
        ids.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
    let (mut first_homes, mut problems) = (BTreeMap::new(), Vec::new());
    for (coord, ids) in tiles.filter(|(_, ids)| ids.iter().any(|id| twice.contains(id))) {
        let Ok(props) = subject.tiles.load_uncached(coord).and_then(|tile| tile.props.clone()) else {
            continue;
        };
        for prop in ids.iter().filter(|id| twice.contains(id)).filter_map(|&id| props.get(id)) {
            let first = *first_homes.entry(prop.id).or_insert(coord);
            let message = format!("the id \"{}\" is used twice: also in the tile {first}", prop.id);
            let problem = Problem::error(TileFileKind::Props.name(coord), message).at(prop.at);
            problems.extend((first != coord).then(|| problem.fixed_by("Remove This One", removal(prop))));
        }
    }
    problems
}
