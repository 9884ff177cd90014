//! The safe ground and the cover round each spawn point.
//!
//! Both are sampled on a polar grid that is turned towards the arena's centre, so that the players of a symmetric arena
//! get the same samples, whatever the order of its symmetry.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::{Arena, Comparison, Unit};
use crate::bake::BakeProp;
use crate::error::Result;
use crate::world::{LavaQuery, PlacedMarker};

const RINGS: usize = 12;
const SPOKES: usize = 24;
const SAMPLES: usize = RINGS * SPOKES;
const STEP_SECONDS: f64 = 0.25;
const MAX_STEPS: f64 = 1200.0;
/// The number of times at which the players are compared.
const COMPARISONS: u32 = 120;
/// A prop higher than this is an obstacle, and not ground.
const STEP_HEIGHT: f64 = 0.5;
const CHEST_HEIGHT: f64 = 1.2;
const EYE_HEIGHT: f64 = 1.65;
const MAX_OPPONENTS: usize = 8;
/// A line of sight is tested against the ground at this many points.
const SIGHT_STEPS: u32 = 24;
/// Shares of the nearby ground.
const SAFE_TOLERANCE: f64 = 0.015;
const COVER_TOLERANCE: f64 = 0.03;

/// A sample of ground that a character can stand on.
struct Spot {
    at: DVec3,
    is_bridge: bool,
    /// The share of the opponents who cannot see it from their spawn points.
    cover: f64,
}

fn sample_position(player: DVec2, index: usize, arena: &Arena) -> DVec2 {
    // Each sample stands for the same area.
    let radius = arena.nearby * (((index / SPOKES) as f64 + 0.5) / RINGS as f64).sqrt();
    let direction = DVec2::from_angle(TAU * ((index % SPOKES) as f64 + 0.5) / SPOKES as f64);
    player + (arena.centre - player).normalize_or(DVec2::Y).rotate(direction) * radius
}

/// The ground or the bridge at a position, unless there is none or an obstacle stands there.
fn surface(position: DVec2, arena: &Arena) -> Result<Option<(DVec3, bool)>> {
    let ground = arena.source.ground();
    if !ground.grid.contains(position) {
        return Ok(None);
    }
    let height = ground.column(position)?.support_height();
    let is_near = |prop: &&BakeProp| {
        let (centre, radius) = prop.bounding_sphere();
        centre.truncate().distance(position) <= radius
    };
    let tops =
        arena.props.iter().filter(is_near).filter_map(|prop| Some((prop.top_at(position)?, prop.is_bridge)));
    Ok(match tops.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((deck, true)) if deck > height => Some((position.extend(deck), true)),
        Some((top, false)) if top > height + STEP_HEIGHT => None,
        _ => height.is_finite().then_some((position.extend(height), false)),
    })
}

fn is_hidden(eye: DVec3, target: DVec3, arena: &Arena) -> Result<bool> {
    for point in (1..SIGHT_STEPS).map(|step| eye.lerp(target, f64::from(step) / f64::from(SIGHT_STEPS))) {
        if arena.source.ground().column(point.truncate())?.support_height() > point.z {
            return Ok(true);
        }
    }
    Ok(arena.props.iter().any(|prop| prop.blocks(eye, target)))
}

fn spots_round(player: &PlacedMarker, arena: &Arena) -> Result<Vec<Option<Spot>>> {
    let is_opponent =
        |other: &&PlacedMarker| other.id != player.id && (other.team.is_empty() || other.team != player.team);
    let mut opponents = Vec::from_iter(arena.players.iter().filter(is_opponent).map(|other| other.at));
    opponents.sort_by(|a, b| a.distance(player.at).total_cmp(&b.distance(player.at)));
    let eye = |at: DVec2| {
        let height =
            surface(at, arena)?.map_or_else(|| arena.source.ground().height(at), |(on, _)| Ok(on.z))?;
        Ok(at.extend(height + EYE_HEIGHT))
    };
    let eyes: Vec<DVec3> = opponents.into_iter().take(MAX_OPPONENTS).map(eye).collect::<Result<_>>()?;
    let spot = |index| {
        let Some((at, is_bridge)) = surface(sample_position(player.at, index, arena), arena)? else {
            return Ok(None);
        };
        let mut hidden_from = 0;
        for &eye in &eyes {
            hidden_from += u32::from(is_hidden(eye, at + DVec3::Z * CHEST_HEIGHT, arena)?);
        }
        Ok(Some(Spot { at, is_bridge, cover: f64::from(hidden_from) / eyes.len().max(1) as f64 }))
    };
    (0..SAMPLES).map(spot).collect()
}

/// The times at which the ground is sampled, and how they are averaged.
struct Clock {
    step: f64,
    steps: usize,
    /// The width of a Hann window. It spans two cycles of the slowest hazard, which then weighs the same on players
    /// whom it reaches at different moments.
    window: f64,
    length: f64,
}

impl Clock {
    fn of(arena: &Arena) -> Self {
        let cycles = arena.source.contents.lava.iter().filter_map(|placed| placed.shape.repeat);
        let longest = f64::from(cycles.fold(0.0, f32::max)).min(arena.length);
        let step = STEP_SECONDS.max((arena.length + 2.0 * longest) / MAX_STEPS);
        let window = (2.0 * longest).max(8.0 * step);
        Self { step, steps: ((arena.length + window) / step) as usize + 2, window, length: arena.length }
    }

    /// The samples begin half a window before the timeline does.
    fn time(&self, index: usize) -> f64 {
        index as f64 * self.step - self.window / 2.0
    }

    fn mean(&self, seconds: f64, value: impl Fn(usize) -> f64) -> f64 {
        let first = (seconds / self.step).ceil() as usize;
        let indices = (first..self.steps).take_while(|&index| self.time(index) < seconds + self.window / 2.0);
        let (sum, total) = indices.fold((0.0, 0.0), |(sum, total), index| {
            let weight = (PI * (self.time(index) - seconds) / self.window).cos().powi(2);
            (sum + weight * value(index), total + weight)
        });
        sum / total
    }
}

/// One player's samples, and whether each is safe at each of the clock's steps.
struct Surroundings {
    spots: Vec<Option<Spot>>,
    is_safe: Vec<[bool; SAMPLES]>,
}

impl Surroundings {
    fn of(player: &PlacedMarker, clock: &Clock, arena: &Arena) -> Result<Self> {
        let spots = spots_round(player, arena)?;
        let lava = LavaQuery::new(arena.source.ground(), arena.source.contents);
        let is_safe = |spot: &Spot, seconds: f64| match spot.is_bridge {
            true => lava
                .shapes
                .lava_shape_at(spot.at.truncate(), spot.at.z, seconds)
                .is_none_or(|placed| placed.shape.level.is_none()),
            false => !lava.burns(spot.at.truncate(), spot.at.z, seconds),
        };
        let at_step = |step| {
            std::array::from_fn(|index| {
                spots[index].as_ref().is_some_and(|spot| is_safe(spot, clock.time(step)))
            })
        };
        Ok(Self { is_safe: (0..clock.steps).map(at_step).collect(), spots })
    }

    /// What a sample counts for at a step.
    fn worth(&self, step: usize, index: usize, weight: fn(&Spot) -> f64) -> f64 {
        self.spots[index].as_ref().filter(|_| self.is_safe[step][index]).map_or(0.0, weight)
    }
}

/// The positions of the samples that are worth less than the best player's, or than their mirror images if those match
/// more closely.
fn lacking_spots(worths: &[Vec<f64>], comparison: &Comparison, arena: &Arena) -> Vec<DVec2> {
    const NOTICEABLE: f64 = 0.1;
    let mirrored = |index: usize| index / SPOKES * SPOKES + SPOKES - 1 - index % SPOKES;
    let of_player = |player: usize| {
        let best = comparison.leader_of(player);
        let lacking = |counterpart: &dyn Fn(usize) -> usize| {
            Vec::from_iter(
                (0..SAMPLES)
                    .filter(|&index| worths[best][counterpart(index)] - worths[player][index] > NOTICEABLE),
            )
        };
        let fewest = std::cmp::min_by_key(lacking(&|index| index), lacking(&mirrored), Vec::len);
        fewest.into_iter().map(move |index| sample_position(arena.players[player].at, index, arena))
    };
    (0..worths.len()).filter(|&player| comparison.is_behind(player)).flat_map(of_player).collect()
}

pub(super) fn compare(arena: &Arena, is_wanted: &mut dyn FnMut() -> bool) -> Result<Option<[Comparison; 2]>> {
    let clock = Clock::of(arena);
    let mut all = Vec::new();
    for player in arena.players {
        all.push(Surroundings::of(player, &clock, arena)?);
        if !is_wanted() {
            return Ok(None);
        }
    }
    let disc = PI * arena.nearby.powi(2);
    let compare = |name, method: String, share: f64, weight: fn(&Spot) -> f64| {
        let series = Vec::from_iter(all.iter().map(|player| {
            let total = |step| (0..SAMPLES).map(|index| player.worth(step, index, weight)).sum::<f64>();
            Vec::from_iter((0..clock.steps).map(|step| total(step) * disc / SAMPLES as f64))
        }));
        let values_at =
            |seconds| Vec::from_iter(series.iter().map(|areas| clock.mean(seconds, |step| areas[step])));
        let times =
            (0..=COMPARISONS).rev().map(|index| clock.length * f64::from(index) / f64::from(COMPARISONS));
        let widest = times
            .map(|seconds| (arena.teams.spread(&values_at(seconds)), seconds))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        // If it is fair throughout, the start says most about the arena.
        let seconds = widest.filter(|widest| widest.0 > share * disc).map_or(0.0, |widest| widest.1);
        let comparison =
            Comparison::new(&arena.teams, name, method, Unit::SquareMetres, values_at(seconds), share * disc);
        let worths = Vec::from_iter(all.iter().map(|player| {
            Vec::from_iter(
                (0..SAMPLES).map(|index| clock.mean(seconds, |step| player.worth(step, index, weight))),
            )
        }));
        Comparison { seconds, spots: lacking_spots(&worths, &comparison, arena), ..comparison }
    };
    let within = format!("within {} m of each spawn point", arena.nearby);
    let safe = format!(
        "The ground {within} that does not burn. A hazard counts for the share of the time that it burns."
    );
    let cover =
        format!("The safe ground {within} that props and land hide from the opponents' spawn points.");
    Ok(Some([
        compare("Safe ground nearby", safe, SAFE_TOLERANCE, |_| 1.0),
        compare("Cover", cover, COVER_TOLERANCE, |spot| spot.cover),
    ]))
}
