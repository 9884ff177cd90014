//! Tests the exported lava kit, used as its documentation says and with nothing else from the renderer.

use std::fs;
use std::path::Path;

use serde_json::Value;
use wgpu::BindingResource;

use super::*;
use crate::export::{self, ExportTarget};
use crate::lava::LavaRenderMode;
use crate::progress::Progress;
use crate::render::gpu::device::{PassAttachments, TextureSpec};
use crate::store::MapSource;
use crate::testing::flat;

const ORIGIN: DVec2 = DVec2::new(120.0, 131.0);
const SECONDS: f64 = 604_800.0;
const METRES_PER_PIXEL: f64 = 0.2;

fn uniform(look: &Value) -> Vec<u32> {
    let vector = |value: &Value| serde_json::from_value::<DVec3>(value.clone()).unwrap();
    let float = |value: &Value| (value.as_f64().unwrap() as f32).to_bits();
    let mut words = Vec::new();
    for lattice in look["lattices"].as_array().unwrap() {
        let [start, east, north, rate, sway, pulse] =
            ["start", "east", "north", "rate", "sway", "pulse"].map(|name| vector(&lattice[name]));
        let at = start
            + east * ORIGIN.x
            + north * ORIGIN.y
            + rate * SECONDS
            + sway * (pulse * SECONDS).map(f64::sin);
        words.extend(at.floor().to_array().map(|cell| cell as i64 as u32));
        words.push(float(&lattice["cells_per_metre"]));
        words.extend((at - at.floor()).extend(0.0).as_vec4().to_array().map(f32::to_bits));
    }
    words.extend(vector(&look["glow_colour"]).as_vec3().to_array().map(f32::to_bits));
    words.push(look["octaves"].as_u64().unwrap() as u32);
    words.extend(["scale", "warp", "crust", "rim"].map(|name| float(&look[name])));
    words
}

fn texture(gpu: &Gpu, files: &[&Path], format: wgpu::TextureFormat) -> wgpu::TextureView {
    let images: Vec<_> = files.iter().map(|file| image::open(file).unwrap().into_rgba8()).collect();
    let view = TextureSpec {
        layers: files.len() as u32,
        ..TextureSpec::sampled("kit", images[0].dimensions().into(), format)
    }
    .create(gpu);
    for (z, image) in (0..).zip(&images) {
        let at = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: 0, y: 0, z },
            ..view.texture().as_image_copy()
        };
        gpu.write_texture(at, image.width(), image.as_chunks::<4>().0);
    }
    view
}

fn draw_kit(Studio { gpu, offscreen: canvas, .. }: &Studio, kit: &Path, mode: LavaRenderMode) -> RgbImage {
    let half = SIZE.as_dvec2() * METRES_PER_PIXEL / 2.0;
    let vertex = format!(
        "struct Corner {{ @builtin(position) clip: vec4f, @location(0) place: vec2f, @location(1) shore: f32 }}
        @vertex fn corner(@builtin(vertex_index) index: u32) -> Corner {{
            let clip = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
            return Corner(vec4f(clip, 0.0, 1.0), clip * vec2f({}, {}), 16.0);
        }}",
        half.x, half.y
    );
    let source = fs::read_to_string(kit.join("lava.wgsl")).unwrap() + &vertex;
    let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let entry_point = Some(if mode == LavaRenderMode::Classic { "classic_lava" } else { "simplex_lava" });
    let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::TextureFormat::Rgba8Unorm.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let words = uniform(&serde_json::from_slice(&fs::read(kit.join("look.json")).unwrap()).unwrap());
    assert_eq!(size_of_val(&words[..]), 416);
    let flow = gpu.create_buffer("flow", wgpu::BufferUsages::UNIFORM, &words);
    let samplers = crate::render::gpu::materials::Samplers::new(gpu);
    let ramp = texture(gpu, &[&kit.join("ramp_intensity.png")], wgpu::TextureFormat::Rgba8UnormSrgb);
    let sheets = [0, 1, 2, 3].map(|number| kit.join(format!("classic_{number}.png")));
    let sheets = texture(gpu, &sheets.each_ref().map(|file| file.as_path()), wgpu::TextureFormat::Rgba8Unorm);
    let resources = [
        flow.as_entire_binding(),
        BindingResource::TextureView(&ramp),
        BindingResource::Sampler(&samplers.clamped),
        BindingResource::TextureView(&sheets),
        BindingResource::Sampler(&samplers.repeating),
    ];
    let entries: Vec<_> = (3..=if mode == LavaRenderMode::Classic { 7 } else { 5 })
        .zip(resources)
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(1),
        entries: &entries,
    });
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = PassAttachments::colour(canvas.target().view, wgpu::LoadOp::Clear(wgpu::Color::BLACK))
        .begin_pass("kit", &mut encoder);
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(1, &group, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    canvas.read_pixels().unwrap()
}

/// Compares only the red channels, because the kit leaves tone mapping to the game.
fn correlation(one: &RgbImage, other: &RgbImage) -> f64 {
    let centred = |frame: &RgbImage| {
        let mean = mean_colour(frame).x;
        frame.pixels().map(|pixel| f64::from(pixel[0]) - mean).collect::<Vec<_>>()
    };
    let one = centred(one);
    let other = centred(other);
    let product = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    product(&one, &other) / (product(&one, &one) * product(&other, &other)).sqrt()
}

#[test]
fn the_kit_draws_the_editors_lava_after_a_week() {
    let document = flat(
        1,
        r##"Lava(kind: Puddle, centre: (128, 128), radius: 120), Look(scale: 1.3, speed: 2, direction: 200, crust: 0.4, ramp: [(0, "#100"), (1, "#c40", 1.5)])"##,
    );
    let mut studio = studio();
    let kit = tempfile::tempdir().unwrap();
    let resident = resident_around(&document, ORIGIN);
    export::export(MapSource::of(&document), ExportTarget::Lava, None, kit.path(), &Progress::default())
        .unwrap();
    for mode in [LavaRenderMode::Simplex, LavaRenderMode::Classic] {
        let scene = Scene {
            lava_mode: mode,
            flow_seconds: SECONDS,
            ..Scene::new(&resident, &document.contents, above(ORIGIN.x, ORIGIN.y, METRES_PER_PIXEL))
        };
        let likeness = correlation(&studio.draw(&scene).1, &draw_kit(&studio, kit.path(), mode));
        assert!(likeness > 0.9, "{mode:?}: {likeness}");
    }
}
