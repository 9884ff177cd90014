//! Pipelines, built when first used: a software adapter compiles each one slowly.

mod key;
mod layouts;
mod spec;

use std::cell::RefCell;
use std::collections::HashMap;

use wgpu::{CompareFunction, TextureFormat};

pub(crate) use key::{PipelineKey, PropPass, ShaderVariant};

use crate::assets::shaders::Shader;
use crate::render::Gpu;
use layouts::BindGroupLayouts;
use spec::PipelineSpec;

pub(crate) const HDR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub(crate) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

pub(crate) struct PipelineCache {
    pub layouts: BindGroupLayouts,
    device: wgpu::Device,
    modules: RefCell<HashMap<&'static str, wgpu::ShaderModule>>,
    built: RefCell<HashMap<PipelineKey, wgpu::RenderPipeline>>,
}

impl PipelineCache {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            layouts: BindGroupLayouts::new(gpu),
            device: gpu.device.clone(),
            modules: RefCell::default(),
            built: RefCell::default(),
        }
    }

    pub fn get(&self, pipeline: PipelineKey) -> wgpu::RenderPipeline {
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

    fn build(&self, pipeline: PipelineKey) -> wgpu::RenderPipeline {
        let spec = PipelineSpec::of(pipeline, &self.layouts);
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
