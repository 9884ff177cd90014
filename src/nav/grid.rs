//! Tiles joined into one field of open cells. Places count in cells from 0,0.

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
    /// Where its regions begin among those of all tiles.
    first_region: u32,
    burn_times: OnceLock<Result<Option<Arc<BurnTimes>>>>,
}

/// A row of tiles. Its cells are read when a route first comes there.
#[derive(Default)]
struct NavTileRow {
    tiles: BTreeMap<i32, NavGridTile>,
    rows: OnceLock<Result<Vec<Vec<CellRun>>>>,
}

/// A place in an open cell, off that cell's edges.
#[derive(Clone, Copy)]
pub(super) struct NavLocation {
    pub position: DVec2,
    pub cell: IVec2,
    pub run: CellRun,
}

pub(super) struct NavGrid {
    tile_rows: BTreeMap<i32, NavTileRow>,
    /// For each region of each tile, the region of the field that it is part of.
    regions: Vec<u32>,
}

impl NavGrid {
    pub fn of(tiles: impl IntoIterator<Item = NavTile>) -> Self {
        let (mut field, mut count) = (Self { tile_rows: BTreeMap::new(), regions: Vec::new() }, 0);
        for tile in tiles {
            let (TileCoord { x, y }, first_region) = (tile.coord, count);
            count += tile.region_count;
            field
                .tile_rows
                .entry(y)
                .or_default()
                .tiles
                .insert(x, NavGridTile { tile, first_region, burn_times: OnceLock::new() });
        }
        let mut sets = UnionFind::new(count);
        for own in field.grid_tiles() {
            for side in [1, 3] {
                if let Some(other) = field.get(own.tile.coord.offset(SIDES[side].0, SIDES[side].1)) {
                    sets.union_adjacent(
                        (&own.tile.edge_runs[side], own.first_region),
                        (&other.tile.edge_runs[side - 1], other.first_region),
                    );
                }
            }
        }
        Self { regions: sets.into_labels().0, ..field }
    }

    fn grid_tiles(&self) -> impl Iterator<Item = &NavGridTile> {
        self.tile_rows.values().flat_map(|band| band.tiles.values())
    }

    fn get(&self, coord: TileCoord) -> Option<&NavGridTile> {
        self.tile_rows.get(&coord.y)?.tiles.get(&coord.x)
    }

    pub fn tiles(&self) -> impl Iterator<Item = &NavTile> {
        self.grid_tiles().map(|joined| &joined.tile)
    }

    /// The tile that holds a cell, and the cell's place in it.
    pub fn locate(&self, cell: IVec2) -> Option<(&NavTile, IVec2)> {
        Some((&self.get(tile_of(cell))?.tile, cell.rem_euclid(IVec2::splat(CELLS))))
    }

    /// Each absent tile that a region leads into, with that region.
    pub fn missing_neighbours(&self) -> impl Iterator<Item = (TileCoord, u32)> {
        self.grid_tiles().flat_map(move |NavGridTile { tile, first_region, .. }| {
            let sides =
                SIDES.iter().map(|&(east, north)| tile.coord.offset(east, north)).zip(&tile.edge_runs);
            sides.filter(|(next, _)| self.get(*next).is_none()).flat_map(move |(next, links)| {
                links.iter().map(move |link| (next, self.regions[(first_region + link.region) as usize]))
            })
        })
    }

    pub fn row(&self, y: i32) -> Result<&[CellRun]> {
        let Some(band) = self.tile_rows.get(&y.div_euclid(CELLS)) else { return Ok(&[]) };
        let rows = band.rows.get_or_init(|| {
            let mut rows = vec![Vec::new(); CELLS as usize];
            for (x, NavGridTile { tile, first_region, .. }) in &band.tiles {
                for (row, own) in rows.iter_mut().zip(&tile.rows.get()?.0) {
                    for CellRun { start, end, region } in own {
                        let region = self.regions[(first_region + region) as usize];
                        push_run(row, CellRun { start: x * CELLS + start, end: x * CELLS + end, region });
                    }
                }
            }
            rows.iter_mut().for_each(Vec::shrink_to_fit);
            Ok(rows)
        });
        Ok(&rows.as_ref().map_err(Clone::clone)?[y.rem_euclid(CELLS) as usize])
    }

    /// The nearest that lies within `reach` cells.
    pub fn nearest_walkable(&self, place: DVec2, reach: f64) -> Result<Option<NavLocation>> {
        const OFF_THE_EDGE: f64 = 1e-3;
        let [first, last] = [-1.0, 1.0].map(|way| (place + way * (reach + OFF_THE_EDGE)).floor().as_ivec2());
        let mut near = Vec::new();
        for y in first.y..=last.y {
            near.extend(overlapping(self.row(y)?, first.x, last.x.saturating_add(1)).map(|run| {
                let (least, most) =
                    (IVec2::new(run.start, y).as_dvec2(), IVec2::new(run.end, y + 1).as_dvec2());
                let at = place.clamp(least + OFF_THE_EDGE, most - OFF_THE_EDGE);
                NavLocation { position: at, cell: at.floor().as_ivec2(), run }
            }));
        }
        let nearest =
            near.into_iter().min_by(|a, b| a.position.distance(place).total_cmp(&b.position.distance(place)));
        Ok(nearest.filter(|found| found.position.distance(place) <= reach + 2.0 * OFF_THE_EDGE))
    }

    pub fn first_burn_time(&self, cell: IVec2) -> Result<Option<f64>> {
        let Some(NavGridTile { tile, burn_times: burns, .. }) = self.get(tile_of(cell)) else {
            return Ok(None);
        };
        let burns =
            burns.get_or_init(|| tile.burn_times.as_ref().map(|stored| stored.get()).transpose()).clone()?;
        let within = cell.rem_euclid(IVec2::splat(CELLS));
        Ok(burns.and_then(|burns| burns.at((within.y * CELLS + within.x) as usize)))
    }
}

fn tile_of(cell: IVec2) -> TileCoord {
    TileCoord::new(cell.x.div_euclid(CELLS), cell.y.div_euclid(CELLS))
}
