//! A shape in time: its pose at a moment, its repeating cycle, and the moments that cover a span of its motion.

use std::ops::RangeInclusive;

use glam::DVec2;

use super::outline::direction_from_turns;
use super::{Area, KeyframeChannel, Shape};

pub(crate) const REPEAT: RangeInclusive<f32> = 0.1..=1e7;
pub(crate) const WARNING: RangeInclusive<f32> = 0.0..=60.0;
/// A span is sampled through at most this many cycles. Later ones only cover the same ground again.
const MAX_SAMPLED_CYCLES: f64 = 16.0;
/// A stretch between two keyframes is last sampled this many seconds before its end, where the shape may jump.
const JUST_BEFORE: f64 = 1e-4;

/// A shape's animated centre, scale, turn and level at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ShapePose {
    pub centre: DVec2,
    pub scale: f64,
    /// Where its turn takes the direction east.
    pub heading: DVec2,
    pub level: Option<f64>,
}

impl ShapePose {
    /// Scales and turns a point of the outline. It stays relative to the centre.
    pub fn offset_of(self, point: DVec2) -> DVec2 {
        self.heading.rotate(point) * self.scale
    }

    pub fn to_world(self, point: DVec2) -> DVec2 {
        self.centre + self.offset_of(point)
    }

    /// Undoes the turn on a vector.
    pub fn unturned(self, vector: DVec2) -> DVec2 {
        self.heading.with_y(-self.heading.y).rotate(vector)
    }
}

/// How finely [`Shape::sample_times`] samples.
#[derive(Clone, Copy)]
pub(crate) struct SampleSpacing {
    /// How far the outline may slide between two samples. Growing and shrinking do not count, since the ends of a
    /// stretch cover all that lies between them.
    pub metres: f64,
    pub seconds: f64,
    /// The limit between two keyframes.
    pub max_steps: u32,
}

/// `seconds` modulo `period`. It is exact, like `rem_euclid`, and takes no longer after a week.
fn wrapped(seconds: f64, period: f32) -> f64 {
    let period = f64::from(period);
    let rest = seconds - (seconds / period).floor() * period;
    if rest < 0.0 { rest + period } else { rest }
}

impl Shape {
    /// The time at which its keyframes are read.
    pub(crate) fn cycle_time(&self, seconds: f64) -> f64 {
        self.repeat.map_or(seconds, |period| wrapped(seconds, period))
    }

    /// Whether it appears and ends in every cycle. A lifetime that reaches past the first cycle is on the timeline, so
    /// that a hazard can start late, or stop.
    pub(crate) fn has_repeating_lifetime(&self) -> bool {
        self.repeat.is_some_and(|period| {
            self.appears.is_none_or(|appears| appears < period) && self.ends.is_none_or(|ends| ends <= period)
        })
    }

    /// Whether the shape exists at a time. `appears` is inclusive and `ends` is exclusive.
    pub(crate) fn exists_at(&self, seconds: f64) -> bool {
        if self.appears.or(self.ends).is_none() {
            return true;
        }
        let seconds = if self.has_repeating_lifetime() { self.cycle_time(seconds) } else { seconds };
        self.appears.is_none_or(|appears| seconds >= appears.into())
            && self.ends.is_none_or(|ends| seconds < ends.into())
    }

    /// The times on the timeline outside which it never exists.
    pub(crate) fn lifespan(&self) -> [f64; 2] {
        let bound = |seconds: Option<f32>, otherwise| {
            seconds.filter(|_| !self.has_repeating_lifetime()).map_or(otherwise, f64::from)
        };
        [bound(self.appears, f64::NEG_INFINITY), bound(self.ends, f64::INFINITY)]
    }

    fn key_times(&self) -> impl Iterator<Item = f32> {
        let scalars = [&self.scale, &self.turn, &self.rise].into_iter().chain(self.pulls.values());
        let scalars = scalars.flat_map(|track| &track.0).map(|key| key.0);
        scalars.chain(self.shift.0.iter().map(|key| key.0))
    }

    /// The times of its keyframes, and the times when it appears and ends, unsorted.
    pub(crate) fn event_times(&self) -> impl Iterator<Item = f32> {
        self.key_times().chain(self.appears).chain(self.ends)
    }

    /// The time by which it has shown all that it does: its last event, or the end of its first whole cycle.
    pub(crate) fn end_time(&self) -> f64 {
        let Some(period) = self.repeat else { return self.event_times().fold(0.0, f32::max).into() };
        let [appears, ends] = self.lifespan();
        if ends.is_finite() { ends } else { appears.max(0.0) + f64::from(period) }
    }

    pub(crate) fn evaluate(&self, channel: KeyframeChannel, seconds: f64) -> DVec2 {
        self.evaluate_in_cycle(channel, self.cycle_time(seconds))
    }

    /// Like [`Self::evaluate`], at a time on the keyframes' own clock.
    pub(crate) fn evaluate_in_cycle(&self, channel: KeyframeChannel, seconds: f64) -> DVec2 {
        let keyed = match channel {
            KeyframeChannel::Scale => self.scale.evaluate(seconds),
            KeyframeChannel::Shift => self.shift.evaluate(seconds),
            KeyframeChannel::Turn => self.turn.evaluate(seconds),
            KeyframeChannel::Rise => self.rise.evaluate(seconds),
            KeyframeChannel::Pull(point) => self.pulls.get(&point).and_then(|track| track.evaluate(seconds)),
        };
        keyed.unwrap_or(channel.default_value().as_dvec2())
    }

    /// It scales about its centre, then turns about its pivot, and then shifts.
    pub(crate) fn pose(&self, seconds: f64) -> ShapePose {
        let seconds = self.cycle_time(seconds);
        let value = |channel| self.evaluate_in_cycle(channel, seconds);
        let (centre, heading) = match self.turn.evaluate(seconds) {
            Some(degrees) => {
                let heading = direction_from_turns(degrees.x / 360.0);
                (self.turned_centre(heading), heading)
            }
            None => (self.centre, DVec2::X),
        };
        ShapePose {
            centre: centre + value(KeyframeChannel::Shift),
            scale: value(KeyframeChannel::Scale).x,
            heading,
            level: self.level.map(|level| level + value(KeyframeChannel::Rise).x),
        }
    }

    /// Whether it repeats, and is absent for now, as a vent is between eruptions.
    pub(crate) fn is_dormant(&self, seconds: f64) -> bool {
        self.repeat.is_some() && (!self.exists_at(seconds) || self.pose(seconds).scale == 0.0)
    }

    /// The pose in which the editor outlines it. A dormant shape has its full size.
    pub(crate) fn visible_pose(&self, seconds: f64) -> ShapePose {
        let pose = self.pose(seconds);
        let largest = || self.scale.0.iter().map(|key| f64::from(key.1)).fold(0.0, f64::max);
        ShapePose {
            scale: if self.repeat.is_some() && pose.scale == 0.0 { largest() } else { pose.scale },
            ..pose
        }
    }

    fn turned_centre(&self, heading: DVec2) -> DVec2 {
        self.pivot.map_or(self.centre, |pivot| pivot + heading.rotate(self.centre - pivot))
    }

    /// The part of the keyframes' clock that a span of the timeline passes through, or the whole cycle if it wraps.
    pub(super) fn cycle_span(&self, from: f64, until: f64) -> [f64; 2] {
        let Some(period) = self.repeat.map(f64::from) else { return [from, until] };
        let start = self.cycle_time(from);
        let end = start + (until - from);
        if end < period { [start, end] } else { [0.0, period] }
    }

    /// The bounds of its centre over a span of the keyframes' clock.
    pub(super) fn centre_bounds(&self, [from, until]: [f64; 2]) -> Area {
        let arc = match (self.pivot, self.turn.value_range(from, until)) {
            (Some(pivot), Some([low, high])) => {
                let arm = self.centre - pivot;
                // An arc's box reaches its ends, and each compass point that it passes.
                let [first, last] = [low.x, high.x].map(|degrees| degrees / 360.0);
                let start = libm::atan2(arm.y, arm.x) / std::f64::consts::TAU;
                let quarters = (0..4).map(|step| ((start + first) * 4.0).ceil() + f64::from(step));
                let passed = quarters.map(|quarter| quarter / 4.0 - start).filter(|&turns| turns < last);
                let centres =
                    passed.chain([first, last]).map(|turns| self.turned_centre(direction_from_turns(turns)));
                Area::from_points(centres)
            }
            _ => Area::from_points([self.centre]),
        };
        let [low, high] = self.shift.value_range(from, until).unwrap_or_default();
        Area { min: arc.min + low, max: arc.max + high }
    }

    /// The times strictly inside a span at which it may jump or change course, in order.
    fn breaks(&self, from: f64, until: f64) -> Vec<f64> {
        let mut times = Vec::from_iter(self.event_times().map(f64::from));
        if let Some(period) = self.repeat.map(f64::from) {
            times.retain(|seconds| (0.0..period).contains(seconds));
            times.push(0.0);
            let first = (from / period).floor();
            let cycles =
                (0..=((until - from) / period) as u32 + 1).map(|cycle| (first + f64::from(cycle)) * period);
            let in_cycles = cycles.flat_map(|start| times.iter().map(move |seconds| start + seconds));
            times = in_cycles.chain(self.lifespan()).collect();
        }
        times.retain(|&seconds| from < seconds && seconds < until);
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }

    /// About how far its outline slides, and whether it changes at all, between two times with no break between them.
    fn motion(&self, from: f64, until: f64) -> (f64, bool) {
        let change = |channel| self.evaluate(channel, from).distance(self.evaluate(channel, until));
        let pulls = || self.pulls.keys().map(|&point| KeyframeChannel::Pull(point));
        let largest = |channel| self.evaluate(channel, from).x.max(self.evaluate(channel, until).x);
        let radius = self.size * largest(KeyframeChannel::Scale) * pulls().map(largest).fold(1.0, f64::max);
        let arm = self.pivot.map_or(0.0, |pivot| pivot.distance(self.centre));
        let slide =
            change(KeyframeChannel::Shift) + change(KeyframeChannel::Turn).to_radians() * (arm + radius);
        (
            slide,
            KeyframeChannel::OF_WHOLE_SHAPE.into_iter().chain(pulls()).any(|channel| change(channel) > 0.0),
        )
    }

    /// Ascending times from `from` to `until` whose outlines together cover all that the shape does in that span. They
    /// include the times when it ends, and so is absent.
    pub(crate) fn sample_times(&self, from: f64, until: f64, spacing: SampleSpacing) -> Vec<f64> {
        let [appears, ends] = self.lifespan();
        let from = from.max(appears);
        let cycles_end = self.repeat.map_or(until, |period| from + MAX_SAMPLED_CYCLES * f64::from(period));
        let until = until.min(ends).min(cycles_end);
        if !(until - from).is_finite() || until < from {
            return Vec::new();
        }
        let bounds = [vec![from], self.breaks(from, until), vec![until]].concat();
        let mut times = Vec::new();
        for stretch in bounds.windows(2) {
            let (start, end) = (stretch[0], (stretch[1] - JUST_BEFORE).max(stretch[0]));
            times.push(start);
            if let (slide, true) = self.motion(start, end) {
                let wanted = (slide / spacing.metres).max((end - start) / spacing.seconds);
                let steps = (wanted.ceil() as u32).clamp(1, spacing.max_steps);
                times.extend(
                    (1..=steps).map(|step| start + (end - start) * f64::from(step) / f64::from(steps)),
                );
            }
        }
        times.push(until);
        times
    }
}
