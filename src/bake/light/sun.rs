//! How much of the sun each sample sees. A whole row marches towards it at once, which vectorises.

use glam::{IVec2, Vec2};

use super::far_horizon::FarHorizon;
use super::occluders::OccluderMap;
use super::{LightReceivers, fast_max, fast_min};
use crate::bake::SunAngles;
use crate::world::SampleRect;

/// The sun's radius in degrees. It is larger than life, so that shadows have an edge that a texel a metre can hold.
const SUN_RADIUS_DEGREES: f32 = 1.2;

#[derive(Clone, Copy)]
pub(super) struct SunRay {
    /// Level, and towards the sun.
    pub direction: Vec2,
    /// Per metre that way.
    pub slope: f32,
    /// How much more the sun's upper edge rises.
    pub penumbra: f32,
}

impl SunRay {
    pub fn of(SunAngles { azimuth, elevation }: SunAngles) -> Self {
        let (east, north) = libm::sincosf(azimuth.rem_euclid(360.0).to_radians());
        let rise = libm::tanf(elevation.min(88.0).to_radians());
        Self {
            direction: Vec2::new(east, north),
            slope: rise,
            penumbra: (1.0 + rise * rise) * SUN_RADIUS_DEGREES.to_radians(),
        }
    }

    /// The furthest that something of this height shades.
    pub fn shadow_length(self, height: f32) -> f32 {
        height / (self.slope - self.penumbra).max(1e-6) + 2.0
    }

    /// One step of the march, in samples: a whole one along one of the axes.
    fn stride(self) -> Vec2 {
        self.direction / self.direction.abs().max_element()
    }

    /// Holds every sample that the march from a tile reads.
    pub fn march_bounds(self, own: SampleRect) -> SampleRect {
        let furthest = self.stride() * (own.size().x - 2) as f32;
        let (least, most) = (furthest.floor().as_ivec2(), furthest.floor().as_ivec2() + 1);
        SampleRect { min: own.min + least.min(IVec2::ZERO), max: own.max + most.max(IVec2::ONE) }
    }
}

/// The first layer is the land, and the others are props.
pub(super) fn visibility(
    beam: SunRay,
    receivers: &LightReceivers,
    layers: &[OccluderMap],
    afar: &FarHorizon,
) -> Vec<f32> {
    let (own, width) = (receivers.heights.rect, receivers.heights.width());
    let (mut visible, mut depths) = (vec![1.0; width * width], vec![0.0; width]);
    for (number, layer) in layers.iter().enumerate() {
        let (is_land, [highest, _]) = (number == 0, layer.max_heights());
        for (y, (heights, visible)) in
            receivers.heights.values.chunks(width).zip(visible.chunks_mut(width)).enumerate()
        {
            depths.fill(f32::MIN);
            if is_land {
                afar.interpolate_row(y, heights, &mut depths, &mut vec![0.0; width]);
            }
            let reach = beam.shadow_length(highest - heights.iter().copied().fold(f32::MAX, fast_min));
            let march = ShadowMarch {
                sun: beam,
                occluders: layer,
                start: own.min + IVec2::Y * y as i32,
                heights,
                step: receivers.step,
            };
            let count = (reach / march.step_metres() + 1.0).min((width - 2) as f32) as i32;
            match is_land {
                true => (1..=count).for_each(|number| march.test_terrain(number, &mut depths)),
                false => (0..=count).for_each(|number| march.test_props(number, &mut depths)),
            }
            for (visible, depth) in visible.iter_mut().zip(&depths) {
                let hidden = (0.5 + 0.5 * depth / beam.penumbra).clamp(0.0, 1.0);
                *visible *= 1.0 - layer.opacity * hidden * hidden * (3.0 - 2.0 * hidden);
            }
        }
    }
    visible
}

/// Each step raises the depths: by what slope each ray lies inside an occluder, at most.
struct ShadowMarch<'a> {
    sun: SunRay,
    occluders: &'a OccluderMap,
    start: IVec2,
    heights: &'a [f32],
    step: f32,
}

impl ShadowMarch<'_> {
    /// The metres of one step.
    fn step_metres(&self) -> f32 {
        self.sun.stride().length() * self.step
    }

    /// The tops and the bottoms.
    fn rows(&self, offset: IVec2) -> [&[f32]; 2] {
        [&self.occluders.tops, &self.occluders.bottoms]
            .map(|plane| plane.row(self.start + offset, self.heights.len()))
    }

    fn test_terrain(&self, number: i32, depths: &mut [f32]) {
        let (offset, metres) = (self.sun.stride() * number as f32, self.step_metres() * number as f32);
        let ([tops, bottoms], [next_tops, _]) =
            (self.rows(offset.floor().as_ivec2()), self.rows(offset.ceil().as_ivec2()));
        let (share, climbed, nearness) =
            ((offset - offset.floor()).max_element(), self.sun.slope * metres, 1.0 / metres);
        // Or a ray could step over thin land.
        let thickening = self.sun.slope * self.step_metres();
        let columns = tops.iter().zip(next_tops).zip(bottoms);
        for ((depth, height), ((top, next), bottom)) in depths.iter_mut().zip(self.heights).zip(columns) {
            let ray = height + climbed;
            *depth = fast_max(
                *depth,
                fast_min(top + (next - top) * share - ray, ray + thickening - bottom) * nearness,
            );
        }
    }

    /// A prop fills the square round each of its samples.
    fn test_props(&self, number: i32, depths: &mut [f32]) {
        let [tops, bottoms] = self.rows((self.sun.stride() * number as f32).round().as_ivec2());
        let [entering, leaving] =
            [(number as f32 - 0.5).max(0.25), number as f32 + 0.5].map(|steps| steps * self.step_metres());
        let (low, high, nearness) = (self.sun.slope * entering, self.sun.slope * leaving, 1.0 / leaving);
        for ((depth, height), (top, bottom)) in
            depths.iter_mut().zip(self.heights).zip(tops.iter().zip(bottoms))
        {
            *depth = fast_max(*depth, fast_min(top - height - low, height + high - bottom) * nearness);
        }
    }
}
