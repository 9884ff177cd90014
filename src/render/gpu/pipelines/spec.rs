//! What each pipeline is made of.

use wgpu::{BindGroupLayout, BlendOperation, TextureFormat};

use super::{DEPTH_FORMAT, LIGHT_FORMAT, Layouts, Pipeline};
use crate::assets::shaders::{self, Shader};
use crate::formats::mesh::Vertex;
use crate::lava::Mode;
use crate::render::passes::lava::fans::Wedge;
use crate::render::passes::props::{self, Purpose};
use crate::render::passes::terrain::lod::{Instance, Variant};
use crate::render::passes::{baked, far};

const SHADOW_BIAS: wgpu::DepthBiasState = wgpu::DepthBiasState { constant: 0, slope_scale: -2.0, clamp: 0.0 };

pub(super) struct Spec<'a> {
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

fn instances_of<T>(
    attributes: &'static [wgpu::VertexAttribute],
) -> Option<wgpu::VertexBufferLayout<'static>> {
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes,
    })
}

fn vertices_of<T>(attributes: &'static [wgpu::VertexAttribute]) -> Option<wgpu::VertexBufferLayout<'static>> {
    instances_of::<T>(attributes)
        .map(|layout| wgpu::VertexBufferLayout { step_mode: wgpu::VertexStepMode::Vertex, ..layout })
}

fn combined_by(operation: BlendOperation) -> Option<wgpu::BlendState> {
    let both = wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::One,
        dst_factor: wgpu::BlendFactor::One,
        operation,
    };
    Some(wgpu::BlendState { color: both, alpha: both })
}

impl<'a> Spec<'a> {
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
        purpose: Purpose,
        fragment: &'static str,
        is_cut: bool,
        groups: &[&'a BindGroupLayout],
        layouts: &'a Layouts,
    ) -> Self {
        let with = |second: &'a BindGroupLayout| [&[&layouts.frame, second], groups].concat();
        let lit = |fragment, samples| Self {
            depth: Some(Default::default()),
            samples,
            ..Self::full_screen(shaders::PROPS, &with(&layouts.lighting), fragment, LIGHT_FORMAT)
        };
        let mixed = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::Constant,
            dst_factor: wgpu::BlendFactor::OneMinusConstant,
            operation: BlendOperation::Add,
        };
        match purpose {
            Purpose::Shadow => Self {
                fragment: is_cut.then_some(("cut_shadow", DEPTH_FORMAT)),
                depth: Some(SHADOW_BIAS),
                ..Self::full_screen(shaders::PROP_SHADOW, &with(&layouts.cascade), "", DEPTH_FORMAT)
            },
            Purpose::Picture { samples } => lit(fragment, samples),
            Purpose::Ghost { samples } => Self {
                blend: Some(wgpu::BlendState { color: mixed, alpha: mixed }),
                ..lit("shade_ghost", samples)
            },
        }
    }

    pub fn of(pipeline: Pipeline, layouts: &'a Layouts) -> Self {
        let Layouts { frame, cascade, lighting, source, .. } = layouts;
        let (patches, wedges) =
            (instances_of::<Instance>(&Instance::ATTRIBUTES), instances_of::<Wedge>(&Wedge::ATTRIBUTES));
        let land = |fragment, samples| Self {
            depth: Some(Default::default()),
            samples,
            ..Self::full_screen(shaders::LAND, &[frame, lighting], fragment, LIGHT_FORMAT)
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
            instances: instances_of::<baked::Instance>(&baked::Instance::ATTRIBUTES),
            vertices: vertices_of::<glam::Vec3>(&baked::POSITION),
            ..land(fragment, samples)
        };
        let lava = |samples, mode, fragment, format| {
            let shader = if samples > 1 { shaders::LAVA_MULTISAMPLED } else { shaders::LAVA };
            Self {
                constants: vec![("CLASSIC", (mode == Mode::Classic).into())],
                ..Self::full_screen(shader, &[frame, layouts.lava(samples)], fragment, format)
            }
        };
        let filter = |fragment, format| Self::full_screen(shaders::FINISH, &[source], fragment, format);
        match pipeline {
            Pipeline::Shadow { cut } => Self {
                vertex: "cast_shadow",
                instances: patches,
                fragment: cut.then_some(("cut_shadow", DEPTH_FORMAT)),
                constants: vec![("CUT", cut.into())],
                depth: Some(SHADOW_BIAS),
                ..Self::full_screen(shaders::SHADOW, &[frame, cascade], "", DEPTH_FORMAT)
            },
            Pipeline::MapLava { clears, has_level } => Self {
                vertex: "map_wedge",
                instances: wedges,
                constants: vec![("HAS_LEVEL", has_level.into())],
                blend: combined_by(if clears { BlendOperation::Min } else { BlendOperation::Max }),
                ..Self::full_screen(shaders::LAVA_MAP, &[frame, cascade], "map_distances", LIGHT_FORMAT)
            },
            Pipeline::Ground { variant, inspected, samples } => {
                let fragment = match (inspected, variant.is_cut()) {
                    _ if variant == Variant::Damaged => "mark_damage",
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
            Pipeline::Baked { variant, inspected, samples } => Self {
                constants: variant.constants().into_iter().filter(|constant| constant.0 != "CUT").collect(),
                cull: Some(wgpu::Face::Back),
                ..baked("place_baked", if inspected { "inspect_baked" } else { "shade_baked" }, samples)
            },
            Pipeline::Wires { samples } => Self {
                topology: wgpu::PrimitiveTopology::LineList,
                ..baked("place_wire", "shade_wire", samples)
            },
            Pipeline::Prop { purpose, is_cut, is_two_sided, is_foliage } => Self {
                vertex: "place_prop",
                instances: instances_of::<props::Instance>(&props::Instance::ATTRIBUTES),
                vertices: vertices_of::<Vertex>(&props::VERTEX_ATTRIBUTES),
                constants: Vec::from_iter(
                    (purpose != Purpose::Shadow).then_some(("FOLIAGE", is_foliage.into())),
                ),
                cull: (!is_two_sided && purpose != Purpose::Shadow).then_some(wgpu::Face::Back),
                ..Self::for_props(
                    purpose,
                    if is_cut { "shade_cut_prop" } else { "shade_prop" },
                    is_cut,
                    &[&layouts.coat],
                    layouts,
                )
            },
            Pipeline::Card(purpose) => Self {
                vertex: "place_card",
                ..Self::for_props(
                    purpose,
                    "shade_card",
                    true,
                    &[&layouts.impostor, &layouts.instances],
                    layouts,
                )
            },
            Pipeline::Pool { samples } => {
                Self { vertex: "place_pool", instances: wedges, ..land("shade_pool", samples) }
            }
            Pipeline::Far { cut, samples } => Self {
                layouts: vec![frame, lighting, &layouts.far],
                vertex: "place_far",
                instances: instances_of::<far::Instance>(&far::Instance::ATTRIBUTES),
                cull: Some(wgpu::Face::Back),
                ..land(if cut { "shade_cut_far" } else { "shade_far" }, samples)
            },
            Pipeline::Hem { samples } => Self {
                vertex: "place_hem",
                writes_depth: true,
                cull: Some(wgpu::Face::Back),
                ..gap("shade_hem", samples)
            },
            Pipeline::Throat { samples } => {
                Self { cull: Some(wgpu::Face::Back), ..gap("shade_throat", samples) }
            }
            Pipeline::Guide { samples } => {
                Self { blend: combined_by(BlendOperation::Add), ..gap("shade_guide", samples) }
            }
            Pipeline::Marks { samples, format } => {
                let shader = if samples > 1 { shaders::MARKS_MULTISAMPLED } else { shaders::MARKS };
                Self {
                    blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    ..Self::full_screen(
                        shader,
                        &[frame, layouts.lava(samples), &layouts.marks],
                        "mark_land",
                        format,
                    )
                }
            }
            Pipeline::Sky { samples } => land("shade_sky", samples),
            Pipeline::Lava { samples, mode } => lava(samples, mode, "shade_lava", LIGHT_FORMAT),
            Pipeline::Heat { samples, mode, format } => lava(samples, mode, "measure_heat", format),
            Pipeline::GatherBright => filter("gather_bright", LIGHT_FORMAT),
            Pipeline::Blur => filter("blur", LIGHT_FORMAT),
            Pipeline::AddBlur => {
                Self { blend: combined_by(BlendOperation::Add), ..filter("blur", LIGHT_FORMAT) }
            }
            Pipeline::ToneMap { format, smooths_edges } => Self {
                constants: vec![("SMOOTHS_EDGES", smooths_edges.into())],
                ..Self::full_screen(shaders::FINISH, &[source, source], "tone_map", format)
            },
            Pipeline::Copy(format) => filter("copy", format),
        }
    }
}
