//! What the lava's heat depends on: the time, and the ramp.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, IVec3, UVec2, Vec3};

use super::gpu::{Gpu, TextureSpec};
use crate::lava::Ramp;

const RAMP_TEXELS: u32 = 256;
/// Metres a second.
const CRUST_DRIFT: DVec2 = DVec2::new(0.34, 0.2);
const CURRENT_DRIFT: DVec2 = DVec2::new(0.8, 0.15);
/// For each octave of heat: its cell in metres, its drift, and the cells a second that its slice sinks.
const OCTAVES: [(f64, DVec2, f64); 6] = [
    (84.0, CURRENT_DRIFT, 0.012),
    (29.0, CURRENT_DRIFT, 0.025),
    (9.5, CRUST_DRIFT, 0.035),
    (3.2, CRUST_DRIFT, 0.05),
    (1.1, CRUST_DRIFT, 0.06),
    (0.36, CRUST_DRIFT, 0.07),
];
/// The metres across a plate of crust, and across a flake of a plate.
const CRUSTS: [f64; 2] = [5.5, 1.25];

/// `Anchor` in `shaders/heat.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Anchor {
    pub cell: IVec3,
    pub cells_per_metre: f32,
    pub within: Vec3,
    padding: f32,
}

impl Anchor {
    fn new(in_cells: DVec3, cell_metres: f64) -> Self {
        // The lattice's hash wraps round as these do.
        let cell = in_cells.floor().as_i64vec3().as_ivec3();
        Self {
            cell,
            cells_per_metre: (1.0 / cell_metres) as f32,
            within: (in_cells - in_cells.floor()).as_vec3(),
            padding: 0.0,
        }
    }
}

/// `Flow` in `shaders/heat.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct FlowUniform {
    pub octaves: [Anchor; OCTAVES.len()],
    pub crusts: [Anchor; CRUSTS.len()],
    pub glow: Vec3,
    padding: f32,
}

pub(super) struct Flow {
    pub uniform: wgpu::Buffer,
    pub ramp: wgpu::TextureView,
    uploaded: Option<Ramp>,
}

impl Flow {
    pub fn new(gpu: &Gpu) -> Self {
        let ramp =
            TextureSpec::uploaded("ramp", UVec2::new(RAMP_TEXELS, 1), wgpu::TextureFormat::Rgba8UnormSrgb);
        Self { uniform: gpu.uniform("flow", FlowUniform::zeroed()), ramp: ramp.create(gpu), uploaded: None }
    }

    pub fn update(&mut self, gpu: &Gpu, ramp: &Ramp, eye: DVec2, seconds: f64) {
        if self.uploaded.as_ref() != Some(ramp) {
            let texel = |index: u32| ramp.colour_at(index as f32 / (RAMP_TEXELS - 1) as f32).0;
            let texels: Vec<[u8; 4]> =
                (0..RAMP_TEXELS).map(texel).map(|[r, g, b]| [r, g, b, u8::MAX]).collect();
            gpu.write(self.ramp.texture().as_image_copy(), RAMP_TEXELS, &texels);
            self.uploaded = Some(ramp.clone());
        }
        let octave = |(metres, drift, sinking): (f64, DVec2, f64)| {
            let at = ((eye - drift * seconds) / metres).extend(metres + sinking * seconds);
            Anchor::new(at + at.element_sum() / 3.0, metres)
        };
        let flow = FlowUniform {
            octaves: OCTAVES.map(octave),
            crusts: CRUSTS
                .map(|metres| Anchor::new(((eye - CRUST_DRIFT * seconds) / metres).extend(metres), metres)),
            glow: [0.45, 0.55, 0.65, 0.75].map(|heat| ramp.colour_at(heat).to_linear()).iter().sum::<Vec3>()
                * 2.2,
            padding: 0.0,
        };
        gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&flow));
    }
}
