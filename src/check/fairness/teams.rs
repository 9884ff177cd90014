//! Who is compared with whom. Teammates may have different places, so teams of one size are compared rank by rank: the
//! best-off player of each, then the next, and so on. Otherwise everybody is compared with everybody.

use std::collections::BTreeMap;

use super::comparison::{Comparison, Unit, extremes};
use crate::world::PlacedMarker;

/// Each team's players. Without even teams, each player is a team of one.
#[derive(Clone, Debug)]
pub(super) struct Teams(Vec<Vec<usize>>);

impl Teams {
    pub fn of(players: &[PlacedMarker]) -> Self {
        let mut by_name = BTreeMap::<&str, Vec<usize>>::new();
        for (index, player) in players.iter().enumerate() {
            by_name.entry(&player.team).or_default().push(index);
        }
        let are_even = by_name.values().all(|team| team.len() * by_name.len() == players.len());
        if are_even && by_name.len() > 1 && !by_name.contains_key("") {
            Self(by_name.into_values().collect())
        } else {
            Self((0..players.len()).map(|player| vec![player]).collect())
        }
    }

    /// The size of each player's team, if everybody has one and they differ.
    pub fn uneven_sizes(&self, players: &[PlacedMarker]) -> Option<Comparison> {
        let size = |player: &PlacedMarker| {
            (!player.team.is_empty())
                .then(|| players.iter().filter(|other| other.team == player.team).count() as f64)
        };
        let sizes = players.iter().map(size).collect::<Option<_>>()?;
        let method = "The players in each one's team. Select a spawn point to share them out again.";
        Some(Comparison::new(self, "Team size", method, Unit::Players, sizes, 0.0))
            .filter(|sizes| !sizes.is_fair())
    }

    pub fn have_several_players(&self) -> bool {
        self.0.iter().any(|team| team.len() > 1)
    }

    /// The sets of players that are compared with one another.
    pub fn ranks(&self, values: &[f64]) -> Vec<Vec<usize>> {
        let mut teams = self.0.clone();
        teams.iter_mut().for_each(|team| team.sort_by(|&a, &b| values[a].total_cmp(&values[b])));
        (0..teams.first().map_or(0, Vec::len))
            .map(|rank| teams.iter().map(|team| team[rank]).collect())
            .collect()
    }

    /// The greatest difference within a rank.
    pub fn spread(&self, values: &[f64]) -> f64 {
        let of_rank = |rank: Vec<usize>| {
            let [low, high] = extremes(rank.iter().map(|&player| values[player]));
            // Infinities are equal to one another.
            if low == high { 0.0 } else { high - low }
        };
        self.ranks(values).into_iter().map(of_rank).fold(0.0, f64::max)
    }
}
