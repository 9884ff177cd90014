//! Navigation on a map as it is now. It bakes only the tiles that a question needs, and keeps them for the next.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::NavInputs;
use crate::bake::{BakeKey, MapSource, parallel_map};
use crate::error::Result;
use crate::nav::{NavAgent, NavTile, Navigation};
use crate::progress::Progress;
use crate::world::TileCoord;

/// How much is worked out beyond the open cells.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum NavDetail {
    /// It serves only to tell regions apart.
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
    pub fn new(depth: NavDetail) -> Self {
        Self { detail: depth, cache: BTreeMap::new() }
    }

    /// Over the `shown` tiles, and as many more as it takes to know which of the places can reach each other.
    pub fn bake_as_needed(
        &mut self,
        source: MapSource,
        agent: NavAgent,
        shown: &[TileCoord],
        places: &[DVec2],
        is_wanted: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Navigation>> {
        let (grid, mut found) = (source.contents.grid(), BTreeMap::new());
        let round =
            |place: &DVec2| TileCoord::containing(place - 1.0).range_to(TileCoord::containing(place + 1.0));
        let mut next = BTreeSet::from_iter(places.iter().flat_map(round).chain(shown.iter().copied()));
        loop {
            let tiles = Vec::from_iter(next.into_iter().filter(|tile| grid.contains(tile.centre())));
            let baked = parallel_map(&tiles, &Progress::default(), |&tile| {
                let site = NavInputs::of(tile, source, agent)?;
                let key = site.key();
                let bake = || match self.detail {
                    NavDetail::Regions => site.bake_without_burn_times().without_heights(),
                    NavDetail::Routes => site.bake_without_burn_times(),
                    NavDetail::BurnTimes => site.bake(),
                };
                Ok((
                    tile,
                    self.cache
                        .get(&tile)
                        .filter(|known| known.0 == key)
                        .cloned()
                        .unwrap_or_else(|| (key, bake())),
                ))
            })?;
            self.cache.extend(baked.iter().cloned());
            found.extend(baked);
            let navigation = Navigation::from_tiles(found.values().map(|(_, tile)| tile.clone()));
            next = frontier(&navigation, places, |tile| grid.contains(tile.centre()))?;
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

/// For each region with a place in it that may yet join another such, the absent tile that leads nearest to one.
fn frontier(
    navigation: &Navigation,
    places: &[DVec2],
    exists: impl Fn(TileCoord) -> bool,
) -> Result<BTreeSet<TileCoord>> {
    let ends = Vec::from_iter(navigation.missing_neighbours().filter(|end| exists(end.0)));
    let mut open = Vec::new();
    for &place in places {
        open.extend(
            navigation
                .region_at(place)?
                .filter(|region| ends.iter().any(|end| end.1 == *region))
                .map(|region| (place, region)),
        );
    }
    let onward = |&(_, region): &(DVec2, u32)| {
        let others = || open.iter().filter(|other| other.1 != region);
        let distance = |tile: TileCoord| others().map(|other| other.0.distance(tile.centre()) as u64).min();
        ends.iter()
            .filter(|end| end.1 == region)
            .filter_map(|end| Some((distance(end.0)?, end.0)))
            .min()
            .map(|end| end.1)
    };
    Ok(open.iter().filter_map(onward).collect())
}
