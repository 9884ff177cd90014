//! The materials' textures on the GPU, and the samplers.

use std::sync::Arc;

use glam::UVec2;
use wgpu::{AddressMode, FilterMode, MipmapFilterMode};

use super::device::{Gpu, TextureSpec};
use crate::assets::{self, MaterialTextures, Texture};
use crate::world::{self, MaterialKey};

pub(crate) struct GpuMaterials {
    /// Two layers for each material: far, then near.
    pub colours: wgpu::TextureView,
    pub relief_maps: wgpu::TextureView,
    pub variation: wgpu::TextureView,
    /// A material's index here is the one that a patch's palette uses.
    pub keys: Vec<MaterialKey>,
    source: Arc<world::Materials>,
    textures: Vec<Arc<MaterialTextures>>,
}

impl GpuMaterials {
    pub fn new(gpu: &Gpu, materials: &Arc<world::Materials>) -> Self {
        let textures = assets::textures_of(materials);
        let max_layers = gpu.device.limits().max_texture_array_layers as usize;
        let layers = |label, pair: fn(&MaterialTextures) -> &[Texture; 2]| {
            upload_textures(
                gpu,
                label,
                textures.iter().flat_map(|material| pair(material)).take(max_layers).collect(),
            )
        };
        Self {
            colours: layers("material colours", |material| &material.colour),
            relief_maps: layers("material reliefs", |material| &material.normal_roughness),
            variation: upload_textures(gpu, "variation", vec![assets::macro_variation_texture()]),
            keys: materials.list().iter().map(|material| material.key).collect(),
            source: materials.clone(),
            textures,
        }
    }

    /// Adopts `materials` as the source, and returns whether the uploaded textures are still right for it.
    pub fn try_reuse_for(&mut self, materials: &Arc<world::Materials>) -> bool {
        Arc::ptr_eq(&std::mem::replace(&mut self.source, materials.clone()), materials)
            || materials.list().iter().map(|material| &material.key).eq(&self.keys)
                && assets::textures_of(materials)
                    .iter()
                    .zip(&self.textures)
                    .all(|(one, other)| Arc::ptr_eq(one, other))
    }
}

pub(crate) fn upload_textures(gpu: &Gpu, label: &'static str, layers: Vec<&Texture>) -> wgpu::TextureView {
    let side = layers[0].side();
    let plain = TextureSpec::sampled(label, UVec2::splat(side), wgpu::TextureFormat::Rgba8Unorm);
    let view = TextureSpec { layers: layers.len() as u32, mips: side.ilog2() + 1, ..plain }.create(gpu);
    for (z, texture) in (0..).zip(layers) {
        for (mip_level, texels) in (0..).zip(&texture.mips) {
            let origin = wgpu::Origin3d { x: 0, y: 0, z };
            let at = wgpu::TexelCopyTextureInfo { mip_level, origin, ..view.texture().as_image_copy() };
            gpu.write_texture(at, side >> mip_level, texels);
        }
    }
    view
}

pub(crate) struct Samplers {
    pub repeating: wgpu::Sampler,
    pub clamped: wgpu::Sampler,
    pub shadow: wgpu::Sampler,
    pub anisotropic: wgpu::Sampler,
}

impl Samplers {
    pub fn new(gpu: &Gpu) -> Self {
        let clamped = wgpu::SamplerDescriptor {
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            ..Default::default()
        };
        let repeating = wgpu::SamplerDescriptor {
            address_mode_u: AddressMode::Repeat,
            address_mode_v: AddressMode::Repeat,
            ..clamped.clone()
        };
        // Anisotropy makes a software rasteriser several times slower.
        let anisotropy_clamp = if gpu.is_software() { 1 } else { 8 };
        let anisotropic = wgpu::SamplerDescriptor {
            mipmap_filter: MipmapFilterMode::Linear,
            anisotropy_clamp,
            ..repeating.clone()
        };
        let shadow =
            wgpu::SamplerDescriptor { compare: Some(wgpu::CompareFunction::GreaterEqual), ..clamped.clone() };
        let [repeating, clamped, shadow, anisotropic] =
            [repeating, clamped, shadow, anisotropic].map(|spec| gpu.device.create_sampler(&spec));
        Self { repeating, clamped, shadow, anisotropic }
    }
}
