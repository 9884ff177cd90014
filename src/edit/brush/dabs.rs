//! A stroke's path cut into fixed ticks, and each tick into dabs, so that neither frame rate nor event rate matters.

use glam::DVec2;

use crate::edit::{Stroke, TipShape};
use crate::lava::{Symmetry, SymmetryCopy};
use crate::math::hash;

const TICKS_PER_SECOND: f64 = 60.0;
/// Close enough that a quick swipe leaves an even ridge.
const DABS_PER_RADIUS: f64 = 8.0;
const ALPHA_DABS_PER_RADIUS: f64 = 1.5;

/// Where the brush is, at each time from 0.
pub(crate) struct StrokePath {
    times: Vec<f64>,
    points: Vec<DVec2>,
    /// How far along the path each point lies.
    distances: Vec<f64>,
}

impl StrokePath {
    fn new(times: Vec<f64>, points: Vec<DVec2>) -> Self {
        let legs = points.windows(2).scan(0.0, |travelled, pair| {
            *travelled += pair[0].distance(pair[1]);
            Some(*travelled)
        });
        Self { distances: [0.0].into_iter().chain(legs).collect(), times, points }
    }

    pub fn from_stroke(stroke: &Stroke) -> Self {
        if let Some(times) = &stroke.times {
            return Self::new(times.iter().map(|time| time - times[0]).collect(), stroke.path.clone());
        }
        let (seconds, length) = (stroke.seconds.unwrap_or(1.0), stroke.length());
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

    /// The ticks that no further point can change.
    pub fn finalised_ticks(&self) -> usize {
        self.ticks().saturating_sub(1)
    }

    /// The last one may be short.
    pub fn ticks(&self) -> usize {
        (self.duration() * TICKS_PER_SECOND).ceil() as usize
    }

    /// Where the brush first arrives at `time`, given the index of the first point that is not earlier.
    fn position(&self, next: usize, time: f64) -> DVec2 {
        let Some(previous) = next.checked_sub(1) else { return self.points[0] };
        let share = (time - self.times[previous]) / (self.times[next] - self.times[previous]);
        self.points[previous] + (self.points[next] - self.points[previous]) * share
    }

    /// A shaped or jittered tip is pressed in at intervals along the path: dragged, its shape would smear.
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
        let legs = || corners.windows(2).map(|pair| (pair[0], pair[1], pair[0].distance(pair[1])));
        let length: f64 = legs().map(|(_, _, length)| length).sum();
        let count = (length * DABS_PER_RADIUS / f64::from(radius)).ceil().max(1.0);
        let (seconds, is_plain) =
            (((end - start) / count) as f32, stroke.tip == TipShape::Round && stroke.jitter == 0.0);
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
        let (mut dabs, mut ahead) = (Vec::new(), length / count / 2.0);
        for (from, to, leg) in legs() {
            while ahead < leg {
                dabs.push(dab(from + (to - from) * (ahead / leg), travelled + ahead));
                ahead += length / count;
            }
            ahead -= leg;
            travelled += leg;
        }
        dabs
    }
}

#[derive(Clone, Copy)]
pub(super) struct Dab {
    pub centre: DVec2,
    pub seconds: f32,
    /// Where the tip's own east and north point.
    pub axes: [DVec2; 2],
}

impl Dab {
    /// The stroke's imprint with this `number`, turned and jittered.
    pub fn jittered(centre: DVec2, seconds: f32, number: u64, stroke: &Stroke) -> Self {
        let random = hash::mix(hash::mix(stroke.seed()) ^ number);
        let [turn, east, north] =
            [0, 1, 2].map(|which| f64::from(stroke.jitter * (hash::unit_float(random, which) - 0.5)));
        let turned = SymmetryCopy::from_rotation(DVec2::ZERO, f64::from(stroke.rotation) / 360.0 + turn);
        let centre = centre + DVec2::new(east, north) * f64::from(stroke.radius);
        Self { centre, seconds, axes: DVec2::AXES.map(|axis| turned.transform_vector(axis)) }
    }
}

/// A tick's dabs, once for each image of the stroke's symmetry.
pub(crate) fn symmetry_copies(mut dabs: Vec<Dab>, stroke: &Stroke) -> Vec<Vec<Dab>> {
    let Some(images) = stroke.symmetry.map(Symmetry::copies) else { return vec![dabs] };
    // Images that lie on one another share the time, so that the centre is worked no harder than the rest.
    for dab in &mut dabs {
        let overlap = |image: &SymmetryCopy| {
            (1.0 - image.transform_point(dab.centre).distance(dab.centre) as f32 / stroke.radius).max(0.0)
        };
        dab.seconds /= images.iter().map(overlap).sum::<f32>();
    }
    images
        .iter()
        .map(|image| {
            dabs.iter()
                .map(|&dab| Dab {
                    centre: image.transform_point(dab.centre),
                    axes: dab.axes.map(|axis| image.transform_vector(axis)),
                    ..dab
                })
                .collect()
        })
        .collect()
}
