//! Map validation and diffing. `caldera check` and the Problems panel share the validators.

mod agreed_area;
mod budgets;
mod conflicts;
mod diff;
mod diff_image;
mod files;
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

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

pub(crate) use agreed_area::AgreedArea;
pub(crate) use conflicts::require_no_conflicts;
pub(crate) use diff::MapDiff;
pub(crate) use diff_image::diff_image;
pub(crate) use problem::{Problem, QuickFix, Severity, pluralise};
pub(crate) use tile_text::describe_tile;
pub(crate) use validation::MapValidation;

use crate::bake::MapSource;
use crate::error::Result;
use crate::store::{Document, TileCache};
use crate::world::{Contents, Ground, LavaQuery, MapPart, ModelKey, Tile, TileCoord};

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

const MAP_VALIDATORS: [MapValidator; 5] = [
    files::damaged_files,
    materials::named_but_missing,
    spawns::unsafe_spawns,
    budgets::check_map_budgets,
    agreed_area::items_outside,
];

const TILE_VALIDATORS: [TileValidator; 10] = [
    materials::unlisted,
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

/// A map to check, saved or not.
#[derive(Clone)]
pub(crate) struct MapToCheck {
    pub contents: Contents,
    pub tiles: Arc<TileCache>,
    pub root: Option<PathBuf>,
    pub agreed_area: Option<AgreedArea>,
    /// The files that prevent the map from opening. Items that they would list are not reported as missing.
    pub unreadable_files: Vec<MapPart>,
}

impl MapToCheck {
    pub fn of(document: &Document) -> Self {
        Self {
            contents: document.contents.clone(),
            tiles: document.tiles.clone(),
            root: document.root().map(Path::to_owned),
            agreed_area: None,
            unreadable_files: Vec::new(),
        }
    }

    fn ground(&self) -> Ground<'_> {
        Ground::new(self.contents.grid(), &*self.tiles)
    }

    fn source(&self) -> MapSource<'_> {
        MapSource { contents: &self.contents, tiles: &self.tiles }
    }

    fn lava_query(&self) -> LavaQuery<'_> {
        LavaQuery { ground: self.ground(), shapes: &self.contents.lava }
    }
}

/// One tile of a [`MapToCheck`].
struct TileToCheck<'a> {
    map: &'a MapToCheck,
    coord: TileCoord,
    tile: &'a Tile,
    /// Covers this tile and its neighbours.
    ground: Ground<'a>,
    /// The bounding box (min, max) of each model that the tile's props use.
    model_bounds: &'a HashMap<ModelKey, [Vec3; 2]>,
}

#[cfg(test)]
mod tests;
