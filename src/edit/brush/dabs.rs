//! Splits a stroke's path into fixed time steps (ticks), and each tick into dabs, so that the result depends on neither
//! frame rate nor event rate.

use glam::DVec2;

use crate::edit::{Stroke, TipShape};
use crate::lava::{Symmetry, SymmetryCopy};
use crate::math::hash;

const TICKS_PER_SECOND: f64 = 60.0;
/// Dabs are close enough that a quick swipe leaves an even ridge.
const DABS_PER_RADIUS: f64 = 8.0;
const ALPHA_DABS_PER_RADIUS: f64 = 1.5;

/// The brush's position over time, in seconds from the start of the stroke.
pub(crate) struct StrokePath {
    times: Vec<f64>,
    points: Vec<DVec2>,
    /// How far along the path each point lies.
    distances: Vec<f64>,
}

impl StrokePath {
    fn new(times: Vec<f64>, points: Vec<DVec2>) -> Self {
        let segments = points.windows(2).scan(0.0, |travelled, pair| {
            *travelled += pair[0].distance(pair[1]);
            Some(*travelled)
        });
        Self { distances: [0.0].into_iter().chain(segments).collect(), times, points }
    }

    pub fn from_stroke(stroke: &Stroke) -> Self {
        if let Some(times) = &stroke.times {
            return Self::new(times.iter().map(|time| time - times[0]).collect(), stroke.path.clone());
        }
        let seconds = stroke.seconds.unwrap_or(1.0);
        let length = stroke.length();
        if length == 0.0 {
            return Self::new(vec![0.0, seconds], vec![stroke.path[0]; 2]);
        }
        let mut travelled = 0.0;
        let arrivals = stroke.path.windows(2).map(|pair| {
            travelled += pair[0].distance(pair[1]);
            seconds * (travelled / length)
        });
        Self::new([0.0].into_iter().chain(arrivals).collect(), stroke.path.clone())
    }

    fn duration(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    /// The number of ticks that appending a point cannot change.
    pub fn finalised_ticks(&self) -> usize {
        self.ticks().saturating_sub(1)
    }

    /// The number of ticks. The last one may be short.
    pub fn ticks(&self) -> usize {
        (self.duration() * TICKS_PER_SECOND).ceil() as usize
    }

    /// Interpolates the position at `time`. `next` is the index of the first point at or after that time.
    fn position(&self, next: usize, time: f64) -> DVec2 {
        let Some(previous) = next.checked_sub(1) else { return self.points[0] };
        let fraction = (time - self.times[previous]) / (self.times[next] - self.times[previous]);
        self.points[previous] + (self.points[next] - self.points[previous]) * fraction
    }

    /// Snaps a dab to fixed intervals along the path. A shaped or jittered tip would smear if it were dragged.
    fn spaced_dab(&self, travelled: f64, seconds: f32, stroke: &Stroke) -> Dab {
        let spacing = f64::from(stroke.radius) / ALPHA_DABS_PER_RADIUS;
        let number = (travelled / spacing).floor();
        let next =
            self.distances.partition_point(|&other| other < number * spacing).min(self.points.len() - 1);
        let previous = next.saturating_sub(1);
        let centre = self.points[previous]
            .move_towards(self.points[next], number * spacing - self.distances[previous]);
        Dab::jittered(centre, seconds, number as u64, stroke)
    }

    pub fn dabs(&self, tick: usize, stroke: &Stroke) -> Vec<Dab> {
        let radius = stroke.radius;
        let [start, end] = [tick, tick + 1].map(|tick| (tick as f64 / TICKS_PER_SECOND).min(self.duration()));
        let [first, last] = [start, end].map(|time| self.times.partition_point(|&other| other < time));
        let corners =
            [&[self.position(first, start)], &self.points[first..last], &[self.position(last, end)]].concat();
        let segments = || corners.windows(2).map(|pair| (pair[0], pair[1], pair[0].distance(pair[1])));
        let length: f64 = segments().map(|(_, _, length)| length).sum();
        let count = (length * DABS_PER_RADIUS / f64::from(radius)).ceil().max(1.0);
        let seconds = ((end - start) / count) as f32;
        let is_plain = stroke.tip == TipShape::Round && stroke.jitter == 0.0;
        let mut travelled = self.distances[first] - corners[0].distance(self.points[first]);
        let dab = |centre, travelled: f64| {
            if is_plain {
                Dab { centre, seconds, axes: DVec2::AXES }
            } else {
                self.spaced_dab(travelled.max(0.0), seconds, stroke)
            }
        };
        if length == 0.0 {
            return vec![dab(corners[0], travelled)];
        }
        let mut dabs = Vec::new();
        let mut ahead = length / count / 2.0;
        for (from, to, segment_length) in segments() {
            while ahead < segment_length {
                dabs.push(dab(from + (to - from) * (ahead / segment_length), travelled + ahead));
                ahead += length / count;
            }
            ahead -= segment_length;
            travelled += segment_length;
        }
        dabs
    }
}

#[derive(Clone, Copy)]
pub(super) struct Dab {
    pub centre: DVec2,
    pub seconds: f32,
    /// The tip's local east and north axes, in world space.
    pub axes: [DVec2; 2],
}

impl Dab {
    /// Returns a rotated and jittered dab. `number` is its index in the stroke, which seeds the jitter.
    pub fn jittered(centre: DVec2, seconds: f32, number: u64, stroke: &Stroke) -> Self {
        let random = hash::mix(hash::mix(stroke.seed()) ^ number);
        let [turn, east, north] =
            [0, 1, 2].map(|which| f64::from(stroke.jitter * (hash::unit_float(random, which) - 0.5)));
        let rotation = SymmetryCopy::from_rotation(DVec2::ZERO, f64::from(stroke.rotation) / 360.0 + turn);
        let centre = centre + DVec2::new(east, north) * f64::from(stroke.radius);
        Self { centre, seconds, axes: DVec2::AXES.map(|axis| rotation.transform_vector(axis)) }
    }
}

/// Returns a tick's dabs once for each of the stroke's symmetry copies.
pub(crate) fn symmetry_copies(mut dabs: Vec<Dab>, stroke: &Stroke) -> Vec<Vec<Dab>> {
    let Some(copies) = stroke.symmetry.map(Symmetry::copies) else { return vec![dabs] };
    // Overlapping copies divide the time between them, so that the centre gets no more than anywhere else.
    for dab in &mut dabs {
        let overlap = |copy: &SymmetryCopy| {
            (1.0 - copy.transform_point(dab.centre).distance(dab.centre) as f32 / stroke.radius).max(0.0)
        };
        dab.seconds /= copies.iter().map(overlap).sum::<f32>();
    }
    copies
        .iter()
        .map(|copy| {
            dabs.iter()
                .map(|&dab| Dab {
                    centre: copy.transform_point(dab.centre),
                    axes: dab.axes.map(|axis| copy.transform_vector(axis)),
                    ..dab
                })
                .collect()
        })
        .collect()
}
