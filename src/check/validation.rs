//! Running the validators over a map, a block of tiles at a time, and keeping what they found in each tile.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::conflicts::{self, TileConflictSummary};
use super::{
    FOLDER_VALIDATORS, MAP_VALIDATORS, MapToCheck, Problem, QuickFix, TILE_VALIDATORS, TileToCheck, props,
    routes,
};
use crate::assets;
use crate::bake::navigation::LazyNavBaker;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::store::{MapFile, TileFileKind};
use crate::world::{Ground, MapPart, PropId, Tile, TileCoord, TileSource};

/// The side of a block in samples. With the ring round it, it takes about 32 MB.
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
        self.0.get(&coord).cloned().unwrap_or_else(|| Err(Error::new("the tile is not at hand")))
    }
}

#[derive(Default)]
pub(crate) struct MapValidation {
    folder_problems: Vec<Problem>,
    reports: BTreeMap<TileCoord, TileReport>,
    pub route_problems: Vec<Problem>,
    explorer: LazyNavBaker,
}

impl MapValidation {
    /// All of a map's problems, the gravest first.
    pub fn validate(subject: &MapToCheck, monitor: &Progress) -> Result<Vec<Problem>> {
        let mut inspection = Self::default();
        inspection.check_folder(subject);
        let blocks = Self::blocks(subject.contents.grid().stored_tiles(), subject);
        for (done, block) in blocks.iter().enumerate() {
            monitor.report(done as f32 / blocks.len() as f32)?;
            inspection.check_tiles(block, subject);
        }
        inspection.check_routes(subject, &mut || !monitor.is_cancelled());
        Ok(inspection.problems(subject))
    }

    pub fn blocks(tiles: impl Iterator<Item = TileCoord>, subject: &MapToCheck) -> Vec<Vec<TileCoord>> {
        let (side, mut blocks) =
            ((BLOCK_SAMPLES / subject.tiles.step.tile_side()) as i32, BTreeMap::<_, Vec<_>>::new());
        tiles.for_each(|tile| {
            blocks.entry((tile.y.div_euclid(side), tile.x.div_euclid(side))).or_default().push(tile)
        });
        blocks.into_values().collect()
    }

    /// Returns the tiles that version control has down as in conflict.
    pub fn check_folder(&mut self, subject: &MapToCheck) -> Vec<TileCoord> {
        self.folder_problems = FOLDER_VALIDATORS.iter().flat_map(|validator| validator(subject)).collect();
        let tile = |problem: &Problem| match MapFile::from_relative_path(problem.file.as_ref())? {
            MapFile::Tile(_, coord) => Some(coord),
            _ => None,
        };
        self.folder_problems
            .iter()
            .filter(|problem| problem.cure == Some(QuickFix::VcsResolve))
            .filter_map(tile)
            .collect()
    }

    /// Takes the place of what was found in these tiles before.
    pub fn check_tiles(&mut self, tiles: &[TileCoord], subject: &MapToCheck) {
        let (grid, models) = (subject.contents.grid(), &subject.contents.models);
        let around = BTreeSet::from_iter(
            tiles.iter().flat_map(|tile| tile.neighbourhood()).filter(|&tile| grid.stores_tile(tile)),
        );
        let block = TileBlock(
            around.into_par_iter().map(|coord| (coord, subject.tiles.load_uncached(coord))).collect(),
        );
        let mut model_bounds = HashMap::new();
        for prop in block.0.values().flatten().flat_map(|tile| &tile.props).flat_map(|props| props.iter()) {
            let built_in = || assets::props::model(prop.model, models).bounds;
            model_bounds
                .entry(prop.model)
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
            let site = TileToCheck {
                map: subject,
                coord,
                tile: &tile,
                ground: Ground::new(grid, &block),
                model_bounds: &model_bounds,
            };
            let found = TILE_VALIDATORS.iter().flat_map(|validator| validator(&site).unwrap_or_default());
            let problems = found
                .chain(tile.props.as_ref().err().map(|cause| unreadable(TileFileKind::Props, cause)))
                .collect();
            let props = tile.props.iter().flat_map(|props| props.iter()).map(|prop| prop.id).collect();
            (
                coord,
                TileReport {
                    problems,
                    conflicts: TileConflictSummary::in_tile(coord, &tile, &subject.contents),
                    props,
                },
            )
        };
        self.reports.extend(tiles.par_iter().map(report).collect::<Vec<_>>());
    }

    /// It may take long, and gives up once it is not wanted. What it cannot read has a problem of its own.
    pub fn check_routes(&mut self, subject: &MapToCheck, is_wanted: &mut dyn FnMut() -> bool) {
        self.route_problems =
            routes::unreachable_spawns(subject, &mut self.explorer, is_wanted).unwrap_or_default();
    }

    pub fn has_conflicts(&self, tile: TileCoord) -> bool {
        self.reports.get(&tile).is_some_and(|report| report.conflicts.has_any())
    }

    pub fn has_props(&self, tile: TileCoord) -> bool {
        self.reports.get(&tile).is_some_and(|report| !report.props.is_empty())
    }

    /// Of the map as a whole, and of the tiles looked at so far. Conflicts come first, then errors.
    pub fn problems(&self, subject: &MapToCheck) -> Vec<Problem> {
        let reports =
            || self.reports.iter().filter(|(coord, _)| subject.contents.grid().stores_tile(**coord));
        let mut problems =
            conflicts::conflict_problems(reports().map(|(_, report)| &report.conflicts), &subject.contents);
        let (cropped, of_the_folder): (Vec<_>, Vec<_>) =
            self.folder_problems.iter().cloned().partition(Problem::is_conflict);
        problems.extend(cropped);
        let of_the_map = of_the_folder
            .into_iter()
            .chain(self.route_problems.clone())
            .chain(MAP_VALIDATORS.iter().flat_map(|validator| validator(subject)));
        // Version control need not repeat what the file says itself.
        let mut contested: BTreeSet<String> = problems.iter().map(|problem| problem.file.clone()).collect();
        let in_conflict = reports().filter(|(_, report)| report.conflicts.has_land());
        contested.extend(
            subject
                .contents
                .conflicts
                .iter()
                .map(|rival| MapPart::containing(&rival.id).file_name().to_owned()),
        );
        contested
            .extend(in_conflict.map(|(coord, _)| Problem::error(TileFileKind::Land.name(*coord), "").file));
        problems.extend(of_the_map.filter(|problem| {
            problem.cure != Some(QuickFix::VcsResolve) || contested.insert(problem.file.clone())
        }));
        problems.extend(props::duplicate_ids(
            reports().map(|(coord, report)| (*coord, &report.props[..])),
            subject,
        ));
        problems.extend(reports().flat_map(|(_, report)| report.problems.clone()));
        problems.sort_by_key(|problem| problem.severity);
        problems
    }
}
