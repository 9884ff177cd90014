//! The cosine-weighted share of the sky that each sample sees. In each direction the land gives a horizon, as in
//! Bavoil's horizon-based occlusion; what hangs above that hides sectors, as in Therrien's visibility bitmask.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use glam::{IVec2, Vec2};

use super::far_horizon::FarHorizon;
use super::occluders::OccluderMap;
use super::{LightReceivers, fast_max, fast_min};

const DIRECTION_COUNT: usize = 16;
/// As far as each texel looks for itself.
pub(super) const NEAR_METRES: f64 = 32.0;
const DISTANCES: [f32; 12] = [0.5, 1.0, 2.0, 3.0, 4.3, 6.0, 8.0, 11.0, 14.5, 19.0, 25.0, NEAR_METRES as f32];

pub(super) fn sample_directions() -> [Vec2; DIRECTION_COUNT] {
    std::array::from_fn(|way| Vec2::from(libm::sincosf(TAU * way as f32 / DIRECTION_COUNT as f32)))
}

/// A bit for each of 32 bands of elevation, which give level ground equal light.
#[derive(Clone, Copy, Default)]
pub(super) struct VisibilityBitmask(u32);

impl VisibilityBitmask {
    fn below(slope: f32) -> u32 {
        let squared = fast_max(slope, 0.0).powi(2);
        ((1_u64 << (32.0 * squared / (1.0 + squared) + 0.5) as u32) - 1) as u32
    }

    /// Between two slopes.
    pub fn occlude(&mut self, low: f32, high: f32) {
        self.0 |= Self::below(high) & !Self::below(low);
    }

    pub fn visible_fraction_above(self, horizon: f32) -> f32 {
        if self.0 == 0 {
            return 1.0;
        }
        let above = !Self::below(horizon);
        1.0 - (self.0 & above).count_ones() as f32 / above.count_ones().max(1) as f32
    }
}

/// A sample that each texel looks at.
struct HorizonTap {
    offset: IVec2,
    /// The same in metres.
    offset_metres: Vec2,
    /// The distances between which it stands for what is there.
    distance_range: [f32; 2],
}

/// The first is the texel's own.
fn taps(way: Vec2, step: f32) -> Vec<HorizonTap> {
    let wanted = [0.0].into_iter().chain(DISTANCES.into_iter().filter(|&metres| metres >= step));
    let mut offsets = Vec::from_iter(wanted.map(|metres| (way * metres / step).round().as_ivec2()));
    offsets.dedup();
    let metres = |index: usize| {
        offsets.get(index).map_or(1.15 * NEAR_METRES as f32, |offset| offset.as_vec2().length() * step)
    };
    let tap = |(index, &offset): (usize, &IVec2)| {
        let stretch =
            [index.saturating_sub(1), index + 1].map(|other| metres(other).midpoint(metres(index)).max(0.01));
        HorizonTap { offset, offset_metres: offset.as_vec2() * step, distance_range: stretch }
    };
    offsets.iter().enumerate().map(tap).collect()
}

/// For a slope of 0 or more, to 0.0015 (Rajan and others). It vectorises, and is the same on every platform.
fn fast_atan(slope: f32) -> f32 {
    let small = fast_min(slope, 1.0) / fast_max(slope, 1.0);
    let angle = FRAC_PI_4 * small + small * (1.0 - small) * (0.2447 + 0.0663 * small);
    if slope > 1.0 { FRAC_PI_2 - angle } else { angle }
}

/// One row of receivers.
struct ReceiverRow<'a> {
    start: IVec2,
    heights: &'a [f32],
    gradients: [&'a [f32]; 2],
}

impl ReceiverRow<'_> {
    fn columns<'l>(
        &self,
        layer: &'l OccluderMap,
        tap: &HorizonTap,
    ) -> impl Iterator<Item = (&'l f32, &'l f32)> + use<'l> {
        let [tops, bottoms] =
            [&layer.tops, &layer.bottoms].map(|plane| plane.row(self.start + tap.offset, self.heights.len()));
        tops.iter().zip(bottoms)
    }

    fn slopes_along(&self, way: Vec2) -> impl Iterator<Item = f32> {
        self.gradients[0].iter().zip(self.gradients[1]).map(move |(east, north)| east * way.x + north * way.y)
    }

    /// By what slope the land stands over each receiver's own plane. Measured so, a tap that is a little off its
    /// direction does no harm on a hillside.
    fn find_relative_horizons(&self, land: &OccluderMap, taps: &[HorizonTap], excesses: &mut [f32]) {
        excesses.fill(0.0);
        for tap in &taps[1..] {
            let (nearness, planes) = (
                tap.offset_metres.length_recip(),
                self.heights.iter().zip(self.slopes_along(tap.offset_metres)),
            );
            for ((excess, (height, rise)), (top, bottom)) in
                excesses.iter_mut().zip(planes).zip(self.columns(land, tap))
            {
                *excess =
                    fast_max(*excess, if bottom <= height { (top - height - rise) * nearness } else { 0.0 });
            }
        }
    }

    /// Land that reaches down to a receiver is in its horizon already.
    fn apply_occluders(
        &self,
        layer: &OccluderMap,
        is_land: bool,
        taps: &[HorizonTap],
        horizons: &[f32],
        shares: &mut [f32],
    ) {
        let mut hidden = vec![VisibilityBitmask::default(); self.heights.len()];
        for tap @ HorizonTap { distance_range: [near, far], .. } in &taps[usize::from(is_land)..] {
            for ((hidden, height), (top, bottom)) in
                hidden.iter_mut().zip(self.heights).zip(self.columns(layer, tap))
            {
                if if is_land { bottom } else { top } > height {
                    hidden.occlude((bottom - height) / far, (top - height) / near);
                }
            }
        }
        for ((share, hidden), &horizon) in shares.iter_mut().zip(hidden).zip(horizons) {
            *share *= 1.0 - layer.opacity * (1.0 - hidden.visible_fraction_above(horizon));
        }
    }
}

/// The first layer is the land, and the others are props.
pub(super) fn visibility(
    receivers: &LightReceivers,
    layers: &[OccluderMap],
    afar: &[FarHorizon],
) -> Vec<f32> {
    let (own, width) = (receivers.heights.rect, receivers.heights.width());
    let ways = sample_directions().map(|way| (way, taps(way, receivers.step)));
    let [_, highest_bottom] = layers[0].max_heights();
    let mut visible = vec![0.0; width * width];
    let [mut horizons, mut shares, mut excesses] = [(); 3].map(|()| vec![0.0; width]);
    for (y, visible) in visible.chunks_mut(width).enumerate() {
        let start = own.min + IVec2::Y * y as i32;
        let rises = receivers.gradients.each_ref().map(|plane| plane.row(start, width));
        let row = ReceiverRow { start, heights: receivers.heights.row(start, width), gradients: rises };
        let is_overhung = row.heights.iter().any(|&height| height < highest_bottom);
        for ((way, taps), afar) in ways.iter().zip(afar) {
            afar.interpolate_row(y, row.heights, &mut horizons, &mut shares);
            row.find_relative_horizons(&layers[0], taps, &mut excesses);
            for ((horizon, excess), slope) in horizons.iter_mut().zip(&excesses).zip(row.slopes_along(*way)) {
                *horizon = fast_max(fast_max(*horizon, slope + excess), 0.0);
            }
            for (number, layer) in layers.iter().enumerate().skip(usize::from(!is_overhung)) {
                row.apply_occluders(layer, number == 0, taps, &horizons, &mut shares);
            }
            // The integral of the cosine to the normal, from the horizon to the zenith.
            for ((visible, (horizon, share)), slope) in
                visible.iter_mut().zip(horizons.iter().zip(&shares)).zip(row.slopes_along(*way))
            {
                let level = 1.0 / (1.0 + horizon * horizon);
                *visible += share * (level - slope * (FRAC_PI_2 - fast_atan(*horizon) - horizon * level));
            }
        }
        for (visible, (east, north)) in visible.iter_mut().zip(rises[0].iter().zip(rises[1])) {
            *visible /= DIRECTION_COUNT as f32 * (1.0 + east * east + north * north).sqrt();
        }
    }
    visible
}
