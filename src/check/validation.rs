//! Runs the validators over a map, a block of tiles at a time, and keeps each tile's results.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::conflicts::{self, TileConflictSummary};
use super::inputs::{MapToCheck, TileToCheck};
use super::problem::{Problem, QuickFix};
use super::{FOLDER_VALIDATORS, MAP_VALIDATORS, TILE_VALIDATORS, props, routes};
use crate::assets;
use crate::bake::navigation::LazyNavBaker;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::store::{MapFile, TileFileKind};
use crate::world::{Ground, MapPart, PropId, Tile, TileCoord, TileSource};

/// The side of a block in samples. With its border of neighbouring tiles, a block takes about 32 MB.
const BLOCK_SAMPLES: usize = 1536;

#[derive(Default)]
struct TileReport {
    problems: Vec<Problem>,
    conflicts: TileConflictSummary,
    props: Vec<PropId>,
}

struct TileBlock(BTreeMap<TileCoord, Result<Arc<Tile>>>);

impl TileSource for TileBlock {
    fn tile(&self, coord: TileCoord) -> Result<Arc<Tile>> {
        self.0.get(&coord).cloned().unwrap_or_else(|| Err(Error::new("the tile is not loaded")))
    }
}

#[derive(Default)]
pub(crate) struct MapValidation {
    folder_problems: Vec<Problem>,
    reports: BTreeMap<TileCoord, TileReport>,
    pub route_problems: Vec<Problem>,
    nav_baker: LazyNavBaker,
}

impl MapValidation {
    /// Returns all of a map's problems, the most severe first.
    pub fn validate(map: &MapToCheck, progress: &Progress) -> Result<Vec<Problem>> {
        let mut validation = Self::default();
        validation.check_folder(map);
        let blocks = Self::blocks(map.contents.grid().stored_tiles(), map);
        for (done, block) in blocks.iter().enumerate() {
            progress.report(done as f32 / blocks.len() as f32)?;
            validation.check_tiles(block, map);
        }
        validation.check_routes(map, &mut || !progress.is_cancelled());
        Ok(validation.problems(map))
    }

    pub fn blocks(tiles: impl Iterator<Item = TileCoord>, map: &MapToCheck) -> Vec<Vec<TileCoord>> {
        let side = (BLOCK_SAMPLES / map.tiles.step.tile_side()) as i32;
        let mut blocks = BTreeMap::<_, Vec<_>>::new();
        for tile in tiles {
            blocks.entry((tile.y.div_euclid(side), tile.x.div_euclid(side))).or_default().push(tile);
        }
        blocks.into_values().collect()
    }

    /// Runs the folder validators. Returns the tiles that version control marks as conflicted.
    pub fn check_folder(&mut self, map: &MapToCheck) -> Vec<TileCoord> {
        self.folder_problems = FOLDER_VALIDATORS.iter().flat_map(|validator| validator(map)).collect();
        let tile = |problem: &Problem| match MapFile::from_relative_path(problem.file.as_ref())? {
            MapFile::Tile(_, coord) => Some(coord),
            _ => None,
        };
        self.folder_problems
            .iter()
            .filter(|problem| problem.fix == Some(QuickFix::VcsResolve))
            .filter_map(tile)
            .collect()
    }

    /// Validates these tiles, replacing their earlier results.
    pub fn check_tiles(&mut self, tiles: &[TileCoord], map: &MapToCheck) {
        let grid = map.contents.grid();
        let models = &map.contents.models;
        let around = BTreeSet::from_iter(
            tiles.iter().flat_map(|tile| tile.neighbourhood()).filter(|&tile| grid.stores_tile(tile)),
        );
        let block =
            TileBlock(around.into_par_iter().map(|coord| (coord, map.tiles.load_uncached(coord))).collect());
        let mut model_bounds = HashMap::new();
        for prop in block.0.values().flatten().flat_map(|tile| &tile.props).flat_map(|props| props.iter()) {
            let built_in = || assets::props::model(prop.variant(), models).bounds;
            model_bounds
                .entry(prop.variant())
                .or_insert_with(|| models.get(prop.model).map_or_else(built_in, |model| model.bounds));
        }
        let report = |&coord: &TileCoord| {
            let unreadable = |file: TileFileKind, cause| {
                Problem::unreadable(file.name(coord), cause).at(grid.nearest_point(coord.centre()))
            };
            let tile = match block.tile(coord) {
                Ok(tile) => tile,
                Err(cause) => {
                    return (
                        coord,
                        TileReport {
                            problems: vec![unreadable(TileFileKind::Land, &cause)],
                            ..TileReport::default()
                        },
                    );
                }
            };
            let target = TileToCheck {
                map,
                coord,
                tile: &tile,
                ground: Ground::new(grid, &block),
                model_bounds: &model_bounds,
            };
            let found = TILE_VALIDATORS.iter().flat_map(|validator| validator(&target).unwrap_or_default());
            let problems = found
                .chain(tile.props.as_ref().err().map(|cause| unreadable(TileFileKind::Props, cause)))
                .collect();
            let props = tile.props.iter().flat_map(|props| props.iter()).map(|prop| prop.id).collect();
            (
                coord,
                TileReport {
                    problems,
                    conflicts: TileConflictSummary::in_tile(coord, &tile, &map.contents),
                    props,
                },
            )
        };
        self.reports.extend(tiles.par_iter().map(report).collect::<Vec<_>>());
    }

    /// Checks that spawn points can reach each other. This can be slow, so it stops once `is_wanted` returns false.
    /// Read errors are ignored, since other validators report them.
    pub fn check_routes(&mut self, map: &MapToCheck, is_wanted: &mut dyn FnMut() -> bool) {
        self.route_problems =
            routes::unreachable_spawns(map, &mut self.nav_baker, is_wanted).unwrap_or_default();
    }

    pub fn has_conflicts(&self, tile: TileCoord) -> bool {
        self.reports.get(&tile).is_some_and(|report| report.conflicts.has_any())
    }

    pub fn has_props(&self, tile: TileCoord) -> bool {
        self.reports.get(&tile).is_some_and(|report| !report.props.is_empty())
    }

    /// Returns the problems of the whole map and of the tiles checked so far. Conflicts come first, then errors.
    pub fn problems(&self, map: &MapToCheck) -> Vec<Problem> {
        let reports = || self.reports.iter().filter(|(coord, _)| map.contents.grid().stores_tile(**coord));
        let mut problems =
            conflicts::conflict_problems(reports().map(|(_, report)| &report.conflicts), &map.contents);
        let (cropped, folder_problems): (Vec<_>, Vec<_>) =
            self.folder_problems.iter().cloned().partition(Problem::is_conflict);
        problems.extend(cropped);
        let map_problems = folder_problems
            .into_iter()
            .chain(self.route_problems.clone())
            .chain(MAP_VALIDATORS.iter().flat_map(|validator| validator(map)));
        // Skip version control's report for a file whose own conflicts are already listed.
        let mut conflicted_files: BTreeSet<String> =
            problems.iter().map(|problem| problem.file.clone()).collect();
        let in_conflict = reports().filter(|(_, report)| report.conflicts.has_land());
        conflicted_files.extend(
            map.contents
                .conflicts
                .iter()
                .map(|conflict| MapPart::containing(&conflict.id).file_name().to_owned()),
        );
        conflicted_files
            .extend(in_conflict.map(|(coord, _)| Problem::error(TileFileKind::Land.name(*coord), "").file));
        problems.extend(map_problems.filter(|problem| {
            problem.fix != Some(QuickFix::VcsResolve) || conflicted_files.insert(problem.file.clone())
        }));
        problems
            .extend(props::duplicate_ids(reports().map(|(coord, report)| (*coord, &report.props[..])), map));
        problems.extend(reports().flat_map(|(_, report)| report.problems.clone()));
        problems.sort_by_key(|problem| problem.severity);
        problems
    }
}
