//! The GPU inputs of the lava's heat shader, built from the time and the look.

use std::array;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, IVec3, UVec2, Vec3};

use crate::assets;
use crate::lava::{CLASSIC_TEXTURES, CRUSTS, LATTICES, Look, OCTAVES, Ramp};
use crate::render::Scene;
use crate::render::gpu::device::{Gpu, TextureSpec};
use crate::render::gpu::materials;

/// `Anchor` in `shaders/lava/heat.wgsl`.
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

/// `Flow` in `shaders/lava/heat.wgsl`.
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

pub(crate) struct FlowResources {
    pub uniform: wgpu::Buffer,
    pub ramp: wgpu::TextureView,
    pub sheets: wgpu::TextureView,
    uploaded_ramp: Option<Ramp>,
}

impl FlowResources {
    pub fn new(gpu: &Gpu) -> Self {
        let ramp =
            TextureSpec::sampled("ramp", UVec2::new(Ramp::TEXELS, 1), wgpu::TextureFormat::Rgba8UnormSrgb);
        Self {
            uniform: gpu.create_uniform("flow", FlowUniform::zeroed()),
            ramp: ramp.create(gpu),
            sheets: materials::upload_textures(
                gpu,
                "classic sheets",
                assets::classic_noise_textures().iter().collect(),
            ),
            uploaded_ramp: None,
        }
    }

    pub fn update(&mut self, gpu: &Gpu, scene: &Scene) {
        let look = &scene.contents.look;
        if self.uploaded_ramp.as_ref() != Some(&look.ramp) {
            gpu.write_texture(
                self.ramp.texture().as_image_copy(),
                Ramp::TEXELS,
                &look.ramp.texels(Ramp::TEXELS),
            );
            self.uploaded_ramp = Some(look.ramp.clone());
        }
        let lattices = look.lattices();
        let anchor = |index: usize| {
            let at = lattices[index].evaluate(scene.camera.eye.truncate(), scene.flow_seconds)
                + scene.flow_offsets[index];
            NoiseAnchor::new(at, lattices[index].cells_per_metre)
        };
        gpu.queue.write_buffer(
            &self.uniform,
            0,
            bytemuck::bytes_of(&FlowUniform::new(look, array::from_fn(anchor))),
        );
    }
}
