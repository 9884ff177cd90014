//! The GPU inputs of each of the map's looks, built from the look and the time.

use std::array;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, IVec2, IVec3, UVec2, Vec2, Vec3};

use crate::assets;
use crate::lava::{CLASSIC_TEXTURES, CRUSTS, LATTICES, Look, NamedLooks, OCTAVES, Ramp};
use crate::render::Scene;
use crate::render::gpu::device::{Gpu, TextureSpec};
use crate::render::gpu::materials;

/// `LOOKS` in `shaders/lava/maps.wgsl`.
pub(crate) const LOOKS: usize = NamedLooks::MAX + 1;
/// `SQUARE_METRES` and `ROUND_SECONDS` in `shaders/lava/slot.wgsl`.
const SQUARE_METRES: f64 = 64.0;
const ROUND_SECONDS: f64 = 64.0;

/// `Anchor` in `shaders/lava/noise.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct NoiseAnchor {
    pub cell: IVec3,
    pub cells_per_metre: f32,
    pub within: Vec3,
    padding: f32,
}

impl NoiseAnchor {
    pub fn new(in_cells: DVec3, cells_per_metre: f64) -> Self {
        Self {
            // The cast wraps around, as the lattice's hash does.
            cell: in_cells.floor().as_i64vec3().as_ivec3(),
            cells_per_metre: cells_per_metre as f32,
            within: (in_cells - in_cells.floor()).as_vec3(),
            padding: 0.0,
        }
    }
}

/// `Flow` in `shaders/lava/look.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct FlowUniform {
    pub octaves: [NoiseAnchor; OCTAVES],
    pub crusts: [NoiseAnchor; CRUSTS],
    pub sheets: [NoiseAnchor; CLASSIC_TEXTURES],
    pub glow: Vec3,
    pub octave_count: u32,
    pub scale: f32,
    pub warp: f32,
    pub crust: f32,
    pub rim: f32,
}

impl FlowUniform {
    fn new(look: &Look, anchors: [NoiseAnchor; LATTICES]) -> Self {
        let Look { scale, warp, crust, rim, .. } = *look;
        Self {
            octaves: array::from_fn(|index| anchors[index]),
            crusts: array::from_fn(|index| anchors[OCTAVES + index]),
            sheets: array::from_fn(|index| anchors[OCTAVES + CRUSTS + index]),
            glow: look.glow_colour(),
            octave_count: look.octaves.into(),
            scale,
            warp,
            crust,
            rim,
        }
    }
}

/// `Motion` in `shaders/lava/look.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct MotionUniform {
    pub carrier: NoiseAnchor,
    pub lip: f32,
    padding: [f32; 3],
}

/// `SlotUniform` in `shaders/lava/slot.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct SlotUniform {
    pub eye_squares: IVec2,
    pub eye_within: Vec2,
    pub rounds: i32,
    pub seconds: f32,
    pub look: u32,
    pub embers: f32,
    pub smoke: f32,
    padding: f32,
}

/// `LookParams` in `shaders/lava/maps.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(crate) struct LookParams {
    pub colour: Vec3,
    pub limit: f32,
    pub heat_haze: f32,
    pub rim: f32,
    padding: [f32; 2],
}

/// The resources of one look.
pub(crate) struct LookSlot {
    pub flow: wgpu::Buffer,
    pub motion: wgpu::Buffer,
    pub slot: wgpu::Buffer,
    pub ramp: wgpu::TextureView,
    uploaded_ramp: Option<Ramp>,
}

impl LookSlot {
    fn new(gpu: &Gpu) -> Self {
        let ramp =
            TextureSpec::sampled("ramp", UVec2::new(Ramp::TEXELS, 1), wgpu::TextureFormat::Rgba8UnormSrgb);
        Self {
            flow: gpu.create_uniform("flow", FlowUniform::zeroed()),
            motion: gpu.create_uniform("motion", MotionUniform::zeroed()),
            slot: gpu.create_uniform("slot", SlotUniform::zeroed()),
            ramp: ramp.create(gpu),
            uploaded_ramp: None,
        }
    }

    fn update(&mut self, index: usize, look: &Look, scene: &Scene, gpu: &Gpu) {
        if self.uploaded_ramp.as_ref() != Some(&look.ramp) {
            gpu.write_texture(
                self.ramp.texture().as_image_copy(),
                Ramp::TEXELS,
                &look.ramp.texels(Ramp::TEXELS),
            );
            self.uploaded_ramp = Some(look.ramp.clone());
        }
        let (eye, seconds) = (scene.camera.eye.truncate(), scene.flow_seconds);
        let offsets = scene.flow_offsets.get(index).copied().unwrap_or_default().0;
        let lattices = look.lattices();
        let anchors: [_; LATTICES] = array::from_fn(|index| {
            NoiseAnchor::new(
                lattices[index].evaluate(eye, seconds) + offsets[index],
                lattices[index].cells_per_metre,
            )
        });
        let motion = MotionUniform { carrier: anchors[LATTICES - 1], lip: look.lip, padding: [0.0; 3] };
        let squares = (eye / SQUARE_METRES).floor();
        let slot = SlotUniform {
            eye_squares: squares.as_ivec2(),
            eye_within: (eye - squares * SQUARE_METRES).as_vec2(),
            rounds: seconds.div_euclid(ROUND_SECONDS) as i32,
            seconds: seconds.rem_euclid(ROUND_SECONDS) as f32,
            look: index as u32,
            embers: embers_per_cell(look),
            smoke: look.smoke,
            padding: 0.0,
        };
        gpu.queue.write_buffer(&self.flow, 0, bytemuck::bytes_of(&FlowUniform::new(look, anchors)));
        gpu.queue.write_buffer(&self.motion, 0, bytemuck::bytes_of(&motion));
        gpu.queue.write_buffer(&self.slot, 0, bytemuck::bytes_of(&slot));
    }
}

pub(crate) struct GpuLooks {
    pub slots: [LookSlot; LOOKS],
    pub sheets: wgpu::TextureView,
    pub params: [LookParams; LOOKS],
    pub params_uniform: wgpu::Buffer,
}

impl GpuLooks {
    pub fn new(gpu: &Gpu) -> Self {
        let params = [LookParams::zeroed(); LOOKS];
        Self {
            slots: array::from_fn(|_| LookSlot::new(gpu)),
            sheets: materials::upload_textures(
                gpu,
                "classic sheets",
                assets::classic_noise_textures().iter().collect(),
            ),
            params,
            params_uniform: gpu.create_uniform("look params", params),
        }
    }

    pub fn update(&mut self, scene: &Scene, gpu: &Gpu) {
        for (index, look) in scene.contents.all_looks().enumerate() {
            self.slots[index].update(index, look, scene, gpu);
            let (colour, limit) = (look.glow_colour(), look.glow_limit());
            self.params[index] =
                LookParams { colour, limit, heat_haze: look.heat_haze, rim: look.rim, padding: [0.0; 2] };
        }
        gpu.queue.write_buffer(&self.params_uniform, 0, bytemuck::bytes_of(&self.params));
    }
}

/// From none to five. The slider's upper half makes the most difference.
pub(crate) fn embers_per_cell(look: &Look) -> f32 {
    look.embers * (1.0 + 4.0 * look.embers)
}
