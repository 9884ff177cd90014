//! A texture atlas with a square block for each patch near the active region. It is addressed toroidally, as in a
//! clipmap.

use bytemuck::Pod;
use glam::{IVec2, UVec2};

use crate::render::gpu::device::{Gpu, TextureSpec};
use crate::view::ACTIVE_REGION_TILES;
use crate::world::{Channel, PATCHES_PER_SIDE, PatchCoord};

/// Enough for the active region's patches, and those that own its north and east edges.
pub(crate) const BLOCKS_PER_SIDE: i32 = ACTIVE_REGION_TILES * PATCHES_PER_SIDE + 1;

pub(crate) fn block_of(patch: PatchCoord) -> UVec2 {
    IVec2::new(patch.x, patch.y).rem_euclid(IVec2::splat(BLOCKS_PER_SIDE)).as_uvec2()
}

pub(crate) struct PatchAtlas {
    pub view: wgpu::TextureView,
    block_side: usize,
}

impl PatchAtlas {
    pub fn new(
        gpu: &Gpu,
        label: &'static str,
        format: wgpu::TextureFormat,
        block_side: usize,
        layers: u32,
    ) -> Self {
        let size = UVec2::splat(block_side as u32 * BLOCKS_PER_SIDE as u32);
        Self {
            view: TextureSpec { layers, ..TextureSpec::sampled(label, size, format) }.create(gpu),
            block_side,
        }
    }

    /// An atlas for a plain channel, with one unsigned normalised component for each byte of a sample.
    pub fn for_channel(gpu: &Gpu, channel: Channel, block_side: usize) -> Self {
        let format = match channel.bytes_per_sample() {
            1 => wgpu::TextureFormat::R8Unorm,
            2 => wgpu::TextureFormat::Rg8Unorm,
            4 => wgpu::TextureFormat::Rgba8Unorm,
            bytes => panic!("no texture format has {bytes} bytes"),
        };
        Self::new(gpu, channel.name(), format, block_side, 1)
    }

    /// Uploads each west-to-east run of blocks in one write. Returns the number of bytes written.
    pub fn write<'a, T: Pod>(
        &self,
        gpu: &Gpu,
        layer: usize,
        blocks: impl Iterator<Item = (PatchCoord, &'a [T])>,
    ) -> usize {
        let blocks: Vec<(UVec2, &[T])> = blocks.map(|(patch, texels)| (block_of(patch), texels)).collect();
        let side = self.block_side;
        for run in blocks.chunk_by(|west, east| west.0 + UVec2::X == east.0) {
            let row_length = run[0].1.len() / side;
            let rows = (0..side)
                .flat_map(|row| run.iter().map(move |(_, texels)| &texels[row * row_length..][..row_length]));
            let corner = run[0].0 * side as u32;
            let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: layer as u32 };
            let at = wgpu::TexelCopyTextureInfo { origin, ..self.view.texture().as_image_copy() };
            gpu.write_texture(at, (run.len() * side) as u32, &rows.collect::<Vec<_>>().concat());
        }
        blocks.iter().map(|(_, texels)| size_of_val(*texels)).sum()
    }
}
