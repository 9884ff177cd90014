//! The fewest stops that follow a curve of colours: a shortest path, by breadth-first search, through the curve's
//! samples, where two are joined if one blend between them keeps close to all the samples that it passes.

use std::collections::VecDeque;

use glam::{DVec3, Vec3};

use crate::error::{Result, ensure};
use crate::lava::{Colour, Ramp, RampInterpolation, Stop};

/// Under 2/255 by what the curve may stray between samples.
const TOLERANCE: f32 = 1.9 / 255.0;
const MAX_SAMPLES: usize = 20_000;

#[derive(Clone, Copy)]
pub(super) struct GradientSample {
    position: f32,
    exact: Vec3,
    /// As a stop would hold it.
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

/// A blend that leads from the first sample to the last.
fn fitting_blend(span: &[GradientSample]) -> Option<RampInterpolation> {
    let (from, to) = (span[0], span[span.len() - 1]);
    let passed = &span[1..span.len() - 1];
    [RampInterpolation::Linear, RampInterpolation::Smooth, RampInterpolation::Constant].into_iter().find(
        |blend| {
            let fits = |sample: &GradientSample| {
                let share =
                    (sample.position - from.position) / (to.position - from.position).max(f32::MIN_POSITIVE);
                sample.is_near(from.rounded.lerp(to.rounded, blend.apply(share)))
            };
            // A constant span must also hold up to its end, unless the curve itself jumps there.
            let holds_to_the_end = *blend != RampInterpolation::Constant
                || passed.last().is_some_and(|last| last.position == to.position)
                || to.is_near(from.rounded);
            // Most spans fail at once on a few spread samples.
            holds_to_the_end
                && passed.iter().step_by(passed.len() / 5 + 1).skip(1).all(fits)
                && passed.iter().all(fits)
        },
    )
}

/// The samples are in order of position.
pub(super) fn fit_ramp(samples: &[GradientSample]) -> Result<Ramp> {
    let too_intricate = format!("the gradient needs more than the limit of {} stops", Ramp::MAX_STOPS);
    ensure!(samples.len() <= MAX_SAMPLES, "{too_intricate}");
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
    queue.iter().for_each(|&(first, _)| is_reached[first] = true);

    let mut ending = None;
    while let Some((from, count)) = queue.pop_front().filter(|&(_, count)| count <= Ramp::MAX_STOPS) {
        if holds_over(from, &samples[from..]) {
            ending = Some((from, RampInterpolation::Linear));
            break;
        }
        // The furthest first, so that of equally short paths the one that ends at the curve's end wins.
        for to in (from + 1..samples.len()).rev() {
            if let Some(blend) = (!is_reached[to]).then(|| fitting_blend(&samples[from..=to])).flatten() {
                (is_reached[to], came_from[to]) = (true, Some((from, blend)));
                queue.push_back((to, count + 1));
            }
        }
    }
    ensure!(ending.is_some(), "{too_intricate}");
    let stop = |(index, blend): (usize, RampInterpolation)| Stop {
        blend,
        ..Stop::plain(samples[index].position, Colour::from_unit(samples[index].rounded))
    };
    let mut stops: Vec<Stop> =
        std::iter::successors(ending, |&(index, _)| came_from[index]).map(stop).collect();
    stops.reverse();
    stops.try_into()
}
