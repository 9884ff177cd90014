//! Draws props: culling, LOD selection, and their models on the GPU.

mod batches;
mod model_cache;

use std::cell::RefCell;

pub(crate) use batches::{PropBatches, PropLod, PropLodSelector};
use glam::{DVec3, Vec3};
use model_cache::GpuModelCache;
#[cfg(test)]
pub(crate) use model_cache::ImpostorUniform;
use wgpu::IndexFormat;

use crate::render::gpu::context::GpuContext;
use crate::render::gpu::pipelines::{PipelineKey, PropPass};
use crate::render::gpu::vertex_formats::GpuPropInstance;
use crate::view::{PropInstance, PropInstances};

impl GpuPropInstance {
    fn of(PropInstance { placement, .. }: &PropInstance, eye: DVec3) -> Self {
        Self {
            position: (placement.position - eye).as_vec3(),
            scale: placement.scale as f32,
            rotation: placement.rotation.as_quat().into(),
            tint: Vec3::ONE,
            sky_visibility: 1.0,
        }
    }
}

#[derive(Default)]
pub(crate) struct PropRenderer {
    pub instances: PropInstances,
    models: RefCell<GpuModelCache>,
}

impl PropRenderer {
    pub fn evict_unused(&mut self) {
        self.models.get_mut().evict_unused();
    }

    /// The caller binds groups 0 and 1. Returns the number of triangles.
    pub fn draw(
        &self,
        batches: PropBatches,
        purpose: PropPass,
        context: &GpuContext,
        pass: &mut wgpu::RenderPass,
    ) -> usize {
        let (instances, batches) = batches.into_draws();
        if instances.is_empty() {
            return 0;
        }
        let gpu = &context.gpu;
        let models = &mut *self.models.borrow_mut();
        let mut triangles = 0;
        // Meshes read the instances as vertex attributes, and impostors as a storage buffer.
        let pooled = context.buffers.upload(gpu, &instances);
        pass.set_vertex_buffer(0, pooled.buffer.slice(..));
        pass.set_bind_group(3, pooled.storage_group(gpu, &context.pipelines.layouts.instances), &[]);
        pass.set_blend_constant(wgpu::Color { r: 0.72, g: 0.72, b: 0.72, a: 1.0 });
        for (model, lod, range) in batches {
            if lod == PropLod::Impostor {
                pass.set_pipeline(&context.pipelines.get(PipelineKey::Impostor(purpose)));
                pass.set_bind_group(2, models.impostor(&model, context), &[]);
                pass.set_index_buffer(models.impostor_indices(range.end, gpu).slice(..), IndexFormat::Uint32);
                pass.draw_indexed(6 * range.start..6 * range.end, 0, 0..1);
                triangles += 2 * range.len();
                continue;
            }
            for (part, uploaded) in model.lods[lod as usize].iter().zip(models.parts(&model, lod, context)) {
                let material = &part.material;
                let count = part.mesh.triangles.len();
                let is_cut = material.is_alpha_tested;
                let is_two_sided = material.is_two_sided;
                let is_foliage = material.is_foliage;
                pass.set_pipeline(&context.pipelines.get(PipelineKey::Prop {
                    purpose,
                    is_cut,
                    is_two_sided,
                    is_foliage,
                }));
                pass.set_bind_group(2, &uploaded.material, &[]);
                pass.set_vertex_buffer(1, uploaded.vertices.slice(..));
                pass.set_index_buffer(uploaded.indices.slice(..), IndexFormat::Uint32);
                pass.draw_indexed(0..3 * count as u32, 0, range.clone());
                triangles += count * range.len();
            }
        }
        triangles
    }
}
