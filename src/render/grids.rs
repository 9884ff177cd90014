//! One small grid of triangles for each level of detail. Patches are instances of them.

use std::ops::Range;

use super::Gpu;
use super::detail::{self, Chosen, Variant};
use crate::world::Step;

pub(super) struct Grids {
    indices: wgpu::Buffer,
    levels: Vec<Range<u32>>,
}

impl Grids {
    pub fn new(gpu: &Gpu, step: Step) -> Self {
        let mut indices: Vec<u16> = Vec::new();
        let mut add_level = |level: usize| {
            let (start, cells) = (indices.len() as u32, (step.patch_side() >> level) as u16);
            for south_west in (0..cells).flat_map(|y| (0..cells).map(move |x| y * (cells + 1) + x)) {
                let north_east = south_west + cells + 2;
                indices.extend([
                    south_west,
                    south_west + 1,
                    north_east,
                    south_west,
                    north_east,
                    north_east - 1,
                ]);
            }
            start..indices.len() as u32
        };
        let levels = (0..detail::level_count(step)).map(&mut add_level).collect();
        Self { indices: gpu.buffer("grids", wgpu::BufferUsages::INDEX, &indices), levels }
    }

    /// Returns the number of triangles.
    pub fn draw(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        chosen: &[Chosen],
        pipeline_for: impl Fn(Variant) -> wgpu::RenderPipeline,
    ) -> usize {
        if chosen.is_empty() {
            return 0;
        }
        let instances: Vec<_> = chosen.iter().map(|chosen| chosen.instance).collect();
        pass.set_vertex_buffer(0, gpu.buffer("patches", wgpu::BufferUsages::VERTEX, &instances).slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        let (mut first, mut triangles) = (0, 0);
        for batch in chosen.chunk_by(|a, b| (a.level, a.variant) == (b.level, b.variant)) {
            let indices = self.levels[batch[0].level].clone();
            triangles += batch.len() * indices.len() / 3;
            pass.set_pipeline(&pipeline_for(batch[0].variant));
            pass.draw_indexed(indices, 0, first..first + batch.len() as u32);
            first += batch.len() as u32;
        }
        triangles
    }
}
