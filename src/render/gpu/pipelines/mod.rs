//! Pipelines, built when first used: a software adapter compiles each one slowly.

mod key;
mod lava;
mod layouts;
mod spec;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;

pub(crate) use key::{PipelineKey, PropPass, ShaderVariant};
pub(crate) use lava::LavaPass;
use layouts::BindGroupLayouts;
use spec::PipelineSpec;
use wgpu::TextureFormat;

use super::shader_composer::{Shader, ShaderComposer, composed_name};
use crate::assets::shaders;
use crate::render::Gpu;

pub(crate) const HDR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub(crate) const GBUFFER_FORMAT: TextureFormat = TextureFormat::Rgba32Uint;
pub(crate) const OWNER_FORMAT: TextureFormat = TextureFormat::Rgba32Float;
pub(crate) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

#[derive(Clone)]
struct CompiledShader {
    module: wgpu::ShaderModule,
    overrides: Vec<String>,
}

impl CompiledShader {
    /// The constants that this shader declares. A pipeline's two stages may come from different shaders.
    fn own_constants(&self, constants: &[(&str, f64)]) -> Vec<(&str, f64)> {
        let declared = |name: &str| self.overrides.iter().find(|own| **own == composed_name(name));
        constants.iter().filter_map(|&(name, value)| Some((declared(name)?.as_str(), value))).collect()
    }
}

pub(crate) struct PipelineCache {
    pub layouts: BindGroupLayouts,
    device: wgpu::Device,
    composer: RefCell<ShaderComposer>,
    modules: RefCell<HashMap<Shader, CompiledShader>>,
    built: RefCell<HashMap<PipelineKey, wgpu::RenderPipeline>>,
}

impl PipelineCache {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            layouts: BindGroupLayouts::new(gpu),
            device: gpu.device.clone(),
            composer: RefCell::new(ShaderComposer::new(shaders::source)),
            modules: RefCell::default(),
            built: RefCell::default(),
        }
    }

    pub fn get(&self, pipeline: PipelineKey) -> wgpu::RenderPipeline {
        self.built.borrow_mut().entry(pipeline).or_insert_with(|| self.build(pipeline)).clone()
    }

    fn compiled(&self, shader: Shader) -> CompiledShader {
        let compile = || {
            // The shaders are embedded, and a test composes each one.
            let module = self.composer.borrow_mut().compose(shader).unwrap_or_else(|cause| panic!("{cause}"));
            let overrides =
                module.overrides.iter().filter_map(|(_, declared)| declared.name.clone()).collect();
            let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
            let descriptor = wgpu::ShaderModuleDescriptor { label: Some(shader.path), source };
            CompiledShader { module: self.device.create_shader_module(descriptor), overrides }
        };
        self.modules.borrow_mut().entry(shader).or_insert_with(compile).clone()
    }

    fn build(&self, pipeline: PipelineKey) -> wgpu::RenderPipeline {
        let spec = PipelineSpec::of(pipeline, &self.layouts);
        let vertex_shader = self.compiled(spec.vertex.0);
        let fragment_shader = self.compiled(spec.shader);
        let vertex_constants = vertex_shader.own_constants(&spec.constants);
        let fragment_constants = fragment_shader.own_constants(&spec.constants);
        let groups: Vec<_> = spec.layouts.into_iter().map(Some).collect();
        let layout =
            wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &groups, immediate_size: 0 };
        let colour = spec.fragment.map(|(_, format)| format).filter(|&format| format != DEPTH_FORMAT);
        let target = colour.map(|format| wgpu::ColorTargetState {
            format,
            blend: spec.blend,
            write_mask: spec.write_mask,
        });
        let targets = vec![target.clone(); spec.colour_targets * usize::from(target.is_some())];
        let options = |constants| wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let buffers = Vec::from_iter([spec.instances, spec.vertices].into_iter().filter(Option::is_some));
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("{pipeline:?}")),
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: &vertex_shader.module,
                entry_point: Some(spec.vertex.1),
                compilation_options: options(&vertex_constants),
                buffers: &buffers,
            },
            fragment: spec.fragment.map(|(entry_point, _)| wgpu::FragmentState {
                module: &fragment_shader.module,
                entry_point: Some(entry_point),
                compilation_options: options(&fragment_constants),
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
                depth_compare: Some(spec.depth_test),
                stencil: Default::default(),
                bias,
            }),
            multisample: wgpu::MultisampleState { count: spec.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
