//! The cosine-weighted fraction of the sky that each sample sees. In each direction the terrain gives a horizon, as in
//! Bavoil's horizon-based ambient occlusion. Overhangs above it hide sectors, as in Therrien's visibility bitmask.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use glam::{IVec2, Vec2};

use super::far_horizon::FarHorizon;
use super::min_max::{fast_max, fast_min};
use super::occluders::{NEAR_METRES, OccluderMap};
use super::receivers::LightReceivers;
use super::visibility_bitmask::VisibilityBitmask;

const DIRECTION_COUNT: usize = 16;
const DISTANCES: [f32; 12] = [0.5, 1.0, 2.0, 3.0, 4.3, 6.0, 8.0, 11.0, 14.5, 19.0, 25.0, NEAR_METRES as f32];

pub(super) fn sample_directions() -> [Vec2; DIRECTION_COUNT] {
    std::array::from_fn(|index| Vec2::from(libm::sincosf(TAU * index as f32 / DIRECTION_COUNT as f32)))
}

/// An offset at which each texel samples the occluders.
struct HorizonTap {
    offset: IVec2,
    /// `offset` in metres.
    offset_metres: Vec2,
    /// The range of distances that this tap represents.
    distance_range: [f32; 2],
}

/// The taps along one direction. The first is the texel itself.
fn taps(direction: Vec2, step: f32) -> Vec<HorizonTap> {
    let wanted = [0.0].into_iter().chain(DISTANCES.into_iter().filter(|&metres| metres >= step));
    let mut offsets = Vec::from_iter(wanted.map(|metres| (direction * metres / step).round().as_ivec2()));
    offsets.dedup();
    let metres = |index: usize| {
        offsets.get(index).map_or(1.15 * NEAR_METRES as f32, |offset| offset.as_vec2().length() * step)
    };
    let tap = |(index, &offset): (usize, &IVec2)| {
        let distance_range =
            [index.saturating_sub(1), index + 1].map(|other| metres(other).midpoint(metres(index)).max(0.01));
        HorizonTap { offset, offset_metres: offset.as_vec2() * step, distance_range }
    };
    offsets.iter().enumerate().map(tap).collect()
}

/// Approximates `atan` to 0.0015 for a slope of 0 or more (Rajan et al.). It vectorises, and is the same on every
/// platform.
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
        map: &'l OccluderMap,
        tap: &HorizonTap,
    ) -> impl Iterator<Item = (&'l f32, &'l f32)> + use<'l> {
        let [tops, bottoms] =
            [&map.tops, &map.bottoms].map(|plane| plane.row(self.start + tap.offset, self.heights.len()));
        tops.iter().zip(bottoms)
    }

    fn slopes_along(&self, direction: Vec2) -> impl Iterator<Item = f32> {
        self.gradients[0]
            .iter()
            .zip(self.gradients[1])
            .map(move |(east, north)| east * direction.x + north * direction.y)
    }

    /// Finds the slope of the horizon above each receiver's tangent plane. Measured that way, a tap that is slightly
    /// off its direction does no harm on a hillside.
    fn find_relative_horizons(
        &self,
        terrain: &OccluderMap,
        taps: &[HorizonTap],
        relative_horizons: &mut [f32],
    ) {
        relative_horizons.fill(0.0);
        for tap in &taps[1..] {
            let inverse_distance = tap.offset_metres.length_recip();
            let planes = self.heights.iter().zip(self.slopes_along(tap.offset_metres));
            for ((relative, (height, rise)), (top, bottom)) in
                relative_horizons.iter_mut().zip(planes).zip(self.columns(terrain, tap))
            {
                *relative = fast_max(
                    *relative,
                    if bottom <= height { (top - height - rise) * inverse_distance } else { 0.0 },
                );
            }
        }
    }

    /// Scales `fractions` by what overhangs or props leave visible. Terrain that reaches down to a receiver is skipped,
    /// since it is already in the horizon.
    fn apply_occluders(
        &self,
        map: &OccluderMap,
        is_terrain: bool,
        taps: &[HorizonTap],
        horizons: &[f32],
        fractions: &mut [f32],
    ) {
        let mut hidden = vec![VisibilityBitmask::default(); self.heights.len()];
        for tap @ HorizonTap { distance_range: [near, far], .. } in &taps[usize::from(is_terrain)..] {
            for ((hidden, height), (top, bottom)) in
                hidden.iter_mut().zip(self.heights).zip(self.columns(map, tap))
            {
                if if is_terrain { bottom } else { top } > height {
                    hidden.occlude((bottom - height) / far, (top - height) / near);
                }
            }
        }
        for ((fraction, hidden), &horizon) in fractions.iter_mut().zip(hidden).zip(horizons) {
            *fraction *= 1.0 - map.opacity * (1.0 - hidden.visible_fraction_above(horizon));
        }
    }
}

/// Sky visibility for each receiver. The first occluder map is the terrain, and the others are props.
pub(super) fn visibility(
    receivers: &LightReceivers,
    occluders: &[OccluderMap],
    far_horizons: &[FarHorizon],
) -> Vec<f32> {
    let tile_rect = receivers.heights.rect;
    let width = receivers.heights.width();
    let directions = sample_directions().map(|direction| (direction, taps(direction, receivers.step)));
    let [_, max_bottom] = occluders[0].max_heights();
    let mut visible = vec![0.0; width * width];
    let [mut horizons, mut fractions, mut relative_horizons] = [(); 3].map(|()| vec![0.0; width]);
    for (y, visible) in visible.chunks_mut(width).enumerate() {
        let start = tile_rect.min + IVec2::Y * y as i32;
        let gradients = receivers.gradients.each_ref().map(|plane| plane.row(start, width));
        let row = ReceiverRow { start, heights: receivers.heights.row(start, width), gradients };
        let is_overhung = row.heights.iter().any(|&height| height < max_bottom);
        for ((direction, taps), far_horizon) in directions.iter().zip(far_horizons) {
            far_horizon.interpolate_row(y, row.heights, &mut horizons, &mut fractions);
            row.find_relative_horizons(&occluders[0], taps, &mut relative_horizons);
            for ((horizon, relative), slope) in
                horizons.iter_mut().zip(&relative_horizons).zip(row.slopes_along(*direction))
            {
                *horizon = fast_max(fast_max(*horizon, slope + relative), 0.0);
            }
            for (index, map) in occluders.iter().enumerate().skip(usize::from(!is_overhung)) {
                row.apply_occluders(map, index == 0, taps, &horizons, &mut fractions);
            }
            // The integral of the cosine to the normal, from the horizon to the zenith.
            for ((visible, (horizon, fraction)), slope) in
                visible.iter_mut().zip(horizons.iter().zip(&fractions)).zip(row.slopes_along(*direction))
            {
                let level = 1.0 / (1.0 + horizon * horizon);
                *visible += fraction * (level - slope * (FRAC_PI_2 - fast_atan(*horizon) - horizon * level));
            }
        }
        for (visible, (east, north)) in visible.iter_mut().zip(gradients[0].iter().zip(gradients[1])) {
            *visible /= DIRECTION_COUNT as f32 * (1.0 + east * east + north * north).sqrt();
        }
    }
    visible
}
