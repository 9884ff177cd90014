//! The device, and shorthands for the few kinds of object that the renderer makes on it.

use bytemuck::Pod;
use glam::UVec2;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages, TextureView};

use crate::error::{Error, Result};

const NO_ADAPTER: &str = "no graphics adapter was found. Install your graphics card's driver; on Debian or Ubuntu, \
    `sudo apt install mesa-vulkan-drivers libvulkan1` also installs a software one that needs no card";

#[derive(Clone)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub fn headless() -> Result<Self> {
        Self::new(&wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None)
    }

    pub fn instance_for(display: impl wgpu::wgt::WgpuHasDisplayHandle) -> wgpu::Instance {
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display)))
    }

    pub fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter =
            pollster::block_on(instance.request_adapter(&wanted)).map_err(|_| Self::no_adapter_error())?;
        // Otherwise memory is taken in blocks of up to 256 MB, which is main memory on a laptop.
        let memory_hints = wgpu::MemoryHints::MemoryUsage;
        let needs =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), memory_hints, ..Default::default() };
        let refusal = |cause| Error::new(format_args!("{} cannot be used: {cause}", adapter.get_info().name));
        let (device, queue) = pollster::block_on(adapter.request_device(&needs)).map_err(refusal)?;
        Ok(Self { adapter, device, queue })
    }

    pub fn no_adapter_error() -> Error {
        Error::new(NO_ADAPTER)
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Blocks until the work submitted so far is done.
    pub fn wait(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop).map_err(Error::new)
    }

    pub fn clear(&self, view: &TextureView) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        PassAttachments::colour(view, wgpu::LoadOp::Clear(wgpu::Color::BLACK))
            .begin_pass("clear", &mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    pub(crate) fn create_buffer<T: Pod>(
        &self,
        label: &str,
        usage: BufferUsages,
        contents: &[T],
    ) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(contents);
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some(label),
            contents,
            usage,
        })
    }

    pub(crate) fn create_uniform<T: Pod>(&self, label: &str, value: T) -> wgpu::Buffer {
        self.create_buffer(label, BufferUsages::UNIFORM | BufferUsages::COPY_DST, &[value])
    }

    /// Bindings count from 0, in order.
    pub(crate) fn bind_group(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[BindingResource],
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources.iter().cloned()).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// Writes a rectangle of texels, given row by row.
    pub(crate) fn write_texture<T: Pod>(&self, at: wgpu::TexelCopyTextureInfo, width: u32, texels: &[T]) {
        let bytes_per_row = width * at.texture.format().block_copy_size(None).expect("a colour format");
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(bytes_per_row), ..Default::default() };
        let height = size_of_val(texels) as u32 / bytes_per_row;
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        self.queue.write_texture(at, bytemuck::cast_slice(texels), layout, size);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct TextureSpec {
    pub label: &'static str,
    pub size: UVec2,
    pub format: TextureFormat,
    pub usage: TextureUsages,
    pub layers: u32,
    pub mips: u32,
    pub samples: u32,
}

impl TextureSpec {
    /// A texture that the CPU fills.
    pub fn sampled(label: &'static str, size: UVec2, format: TextureFormat) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        Self { label, size, format, usage, layers: 1, mips: 1, samples: 1 }
    }

    /// A texture that a pass draws into.
    pub fn render_target(label: &'static str, size: UVec2, format: TextureFormat) -> Self {
        Self {
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT,
            ..Self::sampled(label, size, format)
        }
    }

    /// Returns a view of the whole texture.
    pub fn create(self, gpu: &Gpu) -> TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: Some(self.label),
            size: wgpu::Extent3d {
                width: self.size.x,
                height: self.size.y,
                depth_or_array_layers: self.layers,
            },
            mip_level_count: self.mips,
            sample_count: self.samples,
            dimension: wgpu::TextureDimension::D2,
            format: self.format,
            usage: self.usage,
            view_formats: &[],
        };
        gpu.device.create_texture(&descriptor).create_view(&Default::default())
    }
}

pub(crate) fn layer_view(array: &TextureView, layer: usize) -> TextureView {
    array.texture().create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_array_layer: layer as u32,
        array_layer_count: Some(1),
        ..Default::default()
    })
}

pub(crate) const CLEAR: wgpu::LoadOp<wgpu::Color> = wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT);

/// What a render pass draws into.
#[derive(Default)]
pub(crate) struct PassAttachments<'a> {
    pub colour: Option<(&'a TextureView, wgpu::LoadOp<wgpu::Color>)>,
    /// It is loaded as `colour` is.
    pub second_colour: Option<&'a TextureView>,
    pub resolve: Option<&'a TextureView>,
    pub depth: Option<(&'a TextureView, wgpu::LoadOp<f32>)>,
}

impl<'a> PassAttachments<'a> {
    pub fn colour(view: &'a TextureView, load: wgpu::LoadOp<wgpu::Color>) -> Self {
        Self { colour: Some((view, load)), ..Self::default() }
    }

    pub fn begin_pass<'e>(self, label: &str, encoder: &'e mut wgpu::CommandEncoder) -> wgpu::RenderPass<'e> {
        let store = wgpu::StoreOp::Store;
        let second = self.second_colour.zip(self.colour.map(|(_, load)| load));
        let colours = self.colour.into_iter().chain(second).map(|(view, load)| {
            let ops = wgpu::Operations { load, store };
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: self.resolve,
                ops,
            })
        });
        let depth = self.depth.map(|(view, load)| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load, store }),
            stencil_ops: None,
        });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &Vec::from_iter(colours),
            depth_stencil_attachment: depth,
            ..Default::default()
        })
    }
}
