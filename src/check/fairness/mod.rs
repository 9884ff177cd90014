//! Compares what an arena gives each player, from their spawn point and through the whole timeline.

mod copies;
mod nearby;
mod walks;

use std::collections::BTreeSet;

pub(crate) use copies::MissingCopies;
use glam::DVec2;
use serde::Serialize;

use crate::bake::BakeProp;
use crate::bake::navigation::{LazyNavBaker, NavDetail};
use crate::error::Result;
use crate::lava::{Area, Symmetry};
use crate::store::MapSource;
use crate::world::{Contents, LavaQuery, MapPart, PlacedMarker, TileCoord};

/// Lava further off than this does not matter to a player, in metres.
const MAX_LAVA_DISTANCE: f64 = 1000.0;
/// A player's nearby ground reaches this share of the way to the arena's centre, within limits in metres.
const NEARBY_SHARE: f64 = 0.6;
const NEARBY_METRES: (f64, f64) = (6.0, 100.0);
/// Spawn points further apart than this, in metres, belong to a world and not to an arena.
const MAX_ARENA_METRES: f64 = 1024.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Unit {
    #[serde(rename = "m")]
    Metres,
    #[serde(rename = "m²")]
    SquareMetres,
    #[serde(rename = "s")]
    Seconds,
}

impl Unit {
    pub fn format(self, value: f64) -> String {
        match self {
            Self::Metres => format!("{value:.1} m"),
            Self::SquareMetres => format!("{value:.0} m²"),
            Self::Seconds => format!("{value:.1} s"),
        }
    }
}

/// One measure, for every player, at the time when they differ most.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Comparison {
    pub name: String,
    /// What was measured, in a sentence.
    pub method: String,
    pub unit: Unit,
    /// In order of player. Infinity, which is null in JSON, is for what never happens or cannot be reached.
    pub values: Vec<f64>,
    /// The word for an infinite value.
    #[serde(skip)]
    pub unbounded: &'static str,
    pub more_is_better: bool,
    pub seconds: f64,
    /// A difference up to this counts as fair.
    pub tolerance: f64,
    /// The ground on which a player has less than the best-off one.
    #[serde(skip)]
    pub spots: Vec<DVec2>,
    /// Each player's route, for a walk.
    #[serde(skip)]
    pub routes: Vec<Vec<DVec2>>,
}

impl Comparison {
    fn new(name: &str, method: impl Into<String>, unit: Unit, values: Vec<f64>, tolerance: f64) -> Self {
        Self {
            name: name.into(),
            method: method.into(),
            unit,
            values,
            unbounded: "none",
            more_is_better: true,
            seconds: 0.0,
            tolerance,
            spots: Vec::new(),
            routes: Vec::new(),
        }
    }

    pub fn is_of_nearby_ground(&self) -> bool {
        self.unit == Unit::SquareMetres
    }

    pub fn spread(&self) -> f64 {
        spread(&self.values)
    }

    pub fn is_fair(&self) -> bool {
        self.spread() <= self.tolerance
    }

    pub fn format(&self, value: f64) -> String {
        if value.is_finite() { self.unit.format(value) } else { self.unbounded.into() }
    }

    /// Whether a player is worse off than the best-off one, by more than the tolerance.
    pub fn is_behind(&self, player: usize) -> bool {
        let value = self.values[player];
        let lead = |other: &f64| if self.more_is_better { other - value } else { value - other };
        self.values.iter().any(|other| lead(other) > self.tolerance)
    }

    /// The one value that they all have, or the least and the greatest.
    pub fn summary(&self) -> String {
        let [low, high] =
            [f64::min, f64::max].map(|pick| self.values.iter().copied().reduce(pick).unwrap_or(0.0));
        if self.is_fair() {
            self.format(low.midpoint(high))
        } else {
            format!("{} to {}", self.format(low), self.format(high))
        }
    }
}

/// The difference between the greatest and the least. Infinities are equal to one another.
fn spread(values: &[f64]) -> f64 {
    let [low, high] = [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).unwrap_or(0.0));
    if low == high { 0.0 } else { high - low }
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Fairness {
    /// The spawn points.
    pub players: Vec<DVec2>,
    /// How far round a spawn point the ground counts as nearby, in metres.
    pub nearby: f64,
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
        let [first, last] = [area.min, area.max].map(|corner| TileCoord::containing(corner));
        first.range_to(last).filter(|tile| contents.grid().contains(tile.centre())).collect()
    }

    fn lasting_lava(&self) -> LavaQuery<'_> {
        LavaQuery::new(self.source.ground(), &self.without_hazards)
    }
}

fn shore_comparisons(source: MapSource, without_hazards: &Contents) -> Result<[Comparison; 2]> {
    let lava = LavaQuery::new(source.ground(), without_hazards);
    let measure = |measure: &dyn Fn(DVec2) -> Result<Option<f64>>| -> Result<Vec<f64>> {
        let spawns = source.contents.spawns.list().iter();
        spawns.map(|spawn| Ok(measure(spawn.at)?.unwrap_or(f64::INFINITY))).collect()
    };
    let distances = measure(&|at| lava.distance_to_lava(at, 0.0, MAX_LAVA_DISTANCE))?;
    let times = measure(&|at| lava.first_burn(at))?;
    let first = times.iter().copied().filter(|seconds| seconds.is_finite()).reduce(f64::min).unwrap_or(0.0);
    let to_lava = "How far each spawn point is from lava at the start, leaving out hazards that repeat.";
    let to_burn = "When lava first reaches each spawn point, leaving out hazards that repeat.";
    Ok([
        Comparison::new("Distance to lava", to_lava, Unit::Metres, distances, 1.0),
        Comparison {
            unbounded: "never",
            seconds: first,
            ..Comparison::new("Time until it burns", to_burn, Unit::Seconds, times, 1.0)
        },
    ])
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
        report.comparisons.extend(shore_comparisons(source, &without_hazards)?);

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
        let arena =
            Arena { source, players, centre, nearby: report.nearby, area, length, props, without_hazards };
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
