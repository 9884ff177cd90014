//! A stroke's path cut into fixed ticks, and each tick into dabs, so that neither frame rate nor event rate matters.

use glam::DVec2;

use super::Stroke;
use crate::lava::{Image, Symmetry};
use crate::world::{Grid, PatchCoord, SampleRect};

const TICKS_PER_SECOND: f64 = 60.0;
/// Close enough that a quick swipe leaves an even ridge.
const DABS_PER_RADIUS: f64 = 8.0;

/// Where the brush is, at each time from 0.
pub(super) struct Track {
    times: Vec<f64>,
    points: Vec<DVec2>,
}

impl Track {
    pub fn of(stroke: &Stroke) -> Self {
        if let Some(times) = &stroke.times {
            return Self {
                times: times.iter().map(|time| time - times[0]).collect(),
                points: stroke.path.clone(),
            };
        }
        let (seconds, length) = (stroke.seconds.unwrap_or(1.0), stroke.length());
        if length == 0.0 {
            return Self { times: vec![0.0, seconds], points: vec![stroke.path[0]; 2] };
        }
        let mut travelled = 0.0;
        let arrivals = stroke.path.windows(2).map(|pair| {
            travelled += pair[0].distance(pair[1]);
            seconds * (travelled / length)
        });
        Self { times: [0.0].into_iter().chain(arrivals).collect(), points: stroke.path.clone() }
    }

    fn duration(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    /// The ticks that no further point can change.
    pub fn settled_ticks(&self) -> usize {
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

    pub fn dabs(&self, tick: usize, radius: f32) -> Vec<Dab> {
        let [start, end] = [tick, tick + 1].map(|tick| (tick as f64 / TICKS_PER_SECOND).min(self.duration()));
        let [first, last] = [start, end].map(|time| self.times.partition_point(|&other| other < time));
        let corners =
            [&[self.position(first, start)], &self.points[first..last], &[self.position(last, end)]].concat();
        let legs = || corners.windows(2).map(|pair| (pair[0], pair[1], pair[0].distance(pair[1])));
        let length: f64 = legs().map(|(_, _, length)| length).sum();
        let count = (length * DABS_PER_RADIUS / f64::from(radius)).ceil().max(1.0);
        let dab = |centre| Dab { centre, seconds: ((end - start) / count) as f32 };
        if length == 0.0 {
            return vec![dab(corners[0])];
        }
        let (mut dabs, mut ahead) = (Vec::new(), length / count / 2.0);
        for (from, to, leg) in legs() {
            while ahead < leg {
                dabs.push(dab(from + (to - from) * (ahead / leg)));
                ahead += length / count;
            }
            ahead -= leg;
        }
        dabs
    }
}

#[derive(Clone, Copy)]
pub(super) struct Dab {
    centre: DVec2,
    seconds: f32,
}

/// A tick's dabs, once for each image of the stroke's symmetry.
pub(super) fn repeated(mut dabs: Vec<Dab>, stroke: &Stroke) -> Vec<Vec<Dab>> {
    let Some(images) = stroke.symmetry.map(Symmetry::images) else { return vec![dabs] };
    // Images that lie on one another share the time, so that the centre is worked no harder than the rest.
    for dab in &mut dabs {
        let overlap = |image: &Image| {
            (1.0 - image.place(dab.centre).distance(dab.centre) as f32 / stroke.radius).max(0.0)
        };
        dab.seconds /= images.iter().map(overlap).sum::<f32>();
    }
    images
        .iter()
        .map(|image| dabs.iter().map(|&dab| Dab { centre: image.place(dab.centre), ..dab }).collect())
        .collect()
}

/// The brush's round footprint.
#[derive(Clone, Copy)]
pub(super) struct Tip {
    pub grid: Grid,
    pub radius: f32,
    pub hardness: f32,
}

impl Tip {
    /// The map's samples that the dab may reach.
    pub fn reach(self, dab: Dab) -> Option<SampleRect> {
        let radius = f64::from(self.radius);
        self.grid.samples_between(dab.centre - radius, dab.centre + radius)
    }

    pub fn patches(self, dab: Dab) -> impl Iterator<Item = PatchCoord> {
        let touches = move |patch: &PatchCoord| {
            let SampleRect { min, max } = patch.samples(self.grid.step);
            let nearest = dab.centre.clamp(self.grid.position(min), self.grid.position(max));
            nearest.distance(dab.centre) < f64::from(self.radius)
        };
        self.reach(dab).into_iter().flat_map(move |rect| rect.patches(self.grid.step)).filter(touches)
    }

    /// Adds the dab's seconds, weighted by the footprint, to each sample of a patch.
    pub fn expose(self, dab: Dab, patch: PatchCoord, exposure: &mut [f32]) {
        const WIDEST_PATCH: usize = 64;
        let (side, first) = (self.grid.step.patch_side(), patch.samples(self.grid.step).min);
        let (mut across, mut up) = ([0.0; WIDEST_PATCH], [0.0; WIDEST_PATCH]);
        let map = self.grid.samples();
        for i in 0..side {
            let offset =
                (self.grid.position(map.nearest(first + i as i32)) - dab.centre) / f64::from(self.radius);
            (across[i], up[i]) = (offset * offset).as_vec2().into();
        }
        let steepness = 1.0 / (1.0 - self.hardness).max(1e-4);
        for (row, up) in exposure.chunks_exact_mut(side).zip(up).filter(|&(_, up)| up < 1.0) {
            for (exposure, across) in row.iter_mut().zip(&across) {
                let inside = ((1.0 - (across + up).sqrt()) * steepness).clamp(0.0, 1.0);
                *exposure += dab.seconds * inside * inside * (3.0 - 2.0 * inside);
            }
        }
    }
}
