//! What lava does to the spawn points themselves.

use std::f64::consts::PI;

use glam::DVec2;

use super::{Comparison, Teams, Unit};
use crate::error::Result;
use crate::lava::{Kind, PlacedShape};
use crate::store::MapSource;
use crate::world::{Contents, LavaQuery};

/// Lava further off than this does not matter to a player, in metres.
const MAX_LAVA_DISTANCE: f64 = 1000.0;
const HAZARD_SAMPLES: u32 = 6000;
/// Two players have as long in hazards if they differ by this many seconds, and this share.
const HAZARD_TOLERANCE: (f64, f64) = (0.5, 0.1);

fn with_only(contents: &Contents, keeps: impl Fn(&PlacedShape) -> bool) -> Contents {
    Contents { lava: contents.lava.filtered(keeps).into(), ..contents.clone() }
}

/// The seconds of the timeline for which hazards burn a position. A Hann window keeps the ends of the timeline from
/// favouring a player whom a rotor has just passed.
fn hazard_seconds(at: DVec2, lava: LavaQuery, length: f64) -> Result<f64> {
    let mut seconds = 0.0;
    for share in (0..HAZARD_SAMPLES).map(|sample| (f64::from(sample) + 0.5) / f64::from(HAZARD_SAMPLES)) {
        if lava.is_lava(at, share * length)? {
            seconds += 2.0 * (PI * share).sin().powi(2) * length / f64::from(HAZARD_SAMPLES);
        }
    }
    Ok(seconds)
}

pub(super) fn compare(source: MapSource, teams: &Teams) -> Result<Vec<Comparison>> {
    let contents = source.contents;
    let measure = |measure: &dyn Fn(DVec2) -> Result<Option<f64>>| -> Result<Vec<f64>> {
        contents.spawns.list().iter().map(|spawn| Ok(measure(spawn.at)?.unwrap_or(f64::INFINITY))).collect()
    };
    // A rotor reaches somebody first, however fair it is.
    let without_rotors =
        with_only(contents, |placed| placed.shape.repeat.is_none() || placed.shape.turn.is_empty());
    let lava = LavaQuery::new(source.ground(), &without_rotors);
    let distances = measure(&|at| lava.distance_to_lava(at, 0.0, MAX_LAVA_DISTANCE))?;
    let times = measure(&|at| lava.first_burn(at))?;
    let first = times.iter().copied().filter(|seconds| seconds.is_finite()).reduce(f64::min).unwrap_or(0.0);
    let to_lava = "How far each spawn point is from lava at the start, leaving out rotors.";
    let to_burn = "When lava first reaches each spawn point, leaving out rotors.";
    let mut comparisons = vec![
        Comparison::new(teams, "Distance to lava", to_lava, Unit::Metres, distances, 1.0),
        Comparison {
            unbounded: "never",
            seconds: first,
            ..Comparison::new(teams, "Time until it burns", to_burn, Unit::Seconds, times, 1.0)
        },
    ];
    if contents.lava.any_repeats() {
        let mut hazards = with_only(contents, |placed| {
            placed.shape.repeat.is_some() || placed.shape.kind == Kind::Clearing
        });
        hazards.pours = Default::default();
        let lava = LavaQuery::new(source.ground(), &hazards);
        let length = contents.timeline_length();
        // The window needs two whole cycles.
        let span = length.max(
            2.0 * f64::from(
                contents.lava.iter().filter_map(|placed| placed.shape.repeat).fold(0.0, f32::max),
            ),
        );
        let seconds = measure(&|at| Ok(Some(hazard_seconds(at, lava, span)? * length / span)))?;
        let tolerance = HAZARD_TOLERANCE.0 + HAZARD_TOLERANCE.1 * seconds.iter().copied().fold(0.0, f64::max);
        let method = "For about how much of the timeline rotors and vents burn each spawn point.";
        comparisons.push(Comparison {
            more_is_better: false,
            ..Comparison::new(teams, "Time in hazards", method, Unit::Seconds, seconds, tolerance)
        });
    }
    Ok(comparisons)
}
