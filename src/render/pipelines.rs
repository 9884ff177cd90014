//! Bind group layouts, and pipelines built when first used: a software adapter compiles each one slowly.

use std::cell::RefCell;
use std::collections::HashMap;

use wgpu::{
    BindGroupLayout, BindingType, BlendOperation, CompareFunction, TextureFormat, TextureSampleType,
    TextureViewDimension,
};

use super::detail::{Instance, Variant};
use super::fans::Wedge;
use super::props::{self, Purpose};
use super::{Gpu, baked, far};
use crate::assets::shaders::{self, Shader};
use crate::formats::mesh::Vertex;
use crate::lava::Mode;

pub(super) const LIGHT_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
const SHADOW_BIAS: wgpu::DepthBiasState = wgpu::DepthBiasState { constant: 0, slope_scale: -2.0, clamp: 0.0 };

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pipeline {
    Shadow { cut: bool },
    MapLava { clears: bool, has_level: bool },
    Ground { variant: Variant, inspected: bool, samples: u32 },
    Baked { variant: Variant, inspected: bool, samples: u32 },
    Wires { samples: u32 },
    Prop { purpose: Purpose, is_cut: bool, is_two_sided: bool, is_foliage: bool },
    Card(Purpose),
    Pool { samples: u32 },
    Far { cut: bool, samples: u32 },
    Hem { samples: u32 },
    Throat { samples: u32 },
    Guide { samples: u32 },
    Marks { samples: u32, format: TextureFormat },
    Sky { samples: u32 },
    Lava { samples: u32, mode: Mode },
    Heat { samples: u32, mode: Mode, format: TextureFormat },
    GatherBright,
    Blur,
    AddBlur,
    ToneMap { format: TextureFormat, smooths_edges: bool },
    Copy(TextureFormat),
}

pub(super) struct Layouts {
    pub frame: BindGroupLayout,
    pub cascade: BindGroupLayout,
    pub lighting: BindGroupLayout,
    lava: [BindGroupLayout; 2],
    pub source: BindGroupLayout,
    pub marks: BindGroupLayout,
    pub far: BindGroupLayout,
    pub baked: BindGroupLayout,
    pub coat: BindGroupLayout,
    pub impostor: BindGroupLayout,
    pub instances: BindGroupLayout,
}

impl Layouts {
    fn new(gpu: &Gpu) -> Self {
        let layout = |label: &str, types: &[BindingType]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some(label),
                entries: &entries,
            })
        };
        let texture = |sample_type, view_dimension, multisampled| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled,
        };
        let (flat, layered) = (TextureViewDimension::D2, TextureViewDimension::D2Array);
        let [uniform, storage] =
            [wgpu::BufferBindingType::Uniform, wgpu::BufferBindingType::Storage { read_only: true }]
                .map(|ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None });
        let [image, images] = [flat, layered]
            .map(|dimension| texture(TextureSampleType::Float { filterable: true }, dimension, false));
        let heights = texture(TextureSampleType::Float { filterable: false }, layered, false);
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let comparer = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let depth = |multisampled| texture(TextureSampleType::Depth, flat, multisampled);
        Self {
            frame: layout(
                "frame",
                &[uniform, heights, images, images, images, images, image, sampler, sampler, image, uniform],
            ),
            cascade: layout("cascade", &[uniform]),
            lighting: layout(
                "lighting",
                &[images, texture(TextureSampleType::Depth, layered, false), comparer],
            ),
            lava: [false, true].map(|multisampled| {
                layout(
                    "lava",
                    &[images, image, depth(multisampled), uniform, image, sampler, images, sampler],
                )
            }),
            source: layout("source", &[image, sampler]),
            marks: layout("marks", &[uniform, image]),
            far: layout(
                "far",
                &[texture(TextureSampleType::Float { filterable: false }, flat, false), images],
            ),
            baked: layout("baked", &[images, images]),
            coat: layout("coat", &[image, sampler]),
            impostor: layout("impostor", &[image, sampler, image, uniform]),
            instances: layout("instances", &[storage]),
        }
    }

    pub fn lava(&self, samples: u32) -> &BindGroupLayout {
        &self.lava[usize::from(samples > 1)]
    }
}

struct Spec<'a> {
    shader: Shader,
    layouts: Vec<&'a BindGroupLayout>,
    vertex: &'static str,
    instances: Option<wgpu::VertexBufferLayout<'static>>,
    vertices: Option<wgpu::VertexBufferLayout<'static>>,
    fragment: Option<(&'static str, TextureFormat)>,
    constants: Vec<(&'static str, f64)>,
    blend: Option<wgpu::BlendState>,
    depth: Option<wgpu::DepthBiasState>,
    writes_depth: bool,
    cull: Option<wgpu::Face>,
    topology: wgpu::PrimitiveTopology,
    samples: u32,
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

    fn of(pipeline: Pipeline, layouts: &'a Layouts) -> Self {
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
                Self { vertex: "place_throat", cull: Some(wgpu::Face::Back), ..gap("shade_throat", samples) }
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

pub(super) struct Pipelines {
    pub layouts: Layouts,
    device: wgpu::Device,
    modules: RefCell<HashMap<&'static str, wgpu::ShaderModule>>,
    built: RefCell<HashMap<Pipeline, wgpu::RenderPipeline>>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            layouts: Layouts::new(gpu),
            device: gpu.device.clone(),
            modules: RefCell::default(),
            built: RefCell::default(),
        }
    }

    pub fn get(&self, pipeline: Pipeline) -> wgpu::RenderPipeline {
        self.built.borrow_mut().entry(pipeline).or_insert_with(|| self.build(pipeline)).clone()
    }

    fn module(&self, Shader { name, source }: Shader) -> wgpu::ShaderModule {
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(name),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        };
        self.modules
            .borrow_mut()
            .entry(name)
            .or_insert_with(|| self.device.create_shader_module(descriptor))
            .clone()
    }

    fn build(&self, pipeline: Pipeline) -> wgpu::RenderPipeline {
        let spec = Spec::of(pipeline, &self.layouts);
        let module = &self.module(spec.shader);
        let groups: Vec<_> = spec.layouts.into_iter().map(Some).collect();
        let layout =
            wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &groups, immediate_size: 0 };
        let colour = spec.fragment.map(|(_, format)| format).filter(|&format| format != DEPTH_FORMAT);
        let targets = Vec::from_iter(
            colour.map(|format| Some(wgpu::ColorTargetState { blend: spec.blend, ..format.into() })),
        );
        let options = wgpu::PipelineCompilationOptions { constants: &spec.constants, ..Default::default() };
        let buffers = Vec::from_iter([spec.instances, spec.vertices].into_iter().filter(Option::is_some));
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("{pipeline:?}")),
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(spec.vertex),
                compilation_options: options.clone(),
                buffers: &buffers,
            },
            fragment: spec.fragment.map(|(entry_point, _)| wgpu::FragmentState {
                module,
                entry_point: Some(entry_point),
                compilation_options: options,
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState {
                cull_mode: spec.cull,
                topology: spec.topology,
                ..Default::default()
            },
            depth_stencil: spec.depth.map(|bias| wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(spec.writes_depth),
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias,
            }),
            multisample: wgpu::MultisampleState { count: spec.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
