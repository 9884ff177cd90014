//! Tiles joined into one field of open cells. Places count in cells from 0,0.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{DVec2, IVec2};

use super::regions::{Run, Sets, extend, overlapping};
use super::tile::{Burns, SIDES};
use super::{CELLS, NavTile};
use crate::error::Result;
use crate::world::TileCoord;

struct Joined {
    tile: NavTile,
    /// Where its regions begin among those of all tiles.
    first_region: u32,
    burns: OnceLock<Result<Option<Arc<Burns>>>>,
}

/// A row of tiles. Its cells are read when a route first comes there.
#[derive(Default)]
struct Band {
    tiles: BTreeMap<i32, Joined>,
    rows: OnceLock<Result<Vec<Vec<Run>>>>,
}

/// A place in an open cell, off that cell's edges.
#[derive(Clone, Copy)]
pub(super) struct Foothold {
    pub at: DVec2,
    pub cell: IVec2,
    pub run: Run,
}

pub(super) struct Field {
    bands: BTreeMap<i32, Band>,
    /// For each region of each tile, the region of the field that it is part of.
    regions: Vec<u32>,
}

impl Field {
    pub fn of(tiles: impl IntoIterator<Item = NavTile>) -> Self {
        let (mut field, mut count) = (Self { bands: BTreeMap::new(), regions: Vec::new() }, 0);
        for tile in tiles {
            let (TileCoord { x, y }, first_region) = (tile.coord, count);
            count += tile.regions;
            field
                .bands
                .entry(y)
                .or_default()
                .tiles
                .insert(x, Joined { tile, first_region, burns: OnceLock::new() });
        }
        let mut sets = Sets::apart(count);
        for own in field.joined() {
            for side in [1, 3] {
                if let Some(other) = field.get(own.tile.coord.offset(SIDES[side].0, SIDES[side].1)) {
                    sets.join(
                        (&own.tile.links[side], own.first_region),
                        (&other.tile.links[side - 1], other.first_region),
                    );
                }
            }
        }
        Self { regions: sets.numbered().0, ..field }
    }

    fn joined(&self) -> impl Iterator<Item = &Joined> {
        self.bands.values().flat_map(|band| band.tiles.values())
    }

    fn get(&self, coord: TileCoord) -> Option<&Joined> {
        self.bands.get(&coord.y)?.tiles.get(&coord.x)
    }

    pub fn tiles(&self) -> impl Iterator<Item = &NavTile> {
        self.joined().map(|joined| &joined.tile)
    }

    /// The tile that holds a cell, and the cell's place in it.
    pub fn locate(&self, cell: IVec2) -> Option<(&NavTile, IVec2)> {
        Some((&self.get(tile_of(cell))?.tile, cell.rem_euclid(IVec2::splat(CELLS))))
    }

    /// Each absent tile that a region leads into, with that region.
    pub fn loose_ends(&self) -> impl Iterator<Item = (TileCoord, u32)> {
        self.joined().flat_map(move |Joined { tile, first_region, .. }| {
            let sides = SIDES.iter().map(|&(east, north)| tile.coord.offset(east, north)).zip(&tile.links);
            sides.filter(|(next, _)| self.get(*next).is_none()).flat_map(move |(next, links)| {
                links.iter().map(move |link| (next, self.regions[(first_region + link.region) as usize]))
            })
        })
    }

    pub fn row(&self, y: i32) -> Result<&[Run]> {
        let Some(band) = self.bands.get(&y.div_euclid(CELLS)) else { return Ok(&[]) };
        let rows = band.rows.get_or_init(|| {
            let mut rows = vec![Vec::new(); CELLS as usize];
            for (x, Joined { tile, first_region, .. }) in &band.tiles {
                for (row, own) in rows.iter_mut().zip(&tile.rows.get()?.0) {
                    for Run { start, end, region } in own {
                        let region = self.regions[(first_region + region) as usize];
                        extend(row, Run { start: x * CELLS + start, end: x * CELLS + end, region });
                    }
                }
            }
            rows.iter_mut().for_each(Vec::shrink_to_fit);
            Ok(rows)
        });
        Ok(&rows.as_ref().map_err(Clone::clone)?[y.rem_euclid(CELLS) as usize])
    }

    /// The nearest that lies within `reach` cells.
    pub fn foothold(&self, place: DVec2, reach: f64) -> Result<Option<Foothold>> {
        const OFF_THE_EDGE: f64 = 1e-3;
        let [first, last] = [-1.0, 1.0].map(|way| (place + way * (reach + OFF_THE_EDGE)).floor().as_ivec2());
        let mut near = Vec::new();
        for y in first.y..=last.y {
            near.extend(overlapping(self.row(y)?, first.x, last.x.saturating_add(1)).map(|run| {
                let (least, most) =
                    (IVec2::new(run.start, y).as_dvec2(), IVec2::new(run.end, y + 1).as_dvec2());
                let at = place.clamp(least + OFF_THE_EDGE, most - OFF_THE_EDGE);
                Foothold { at, cell: at.floor().as_ivec2(), run }
            }));
        }
        let nearest = near.into_iter().min_by(|a, b| a.at.distance(place).total_cmp(&b.at.distance(place)));
        Ok(nearest.filter(|found| found.at.distance(place) <= reach + 2.0 * OFF_THE_EDGE))
    }

    pub fn burns_at(&self, cell: IVec2) -> Result<Option<f64>> {
        let Some(Joined { tile, burns, .. }) = self.get(tile_of(cell)) else { return Ok(None) };
        let burns =
            burns.get_or_init(|| tile.burns.as_ref().map(|stored| stored.get()).transpose()).clone()?;
        let within = cell.rem_euclid(IVec2::splat(CELLS));
        Ok(burns.and_then(|burns| burns.at((within.y * CELLS + within.x) as usize)))
    }
}

fn tile_of(cell: IVec2) -> TileCoord {
    TileCoord::new(cell.x.div_euclid(CELLS), cell.y.div_euclid(CELLS))
}
