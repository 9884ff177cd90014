//! The per-frame uniform that every pass reads, and the materials' uniforms.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Mat4, UVec2, Vec3, Vec4};

use super::Scene;
use super::cascades::{CASCADES, CascadeSphere};
use super::drawables::terrain::atlas::block_of;
use super::profile::{RenderProfile, ShadowMode};
use super::sky_light::SkyLight;
use crate::lava::Area;
use crate::view::{Bounds, CameraProjection};
use crate::world::{MapFloor, Material, MaterialParams, Materials};

/// The shaders see the eye's position modulo this many metres.
const TEXTURE_PERIOD: f64 = 512.0;
/// The metres of air that absorb two thirds of the light, at a haze of 1.
const VISIBILITY: f32 = 7000.0;
const SHADOW_BIAS_TEXELS: f64 = 1.6;

/// `FrameUniform` in `shaders/common/frame.wgsl`, which says what each field is.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct FrameUniform {
    pub clip_from_relative: Mat4,
    pub relative_from_clip: Mat4,
    pub shadow_from_relative: [Mat4; CASCADES],
    pub shadow_bias: Vec4,
    pub lava_squares: [Vec4; CASCADES],
    pub active_region: Vec4,
    pub skirt: Vec4,
    pub character: Vec4,
    pub map_area: Vec4,
    pub sunlight: Vec3,
    pub night: f32,
    pub ambient: Vec3,
    pub glow_gain: f32,
    pub horizon: Vec3,
    pub light_datum: f32,
    pub sunlit_horizon: Vec4,
    pub zenith: Vec4,
    pub sunlit_cloud: Vec4,
    pub true_sun: Vec4,
    pub moon: Vec4,
    pub eye_in_textures: Vec3,
    pub eye_height: f32,
    pub sun: Vec3,
    pub terrain_distance: f32,
    pub first_sample: UVec2,
    pub samples_per_patch: u32,
    pub step: f32,
    pub perspective: f32,
    pub shading: u32,
    pub shadow_cascades: u32,
    pub high_quality: u32,
    pub floor: f32,
    pub floor_is_absent: u32,
    pub haze: f32,
    pub foliage_tint: f32,
}

impl FrameUniform {
    pub fn new(
        scene: &Scene,
        aspect: f32,
        terrain_distance: f64,
        terrain: Bounds,
        skirt: Vec4,
        profile: &RenderProfile,
    ) -> Self {
        let camera = &scene.camera;
        let region = scene.resident.region;
        let step = scene.resident.grid.step;
        // The shaders subtract the eye's height in `f32`; the matrices make up for what that rounds away.
        let eye = camera.eye.with_z(f64::from(camera.eye.z as f32));
        let clip_from_relative =
            camera.clip_from_relative(aspect) * Mat4::from_translation((eye - camera.eye).as_vec3());
        let daylight = scene.contents.environment.daylight;
        let floor = scene.resident.grid.floor;
        let sun = daylight.key_light().direction_to_sun();
        let sky = SkyLight::of(daylight);
        let map = scene.resident.grid.area();
        let fitted = CascadeSphere::fit_cascades(camera, terrain_distance, terrain);
        let (shadows, shadow_cascades) = match profile.shadows {
            ShadowMode::Cascaded => (fitted, CASCADES as u32),
            ShadowMode::Fixed | ShadowMode::None => ([CascadeSphere::around(terrain); CASCADES], 1),
        };
        let bias =
            shadows.map(|sphere| (SHADOW_BIAS_TEXELS * sphere.texel_metres(profile.shadow_map_size)) as f32);
        let from_eye = |area: Area| {
            Vec4::from(((area.min - eye.truncate()).as_vec2(), (area.max - eye.truncate()).as_vec2()))
        };
        Self {
            clip_from_relative,
            relative_from_clip: clip_from_relative.as_dmat4().inverse().as_mat4(),
            shadow_from_relative: shadows
                .map(|sphere| sphere.shadow_from_relative(sun, eye, terrain, profile.shadow_map_size)),
            shadow_bias: Vec3::from(bias).extend(0.0),
            lava_squares: fitted.map(|sphere| sphere.lava_map_square(eye, terrain, profile.lava_map_size)),
            active_region: from_eye(region.area()),
            skirt,
            character: scene.character.map_or(Vec4::ZERO, |character| {
                (character.feet - eye).as_vec3().extend((profile.shadows == ShadowMode::Fixed).into())
            }),
            map_area: from_eye(map),
            sunlight: sky.sunlight,
            night: sky.night,
            ambient: sky.ambient,
            glow_gain: sky.glow_gain,
            horizon: sky.horizon,
            light_datum: terrain.min.z as f32,
            sunlit_horizon: sky.sunlit_horizon.extend(0.0),
            zenith: sky.zenith.extend(0.0),
            sunlit_cloud: sky.sunlit_cloud.extend(0.0),
            true_sun: daylight.direction_to_sun().extend(0.0),
            moon: daylight.moon().direction_to_sun().extend(0.0),
            eye_in_textures: eye.rem_euclid(DVec3::splat(TEXTURE_PERIOD)).as_vec3(),
            eye_height: eye.z as f32,
            sun,
            terrain_distance: terrain_distance as f32,
            first_sample: block_of(region.corner_patches()[0]) * step.patch_side() as u32,
            samples_per_patch: step.patch_side() as u32,
            step: step.metres() as f32,
            perspective: f32::from(camera.projection == CameraProjection::Perspective),
            shading: scene.shading as u32,
            shadow_cascades,
            high_quality: profile.high_quality.into(),
            floor: floor.height(),
            floor_is_absent: (floor != MapFloor::Sky).into(),
            haze: daylight.haze / VISIBILITY,
            foliage_tint: -1.0,
        }
    }
}

/// `MaterialUniform` in `shaders/terrain/material.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct MaterialUniform {
    pub tint: Vec3,
    pub exponent: f32,
    pub shift: Vec3,
    pub near_metres: f32,
}

impl MaterialUniform {
    pub fn for_materials(materials: &Materials, eye: DVec3) -> Vec<Self> {
        const FAR_PER_NEAR: f64 = 8.0;
        let eye = eye.with_z(f64::from(eye.z as f32));
        let left_out = eye - eye.rem_euclid(DVec3::splat(TEXTURE_PERIOD));
        let uniform_of =
            |&Material { finish: MaterialParams { scale, tint, sharpness }, .. }: &Material| Self {
                tint: tint.to_linear(),
                exponent: 16_f32.powf(sharpness),
                shift: left_out.rem_euclid(DVec3::splat(FAR_PER_NEAR * f64::from(scale))).as_vec3(),
                near_metres: scale,
            };
        materials.list().iter().map(uniform_of).collect()
    }
}
