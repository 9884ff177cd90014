//! An offscreen render target, whose pixels can be read back.

use std::io::Cursor;
use std::path::Path;

use glam::UVec2;
use image::RgbImage;

use super::gpu::device::TextureSpec;
use super::{Gpu, RenderTarget};
use crate::error::{Error, InFile, Result};
use crate::store;

pub(crate) struct OffscreenTarget {
    gpu: Gpu,
    view: wgpu::TextureView,
    size: UVec2,
}

impl OffscreenTarget {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let spec = TextureSpec::render_target("offscreen", size, wgpu::TextureFormat::Rgba8Unorm);
        Self {
            gpu: gpu.clone(),
            view: TextureSpec { usage: spec.usage | wgpu::TextureUsages::COPY_SRC, ..spec }.create(gpu),
            size,
        }
    }

    pub fn target(&self) -> RenderTarget<'_> {
        RenderTarget { view: &self.view, origin: UVec2::ZERO, size: self.size }
    }

    pub fn save_png(&self, path: &Path) -> Result<()> {
        let mut png = Cursor::new(Vec::new());
        self.read_pixels()?.write_to(&mut png, image::ImageFormat::Png).in_file(path)?;
        store::write_atomic(path, png.get_ref())
    }

    pub fn read_pixels(&self) -> Result<RgbImage> {
        let Gpu { device, queue, .. } = &self.gpu;
        let texture = self.view.texture();
        let row_bytes = (4 * self.size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read back"),
            size: u64::from(row_bytes) * u64::from(self.size.y),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        queue.submit([encoder.finish()]);
        // If mapping fails, `get_mapped_range` reports it.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.gpu.wait()?;
        let bytes = buffer.get_mapped_range(..).map_err(Error::new)?;
        Ok(RgbImage::from_fn(self.size.x, self.size.y, |x, y| {
            let start = y as usize * row_bytes as usize + 4 * x as usize;
            [bytes[start], bytes[start + 1], bytes[start + 2]].into()
        }))
    }
}
