//! Models on the GPU, each part uploaded when it is first drawn.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::{AddressMode, BufferUsages, FilterMode, MipmapFilterMode};

use super::Level;
use crate::assets::Texture;
use crate::assets::props::{Model, Part, VIEWS};
use crate::formats::mesh::Wrap;
use crate::render::Gpu;
use crate::render::gpu::materials::upload;
use crate::render::renderer::Shared;

/// The last mip at which a view still has an outline: four texels a side.
const LAST_CARD_MIP: f32 = 4.0;

pub(crate) const VERTEX_ATTRIBUTES: [wgpu::VertexAttribute; 5] =
    wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Float32x2];

/// `Impostor` in `shaders/instance.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct ImpostorUniform {
    pub half_sizes: [Vec4; VIEWS],
    pub centre: Vec3,
    pub is_foliage: f32,
}

pub(crate) struct UploadedPart {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub coat: wgpu::BindGroup,
}

/// What is made from things that are shared, by their addresses. A weak pointer keeps each address from reuse.
struct Kept<Source, Made>(HashMap<usize, (Weak<Source>, Made)>);

impl<Source, Made> Default for Kept<Source, Made> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<Source, Made> Kept<Source, Made> {
    fn get(&mut self, source: &Arc<Source>, make: impl FnOnce() -> Made) -> &Made {
        &self.0.entry(Arc::as_ptr(source).addr()).or_insert_with(|| (Arc::downgrade(source), make())).1
    }

    fn forget_unused(&mut self) {
        self.0.retain(|_, (source, _)| source.strong_count() > 0);
    }
}

#[derive(Default)]
pub(crate) struct Uploads {
    levels: [Kept<Model, Vec<UploadedPart>>; 2],
    impostors: Kept<Model, wgpu::BindGroup>,
    textures: Kept<Texture, wgpu::TextureView>,
    card_corners: Option<wgpu::Buffer>,
}

fn sampler(gpu: &Gpu, wrap: [Wrap; 2], last_mip: f32) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Mirror => AddressMode::MirrorRepeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
    });
    // Software pays for each texel that it reads.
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

impl Uploads {
    pub fn forget_unused(&mut self) {
        self.levels.iter_mut().for_each(Kept::forget_unused);
        self.impostors.forget_unused();
        self.textures.forget_unused();
    }

    pub fn parts(&mut self, model: &Arc<Model>, level: Level, shared: &Shared) -> &[UploadedPart] {
        let gpu = &shared.gpu;
        let part = |Part { mesh, coat }: &Part| {
            let texture = self.textures.get(&coat.texture, || upload(gpu, "coat", vec![&coat.texture]));
            UploadedPart {
                vertices: gpu.buffer("vertices", BufferUsages::VERTEX, &mesh.vertices),
                indices: gpu.buffer("indices", BufferUsages::INDEX, &mesh.triangles),
                coat: gpu.bind(
                    &shared.pipelines.layouts.coat,
                    &[TextureView(texture), Sampler(&sampler(gpu, coat.wrap, f32::from(u8::MAX)))],
                ),
            }
        };
        self.levels[level as usize].get(model, || model.levels[level as usize].iter().map(part).collect())
    }

    pub fn impostor(
        &mut self,
        model: &Arc<Model>,
        Shared { gpu, pipelines, .. }: &Shared,
    ) -> &wgpu::BindGroup {
        self.impostors.get(model, || {
            let impostor = model.impostor();
            let [colours, normals] =
                [&impostor.colours, &impostor.normals].map(|texture| upload(gpu, "impostor", vec![texture]));
            let uniform = ImpostorUniform {
                half_sizes: impostor.half_sizes.map(|size| size.extend(0.0).extend(0.0)),
                centre: model.centre(),
                is_foliage: model.levels[0].iter().any(|part| part.coat.is_foliage).into(),
            };
            let (uniform, sampler) =
                (gpu.uniform("impostor", uniform), sampler(gpu, [Wrap::Repeat; 2], LAST_CARD_MIP));
            gpu.bind(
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

    /// The indices of at least this many cards.
    pub fn card_corners(&mut self, cards: u32, gpu: &Gpu) -> &wgpu::Buffer {
        self.card_corners.take_if(|buffer| buffer.size() < u64::from(cards) * size_of::<[u32; 6]>() as u64);
        self.card_corners.get_or_insert_with(|| {
            let corners =
                (0..cards.next_power_of_two()).map(|card| [0, 1, 3, 0, 3, 2].map(|corner| 4 * card + corner));
            gpu.buffer("card corners", BufferUsages::INDEX, &corners.collect::<Vec<_>>())
        })
    }
}
