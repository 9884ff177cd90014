//! The overlays' uniform and texture.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use wgpu::BindingResource;

use crate::render::gpu::context::GpuContext;
use crate::render::gpu::device::TextureSpec;
use crate::view::{OverlayParams, OverlayTexture};

/// `OverlayUniform` in `shaders/post/overlay.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct OverlayUniform {
    contours: f32,
    slope: f32,
    grid: f32,
    has_area: f32,
    area: [f32; 4],
    snap_origin: [f32; 2],
    snap_metres: f32,
    covers_undersides: f32,
}

pub(crate) struct GpuOverlays {
    pub bind_group: wgpu::BindGroup,
    uniform: wgpu::Buffer,
    /// The texture that is bound.
    texture: Option<Arc<OverlayTexture>>,
}

impl GpuOverlays {
    pub fn new(texture: Option<Arc<OverlayTexture>>, GpuContext { gpu, pipelines, .. }: &GpuContext) -> Self {
        let (size, texels) = match &texture {
            Some(texture) => (texture.size, &texture.texels[..]),
            None => (UVec2::ONE, &[[0; 4]][..]),
        };
        let view = TextureSpec::sampled("overlay", size, wgpu::TextureFormat::Rgba8Unorm).create(gpu);
        gpu.write_texture(view.texture().as_image_copy(), size.x, texels);
        let uniform = gpu.create_uniform("overlay", OverlayUniform::zeroed());
        let resources = [uniform.as_entire_binding(), BindingResource::TextureView(&view)];
        Self { bind_group: gpu.bind_group(&pipelines.layouts.overlay, &resources), uniform, texture }
    }

    pub fn update(&mut self, params: &OverlayParams, context: &GpuContext) {
        if self.texture.as_ref().map(Arc::as_ptr) != params.texture.as_ref().map(Arc::as_ptr) {
            *self = Self::new(params.texture.clone(), context);
        }
        let area = params.work_area.map_or([0.0; 4], |area| [area.min.x, area.min.y, area.max.x, area.max.y]);
        let covers_undersides = params.texture.as_ref().is_some_and(|texture| texture.covers_undersides);
        let uniform = OverlayUniform {
            contours: params.contours.into(),
            slope: params.slope.into(),
            grid: params.grid.into(),
            has_area: params.work_area.is_some().into(),
            area: area.map(|metres| metres as f32),
            snap_origin: params.snap_grid.map_or([0.0; 2], |grid| grid.origin.into()),
            snap_metres: params.snap_grid.map_or(0.0, |grid| grid.metres),
            covers_undersides: covers_undersides.into(),
        };
        context.gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&uniform));
    }
}
