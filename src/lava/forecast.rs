//! When the shapes will burn a place: the first time in a span, and the warning before it.

use glam::DVec2;

use super::{Kind, LavaShapes, PlacedShape, SampleSpacing};

/// A hazard narrower than this spacing may pass a place unnoticed.
const SPACING: SampleSpacing = SampleSpacing { metres: 0.1, seconds: 0.1, max_steps: 6000 };
const BISECTIONS: u32 = 16;

/// The first of `times` at which `burns` holds, moved back by bisection to where that begins.
fn onset(from: f64, mut times: Vec<f64>, burns: impl Fn(f64) -> bool) -> Option<f64> {
    times.sort_by(f64::total_cmp);
    let first = times.iter().position(|&seconds| burns(seconds))?;
    let (mut safe, mut burnt) = (first.checked_sub(1).map_or(from, |before| times[before]), times[first]);
    for _ in 0..BISECTIONS {
        let between = safe.midpoint(burnt);
        *(if burns(between) { &mut burnt } else { &mut safe }) = between;
    }
    Some(burnt)
}

impl LavaShapes {
    /// The times in a span at which to test the shapes that pass the filter and come near a place.
    fn times_near(
        &self,
        point: DVec2,
        [from, until]: [f64; 2],
        filter: impl Fn(&PlacedShape) -> bool,
    ) -> Vec<f64> {
        let near = self.iter().filter(|placed| filter(placed) && placed.may_cover(point, from, until));
        near.flat_map(|placed| placed.shape.sample_times(from, until, SPACING)).chain([until]).collect()
    }

    /// The earliest time, from 0 onwards, at which a place burns. `ground` is as for [`Self::is_lava`].
    pub fn first_burn(&self, point: DVec2, ground: f64) -> Option<f64> {
        // Once the last clearing has gone, a hazard may need one more cycle.
        let longest_cycle = self.iter().filter_map(|placed| placed.shape.repeat).fold(0.0, f32::max);
        let end = self.end_time();
        [[0.0, end], [end, end + f64::from(longest_cycle)]].into_iter().find_map(|span| {
            onset(span[0], self.times_near(point, span, |_| true), |seconds| {
                self.is_lava(point, ground, seconds)
            })
        })
    }

    /// The seconds until a shape burns a place, if that is within the shape's warning. It does not ask whether the
    /// place burns already.
    pub fn warning(&self, point: DVec2, ground: f64, seconds: f64) -> Option<f64> {
        let arrival = |placed: &PlacedShape| {
            let until = seconds + f64::from(placed.shape.warning?);
            if !placed.may_cover(point, seconds, until) {
                return None;
            }
            let matters = |other: &PlacedShape| other.id == placed.id || other.shape.kind == Kind::Clearing;
            let burns =
                |seconds| placed.covers(point, ground, seconds) && self.is_lava(point, ground, seconds);
            onset(seconds, self.times_near(point, [seconds, until], matters), burns)
        };
        self.iter().filter_map(arrival).reduce(f64::min).map(|arrival| arrival - seconds)
    }
}
