//! Map validation and diffing. `caldera check` and the Problems panel share the validators.

mod agreed_area;
mod budgets;
mod conflicts;
mod diff;
pub(super) mod diff_image;
pub(crate) mod fairness;
mod files;
mod inputs;
mod lava;
mod layers;
mod materials;
mod problem;
mod props;
mod roads;
mod routes;
mod seams;
mod spawns;
mod spikes;
mod tile_text;
mod validation;

pub(crate) use conflicts::require_no_conflicts;
pub(crate) use diff::MapDiff;
pub(crate) use diff_image::diff_image;
use inputs::TileToCheck;
pub(crate) use inputs::{AgreedArea, MapToCheck};
pub(crate) use problem::{Problem, QuickFix, Severity, pluralise};
pub(crate) use tile_text::describe_tile;
pub(crate) use validation::MapValidation;

use crate::error::Result;

type MapValidator = fn(&MapToCheck) -> Vec<Problem>;
/// A validator that cannot read a neighbouring tile reports nothing, since that tile gets a problem of its own.
type TileValidator = fn(&TileToCheck) -> Result<Vec<Problem>>;

const FOLDER_VALIDATORS: [MapValidator; 6] = [
    conflicts::unmerged_files,
    conflicts::cropped_conflicts,
    files::half_saved,
    files::stray_files,
    files::attachments,
    agreed_area::changed_gitattributes,
];

const MAP_VALIDATORS: [MapValidator; 8] = [
    files::damaged_files,
    materials::named_but_missing,
    lava::missing_looks,
    lava::pours,
    spawns::unsafe_spawns,
    spawns::markers_off_the_map,
    budgets::check_map_budgets,
    agreed_area::items_outside,
];

const TILE_VALIDATORS: [TileValidator; 11] = [
    materials::unlisted,
    layers::unlisted,
    materials::over_the_limit,
    spikes::spikes_and_pits,
    seams::cliffs,
    props::without_a_model,
    props::misplaced,
    roads::obstructed,
    budgets::check_tile_budgets,
    agreed_area::changes_outside,
    agreed_area::steps_at_the_border,
];

#[cfg(test)]
mod tests;
