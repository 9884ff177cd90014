//! Navigation tiles joined into one run-length grid of walkable cells. Positions are in cells from the origin.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{DVec2, IVec2};

use super::regions::{CellRun, UnionFind, overlapping, push_run};
use super::tile::{BurnTimes, SIDES};
use super::{CELLS, NavTile};
use crate::error::Result;
use crate::world::TileCoord;

struct NavGridTile {
    tile: NavTile,
    /// The index of its first region among the regions of all tiles.
    first_region: u32,
    burn_times: OnceLock<Result<Option<Arc<BurnTimes>>>>,
}

/// A row of tiles. Its cells load when a query first needs them.
#[derive(Default)]
struct NavTileRow {
    tiles: BTreeMap<i32, NavGridTile>,
    rows: OnceLock<Result<Vec<Vec<CellRun>>>>,
}

/// A position strictly inside a walkable cell.
#[derive(Clone, Copy)]
pub(super) struct NavLocation {
    pub position: DVec2,
    pub cell: IVec2,
    pub run: CellRun,
}

pub(super) struct NavGrid {
    tile_rows: BTreeMap<i32, NavTileRow>,
    /// Maps each tile's regions to the connected regions of the whole grid.
    regions: Vec<u32>,
}

impl NavGrid {
    pub fn of(tiles: impl IntoIterator<Item = NavTile>) -> Self {
        let mut grid = Self { tile_rows: BTreeMap::new(), regions: Vec::new() };
        let mut count = 0;
        for tile in tiles {
            let TileCoord { x, y } = tile.coord;
            let first_region = count;
            count += tile.region_count;
            grid.tile_rows
                .entry(y)
                .or_default()
                .tiles
                .insert(x, NavGridTile { tile, first_region, burn_times: OnceLock::new() });
        }
        let mut sets = UnionFind::new(count);
        for current in grid.grid_tiles() {
            for side in [1, 3] {
                if let Some(other) = grid.get(current.tile.coord.offset(SIDES[side].0, SIDES[side].1)) {
                    sets.union_adjacent(
                        (&current.tile.edge_runs[side], current.first_region),
                        (&other.tile.edge_runs[side - 1], other.first_region),
                    );
                }
            }
        }
        Self { regions: sets.into_labels().0, ..grid }
    }

    fn grid_tiles(&self) -> impl Iterator<Item = &NavGridTile> {
        self.tile_rows.values().flat_map(|tile_row| tile_row.tiles.values())
    }

    fn get(&self, coord: TileCoord) -> Option<&NavGridTile> {
        self.tile_rows.get(&coord.y)?.tiles.get(&coord.x)
    }

    pub fn tiles(&self) -> impl Iterator<Item = &NavTile> {
        self.grid_tiles().map(|entry| &entry.tile)
    }

    /// The tile that holds a cell, and the cell's coordinates within it.
    pub fn locate(&self, cell: IVec2) -> Option<(&NavTile, IVec2)> {
        Some((&self.get(tile_of(cell))?.tile, cell.rem_euclid(IVec2::splat(CELLS))))
    }

    /// Each missing tile that a region leads into, with that region.
    pub fn missing_neighbours(&self) -> impl Iterator<Item = (TileCoord, u32)> {
        self.grid_tiles().flat_map(move |NavGridTile { tile, first_region, .. }| {
            let sides =
                SIDES.iter().map(|&(east, north)| tile.coord.offset(east, north)).zip(&tile.edge_runs);
            sides.filter(|(next, _)| self.get(*next).is_none()).flat_map(move |(next, runs)| {
                runs.iter().map(move |run| (next, self.regions[(first_region + run.region) as usize]))
            })
        })
    }

    pub fn row(&self, y: i32) -> Result<&[CellRun]> {
        let Some(tile_row) = self.tile_rows.get(&y.div_euclid(CELLS)) else { return Ok(&[]) };
        let rows = tile_row.rows.get_or_init(|| {
            let mut rows: Vec<Vec<CellRun>> = vec![Vec::new(); CELLS as usize];
            for (x, NavGridTile { tile, first_region, .. }) in &tile_row.tiles {
                for (row, tile_runs) in rows.iter_mut().zip(&tile.rows.get()?.0) {
                    for CellRun { start, end, region } in tile_runs {
                        let region = self.regions[(first_region + region) as usize];
                        push_run(row, CellRun { start: x * CELLS + start, end: x * CELLS + end, region });
                    }
                }
            }
            for row in &mut rows {
                row.shrink_to_fit();
            }
            Ok(rows)
        });
        Ok(&rows.as_ref().map_err(Clone::clone)?[y.rem_euclid(CELLS) as usize])
    }

    /// The nearest walkable position within `reach` cells.
    pub fn nearest_walkable(&self, point: DVec2, reach: f64) -> Result<Option<NavLocation>> {
        const EDGE_MARGIN: f64 = 1e-3;
        let [first, last] = [-1.0, 1.0].map(|sign| (point + sign * (reach + EDGE_MARGIN)).floor().as_ivec2());
        let mut near = Vec::new();
        for y in first.y..=last.y {
            near.extend(overlapping(self.row(y)?, first.x, last.x.saturating_add(1)).map(|run| {
                let (min, max) = (IVec2::new(run.start, y).as_dvec2(), IVec2::new(run.end, y + 1).as_dvec2());
                let position = point.clamp(min + EDGE_MARGIN, max - EDGE_MARGIN);
                NavLocation { position, cell: position.floor().as_ivec2(), run }
            }));
        }
        let nearest =
            near.into_iter().min_by(|a, b| a.position.distance(point).total_cmp(&b.position.distance(point)));
        Ok(nearest.filter(|found| found.position.distance(point) <= reach + 2.0 * EDGE_MARGIN))
    }

    pub fn first_burn_time(&self, cell: IVec2) -> Result<Option<f64>> {
        let Some(NavGridTile { tile, burn_times, .. }) = self.get(tile_of(cell)) else {
            return Ok(None);
        };
        let burn_times = burn_times
            .get_or_init(|| tile.burn_times.as_ref().map(|section| section.get()).transpose())
            .clone()?;
        let local = cell.rem_euclid(IVec2::splat(CELLS));
        let for_good = burn_times.and_then(|burn_times| burn_times.at((local.y * CELLS + local.x) as usize));
        Ok(for_good.into_iter().chain(tile.first_hazard_burn(local)?).reduce(f64::min))
    }
}

fn tile_of(cell: IVec2) -> TileCoord {
    TileCoord::new(cell.x.div_euclid(CELLS), cell.y.div_euclid(CELLS))
}
