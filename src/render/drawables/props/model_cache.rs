//! Models on the GPU. Each part is uploaded when it is first drawn.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::{AddressMode, BufferUsages, FilterMode, MipmapFilterMode};

use super::PropLod;
use crate::assets::Texture;
use crate::assets::props::{IMPOSTOR_VIEWS, Model, Submesh};
use crate::formats::mesh::WrapMode;
use crate::render::Gpu;
use crate::render::gpu::context::GpuContext;
use crate::render::gpu::materials::upload_textures;

/// The last mip at which an impostor's view still has an outline, at four texels a side.
const MAX_IMPOSTOR_MIP: f32 = 4.0;

/// `ImpostorUniform` in `shaders/props/instance.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct ImpostorUniform {
    pub half_sizes: [Vec4; IMPOSTOR_VIEWS],
    pub centre: Vec3,
    pub is_foliage: f32,
}

pub(crate) struct GpuMeshPart {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub material: wgpu::BindGroup,
}

/// A cache keyed by `Arc` address. Each entry holds a weak pointer, so that its address cannot be reused.
struct WeakCache<Source, Made>(HashMap<usize, (Weak<Source>, Made)>);

impl<Source, Made> Default for WeakCache<Source, Made> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<Source, Made> WeakCache<Source, Made> {
    fn get_or_insert_with(&mut self, source: &Arc<Source>, make: impl FnOnce() -> Made) -> &Made {
        &self.0.entry(Arc::as_ptr(source).addr()).or_insert_with(|| (Arc::downgrade(source), make())).1
    }

    fn evict_unused(&mut self) {
        self.0.retain(|_, (source, _)| source.strong_count() > 0);
    }
}

#[derive(Default)]
pub(crate) struct GpuModelCache {
    lods: [WeakCache<Model, Vec<GpuMeshPart>>; 2],
    impostors: WeakCache<Model, wgpu::BindGroup>,
    textures: WeakCache<Texture, wgpu::TextureView>,
    impostor_indices: Option<wgpu::Buffer>,
}

fn sampler(gpu: &Gpu, wrap: [WrapMode; 2], last_mip: f32) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        WrapMode::Repeat => AddressMode::Repeat,
        WrapMode::Mirror => AddressMode::MirrorRepeat,
        WrapMode::Clamp => AddressMode::ClampToEdge,
    });
    // A software rasteriser pays for every texel that it reads.
    let (mipmap_filter, anisotropy_clamp) =
        if gpu.is_software() { (MipmapFilterMode::Nearest, 1) } else { (MipmapFilterMode::Linear, 4) };
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: FilterMode::Linear,
        min_filter: FilterMode::Linear,
        mipmap_filter,
        anisotropy_clamp,
        lod_max_clamp: last_mip,
        ..Default::default()
    })
}

impl GpuModelCache {
    pub fn evict_unused(&mut self) {
        for cache in &mut self.lods {
            cache.evict_unused();
        }
        self.impostors.evict_unused();
        self.textures.evict_unused();
    }

    pub fn parts(&mut self, model: &Arc<Model>, lod: PropLod, context: &GpuContext) -> &[GpuMeshPart] {
        let gpu = &context.gpu;
        let part = |Submesh { mesh, material }: &Submesh| {
            let texture = self.textures.get_or_insert_with(&material.texture, || {
                upload_textures(gpu, "base colour", vec![&material.texture])
            });
            GpuMeshPart {
                vertices: gpu.create_buffer("vertices", BufferUsages::VERTEX, &mesh.vertices),
                indices: gpu.create_buffer("indices", BufferUsages::INDEX, &mesh.triangles),
                material: gpu.bind_group(
                    &context.pipelines.layouts.mesh_material,
                    &[TextureView(texture), Sampler(&sampler(gpu, material.wrap, f32::from(u8::MAX)))],
                ),
            }
        };
        self.lods[lod as usize]
            .get_or_insert_with(model, || model.lods[lod as usize].iter().map(part).collect())
    }

    pub fn impostor(
        &mut self,
        model: &Arc<Model>,
        GpuContext { gpu, pipelines, .. }: &GpuContext,
    ) -> &wgpu::BindGroup {
        self.impostors.get_or_insert_with(model, || {
            let impostor = model.impostor();
            let [colours, normals] = [&impostor.colours, &impostor.normals]
                .map(|texture| upload_textures(gpu, "impostor", vec![texture]));
            let uniform = ImpostorUniform {
                half_sizes: impostor.half_sizes.map(|size| size.extend(0.0).extend(0.0)),
                centre: model.centre(),
                is_foliage: model.lods[0].iter().any(|part| part.material.is_foliage).into(),
            };
            let uniform = gpu.create_uniform("impostor", uniform);
            let sampler = sampler(gpu, [WrapMode::Repeat; 2], MAX_IMPOSTOR_MIP);
            gpu.bind_group(
                &pipelines.layouts.impostor,
                &[
                    TextureView(&colours),
                    Sampler(&sampler),
                    TextureView(&normals),
                    uniform.as_entire_binding(),
                ],
            )
        })
    }

    /// An index buffer for at least `count` impostor quads.
    pub fn impostor_indices(&mut self, count: u32, gpu: &Gpu) -> &wgpu::Buffer {
        self.impostor_indices
            .take_if(|buffer| buffer.size() < u64::from(count) * size_of::<[u32; 6]>() as u64);
        self.impostor_indices.get_or_insert_with(|| {
            let corners =
                (0..count.next_power_of_two()).map(|quad| [0, 1, 3, 0, 3, 2].map(|corner| 4 * quad + corner));
            gpu.create_buffer("impostor indices", BufferUsages::INDEX, &corners.collect::<Vec<_>>())
        })
    }
}
