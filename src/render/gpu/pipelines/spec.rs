//! The shaders, layouts and fixed-function state of each pipeline.

use wgpu::{BindGroupLayout, BlendOperation, TextureFormat};

use super::key::CUT;
use super::{BindGroupLayouts, DEPTH_FORMAT, HDR_FORMAT, PipelineKey, PropPass, ShaderVariant};
use crate::formats::mesh::Vertex;
use crate::render::gpu::shader_composer::Shader;
use crate::render::gpu::vertex_formats::{
    BAKED_VERTEX_ATTRIBUTES, BakedGroupInstance, FarNodeInstance, GpuPropInstance, PROP_VERTEX_ATTRIBUTES,
    TerrainPatchInstance,
};

const FULLSCREEN: Shader = Shader::new("common/fullscreen");
const SKY: Shader = Shader::new("common/sky");
const GROUND: Shader = Shader::new("terrain/ground");
const GAPS: Shader = Shader::new("terrain/gaps");
const FAR: Shader = Shader::new("terrain/far");
const TERRAIN_SHADOW: Shader = Shader::new("terrain/shadow");
const PROPS: Shader = Shader::new("props/prop");
const PROP_SHADOW: Shader = Shader::new("props/shadow");
const POST: Shader = Shader::new("post/post");
const OVERLAY: Shader = Shader::new("post/overlay");
const BAKED: Shader = Shader { path: "terrain/baked", define: Some("BAKED") };

const SHADOW_BIAS: wgpu::DepthBiasState = wgpu::DepthBiasState { constant: 0, slope_scale: -2.0, clamp: 0.0 };

pub(super) struct PipelineSpec<'a> {
    /// The fragment stage's shader.
    pub shader: Shader,
    pub layouts: Vec<&'a BindGroupLayout>,
    pub vertex: (Shader, &'static str),
    pub instances: Option<wgpu::VertexBufferLayout<'static>>,
    pub vertices: Option<wgpu::VertexBufferLayout<'static>>,
    pub fragment: Option<(&'static str, TextureFormat)>,
    /// They all have the fragment stage's format.
    pub colour_targets: usize,
    pub constants: Vec<(&'static str, f64)>,
    pub blend: Option<wgpu::BlendState>,
    pub write_mask: wgpu::ColorWrites,
    pub depth: Option<wgpu::DepthBiasState>,
    pub depth_test: wgpu::CompareFunction,
    pub writes_depth: bool,
    pub cull: Option<wgpu::Face>,
    pub topology: wgpu::PrimitiveTopology,
    pub samples: u32,
}

pub(super) fn instance_layout<T>(
    attributes: &'static [wgpu::VertexAttribute],
) -> Option<wgpu::VertexBufferLayout<'static>> {
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes,
    })
}

fn vertex_layout<T>(
    attributes: &'static [wgpu::VertexAttribute],
) -> Option<wgpu::VertexBufferLayout<'static>> {
    instance_layout::<T>(attributes)
        .map(|layout| wgpu::VertexBufferLayout { step_mode: wgpu::VertexStepMode::Vertex, ..layout })
}

pub(super) fn blend_with(operation: BlendOperation) -> Option<wgpu::BlendState> {
    let both = wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::One,
        dst_factor: wgpu::BlendFactor::One,
        operation,
    };
    Some(wgpu::BlendState { color: both, alpha: both })
}

pub(super) fn blend_by(
    src_factor: wgpu::BlendFactor,
    dst_factor: wgpu::BlendFactor,
) -> Option<wgpu::BlendState> {
    let both = wgpu::BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
    Some(wgpu::BlendState { color: both, alpha: both })
}

fn prop_shader(pass: PropPass) -> Shader {
    if pass == PropPass::Shadow { PROP_SHADOW } else { PROPS }
}

impl<'a> PipelineSpec<'a> {
    pub fn full_screen(
        shader: Shader,
        layouts: &[&'a BindGroupLayout],
        fragment: &'static str,
        format: TextureFormat,
    ) -> Self {
        Self {
            shader,
            layouts: layouts.to_vec(),
            vertex: (FULLSCREEN, "vs_fullscreen"),
            instances: None,
            vertices: None,
            fragment: Some((fragment, format)),
            colour_targets: 1,
            constants: Vec::new(),
            blend: None,
            write_mask: wgpu::ColorWrites::ALL,
            depth: None,
            depth_test: wgpu::CompareFunction::GreaterEqual,
            writes_depth: true,
            cull: None,
            topology: wgpu::PrimitiveTopology::TriangleList,
            samples: 1,
        }
    }

    /// The caller adds the vertex stage. Only an alpha-tested mesh needs a fragment shader to cast its shadow.
    fn for_props(
        purpose: PropPass,
        fragment: &'static str,
        is_cut: bool,
        groups: &[&'a BindGroupLayout],
        layouts: &'a BindGroupLayouts,
    ) -> Self {
        let with = |second: &'a BindGroupLayout| [&[&layouts.frame, second], groups].concat();
        let lit = |fragment, samples| Self {
            depth: Some(Default::default()),
            samples,
            ..Self::full_screen(PROPS, &with(&layouts.lighting), fragment, HDR_FORMAT)
        };
        match purpose {
            PropPass::Shadow => Self {
                fragment: is_cut.then_some(("fs_cut_shadow", DEPTH_FORMAT)),
                depth: Some(SHADOW_BIAS),
                ..Self::full_screen(PROP_SHADOW, &with(&layouts.cascade), "", DEPTH_FORMAT)
            },
            PropPass::Opaque { samples } => lit(fragment, samples),
            PropPass::Ghost { samples } => Self {
                blend: blend_by(wgpu::BlendFactor::Constant, wgpu::BlendFactor::OneMinusConstant),
                ..lit("fs_ghost", samples)
            },
        }
    }

    pub fn of(pipeline: PipelineKey, layouts: &'a BindGroupLayouts) -> Self {
        let BindGroupLayouts { frame, cascade, lighting, post_source: source, .. } = layouts;
        let patches = instance_layout::<TerrainPatchInstance>(&TerrainPatchInstance::ATTRIBUTES);
        let lit_scene = |shader, fragment, samples| Self {
            depth: Some(Default::default()),
            samples,
            ..Self::full_screen(shader, &[frame, lighting], fragment, HDR_FORMAT)
        };
        let gap = |shader, fragment, samples| Self {
            vertex: (GROUND, "vs_ground"),
            instances: patches.clone(),
            constants: vec![(CUT, 1.0)],
            writes_depth: false,
            ..lit_scene(shader, fragment, samples)
        };
        let baked = |vertex, fragment, samples| Self {
            layouts: vec![frame, lighting, &layouts.baked],
            vertex: (BAKED, vertex),
            instances: instance_layout::<BakedGroupInstance>(&BakedGroupInstance::ATTRIBUTES),
            vertices: vertex_layout::<glam::Vec3>(&BAKED_VERTEX_ATTRIBUTES),
            ..lit_scene(BAKED, fragment, samples)
        };
        let filter = |fragment, format| Self::full_screen(POST, &[source], fragment, format);
        match pipeline {
            PipelineKey::Shadow { cut } => Self {
                vertex: (TERRAIN_SHADOW, "vs_shadow"),
                instances: patches,
                fragment: cut.then_some(("fs_cut_shadow", DEPTH_FORMAT)),
                constants: vec![(CUT, cut.into())],
                depth: Some(SHADOW_BIAS),
                ..Self::full_screen(TERRAIN_SHADOW, &[frame, cascade], "", DEPTH_FORMAT)
            },
            PipelineKey::Terrain { variant, is_debug_view, samples } => {
                let fragment = match (is_debug_view, variant.is_cut()) {
                    _ if variant == ShaderVariant::Damaged => "fs_damaged",
                    (false, false) => "fs_ground",
                    (false, true) => "fs_cut_ground",
                    (true, false) => "fs_debug_ground",
                    (true, true) => "fs_debug_cut_ground",
                };
                Self {
                    vertex: (GROUND, "vs_ground"),
                    instances: patches,
                    constants: variant.constants(),
                    cull: Some(wgpu::Face::Back),
                    ..lit_scene(GROUND, fragment, samples)
                }
            }
            PipelineKey::Baked { variant, is_debug_view, samples } => Self {
                constants: variant.constants(),
                cull: Some(wgpu::Face::Back),
                ..baked("vs_baked", if is_debug_view { "fs_debug_baked" } else { "fs_baked" }, samples)
            },
            PipelineKey::BakedWireframe { samples } => Self {
                topology: wgpu::PrimitiveTopology::LineList,
                ..baked("vs_wireframe", "fs_wireframe", samples)
            },
            PipelineKey::Prop { purpose, is_cut, is_two_sided, is_foliage } => Self {
                vertex: (prop_shader(purpose), "vs_prop"),
                instances: instance_layout::<GpuPropInstance>(&GpuPropInstance::ATTRIBUTES),
                vertices: vertex_layout::<Vertex>(&PROP_VERTEX_ATTRIBUTES),
                constants: Vec::from_iter(
                    (purpose != PropPass::Shadow).then_some(("FOLIAGE", is_foliage.into())),
                ),
                cull: (!is_two_sided && purpose != PropPass::Shadow).then_some(wgpu::Face::Back),
                ..Self::for_props(
                    purpose,
                    if is_cut { "fs_cut_prop" } else { "fs_prop" },
                    is_cut,
                    &[&layouts.mesh_material],
                    layouts,
                )
            },
            PipelineKey::Impostor(purpose) => Self {
                vertex: (prop_shader(purpose), "vs_impostor"),
                ..Self::for_props(
                    purpose,
                    "fs_impostor",
                    true,
                    &[&layouts.impostor, &layouts.instances],
                    layouts,
                )
            },
            PipelineKey::Far { cut, samples } => Self {
                layouts: vec![frame, lighting, &layouts.far],
                vertex: (FAR, "vs_far"),
                instances: instance_layout::<FarNodeInstance>(&FarNodeInstance::ATTRIBUTES),
                cull: Some(wgpu::Face::Back),
                ..lit_scene(FAR, if cut { "fs_cut_far" } else { "fs_far" }, samples)
            },
            PipelineKey::Skirt { samples } => Self {
                vertex: (FAR, "vs_skirt"),
                writes_depth: true,
                cull: Some(wgpu::Face::Back),
                ..gap(FAR, "fs_skirt", samples)
            },
            PipelineKey::HoleInterior { samples } => {
                Self { cull: Some(wgpu::Face::Back), ..gap(GAPS, "fs_hole_interior", samples) }
            }
            PipelineKey::Guide { samples } => {
                Self { blend: blend_with(BlendOperation::Add), ..gap(GAPS, "fs_guide", samples) }
            }
            PipelineKey::Overlay { samples, format } => {
                let shader = OVERLAY.with_samples(samples);
                Self {
                    blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    ..Self::full_screen(
                        shader,
                        &[frame, layouts.lava(samples), &layouts.overlay],
                        "fs_overlay",
                        format,
                    )
                }
            }
            PipelineKey::Sky { is_night, samples } => {
                Self { constants: vec![("IS_NIGHT", is_night.into())], ..lit_scene(SKY, "fs_sky", samples) }
            }
            PipelineKey::Lava { pass, samples } => pass.spec(samples, layouts),
            PipelineKey::BloomPrefilter => filter("fs_bloom_prefilter", HDR_FORMAT),
            PipelineKey::BloomDownsample => filter("fs_blur", HDR_FORMAT),
            PipelineKey::BloomUpsample => {
                Self { blend: blend_with(BlendOperation::Add), ..filter("fs_blur", HDR_FORMAT) }
            }
            PipelineKey::ToneMap { format, antialias } => Self {
                constants: vec![("ANTIALIAS", antialias.into())],
                ..Self::full_screen(POST, &[source, source], "fs_tone_map", format)
            },
            PipelineKey::Copy(format) => filter("fs_copy", format),
        }
    }
}
