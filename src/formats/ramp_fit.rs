//! Fits a ramp with the fewest stops to a sampled gradient. This is a shortest path through the samples, found by
//! breadth-first search: two samples are connected if one interpolation between them stays within tolerance of all the
//! samples in between.

use std::collections::VecDeque;

use glam::{DVec3, Vec3};

use crate::error::{Result, ensure};
use crate::lava::{Colour, Ramp, RampInterpolation, Stop};

/// Just under 2/255, to allow for the curve's deviation between samples.
const TOLERANCE: f32 = 1.9 / 255.0;
const MAX_SAMPLES: usize = 20_000;

#[derive(Clone, Copy)]
pub(super) struct GradientSample {
    position: f32,
    exact: Vec3,
    /// The colour quantised as a stop stores it.
    rounded: Vec3,
}

impl GradientSample {
    pub fn new(position: f64, colour: DVec3) -> Self {
        let exact = colour.as_vec3();
        Self { position: position as f32, exact, rounded: Colour::from_unit(exact).to_unit() }
    }

    fn is_near(&self, colour: Vec3) -> bool {
        self.exact.abs_diff_eq(colour, TOLERANCE)
    }
}

/// An interpolation from the first sample to the last that fits all those in between.
fn fitting_blend(span: &[GradientSample]) -> Option<RampInterpolation> {
    let (from, to) = (span[0], span[span.len() - 1]);
    let interior = &span[1..span.len() - 1];
    [RampInterpolation::Linear, RampInterpolation::Smooth, RampInterpolation::Constant].into_iter().find(
        |blend| {
            let fits = |sample: &GradientSample| {
                let fraction =
                    (sample.position - from.position) / (to.position - from.position).max(f32::MIN_POSITIVE);
                sample.is_near(from.rounded.lerp(to.rounded, blend.apply(fraction)))
            };
            // A constant span must also fit at its end, unless the curve itself jumps there.
            let holds_to_the_end = *blend != RampInterpolation::Constant
                || interior.last().is_some_and(|last| last.position == to.position)
                || to.is_near(from.rounded);
            // A few widely spaced samples reject most spans early.
            holds_to_the_end
                && interior.iter().step_by(interior.len() / 5 + 1).skip(1).all(fits)
                && interior.iter().all(fits)
        },
    )
}

/// Fits a ramp to samples that are sorted by position.
pub(super) fn fit_ramp(samples: &[GradientSample]) -> Result<Ramp> {
    let too_many_stops = format!("the gradient needs more than the limit of {} stops", Ramp::MAX_STOPS);
    ensure!(samples.len() <= MAX_SAMPLES, "{too_many_stops}");
    // A ramp holds its first and last colours outside its stops.
    let holds_over = |stop: usize, others: &[GradientSample]| {
        others.iter().all(|other| other.is_near(samples[stop].rounded))
    };
    let mut queue: VecDeque<(usize, usize)> = (0..samples.len())
        .filter(|&first| holds_over(first, &samples[..first]))
        .map(|first| (first, 1))
        .collect();
    let mut came_from: Vec<Option<(usize, RampInterpolation)>> = vec![None; samples.len()];
    let mut is_reached = vec![false; samples.len()];
    for &(first, _) in &queue {
        is_reached[first] = true;
    }

    let mut ending = None;
    while let Some((from, count)) = queue.pop_front().filter(|&(_, count)| count <= Ramp::MAX_STOPS) {
        if holds_over(from, &samples[from..]) {
            ending = Some((from, RampInterpolation::Linear));
            break;
        }
        // Try the furthest first, so that among equally short paths the one that reaches the curve's end wins.
        for to in (from + 1..samples.len()).rev() {
            if !is_reached[to]
                && let Some(blend) = fitting_blend(&samples[from..=to])
            {
                is_reached[to] = true;
                came_from[to] = Some((from, blend));
                queue.push_back((to, count + 1));
            }
        }
    }
    ensure!(ending.is_some(), "{too_many_stops}");
    let stop = |(index, blend): (usize, RampInterpolation)| Stop {
        blend,
        ..Stop::plain(samples[index].position, Colour::from_unit(samples[index].rounded))
    };
    let mut stops: Vec<Stop> =
        std::iter::successors(ending, |&(index, _)| came_from[index]).map(stop).collect();
    stops.reverse();
    stops.try_into()
}
