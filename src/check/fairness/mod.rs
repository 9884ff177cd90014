//! Compares what an arena gives each player, from their spawn point and through the whole timeline.

mod comparison;
mod copies;
mod nearby;
mod spawns;
mod teams;
mod walks;

use std::collections::BTreeSet;

pub(crate) use comparison::Comparison;
use comparison::Unit;
pub(crate) use copies::MissingCopies;
use glam::DVec2;
use serde::Serialize;
use teams::Teams;

use crate::bake::BakeProp;
use crate::bake::navigation::{LazyNavBaker, NavDetail};
use crate::error::Result;
use crate::lava::{Area, Symmetry};
use crate::store::MapSource;
use crate::world::{Contents, LavaQuery, MapPart, PlacedMarker, TileCoord};

/// A player's nearby ground reaches this share of the way to the arena's centre, within limits in metres.
const NEARBY_SHARE: f64 = 0.6;
const NEARBY_METRES: (f64, f64) = (6.0, 100.0);
/// Spawn points further apart than this, in metres, belong to a world and not to an arena.
const MAX_ARENA_METRES: f64 = 1024.0;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Fairness {
    /// The spawn points.
    pub players: Vec<DVec2>,
    /// How far round a spawn point the ground counts as nearby, in metres.
    pub nearby: f64,
    /// Whether teams are compared rank by rank, and not everybody with everybody.
    pub by_team: bool,
    /// There are none with fewer than two players.
    pub comparisons: Vec<Comparison>,
    /// What breaks the map's symmetry, if it has one.
    pub missing_copies: Vec<MissingCopies>,
}

impl Fairness {
    pub fn is_fair(&self) -> bool {
        self.comparisons.iter().all(Comparison::is_fair) && self.missing_copies.is_empty()
    }

    /// One sentence that names what was compared, or what is uneven.
    pub fn verdict(&self) -> String {
        let names = |is_fair: bool| {
            let found = self.comparisons.iter().filter(|comparison| comparison.is_fair() == is_fair);
            let lower = |name: &str| {
                name.chars().take(1).flat_map(char::to_lowercase).chain(name.chars().skip(1)).collect()
            };
            Vec::<String>::from_iter(found.map(|comparison| lower(&comparison.name))).join(", ")
        };
        if self.comparisons.is_empty() {
            "There is nothing to compare until there are two spawn points.".into()
        } else if !self.comparisons.iter().all(Comparison::is_fair) {
            format!("Uneven in {}.", names(false))
        } else if self.missing_copies.is_empty() {
            format!("Fair in {}.", names(true))
        } else {
            format!("Not symmetric, though even in {}.", names(true))
        }
    }
}

/// What the measures share.
struct Arena<'a> {
    source: MapSource<'a>,
    players: &'a [PlacedMarker],
    teams: Teams,
    centre: DVec2,
    nearby: f64,
    /// It holds the shore, and all the players' nearby ground.
    area: Area,
    length: f64,
    props: Vec<BakeProp>,
    /// The map without its repeating lava, which comes round to everybody in turn.
    without_hazards: Contents,
}

impl Arena<'_> {
    fn tiles(area: Area, contents: &Contents) -> Vec<TileCoord> {
        let [first, last] = [area.min, area.max].map(TileCoord::containing);
        first.range_to(last).filter(|tile| contents.grid().contains(tile.centre())).collect()
    }

    fn lasting_lava(&self) -> LavaQuery<'_> {
        LavaQuery::new(self.source.ground(), &self.without_hazards)
    }
}

/// Keeps the walkable ground from one report to the next, since most changes to an arena leave it as it is.
pub(crate) struct FairnessJudge(LazyNavBaker);

impl FairnessJudge {
    pub fn new() -> Self {
        Self(LazyNavBaker::new(NavDetail::Routes))
    }

    /// Returns `None` if `is_wanted` cancels it.
    pub fn judge(
        &mut self,
        source: MapSource,
        is_wanted: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Fairness>> {
        let contents = source.contents;
        contents.require(&[&MapPart::LAVA[..], &MapPart::MARKERS, &[MapPart::Arena]].concat())?;
        let players = contents.spawns.list();
        let mut report =
            Fairness { players: players.iter().map(|spawn| spawn.at).collect(), ..Fairness::default() };
        if players.len() < 2 {
            return Ok(Some(report));
        }
        let mut without_hazards = contents.clone();
        without_hazards.lava = contents.lava.filtered(|placed| placed.shape.repeat.is_none()).into();
        let teams = Teams::of(players);
        report.by_team = teams.have_several_players();
        report.comparisons.extend(teams.uneven_sizes(players));
        report.comparisons.extend(spawns::compare(source, &teams)?);

        let spawn_area = Area::from_points(report.players.iter().copied());
        let symmetry = contents.arena.symmetry.map(|saved| saved.layout);
        let centre = match symmetry {
            Some(Symmetry::Fold { centre, .. }) if spawn_area.expanded(1.0).contains(centre) => centre,
            _ => report.players.iter().sum::<DVec2>() / players.len() as f64,
        };
        let mean_distance =
            players.iter().map(|spawn| spawn.at.distance(centre)).sum::<f64>() / players.len() as f64;
        report.nearby = (NEARBY_SHARE * mean_distance).clamp(NEARBY_METRES.0, NEARBY_METRES.1).round();
        if spawn_area.size().max_element() > MAX_ARENA_METRES {
            return Ok(Some(report));
        }
        let around = spawn_area.expanded(report.nearby);
        let shore = contents
            .arena_bounds()
            .and_then(|bounds| bounds.intersection(spawn_area.expanded(MAX_ARENA_METRES / 4.0)));
        let area = shore.map_or(around, |shore| shore.union(around));
        let mut props = Vec::new();
        let mut seen = BTreeSet::new();
        for tile in Arena::tiles(area, contents) {
            props.extend(source.props_near(tile, area)?.into_iter().filter(|prop| seen.insert(prop.id)));
        }
        let length = contents.timeline_length();
        let arena = Arena {
            source,
            players,
            teams,
            centre,
            nearby: report.nearby,
            area,
            length,
            props,
            without_hazards,
        };
        if let Some(symmetry) = symmetry.filter(|symmetry| area.contains(symmetry.fixed_point(centre))) {
            report.missing_copies = copies::missing(symmetry, &arena)?;
        }
        let Some(nearby) = nearby::compare(&arena, is_wanted)? else { return Ok(None) };
        report.comparisons.extend(nearby);
        let Some(walks) = walks::compare(&arena, &mut self.0, is_wanted)? else { return Ok(None) };
        report.comparisons.extend(walks);
        Ok(Some(report))
    }
}

#[cfg(test)]
mod tests;
