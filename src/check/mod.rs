//! Whether a map is fit to accept, and how two maps differ. `check` and the Problems panel share the validators.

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

pub(crate) use agreed_area::Agreement;
pub(crate) use conflicts::require_settled;
pub(crate) use diff::Difference;
pub(crate) use diff_image::picture_of;
pub(crate) use problem::{Cure, Problem, Severity, counted};
pub(crate) use tile_text::describe_tile;
pub(crate) use validation::Inspection;

use crate::bake::Source;
use crate::error::Result;
use crate::store::{Document, TileCache};
use crate::world::{Contents, Ground, ModelKey, Part, Stage, Tile, TileCoord};

type Validator = fn(&Subject) -> Vec<Problem>;
/// One that cannot read a neighbour says nothing; that tile has a problem of its own.
type TileValidator = fn(&Site) -> Result<Vec<Problem>>;

const OF_THE_FOLDER: [Validator; 6] = [
    conflicts::in_version_control,
    conflicts::off_the_map,
    files::half_saved,
    files::strays,
    files::attachments,
    agreed_area::settings_of_git,
];

const OF_THE_MAP: [Validator; 5] = [
    files::damaged,
    materials::named_but_missing,
    spawns::unsafe_spawns,
    budgets::of_the_map,
    agreed_area::items_outside,
];

const OF_A_TILE: [TileValidator; 10] = [
    materials::unlisted,
    materials::over_the_limit,
    spikes::spikes_and_pits,
    seams::cliffs,
    props::without_a_model,
    props::misplaced,
    roads::obstructed,
    budgets::of_a_tile,
    agreed_area::changes_outside,
    agreed_area::steps_at_the_border,
];

/// A map to check, saved or not.
#[derive(Clone)]
pub(crate) struct Subject {
    pub contents: Contents,
    pub tiles: Arc<TileCache>,
    pub root: Option<PathBuf>,
    pub agreement: Option<Agreement>,
    /// The files that keep the map from opening. What they would list is not reported missing.
    pub unread: Vec<Part>,
}

impl Subject {
    pub fn of(document: &Document) -> Self {
        let (contents, tiles) = (document.contents.clone(), document.tiles.clone());
        Self {
            contents,
            tiles,
            root: document.root().map(Path::to_owned),
            agreement: None,
            unread: Vec::new(),
        }
    }

    fn ground(&self) -> Ground<'_> {
        Ground::new(self.contents.grid(), &*self.tiles)
    }

    fn source(&self) -> Source<'_> {
        Source { contents: &self.contents, tiles: &self.tiles }
    }

    fn stage(&self) -> Stage<'_> {
        Stage { ground: self.ground(), shapes: &self.contents.lava }
    }
}

/// One tile of it.
struct Site<'a> {
    subject: &'a Subject,
    coord: TileCoord,
    tile: &'a Tile,
    /// Reaches the tiles next to it.
    ground: Ground<'a>,
    /// The least and greatest corners of each model that stands on it.
    model_bounds: &'a HashMap<ModelKey, [Vec3; 2]>,
}

#[cfg(test)]
mod tests;
