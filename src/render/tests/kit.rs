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

fn float(value: &Value) -> u32 {
    (value.as_f64().unwrap() as f32).to_bits()
}

fn vector(value: &Value) -> DVec3 {
    serde_json::from_value(value.clone()).unwrap()
}

fn anchor(lattice: &Value) -> Vec<u32> {
    let [start, east, north, rate, sway, pulse] =
        ["start", "east", "north", "rate", "sway", "pulse"].map(|name| vector(&lattice[name]));
    let at =
        start + east * ORIGIN.x + north * ORIGIN.y + rate * SECONDS + sway * (pulse * SECONDS).map(f64::sin);
    let within = (at - at.floor()).extend(0.0).as_vec4().to_array().map(f32::to_bits);
    [
        &at.floor().to_array().map(|cell| cell as i64 as u32)[..],
        &[float(&lattice["cells_per_metre"])],
        &within,
    ]
    .concat()
}

fn flow_uniform(look: &Value) -> Vec<u32> {
    let mut words = Vec::from_iter(look["lattices"].as_array().unwrap().iter().flat_map(anchor));
    words.extend(vector(&look["glow_colour"]).as_vec3().to_array().map(f32::to_bits));
    words.push(look["octaves"].as_u64().unwrap() as u32);
    words.extend(["scale", "warp", "crust", "rim"].map(|name| float(&look[name])));
    words
}

fn json(kit: &Path, name: &str) -> Value {
    serde_json::from_slice(&fs::read(kit.join(name)).unwrap()).unwrap()
}

/// What a game draws: one of the kit's shaders with one of its looks.
struct KitDraw {
    entry_point: String,
    look: String,
    ramp: String,
    /// WGSL that sets the fields of `out` from `out.place`.
    inputs: String,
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

fn draw_kit(Studio { gpu, offscreen: canvas, .. }: &Studio, kit: &Path, draw: &KitDraw) -> RgbImage {
    let half = SIZE.as_dvec2() * METRES_PER_PIXEL / 2.0;
    let vertex = format!(
        "struct Corner {{
            @builtin(position) clip: vec4f, @location(0) place: vec2f, @location(1) shore: f32,
            @location(2) gradient_and_height: vec3f, @location(3) current_and_weight: vec3f,
            @location(4) breadth_advance_cooled: vec3f, @location(5) to_eye: vec3f,
        }}
        @vertex fn column(@builtin(vertex_index) index: u32) -> Corner {{
            var out = Corner();
            out.clip = vec4f(f32(index / 2u) / {}.0 - 1.0, f32(index % 2u) * 2.0 - 1.0, 0.0, 1.0);
            out.place = out.clip.xy * vec2f({}, {});
            {}
            return out;
        }}",
        SIZE.x, half.x, half.y, draw.inputs
    );
    let source = fs::read_to_string(kit.join("lava.wgsl")).unwrap() + &vertex;
    let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let entry_point = Some(draw.entry_point.as_str());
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
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let look = json(kit, &draw.look);
    let words = flow_uniform(&look);
    assert_eq!(size_of_val(&words[..]), 416);
    let flow = gpu.create_buffer("flow", wgpu::BufferUsages::UNIFORM, &words);
    let words = [anchor(&look["carrier"]), vec![float(&look["lip"]), 0, 0, 0]].concat();
    let motion = gpu.create_buffer("motion", wgpu::BufferUsages::UNIFORM, &words);
    let samplers = crate::render::gpu::materials::Samplers::new(gpu);
    let ramp = texture(gpu, &[&kit.join(&draw.ramp)], wgpu::TextureFormat::Rgba8UnormSrgb);
    let sheets = [0, 1, 2, 3].map(|number| kit.join(format!("classic_{number}.png")));
    let sheets = texture(gpu, &sheets.each_ref().map(|file| file.as_path()), wgpu::TextureFormat::Rgba8Unorm);
    let resources = [
        flow.as_entire_binding(),
        BindingResource::TextureView(&ramp),
        BindingResource::Sampler(&samplers.clamped),
        BindingResource::TextureView(&sheets),
        BindingResource::Sampler(&samplers.repeating),
        motion.as_entire_binding(),
    ];
    let is_used = |&(binding, _): &(u32, _)| match binding {
        6 | 7 => draw.entry_point.contains("classic"),
        8 => draw.entry_point.contains("flowing"),
        _ => true,
    };
    let entries: Vec<_> = (3..)
        .zip(resources)
        .filter(is_used)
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
    pass.draw(0..4 * SIZE.x + 2, 0..1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    canvas.read_pixels().unwrap()
}

/// Checks both modes. It compares only the red channels, because the kit leaves tone mapping to the game.
fn assert_kit_draws(
    document: &Document,
    columns: std::ops::Range<u32>,
    draw_for: impl Fn(&Path, &str) -> KitDraw,
) {
    let mut studio = studio();
    let kit = tempfile::tempdir().unwrap();
    let resident = resident_around(document, ORIGIN);
    export::export(MapSource::of(document), ExportTarget::Lava, None, kit.path(), &Progress::default())
        .unwrap();
    for (mode, name) in [(LavaRenderMode::Simplex, "simplex"), (LavaRenderMode::Classic, "classic")] {
        let scene = Scene {
            lava_mode: mode,
            flow_seconds: SECONDS,
            ..Scene::new(&resident, &document.contents, above(ORIGIN.x, ORIGIN.y, METRES_PER_PIXEL))
        };
        let frames = [studio.draw(&scene).1, draw_kit(&studio, kit.path(), &draw_for(kit.path(), name))];
        let [editors, kits] = frames.map(|frame| {
            image::imageops::crop_imm(&frame, columns.start, 0, columns.len() as u32, SIZE.y).to_image()
        });
        let likeness = correlation(&editors, &kits);
        assert!(likeness > 0.9, "{mode:?}: {likeness}");
    }
}

#[test]
fn the_kit_draws_the_editors_lava_after_a_week() {
    let script = r##"Lava(kind: Puddle, centre: (128, 128), radius: 120),
        Look(scale: 1.3, speed: 2, direction: 200, crust: 0.4, ramp: [(0, "#100"), (1, "#c40", 1.5)])"##;
    assert_kit_draws(&flat(1, script), 0..SIZE.x, |_, mode| KitDraw {
        entry_point: format!("{mode}_lava"),
        look: "look.json".into(),
        ramp: "ramp_intensity.png".into(),
        inputs: "out.shore = 16.0;".into(),
    });
}

#[test]
fn the_kit_draws_a_river_with_its_current_its_lip_and_its_own_look() {
    let script = r##"Look(name: "slag", scale: 0.8, crust: 0.6, lip: 3, ramp: [(0, "#100"), (1, "#c40")]),
        River(path: [(120, 250), (120, 10)], width: 30, depth: 0, lava: true, look: "slag")"##;
    assert_kit_draws(&flat(1, script), 48..208, |kit, mode| {
        let used = &json(kit, "shapes.json")["shapes"][0]["look"];
        let looks = json(kit, "looks.json");
        let look = looks.as_array().unwrap().iter().find(|look| look["id"] == *used).unwrap();
        let point = &json(kit, "currents.json")["rivers"][0]["course"][50];
        let [half_width, velocity] =
            [&point["half_width"], &point["velocity"][1]].map(|number| number.as_f64().unwrap());
        KitDraw {
            entry_point: format!("flowing_{mode}_lava"),
            look: look["look"].as_str().unwrap().into(),
            ramp: look["ramp"].as_str().unwrap().into(),
            inputs: format!(
                "out.shore = 1.08 * {half_width:?} - abs(out.place.x);
                let speed = mix(abs({velocity:?}), 0.36, pow(min(abs(out.place.x) / {half_width:?}, 1.0), 3.0));
                out.current_and_weight = vec3f(0.0, sign({velocity:?}) * speed, 0.98);
                out.breadth_advance_cooled.x = {half_width:?};
                out.to_eye.z = 1.0;"
            ),
        }
    });
}
