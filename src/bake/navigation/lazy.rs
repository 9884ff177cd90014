//! Navigation on a map as it is now. It bakes only the tiles that a question needs, and keeps them for the next.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::Site;
use crate::bake::{Key, Source, side_by_side};
use crate::error::Result;
use crate::nav::{Agent, NavTile, Navigation};
use crate::progress::Monitor;
use crate::world::TileCoord;

/// How much is worked out beyond the open cells.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Depth {
    /// It serves only to tell regions apart.
    #[default]
    Regions,
    Routes,
    Burns,
}

#[derive(Default)]
pub(crate) struct Explorer {
    depth: Depth,
    known: BTreeMap<TileCoord, (Key, NavTile)>,
}

impl Explorer {
    pub fn new(depth: Depth) -> Self {
        Self { depth, known: BTreeMap::new() }
    }

    /// Over the `shown` tiles, and as many more as it takes to know which of the places can reach each other.
    pub fn explore(
        &mut self,
        source: Source,
        agent: Agent,
        shown: &[TileCoord],
        places: &[DVec2],
        is_wanted: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Navigation>> {
        let (grid, mut found) = (source.contents.grid(), BTreeMap::new());
        let round =
            |place: &DVec2| TileCoord::containing(place - 1.0).through(TileCoord::containing(place + 1.0));
        let mut next = BTreeSet::from_iter(places.iter().flat_map(round).chain(shown.iter().copied()));
        loop {
            let tiles = Vec::from_iter(next.into_iter().filter(|tile| grid.contains(tile.centre())));
            let baked = side_by_side(&tiles, &Monitor::default(), |&tile| {
                let site = Site::of(tile, source, agent)?;
                let key = site.key();
                let bake = || match self.depth {
                    Depth::Regions => site.bake_start().without_footing(),
                    Depth::Routes => site.bake_start(),
                    Depth::Burns => site.bake(),
                };
                Ok((
                    tile,
                    self.known
                        .get(&tile)
                        .filter(|known| known.0 == key)
                        .cloned()
                        .unwrap_or_else(|| (key, bake())),
                ))
            })?;
            self.known.extend(baked.iter().cloned());
            found.extend(baked);
            let navigation = Navigation::of(found.values().map(|(_, tile)| tile.clone()));
            next = frontier(&navigation, places, |tile| grid.contains(tile.centre()))?;
            if next.is_empty() {
                self.known = found;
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
    let ends = Vec::from_iter(navigation.loose_ends().filter(|end| exists(end.0)));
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
