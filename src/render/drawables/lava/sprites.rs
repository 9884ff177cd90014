//! Draws the quads of sprites, whose vertex shaders need only a vertex's index.

use crate::render::Gpu;

const MAX_SPRITES: u16 = 8192;

pub(crate) struct SpriteQuads(wgpu::Buffer);

impl SpriteQuads {
    pub fn new(gpu: &Gpu) -> Self {
        let indices =
            (0..MAX_SPRITES).flat_map(|sprite| [0, 1, 2, 2, 1, 3].map(|corner| 4 * sprite + corner));
        Self(gpu.create_buffer("sprite quads", wgpu::BufferUsages::INDEX, &Vec::from_iter(indices)))
    }

    pub fn draw(&self, sprites: u32, instances: u32, pass: &mut wgpu::RenderPass) {
        pass.set_index_buffer(self.0.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..6 * sprites, 0, 0..instances);
    }
}
