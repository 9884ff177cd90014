//! The direction to the sun, in the form that shadow marching needs.

use glam::{IVec2, Vec2};

use crate::bake::SunAngles;
use crate::world::SampleRect;

/// Larger than the real sun, so that a shadow's edge is wide enough for one texel per metre.
const SUN_RADIUS_DEGREES: f32 = 1.2;

#[derive(Clone, Copy)]
pub(super) struct SunRay {
    /// The horizontal direction towards the sun.
    pub direction: Vec2,
    /// The rise per metre along `direction`.
    pub slope: f32,
    /// The extra slope of the sun's upper edge.
    pub penumbra: f32,
}

impl SunRay {
    pub fn of(SunAngles { azimuth, elevation }: SunAngles) -> Self {
        let (east, north) = libm::sincosf(azimuth.rem_euclid(360.0).to_radians());
        let slope = libm::tanf(elevation.min(88.0).to_radians());
        Self {
            direction: Vec2::new(east, north),
            slope,
            penumbra: (1.0 + slope * slope) * SUN_RADIUS_DEGREES.to_radians(),
        }
    }

    /// The length of the longest shadow that something of this height casts.
    pub fn shadow_length(self, height: f32) -> f32 {
        height / (self.slope - self.penumbra).max(1e-6) + 2.0
    }

    /// One step of the march, in samples. It is a whole sample along the major axis.
    pub fn stride(self) -> Vec2 {
        self.direction / self.direction.abs().max_element()
    }

    /// The bounds of every sample that the march from a tile reads.
    pub fn march_bounds(self, tile_rect: SampleRect) -> SampleRect {
        let furthest = self.stride() * (tile_rect.size().x - 2) as f32;
        let min = furthest.floor().as_ivec2();
        let max = furthest.floor().as_ivec2() + 1;
        SampleRect { min: tile_rect.min + min.min(IVec2::ZERO), max: tile_rect.max + max.max(IVec2::ONE) }
    }
}
