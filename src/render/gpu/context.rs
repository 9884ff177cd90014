//! What every draw needs from the GPU.

use bytemuck::Pod;

use super::buffer_pool::BufferPool;
use super::device::Gpu;
use super::materials::Samplers;
use super::pipelines::{PipelineCache, PipelineKey};

pub(crate) struct GpuContext {
    pub gpu: Gpu,
    pub pipelines: PipelineCache,
    pub samplers: Samplers,
    pub buffers: BufferPool,
}

impl GpuContext {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            pipelines: PipelineCache::new(gpu),
            samplers: Samplers::new(gpu),
            buffers: BufferPool::default(),
        }
    }

    /// Binds `instances` as vertex buffer 0.
    pub fn set_instances<T: Pod>(&self, instances: &[T], pass: &mut wgpu::RenderPass) {
        pass.set_vertex_buffer(0, self.buffers.upload(&self.gpu, instances).buffer.slice(..));
    }

    /// Sets a pipeline, with `groups` bound from 0 up.
    pub fn bind(&self, pipeline: PipelineKey, groups: &[&wgpu::BindGroup], pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipelines.get(pipeline));
        for (index, &group) in (0..).zip(groups) {
            pass.set_bind_group(index, group, &[]);
        }
    }

    /// Draws one triangle over the whole viewport.
    pub fn draw_fullscreen(
        &self,
        pipeline: PipelineKey,
        groups: &[&wgpu::BindGroup],
        pass: &mut wgpu::RenderPass,
    ) {
        self.bind(pipeline, groups, pass);
        pass.draw(0..3, 0..1);
    }
}
