//! Soft sun shadows, by ray marching the occluder maps. A whole row marches at once, so that it vectorises.

use glam::IVec2;

use super::far_horizon::FarHorizon;
use super::min_max::{fast_max, fast_min};
use super::occluders::OccluderMap;
use super::receivers::LightReceivers;
use super::sun_ray::SunRay;

/// Sun visibility for each receiver. The first occluder map is the terrain, and the others are props.
pub(super) fn visibility(
    sun: SunRay,
    receivers: &LightReceivers,
    occluders: &[OccluderMap],
    far_horizon: &FarHorizon,
) -> Vec<f32> {
    let tile_rect = receivers.heights.rect;
    let width = receivers.heights.width();
    let mut visible = vec![1.0; width * width];
    let mut depths = vec![0.0; width];
    for (index, map) in occluders.iter().enumerate() {
        let is_terrain = index == 0;
        let [max_height, _] = map.max_heights();
        for (y, (heights, visible)) in
            receivers.heights.values.chunks(width).zip(visible.chunks_mut(width)).enumerate()
        {
            depths.fill(f32::MIN);
            if is_terrain {
                far_horizon.interpolate_row(y, heights, &mut depths, &mut vec![0.0; width]);
            }
            let range = sun.shadow_length(max_height - heights.iter().copied().fold(f32::MAX, fast_min));
            let march = ShadowMarch {
                sun,
                occluders: map,
                start: tile_rect.min + IVec2::Y * y as i32,
                heights,
                step: receivers.step,
            };
            let count = (range / march.step_metres() + 1.0).min((width - 2) as f32) as i32;
            if is_terrain {
                for step in 1..=count {
                    march.test_terrain(step, &mut depths);
                }
            } else {
                for step in 0..=count {
                    march.test_props(step, &mut depths);
                }
            }
            for (visible, depth) in visible.iter_mut().zip(&depths) {
                let hidden = (0.5 + 0.5 * depth / sun.penumbra).clamp(0.0, 1.0);
                *visible *= 1.0 - map.opacity * hidden * hidden * (3.0 - 2.0 * hidden);
            }
        }
    }
    visible
}

/// Marches a row of rays. Each step raises `depths`: how deep each ray has been inside an occluder, as a slope.
struct ShadowMarch<'a> {
    sun: SunRay,
    occluders: &'a OccluderMap,
    start: IVec2,
    heights: &'a [f32],
    step: f32,
}

impl ShadowMarch<'_> {
    /// The horizontal length of one step.
    fn step_metres(&self) -> f32 {
        self.sun.stride().length() * self.step
    }

    /// The rows of tops and of bottoms at an offset from the receivers.
    fn rows(&self, offset: IVec2) -> [&[f32]; 2] {
        [&self.occluders.tops, &self.occluders.bottoms]
            .map(|plane| plane.row(self.start + offset, self.heights.len()))
    }

    fn test_terrain(&self, index: i32, depths: &mut [f32]) {
        let offset = self.sun.stride() * index as f32;
        let metres = self.step_metres() * index as f32;
        let [tops, bottoms] = self.rows(offset.floor().as_ivec2());
        let [next_tops, _] = self.rows(offset.ceil().as_ivec2());
        let fraction = (offset - offset.floor()).max_element();
        let climbed = self.sun.slope * metres;
        let inverse_distance = 1.0 / metres;
        // Without this, a ray could step over thin terrain.
        let thickening = self.sun.slope * self.step_metres();
        let columns = tops.iter().zip(next_tops).zip(bottoms);
        for ((depth, height), ((top, next), bottom)) in depths.iter_mut().zip(self.heights).zip(columns) {
            let ray = height + climbed;
            *depth = fast_max(
                *depth,
                fast_min(top + (next - top) * fraction - ray, ray + thickening - bottom) * inverse_distance,
            );
        }
    }

    /// Treats a prop as filling the square around each of its samples.
    fn test_props(&self, index: i32, depths: &mut [f32]) {
        let [tops, bottoms] = self.rows((self.sun.stride() * index as f32).round().as_ivec2());
        let [entering, leaving] =
            [(index as f32 - 0.5).max(0.25), index as f32 + 0.5].map(|steps| steps * self.step_metres());
        let low = self.sun.slope * entering;
        let high = self.sun.slope * leaving;
        let inverse_distance = 1.0 / leaving;
        for ((depth, height), (top, bottom)) in
            depths.iter_mut().zip(self.heights).zip(tops.iter().zip(bottoms))
        {
            *depth =
                fast_max(*depth, fast_min(top - height - low, height + high - bottom) * inverse_distance);
        }
    }
}
