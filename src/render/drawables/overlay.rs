//! The overlays' uniform and texture.

use std::sync::Arc;

use glam::UVec2;
use wgpu::BindingResource;

use crate::render::gpu::device::TextureSpec;
use crate::render::renderer::RenderResources;
use crate::view::{OverlayParams, OverlayTexture};

/// The overlay texture that was last uploaded, and its view.
#[derive(Default)]
pub(crate) struct OverlayResources(Option<(Option<Arc<OverlayTexture>>, wgpu::TextureView)>);

impl OverlayResources {
    /// Group 2 of `shaders/post/overlay.wgsl`.
    pub fn bind_group(
        &mut self,
        params: &OverlayParams,
        RenderResources { gpu, pipelines, .. }: &RenderResources,
    ) -> wgpu::BindGroup {
        self.0.take_if(|(texture, _)| {
            texture.as_ref().map(Arc::as_ptr) != params.texture.as_ref().map(Arc::as_ptr)
        });
        let (_, view) = self.0.get_or_insert_with(|| {
            let (size, texels) = params
                .texture
                .as_ref()
                .map_or((UVec2::ONE, &[[0; 4]][..]), |texture| (texture.size, &texture.texels));
            let view = TextureSpec::sampled("overlay", size, wgpu::TextureFormat::Rgba8Unorm).create(gpu);
            gpu.write_texture(view.texture().as_image_copy(), size.x, texels);
            (params.texture.clone(), view)
        });
        let area = params.work_area.map_or([0.0; 4], |area| {
            [area.min.x, area.min.y, area.max.x, area.max.y].map(|metres| metres as f32)
        });
        let covers_undersides = params.texture.as_ref().is_some_and(|texture| texture.covers_undersides);
        let uniform = gpu.create_uniform(
            "overlay",
            [
                [params.contours, params.slope, params.grid, params.work_area.is_some()].map(f32::from),
                area,
                [covers_undersides.into(); 4],
            ],
        );
        gpu.bind_group(
            &pipelines.layouts.overlay,
            &[uniform.as_entire_binding(), BindingResource::TextureView(view)],
        )
    }
}
