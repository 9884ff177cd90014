//! Reports looks that are used but not listed, and pours that no longer fit their ground.

use super::inputs::MapToCheck;
use super::problem::Problem;
use crate::edit::{self, Edit, SetPour};
use crate::lava::{Pour, ShapeId, Vent};
use crate::world::{Contents, MapObject, MapPart};

/// Gives the map's own look to all the lava that has this one.
fn use_own_look_for(look: ShapeId, contents: &Contents) -> Option<Edit> {
    let ids = contents
        .lava
        .iter()
        .filter(|placed| placed.shape.look == Some(look))
        .map(|placed| placed.id)
        .collect();
    let pours = contents.pours.list().iter().filter(|pour| pour.look == Some(look));
    let of_pour = |pour: &Pour| {
        Edit::SetPour(SetPour { pour: pour.id.to_string(), look: Some(String::new()), ..SetPour::default() })
    };
    Edit::together([Edit::UseLook { ids, look: String::new() }].into_iter().chain(pours.map(of_pour)))
}

pub(super) fn missing_looks(
    MapToCheck { contents, unreadable_files, root, .. }: &MapToCheck,
) -> Vec<Problem> {
    if contents.require(&[MapPart::Looks]).is_err() || unreadable_files.contains(&MapPart::Looks) {
        return Vec::new();
    }
    let problem = |look: ShapeId| {
        let shape = contents.lava.iter().find(|placed| placed.shape.look == Some(look));
        let pour = contents.pours.list().iter().find(|pour| pour.look == Some(look));
        let part = if shape.is_some() { MapPart::Lava } else { MapPart::Pours };
        Problem::error(
            part.file_name(),
            format!("lava uses the look \"{look}\", which looks.ron does not list"),
        )
        .at(shape.map(|placed| placed.shape.centre).or(pour.map(|pour| pour.vent.at)))
        .fixed_by("Use the Map's Look", use_own_look_for(look, contents))
        .restorable_in(root.as_deref())
    };
    contents.missing_looks().into_iter().map(problem).collect()
}

pub(super) fn pours(map: &MapToCheck) -> Vec<Problem> {
    let file = MapPart::Pours.file_name();
    let problem = |pour: &Pour| {
        let name = pour.describe();
        let problem = if edit::is_stale(pour, map.ground(), &map.contents).ok()? {
            Problem::warning(file, format!("the ground under {name} has changed since it was poured"))
                .fixed_by("Pour Again", Edit::PourAgain)
        } else if pour.flow.as_ref()?.is_cut_short {
            let limit = Vent::MAX_AREA as f64 / 1e6;
            Problem::warning(
                file,
                format!("{name} stops early, because it has spread over the limit of {limit} km²"),
            )
        } else if pour.flow.as_ref()?.area.is_none() && !map.lava_query().is_on_land(pour.vent.at).ok()? {
            Problem::warning(file, format!("{name} has no land under its vent"))
                .fixed_by("Delete the Pour", Edit::RemovePour(pour.id.to_string()))
        } else {
            return None;
        };
        Some(problem.at(map.contents.grid().nearest_point(pour.vent.at)))
    };
    map.contents.pours.list().iter().filter_map(problem).collect()
}
