//! Composes the shaders and checks their struct layouts. These tests need no GPU adapter.

use std::collections::BTreeSet;
use std::fs;
use std::mem::offset_of;
use std::path::Path;

use crate::assets::shaders;
use crate::render::drawables::lava::looks::{
    FlowUniform, LookParams, MotionUniform, NoiseAnchor, SlotUniform,
};
use crate::render::drawables::props::ImpostorUniform;
use crate::render::gpu::shader_composer::{Shader, ShaderComposer, composed_name};
use crate::render::gpu::vertex_formats::GpuPropInstance;
use crate::render::uniforms::{FrameUniform, MaterialUniform};

fn composed(path: &'static str) -> naga::Module {
    ShaderComposer::new(shaders::source).compose(Shader::new(path)).unwrap_or_else(|cause| panic!("{cause}"))
}

/// The name and offset of each member of a WGSL struct, and the struct's size.
fn layout(module: &naga::Module, name: &str) -> (Vec<(String, usize)>, usize) {
    let name = composed_name(name);
    let found = module.types.iter().find(|(_, found)| found.name.as_ref() == Some(&name)).unwrap().1;
    let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no struct") };
    (
        members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize)).collect(),
        *span as usize,
    )
}

macro_rules! rust_layout {
    ($type:ty: $($field:ident),+) => {
        (vec![$((stringify!($field).to_owned(), offset_of!($type, $field))),+], size_of::<$type>())
    };
}

#[test]
fn every_file_is_embedded_and_valid_with_only_its_own_imports() {
    let mut on_disk = BTreeSet::new();
    for folder in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders")).unwrap() {
        let folder = folder.unwrap();
        for file in fs::read_dir(folder.path()).unwrap() {
            let path = file.unwrap().path();
            on_disk.insert(format!(
                "{}/{}",
                folder.file_name().display(),
                path.file_stem().unwrap().display()
            ));
        }
    }
    assert_eq!(on_disk, shaders::FILES.iter().map(|(path, _)| path.to_string()).collect());
    let mut composer = ShaderComposer::new(shaders::source);
    for &(path, _) in shaders::FILES {
        for define in [None, Some("BAKED"), Some("MULTISAMPLED")] {
            if let Err(cause) = composer.compose(Shader { path, define }) {
                panic!("{cause}");
            }
        }
    }
}

#[test]
fn an_error_in_an_imported_file_gives_that_file_and_line() {
    let source_of = |path: &str| match path {
        "root" => "#import library::broken\n\n@fragment\nfn main() {\n    broken();\n}\n",
        _ => "// A comment.\n\nfn broken() {\n    let value = missing;\n}\n",
    };
    let cause = ShaderComposer::new(source_of).compose(Shader::new("root")).unwrap_err().to_string();
    assert!(cause.contains("shaders/library.wgsl:4:"), "{cause}");
}

#[test]
fn the_lava_kit_is_plain_wgsl_that_agrees_with_rust() {
    let kit = naga::front::wgsl::parse_str(&shaders::lava_kit()).unwrap();
    assert_eq!(layout(&kit, "Anchor"), rust_layout!(NoiseAnchor: cell, cells_per_metre, within));
    assert_eq!(
        layout(&kit, "Flow"),
        rust_layout!(FlowUniform: octaves, crusts, sheets, glow, octave_count, scale, warp, crust, rim)
    );
    assert_eq!(layout(&kit, "Motion"), rust_layout!(MotionUniform: carrier, lip));
}

#[test]
fn the_editors_lava_uniforms_agree_with_rust() {
    assert_eq!(
        layout(&composed("lava/slot"), "SlotUniform"),
        rust_layout!(SlotUniform: eye_squares, eye_within, rounds, seconds, look, embers, smoke)
    );
    assert_eq!(
        layout(&composed("lava/maps"), "LookParams"),
        rust_layout!(LookParams: colour, limit, heat_haze, rim)
    );
}

#[test]
fn the_frame_and_material_uniforms_agree_with_rust() {
    let module = composed("terrain/ground");
    let frame = rust_layout!(
        FrameUniform: clip_from_relative, relative_from_clip, shadow_from_relative, shadow_bias, lava_squares,
        active_region, skirt, character, map_area, sunlight, night, ambient, glow_gain, horizon, light_datum,
        sunlit_horizon, zenith, sunlit_cloud, true_sun, moon, eye_in_textures, eye_height, sun, terrain_distance, first_sample,
        samples_per_patch, step, perspective, shading, shadow_cascades, high_quality, floor, floor_is_absent, haze, foliage_tint
    );
    assert_eq!(layout(&module, "common::frame::FrameUniform"), frame);
    assert_eq!(
        layout(&module, "terrain::material::MaterialUniform"),
        rust_layout!(MaterialUniform: tint, exponent, shift, near_metres)
    );
}

#[test]
fn the_props_buffers_agree_with_rust() {
    let module = composed("props/prop");
    assert_eq!(
        layout(&module, "props::instance::GpuPropInstance"),
        rust_layout!(GpuPropInstance: position, scale, rotation, tint, sky_visibility)
    );
    assert_eq!(
        layout(&module, "props::instance::ImpostorUniform"),
        rust_layout!(ImpostorUniform: half_sizes, centre, is_foliage)
    );
}
