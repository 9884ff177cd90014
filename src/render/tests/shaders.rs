//! Validates the shaders and their struct layouts. These tests need no GPU adapter.

use std::mem::offset_of;

use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::assets::shaders::{self, Shader};
use crate::render::drawables::lava::flow::{FlowUniform, NoiseAnchor};
use crate::render::drawables::props::ImpostorUniform;
use crate::render::gpu::vertex_formats::GpuPropInstance;
use crate::render::uniforms::FrameUniform;

fn validated(Shader { name, source }: Shader) -> naga::Module {
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
    Validator::new(ValidationFlags::all(), Capabilities::default())
        .validate(&module)
        .unwrap_or_else(|error| panic!("{name}: {error:?}"));
    module
}

/// The name and offset of each member of a WGSL struct, and the struct's size.
fn layout(module: &naga::Module, name: &str) -> (Vec<(String, usize)>, usize) {
    let found = module.types.iter().find(|(_, found)| found.name.as_deref() == Some(name)).unwrap().1;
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
fn every_shader_is_valid_and_has_an_entry_point() {
    for shader in [
        shaders::SHADOW,
        shaders::LAVA_MAP,
        shaders::LAND,
        shaders::BAKED,
        shaders::PROPS,
        shaders::PROP_SHADOW,
        shaders::LAVA,
        shaders::LAVA_MULTISAMPLED,
        shaders::FINISH,
        shaders::KIT,
        shaders::MARKS,
        shaders::MARKS_MULTISAMPLED,
    ] {
        assert!(!validated(shader).entry_points.is_empty());
    }
}

#[test]
fn the_heat_shader_stands_alone_and_agrees_with_rust() {
    let heat = validated(Shader { name: "heat", source: include_str!("../../../shaders/lava/heat.wgsl") });
    assert_eq!(layout(&heat, "Anchor"), rust_layout!(NoiseAnchor: cell, cells_per_metre, within));
    assert_eq!(
        layout(&heat, "Flow"),
        rust_layout!(FlowUniform: octaves, crusts, sheets, glow, octave_count, scale, warp, crust, rim)
    );
}

#[test]
fn the_frame_uniform_agrees_with_rust() {
    let in_rust = rust_layout!(
        FrameUniform: clip_from_place, place_from_clip, shadow_from_place, shadow_bias, lava_squares, window, hem, figure,
        eye_in_textures,
        eye_height, sun, standoff, first_sample, samples_per_patch, step, perspective, shading, shadow_cascades, fine,
        floor, floor_is_absent, haze, spare
    );
    assert_eq!(layout(&validated(shaders::LAND), "Frame"), in_rust);
}

#[test]
fn the_props_buffers_agree_with_rust() {
    let module = validated(shaders::PROPS);
    assert_eq!(
        layout(&module, "Instance"),
        rust_layout!(GpuPropInstance: place, scale, rotation, tint, openness)
    );
    assert_eq!(layout(&module, "Impostor"), rust_layout!(ImpostorUniform: half_sizes, centre, is_foliage));
}
