//! What each pipeline is made of.

use super::{PropPass, ShaderVariant};
use crate::render::gpu::vertex_formats::{
    BAKED_VERTEX_ATTRIBUTES, BakedGroupInstance, FarNodeInstance, GpuPropInstance, PROP_VERTEX_ATTRIBUTES,
    TerrainPatchInstance, WedgeInstance,
};
use wgpu::{BindGroupLayout, BlendOperation, TextureFormat};

use super::{BindGroupLayouts, DEPTH_FORMAT, HDR_FORMAT, PipelineKey};
use crate::assets::shaders::{self, Shader};
use crate::formats::mesh::Vertex;
use crate::lava::LavaRenderMode;

const SHADOW_BIAS: wgpu::DepthBiasState = wgpu::DepthBiasState { constant: 0, slope_scale: -2.0, clamp: 0.0 };

pub(super) struct PipelineSpec<'a> {
    pub shader: Shader,
    pub layouts: Vec<&'a BindGroupLayout>,
    pub vertex: &'static str,
    pub instances: Option<wgpu::VertexBufferLayout<'static>>,
    pub vertices: Option<wgpu::VertexBufferLayout<'static>>,
    pub fragment: Option<(&'static str, TextureFormat)>,
    pub constants: Vec<(&'static str, f64)>,
    pub blend: Option<wgpu::BlendState>,
    pub depth: Option<wgpu::DepthBiasState>,
    pub writes_depth: bool,
    pub cull: Option<wgpu::Face>,
    pub topology: wgpu::PrimitiveTopology,
    pub samples: u32,
}

fn instance_layout<T>(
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

fn blend_with(operation: BlendOperation) -> Option<wgpu::BlendState> {
    let both = wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::One,
        dst_factor: wgpu::BlendFactor::One,
        operation,
    };
    Some(wgpu::BlendState { color: both, alpha: both })
}

impl<'a> PipelineSpec<'a> {
    fn full_screen(
        shader: Shader,
        layouts: &[&'a BindGroupLayout],
        fragment: &'static str,
        format: TextureFormat,
    ) -> Self {
        Self {
            shader,
            layouts: layouts.to_vec(),
            vertex: "cover_screen",
            instances: None,
            vertices: None,
            fragment: Some((fragment, format)),
            constants: Vec::new(),
            blend: None,
            depth: None,
            writes_depth: true,
            cull: None,
            topology: wgpu::PrimitiveTopology::TriangleList,
            samples: 1,
        }
    }

    /// Without its vertices. Only what `is_cut` needs a fragment shader to cast its shadow.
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
            ..Self::full_screen(shaders::PROPS, &with(&layouts.lighting), fragment, HDR_FORMAT)
        };
        let mixed = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::Constant,
            dst_factor: wgpu::BlendFactor::OneMinusConstant,
            operation: BlendOperation::Add,
        };
        match purpose {
            PropPass::Shadow => Self {
                fragment: is_cut.then_some(("cut_shadow", DEPTH_FORMAT)),
                depth: Some(SHADOW_BIAS),
                ..Self::full_screen(shaders::PROP_SHADOW, &with(&layouts.cascade), "", DEPTH_FORMAT)
            },
            PropPass::Opaque { samples } => lit(fragment, samples),
            PropPass::Ghost { samples } => Self {
                blend: Some(wgpu::BlendState { color: mixed, alpha: mixed }),
                ..lit("shade_ghost", samples)
            },
        }
    }

    pub fn of(pipeline: PipelineKey, layouts: &'a BindGroupLayouts) -> Self {
        let BindGroupLayouts { frame, cascade, lighting, post_source: source, .. } = layouts;
        let (patches, wedges) = (
            instance_layout::<TerrainPatchInstance>(&TerrainPatchInstance::ATTRIBUTES),
            instance_layout::<WedgeInstance>(&WedgeInstance::ATTRIBUTES),
        );
        let land = |fragment, samples| Self {
            depth: Some(Default::default()),
            samples,
            ..Self::full_screen(shaders::LAND, &[frame, lighting], fragment, HDR_FORMAT)
        };
        let gap = |fragment, samples| Self {
            vertex: "place_ground",
            instances: patches.clone(),
            constants: vec![("CUT", 1.0)],
            writes_depth: false,
            ..land(fragment, samples)
        };
        let baked = |vertex, fragment, samples| Self {
            shader: shaders::BAKED,
            layouts: vec![frame, lighting, &layouts.baked],
            vertex,
            instances: instance_layout::<BakedGroupInstance>(&BakedGroupInstance::ATTRIBUTES),
            vertices: vertex_layout::<glam::Vec3>(&BAKED_VERTEX_ATTRIBUTES),
            ..land(fragment, samples)
        };
        let lava = |samples, mode, fragment, format| {
            let shader = if samples > 1 { shaders::LAVA_MULTISAMPLED } else { shaders::LAVA };
            Self {
                constants: vec![("CLASSIC", (mode == LavaRenderMode::Classic).into())],
                ..Self::full_screen(shader, &[frame, layouts.lava(samples)], fragment, format)
            }
        };
        let filter = |fragment, format| Self::full_screen(shaders::FINISH, &[source], fragment, format);
        match pipeline {
            PipelineKey::Shadow { cut } => Self {
                vertex: "cast_shadow",
                instances: patches,
                fragment: cut.then_some(("cut_shadow", DEPTH_FORMAT)),
                constants: vec![("CUT", cut.into())],
                depth: Some(SHADOW_BIAS),
                ..Self::full_screen(shaders::SHADOW, &[frame, cascade], "", DEPTH_FORMAT)
            },
            PipelineKey::LavaMap { clears, has_level } => Self {
                vertex: "map_wedge",
                instances: wedges,
                constants: vec![("HAS_LEVEL", has_level.into())],
                blend: blend_with(if clears { BlendOperation::Min } else { BlendOperation::Max }),
                ..Self::full_screen(shaders::LAVA_MAP, &[frame, cascade], "map_distances", HDR_FORMAT)
            },
            PipelineKey::Terrain { variant, inspected, samples } => {
                let fragment = match (inspected, variant.is_cut()) {
                    _ if variant == ShaderVariant::Damaged => "mark_damage",
                    (false, false) => "shade_ground",
                    (false, true) => "shade_cut_ground",
                    (true, false) => "inspect_ground",
                    (true, true) => "inspect_cut_ground",
                };
                Self {
                    vertex: "place_ground",
                    instances: patches,
                    constants: variant.constants(),
                    cull: Some(wgpu::Face::Back),
                    ..land(fragment, samples)
                }
            }
            PipelineKey::Baked { variant, inspected, samples } => Self {
                constants: variant.constants().into_iter().filter(|constant| constant.0 != "CUT").collect(),
                cull: Some(wgpu::Face::Back),
                ..baked("place_baked", if inspected { "inspect_baked" } else { "shade_baked" }, samples)
            },
            PipelineKey::BakedWireframe { samples } => Self {
                topology: wgpu::PrimitiveTopology::LineList,
                ..baked("place_wire", "shade_wire", samples)
            },
            PipelineKey::Prop { purpose, is_cut, is_two_sided, is_foliage } => Self {
                vertex: "place_prop",
                instances: instance_layout::<GpuPropInstance>(&GpuPropInstance::ATTRIBUTES),
                vertices: vertex_layout::<Vertex>(&PROP_VERTEX_ATTRIBUTES),
                constants: Vec::from_iter(
                    (purpose != PropPass::Shadow).then_some(("FOLIAGE", is_foliage.into())),
                ),
                cull: (!is_two_sided && purpose != PropPass::Shadow).then_some(wgpu::Face::Back),
                ..Self::for_props(
                    purpose,
                    if is_cut { "shade_cut_prop" } else { "shade_prop" },
                    is_cut,
                    &[&layouts.mesh_material],
                    layouts,
                )
            },
            PipelineKey::Impostor(purpose) => Self {
                vertex: "place_card",
                ..Self::for_props(
                    purpose,
                    "shade_card",
                    true,
                    &[&layouts.impostor, &layouts.instances],
                    layouts,
                )
            },
            PipelineKey::Pool { samples } => {
                Self { vertex: "place_pool", instances: wedges, ..land("shade_pool", samples) }
            }
            PipelineKey::Far { cut, samples } => Self {
                layouts: vec![frame, lighting, &layouts.far],
                vertex: "place_far",
                instances: instance_layout::<FarNodeInstance>(&FarNodeInstance::ATTRIBUTES),
                cull: Some(wgpu::Face::Back),
                ..land(if cut { "shade_cut_far" } else { "shade_far" }, samples)
            },
            PipelineKey::Skirt { samples } => Self {
                vertex: "place_hem",
                writes_depth: true,
                cull: Some(wgpu::Face::Back),
                ..gap("shade_hem", samples)
            },
            PipelineKey::HoleInterior { samples } => {
                Self { cull: Some(wgpu::Face::Back), ..gap("shade_throat", samples) }
            }
            PipelineKey::Guide { samples } => {
                Self { blend: blend_with(BlendOperation::Add), ..gap("shade_guide", samples) }
            }
            PipelineKey::Overlay { samples, format } => {
                let shader = if samples > 1 { shaders::MARKS_MULTISAMPLED } else { shaders::MARKS };
                Self {
                    blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    ..Self::full_screen(
                        shader,
                        &[frame, layouts.lava(samples), &layouts.overlay],
                        "mark_land",
                        format,
                    )
                }
            }
            PipelineKey::Sky { samples } => land("shade_sky", samples),
            PipelineKey::Lava { samples, mode } => lava(samples, mode, "shade_lava", HDR_FORMAT),
            PipelineKey::Heat { samples, mode, format } => lava(samples, mode, "measure_heat", format),
            PipelineKey::BloomPrefilter => filter("gather_bright", HDR_FORMAT),
            PipelineKey::BloomDownsample => filter("blur", HDR_FORMAT),
            PipelineKey::BloomUpsample => {
                Self { blend: blend_with(BlendOperation::Add), ..filter("blur", HDR_FORMAT) }
            }
            PipelineKey::ToneMap { format, smooths_edges } => Self {
                constants: vec![("SMOOTHS_EDGES", smooths_edges.into())],
                ..Self::full_screen(shaders::FINISH, &[source, source], "tone_map", format)
            },
            PipelineKey::Copy(format) => filter("copy", format),
        }
    }
}
