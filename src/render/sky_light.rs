//! The colours of the sun and the sky, from day through dusk to night.

use glam::{Vec3, vec3};

use crate::math::interpolate::smoothstep;
use crate::world::Daylight;

/// Linear light. `FrameUniform` in `shaders/common/frame.wgsl` says what each is.
#[derive(Clone, Copy)]
pub(super) struct SkyLight {
    pub sunlight: Vec3,
    pub ambient: Vec3,
    pub horizon: Vec3,
    pub sunlit_horizon: Vec3,
    pub zenith: Vec3,
    pub sunlit_cloud: Vec3,
    pub night: f32,
    pub glow_gain: f32,
}

/// The sun's elevations, descending, each with the first six fields of [`SkyLight`].
#[rustfmt::skip]
const KEYS: [(f32, [Vec3; 6]); 4] = [
    (Daylight::LOWEST_SUNLIGHT, [
        vec3(4.1, 3.15, 2.3), vec3(1.0, 1.0, 1.0), vec3(0.5, 0.6, 0.8),
        vec3(1.15, 0.78, 0.48), vec3(0.08, 0.2, 0.58), vec3(2.0, 1.55, 1.25),
    ]),
    (-1.0, [
        vec3(2.4, 0.9, 0.36), vec3(0.6, 0.5, 0.52), vec3(0.22, 0.22, 0.38),
        vec3(1.3, 0.46, 0.15), vec3(0.045, 0.085, 0.27), vec3(1.7, 0.6, 0.32),
    ]),
    (Daylight::MOONRISE, [
        vec3(0.0, 0.0, 0.0), vec3(0.34, 0.29, 0.37), vec3(0.075, 0.085, 0.18),
        vec3(0.5, 0.17, 0.09), vec3(0.02, 0.036, 0.12), vec3(0.42, 0.14, 0.12),
    ]),
    (-12.0, [
        vec3(0.26, 0.37, 0.62), vec3(0.11, 0.13, 0.18), vec3(0.03, 0.044, 0.085),
        vec3(0.035, 0.046, 0.085), vec3(0.008, 0.014, 0.036), vec3(0.075, 0.095, 0.145),
    ]),
];
/// How much stronger the lava's light seems at night.
const NIGHT_GLOW_GAIN: f32 = 1.8;

impl SkyLight {
    pub fn of(Daylight { elevation, exposure, .. }: Daylight) -> Self {
        let next = KEYS.iter().position(|key| key.0 < elevation).unwrap_or(KEYS.len() - 1).max(1);
        let ((high, above), (low, below)) = (KEYS[next - 1], KEYS[next]);
        let share = ((high - elevation) / (high - low)).clamp(0.0, 1.0);
        let gain = exposure.exp2();
        let [sunlight, ambient, horizon, sunlit_horizon, zenith, sunlit_cloud] =
            std::array::from_fn(|index| above[index].lerp(below[index], share) * gain);
        let darkness = |from: f32, to: f32| 1.0 - smoothstep(to, from, elevation);
        let glow_gain = gain * (1.0 + NIGHT_GLOW_GAIN * darkness(Daylight::LOWEST_SUNLIGHT, -8.0));
        Self {
            sunlight,
            ambient,
            horizon,
            sunlit_horizon,
            zenith,
            sunlit_cloud,
            night: darkness(-3.0, -11.0),
            glow_gain,
        }
    }
}
