//! Draws props: culling, LOD selection, and their models on the GPU.

mod batches;
mod model_cache;

use std::cell::RefCell;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};
use wgpu::{BufferUsages, IndexFormat};

pub(crate) use batches::{PropBatches, PropLod, PropLodSelector};

use crate::render::gpu::pipelines::PipelineKey;
use crate::render::renderer::RenderResources;
use crate::view::{PropInstance, PropInstances};
use model_cache::GpuModelCache;

#[cfg(test)]
pub(crate) use model_cache::ImpostorUniform;
pub(crate) use model_cache::VERTEX_ATTRIBUTES;

/// `Instance` in `shaders/props/instance.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct GpuPropInstance {
    pub place: Vec3,
    pub scale: f32,
    pub rotation: [f32; 4],
    pub tint: Vec3,
    pub openness: f32,
}

impl GpuPropInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 5] = wgpu::vertex_attr_array![8 => Float32x3, 9 => Float32, 10 => Float32x4, 11 => Float32x3, 12 => Float32];

    fn of(PropInstance { placement, .. }: &PropInstance, eye: DVec3) -> Self {
        Self {
            place: (placement.position - eye).as_vec3(),
            scale: placement.scale as f32,
            rotation: placement.rotation.as_quat().into(),
            tint: Vec3::ONE,
            openness: 1.0,
        }
    }
}

/// What a pass draws props into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PropPass {
    Shadow,
    Opaque {
        samples: u32,
    },
    /// The main pass, blended so that what lies behind shows through.
    Ghost {
        samples: u32,
    },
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
        shared: &RenderResources,
        pass: &mut wgpu::RenderPass,
    ) -> usize {
        let (instances, batches) = batches.into_draws();
        if instances.is_empty() {
            return 0;
        }
        let gpu = &shared.gpu;
        let models = &mut *self.models.borrow_mut();
        let mut triangles = 0;
        let buffer = gpu.create_buffer("props", BufferUsages::VERTEX | BufferUsages::STORAGE, &instances);
        pass.set_vertex_buffer(0, buffer.slice(..));
        pass.set_bind_group(
            3,
            &gpu.bind_group(&shared.pipelines.layouts.instances, &[buffer.as_entire_binding()]),
            &[],
        );
        pass.set_blend_constant(wgpu::Color { r: 0.72, g: 0.72, b: 0.72, a: 1.0 });
        for (model, lod, range) in batches {
            if lod == PropLod::Impostor {
                pass.set_pipeline(&shared.pipelines.get(PipelineKey::Impostor(purpose)));
                pass.set_bind_group(2, models.impostor(&model, shared), &[]);
                pass.set_index_buffer(models.impostor_indices(range.end, gpu).slice(..), IndexFormat::Uint32);
                pass.draw_indexed(6 * range.start..6 * range.end, 0, 0..1);
                triangles += 2 * range.len();
                continue;
            }
            for (part, uploaded) in model.lods[lod as usize].iter().zip(models.parts(&model, lod, shared)) {
                let material = &part.material;
                let count = part.mesh.triangles.len();
                let is_cut = material.is_alpha_tested;
                let is_two_sided = material.is_two_sided;
                let is_foliage = material.is_foliage;
                pass.set_pipeline(&shared.pipelines.get(PipelineKey::Prop {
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
