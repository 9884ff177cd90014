//! One measure of what each player has.

use glam::DVec2;
use serde::Serialize;

use super::teams::Teams;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Unit {
    #[serde(rename = "m")]
    Metres,
    #[serde(rename = "m²")]
    SquareMetres,
    #[serde(rename = "s")]
    Seconds,
    #[serde(rename = "players")]
    Players,
}

impl Unit {
    pub fn format(self, value: f64) -> String {
        match self {
            Self::Metres => format!("{value:.1} m"),
            Self::SquareMetres => format!("{value:.0} m²"),
            Self::Seconds => format!("{value:.1} s"),
            Self::Players => value.to_string(),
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
    #[serde(skip)]
    pub(super) teams: Teams,
}

impl Comparison {
    pub(super) fn new(
        teams: &Teams,
        name: &str,
        method: impl Into<String>,
        unit: Unit,
        values: Vec<f64>,
        tolerance: f64,
    ) -> Self {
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
            teams: teams.clone(),
        }
    }

    pub fn is_of_nearby_ground(&self) -> bool {
        self.unit == Unit::SquareMetres
    }

    pub fn spread(&self) -> f64 {
        self.teams.spread(&self.values)
    }

    pub fn is_fair(&self) -> bool {
        self.spread() <= self.tolerance
    }

    pub fn format(&self, value: f64) -> String {
        if value.is_finite() { self.unit.format(value) } else { self.unbounded.into() }
    }

    /// The best-off of the players that this one is compared with.
    pub(super) fn leader_of(&self, player: usize) -> usize {
        let rank = self
            .teams
            .ranks(&self.values)
            .into_iter()
            .find(|rank| rank.contains(&player))
            .unwrap_or_default();
        let worth =
            |player: &usize| if self.more_is_better { self.values[*player] } else { -self.values[*player] };
        rank.into_iter().max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or(player)
    }

    /// Whether a player is worse off than that one, by more than the tolerance.
    pub fn is_behind(&self, player: usize) -> bool {
        (self.values[self.leader_of(player)] - self.values[player]).abs() > self.tolerance
    }

    /// The one value that they all have, or the least and the greatest.
    pub fn summary(&self) -> String {
        let [low, high] = extremes(self.values.iter().copied());
        if high - low > self.tolerance {
            format!("{} to {}", self.format(low), self.format(high))
        } else {
            self.format(low.midpoint(high))
        }
    }
}

/// The least and the greatest.
pub(super) fn extremes(values: impl Iterator<Item = f64> + Clone) -> [f64; 2] {
    [f64::min, f64::max].map(|pick| values.clone().reduce(pick).unwrap_or(0.0))
}
