//! What each bind group holds.

use wgpu::{BindGroupLayout, BindingType, TextureSampleType, TextureViewDimension};

use crate::render::Gpu;
use crate::world::Channel;

pub(in crate::render) struct BindGroupLayouts {
    pub frame: BindGroupLayout,
    pub cascade: BindGroupLayout,
    pub lighting: BindGroupLayout,
    lava: [BindGroupLayout; 2],
    pub lava_maps: BindGroupLayout,
    pub lava_gbuffer: BindGroupLayout,
    pub pour: BindGroupLayout,
    pub post_source: BindGroupLayout,
    pub overlay: BindGroupLayout,
    pub far: BindGroupLayout,
    pub baked: BindGroupLayout,
    pub mesh_material: BindGroupLayout,
    pub impostor: BindGroupLayout,
    pub instances: BindGroupLayout,
}

impl BindGroupLayouts {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let layout = |label: &str, types: &[BindingType]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some(label),
                entries: &entries,
            })
        };
        let texture = |sample_type, view_dimension, multisampled| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled,
        };
        let flat = TextureViewDimension::D2;
        let layered = TextureViewDimension::D2Array;
        let [uniform, storage] =
            [wgpu::BufferBindingType::Uniform, wgpu::BufferBindingType::Storage { read_only: true }]
                .map(|ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None });
        let [image, images] = [flat, layered]
            .map(|dimension| texture(TextureSampleType::Float { filterable: true }, dimension, false));
        let heights = texture(TextureSampleType::Float { filterable: false }, layered, false);
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let comparer = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let depth = |multisampled| texture(TextureSampleType::Depth, flat, multisampled);
        let mut frame =
            vec![uniform, heights, images, images, images, images, image, sampler, sampler, uniform];
        frame.extend(Channel::plain().map(|_| image));
        Self {
            frame: layout("frame", &frame),
            cascade: layout("cascade", &[uniform]),
            lighting: layout(
                "lighting",
                &[images, texture(TextureSampleType::Depth, layered, false), comparer, images],
            ),
            lava: [false, true].map(|multisampled| {
                layout(
                    "lava",
                    &[
                        images,
                        image,
                        depth(multisampled),
                        uniform,
                        image,
                        sampler,
                        images,
                        sampler,
                        uniform,
                        uniform,
                    ],
                )
            }),
            lava_maps: layout("lava maps", &[heights, image, image, uniform]),
            lava_gbuffer: layout("lava G-buffer", &[texture(TextureSampleType::Uint, layered, false)]),
            pour: layout("pour", &[images, sampler]),
            post_source: layout("source", &[image, sampler]),
            overlay: layout("overlay", &[uniform, image]),
            far: layout(
                "far",
                &[texture(TextureSampleType::Float { filterable: false }, flat, false), images],
            ),
            baked: layout("baked", &[images, images]),
            mesh_material: layout("mesh material", &[image, sampler]),
            impostor: layout("impostor", &[image, sampler, image, uniform]),
            instances: layout("instances", &[storage]),
        }
    }

    pub fn lava(&self, samples: u32) -> &BindGroupLayout {
        &self.lava[usize::from(samples > 1)]
    }
}
