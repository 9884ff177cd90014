//! Navigation for the map being edited. It bakes only the tiles that a query needs, and caches them for the next.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::NavInputs;
use crate::bake::BakeKey;
use crate::bake::parallel::parallel_map;
use crate::error::Result;
use crate::nav::{NavAgent, NavTile, Navigation};
use crate::progress::Progress;
use crate::store::MapSource;
use crate::world::TileCoord;

/// How much is baked besides the walkable cells.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum NavDetail {
    /// Only enough to tell connected regions apart. Lava that repeats cuts none off for long, so it is left out.
    #[default]
    Regions,
    Routes,
    BurnTimes,
}

#[derive(Default)]
pub(crate) struct LazyNavBaker {
    detail: NavDetail,
    cache: BTreeMap<TileCoord, (BakeKey, NavTile)>,
}

impl LazyNavBaker {
    pub fn new(detail: NavDetail) -> Self {
        Self { detail, cache: BTreeMap::new() }
    }

    /// Bakes the `shown` tiles, and as many more as it takes to know which of `positions` can reach each other. Returns
    /// `None` if `is_wanted` cancels it.
    pub fn bake_as_needed(
        &mut self,
        source: MapSource,
        agent: NavAgent,
        shown: &[TileCoord],
        positions: &[DVec2],
        is_wanted: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Navigation>> {
        let grid = source.contents.grid();
        let mut found = BTreeMap::new();
        let tiles_around = |position: &DVec2| {
            TileCoord::containing(position - 1.0).range_to(TileCoord::containing(position + 1.0))
        };
        let mut next =
            BTreeSet::from_iter(positions.iter().flat_map(tiles_around).chain(shown.iter().copied()));
        loop {
            let tiles = Vec::from_iter(next.into_iter().filter(|tile| grid.contains(tile.centre())));
            let baked = parallel_map(&tiles, &Progress::default(), |&tile| {
                let inputs = NavInputs::of(tile, source, agent)?;
                let key = inputs.key();
                let bake = || match self.detail {
                    NavDetail::Regions => Ok(inputs.bake_without_burn_times().without_heights()),
                    NavDetail::Routes => inputs.with_hazards(inputs.bake_without_burn_times()),
                    NavDetail::BurnTimes => inputs.bake(),
                };
                let cached =
                    self.cache.get(&tile).filter(|cached| cached.0 == key).map(|cached| cached.1.clone());
                Ok((tile, (key, cached.map_or_else(bake, Ok)?)))
            })?;
            self.cache.extend(baked.iter().cloned());
            found.extend(baked);
            let navigation = Navigation::from_tiles(found.values().map(|(_, tile)| tile.clone()));
            next = frontier(&navigation, positions, |tile| grid.contains(tile.centre()))?;
            if next.is_empty() {
                self.cache = found;
                return Ok(Some(navigation));
            }
            if !is_wanted() {
                return Ok(None);
            }
        }
    }
}

/// The tiles to bake next. For each region that holds one of `positions` and may still join another such region, it
/// picks the missing neighbour nearest to one.
fn frontier(
    navigation: &Navigation,
    positions: &[DVec2],
    exists: impl Fn(TileCoord) -> bool,
) -> Result<BTreeSet<TileCoord>> {
    let ends = Vec::from_iter(navigation.missing_neighbours().filter(|end| exists(end.0)));
    let mut open = Vec::new();
    for &position in positions {
        if let Some(region) = navigation.region_at(position)?
            && ends.iter().any(|end| end.1 == region)
        {
            open.push((position, region));
        }
    }
    let next_tile = |&(_, region): &(DVec2, u32)| {
        let others = || open.iter().filter(|other| other.1 != region);
        let distance = |tile: TileCoord| others().map(|other| other.0.distance(tile.centre()) as u64).min();
        ends.iter()
            .filter(|end| end.1 == region)
            .filter_map(|end| Some((distance(end.0)?, end.0)))
            .min()
            .map(|end| end.1)
    };
    Ok(open.iter().filter_map(next_tile).collect())
}
